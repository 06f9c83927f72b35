"""A light of Blender's as glTF describes it, with the extras that glTF has no words for.

Cycles' watts are radiometric: a white surface that faces a light of I W/sr from a distance d has
the radiance I / (pi d^2). glTF's candelas and lux are those figures times 683.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from mathutils import Matrix

from . import emission, materials
from .meshes import Array
from .tags import plain_name

LUMENS_PER_WATT = 683.0
# An area light that is this many times as long as it is wide is split, into at most so many.
STRIP_RATIO, MAX_PIECES = 4.0, 3
# A narrower beam is as wide as the light itself, which a cone from one point cannot follow.
NARROWEST_SPREAD = math.radians(10)


@dataclass(frozen=True)
class Punctual:
    """One light of `set.glb`, in Blender's world and units. It shines along its -Z."""

    name: str
    matrix: Any
    # glTF's "directional", "point" or "spot".
    kind: str
    # Red, green and blue, straight ahead: in W/sr or, for a sun, W/m^2.
    strength: Array
    # The radius or, for a sun, the angular diameter.
    size: float
    # A spot's inner and outer half angles, and the curve between them.
    cone: tuple[float, float] = (0.0, math.pi / 2)
    falloff: str = "linear"
    casts_shadows: bool = True

    def entry(self, metres_per_unit: float, extras: dict[str, object]) -> dict[str, object]:
        brightest = float(self.strength.max())
        intensity = brightest * LUMENS_PER_WATT
        if self.kind == "directional":
            extras = extras | {"angle": self.size}
        else:
            # Cycles ignores the unit, so a lamp that is brought nearer must be made weaker.
            intensity *= metres_per_unit**2
            extras = extras | {"radius": self.size * metres_per_unit}
        if not self.casts_shadows:
            extras["shadows"] = False

        color = np.clip(self.strength / brightest, 0, 1).tolist()
        entry: dict[str, object] = {"type": self.kind, "color": color, "intensity": intensity}
        if self.kind == "spot":
            entry["spot"] = {"innerConeAngle": self.cone[0], "outerConeAngle": self.cone[1]}
            extras["falloff"] = self.falloff
        return entry | {"extras": {"footlight": extras}}


@dataclass(frozen=True)
class Light:
    """A light object at one of the places where the render has it."""

    source: Any
    matrix: Any
    is_instance: bool
    # Before its nodes are taken into account.
    pieces: list[Punctual]

    def punctuals(self, engine: str) -> list[Punctual]:
        """With none, whatever the light gives an actor is left to the bake."""
        data = self.source.data
        tint: Array | None = np.ones(3)
        if engine == "CYCLES" and materials.nodes_of(data):
            tint = emission.constant_emission(data)
        if tint is None or not reaches_actors(self.source):
            return []
        if data.type == "AREA" and data.cycles.is_portal:
            return []
        tinted = [replace(piece, strength=piece.strength * tint) for piece in self.pieces]
        return [piece for piece in tinted if piece.strength.max() > 0]


def reaches_actors(obj: Any) -> bool:
    """Whether its light would fall on a new object."""
    receivers = obj.light_linking.receiver_collection
    links = [*receivers.collection_objects, *receivers.collection_children] if receivers else []
    is_reserved = any(link.light_linking.link_state == "INCLUDE" for link in links)
    return bool(obj.visible_diffuse) and not is_reserved


def split_strip(light: Punctual, width: float, height: float) -> list[Punctual]:
    """`light` is an area light of that size along its X and Y. Near a long one, a single point
    would be too bright at the middle and too dark at the ends.
    """
    length, breadth = max(width, height), max(min(width, height), 1e-6)
    count = min(MAX_PIECES, math.ceil(length / breadth / STRIP_RATIO)) or 1
    along = light.matrix.col[0 if width > height else 1].xyz.normalized()
    pieces = []
    for index in range(count):
        shift = Matrix.Translation(along * length * ((index + 0.5) / count - 0.5))
        strength, size = light.strength / count, light.size / math.sqrt(count)
        pieces.append(replace(light, matrix=shift @ light.matrix, strength=strength, size=size))
    return pieces


def _area_pieces(light: Punctual, data: Any) -> list[Punctual]:
    """`light` has the whole power as its strength."""
    scale = light.matrix.to_scale()
    has_two_sizes = data.shape in ("RECTANGLE", "ELLIPSE")
    width = abs(data.size * scale.x)
    height = abs((data.size_y if has_two_sizes else data.size) * scale.y)
    area = width * height * (math.pi / 4 if data.shape in ("DISK", "ELLIPSE") else 1)

    # This cone has both the power of Cycles' beam and its brightness straight ahead.
    half_spread = min(max(data.spread, NARROWEST_SPREAD), math.pi) / 2
    cosine = half_spread / math.tan(half_spread)
    whole = replace(
        light,
        kind="spot",
        strength=light.strength / (math.pi * (1 - cosine)),
        size=math.sqrt(area / math.pi),
        cone=(0.0, min(math.acos(cosine), math.pi / 2)),
    )
    return split_strip(whole, width, height)


def _spot_cone(data: Any, matrix: Any) -> tuple[float, float]:
    # Cycles blends over a share of the range of the cosine, and not of the angle.
    outer = min(data.spot_size, math.pi) / 2
    inner = math.acos(1 - (1 - math.cos(outer)) * (1 - max(data.spot_blend, 0.01)))
    # The object's scale stretches the cone. An oval one becomes a round one of the same size.
    x, y, z = (abs(side) for side in matrix.to_scale())
    inner, outer = (
        math.atan2(math.sin(angle) * math.sqrt(x * y), math.cos(angle) * z)
        for angle in (inner, outer)
    )
    return inner, outer


def _pieces(obj: Any, matrix: Any) -> list[Punctual]:
    data = obj.data
    power = np.array(data.color) * data.energy * 2**data.exposure
    if data.use_temperature:
        power *= np.array(data.temperature_color)
    if not data.normalize:
        power *= data.area(matrix_world=matrix)

    light = Punctual(plain_name(obj), matrix, "point", power, 0.0, casts_shadows=data.use_shadow)
    if data.type == "SUN":
        return [replace(light, kind="directional", size=data.angle)]
    if data.type == "AREA":
        return _area_pieces(light, data)
    light = replace(light, strength=power / (4 * math.pi), size=data.shadow_soft_size)
    if data.type == "SPOT":
        return [replace(light, kind="spot", cone=_spot_cone(data, matrix), falloff="smooth")]
    return [light]


def read_light(instance: Any) -> Light:
    obj, matrix = instance.object, instance.matrix_world.copy()
    return Light(obj.original, matrix, instance.is_instance, _pieces(obj, matrix))
