"""Takes out of the hidden geometry the faces that the cameras see through.

Glass, fog and a wall that is transparent to the camera must not hide an actor. A material's nodes
seldom tell which those are, since the answer may come from a texture, a light path or the side that
faces the camera. So rays are cast at the faces, to see whether Cycles' depth lies beyond them.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from . import budget
from .lens import Shot
from .meshes import Array, Model
from .passes import Seen
from .rays import Target, pixel_rays, reduced
from .tags import Thing

# The faces that are tested are simplified to this many, if they are more.
MAX_TRIANGLES = 300_000
# Two depths are the same if they differ by less than this share.
TOLERANCE = 0.002
# Faces are clear if this many rays go through them for each that stops.
CLEAR_RATIO = 4


@dataclass
class _Rays:
    """How many rays went through some faces, and how many stopped at them."""

    through: int = 0
    stopped: int = 0

    @property
    def is_clear(self) -> bool:
        return self.through > CLEAR_RATIO * self.stopped

    @property
    def is_opaque(self) -> bool:
        return self.stopped > CLEAR_RATIO * self.through


@dataclass
class _Surface:
    """What the rays found of those faces of a thing that have one material."""

    whole: _Rays = field(default_factory=_Rays)
    # True is the back.
    sides: dict[bool, _Rays] = field(default_factory=lambda: defaultdict(_Rays))
    # The shots that see through each side.
    views: dict[bool, set[int]] = field(default_factory=lambda: defaultdict(set))
    faces: dict[tuple[Model, int], _Rays] = field(default_factory=lambda: defaultdict(_Rays))


def _split(model: Model, clear_materials: dict[Any, bool]) -> tuple[list[Model], list[Model]]:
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


def _without_side(model: Model, shots: list[Shot], is_back: bool) -> list[Model]:
    """Leaves out each face that shows that side to one of the cameras."""
    mesh = model.placed()
    normals, is_kept = mesh.normals(), np.ones(len(mesh.corners), bool)
    for shot in shots:
        pose = np.array(shot.pose)
        sight = -pose[:3, 2]
        if shot.lens.is_perspective:
            sight = mesh.points[mesh.corners[:, 0]] - pose[:3, 3]
        is_kept &= ((normals * sight).sum(axis=1) > 0) != is_back
    return [replace(model, mesh=mesh.part(is_kept), matrices=[np.eye(4)])] if is_kept.any() else []


def _cast(
    models: list[Model], shots: list[Shot], seen_in: Callable[[Shot], Seen]
) -> dict[tuple[Thing, Any], _Surface]:
    surfaces: dict[tuple[Thing, Any], _Surface] = defaultdict(_Surface)
    target = Target([model.placed() for model in models])
    for number, shot in enumerate(shots):
        seen = seen_in(shot)
        depths = seen.depth.ravel()
        rays = pixel_rays(shot.pose, shot.lens, shot.shift, reduced(shot.size))
        for hit in target.hits(rays, depths * (1 + TOLERANCE)):
            model = models[hit.mesh]
            surface = surfaces[model.thing, model.materials[0]]
            went_on = bool(depths[hit.ray] > hit.depth * (1 + TOLERANCE))
            # A clear face may lie on an opaque one of something else, as a box does on the floor.
            if not went_on and seen.thing_at(hit.ray) is not model.thing:
                continue
            # The copies of a mesh are judged together.
            face = surface.faces[model, hit.face % len(model.mesh.corners)]
            for count in (surface.whole, surface.sides[hit.is_back], face):
                count.through += went_on
                count.stopped += not went_on
            if went_on:
                surface.views[hit.is_back].add(number)
    return surfaces


def _opaque_part(model: Model, surface: _Surface, shots: list[Shot]) -> list[Model]:
    for is_back in (False, True):
        if surface.sides[is_back].is_clear and surface.sides[not is_back].is_opaque:
            return _without_side(model, [shots[at] for at in surface.views[is_back]], is_back)

    # One texture may give a wall and its windows. A face that no ray met goes with the rest.
    is_kept = np.full(len(model.mesh.corners), not surface.whole.is_clear)
    for (owner, face), count in surface.faces.items():
        if owner is model:
            is_kept[face] = not count.is_clear
    return [replace(model, mesh=model.mesh.part(is_kept))] if is_kept.any() else []


def remove_clear_faces(
    models: list[Model],
    clear_materials: dict[Any, bool],
    shots: list[Shot],
    seen_in: Callable[[Shot], Seen],
) -> tuple[list[Model], set[Thing]]:
    """`clear_materials` tells of each that may be clear whether it surely is. Returns what is left,
    and the things with faces that may be clear in places.
    """
    kept: list[Model] = []
    doubtful: list[Model] = []
    for model in models:
        opaque, parts = _split(model, clear_materials)
        kept += opaque
        doubtful += [part for part in parts if not clear_materials[part.materials[0]]]
    if not doubtful:
        return kept, set()

    surfaces = _cast(budget.fit(doubtful, shots, MAX_TRIANGLES), shots, seen_in)
    for model in doubtful:
        kept += _opaque_part(model, surfaces[model.thing, model.materials[0]], shots)
    return kept, {model.thing for model in doubtful}
