"""What a script holds, beside its variables, while it is in a call or an `await`.

Python shows a frame's place and its variables, but not its stack, such as the left side of a sum.
The syntax tree says at which places there can be nothing on it that matters.
"""

import ast
import functools
import inspect
from collections.abc import Iterable
from types import FrameType
from typing import NamedTuple

from ._manifest import sources

# What holds nothing on the stack while one of its parts runs.
_FORGETFUL = ast.If, ast.While, ast.Try, ast.IfExp, ast.BoolOp, ast.For
# What holds something there that no variable shows.
_OPAQUE = (
    ast.With,
    ast.AsyncWith,
    ast.AsyncFor,
    ast.ExceptHandler,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)
Position = tuple[int | None, ...]


class Site(NamedTuple):
    position: Position
    # The name that is called. None for an `await`.
    called: str | None
    # The variables that will be set again before they are read.
    stale: set[str]
    # Whether an attribute, an item or a shared variable has been read for a sum that is not done.
    has_read_waiting: bool


class _Tree(NamedTuple):
    parents: dict[ast.AST, ast.AST]
    # Each call and `await`, by where it ends.
    ending_at: dict[Position, list[ast.Call | ast.Await]]


def site_of(frame: FrameType) -> Site | None:
    """None if more may be on the stack than the variables tell."""
    code = frame.f_code
    if code.co_filename not in sources:
        return None
    shared = frozenset([*code.co_cellvars, *code.co_freevars])
    return _site(code.co_filename, _position(frame), shared)


def await_of(frame: FrameType) -> ast.Await | None:
    """The one that a script's frame waits at."""
    line, end_line, column, end_column = _position(frame)
    found = tree_of(frame.f_code.co_filename).ending_at.get((end_line, end_column), [])
    awaits = (node for node in found if isinstance(node, ast.Await))
    return next((node for node in awaits if (node.lineno, node.col_offset) == (line, column)), None)


_positions: dict[tuple[int, int], Position] = {}


def _position(frame: FrameType) -> Position:
    """The lines and columns that a traceback would underline."""
    key = id(frame.f_code), frame.f_lasti
    if key not in _positions:
        _kept.append(frame.f_code)
        _positions[key] = tuple(inspect.getframeinfo(frame, context=0).positions or (None,) * 4)
    return _positions[key]


# No other code can take the id of one that is kept.
_kept: list[object] = []


@functools.cache
def tree_of(file: str) -> _Tree:
    tree = _Tree({}, {})
    for node in ast.walk(ast.parse(sources[file])):
        tree.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
        if isinstance(node, ast.Await | ast.Call):
            tree.ending_at.setdefault((node.end_lineno, node.end_col_offset), []).append(node)
    return tree


@functools.cache
def _site(file: str, position: Position, shared: frozenset[str]) -> Site | None:
    line, end_line, column, end_column = position
    parents, ending_at = tree_of(file)
    # A method call that runs over several lines starts, for Python, at the method's name.
    found = [
        node
        for node in ending_at.get((end_line, end_column), [])
        if isinstance(node, ast.Call) or (node.lineno, node.col_offset) == (line, column)
    ]
    if not found:
        return None
    node: ast.AST = found[0]
    called = None
    if isinstance(node, ast.Call):
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))

    waiting: list[ast.AST] = []
    stale, is_guarded, is_in_statement = set[str](), False, True
    while not isinstance(
        parent := parents[node], ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.Module
    ):
        if _is_opaque(parent, node):
            return None
        if not isinstance(parent, _FORGETFUL):
            waiting += _worked_out_before(parent, node)
        is_guarded |= isinstance(parent, ast.Try)
        if isinstance(parent, ast.NamedExpr):
            stale = {parent.target.id}
        if is_in_statement and isinstance(parent, ast.stmt):
            # In `total := total + roll()` the old total is read, and only then set.
            stale -= _names([node, *waiting], ast.Load)
            if isinstance(parent, ast.Assign):
                stale = _overwritten(parents[parent], parent)
            is_in_statement = False
        node = parent

    parts = [part for whole in waiting for part in ast.walk(whole)]
    if any(isinstance(part, ast.Call | ast.Await | ast.NamedExpr) for part in parts):
        return None
    has_read = any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts)
    has_read |= bool(_names(waiting, ast.Load, ast.Store) & shared)
    return Site(position, called, set() if is_guarded else stale - shared, has_read)


def _is_opaque(parent: ast.AST, node: ast.AST) -> bool:
    if isinstance(parent, ast.Try):
        return node in parent.finalbody
    if isinstance(parent, ast.match_case):
        return node is parent.guard
    return isinstance(parent, _OPAQUE)


def _overwritten(parent: ast.AST, first: ast.Assign) -> set[str]:
    """The names that a run of assignments sets without having read them."""
    blocks = (part for _, part in ast.iter_fields(parent) if isinstance(part, list))
    statements = next(block for block in blocks if first in block)
    read, stale = set[str](), set[str]()
    for statement in statements[statements.index(first) :]:
        if not isinstance(statement, ast.Assign):
            break
        read |= _names([statement], ast.Load)
        stale |= _names(statement.targets, ast.Store) - read
    return stale


def _names(nodes: Iterable[ast.AST], *contexts: type) -> set[str]:
    parts = (part for node in nodes for part in ast.walk(node))
    return {
        part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, contexts)
    }


def _worked_out_before(parent: ast.AST, node: ast.AST) -> list[ast.AST]:
    """The parts of `parent` whose values may wait on the stack while `node` is worked out."""
    if not isinstance(node, ast.expr | ast.keyword):
        return []
    # The targets of an assignment are worked out after its value.
    if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node is parent.value:
        return []
    before: list[ast.AST] = []
    for part in ast.iter_child_nodes(parent):
        if part is node or not isinstance(part, ast.expr | ast.keyword):
            continue
        is_earlier = (part.lineno, part.col_offset) < (node.lineno, node.col_offset)
        # A dict's values come between its keys, and `f(a=1, *b)` works out `b` first.
        if is_earlier or isinstance(parent, ast.Dict) or isinstance(part, ast.Starred):
            before.append(part)
    return before
