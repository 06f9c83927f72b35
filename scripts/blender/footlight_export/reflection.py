"""Where the reflection map is taken, which way its texels look, and the room that is round it.

All is in the set's space.
"""

import itertools

import numpy as np

from .meshes import Array
from .places import CHEST
from .probes import AXES
from .rays import Target

# Metres to the side of the box where the room is open.
OPEN = 1000.0
# A place is open if nothing is this near, in metres.
CLEARANCE = 0.8
MAX_TRIES = 200


def texel_directions(side: int) -> Array:
    """The faces +X, -X, +Y, -Y, +Z and -Z as Vulkan has them, each in rows from the top."""
    steps = (np.arange(side) + 0.5) / side * 2 - 1
    u, v = np.meshgrid(steps, steps)
    one = np.ones_like(u)
    faces = [(one, -v, -u), (-one, -v, u), (u, one, v), (u, -one, -v), (u, -v, one), (-u, -v, -one)]
    directions = np.array(faces).transpose(0, 2, 3, 1).reshape(-1, 3)
    return np.asarray(directions / np.linalg.norm(directions, axis=1, keepdims=True))


def _distance(walls: Target, point: Array, direction: Array) -> float:
    hit = walls.cast(point, direction)
    return OPEN if hit is None else min(hit.depth, OPEN)


def open_place(places: Array, walls: Target) -> Array:
    """The one nearest to the middle that is clear all round, or else the clearest."""
    order = np.argsort(np.linalg.norm(places - places.mean(axis=0), axis=1), kind="stable")
    tried = places[order[:: 1 + len(order) // MAX_TRIES]] + CHEST
    clearances = [
        min(CLEARANCE, *(_distance(walls, point, axis) for axis in AXES)) for point in tried
    ]
    return np.asarray(tried[np.argmax(clearances)])


def room_round(point: Array, walls: Target) -> Array:
    """The low and the high corner. Each side is the median of a fan of rays, so that a pillar or a
    window does not move it.
    """
    reaches = []
    for axis in AXES:
        first, second = np.roll(axis, 1), np.roll(axis, 2)
        leans = itertools.product((-0.25, 0, 0.25), repeat=2)
        fan = [_distance(walls, point, axis + first * a + second * b) for a, b in leans]
        reaches.append(max(float(np.median(fan)), 0.1))
    return np.array([point - reaches[3:], point + reaches[:3]])
