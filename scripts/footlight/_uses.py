"""Finds the names of marks, items, clips and the like that a game's scripts use, for the engine to
check.
"""

import ast
import functools
from collections.abc import Iterator

from ._api import naming_arguments
from ._syntax import PLAYER, Function, Names, Script, argument, called, literal, walk


def receiver(call: ast.Call, names: Names, script: Script, inside: Function | None) -> str | None:
    """Which of the engine's objects a call is made on, or "" for a plain function."""
    if not isinstance(call.func, ast.Attribute):
        return ""
    owner = call.func.value
    word = called(owner) or str(getattr(owner, "id", getattr(owner, "attr", "")))
    if word in ("game", "scene", "inventory", "ui"):
        return word
    if names.engine_type(owner, script, inside) == "Scene":
        return "scene"
    return "actor" if word == "actor" or names.actors(owner, script, inside) else None


@functools.lru_cache(maxsize=16)
def _journeys(function: Function, names: Names) -> list[ast.Call]:
    """The calls in a function after which the player may be in another scene."""
    calls = (node for node in walk(function) if isinstance(node, ast.Call))
    return [call for call in calls if called(call) in names.travellers]


def _scenes(
    call: ast.Call, names: Names, script: Script, inside: Function | None
) -> list[str] | None:
    """The scenes that the player may be in at a call. None if it could be any."""
    # A plain function may be called from anywhere, and only a handler belongs to its scene.
    if inside is None or not inside.decorator_list:
        return None
    folders = script.file.split("/")
    entered = [
        literal(argument(d, 0, "scene"))
        for d in inside.decorator_list
        if isinstance(d, ast.Call) and called(d) in ("enter", "leave")
    ]
    scenes: list[str | None] = (
        [folders[1]] if len(folders) > 2 and folders[0] == "scenes" else entered or [None]
    )
    for earlier in _journeys(inside, names):
        if earlier is not call and earlier.lineno <= call.lineno:
            if called(earlier) != "go":
                return None
            scenes.append(literal(argument(earlier, 0, "scene")))
    return None if None in scenes else [scene for scene in dict.fromkeys(scenes) if scene]


def _in_call(
    call: ast.Call, names: Names, script: Script, inside: Function | None
) -> Iterator[dict[str, object]]:
    owner = receiver(call, names, script, inside)
    if owner is None or not naming_arguments(owner, called(call)):
        return
    scenes = _scenes(call, names, script, inside)
    on = call.func.value if isinstance(call.func, ast.Attribute) else None
    actors = names.actors(on, script, inside) if on and owner == "actor" else None
    if owner == "scene" and isinstance(on, ast.Call):
        other = argument(on, 0, "name")
    else:
        other = argument(call, 0 if called(call) == "go" else None, "scene")
    if (
        owner == "scene"
        and on
        and not isinstance(on, ast.Call)
        and getattr(on, "id", "") != "scene"
    ):
        # It is kept in a variable, as in `yard = scene("yard")`.
        values = [value for value, _ in names.values(on, script, inside)]
        named = [
            literal(argument(v, 0, "name")) if isinstance(v, ast.Call) else None for v in values
        ]
        scenes = [name for name in named if name] if named and all(named) else None
    elif other is not None:
        scenes = [name] if (name := literal(other)) else None
    elif owner == "actor" and actors != [PLAYER] and called(call) != "place":
        # Anyone but the player may be in another scene.
        scenes = None
    for kind, position, keyword in naming_arguments(owner, called(call)):
        given = argument(call, position, keyword)
        # Only a name written in the call is sure to be meant: a table may hold other things too.
        for value in [given.body, given.orelse] if isinstance(given, ast.IfExp) else [given]:
            if isinstance(value, ast.Constant) and type(value.value) in (str, int):
                about = {
                    "call": called(call),
                    "scenes": scenes,
                    "actors": actors,
                    "prop": literal(argument(call, 0, "prop")),
                }
                yield {
                    "kind": kind,
                    "name": str(value.value),
                    "file": script.file,
                    "line": value.lineno,
                    **about,
                }
            elif (
                value is not None
                and not isinstance(value, ast.Constant)
                and kind in ("hidden", "entry")
            ):
                yield {
                    "kind": f"any_{kind}",
                    "name": "",
                    "file": script.file,
                    "line": call.lineno,
                    "scenes": scenes,
                }
    if called(call) == "go" and argument(call, 1, "mark") is None:
        yield {
            "kind": "usual_entry",
            "name": "",
            "file": script.file,
            "line": call.lineno,
            "scenes": scenes,
        }


def gather(names: Names) -> list[dict[str, object]]:
    uses = [
        use for script, call, inside in names.calls for use in _in_call(call, names, script, inside)
    ]
    for script in names.scripts:
        for node in walk(script.tree):
            match node:
                case ast.Compare(
                    left=ast.Constant(value=str(name)),
                    ops=[ast.In() | ast.NotIn()],
                    comparators=[ast.Attribute(attr="inventory")],
                ):
                    uses.append(
                        {"kind": "item", "name": name, "file": script.file, "line": node.lineno}
                    )
                case ast.Call(ast.Attribute(ast.Name("ui")), keywords=keywords):
                    styles = [literal(given.value) for given in keywords if given.arg == "style"]
                    uses += [
                        {"kind": "style", "name": name, "file": script.file, "line": node.lineno}
                        for name in " ".join(filter(None, styles)).split()
                    ]
                case ast.Attribute(value=ast.Name(id=owner), attr=key) if (
                    owner in names.variables
                    and not key.startswith("_")
                    and key not in names.variables[owner]
                ):
                    uses.append(
                        {
                            "kind": "variable",
                            "name": f"{owner}.{key}",
                            "file": script.file,
                            "line": node.lineno,
                        }
                    )
    return uses
