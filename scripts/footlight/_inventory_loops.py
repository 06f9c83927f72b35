"""Which ways through an inventory come to the same whatever the order of its items.

Each answer must hold of any script that has the shape, so whatever is not known to is refused.
"""

import ast
from collections.abc import Iterable

from ._syntax import Function, called

# These look at all that they are given, and its order does not show in the result.
_ORDER_FREE = {"set", "frozenset", "sorted", "sum"}
# Calls that change nothing, and whose result depends on their arguments alone.
_PURE = {"len", "str", "int", "min", "max", "abs", "translatable", "get", "format"}
_PURE |= {"replace", "upper", "lower", "title", "capitalize", "startswith", "endswith"}


def _is_pure(nodes: Iterable[ast.AST]) -> bool:
    for part in (part for node in nodes for part in ast.walk(node)):
        if isinstance(part, ast.Await | ast.NamedExpr | ast.Yield | ast.YieldFrom):
            return False
        if isinstance(part, ast.Call) and called(part) not in _PURE:
            return False
    return True


def is_inventory(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "inventory"


def _tests_only(test: ast.expr, item: str) -> bool:
    """Whether a test can depend on nothing that a loop over an inventory changes."""
    for part in ast.walk(test):
        match part:
            case ast.Attribute(attr=name) if name not in _PURE:
                return False
            case ast.Call(func=ast.Name()):
                return False
            case ast.Compare(left=left, ops=ops) if any(
                isinstance(op, ast.In | ast.NotIn) for op in ops
            ):
                if getattr(left, "id", None) != item or len(ops) > 1:
                    return False
    return _is_pure([test])


def only_speaks(statements: list[ast.stmt]) -> bool:
    for statement in statements:
        match statement:
            case ast.Pass() | ast.Continue():
                pass
            case ast.Expr(ast.Await(ast.Call(func=ast.Attribute(attr="say")) as line)):
                owner = line.func.value  # type: ignore[attr-defined]
                speaker = owner.args if called(owner) == "actor" else [owner]
                if not _is_pure([*speaker, *line.args, *line.keywords]):
                    return False
            case ast.If(test, body, orelse) if _is_pure([test]):
                if not only_speaks(body + orelse):
                    return False
            case _:
                return False
    return True


def _commutes(statements: list[ast.stmt], item: str) -> bool:
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(owner, method), [ast.Name(id=moved)], [])):
                is_move = method in ("add", "remove", "discard") and is_inventory(owner)
                if not is_move or moved != item:
                    return False
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("scene"), "show"), [prop], [])):
                if not _tests_only(prop, item):
                    return False
            case ast.Assign([ast.Attribute(value=ast.Name())], ast.Constant(value=True)):
                pass
            case ast.AugAssign(
                ast.Name() | ast.Attribute(ast.Name()), ast.Add() | ast.Sub(), ast.Constant(int())
            ):
                pass
            case ast.If(test, body, orelse) if _tests_only(test, item):
                if not _commutes(body + orelse, item):
                    return False
            case _ if not only_speaks([statement]) or isinstance(statement, ast.If):
                return False
    return True


def commutes(loop: ast.For, item: str) -> bool:
    """Whether the rounds of a loop, each for one item, come to the same in any order."""
    parts = [part for statement in loop.body for part in ast.walk(statement)]
    names = [part for part in parts if isinstance(part, ast.Name)]
    counts = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    is_count_read = any(name.id in counts and isinstance(name.ctx, ast.Load) for name in names)
    return not is_count_read and _commutes(loop.body, item)


def _is_set(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def is_loops_own(name: str, function: Function) -> bool:
    """Whether a name is used only inside loops that set it, so that its last value never shows."""

    def is_used_outside(node: ast.AST) -> bool:
        match node:
            case ast.Name(used):
                return used == name
            case ast.For(ast.Name(own), given, body, []) if own == name:
                inner = (part for statement in body for part in ast.walk(statement))
                is_set_again = any(_is_set(part, name) for part in inner)
                return is_set_again or is_used_outside(given)
        return any(map(is_used_outside, ast.iter_child_nodes(node)))

    return not is_used_outside(function)


def _never_raises(test: ast.expr) -> bool:
    """At least, not for some items and not for others."""
    for part in ast.walk(test):
        if isinstance(part, ast.Subscript | ast.BinOp | ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            return False
        if isinstance(part, ast.Call) and called(part) not in ("startswith", "endswith"):
            return False
    return True


def takes_any_order(function: str, given: ast.expr) -> bool:
    """Whether a call of a built-in function is on an inventory, and its order is all the same."""
    # These two stop early, and so may stop short of an item that would raise.
    may_stop = function in ("any", "all")
    if function not in _ORDER_FREE and not may_stop:
        return False
    match given:
        case ast.GeneratorExp(each, [loop]) | ast.ListComp(each, [loop]):
            parts = [each, *loop.ifs]
            is_safe = not may_stop or all(map(_never_raises, parts))
            return is_inventory(loop.iter) and _is_pure(parts) and is_safe
    return is_inventory(given)
