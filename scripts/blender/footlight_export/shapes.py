"""The meshes of the set: walk areas as they are, and hidden geometry simplified."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import bpy

from . import budget
from .clear_faces import Cutting, remove_clear_faces
from .lens import Shot
from .materials import Clearness
from .meshes import Mesh, Model, join
from .passes import Seen
from .survey import Survey
from .tags import Thing, number_tag

# The share of the budget that cutting faces to their holes may take.
HOLES_SHARE = 0.25


@dataclass(frozen=True)
class Shape:
    """A node of the set."""

    thing: Thing
    # In Blender's world.
    mesh: Mesh
    is_seen: bool
    casts_shadows: bool


@dataclass
class Shapes:
    # A thing may have several: an outline beside its faces, or faces that only shade.
    meshes: list[Shape] = field(default_factory=list)
    # The things that lost triangles to the budget.
    simplified: set[Thing] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def hiding_things(things: list[Thing]) -> list[Thing]:
    """Those that are meant to be hidden geometry."""
    proxied = {(t.prop, t.state) for t in things if t.role == "proxy" and not t.hotspot}
    return [
        thing
        for thing in things
        if thing.role == "solid"
        or (thing.role == "proxy" and not thing.hotspot)
        or (
            thing.role == "underlay"
            and proxied.isdisjoint([(thing.prop, ""), (thing.prop, thing.state)])
        )
    ]


def read_shapes(
    survey: Survey,
    bulbs: list[Model],
    clear_materials: dict[Any, Clearness],
    seen_in: Callable[[Shot], Seen],
) -> Shapes:
    """Each of the `bulbs` has a light inside it."""
    shapes = Shapes()
    hiding = set(hiding_things(survey.things))
    shots = [shot for shot in survey.shots if not shot.is_closeup] or survey.shots
    limit = int(number_tag([bpy.context.scene], "triangles", budget.DEFAULT_BUDGET))
    models = [
        replace(model, casts_shadows=False) if model in bulbs else model
        for model in survey.models
        if model.thing in hiding
    ]
    cutting = Cutting(survey.space.metres_per_unit, int(limit * HOLES_SHARE))
    models = remove_clear_faces(models, clear_materials, shots, seen_in, cutting)
    models = [model for model in models if model.is_seen or model.casts_shadows]

    proxies = [model for model in models if model.thing.role == "proxy"]
    others = [model for model in models if model.thing.role != "proxy"]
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
        alike: dict[tuple[bool, bool, bool], list[Mesh]] = defaultdict(list)
        for model in parts[thing]:
            alike[model.mesh.is_outline, model.is_seen, model.casts_shadows].append(model.placed())
        for (_, is_seen, casts_shadows), meshes in sorted(alike.items()):
            shapes.meshes.append(Shape(thing, join(meshes), is_seen, casts_shadows))
    return shapes
