"""What each object is for. Tags are custom properties, so a .blend needs no add-on to keep them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import bpy

from .job import ExportError

ROLES = {
    "solid": "Rendered, shades actors and takes their shadows",
    "scenery": "Rendered, but neither shades actors nor takes their shadows: sky, distance, detail",
    "proxy": "Not rendered: simple hidden geometry or, with a hotspot, only somewhere to click",
    "underlay": "A removable prop, cut out with its shadow or its light",
    "overlay": "Always in front of actors",
    "moving": "Not rendered: the engine draws it as a model, and plays its actions",
    "ignore": "Left out",
}
LAYER_ROLES = ("underlay", "overlay")
MOST_FRAMES = 1000
SHAPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
OBJECT_TAGS = ("role", "hotspot", "grow", "prop", "state", "parallax", "frames")


@dataclass(eq=False)
class Thing:
    """An object, with the tags that it has or inherits. What it instances counts as part of it,
    apart from those members of an instanced collection that have a use of their own.
    """

    obj: Any
    # The object in the scene that shows this one as an instance, if any.
    instancer: Any
    # Where its tags are looked for, in order.
    owners: list[Any]
    # One of `ROLES`, or "area" for a walk area, block or zone.
    role: str
    hotspot: str
    state: str
    prop: str
    # The object or collection that the prop is named after. It is empty if a tag names the prop.
    named_after: str

    @property
    def label(self) -> str:
        """What messages call it."""
        inside = "" if self.instancer is None else f" in `{self.instancer.name}`"
        return f"`{self.obj.name}`{inside}"

    @property
    def is_switched(self) -> bool:
        """Whether its light comes and goes with its prop."""
        return self.role == "underlay" or bool(self.state)

    @property
    def is_mark(self) -> bool:
        return _is_mark(self.obj)


def plain_name(obj: Any) -> str:
    """The name without the `.001` of a copy."""
    return re.sub(r"\.\d{3,}$", "", obj.name)


def is_area(obj: Any) -> bool:
    return obj.type in SHAPES and bool(re.fullmatch(r"walk|.*\.(walk|block|zone)", plain_name(obj)))


def _is_mark(obj: Any) -> bool:
    return obj.type == "EMPTY" and obj.instance_collection is None and not obj.children


def _tagged(owners: list[Any], key: str) -> Any:
    return next((each for each in owners if each.get(f"footlight_{key}") not in (None, "")), None)


def _tag(owners: list[Any], key: str, default: Any = "") -> Any:
    owner = _tagged(owners, key)
    return default if owner is None else owner[f"footlight_{key}"]


def number_tag(owners: list[Any], key: str, default: float) -> float:
    value = _tag(owners, key, default)
    try:
        return float(value)
    except (TypeError, ValueError):
        raise ExportError(
            f"the `footlight_{key}` of `{_tagged(owners, key).name}` is `{value}`; make it a number"
        ) from None


def frames_tag(owners: list[Any]) -> range:
    """Those that a layer is rendered at. There are none for a still one."""
    value = str(_tag(owners, "frames"))
    ends = re.fullmatch(r"\s*(\d{1,7})\s*(?:-|\u2013|\.\.)\s*(\d{1,7})\s*", value)
    frames = range(int(ends[1]), int(ends[2]) + 1) if ends else range(0)
    if value and not 1 < len(frames) <= MOST_FRAMES:
        raise ExportError(
            f"the `footlight_frames` of `{_tagged(owners, 'frames').name}` is `{value}`; "
            f"write the first and the last of 2 to {MOST_FRAMES} frames, as in 1-24"
        )
    return frames[:: bpy.context.scene.frame_step]


def _collections_around() -> dict[Any, list[Any]]:
    """The collections that directly hold each object and each collection."""
    around: dict[Any, list[Any]] = defaultdict(list)
    for collection in (*bpy.data.collections, bpy.context.scene.collection):
        for member in (*collection.objects, *collection.children):
            around[member].append(collection)
    return around


def _owners(obj: Any, around: dict[Any, list[Any]]) -> list[Any]:
    """The object, its parents, then its collections from the inside out."""
    owners = [obj]
    while owners[-1].parent is not None:
        owners.append(owners[-1].parent)
    inner = around[obj]
    while inner:
        owners += inner
        inner = [outer for collection in inner for outer in around[collection]]
    return owners


def _members(obj: Any) -> list[Any]:
    """The objects that it instances by its own settings. Those of a modifier or a particle system
    are only its raw material, and their tags say nothing of the instances.
    """
    if obj.instance_type in ("VERTS", "FACES"):
        return list(obj.children)
    if obj.instance_type != "COLLECTION" or obj.instance_collection is None:
        return []
    return list(obj.instance_collection.all_objects)


def _thing(obj: Any, instancer: Any, owners: list[Any]) -> Thing:
    role, state = str(_tag(owners, "role", "solid")), str(_tag(owners, "state"))
    if role not in ROLES:
        raise ExportError(f"`{obj.name}` has the role `{role}`; choose from {', '.join(ROLES)}")
    if role != "ignore" and is_area(obj):
        return Thing(obj, instancer, owners, "area", "", "", obj.name.split(".")[0], obj.name)
    if (state or _tag(owners, "frames")) and role in ("solid", "scenery"):
        role = "underlay"

    # Parts that share a tagged parent or collection are one prop, named after it.
    is_prop = role in (*LAYER_ROLES, "moving")
    owner = _tagged(owners, "hotspot") or (is_prop and _tagged(owners, "role")) or obj
    given = str(_tag(owners, "prop"))
    prop, named_after = (given, "") if given else (owner.name.split(".")[0], owner.name)
    hotspot = str(_tag(owners, "hotspot"))
    return Thing(obj, instancer, owners, role, hotspot, state, prop, named_after)


def read_things(objects: set[Any]) -> list[Thing]:
    """In order of name, each followed by its members."""
    around = _collections_around()
    things: list[Thing] = []
    for obj in sorted(objects, key=lambda obj: str(obj.name_full)):
        owners = _owners(obj, around)
        things.append(_thing(obj, None, owners))
        if things[-1].role == "ignore":
            continue

        # Each member, with the members that instance it in turn.
        waiting = [(member, [obj]) for member in _members(obj)]
        seen: set[Any] = set()
        while waiting:
            member, chain = waiting.pop(0)
            if member in seen:
                continue
            seen.add(member)
            inner = [each for link in (member, *chain[:-1]) for each in _owners(link, around)]
            has_tags = any(_tagged(inner, key) for key in OBJECT_TAGS)
            # Any other empty only hands its tags on.
            if _is_mark(member) if member.type == "EMPTY" else has_tags or is_area(member):
                things.append(_thing(member, obj, inner + owners))
            waiting += [(deeper, [member, *chain]) for deeper in _members(member)]
    return things
