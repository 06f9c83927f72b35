"""Points on the floors where actors can stand, in the set's space."""

import numpy as np

from .meshes import Array, Mesh
from .set_file import area_kind
from .survey import Survey

# Metres between the points. A large area has them further apart, so as to have about so many.
SPACING, MAX_POINTS = 0.25, 40_000
# Where an actor's light is judged, from the feet.
CHEST = np.array([0.0, 1.0, 0.0])


def _lattice(points: Array, spacing: float) -> Array:
    """The X and Z of those points of one endless lattice that are within the points' bounds."""
    low, high = points.min(axis=0) / spacing, points.max(axis=0) / spacing
    x, z = (np.arange(np.ceil(low[axis]), np.floor(high[axis]) + 1) for axis in (0, 2))
    return np.stack(np.meshgrid(x * spacing, z * spacing), axis=-1).reshape(-1, 2)


def _on_faces(mesh: Mesh, spacing: float) -> list[Array]:
    found = []
    for triangle in mesh.points[mesh.corners]:
        sides = triangle[1:] - triangle[0]
        flat = _lattice(triangle, spacing)
        if len(flat) and abs(np.linalg.det(sides[:, ::2])) > 1e-9:
            shares = (flat - triangle[0, ::2]) @ np.linalg.inv(sides[:, ::2])
            is_inside = (shares.min(axis=1) >= 0) & (shares.sum(axis=1) <= 1)
            found.append(triangle[0] + shares[is_inside] @ sides)
    return found


def _within_outline(mesh: Mesh, spacing: float) -> Array:
    """Each is at the height of the nearest corner."""
    flat = _lattice(mesh.points, spacing)
    is_inside = np.zeros(len(flat), bool)
    heights, nearest = np.zeros(len(flat)), np.full(len(flat), np.inf)
    for start, end in mesh.points[mesh.corners]:
        if start[2] != end[2]:
            share = (flat[:, 1] - start[2]) / (end[2] - start[2])
            is_level = (flat[:, 1] < start[2]) != (flat[:, 1] < end[2])
            is_inside ^= is_level & (flat[:, 0] < start[0] + share * (end[0] - start[0]))
        distances = np.linalg.norm(flat - start[::2], axis=1)
        heights[distances < nearest] = start[1]
        nearest = np.minimum(nearest, distances)
    return np.stack([flat[:, 0], heights, flat[:, 1]], axis=1)[is_inside]


def _along_edges(mesh: Mesh, spacing: float) -> list[Array]:
    """A path may be narrower than the lattice, and an actor can stand on the very edge."""
    pairs = np.stack([mesh.corners, np.roll(mesh.corners, 1, axis=1)], axis=-1).reshape(-1, 2)
    edges, uses = np.unique(np.sort(pairs, axis=1), axis=0, return_counts=True)
    if not mesh.is_outline:
        edges = edges[uses == 1]
    return [
        np.linspace(start, end, 2 + int(np.linalg.norm(end - start) / spacing))
        for start, end in mesh.points[edges]
    ]


def read_places(survey: Survey) -> Array:
    """Rows of X, Y and Z that cover the walk areas and the marks. There may be none."""
    matrix = survey.space.matrix
    floors = [
        model.placed().placed([matrix])
        for model in survey.models
        if model.thing.role == "area" and area_kind(model.thing) == "walk"
    ]
    extent = sum(float(np.prod(np.ptp(floor.points, axis=0)[::2])) for floor in floors)
    spacing = max(SPACING, (extent / MAX_POINTS) ** 0.5)

    found = [np.array([matrix @ pose.translation for _, pose in survey.marks]).reshape(-1, 3)]
    for floor in floors:
        found += _along_edges(floor, spacing)
        if floor.is_outline:
            found.append(_within_outline(floor, spacing))
        else:
            found += _on_faces(floor, spacing)
    return np.concatenate(found)
