"""Bakes `light.bake`: all the light on an actor but that which comes straight from the set's
lights.
"""

import json
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import materials, probes, reflection, rendering, sky
from .lamps import Lamp, glowing_things
from .light_sources import LightSources
from .meshes import Array
from .probes import NORMALS, Grid
from .rays import Target
from .sensors import MATTE, MIRROR, Sensors
from .studio import Studio

MAGIC, FORMAT = b"FOOTBAKE", 1
# A grid is given this share of the paths that the backgrounds were, and the reflection this share
# of that. Each lamp has a grid, but it also has pictures.
GRID_SHARE, REFLECTION_SHARE = 0.12, 0.3
# Metres between probes, as far as the paths allow.
CLOSEST, WIDEST = 0.5, 0.8
# The reflection's sensors are spread over a ball of this many metres. At one point, every ray would
# have to be tested against all of them.
GLOBE_RADIUS = 0.1
# Cycles maps where the sky is bright before each bake. At its own size that takes seconds, and with
# the sun taken out a coarse map does as well.
SKY_MAP_WIDTH = 256


@dataclass(frozen=True)
class Quality:
    # The fewest paths of a grid, however small the pictures are.
    least_paths: int
    # Samples for each of a probe's normals. The probes move apart to `WIDEST` to get `good`, and
    # beyond it to get `least`.
    least: int
    good: int
    most: int
    reflection_side: int
    # How much of each neighbour a probe takes.
    smoothing: float


FINAL = Quality(200_000, least=64, good=128, most=1024, reflection_side=32, smoothing=0.1)
DRAFT = Quality(20_000, least=16, good=64, most=64, reflection_side=8, smoothing=0.25)


def _affordable_grid(places: Array, paths: float, quality: Quality) -> Grid:
    spacing = CLOSEST
    while True:
        grid = probes.grid_over(places, spacing)
        if grid.is_within_limits:
            samples = paths / (grid.used_from(places).sum() * len(NORMALS))
            if samples >= (quality.good if spacing < WIDEST else quality.least):
                return grid
        spacing *= 1.1


def _unseen_sources(studio: Studio, sources: LightSources) -> set[Any]:
    """The objects whose direct light the engine adds itself, or that actors are not to get."""
    survey = studio.survey
    unseen = {glow.model.source for glow in sources.glows}
    for (thing, light), obj in zip(survey.lights, studio.switchboard.objects, strict=True):
        if thing.role == "scenery" or light.punctuals(sources.engine):
            unseen.add(obj)
    return unseen


class _Baker:
    def __init__(self, studio: Studio, sources: LightSources, quality: Quality) -> None:
        self.studio, self.quality = studio, quality
        survey = studio.survey
        studio.arrange([])
        self._world, self._sun = survey.world, None
        unseen = _unseen_sources(studio, sources)
        if sources.sun is not None:
            self._sun = sky.replace_sun(self._world, sources.sun)
            unseen.add(self._sun)
        if self._world is not None and self._world.cycles.sampling_method == "AUTOMATIC":
            sampling = self._world.cycles
            sampling.sampling_method, sampling.sample_map_resolution = "MANUAL", SKY_MAP_WIDTH
        self.sensors = Sensors(survey.space, survey.layers[0], unseen)

    def measure(self, grid: Grid, is_usable: Array, paths: float) -> Array:
        """The terms of each probe, which are 0 for those that are not usable."""
        points = grid.points()[is_usable]
        count = len(points) * len(NORMALS)
        samples = int(np.clip(paths / count, self.quality.least, self.quality.most))
        normals = np.tile(NORMALS, (len(points), 1))
        radiance = self.sensors.measure(MATTE, points.repeat(len(NORMALS), 0), normals, samples)
        values = np.zeros((*grid.shape, 9, 3))
        values[is_usable] = probes.fit_terms(radiance.reshape(len(points), -1, 3))
        return values

    def reflection(self, point: Array, paths: float) -> Array:
        directions = reflection.texel_directions(self.quality.reflection_side)
        samples = int(np.clip(paths / len(directions), 4, 256))
        points = point + directions * GLOBE_RADIUS
        return np.maximum(self.sensors.measure(MIRROR, points, directions, samples), 0)

    def light_only(self, lamp: Lamp | None) -> None:
        """Puts out all else that can be put out, whose noise would drown a faint lamp."""
        self.studio.arrange([], lamp)
        self.studio.switchboard.switch([], lamp)
        if self._sun is not None:
            self._sun.hide_render = True
        dark = self._world and self._world.copy()
        materials.remove_surface(dark)
        self.studio.survey.layers[0].world_override = dark


def bake(
    studio: Studio,
    sources: LightSources,
    lamps: list[Lamp],
    places: Array,
    walls: Target,
    picture_paths: int,
    quality: Quality,
) -> bytes:
    """`picture_paths` is the backgrounds' pixels times their samples. It leaves the file of no use
    for pictures.
    """
    paths = max(GRID_SHARE * picture_paths, quality.least_paths)
    grid = _affordable_grid(places, paths, quality)
    is_usable = probes.usable_probes(grid, places, walls)
    rendering.use_plain_cycles(samples=1)
    baker = _Baker(studio, sources, quality)

    grids = [baker.measure(grid, is_usable, paths)]
    is_usable = probes.without_sealed(grids[0], is_usable)
    point = reflection.open_place(places, walls)
    texels = baker.reflection(point, paths * REFLECTION_SHARE)

    fixed_glow: Array | float = 0.0
    if lamps and any(thing.role != "underlay" for thing in glowing_things(studio.survey)):
        baker.light_only(None)
        fixed_glow = baker.measure(grid, is_usable, paths)
    for lamp in lamps:
        baker.light_only(lamp)
        grids.append(baker.measure(grid, is_usable, paths) - fixed_glow)

    header = {
        "format": FORMAT,
        "origin": grid.origin.tolist(),
        "step": grid.step.tolist(),
        "counts": grid.counts.tolist(),
        "lamps": [{"prop": lamp.prop, "state": lamp.state or None} for lamp in lamps],
        "reflection": {
            "side": quality.reflection_side,
            "at": point.tolist(),
            "box": reflection.room_round(point, walls).tolist(),
        },
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    # Spaces put the floats on a boundary of four bytes.
    text += b" " * (-len(text) % 4)
    finished = [
        probes.filled(probes.smoothed(values, is_usable, quality.smoothing), is_usable)
        for values in grids
    ]
    floats = b"".join(array.astype("<f4").tobytes() for array in (*finished, texels))
    return MAGIC + struct.pack("<I", len(text)) + text + floats
