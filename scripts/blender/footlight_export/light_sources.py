"""Gathers the lights of the set: light objects, glowing meshes and the world's sun.

The set and the bake must agree on these, or an actor would get some light twice or not at all.
"""

from dataclasses import dataclass

import bpy

from .film import read_exposure
from .glow import Glow, find_glows
from .lights import Punctual
from .meshes import Array
from .sky import WorldSun
from .survey import Survey
from .tags import Thing


@dataclass(frozen=True)
class LightSources:
    # The one that the artist renders with.
    engine: str
    glows: list[Glow]
    sun: WorldSun | None
    # Each with the thing that it belongs to, if any.
    punctuals: list[tuple[Thing | None, Punctual]]


def read_light_sources(survey: Survey, places: Array, sun: WorldSun | None) -> LightSources:
    """It needs the materials and the render settings as the artist left them."""
    engine = bpy.context.scene.render.engine
    glows = find_glows(survey, places, read_exposure())
    punctuals: list[tuple[Thing | None, Punctual]] = [
        (thing, piece)
        for thing, light in survey.lights
        if thing.role != "scenery"
        for piece in light.punctuals(engine)
    ]
    punctuals += [(glow.model.thing, piece) for glow in glows for piece in glow.punctuals]
    if sun is not None:
        punctuals.append((None, sun.light))
    punctuals.sort(key=lambda pair: pair[1].name)
    return LightSources(engine, glows, sun, punctuals)
