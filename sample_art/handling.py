"""The clips in which Wren picks things up, puts them down or packs them away.

A thing passes between the set and her hand without a jump, so each clip puts her palm where the
set has its grip. The moments at which that happens are the clip's `events` in cast.toml.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from mathutils import Vector

import doors
import hearth
from actions import HELD_OUT, place_wrist
from clips import Pose, ease, idle, stand, wave
from figures import PALM, Figure
from shapes import ZERO, Point, rotation

# A time in seconds, and what some values are by then.
Key = tuple[float, Point]
# A palm's place, and then its hand's turn.
AT_SIDE = (-0.225, -0.04, 0.53, -15, 0, 0)
SHOWN = (-0.25, -0.275, 0.8, *HELD_OUT)
ALOFT = (-0.38, -0.16, 1.04, -90, 0, -50)
BY_HIP = (-0.33, 0.0, 0.66, -90, 0, -50)
AT_BAG = (-0.07, 0.19, 0.66, -90, 0, -170)
# How far the kettle and the oil can are tipped while they pour, in degrees.
POUR_TILT = 38.0
# How far a pole slides down through her hand, in metres, before all of it is hidden behind her.
POLE_SLIDE = 0.8
# Where she stands to pull the door open, from the middle of its sill. She faces -X.
BESIDE_DOOR = (0.52, -0.42, 0.0)


def _at(seconds: float, *keys: Key) -> list[float]:
    """Ease from each key to the next."""
    for (start, first), (end, last) in pairwise(keys):
        if seconds <= end:
            share = ease((seconds - start) / (end - start))
            return [a + (b - a) * share for a, b in zip(first, last, strict=True)]
    return list(keys[-1][1])


def _left(hand: Point) -> Point:
    """The left hand's mirror image of a right hand."""
    x, y, z, pitch, roll, yaw = hand
    return (-x, y, z, pitch, -roll, -yaw)


def _place_palm(pose: Pose, figure: Figure, side: str, hand: Sequence[float]) -> None:
    place, turn = Vector(hand[:3]), hand[3:]
    place_wrist(pose, figure, side, place + rotation(turn) @ Vector((0, 0, PALM)), turn, 1)


def _facing_left(point: Point, feet: Point) -> Any:
    """A point of a set, in the axes of someone who faces the set's -X."""
    return rotation((0, 0, 90)) @ (Vector(point) - Vector(feet))


def stow(phase: float, figure: Figure) -> Pose:
    """The right hand goes round to the bag at her back."""
    pose = stand(0)
    pose.turns["head"] = _at(phase, (0, (-4, 0, 0)), (0.45, (8, 0, -25)), (1, (-4, 0, 0)))
    hand = _at(phase, (0, SHOWN), (0.28, BY_HIP), (0.55, AT_BAG), (0.62, AT_BAG), (1, AT_SIDE))
    _place_palm(pose, figure, "R", hand)
    return pose


def stow_left(phase: float, figure: Figure) -> Pose:
    pose = stand(0)
    pose.turns["head"] = _at(phase, (0, (-4, 0, 0)), (0.45, (8, 0, 25)), (1, (-4, 0, 0)))
    hand = _at(phase, (0, SHOWN), (0.28, BY_HIP), (0.55, AT_BAG), (0.62, AT_BAG), (1, AT_SIDE))
    _place_palm(pose, figure, "L", _left(hand))
    return pose


def show_left(phase: float, figure: Figure) -> Pose:
    pose = idle(phase, figure)
    _place_palm(pose, figure, "L", _left(SHOWN))
    return pose


def show_aloft(phase: float, figure: Figure) -> Pose:
    """Held up and to the side, clear of a table."""
    pose = idle(phase, figure)
    _place_palm(pose, figure, "R", ALOFT)
    return pose


def stow_pole(phase: float, figure: Figure) -> Pose:
    """A pole is taken round behind her and let down, as if into a very deep bag."""
    pose = stand(0)
    hand = _at(phase, (0, SHOWN), (0.2, BY_HIP), (0.4, AT_BAG), (0.75, AT_BAG), (1, AT_SIDE))
    _place_palm(pose, figure, "R", hand)
    pose.slide = POLE_SLIDE * (ease((phase - 0.35) / 0.35) - ease((phase - 0.8) / 0.1))
    return pose


def draw_pole(phase: float, figure: Figure) -> Pose:
    return stow_pole(1 - phase, figure)


def hang_lantern(phase: float, figure: Figure) -> Pose:
    """The pole is lowered until the left hand can hang the lantern on its hook."""
    pose = stand(0)
    pose.turns["head"] = _at(
        phase, (0, (-4, 0, 0)), (0.4, (4, 0, -15)), (0.65, (4, 0, -15)), (1, (-20, 0, -15))
    )
    low = (-0.25, -0.24, 0.72, -90, 0, 140)
    _place_palm(pose, figure, "R", _at(phase, (0, SHOWN), (0.35, low), (0.65, low), (1, SHOWN)))
    pose.slide = 1.0 * (ease(phase / 0.35) - ease((phase - 0.65) / 0.35))
    side, hook = (0.225, -0.04, 0.53, *ZERO), (-0.1, -0.24, 0.93, *ZERO)
    _place_palm(pose, figure, "L", _at(phase, (0.1, side), (0.48, hook), (0.55, hook), (0.85, side)))
    return pose


def lift(phase: float, figure: Figure) -> Pose:
    """The cosy, straight up off the teapot."""
    pose = stand(0)
    lean = _at(phase, (0, (0,)), (0.3, (20,)), (0.4, (20,)), (0.7, (0,)))[0]
    pose.turns["chest"], pose.turns["head"] = (lean, 0, 0), (-4 - lean / 2, 0, 0)
    grip, above = (-0.16, -0.35, 0.745, *HELD_OUT), (-0.2, -0.32, 1.02, *HELD_OUT)
    hand = _at(phase, (0, AT_SIDE), (0.3, grip), (0.38, grip), (0.7, above), (1, ALOFT))
    _place_palm(pose, figure, "R", hand)
    return pose


def swap(phase: float, figure: Figure) -> Pose:
    """At her feet, the left hand lifts the jar and the right puts the cosy in its place."""
    seconds, down = phase * 3, ease(phase / 0.2) * ease((1 - phase) / 0.2)
    pose = stand(0, sink=0.3 * down)
    pose.turns["chest"], pose.turns["head"] = (42 * down, 0, 0), (-4 - 30 * down, 0, 0)
    jar, lifted = (0.0, -0.3, 0.27, *HELD_OUT), (0.08, -0.33, 0.52, -90, 0, 15)
    aside = (0.33, -0.2, 0.48, -90, 0, 50)
    keys: Sequence[Key] = (
        (0, _left(AT_SIDE)),
        (0.6, jar),
        (0.75, jar),
        (1.1, lifted),
        (1.4, aside),
        (2.4, aside),
    )
    _place_palm(pose, figure, "L", _at(seconds, *keys, (3, _left(SHOWN))))
    ready, over, cosy = _left(aside), (-0.03, -0.3, 0.45, *HELD_OUT), (0.0, -0.29, 0.2, *HELD_OUT)
    keys = (0, SHOWN), (0.6, ready), (1.3, ready), (1.75, over), (2.1, cosy), (2.3, cosy)
    _place_palm(pose, figure, "R", _at(seconds, *keys, (3, AT_SIDE)))
    return pose


def pour(phase: float, figure: Figure) -> Pose:
    """The mug and the kettle come off the hob, one is tipped over the other, and the kettle goes back."""
    seconds, pose = phase * 6, stand(0)
    chest = (0, ZERO), (0.5, (8, 0, -35)), (0.65, (8, 0, -35)), (1.2, ZERO)
    pose.turns["chest"] = _at(seconds, *chest)
    head = (0, (-4, 0, 0)), (1.3, (0, 0, -25)), (2.2, (14, 0, 5)), (4.2, (14, 0, 5)), (4.8, (0, 0, -25))
    pose.turns["head"] = _at(seconds, *head, (6, (-4, 0, 0)))

    handle = (
        Vector(hearth.MUG) + rotation((0, 0, hearth.MUG_TURN)) @ Vector(hearth.MUG_GRIP) * hearth.MUG_SCALE
    )
    mug = (*_facing_left(handle, hearth.AT_HOB), -90, 0, hearth.MUG_TURN)
    held = (0.065, -0.215, 0.68, -90, 0, -50)
    keys = (0, _left(AT_SIDE)), (0.5, mug), (0.65, mug), (1.2, held), (5.2, held), (6, _left(SHOWN))
    _place_palm(pose, figure, "L", _at(seconds, *keys))

    x, y, z = _facing_left(
        Vector(hearth.KETTLE) + Vector(hearth.KETTLE_GRIP) * hearth.KETTLE_SCALE, hearth.AT_HOB
    )
    hob, clear = (x, y, z, *HELD_OUT), (-0.24, -0.23, 1.1, -90, 0, 45)
    tipped = (-0.16, -0.25, 1.05 + 0.006 * wave(seconds), POUR_TILT - 90, 0, 85)
    there = (0.7, AT_SIDE), (1.3, hob), (1.45, hob), (1.9, clear), (2.4, tipped)
    back = (4.0, tipped), (4.4, clear), (4.9, hob), (5.1, hob), (5.7, AT_SIDE)
    _place_palm(pose, figure, "R", _at(seconds, *there, *back))
    return pose


def haul(phase: float, figure: Figure) -> Pose:
    """The door is pulled by its ring, and let go once it is swinging. It starts 0.4 seconds in."""
    seconds, pose = phase * 1.2, stand(0)
    pose.turns["chest"] = _at(seconds, (0, ZERO), (0.35, (16, 0, -8)), (0.7, (4, 0, 20)), (1.2, ZERO))
    hinge = Vector(doors.HINGE)
    turn = rotation((0, 0, -doors.swing(min(seconds - 0.4, 0.32))))
    ring = (*_facing_left(hinge + turn @ (Vector(doors.STAPLE) - hinge), BESIDE_DOOR), *HELD_OUT)
    _place_palm(pose, figure, "R", _at(seconds, (0, AT_SIDE), (0.35, ring), (0.72, ring), (1.1, AT_SIDE)))
    return pose


# As in `clips.CLIPS`.
HANDLING: dict[str, tuple[float, Callable[[float, Figure], Pose]]] = {
    "Stow": (0.8, stow),
    "StowLeft": (0.8, stow_left),
    "ShowLeft": (4.0, show_left),
    "ShowAloft": (4.0, show_aloft),
    "StowPole": (1.2, stow_pole),
    "DrawPole": (1.2, draw_pole),
    "HangLantern": (2.0, hang_lantern),
    "Lift": (1.5, lift),
    "Swap": (3.0, swap),
    "Pour": (6.0, pour),
    "Haul": (1.2, haul),
}
