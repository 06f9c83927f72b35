"""Tells the solver when a handler has come round to a roll or a choice with nothing changed.

Python shows a frame's place and its variables, but not what it holds on its stack: how far a `for` has got,
or the left side of a sum. So the source is read, and a place counts only if the variables say all there is to
know. Anywhere else a moment is like no other, which at worst makes the verdict inconclusive.
"""

import ast
import enum
import functools
import itertools
import os
import sys
import tokenize
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any, NamedTuple

from ._bridge import ask
from ._steps import in_rounds

_DEEPEST, _LONGEST_LOOP = 8, 1000
_PURE = {function.__name__: function for function in (range, enumerate, zip, reversed, sorted, len)}
# What holds nothing on the stack while one of its parts runs.
_FORGETFUL = ast.If, ast.While, ast.Try, ast.IfExp, ast.BoolOp
_OPAQUE = (
    ast.With,
    ast.AsyncWith,
    ast.AsyncFor,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)
_counter = itertools.count()


class _HiddenError(Exception):
    """Something may have changed that cannot be seen."""


class _Site(NamedTuple):
    """A call or an `await`."""

    position: object
    # The name that is called. None for an `await`.
    called: str | None
    # What each `for` round it goes through.
    series: list[CodeType]
    # The variables that will be set again before they are read.
    stale: set[str]


def moment(subject: object) -> str:
    """The same text comes twice only if all that can follow is the same. `subject` is the pick's range."""
    if not ask("is_traced"):
        return ""
    parts, callee = [subject], sys._getframe(1)
    try:
        while (frame := callee.f_back) is not None:
            if frame.f_code is in_rounds.__code__:
                raise _HiddenError
            if frame.f_code.co_filename.startswith("<footlight"):
                parts.append((frame.f_code.co_name, frame.f_lineno))
            else:
                parts.append(_describe(frame, callee))
            callee = frame
    except _HiddenError:
        return f"#{next(_counter)}"
    return repr(parts)


def _plain(value: Any, depth: int = 0) -> object:
    """Something whose `repr` is the same only for the same value."""
    kind = type(value)
    if (
        value is None
        or kind in (bool, int, float, str, range)
        or isinstance(value, enum.Enum | type | ModuleType)
    ):
        return value
    parts: list[object]
    if kind in (list, tuple, set, frozenset):
        parts = list(value)
    elif kind in (dict, MappingProxyType):
        parts = list(value.items())
    elif kind is FunctionType:
        try:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
        except ValueError:
            raise _HiddenError from None
        parts = [
            id(value.__code__),
            value.__defaults__,
            [held for held in cells if held is not value],
        ]
    elif kind in (MethodType, BuiltinFunctionType):
        parts = [value.__qualname__, value.__self__]
    elif kind.__module__.startswith("footlight."):
        parts = [getattr(value, "_name", None), getattr(value, "__dict__", None)]
    else:
        raise _HiddenError
    if depth > _DEEPEST:
        raise _HiddenError
    return kind, [_plain(part, depth + 1) for part in parts]


def _describe(frame: FrameType, callee: FrameType) -> object:
    site = _site(frame.f_code, frame.f_code.co_filename, frame.f_lasti)
    # With another name, the call may have come by way of something like `sorted`, which has no frame.
    if site is None or site.called not in (
        None,
        callee.f_code.co_name.replace("__call__", "random"),
    ):
        raise _HiddenError
    for series in site.series:
        names = {**_PURE, **frame.f_globals, **frame.f_locals}
        if any(
            name not in names or (name in _PURE and names[name] is not _PURE[name])
            for name in series.co_names
        ):
            raise _HiddenError
        # An iterator is refused here, before it can be used up.
        _plain([names[name] for name in series.co_names])
        try:
            values = list(itertools.islice(eval(series, names), _LONGEST_LOOP))
        except Exception:
            raise _HiddenError from None
        # With no value twice, the loop's variable says how far it has got.
        if len(values) == _LONGEST_LOOP or len({repr(_plain(value)) for value in values}) < len(
            values
        ):
            raise _HiddenError
    live = {name: value for name, value in frame.f_locals.items() if name not in site.stale}
    return id(frame.f_code), site.position, _plain(live)


@functools.lru_cache(maxsize=64)
def _parents(file: str, _changed_at: int) -> dict[ast.AST, ast.AST]:
    with tokenize.open(file) as source:
        tree = ast.parse(source.read())
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


@functools.lru_cache(maxsize=4096)
def _site(code: CodeType, file: str, offset: int) -> _Site | None:
    """None if more may be on the stack there than the variables tell. Equal code can come from two files."""
    line, end_line, column, end_column = position = list(code.co_positions())[offset // 2]
    try:
        parents = _parents(file, os.stat(file).st_mtime_ns)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
    ending_there = [
        node
        for node in parents
        if isinstance(node, ast.Await | ast.Call)
        and (node.end_lineno, node.end_col_offset) == (end_line, end_column)
    ]
    # A method call that runs over several lines starts, for Python, at the method's name.
    found = [
        node
        for node in ending_there
        if isinstance(node, ast.Call) or (node.lineno, node.col_offset) == (line, column)
    ]
    if not found:
        return None
    node: ast.AST = found[0]
    called = (
        getattr(node.func, "attr", getattr(node.func, "id", ""))
        if isinstance(node, ast.Call)
        else None
    )
    series, stale, is_guarded = [], set(), False
    while not isinstance(
        parent := parents[node], ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.Module
    ):
        if isinstance(parent, _OPAQUE) or (
            isinstance(parent, ast.Try) and node in parent.finalbody
        ):
            return None
        if isinstance(parent, ast.For) and node in parent.body:
            if not _is_steady(parent):
                return None
            series.append(compile(ast.Expression(parent.iter), file, "eval"))
        elif not isinstance(parent, _FORGETFUL) and _has_result_waiting(parent, node):
            return None
        is_guarded |= isinstance(parent, ast.Try)
        if isinstance(node, ast.Assign):
            stale = _overwritten(parent, node)
        elif isinstance(parent, ast.NamedExpr):
            stale = {parent.target.id}
        node = parent
    shared = {*code.co_cellvars, *code.co_freevars}
    return _Site(position, called, series, set() if is_guarded else stale - shared)


def _overwritten(parent: ast.AST, first: ast.Assign) -> set[str]:
    """The names that a run of assignments sets without having read them."""
    statements = next(
        part for _, part in ast.iter_fields(parent) if isinstance(part, list) and first in part
    )
    read, stale = set[str](), set[str]()
    for statement in statements[statements.index(first) :]:
        if not isinstance(statement, ast.Assign):
            break
        read |= _names([statement], ast.Load)
        stale |= _names(statement.targets, ast.Store) - read
    return stale


def _names(nodes: list[Any], *contexts: type) -> set[str]:
    found = (part for node in nodes for part in ast.walk(node))
    return {
        part.id for part in found if isinstance(part, ast.Name) and isinstance(part.ctx, contexts)
    }


def _has_result_waiting(parent: ast.AST, node: ast.AST) -> bool:
    """Whether a call may have been made for `parent` before `node` is worked out."""
    if not isinstance(node, ast.expr | ast.keyword):
        return False
    before = [
        part
        for part in ast.iter_child_nodes(parent)
        if part is not node and isinstance(part, ast.expr | ast.keyword)
    ]
    if not isinstance(parent, ast.Dict):
        before = [
            part
            for part in before
            if (part.lineno, part.col_offset) < (node.lineno, node.col_offset)
        ]
    return any(
        isinstance(inner, ast.Call | ast.Await | ast.NamedExpr)
        for part in before
        for inner in ast.walk(part)
    )


def _is_steady(loop: ast.For) -> bool:
    """Whether what a loop goes through can be worked out again, and its body leaves its variable alone."""
    for node in ast.walk(loop.iter):
        is_pure_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") in _PURE
        is_plain = isinstance(
            node, ast.Constant | ast.Name | ast.List | ast.Tuple | ast.BinOp | ast.UnaryOp
        )
        if isinstance(node, ast.expr) and not is_pure_call and not is_plain:
            return False
    own = _names([loop.target], ast.Store)
    return bool(own) and not (own | _names([loop.iter], ast.Load)) & _names(
        loop.body, ast.Store, ast.Del
    )
