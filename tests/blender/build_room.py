"""Builds a porch, and path-traces actors in it, as the truth that the engine is compared with.

    python build_room.py OUT

OUT gets `room.blend`, `urn.glb`, `cases.json`, `plate.png` with no actor, and for each case
`CASE.png` and `CASE.mask.png`, which is how much of each pixel the actor covers.
"""

import argparse
import json
import math
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

SHARED = Path(__file__).resolve().parents[3] / "shared"
FACTS = {
    "model": "games/courtyard/characters/Mage.glb",
    "cases": {"sunlit": "figure", "by_lamp": "figure", "foliage": "figure", "urn": "urn"},
    "pose": "Unarmed_Pose",
    "scale": 0.62,
    "hide": ["Spellbook", "Spellbook_open", "1H_Wand", "2H_Staff"],
}
# Each mark's place, and its turn in degrees.
MARKS = {
    "sunlit": ((0.5, -1.3, 0), -15),
    "by_lamp": ((-1.7, 1.5, 0), 20),
    "foliage": ((2.2, 0.1, 0), -25),
    "urn": ((-1.0, -0.9, 0), 0),
}


def add(name, data, place):
    obj = bpy.data.objects.new(name, data)
    obj.location = place
    bpy.context.scene.collection.objects.link(obj)
    return obj


def paint(name, color, roughness=0.8, metallic=0.0):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value, inputs["Metallic"].default_value = roughness, metallic
    return material


def add_mesh(name, points, faces, material=None):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    if material is not None:
        mesh.materials.append(material)
    return add(name, mesh, (0, 0, 0))


def add_box(name, low, high, material):
    points = [
        (x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])
    ]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return add_mesh(name, points, faces, material)


def leaves():
    """Green in round patches, and clear between them."""
    material = paint("leaves", (0.06, 0.25, 0.04), 0.6)
    tree = material.node_tree
    where, cells, inside = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("NewGeometry", "TexVoronoi", "Math")
    )
    cells.inputs["Scale"].default_value = 7
    inside.operation, inside.inputs[1].default_value = "LESS_THAN", 0.42
    tree.links.new(where.outputs["Position"], cells.inputs["Vector"])
    tree.links.new(cells.outputs["Distance"], inside.inputs[0])
    tree.links.new(inside.outputs[0], tree.nodes["Principled BSDF"].inputs["Alpha"])
    return material


def build_porch():
    wood, white = paint("wood", (0.3, 0.17, 0.08)), paint("white", (0.75, 0.73, 0.68))
    add_box("lawn", (-40, -40, -0.4), (40, 40, -0.2), paint("lawn", (0.1, 0.2, 0.05)))
    add_box("deck", (-3.2, -2.6, -0.2), (3.4, 2.6, 0), paint("tiles", (0.45, 0.36, 0.28), 0.6))
    add_box("house", (-3.2, 2.6, -0.2), (1.6, 2.8, 3), white)
    add_box("side", (-3.2, -0.6, 0), (-3, 2.6, 3), paint("blue", (0.05, 0.2, 0.6)))
    add_box("roof", (-3.2, 0.2, 2.7), (1.6, 2.6, 2.8), wood)
    add_box("post", (1.4, 0.2, 0), (1.55, 0.35, 2.7), wood)
    add_box("bench", (-0.6, 2.0, 0), (1.0, 2.5, 0.45), wood)
    add_box("rail", (1.6, 2.5, 0.8), (3.4, 2.6, 0.9), white)

    foliage = leaves()
    for index, (y, lean) in enumerate(((-0.75, 0.1), (-0.6, -0.15))):
        corners = [(1.5, y, 0), (2.9, y + lean, 0), (2.9, y + lean, 1.25), (1.5, y, 1.05)]
        add_mesh(f"vine{index}", corners, [range(4)], foliage)

    glass = paint("panel", (0.02, 0.02, 0.02))
    inputs = glass.node_tree.nodes["Principled BSDF"].inputs
    inputs["Emission Color"].default_value = (0.5, 1, 0.7, 1)
    inputs["Emission Strength"].default_value = 9
    corners = [(-0.5, 2.58, 1.2), (0.4, 2.58, 1.2), (0.4, 2.58, 1.9), (-0.5, 2.58, 1.9)]
    add_mesh("panel", corners, [range(4)], glass)

    lamp = add("lamp", bpy.data.lights.new("lamp", "POINT"), (-2.5, 0.6, 2.1)).data
    lamp.energy, lamp.shadow_soft_size = 90, 0.08
    lamp.use_temperature, lamp.temperature = True, 2800

    corners = [(-2.8, -2.3, 0), (3.2, -2.3, 0), (3.2, 2.3, 0), (-2.8, 2.3, 0)]
    add_mesh("walk", corners, [range(4)]).hide_render = True
    for name, (place, turn) in MARKS.items():
        add(name, None, place).rotation_euler.z = math.radians(turn)


def set_up_picture(scene):
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 16, 4
    scene.render.resolution_x, scene.render.resolution_y = 640, 360
    scene.render.dither_intensity = 0
    view = scene.view_settings
    view.view_transform, view.look, view.exposure = "Filmic", "Medium High Contrast", -1.0

    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    sky, background = tree.nodes.new("ShaderNodeTexSky"), tree.nodes["Background"]
    sky.sun_elevation, sky.sun_rotation = math.radians(48), math.radians(125)
    tree.links.new(sky.outputs[0], background.inputs["Color"])
    background.inputs["Strength"].default_value = 0.06

    camera = scene.camera = add("main", bpy.data.cameras.new("main"), (0.9, -6.8, 2.1))
    ahead = Vector((0, 0.3, 0.85)) - camera.location
    camera.rotation_euler, camera.data.lens = ahead.to_track_quat("-Z", "Y").to_euler(), 36


def write_urn(path):
    """A copper body with a foot and a lip of red glaze."""
    profile = [(0, 0), (0.22, 0), (0.2, 0.06), (0.1, 0.14)]
    profile += [
        (0.1 + 0.27 * math.sin(t), 0.56 - 0.4 * math.cos(t)) for t in np.linspace(0.15, 3, 14)
    ]
    profile += [(0.13, 1.02), (0.22, 1.12), (0.17, 1.13), (0, 1.0)]
    turns = np.linspace(0, 2 * math.pi, 40, endpoint=False)
    points = [(r * math.cos(turn), r * math.sin(turn), z) for r, z in profile for turn in turns]
    faces = [
        (
            40 * ring + at,
            40 * ring + (at + 1) % 40,
            40 * ring + 40 + (at + 1) % 40,
            40 * ring + 40 + at,
        )
        for ring in range(len(profile) - 1)
        for at in range(40)
    ]
    mesh = add_mesh("urn", points, faces, paint("copper", (0.95, 0.6, 0.45), 0.25, 1)).data
    mesh.materials.append(paint("glaze", (0.5, 0.03, 0.03), 0.15))
    for face in mesh.polygons:
        face.use_smooth, face.material_index = True, not 0.17 < face.center.z < 0.85
    bpy.ops.export_scene.gltf(filepath=str(path))


def add_actor(path, mark, is_figure):
    """Returns its objects."""
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    objects = set(bpy.data.objects) - before
    stand = add("stand", None, (0, 0, 0))
    stand.parent, stand.scale = mark, [FACTS["scale"] if is_figure else 1] * 3
    for obj in objects:
        obj.parent = obj.parent or stand
        obj.hide_render = obj.name in FACTS["hide"]
        if obj.type == "ARMATURE":
            action = obj.animation_data.action = bpy.data.actions[FACTS["pose"]]
            obj.animation_data.action_slot = action.slots[0]
    return objects


def render(path, color_mode="RGB"):
    settings = bpy.context.scene.render
    settings.filepath, settings.image_settings.color_mode = str(path), color_mode
    bpy.ops.render.render(write_still=True)


def render_mask(path, actor):
    """The actor glows white in a black world."""
    scene = bpy.context.scene
    white = paint("mask", (0, 0, 0))
    inputs = white.node_tree.nodes["Principled BSDF"].inputs
    inputs["Emission Color"].default_value = (1, 1, 1, 1)
    inputs["Emission Strength"].default_value = 1
    white.cycles.emission_sampling = "NONE"
    for obj in list(scene.objects):
        if obj in actor:
            for slot in obj.material_slots:
                slot.material = white
        elif obj.type == "LIGHT":
            obj.hide_render = True
        else:
            obj.is_holdout = True
    scene.world, scene.cycles.max_bounces, scene.cycles.use_denoising = None, 0, False
    view = scene.view_settings
    view.view_transform, view.look, view.exposure = "Raw", "None", 0
    render(path, "BW")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    (out / "cases.json").write_text(json.dumps(FACTS, indent=1))

    bpy.ops.wm.read_factory_settings(use_empty=True)
    write_urn(out / "urn.glb")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build_porch()
    set_up_picture(bpy.context.scene)
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(out / "room.blend"))
    render(out / "plate.png")

    models = {"figure": SHARED / FACTS["model"], "urn": out / "urn.glb"}
    for case, who in FACTS["cases"].items():
        bpy.ops.wm.open_mainfile(filepath=str(out / "room.blend"))
        actor = add_actor(models[who], bpy.data.objects[case], is_figure=who == "figure")
        render(out / f"{case}.png")
        render_mask(out / f"{case}.mask.png", actor)


if __name__ == "__main__":
    main()
