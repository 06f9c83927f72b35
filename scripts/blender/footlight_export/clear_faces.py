"""Takes out of the hidden geometry the faces that the cameras see through.

Glass, fog and a wall that is transparent to the camera must not hide an actor or take a shadow. A
material's nodes seldom tell which those are, since the answer may come from a texture, a light path
or the side that faces the camera. So rays are cast at the faces, to see whether Cycles' depth lies
beyond them.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from . import budget
from .holes import opaque_pieces
from .lens import Shot
from .materials import Clearness
from .meshes import Array, Mesh, Model, join
from .passes import Seen
from .rays import Target, pixel_rays, reduced
from .tags import Thing

# The faces that are tested are simplified to this many, if they are more.
MAX_TRIANGLES = 300_000
# Two depths are the same if they differ by less than this share.
TOLERANCE = 0.002
# Faces are clear if this many rays go through them for each that stops.
CLEAR_RATIO = 4
# Holes are followed to this many metres or, if that takes too many triangles, twice as many, and
# so on.
FINEST = 0.05


@dataclass(frozen=True)
class Cutting:
    """What is needed to cut faces to their holes."""

    metres_per_unit: float
    # How many triangles that may add.
    allowance: int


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
    # For each face of each model, the rays that met it: the copy that each met, the point in the
    # world, and whether it went on.
    faces: dict[Model, dict[int, list[tuple[float, ...]]]] = field(default_factory=dict)


def _split(model: Model, clear_materials: dict[Any, Clearness]) -> tuple[list[Model], list[Model]]:
    """The part that is surely opaque, and a part for each material that may be clear."""
    slots = [slot for slot, each in enumerate(model.materials) if each in clear_materials]
    if not slots or model.thing.role == "proxy":
        return [model], []

    def part(rows: Array, used: list[Any]) -> list[Model]:
        mesh = model.mesh.part(rows)
        return [replace(model, mesh=mesh, materials=used)] if rows.any() else []

    opaque = part(~np.isin(model.mesh.slots, slots), [])
    parts = [part(model.mesh.slots == slot, [model.materials[slot]]) for slot in slots]
    return opaque, [each for found in parts for each in found]


def _side_unseen(model: Model, shots: list[Shot], is_back: bool) -> list[Model]:
    """Each face that shows that side to one of the cameras is left only to shade."""
    mesh = model.placed()
    normals, is_kept = mesh.normals(), np.ones(len(mesh.corners), bool)
    for shot in shots:
        pose = np.array(shot.pose)
        sight = -pose[:3, 2]
        if shot.lens.is_perspective:
            sight = mesh.points[mesh.corners[:, 0]] - pose[:3, 3]
        is_kept &= ((normals * sight).sum(axis=1) > 0) != is_back
    return [
        replace(model, mesh=mesh.part(rows), matrices=[np.eye(4)], is_seen=is_seen)
        for rows, is_seen in ((is_kept, True), (~is_kept, False))
        if rows.any()
    ]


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
            copy, face = divmod(hit.face, len(model.mesh.corners))
            point = rays.origins[hit.ray] + rays.directions[hit.ray] * hit.depth
            met = surface.faces.setdefault(model, {}).setdefault(face, [])
            met.append((copy, *point, went_on))
            for count in (surface.whole, surface.sides[hit.is_back]):
                count.through += went_on
                count.stopped += not went_on
            if went_on:
                surface.views[hit.is_back].add(number)
    return surfaces


def _cut_to_holes(model: Model, surface: _Surface, finest: float) -> list[Model]:
    """`finest` is in Blender's units."""
    mesh, matrices = model.mesh, np.array(model.matrices, np.float64)
    inverses = np.linalg.pinv(matrices)
    # One texture may give a wall and its windows. A face that no ray met goes with the rest.
    is_kept = np.full(len(mesh.corners), not surface.whole.is_clear)
    pieces: list[Array] = []
    for face, met in surface.faces.get(model, {}).items():
        rows = np.array(met)
        went_on = rows[:, 4] > 0
        is_kept[face] = not went_on.any()
        if went_on.all() or is_kept[face]:
            continue
        # All the rays are brought to one copy, whose scale then decides the size of the pieces.
        copies = rows[:, 0].astype(int)
        there, back = matrices[copies[0]], inverses[copies[0]]
        moves = there @ inverses[copies]
        points = np.einsum("nij,nj->ni", moves[:, :3, :3], rows[:, 1:4]) + moves[:, :3, 3]
        triangle = mesh.points[mesh.corners[face]] @ there[:3, :3].T + there[:3, 3]
        found = opaque_pieces(triangle, points, went_on, finest)
        is_kept[face] = len(found) == 1 and found[0] is triangle
        if not is_kept[face]:
            pieces += [piece @ back[:3, :3].T + back[:3, 3] for piece in found]

    parts = [mesh.part(is_kept)]
    if pieces:
        points, corners = np.unique(np.concatenate(pieces).round(6), axis=0, return_inverse=True)
        parts.append(Mesh(points, corners.reshape(-1, 3), np.zeros(len(pieces), int)))
    return [replace(model, mesh=join(parts))] if pieces or is_kept.any() else []


def _opaque_part(
    model: Model, surface: _Surface, shots: list[Shot], clearness: Clearness, finest: float
) -> list[Model]:
    for is_back in (False, True):
        if surface.sides[is_back].is_clear and surface.sides[not is_back].is_opaque:
            return _side_unseen(model, [shots[at] for at in surface.views[is_back]], is_back)
    if surface.whole.is_clear and clearness.shades:
        return [replace(model, is_seen=False)]
    return _cut_to_holes(model, surface, finest)


def remove_clear_faces(
    models: list[Model],
    clear_materials: dict[Any, Clearness],
    shots: list[Shot],
    seen_in: Callable[[Shot], Seen],
    cutting: Cutting,
) -> list[Model]:
    """Faces that are clear but still stop light are kept, as unseen."""
    kept: list[Model] = []
    doubtful: list[Model] = []
    for model in models:
        opaque, parts = _split(model, clear_materials)
        kept += opaque
        for part in parts:
            clearness = clear_materials[part.materials[0]]
            # No ray can tell where an unseen mesh has holes. Kept whole, it would shut out all the
            # light that it was made to dapple.
            if model.is_seen and not clearness.is_sure:
                doubtful.append(part)
            elif clearness.shades:
                kept.append(replace(part, is_seen=False))
    if not doubtful:
        return kept

    surfaces = _cast(budget.fit(doubtful, shots, MAX_TRIANGLES), shots, seen_in)
    finest = FINEST / cutting.metres_per_unit
    while True:
        cut: list[Model] = []
        for model in doubtful:
            material = model.materials[0]
            surface = surfaces[model.thing, material]
            cut += _opaque_part(model, surface, shots, clear_materials[material], finest)
        if budget.triangles(cut) <= budget.triangles(doubtful) + max(cutting.allowance, 0):
            return kept + cut
        finest *= 2
