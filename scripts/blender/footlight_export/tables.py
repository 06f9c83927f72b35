"""The keys of a scene, as nested dictionaries, and the text of `export.toml`."""

import json
import re
from typing import Any

HEADING = (
    "# Written by the Blender add-on. "
    "A key set in scene.toml is left out of here by the next export.\n"
)
LAYER_KEYS = ("underlays", "overlays", "lamps")
# The keys at the top that only one part of an export settles, and that the others leave alone.
PART_KEYS = ("film", "lighting", "mirrors")
# The tables at the top that are written as sections, after the shots.
SECTIONS = ("hotspots", "props", "mirrors")
Table = dict[str, Any]


def subtables(table: Table, key: str) -> dict[str, Table]:
    """The tables under `key`. The files can be edited by hand, so anything else there is passed
    over.
    """
    found = table.get(key)
    if not isinstance(found, dict):
        return {}
    return {name: inner for name, inner in found.items() if isinstance(inner, dict)}


def merge(into: Table, other: Table) -> None:
    for key, value in other.items():
        if isinstance(value, dict) and isinstance(into.setdefault(key, {}), dict):
            merge(into[key], value)
        else:
            into[key] = value


def without(table: Table, own: Table) -> Table:
    """The keys that the author has not set."""
    return {
        key: without(value, own[key]) if key in own else value
        for key, value in table.items()
        if key not in own or (isinstance(value, dict) and isinstance(own[key], dict))
    }


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return (
            "{ "
            + ", ".join(f"{_key(key)} = {_value(inner)}" for key, inner in value.items())
            + " }"
        )
    return json.dumps(value, ensure_ascii=False)


def to_toml(table: Table) -> str:
    lines = [HEADING]
    for key, value in table.items():
        if key not in ("shots", *SECTIONS) and value != {}:
            lines.append(f"{key} = {_value(value)}\n")
    for name, shot in table.get("shots", {}).items():
        lines.append(f"\n[shots.{_key(name)}]\n")
        for key, value in shot.items():
            if key in LAYER_KEYS and isinstance(value, dict):
                lines += [
                    f"{key}.{_key(layer)} = {_value(about)}\n" for layer, about in value.items()
                ]
            elif value != {}:
                lines.append(f"{key} = {_value(value)}\n")
    for section in SECTIONS:
        rows = [
            f"{_key(name)} = {_value(about)}\n"
            for name, about in table.get(section, {}).items()
            if about
        ]
        lines += [f"\n[{section}]\n", *rows] if rows else []
    return "".join(lines)
