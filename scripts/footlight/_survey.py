"""Reads a game's scripts for the authors' tools, without running them."""

import ast
import contextlib
import json

from . import _habits, _phrases, _syntax, _uses


def survey(sources: str) -> str:
    """Takes the text of each script by its file, and gives what is found, both as JSON."""
    scripts = []
    for file, text in json.loads(sources).items():
        # Loading the game reports a script that cannot be parsed.
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            scripts.append(_syntax.Script(file, text, ast.parse(text)))
    names = _syntax.Names(scripts)
    return json.dumps(
        {**_phrases.gather(names), "uses": _uses.gather(names), "habits": _habits.gather(names)}
    )
