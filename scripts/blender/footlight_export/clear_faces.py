"""Takes out of the hidden geometry the faces that the cameras see through.

Glass, fog and a wall that is transparent to the camera must not hide an actor. A material's nodes
cannot tell which those are, since the answer may come from a texture, a light path or the side that
faces the camera. So rays are cast at the faces, to see whether Cycles' depth lies beyond them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from . import budget
from .lens import Shot
from .meshes import Array, Model
from .rays import Target, pixel_rays, reduced
from .tags import Thing

# The faces that are tested are simplified to this many, if they are more.
MAX_TRIANGLES = 300_000
# Two depths are the same if they differ by less than this share.
TOLERANCE = 0.002
# The faces of one thing that have one material.
Surface = tuple[Thing, Any]


def _split(model: Model, clear_materials: set[Any]) -> tuple[list[Model], list[Model]]:
    """The part that is surely opaque, and a part for each material that may be clear."""
    slots = [slot for slot, each in enumerate(model.materials) if each in clear_materials]
    if not slots or model.thing.role == "proxy":
        return [model], []

    def part(rows: Array, materials: list[Any]) -> list[Model]:
        mesh = model.mesh.part(rows)
        return [replace(model, mesh=mesh, materials=materials)] if rows.any() else []

    opaque = part(~np.isin(model.mesh.slots, slots), [])
    parts = [part(model.mesh.slots == slot, [model.materials[slot]]) for slot in slots]
    return opaque, [each for found in parts for each in found]


def _without_side(model: Model, views: list[tuple[Shot, bool]]) -> list[Model]:
    """Leaves out each face that shows that side to one of the cameras. True is the back."""
    mesh = model.placed()
    normals, is_kept = mesh.normals(), np.ones(len(mesh.corners), bool)
    for shot, is_back in views:
        pose = np.array(shot.pose)
        sight = -pose[:3, 2]
        if shot.lens.is_perspective:
            sight = mesh.points[mesh.corners[:, 0]] - pose[:3, 3]
        is_kept &= ((normals * sight).sum(axis=1) > 0) != is_back
    return [replace(model, mesh=mesh.part(is_kept), matrices=[np.eye(4)])] if is_kept.any() else []


def remove_clear_faces(
    models: list[Model],
    clear_materials: set[Any],
    shots: list[Shot],
    depth_of: Callable[[Shot], Array],
) -> tuple[list[Model], set[Thing]]:
    """Returns what is left, and the things with faces that may be clear in places."""
    kept: list[Model] = []
    doubtful: list[Model] = []
    for model in models:
        opaque, parts = _split(model, clear_materials)
        kept += opaque
        doubtful += parts
    if not doubtful:
        return kept, set()

    tested = budget.fit(doubtful, shots, MAX_TRIANGLES)
    target = Target([model.placed() for model in tested])
    # For each surface, the numbers of rays by the side that they met and whether they went on.
    counts: dict[Surface, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    seen_through: dict[Surface, set[tuple[int, bool]]] = defaultdict(set)
    for number, shot in enumerate(shots):
        depths = depth_of(shot).ravel()
        rays = pixel_rays(shot.pose, shot.lens, shot.shift, reduced(shot.size))
        for hit in target.hits(rays, depths * (1 + TOLERANCE)):
            surface = (tested[hit.mesh].thing, tested[hit.mesh].materials[0])
            went_on = bool(depths[hit.ray] > hit.depth * (1 + TOLERANCE))
            counts[surface][hit.is_back, went_on] += 1
            if went_on:
                seen_through[surface].add((number, hit.is_back))

    for model in doubtful:
        surface = (model.thing, model.materials[0])
        count = counts[surface]
        clear = [side for side in (False, True) if count[side, True] > 9 * count[side, False]]
        stops = [side for side in (False, True) if count[side, False] > 9 * count[side, True]]
        if clear and stops:
            views = [(shots[at], side) for at, side in seen_through[surface] if side in clear]
            kept += _without_side(model, views)
        elif count[False, False] + count[True, False] > count[False, True] + count[True, True]:
            kept.append(model)
        elif not count.total():
            # No camera sees it, so it can only shade actors.
            kept.append(model)
    return kept, {model.thing for model in doubtful}
