"""Rigs, animates and exports the figures."""

from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

import items
from actions import ACTIONS
from clips import CLIPS, FPS, Pose
from faces import EXPRESSIONS
from figures import FIGURES, PALM, WREN, Figure, skeleton
from handling import HANDLING
from shapes import ZERO, Model, join, linear, link, new_file, rotation


def _armature(figure: Figure) -> Any:
    rig = link(figure.name, bpy.data.armatures.new(figure.name))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (place, parent) in skeleton(figure).items():
        bone = rig.data.edit_bones.new(name)
        # Every bone lies along +Y, which makes its axes the figure's own.
        bone.head = place * figure.scale
        bone.tail = bone.head + Vector((0, 0.05, 0))
        bone.parent = rig.data.edit_bones[parent] if parent else None
    # A model's top and front on each palm. The right holds things out, and the left lets them hang.
    for side, top, front in (("R", (0, -1, 0), (0, 0, -1)), ("L", (0, 0, 1), (0, -1, 0))):
        slot = rig.data.edit_bones.new(f"handslot.{side}")
        slot.parent = rig.data.edit_bones[f"hand.{side}"]
        slot.head = slot.parent.head + Vector((0, 0, -PALM * figure.scale))
        slot.tail = slot.head + Vector(top) * 0.05
        slot.align_roll(Vector(front))
    # What hangs from the left hand can hang here instead, while that hand is busy.
    belt = rig.data.edit_bones.new("belt")
    belt.parent, belt.head = rig.data.edit_bones["hips"], Vector((0.21, 0.09, 0.56)) * figure.scale
    belt.tail = belt.head + Vector((0, 0, 0.05))
    belt.align_roll(Vector((0, -1, 0)))
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _clay(color: str) -> Any:
    made = bpy.data.materials.new(f"clay_{color[1:]}")
    made.use_nodes = made.use_backface_culling = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Roughness"].default_value = (*linear(color), 1.0), 0.65
    return made


def _body(model: Model) -> Any:
    body = join(f"{model.name}_body", model.pieces)
    colors = sorted({piece.color for piece in model.pieces})
    for color in colors:
        body.data.materials.append(_clay(color))
    slots = [colors.index(piece.color) for piece in model.pieces for _ in piece.faces]
    body.data.polygons.foreach_set("material_index", slots)
    body.data.set_sharp_from_angle(angle=1.35)
    return body


def _add_expressions(body: Any, model: Model, scale: float) -> None:
    body.shape_key_add(name="Basis")
    points = [(piece.feature, point) for piece in model.pieces for point in piece.points]
    for name, expression in EXPRESSIONS.items():
        shape = body.shape_key_add(name=name, from_mix=False)
        for moved, (feature, point) in zip(shape.data, points, strict=True):
            if feature:
                moved.co += expression.move(feature, point) * scale


def _skin(figure: Figure, rig: Any) -> None:
    model = Model(figure.name)
    figure.dress(model, figure)
    body = _body(model)
    groups = {name: body.vertex_groups.new(name=name) for name in skeleton(figure)}
    weights = (piece.weights(point) for piece in model.pieces if piece.weights for point in piece.points)
    for vertex, shares in zip(body.data.vertices, weights, strict=True):
        vertex.co *= figure.scale
        for joint, share in shares.items():
            if share > 0:
                groups[joint].add([vertex.index], share, "REPLACE")
    _add_expressions(body, model, figure.scale)
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig


def key(rig: Any, pose: Pose, scale: float, frame: int) -> None:
    for bone in rig.pose.bones:
        bone.rotation_quaternion = rotation(pose.turns.get(bone.name, ZERO)).to_quaternion()
        bone.keyframe_insert("rotation_quaternion", frame=frame)
    hips, eyes = rig.pose.bones["hips"], rig.pose.bones["eyes"]
    hips.location.z, eyes.scale.z = -pose.drop * scale, pose.eyes_open
    hips.keyframe_insert("location", frame=frame)
    eyes.keyframe_insert("scale", frame=frame)
    slot = rig.pose.bones["handslot.R"]
    slot.location.y = -pose.slide * scale
    slot.keyframe_insert("location", frame=frame)


def _animate(figure: Figure, rig: Any) -> None:
    bpy.context.scene.render.fps = FPS
    animation = rig.animation_data_create()
    clips = CLIPS | ACTIONS | (HANDLING if figure is WREN else {})
    for name, (seconds, pose_at) in clips.items():
        animation.action = bpy.data.actions.new(name)
        frames = round(seconds * FPS)
        for frame in range(frames + 1):
            key(rig, pose_at(frame / frames, figure), figure.scale, frame)
        animation.nla_tracks.new().strips.new(name, 0, animation.action)
    animation.action = None


def posed(figure: Figure, pose: Pose) -> Any:
    """Add a figure to a scene that Cycles is to render, and give its rig."""
    rig = _armature(figure)
    _skin(figure, rig)
    key(rig, pose, figure.scale, 1)
    return rig


def build(game: Path, _draft: bool) -> None:
    folder = game / "characters"
    folder.mkdir(parents=True, exist_ok=True)
    for figure in FIGURES:
        new_file()
        rig = _armature(figure)
        _skin(figure, rig)
        _animate(figure, rig)
        path = folder / f"{figure.name}.glb"
        bpy.ops.export_scene.gltf(filepath=str(path), export_texcoords=False, export_morph_normal=False)
    new_file()
    mug = Model("mug")
    # Upside down here, it is upright on the joint of a hand that is held out.
    with mug.at((0.075, 0.075, 0.055), (0, 180, 0), 0.75):
        items.tea(mug)
    _body(mug)
    bpy.ops.export_scene.gltf(filepath=str(folder / "mug.glb"), export_texcoords=False)
