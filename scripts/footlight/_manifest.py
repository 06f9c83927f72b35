"""What reading a script has told, kept for as long as the game runs."""

import ast
from typing import TypedDict


class Manifest(TypedDict):
    # The first line of each function that calls `game.go`.
    exits: list[int]
    # Its short texts in quotes, in order. Some name the scenes that it leads to.
    strings: list[str]
    # Each ending that it names, and whether that is `lost` there.
    endings: list[tuple[str, bool]]


# By the full path of each script that has been loaded. Its file may have changed since.
manifests: dict[str, Manifest] = {}
sources: dict[str, bytes] = {}


def loop_variable(loop: ast.For) -> str:
    """The variable that holds a loop's iterator."""
    return f"__loop_{loop.lineno}_{loop.col_offset}__"


def summary(files: dict[str, str], places: list[str]) -> dict[str, object]:
    """The engine's `Manifest`. `files` gives each script's path in the game by its full path."""
    wanted = set(places)
    named = {
        files[path]: [text for text in manifest["strings"] if text in wanted]
        for path, manifest in manifests.items()
    }
    endings = {ending for manifest in manifests.values() for ending in manifest["endings"]}
    lost = [name for name, is_lost in sorted(endings) if is_lost and (name, False) not in endings]
    return {"places": named, "lost_endings": [name for name in lost if name.isprintable()]}
