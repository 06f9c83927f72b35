"""Decides which of Blender's numbered copies are one prop, and which are props of their own.

Blender gives every object a name of its own by adding `.001`. So `lamp` and `lamp.001` are often
the parts of one thing, while `Cube.001` and `Cube.002` have nothing to do with each other. Scripts
call props by name, so a name that an earlier export gave is never moved to another object.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

import bpy

from .folder import Folder
from .tables import LAYER_KEYS, Table, subtables
from .tags import LAYER_ROLES, Thing

# What Blender calls new objects and collections.
DEFAULT_NAMES = (
    *("Plane", "Cube", "Circle", "Sphere", "Icosphere", "Cylinder", "Cone", "Torus", "Grid"),
    *("Suzanne", "Mesh", "Object", "Text", "Mball", "Empty", "Armature", "Volume", "Collection"),
    *("Curve", "BézierCurve", "BézierCircle", "BezierCurve", "BezierCircle", "NurbsCurve"),
    *("NurbsCircle", "NurbsPath", "Light", "Point", "Sun", "Spot", "Area"),
)


def _stem(name: str) -> str:
    """`Cube.001` of `Cube.001.block`, and `gate` of `gate.block.001`."""
    return re.split(r"(?<=\.\d{3})\.|\.(?!\d{3,}(?:\.|$))", name)[0]


def _numbered(stem: str, taken: set[str]) -> str:
    """A new name that keeps the number. The engine would drop one that follows a dot."""
    name = stem.replace(".", "_") if "." in stem else f"{stem}_000"
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def unique_names(full_names: Iterable[str]) -> list[str]:
    """For cameras and for marks: of the copies of one name, the first goes without its number."""
    pairs = [(name, re.sub(r"\.\d{3,}$", "", name)) for name in full_names]
    taken = {plain for _, plain in pairs}
    names: list[str] = []
    for name, plain in pairs:
        names.append(_numbered(name, taken) if plain in names else plain)
    return names


def _is_default(name: str) -> bool:
    translate = bpy.app.translations.pgettext_data
    return name in DEFAULT_NAMES or name in map(translate, DEFAULT_NAMES)


def _layer_props(tables: Table) -> set[str]:
    return {
        str(layer.get("prop", key))
        for shot in subtables(tables, "shots").values()
        for kind in LAYER_KEYS
        for key, layer in subtables(shot, kind).items()
    }


def _families(base: str, copies: dict[str, list[Thing]], joined: set[str]) -> dict[str, list[str]]:
    """Groups the stems that are one prop. The family with no key goes by the base name."""
    families: dict[str, list[str]] = defaultdict(list)
    for stem, things in copies.items():
        hotspot = next((thing.hotspot for thing in things if thing.hotspot), "")
        has_state = any(thing.state for thing in things)
        if hotspot and not has_state:
            key = f"hotspot {hotspot}"
        elif stem in joined or not _is_default(base):
            key = ""
        else:
            key = "states" if has_state else f"object {stem}"
        families[key].append(stem)
    return families


def _name_copies(
    base: str, copies: dict[str, list[Thing]], folder: Folder, taken: set[str]
) -> dict[str, str]:
    """The prop of each stem."""
    tables = folder.record.tables or folder.exported_tables
    earlier = folder.record.props
    if earlier is None:
        # The first release kept no list, and made one prop of all the copies.
        earlier = {}
        joined = set(copies) if base in _layer_props(tables) else set()
    else:
        joined = {stem for stem in copies if earlier.get(stem) == base}
    families = _families(base, copies, joined)

    def own_name(key: str) -> str | None:
        given = (earlier.get(stem, base) for stem in families[key])
        return next((name for name in given if name != base), None)

    hotspot = (subtables(folder.exported_tables, "hotspots") | subtables(tables, "hotspots")).get(
        base, {}
    )
    # The base name stays with the family that had it, and otherwise goes to the first.
    keeper = min(
        (key for key in families if key and own_name(key) is None),
        key=lambda key: (key != f"hotspot {hotspot.get('name')}", joined.isdisjoint(families[key])),
        default="",
    )
    if _is_default(base) and "" in families and keeper and folder.record.props is not None:
        keeper = keeper if joined.intersection(families[keeper]) else ""

    props: dict[str, str] = {}
    for key, stems in families.items():
        name = base if key in ("", keeper) else own_name(key)
        if name is None or (name != base and name in props.values()):
            name = _numbered(stems[0], taken)
        props |= dict.fromkeys(stems, name)
    return props


def name_props(things: list[Thing], folder: Folder) -> dict[str, str]:
    """Renames the props of the copies that are apart, and returns the list for the record."""
    # Only a hotspot or a layer makes a prop that a player can tell from another.
    copies: dict[str, dict[str, list[Thing]]] = defaultdict(lambda: defaultdict(list))
    for thing in sorted(things, key=lambda thing: thing.named_after):
        if thing.named_after and (thing.hotspot or thing.role in LAYER_ROLES):
            copies[thing.prop][_stem(thing.named_after)].append(thing)

    taken = {thing.prop for thing in things} | set((folder.record.props or {}).values())
    props: dict[str, str] = {}
    for base, stems in copies.items():
        props |= _name_copies(base, stems, folder, taken)

    bystanders: dict[str, str] = {}
    for thing in things:
        stem = _stem(thing.named_after)
        if thing.named_after and stem in props:
            thing.prop = props[stem]
        elif thing.named_after and thing.role == "solid" and thing.prop in copies:
            # It stays in the background when the prop is hidden, so it must go on hiding actors.
            if stem not in bystanders:
                bystanders[stem] = _numbered(stem, taken)
            thing.prop = bystanders[stem]
    return props
