"""The ground plan of the quay: camera, outlines, obstacles and marks, in Blender's X and Y."""

from collections.abc import Sequence
from itertools import pairwise

from shapes import Point, polar

CAMERA, CAMERA_TARGET, LENS = (0.45, -10.0, 4.3), (0.45, 0.5, 1.09), 48.75
WATER = -0.55
DECK = 0.4
DECK_FRONT, HOUSE_FRONT = 0.7, 2.0
RAMP_TOP, RAMP_FOOT = -1.5, -0.25

SEA_WALL = [(0.75, -3.0), (1.2, -1.3), (2.5, 0.2), (2.5, 2.2), (-1.3, 2.2)]
QUAY = [*SEA_WALL, (-1.3, 5.0), (-6.5, 5.0), (-6.5, -3.0)]

LAMP = (0.55, 0.3, 0.0)
FLAME = (LAMP[0], LAMP[1], 1.93)
# The ladder leans on the lamp from this bearing, and Wren climbs it to this height.
LADDER, RUNG = 152, 0.78
BOAT, BOAT_TURN = (3.82, 1.7, WATER), (2, 0, 27)
CAN = (-3.3, 1.72, DECK + 0.3)


def by_lamp(distance: float, z: float = 0.0) -> Point:
    """A point on the ladder's side of the lamp."""
    x, y, _ = polar(distance, LADDER)
    return LAMP[0] + x, LAMP[1] + y, z


WALK = [
    (-2.95, -1.5),
    (0.9, -1.5),
    (1.05, -1.15),
    (2.3, 0.3),
    (2.3, 1.5),
    (1.9, 1.8),
    (RAMP_FOOT, 1.8),
    (RAMP_TOP, 1.8),
    (-2.85, 1.8),
    (-2.9, 1.55),
    (-3.65, 1.55),
    (-3.65, 0.76),
    (RAMP_TOP, 0.76),
    (RAMP_FOOT, 0.76),
    (RAMP_FOOT, 0.6),
    (-3.3, 0.6),
]
CARGO = [(-2.55, -0.85), (-1.25, -0.85), (-1.05, -0.65), (-1.05, -0.35), (-1.25, -0.17), (-2.55, -0.17)]
LAMP_FOOT = [
    (LAMP[0] + x, LAMP[1] + y)
    for x, y in [(0.2, 0), (0.1, 0.17), (-0.1, 0.17), (-0.2, 0), (-0.1, -0.17), (0.1, -0.17)]
]
HOLES = [CARGO, LAMP_FOOT]

# Name: where to stand, and a point to face.
MARKS = {
    "start": ((-0.45, -0.85), (0.6, -3.0)),
    "lamp": (by_lamp(0.53)[:2], LAMP[:2]),
    "can": ((-2.62, 1.45), CAN[:2]),
    "door": ((-2.2, 1.35), (-2.2, 2.0)),
    "window": ((-3.1, 1.15), (-3.4, 2.0)),
    "ramp": ((-0.85, 1.28), (-2.0, 1.28)),
    "barrel": ((-0.65, -0.5), (-1.4, -0.5)),
    "crates": ((-2.1, 0.21), (-2.1, -0.5)),
    "bell": ((0.95, 1.55), (1.4, 2.1)),
    "behind_lamp": ((0.55, 1.1), (0.55, -3.0)),
    "behind_rope": ((-0.7, -1.12), (-0.7, -3.0)),
    "ferryman": ((1.92, 0.8), (0.3, -1.2)),
    "meeting": ((1.1, 0.55), (1.92, 0.8)),
    "parley": ((1.17, 0.15), (3.0, -0.9)),
    "lookout": ((1.98, 1.1), (5.1, 11.5)),
    "brink": ((1.9, 0.18), (3.0, 1.1)),
    "boat": ((1.35, -0.15), (3.6, 1.2)),
}


def floor_height(x: float, y: float) -> float:
    if y < DECK_FRONT:
        return 0.0
    return DECK * min(1.0, max(0.0, (RAMP_FOOT - x) / (RAMP_FOOT - RAMP_TOP)))


def inside(point: Point, outline: Sequence[Point]) -> bool:
    x, y = point[0], point[1]
    crossings = sum(
        (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
        for a, b in pairwise([*outline, outline[0]])
    )
    return crossings % 2 == 1


def walkable(point: Point) -> bool:
    return inside(point, WALK) and not any(inside(point, hole) for hole in HOLES)
