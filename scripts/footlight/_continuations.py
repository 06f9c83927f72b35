"""Keeps the functions that await a conversation as plain data, and later has them go on.

A suspended coroutine cannot be saved. One that waits at a whole statement, though, has nothing but
its place and its variables. So the statements that are left are compiled into a function of their
own, which takes the variables that they use. A place is kept by its function's name and by what it
awaits, so it outlives edits round it. What a save says is only looked up, and never evaluated.
"""

import ast
import copy
import functools
import os
import sys
from collections.abc import Awaitable, Callable, Generator
from types import FrameType
from typing import Any, NamedTuple

from . import _bridge, _first_times, _game, _loader, _scenes, _sites
from ._actors import Actor
from ._bridge import GameError, game_file
from ._manifest import sources
from ._reading import at
from ._transitions import carry_on
from ._values import tagged, untagged

Waiting = dict[str, Any]
NOTHING: Waiting = {"frames": [], "subject": {}, "home": None}
_SUBJECT = "target", "zone", "name", "item"
# These have nothing left to do once what they await has ended.
_PASSING = {
    ("_first_times", "__await__"),
    ("_dialogs", "run"),
    ("_transitions", "follow"),
    ("_continuations", "resume"),
    ("_continuations", "__await__"),
    ("_yarn/running", "_carry_on"),
}
_INNER = "__inner__"


class _Rest(NamedTuple):
    """What is left of a function from one `await` on."""

    function: ast.AsyncFunctionDef
    body: list[ast.stmt]
    # The names that it reads, and those that it sets.
    reads: set[str]
    writes: set[str]


@functools.cache
def _awaits(path: str) -> dict[ast.Await, tuple[str, str, int]]:
    """Each with its function's name, its text, and how many like it come before."""
    parents, found = _sites.tree_of(path).parents, dict[ast.Await, tuple[str, str, int]]()
    counts: dict[tuple[str, str], int] = {}
    awaits = (node for node in parents if isinstance(node, ast.Await))
    for node in sorted(awaits, key=lambda node: (node.lineno, node.col_offset)):
        around = parents[node]
        while not isinstance(around, ast.AsyncFunctionDef | ast.Module):
            around = parents[around]
        name = getattr(around, "name", ""), ast.unparse(node.value)
        counts[name] = counts.get(name, -1) + 1
        found[node] = (*name, counts[name])
    return found


def _with_inner(statement: ast.stmt, node: ast.Await) -> ast.stmt | None:
    """The statement, awaiting `__inner__`. None if it works anything out before the `await`."""
    if not isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return | ast.If):
        return None
    key = "test" if isinstance(statement, ast.If) else "value"
    whole, inner = getattr(statement, key), copy.copy(node)
    inner.value = at(node, ast.Name(_INNER, ast.Load()))
    made = copy.copy(statement)
    if whole is node:
        setattr(made, key, inner)
    elif isinstance(whole, ast.UnaryOp) and whole.operand is node:
        setattr(made, key, at(whole, ast.UnaryOp(whole.op, inner)))
    else:
        return None
    return made


def _from_within(loop: ast.While, rest: list[ast.stmt], depth: int) -> list[ast.stmt]:
    """A loop whose first round is only the `rest` of its body."""
    name = f"__resuming_{depth}__"

    def note(is_resuming: bool) -> ast.stmt:
        return ast.Assign([ast.Name(name, ast.Store())], ast.Constant(is_resuming))

    test = ast.BoolOp(ast.Or(), [ast.Name(name, ast.Load()), loop.test])
    body = ast.If(ast.Name(name, ast.Load()), [note(False), *rest], loop.body)
    return [at(loop, note(True)), at(loop, ast.While(test, [body], loop.orelse))]


@functools.cache
def _rest(path: str, node: ast.Await) -> _Rest | None:
    """None inside `for` or `with`, or an `except`, which hold more than variables."""
    parents = _sites.tree_of(path).parents
    child: ast.AST = node
    while not isinstance(child, ast.stmt):
        child = parents[child]
    if (first := _with_inner(child, node)) is None:
        return None

    rest, depth = [first], 0
    while not isinstance(child, ast.AsyncFunctionDef):
        parent, depth = parents[child], depth + 1
        blocks = (part for _, part in ast.iter_fields(parent) if isinstance(part, list))
        block = next(block for block in blocks if child in block)
        rest += block[block.index(child) + 1 :]
        if isinstance(parent, ast.While) and block is parent.body:
            rest = _from_within(parent, rest, depth)
        elif isinstance(parent, ast.Try) and block is parent.body:
            rest = [at(parent, ast.Try(rest, parent.handlers, parent.orelse, parent.finalbody))]
        elif isinstance(parent, ast.match_case):
            parent = parents[parent]
        elif not isinstance(parent, ast.If | ast.AsyncFunctionDef):
            return None
        child = parent
    if any(isinstance(part, ast.Global | ast.Nonlocal | ast.Yield) for part in ast.walk(child)):
        return None

    names = [
        part for statement in rest for part in ast.walk(statement) if isinstance(part, ast.Name)
    ]
    writes = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    sums = (
        part
        for statement in rest
        for part in ast.walk(statement)
        if isinstance(part, ast.AugAssign)
    )
    reads = {name.id for name in names if not isinstance(name.ctx, ast.Store)}
    reads |= {getattr(part.target, "id", _INNER) for part in sums}
    return _Rest(child, rest, {name for name in reads if not name.startswith("__")}, writes)


def _written(value: object) -> object:
    if type(value) is Actor:
        return {"actor": value._name}
    return {"number": value} if type(value) is float else tagged(value)


def _read(written: Any) -> object:
    match written:
        case {"actor": str() | None as name}:
            return Actor(name)
        case {"number": float(number)}:
            return number
    return untagged(written)


def _of_script(frame: FrameType) -> Waiting | None:
    path = frame.f_code.co_filename
    node = _sites.await_of(frame) if path in sources else None
    if node is None or (rest := _rest(path, node)) is None:
        return None
    held = frame.f_locals
    try:
        variables = {name: _written(held[name]) for name in sorted(rest.reads) if name in held}
    except GameError:
        return None
    kept = {"file": game_file(path), "await": _awaits(path)[node], "variables": variables}
    return kept | ({"key": _first_times.own_key(frame)} if "first_time" in rest.reads else {})


def capture(frame: FrameType | None) -> Waiting | None:
    """All that waits in a frame and in those that await it. None if some of it cannot be kept."""
    frames: list[Waiting] = []
    while frame is not None:
        code = frame.f_code
        name = code.co_filename.removeprefix("<footlight/").removesuffix(".py>"), code.co_name
        if name == ("_driver", "_step"):
            subject = {key: _game.event[key] for key in _SUBJECT if _game.event.get(key)}
            return {"frames": frames, "subject": subject, "home": _scenes.home}
        if code is carry_on.__code__:
            frames.append({"transition": frame.f_locals["transition"]})
        elif name not in _PASSING:
            if (kept := _of_script(frame)) is None:
                return None
            frames.append(kept)
        frame = frame.f_back
    return None


def recall_subject(waiting: Waiting) -> None:
    """Has `game.target`, `game.item` and `scene` mean what they did."""
    subject, event = dict(waiting["subject"]), _game.event
    assert isinstance(event, dict)
    event.update({key: str(subject[key]) for key in _SUBJECT if key in subject})
    _scenes.home = None if waiting["home"] is None else str(waiting["home"])
    if not all(isinstance(frame, dict) for frame in list(waiting["frames"])):
        raise TypeError


def _find(path: str, function: object, text: object, index: object) -> ast.Await | None:
    """After an update, it is the only one that is still like it."""
    places, callee = _awaits(path).items(), str(text).partition("(")[0]
    for found in (
        [node for node, name in places if name == (function, text, index)],
        [node for node, name in places if name[:2] == (function, text)],
        [node for node, name in places if name[1] == text],
        [
            node
            for node, name in places
            if (name[0], name[1].partition("(")[0]) == (function, callee)
        ],
    ):
        if len(found) == 1:
            return found[0]
    return None


@functools.cache
def _compiled(
    path: str, node: ast.Await, names: tuple[str, ...]
) -> Callable[..., Awaitable[object]] | None:
    """None if it needs a variable that an update has added."""
    if (rest := _rest(path, node)) is None:
        return None
    parts = list(ast.walk(rest.function))
    own = {
        part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    }
    own |= {part.arg for part in ast.walk(rest.function.args) if isinstance(part, ast.arg)}
    module = next(
        (one for one in list(sys.modules.values()) if getattr(one, "__file__", None) == path), None
    )
    if module is None or (rest.reads & own) - rest.writes - set(names):
        return None

    function = copy.copy(rest.function)
    parameters = [at(node, ast.arg(name)) for name in (_INNER, _first_times.KEY, *names)]
    function.args = ast.arguments([], parameters, None, [], [], None, [])
    function.body, function.decorator_list, function.returns = rest.body, [], None
    tree = ast.fix_missing_locations(ast.Module([copy.deepcopy(function)], []))
    made: dict[str, Callable[..., Awaitable[object]]] = {}
    exec(_loader.compile_tree(tree, path)[0], vars(module), made)
    return made[function.name]


class _Rests:
    """Awaits what is left of some frames, the innermost first."""

    def __init__(self, frames: list[Waiting]) -> None:
        self._frames = frames

    def __await__(self) -> Generator[object, None, object]:
        if not self._frames:
            return None
        inner, frame = _Rests(self._frames[:-1]), self._frames[-1]
        if "transition" in frame:
            yield from carry_on(frame["transition"], inner)
            return None
        return (yield from (_function_of(frame, inner) or inner).__await__())


def _function_of(frame: Waiting, inner: Awaitable[object]) -> Awaitable[object] | None:
    """None if an update has taken its place away."""
    match frame:
        case {"file": str(file), "await": [function, text, index], "variables": dict(variables)}:
            path = os.path.join(_bridge.root, *file.split("/"))
            node = _find(path, function, text, index) if path in sources else None
            rest = _rest(path, node) if node else None
            names = tuple(name for name in variables if rest and name in rest.reads)
            if node and (compiled := _compiled(path, node, names)):
                return compiled(
                    inner, frame.get("key"), *(_read(variables[name]) for name in names)
                )
    return None


async def resume(waiting: Waiting) -> None:
    await _Rests(list(waiting["frames"]))
