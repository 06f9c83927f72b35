"""Takes the keyframes and drivers off the properties that an export sets.

Every render plays the animation, which would otherwise undo what the export has set.
"""

from collections.abc import Iterator
from typing import Any

import bpy

from .evaluation import evaluate

OBJECT_PATHS = (
    "hide_render",
    "visible_camera",
    "is_holdout",
    "is_shadow_catcher",
    "color",
    "pass_index",
)
SCENE_PATHS = ("render.", "cycles.", "view_layers[")
CAMERA_PATHS = ("dof.use_dof",)


def _curves(block: Any) -> Iterator[Any]:
    """The curves that can act on a data-block: its drivers, and those of its action and its NLA
    strips.
    """
    animation = block.animation_data
    if animation is None:
        return
    yield from animation.drivers

    players = [animation] + [strip for track in animation.nla_tracks for strip in track.strips]
    while players:
        player = players.pop()
        # A meta strip holds other strips.
        players += getattr(player, "strips", ())
        if player.action is None or player.action_slot is None:
            continue
        for layer in player.action.layers:
            for strip in layer.strips:
                if (channels := strip.channelbag(player.action_slot)) is not None:
                    yield from channels.fcurves


def freeze() -> None:
    """Leaves each such property at the value that it has in a render of the current frame."""
    kinds = (
        (bpy.data.objects, OBJECT_PATHS),
        ([bpy.context.scene], SCENE_PATHS),
        (bpy.data.cameras, CAMERA_PATHS),
    )
    animated = [
        (block, curve)
        for blocks, paths in kinds
        for block in blocks
        for curve in _curves(block)
        if curve.data_path.startswith(paths)
    ]
    if not animated:
        return

    values: dict[tuple[Any, str], object] = {}

    def read(graph: Any) -> None:
        for block, curve in animated:
            evaluated = block.evaluated_get(graph)
            if not evaluated.is_evaluated:
                continue
            try:
                value = evaluated.path_resolve(curve.data_path)
            except ValueError:
                # The curve is left over from a property that has gone.
                continue
            is_single = isinstance(value, int | float | str)
            values[block, curve.data_path] = value if is_single else tuple(value)

    evaluate(read)
    for block, curve in animated:
        # A muted curve in an NLA strip still resets its property, so the curve is led nowhere.
        curve.data_path = '["footlight_frozen"]'
        block.update_tag()
    for (block, path), value in values.items():
        owner, _, key = path.rpartition(".")
        if not path.endswith("]"):
            setattr(block.path_resolve(owner) if owner else block, key, value)
