"""Finds the texts that players read in a game's scripts, without running them."""

import ast
import functools
from collections.abc import Mapping
from typing import Any

from . import _data_lines, _neighbours
from ._syntax import PLAYER, Function, Names, Script, argument, called, literal, walk

# The calls that take `id=`.
_LINES = "say", "narrate", "option"


def _id_place(call: ast.Call, script: Script) -> tuple[int, int]:
    """The line, and the byte in it, after the call's last argument and that argument's own
    brackets.
    """
    given: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    line, column = place = max((node.end_lineno or 0, node.end_col_offset or 0) for node in given)
    rows, end = script.rows, (call.end_lineno or 0, call.end_col_offset or 0)
    for number in range(line, end[0] + 1):
        start = column if number == line else 0
        rest = rows[number - 1][start : end[1] - 1 if number == end[0] else None].split(b"#")[0]
        if b")" in rest:
            place = (number, start + rest.rindex(b")") + 1)
    return place


def _may_take_id(call: ast.Call, script: Script, inside: Function | None, names: Names) -> bool:
    # `**options` may hold an id already.
    has_id = any(given.arg in ("id", None) for given in call.keywords)
    if has_id or called(call) not in _LINES or not isinstance(call.func, ast.Attribute):
        return False
    is_engines = names.engine_type(call.func.value, script, inside) in ("Actor", "Dialog", "Game")
    return is_engines and literal(argument(call, 0, "text")) is not None


_NO_TEXTS: tuple[slice, tuple[str, ...]] = (slice(0), ())
# The texts that each of these takes, by position and by keyword.
_UI_TEXTS: dict[str, tuple[slice, tuple[str, ...]]] = {
    "text": (slice(1), ("text",)),
    "rich_text": (slice(1), ("text",)),
    "button": (slice(1), ("content",)),
    "toggle": (slice(1), ("content",)),
    "field": (slice(0), ("prompt", "answers")),
}
_OTHER_TEXTS: dict[str, tuple[slice, tuple[str, ...]]] = {
    "ask": (slice(1), ("prompt", "answers")),
    "page": (slice(1), ("heading",)),
    "verb": (slice(1, 2), ("text",)),
    "Document": (slice(1, None), ("title",)),
    **dict.fromkeys(("Contact", "Destination", "Goal"), (slice(1), ("text",))),
    **dict.fromkeys(
        ("Journal", "Keypad", "Papers", "Phone", "Tiles", "TravelMap"), (slice(0), ("title",))
    ),
}


def _screen_texts(call: ast.Call) -> list[ast.expr | None]:
    owner, name = getattr(getattr(call.func, "value", None), "id", None), called(call)
    if owner == "ui":
        places, keywords = _UI_TEXTS.get(name, _NO_TEXTS)
        keywords += ("label",)
    elif name in _OTHER_TEXTS and owner in {"ask": ["game"], "page": ["interface"]}.get(
        name, [None, "kit", "footlight"]
    ):
        places, keywords = _OTHER_TEXTS[name]
    else:
        return []
    named = [given.value for given in call.keywords if given.arg in keywords]
    return [*call.args[places], *named]


def _has_words(text: ast.expr) -> bool:
    return any(letter.isalpha() for part in walk(text) for letter in literal(part) or "")


def _subject(function: Function | None) -> list[str] | None:
    """What a handler answers, and for what: `["enter", "yard"]`."""
    for mark in function.decorator_list if function else []:
        if isinstance(mark, ast.Call) and ast.unparse(mark.func).startswith("on."):
            targets = (literal(given) for given in mark.args[called(mark) == "verb" :])
            return [called(mark), next(targets, None) or ""]
    return None


def _has_values(call: ast.Call) -> bool:
    if called(call) in ("say", "narrate"):
        text = literal(argument(call, 0, "text")) or ""
        notes = ["text", "id", "plural"] + ["direction"] * ("{direction}" not in text)
        return any(given.arg not in notes for given in call.keywords)
    return argument(call, None, "values") is not None


def gather(names: Names, tables: Mapping[str, Any]) -> dict[str, object]:
    neighbours = functools.cache(lambda function: _neighbours.find(function, names.coroutines))
    # Where each cutscene and conversation is started.
    cues: list[dict[str, object]] = []
    phrases: list[dict[str, object]] = []
    lost: list[dict[str, object]] = []
    players: list[str | None] = []
    for script, call, inside in names.calls:
        kind, speakers, texts = called(call), None, [argument(call, 0, "text")]
        is_method = isinstance(call.func, ast.Attribute)
        if kind == "say" and isinstance(call.func, ast.Attribute):
            speakers = names.actors(call.func.value, script, inside)
        elif kind == "narrate" and is_method:
            pass
        elif kind in ("cutscene", "start_cutscene", "yarn") and is_method:
            given = call.args[0] if call.args else None
            place = {"file": script.file, "line": call.lineno, "subject": _subject(inside)}
            starts = (literal(value) for value, _ in names.values(given, script, inside))
            cues += [{"name": name, "is_node": kind == "yarn", **place} for name in starts if name]
            continue
        elif kind in ("option", "topic") and is_method:
            is_silent = getattr(argument(call, None, "silent"), "value", False) is True
            speakers, texts = (
                None if is_silent else [PLAYER],
                [argument(call, int(kind == "topic"), "text")],
            )
        elif kind in ("choose", "hint") and is_method:
            texts = [*call.args, *(given.value for given in call.keywords)]
        elif kind == "switch" and is_method:
            for value, _ in names.values(argument(call, 0, "actor"), script, inside):
                players += [literal(value), *(names.actors(value, script, inside) or [])]
            continue
        elif on_screen := _screen_texts(call):
            kind, texts = "screen", on_screen
        elif kind != "translatable":
            continue
        given_id = argument(call, None, "id") if kind in _LINES else None
        may_take_id = (speakers or kind == "narrate") and _may_take_id(call, script, inside, names)
        before, after = (neighbours(inside) if inside else {}).get(call, (None, None))
        about = {
            "kind": kind,
            "id": literal(given_id),
            "plural": literal(argument(call, None, "plural")),
            "function": inside.name if inside else None,
            "subject": _subject(inside),
            "speakers": speakers,
            "direction": literal(argument(call, None, "direction")),
            "has_values": _has_values(call),
        }
        if kind in ("say", "narrate"):
            place = {"file": script.file, "line": call.lineno}
            found = _data_lines.said(call, names, script, inside, tables)
            phrases += [about | place | line for line in found]
        for value, home in (
            found for text in texts for found in names.values(text, script, inside)
        ):
            if kind == "screen" and not _has_words(value):
                continue
            if literal(value):
                own = {"text": literal(value), "file": home.file, "line": value.lineno}
                place = {"id_place": _id_place(call, script) if may_take_id else None}
                phrases.append(about | own | place | {"before": before, "after": after})
            elif isinstance(value, ast.JoinedStr | ast.BinOp) or called(value) == "format":
                message = (
                    "this text is put together as the game runs, "
                    "so it cannot be translated or voiced; "
                    'write `say("{name}", name=...)`'
                )
                if kind == "screen":
                    message = (
                        "this text is put together as the game runs, so it cannot be translated; "
                        'write `ui.text("{name}", values={"name": ...})`'
                    )
                lost.append({"file": home.file, "line": value.lineno, "message": message})
    named = [name for name in players if name]
    return {"phrases": phrases, "lost": lost, "players": named, "cues": cues}
