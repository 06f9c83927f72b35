"""The lights that come and go with a prop, and the switches that turn them on for a render."""

from dataclasses import dataclass
from typing import Any

import bpy

from . import emission
from .rendering import update
from .survey import Survey
from .tags import Thing

# The rays by which a glowing mesh lights other things.
LIGHTING_RAYS = ("visible_diffuse", "visible_glossy", "visible_volume_scatter")


@dataclass(frozen=True)
class Lamp:
    """All the light of one prop in one state, from light objects and from glowing materials."""

    prop: str
    state: str
    # With the prop's meshes, since a shade shapes the light.
    things: tuple[Thing, ...]

    def can_shine_on(self, thing: Thing) -> bool:
        """A prop is never in two states at once."""
        return thing.prop != self.prop or not (thing.state and self.state not in ("", thing.state))


def glowing_things(survey: Survey) -> set[Thing]:
    return {thing for thing, used in survey.materials.items() if any(map(emission.may_glow, used))}


def read_lamps(survey: Survey) -> list[Lamp]:
    shining = {thing for thing, _ in survey.lights if thing.is_switched}
    shining |= {thing for thing in glowing_things(survey) if thing.role == "underlay"}
    groups: dict[tuple[str, str], list[Thing]] = {}
    for thing in survey.things:
        if thing in shining or thing.role == "underlay":
            groups.setdefault((thing.prop, thing.state), []).append(thing)
    return [
        Lamp(prop, state, tuple(things))
        for (prop, state), things in groups.items()
        if shining.intersection(things)
    ]


def _own_objects(survey: Survey) -> list[Any]:
    """An object for each of the survey's lights.

    A light inside an instance can be switched only in all the instances at once. So it is put out,
    and each of its copies becomes an object of its own.
    """
    shared = {light.source.data for _, light in survey.lights if light.is_instance}
    objects = []
    for _, light in survey.lights:
        obj = light.source
        if obj.data in shared:
            obj = obj.copy()
            obj.animation_data_clear()
            obj.constraints.clear()
            obj.data, obj.parent, obj.hide_render = obj.data.copy(), None, False
            obj.matrix_world = light.matrix
            bpy.context.scene.collection.objects.link(obj)
        objects.append(obj)
    for data in shared:
        data.animation_data_clear()
        data.energy = 0
    return objects


class Switchboard:
    def __init__(self, survey: Survey) -> None:
        self._has_lamps = bool(read_lamps(survey))
        # In the order of the survey's lights.
        self.objects = [light.source for _, light in survey.lights]
        if self._has_lamps:
            self.objects = _own_objects(survey)
        self._owners = [thing for thing, _ in survey.lights]
        # Another thing may draw the same object, and its light has to stay.
        fixed = [objects for thing, objects in survey.sources.items() if not thing.is_switched]
        self._glowing = {
            thing: survey.sources[thing].difference(*fixed)
            for thing in glowing_things(survey)
            if thing.role == "underlay"
        }
        self._rays = {
            obj: {key: getattr(obj, key) for key in LIGHTING_RAYS}
            for objects in self._glowing.values()
            for obj in objects
        }

    def switch(self, shown: list[Thing], lamp: Lamp | None) -> None:
        """Of the things that are shown, leaves on the fixed lights and that lamp."""
        if not self._has_lamps:
            return
        lit = set(lamp.things if lamp else ())
        on = lit | {thing for thing in shown if not thing.is_switched}
        needed = {obj for obj, thing in zip(self.objects, self._owners, strict=True) if thing in on}
        for obj in self.objects:
            update(obj, hide_render=obj not in needed)

        shining = {obj for thing in lit for obj in self._glowing.get(thing, ())}
        for obj, rays in self._rays.items():
            update(obj, **{key: is_on and obj in shining for key, is_on in rays.items()})
