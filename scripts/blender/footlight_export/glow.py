"""Finds the glowing meshes that can be lights of the set, so that actors cast shadows from them.

Light that is baked has no shadow, but it is right for a shape of any kind. So a mesh is made a
light only if it is plainly a panel or a bulb, and matters where actors go.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Matrix

from . import emission
from .lights import Punctual, reaches_actors, split_strip
from .meshes import Array, Mesh, Model
from .places import CHEST
from .survey import Survey
from .tags import plain_name

# The most lights that are made, since each costs the engine time.
MAX_LIGHTS = 4
# The least radiance, after exposure, that one gives a white surface in a tenth of the walk area.
FAINTEST = 0.02
# Its radius is at most this share of its usual distance from an actor.
WIDEST = 0.35
# A panel has this share of its surface facing one way or the opposite, and a bulb this share
# facing along each of three axes.
FLAT, ROUND = 0.8, 0.2
# Metres that a light stands off its panel, which would otherwise shade it.
STAND_OFF = 0.01


@dataclass(frozen=True)
class Glow:
    model: Model
    punctuals: list[Punctual]

    @property
    def is_bulb(self) -> bool:
        return any(light.kind == "point" for light in self.punctuals)


def _radiance(model: Model) -> tuple[Array, Array] | None:
    """That of its one glowing material, and which faces have it."""
    slots = [slot for slot, each in enumerate(model.materials) if emission.may_glow(each)]
    if len({model.materials[slot] for slot in slots}) != 1 or not reaches_actors(model.source):
        return None
    radiance = emission.constant_emission(model.materials[slots[0]])
    rows = np.isin(model.mesh.slots, slots)
    return None if radiance is None or radiance.max() <= 0 or not rows.any() else (radiance, rows)


def _lights_for(name: str, mesh: Mesh, radiance: Array, gap: float) -> list[Punctual]:
    """None if the mesh is neither a panel nor a bulb."""
    normals = mesh.normals()
    areas = np.maximum(np.linalg.norm(normals, axis=1), 1e-20)
    area = float(areas.sum())
    centre = areas @ mesh.points[mesh.corners].mean(axis=1) / area
    offsets = mesh.points - centre
    shares, axes = np.linalg.eigh((normals / areas[:, None]).T @ normals / area)
    is_closed = np.linalg.norm(normals.sum(axis=0)) < 0.1 * area

    if shares[0] > ROUND and is_closed:
        # From any side, a convex shape shows a quarter of its surface on average.
        radius = math.sqrt(area / (4 * math.pi))
        if not 0.8 < np.linalg.norm(offsets, axis=1).max() / radius < 2:
            return []
        return [Punctual(name, Matrix.Translation(centre), "point", radiance * area / 4, radius)]

    normal = axes[:, 2]
    across = offsets - np.outer(offsets @ normal, normal)
    along = np.linalg.eigh(across.T @ across)[1][:, 2]
    width, height, thickness = (
        float(np.ptp(offsets @ axis)) for axis in (along, np.cross(normal, along), normal)
    )
    face = float(np.abs(normals @ normal).sum()) / (2 if is_closed else 1)
    if shares[2] < FLAT or not 0.4 < face / max(width * height, 1e-20) < 1.1:
        return []

    # Cycles' surfaces glow on both sides.
    lights = []
    for ahead in (normal, -normal):
        pose = np.eye(4)
        pose[:3] = np.stack(
            [along, np.cross(along, ahead), -ahead, centre + ahead * (thickness / 2 + gap)], axis=1
        )
        side = Punctual(name, Matrix(pose), "spot", radiance * face, math.sqrt(face / math.pi))
        lights += split_strip(side, width, height)
    return lights


def _cast_on(light: Punctual, points: Array) -> Array:
    """The radiance of a white surface that faces the light from each point."""
    pose = np.array(light.matrix)
    offsets = points - pose[:3, 3]
    distances = np.maximum(np.linalg.norm(offsets, axis=1), light.size)
    share = 1.0 if light.kind == "point" else np.maximum(offsets @ -pose[:3, 2], 0) / distances
    return np.asarray(light.strength @ emission.LUMINANCE * share / (math.pi * distances**2))


def _read_glow(model: Model, points: Array, gap: float) -> Glow | None:
    found = _radiance(model)
    if found is None or len(model.matrices) > MAX_LIGHTS:
        return None
    radiance, rows = found
    lights = []
    for matrix in model.matrices:
        mesh = model.mesh.part(rows).placed([matrix])
        made = _lights_for(plain_name(model.source), mesh, radiance, gap)
        if not made:
            return None
        lights += [light for light in made if _cast_on(light, points).any()]

    for light in lights:
        distances = np.linalg.norm(points - np.array(light.matrix.translation), axis=1)
        if light.size > WIDEST * np.median(distances):
            return None
    glow = Glow(model, lights)
    # A bulb's mesh has to let its light out, which the rest of a lantern must not.
    return None if glow.is_bulb and not rows.all() else glow


def find_glows(survey: Survey, places: Array, exposure: float) -> list[Glow]:
    if not len(places):
        return []
    inverse = np.array(survey.space.matrix.inverted())
    points = (places + CHEST) @ inverse[:3, :3].T
    gap = STAND_OFF / survey.space.metres_per_unit

    # The bake can leave out an object's light only for all its copies at once.
    models: dict[Any, list[Model]] = defaultdict(list)
    for model in survey.models:
        if model.thing.role in ("solid", "underlay"):
            models[model.source].append(model)
    ranked: list[tuple[float, list[Glow]]] = []
    for source, copies in models.items():
        glows = [glow for model in copies if (glow := _read_glow(model, points, gap))]
        if not glows:
            continue
        users = {thing for thing, sources in survey.sources.items() if source in sources}
        if len(glows) == len(copies) and users == {model.thing for model in copies}:
            casts = [_cast_on(light, points) for glow in glows for light in glow.punctuals]
            ranked.append((float(np.quantile(np.sum(casts, axis=0), 0.9)), glows))

    chosen: list[Glow] = []
    for brightness, glows in sorted(ranked, key=lambda pair: -pair[0]):
        count = sum(len(glow.punctuals) for glow in chosen + glows)
        if brightness * 2**exposure >= FAINTEST and count <= MAX_LIGHTS:
            chosen += glows
    return chosen
