"""Lays out a grid of light probes, and makes every one fit to be interpolated.

The engine blends the eight probes round a point and knows nothing of walls. So a probe that is
inside something, or that no actor near it could see, is not baked: it takes its neighbours' light.
All is in the set's space.
"""

import math
from dataclasses import dataclass

import numpy as np
from mathutils.kdtree import KDTree

from .meshes import Array
from .places import CHEST
from .rays import Target

# The engine's limits.
MAX_COUNT, MAX_PROBES = 128, 16384
# The heights above a floor that the grid covers, and its least width, in metres.
LOWEST, HIGHEST, NARROWEST = 0.15, 2.2, 0.6
# A probe is looked for from this many of the nearest places.
VIEWPOINTS = 4
AXES = np.concatenate([np.eye(3), -np.eye(3)])


def _icosahedron() -> Array:
    golden = (1 + math.sqrt(5)) / 2
    corners = [
        np.roll((0, one, long), turn)
        for one in (-1, 1)
        for long in (-golden, golden)
        for turn in range(3)
    ]
    return np.asarray(np.array(corners) / math.hypot(1, golden))


# The ways that a probe faces. Over these twelve, the nine terms are exactly independent.
NORMALS = _icosahedron()


def fit_terms(radiance: Array) -> Array:
    """From a colour for each probe and normal, to one for each probe and term."""
    x, y, z = NORMALS.T
    terms = np.stack([x**0, x, y, z, x * y, y * z, x * z, x * x - z * z, 3 * y * y - 1], axis=1)
    return np.asarray(np.linalg.pinv(terms) @ radiance)


@dataclass(frozen=True)
class Grid:
    """Arrays of its probes are indexed by Z, then Y, then X."""

    origin: Array
    step: Array
    counts: Array

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.counts[::-1].tolist())

    @property
    def is_within_limits(self) -> bool:
        return bool(self.counts.max() <= MAX_COUNT and self.counts.prod() <= MAX_PROBES)

    def points(self) -> Array:
        return np.asarray(
            self.origin + np.indices(self.shape)[::-1].transpose(1, 2, 3, 0) * self.step
        )

    def used_from(self, places: Array) -> Array:
        """Which probes have a share in the light of an actor at one of the places."""
        is_used = np.zeros(self.shape, bool)
        for height in np.linspace(LOWEST, HIGHEST, 9):
            cells = (places + np.array([0, height, 0]) - self.origin) / self.step
            low = np.clip(cells.astype(int), 0, self.counts - 2)
            for corner in np.ndindex(2, 2, 2):
                x, y, z = (low + corner).T
                is_used[z, y, x] = True
        return is_used


def grid_over(places: Array, spacing: float) -> Grid:
    low, high = places.min(axis=0), places.max(axis=0)
    x, _, z = np.maximum(NARROWEST - (high - low), 0) / 2
    low, high = low + np.array([-x, LOWEST, -z]), high + np.array([x, HIGHEST, z])
    counts = np.maximum(np.rint((high - low) / spacing).astype(int), 1) + 1
    # Light changes from the feet to the head, however far apart the probes have to be.
    counts[1] = max(counts[1], 3)
    return Grid(low, (high - low) / (counts - 1), counts)


def _is_buried(point: Array, walls: Target) -> bool:
    """Whether it sees the back of one mesh all round. That may stand in the floor, or on it."""
    backs = [hit.mesh for axis in AXES if (hit := walls.cast(point, axis)) and hit.is_back]
    return any(backs.count(mesh) >= len(AXES) - 1 for mesh in backs)


def usable_probes(grid: Grid, places: Array, walls: Target) -> Array:
    tree = KDTree(len(places))
    for number, place in enumerate(places.tolist()):
        tree.insert(place, number)
    tree.balance()

    points, is_used = grid.points(), grid.used_from(places)
    is_seen, is_buried = np.zeros(grid.shape, bool), np.zeros(grid.shape, bool)
    for index in map(tuple, np.argwhere(is_used)):
        point = points[index]
        is_buried[index] = _is_buried(point, walls)
        for _, nearby, _ in tree.find_n(point - CHEST, VIEWPOINTS):
            # From no higher than the chest, so that a probe above a low ceiling is not seen.
            eye = places[nearby].copy()
            eye[1] = np.clip(point[1], eye[1] + LOWEST, eye[1] + CHEST[1])
            if not walls.is_between(eye, point):
                is_seen[index] = True
                break

    # A room that is a box seen from the inside shows its backs to every probe.
    if (is_seen & is_buried).sum() < is_seen.sum() / 2:
        is_seen &= ~is_buried
    return is_seen if is_seen.any() else is_used


def _neighbours_sum(values: Array) -> Array:
    total = np.zeros(values.shape)
    for axis in range(3):
        sums, each = total.swapaxes(0, axis), values.swapaxes(0, axis)
        sums[1:] += each[:-1]
        sums[:-1] += each[1:]
    return total


def without_sealed(values: Array, is_usable: Array) -> Array:
    """A probe that is quite black beside one that is lit is shut inside something that the set
    does not hold, such as a rock that is scenery.
    """
    is_lit = is_usable & values.any(axis=(3, 4))
    return np.asarray(is_usable & (is_lit | (_neighbours_sum(is_lit) == 0)))


def smoothed(values: Array, is_usable: Array, weight: float) -> Array:
    """Takes out noise, by giving each probe that weight of each neighbour along each axis.

    Only a probe with both neighbours is changed, so light that changes evenly stays as it is.
    """
    values = values.copy()
    for axis in range(3):
        rows, is_known = values.swapaxes(0, axis), is_usable.swapaxes(0, axis)
        has_both = (is_known[:-2] & is_known[2:])[..., None, None]
        rows[1:-1] += has_both * weight * (rows[:-2] + rows[2:] - 2 * rows[1:-1])
    return values


def filled(values: Array, is_usable: Array) -> Array:
    """Spreads the light of the usable probes into the others, a layer at a time."""
    values, is_known = values * is_usable[..., None, None], is_usable.copy()
    while not is_known.all():
        counts = _neighbours_sum(is_known)
        is_new = ~is_known & (counts > 0)
        values[is_new] = _neighbours_sum(values)[is_new] / counts[is_new, None, None]
        is_known |= is_new
    return values
