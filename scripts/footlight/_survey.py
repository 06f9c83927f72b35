"""Reads a game's scripts for the authors' tools, without running them."""

import ast
import contextlib
import json

from . import _phrases


def survey(sources: str) -> str:
    """Takes the text of each script by its file, and gives what is found, both as JSON."""
    scripts = []
    for file, text in json.loads(sources).items():
        # Loading the game reports a script that cannot be parsed.
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            scripts.append(_phrases.Script(file, text, ast.parse(text)))
    return json.dumps(_phrases.gather(_phrases.Names(scripts)))
