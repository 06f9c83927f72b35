"""Finds which of a scene's files the author's own files still name."""

import os
from collections.abc import Iterator
from pathlib import Path


def _text_files(root: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(root):
        # A virtual environment has thousands of scripts, and none is the game's.
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in files:
            if name.endswith((".toml", ".py")) and Path(parent, name).is_file():
                yield Path(parent, name)


def still_named(names: set[str], folder: Path, ignored: set[str]) -> set[str]:
    """Those of `names` that a TOML file or a script mentions, apart from the folder's `ignored`
    files.

    A plain search of the text finds too much at times, and then only leaves a picture that could
    have gone.
    """
    if not names:
        return set()
    folder = Path(os.path.abspath(folder))
    game = folder.parent.parent
    root = game if (game / "game.toml").is_file() else folder

    found: set[str] = set()
    for file in _text_files(root):
        if file.parent == folder and file.name in ignored:
            continue
        # Another scene has pictures of the same names, so from outside it takes the folder's name
        # too.
        prefix = "" if folder in file.parents else f"{folder.name}/"
        try:
            text = file.read_text("utf-8", errors="replace")
        except OSError:
            return names
        found |= {name for name in names if prefix + name in text}
    return found
