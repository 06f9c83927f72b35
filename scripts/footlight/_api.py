"""What the package's own signatures say, so that checking a script restates none of it."""

import ast
import difflib
import functools
import inspect
import typing
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from . import ui
from ._actors import Actor, Inventory, actor
from ._dialogs import Dialog
from ._game import Game, Random, data
from ._scenes import Scene, scene
from ._steps import Step
from ._syntax import Function, Names, Script, called, children

_CLASSES = {kind.__name__: kind for kind in (Actor, Dialog, Game, Inventory, Random, Scene)}
# By the word that a call is made on. A plain function has none.
_RECEIVERS = {"actor": Actor, "game": Game, "inventory": Inventory, "scene": Scene, "ui": ui}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"actor": actor, "data": data, "scene": scene.__call__}


class NamingArgument(NamedTuple):
    # As in `_kinds.py`.
    kind: str
    # None if it can only be given by keyword.
    position: int | None
    keyword: str


def _function(receiver: str, name: str) -> Callable[..., Any] | None:
    if not receiver:
        return _FUNCTIONS.get(name)
    method = vars(_RECEIVERS[receiver]).get(name)
    return method if inspect.isfunction(method) and not name.startswith("_") else None


def _kind(annotation: object) -> str | None:
    if typing.get_origin(annotation) is typing.Annotated:
        return str(typing.get_args(annotation)[1])
    return next(filter(None, map(_kind, typing.get_args(annotation))), None)


@functools.cache
def naming_arguments(receiver: str, name: str) -> list[NamingArgument]:
    """The arguments of a call that name something in the game."""
    if (function := _function(receiver, name)) is None:
        return []
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return [
        NamingArgument(kind, None if given.kind is given.KEYWORD_ONLY else position, given.name)
        for position, given in enumerate(parameters)
        if (kind := _kind(hints.get(given.name)))
    ]


@functools.cache
def is_step(receiver: str, name: str) -> bool:
    function = _function(receiver, name)
    result = typing.get_type_hints(function).get("return") if function else None
    return typing.get_origin(result) is Step


def _attributes(
    node: ast.AST, inside: Function | None
) -> Iterator[tuple[ast.Attribute, ast.AST, Function | None]]:
    """Every attribute that is read, with its parent and its function."""
    for child in children(node):
        if isinstance(child, ast.Attribute) and isinstance(child.ctx, ast.Load):
            yield child, node, inside
        yield from _attributes(child, child if isinstance(child, Function) else inside)


_signature = functools.cache(inspect.signature)


def _mistake(kind: type, attribute: ast.Attribute, parent: ast.AST) -> str | None:
    written = ast.unparse(attribute) if attribute.lineno == attribute.end_lineno else attribute.attr
    if not hasattr(kind, attribute.attr):
        known = [name for name in vars(kind) if not name.startswith("_")]
        near = difflib.get_close_matches(attribute.attr, known, n=1)
        advice = f"did you mean `{near[0]}`?" if near else "docs/scripting.md lists what there is"
        return f"there is no `{written}`; {advice}"

    method = getattr(kind, attribute.attr)
    if not (
        isinstance(parent, ast.Call) and parent.func is attribute and inspect.isfunction(method)
    ):
        return None
    keywords = {given.arg: None for given in parent.keywords if given.arg}
    if len(keywords) < len(parent.keywords) or any(
        isinstance(given, ast.Starred) for given in parent.args
    ):
        return None
    try:
        _signature(method).bind(None, *parent.args, **keywords)
    except TypeError as error:
        return f"`{written}` cannot be called like this: {error}; see docs/scripting.md"
    return None


def _is_plain(node: ast.expr, names: Names, script: Script, inside: Function | None) -> bool:
    """Whether it is the thing itself. `Names` also follows a name to the members of a list."""
    while isinstance(node, ast.Attribute | ast.Call):
        node = node.value if isinstance(node, ast.Attribute) else node.func
    if not isinstance(node, ast.Name):
        return False
    if node.id not in script.own_names:
        values = [value for home in names.scripts for value in home.globals.get(node.id, [])]
    elif inside and names.is_local(node.id, inside):
        return False
    else:
        values = script.globals.get(node.id, [])
    return all(
        isinstance(value, ast.Call) and called(value) in ("actor", "scene", "Dialog", "topic")
        for value in values
    )


def mistakes(names: Names) -> list[dict[str, object]]:
    """Each use of something that the package lacks, or with arguments that it does not take."""
    found = []
    for script in names.scripts:
        for attribute, parent, inside in _attributes(script.tree, None):
            if attribute.attr.startswith("_") or not _is_plain(
                attribute.value, names, script, inside
            ):
                continue
            kind = names.engine_type(attribute.value, script, inside)
            if kind and (message := _mistake(_CLASSES[kind], attribute, parent)):
                found.append({"file": script.file, "line": attribute.lineno, "message": message})
    return found
