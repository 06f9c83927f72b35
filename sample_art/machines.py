"""Props that move. The engine draws them, so they have the plain materials that glTF knows."""

import random
from collections.abc import Callable, Mapping
from typing import Any

import bpy
from mathutils import Matrix, Vector

import studio
from shapes import ZERO, Model, Point, rotation
from stage import Builder, tag

# Where a part is, relative to its place at rest, at a share of a clip from 0 to 1.
Motion = Callable[[float], Any]
FPS = 24


def part(
    prop: str,
    name: str,
    builder: Builder,
    pivot: Point = ZERO,
    coarse: bool = False,
    material_of: Callable[[str], Any] = studio.plain_material,
) -> Any:
    """Add one rigid part of a prop, which turns about `pivot`.

    Its shadow costs by the edge on every frame, so an intricate one should be `coarse`.
    """
    random.seed(f"{prop}.{name}")
    model = Model(f"{prop}.{name}", coarse)
    builder(model)
    obj = studio.realise(model, material_of)
    obj.data.transform(Matrix.Translation(-Vector(pivot)))
    obj.location = pivot
    return tag(obj, role="moving", prop=prop)


def clip(name: str, seconds: float, motions: Mapping[Any, Motion]) -> None:
    """Key the parts in one action, which becomes the state `name` of their props.

    A part's first clip starts from rest, and so stays its active action. Later ones are stashed.
    """
    bpy.context.scene.render.fps = FPS
    action, frames = bpy.data.actions.get(name) or bpy.data.actions.new(name), round(seconds * FPS)
    for obj, motion in motions.items():
        animation, rest = obj.animation_data_create(), obj.location.copy()
        first = animation.action, animation.action_slot
        animation.action = action
        animation.action_slot = action.slots.new("OBJECT", obj.name)
        obj.rotation_mode = "QUATERNION"
        for frame in range(frames + 1):
            shift, turn, obj.scale = motion(frame / frames).decompose()
            turn.make_compatible(obj.rotation_quaternion)
            obj.location, obj.rotation_quaternion = rest + shift, turn
            for key in ("location", "rotation_quaternion", "scale"):
                obj.keyframe_insert(key, frame=frame + 1)
        if first[0]:
            strip = animation.nla_tracks.new().strips.new(name, 1, action)
            strip.action_slot, animation.nla_tracks[-1].mute = animation.action_slot, True
            animation.action, animation.action_slot = first
    bpy.context.scene.frame_set(1)


def smooth(share: float) -> float:
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)


def spin(turn: Point) -> Motion:
    """An even turn, by so many degrees about each axis."""
    return lambda share: rotation([angle * share for angle in turn])
