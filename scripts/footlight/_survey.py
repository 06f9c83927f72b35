"""Reads a game's scripts for the authors' tools, without running them."""

import json

from . import _api, _hazards, _imports, _phrases, _portability, _syntax, _uses


def survey(order: str) -> str:
    """Takes the text of each script by its file, the files to start from, and all the game's files.
    With `rules_only` it looks for no mistakes or obstacles. Both it and the result are JSON.
    """
    request = json.loads(order)
    trees = _imports.reached(request["sources"], request["roots"])
    scripts = [
        _syntax.Script(file, request["sources"][file], tree) for file, tree in trees.items() if tree
    ]
    names = _syntax.Names(scripts)
    strings = {script.file: {_syntax.literal(node) for node in script.nodes} for script in scripts}
    is_whole = not request["rules_only"]
    found = {
        "scripts": list(trees),
        # A lone surrogate is in no file's name, and JSON could not carry it.
        "strings": {
            file: [text for text in texts if text and text.isprintable()]
            for file, texts in strings.items()
        },
        "uses": _uses.gather(names),
        "hazards": _hazards.gather(names),
        "mistakes": _api.mistakes(names) if is_whole else [],
        "obstacles": _portability.gather(scripts, request["files"]) if is_whole else [],
    }
    return json.dumps(_phrases.gather(names) | found)
