"""The meshes of the set: walk areas as they are, and hidden geometry simplified."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import bpy

from . import budget
from .clear_faces import remove_clear_faces
from .lens import Shot
from .meshes import Mesh, Model, join
from .passes import Seen
from .survey import Survey
from .tags import Thing, number_tag


@dataclass
class Shapes:
    # In Blender's world. An area may have an outline beside its faces.
    meshes: list[tuple[Thing, Mesh]] = field(default_factory=list)
    # The things that lost triangles to the budget, and those that may be clear in places.
    simplified: set[Thing] = field(default_factory=set)
    partly_clear: set[Thing] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def hiding_things(things: list[Thing]) -> list[Thing]:
    """Those that are meant to hide actors."""
    proxied = {thing.prop for thing in things if thing.role == "proxy" and not thing.hotspot}
    return [
        thing
        for thing in things
        if thing.role == "solid"
        # A state's mesh cannot come and go by itself, since a prop's meshes are shown as one.
        or (thing.role == "underlay" and not thing.state and thing.prop not in proxied)
        or (thing.role == "proxy" and not thing.hotspot)
    ]


def read_shapes(
    survey: Survey, clear_materials: dict[Any, bool], seen_in: Callable[[Shot], Seen]
) -> Shapes:
    shapes = Shapes()
    hiding = set(hiding_things(survey.things))
    shots = [shot for shot in survey.shots if not shot.is_closeup] or survey.shots
    models, shapes.partly_clear = remove_clear_faces(
        [model for model in survey.models if model.thing in hiding],
        clear_materials,
        shots,
        seen_in,
    )

    proxies = [model for model in models if model.thing.role == "proxy"]
    others = [model for model in models if model.thing.role != "proxy"]
    limit = int(number_tag([bpy.context.scene], "triangles", budget.DEFAULT_BUDGET))
    if (fixed := budget.triangles(proxies)) > limit:
        largest = max(proxies, key=lambda model: budget.triangles([model]))
        shapes.notes.append(
            f"the proxies have {fixed} triangles, which is over the budget of {limit}; "
            f"simplify {largest.thing.label}, which has the most, or raise Triangles"
        )
    # Proxies that use up the budget must not cost the scene its floor and walls.
    fitted = budget.fit(others, shots, limit - fixed if fixed <= limit else limit)
    shapes.simplified = {model.thing for model in set(others) - set(fitted)}

    areas = [model for model in survey.models if model.thing.role == "area"]
    parts: dict[Thing, list[Model]] = defaultdict(list)
    for model in areas + proxies + fitted:
        parts[model.thing].append(model)
    for thing in survey.things:
        for is_outline in (False, True):
            alike = [each.placed() for each in parts[thing] if each.mesh.is_outline == is_outline]
            if alike:
                shapes.meshes.append((thing, join(alike)))
    return shapes
