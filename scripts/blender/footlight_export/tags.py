"""What each object is for. Tags are custom properties, so a .blend needs no add-on to keep them."""

import re
from dataclasses import dataclass
from typing import Any

import bpy

ROLES = {
    "solid": "Rendered, and hides actors and takes their shadows",
    "scenery": "Rendered only: sky, distance and small detail",
    "proxy": "Not rendered: simple hidden geometry or, with a hotspot, only somewhere to click",
    "underlay": "A removable prop, cut out with its shadow or its light",
    "overlay": "Always in front of actors",
    "ignore": "Left out",
}
SHAPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


class ExportError(Exception):
    """Something in the .blend that its author must change. The message says what."""


@dataclass(frozen=True)
class Thing:
    """An object, with the tags that it has or inherits."""

    obj: Any
    name: str
    prop: str
    # One of `ROLES`, or "area" for a walk area, block or zone.
    role: str
    hotspot: str
    state: str

    @property
    def has_shape(self) -> bool:
        return self.obj.type in SHAPES or self.obj.instance_collection is not None


def plain_name(obj: Any) -> str:
    """The name without the `.001` of a copy."""
    return re.sub(r"\.\d{3,}$", "", obj.name)


def _owners(obj: Any) -> list[Any]:
    """The object, its parents, then its collections from the inside out."""
    owners = [obj]
    while owners[-1].parent is not None:
        owners.append(owners[-1].parent)
    inner = list(obj.users_collection)
    while inner:
        owners += inner
        inner = [
            outer for outer in bpy.data.collections if any(c.name in outer.children for c in inner)
        ]
    return owners


def _tagged(obj: Any, key: str) -> Any:
    return next(
        (owner for owner in _owners(obj) if owner.get(f"footlight_{key}") not in (None, "")), None
    )


def tag(obj: Any, key: str, default: Any = "") -> Any:
    owner = _tagged(obj, key)
    return default if owner is None else owner[f"footlight_{key}"]


def _thing(obj: Any) -> Thing:
    name, role, state = plain_name(obj), str(tag(obj, "role", "solid")), str(tag(obj, "state"))
    if role not in ROLES:
        raise ExportError(f"`{obj.name}` has the role `{role}`; choose from {', '.join(ROLES)}")
    if (
        role != "ignore"
        and obj.type in SHAPES
        and re.fullmatch(r"walk|.*\.(walk|block|zone)", name)
    ):
        return Thing(obj, name, name.split(".")[0], "area", "", "")
    if state and role in ("solid", "scenery"):
        role = "underlay"
    # Parts that share a tagged parent or collection are one prop, named after it.
    owner = _tagged(obj, "hotspot") or (
        _tagged(obj, "role") if role in ("underlay", "overlay") else None
    )
    prop = str(tag(obj, "prop", (owner or obj).name.split(".")[0]))
    return Thing(obj, name, prop, role, str(tag(obj, "hotspot")), state)


def read_things() -> list[Thing]:
    """The view layer's objects, by name. One that is off for rendering counts only if unseen
    anyway.
    """
    things = [
        _thing(obj) for obj in sorted(bpy.context.view_layer.objects, key=lambda obj: str(obj.name))
    ]
    return [
        thing
        for thing in things
        if thing.role in ("area", "proxy", "ignore")
        or not any(o.hide_render for o in _owners(thing.obj))
    ]


def is_air(obj: Any) -> bool:
    """Whether all of it can be seen through, as fog, glass and a card of glow can."""

    def is_clear(tree: Any) -> bool:
        output = tree and tree.get_output_node("CYCLES")
        has_no_surface = output and not output.inputs["Surface"].is_linked
        return bool(
            has_no_surface or (tree and any(node.type == "BSDF_TRANSPARENT" for node in tree.nodes))
        )

    trees = [slot.material and slot.material.node_tree for slot in obj.material_slots]
    return obj.type == "VOLUME" or (bool(trees) and all(map(is_clear, trees)))
