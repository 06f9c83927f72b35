"""Keeps the values of the properties that keyframes and drivers set."""

import re
from collections.abc import Iterator
from typing import Any

import bpy


def _curves(block: Any) -> Iterator[Any]:
    """The curves that can act on a data-block: its drivers, and those of its action and its NLA
    strips.
    """
    animation = getattr(block, "animation_data", None)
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


def _data_blocks() -> Iterator[Any]:
    for about in bpy.data.bl_rna.properties:
        if about.type != "COLLECTION":
            continue
        for block in getattr(bpy.data, about.identifier):
            yield block
            # A material's or a scene's own node tree is in no collection.
            if getattr(block, "node_tree", None) is not None:
                yield block.node_tree


def _split(path: str) -> tuple[str, str]:
    """The path of a property's owner, and the rest: `.location`, or `["name"]` for a custom
    property.
    """
    start = path.rfind('["') if path.endswith('"]') else max(path.rfind("."), 0)
    return path[:start], path[start:]


class AnimatedValues:
    """The present value of every animated property.

    A render plays the animation at the current frame, which discards a pose that has not been keyed
    yet.
    """

    def __init__(self) -> None:
        self._values: list[tuple[Any, str, object]] = []
        for block in _data_blocks():
            # A path may end in the index of one element. The whole array is kept.
            for path in {re.sub(r"\[\d+\]$", "", curve.data_path) for curve in _curves(block)}:
                if (value := _read(block, path)) is not None:
                    self._values.append((block, path, value))

    def restore(self) -> None:
        for block, path, old in self._values:
            if _read(block, path) in (None, old):
                continue
            owner_path, rest = _split(path)
            owner = block.path_resolve(owner_path) if owner_path else block
            if rest.startswith("["):
                owner[bpy.utils.unescape_identifier(rest[2:-2])] = old
                block.update_tag()
            else:
                setattr(owner, rest.removeprefix("."), old)


def _read(block: Any, path: str) -> object:
    """None if the path leads to no value, as after a bone was deleted."""
    try:
        value = block.path_resolve(path)
        return value if isinstance(value, bool | int | float | str | set) else tuple(value)
    except (ValueError, TypeError, ReferenceError):
        return None
