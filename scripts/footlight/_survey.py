"""Reads a game's scripts for the authors' tools, without running them."""

import json
from typing import Any

from . import _api, _hazards, _imports, _phrases, _portability, _syntax, _uses
from ._yarn import lines


def survey(order: str) -> str:
    """Takes the text of each script by its file, the files to start from, and all the game's files.
    With `rules_only` it gives only uses and hazards. Both it and the result are JSON.
    """
    request = json.loads(order)
    trees = _imports.reached(request["sources"], request["roots"])
    scripts = [
        _syntax.Script(file, request["sources"][file], tree) for file, tree in trees.items() if tree
    ]
    names = _syntax.Names(scripts)
    rules = {"uses": _uses.gather(names), "hazards": _hazards.gather(names)}
    if request["rules_only"]:
        return json.dumps(rules)

    strings = {script.file: {_syntax.literal(node) for node in script.nodes} for script in scripts}
    tables = {name: json.loads(table) for name, table in request["tables"].items()}
    found: dict[str, Any] = {
        "scripts": list(trees),
        # A lone surrogate is in no file's name, and JSON could not carry it.
        "strings": {
            file: [text for text in texts if text and text.isprintable()]
            for file, texts in strings.items()
        },
        "mistakes": _api.mistakes(names),
        "obstacles": _portability.gather(scripts, request["files"]),
        **_phrases.gather(names, tables),
    }
    phrases, found["nodes"] = lines.survey(request["dialogs"], request["cast"])
    found["phrases"] += phrases
    return json.dumps(rules | found)
