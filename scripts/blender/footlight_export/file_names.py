"""The names of the files and the keys that an export writes."""

import re
from collections.abc import Iterable

from .job import ExportError
from .lamps import Lamp
from .lens import Shot

SET, BAKE = "set.glb", "light.bake"


def file_name(*words: str) -> str:
    return ".".join(re.sub(r"[^\w -]", "_", word) for word in words if word)


def layer_key(prop: str, state: str) -> str:
    return "_".join(filter(None, (prop, state)))


def film_name(shots: list[Shot]) -> str:
    """It gives way to the background of a camera that is called `film`."""
    is_taken = any(shot.name.casefold() == "film" for shot in shots)
    return "film.table.png" if is_taken else "film.png"


def _owner(kind: str, prop: str, state: str) -> str:
    return f"the {kind} `{prop}`" + (f" in the state `{state}`" if state else "")


def check_names(
    shots: list[Shot], layers: Iterable[tuple[str, str, str]], lamps: list[Lamp]
) -> None:
    """Two names can come to one file or one key, and the second picture would then replace the
    first. A layer is given by its role, prop and state.
    """
    claims = [(file_name(shot.name), f"the camera `{shot.name}`") for shot in shots]
    lamp_keys = {_owner("lamp", it.prop, it.state): layer_key(it.prop, it.state) for it in lamps}
    for owner, key in lamp_keys.items():
        claims.append((f"lamps/{file_name(key)}", owner))
    for role, prop, state in layers:
        owner = _owner(role, prop, state)
        claims.append((file_name(prop, state, role), owner))
        claims.append((f"{role}s/{layer_key(prop, state)}", owner))
        for lamp, key in lamp_keys.items():
            claims.append((file_name(prop, state, key, role), f"{owner} under {lamp}"))

    owners: dict[str, str] = {}
    for name, owner in claims:
        if owners.setdefault(name, owner) != owner:
            raise ExportError(
                f"{owners[name]} and {owner} would be written under one name; rename one"
            )
