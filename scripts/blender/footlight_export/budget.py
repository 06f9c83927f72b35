"""Fits the hidden geometry into a number of triangles.

How far a simplified surface strays, in pixels, goes as its size on screen over its number of
triangles. So the budget is shared by size on screen, and no mesh gets more than it has. All the
copies of one mesh get a single share, as one surface of their whole area would: a thousand pebbles
then count for as much as a boulder, and not for a thousand times a pebble.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from .lens import Shot
from .meshes import Array, Model, decimated

DEFAULT_BUDGET = 20_000
# A mesh that would get fewer triangles than a box has is left out.
FEWEST = 12
# Rather than make every copy of a mesh simpler than this, the smallest copies are left out.
FEWEST_FOR_COPIES = 48


@dataclass
class _Group:
    """The models that have the same mesh."""

    models: list[Model]
    # The area on screen of each copy, in the order of the models and their matrices.
    areas: Array

    @property
    def each(self) -> int:
        return len(self.models[0].mesh.corners)

    @property
    def total(self) -> int:
        return self.each * len(self.areas)


def _apparent_areas(models: list[Model], shots: list[Shot]) -> Array:
    """For each copy, in the shot where it is largest, and in squares of half a picture's height."""
    mesh = models[0].mesh
    stack = np.array([matrix for model in models for matrix in model.matrices], np.float64)
    axes = stack[:, :3, :3]
    # A face grows by the cross products of the axes that span it.
    growth = np.linalg.norm(np.cross(axes[:, :, [1, 2, 0]], axes[:, :, [2, 0, 1]], axis=1), axis=1)
    areas = growth @ np.abs(mesh.normals()).sum(axis=0)
    low, high = mesh.points.min(axis=0), mesh.points.max(axis=0)
    centres = axes @ ((low + high) / 2) + stack[:, :3, 3]
    radii = np.linalg.norm(axes @ ((high - low) / 2), axis=1)

    reach = np.full(len(stack), np.inf)
    for shot in shots:
        distances = np.linalg.norm(centres - np.array(shot.pose.translation), axis=1)
        depth = np.maximum(distances, radii) if shot.lens.is_perspective else 1.0
        reach = np.minimum(reach, depth * shot.lens.half_height)
    return np.asarray(areas / np.maximum(reach, 1e-9) ** 2)


def _groups(models: list[Model], shots: list[Shot]) -> list[_Group]:
    alike: dict[tuple[bytes, bytes], list[Model]] = defaultdict(list)
    for model in models:
        alike[model.mesh.points.tobytes(), model.mesh.corners.tobytes()].append(model)
    return [_Group(each, _apparent_areas(each, shots)) for each in alike.values()]


def _shares(groups: list[_Group], budget: int) -> list[int]:
    weights = [float(np.sqrt(group.areas.sum())) + 1e-12 for group in groups]
    fewest = [min(group.each, FEWEST) for group in groups]
    shares = [0] * len(groups)

    # The largest are sure of the fewest triangles that are of use, as far as the budget goes.
    chosen: list[int] = []
    for index in sorted(range(len(groups)), key=lambda index: -weights[index]):
        if fewest[index] <= budget:
            shares[index] = fewest[index]
            budget -= fewest[index]
            chosen.append(index)

    # Those that need least for their size come first, so that others get what they leave.
    weight_left = sum(weights[index] for index in chosen)
    for index in sorted(chosen, key=lambda at: (groups[at].total - shares[at]) / weights[at]):
        offer = int(budget * weights[index] / max(weight_left, weights[index]))
        more = min(offer, groups[index].total - shares[index])
        shares[index] += more
        budget -= more
        weight_left -= weights[index]
    return shares


def _fit_group(group: _Group, share: int) -> list[Model]:
    if share == group.total:
        return group.models
    each = min(max(share // len(group.areas), FEWEST_FOR_COPIES), group.each, share)
    if each == 0:
        return []
    mesh = group.models[0].mesh
    mesh = mesh if each == group.each else decimated(mesh, each)

    is_kept = np.zeros(len(group.areas), bool)
    is_kept[np.argsort(-group.areas, kind="stable")[: share // each]] = True
    flags = iter(is_kept)
    models = [
        replace(model, mesh=mesh, matrices=[each for each in model.matrices if next(flags)])
        for model in group.models
    ]
    return [model for model in models if model.matrices]


def triangles(models: list[Model]) -> int:
    return sum(len(model.mesh.corners) * len(model.matrices) for model in models)


def fit(models: list[Model], shots: list[Shot], budget: int) -> list[Model]:
    """A model that had to change is replaced by a new one, or left out."""
    if triangles(models) <= budget:
        return models
    groups = _groups(models, shots)
    shares = _shares(groups, max(budget, 0))
    return [model for pair in zip(groups, shares, strict=True) for model in _fit_group(*pair)]
