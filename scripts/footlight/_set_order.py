"""Finds where a script depends on the order of a `set`, or on `hash()`.

Each Python keeps both the same from run to run. But a browser's has hashes of 32 bits, so the same
game would play another way there, and a save that was made in a handler would not replay.
"""

import ast
from collections.abc import Iterator

from ._syntax import Function, Script, called, children, walk

_SET_METHODS = {"union", "intersection", "difference", "symmetric_difference"}
_SET_OPERATORS = ast.BitOr | ast.BitAnd | ast.Sub | ast.BitXor
# These pass on the order of what they are given, and these take no notice of it.
_KEEP_ORDER = {"list", "tuple", "iter", "enumerate", "zip", "map", "filter", "join", "extend"}
_KEEP_ORDER |= {"fromkeys", "str", "repr", "deque", "chain"}
_IGNORE_ORDER = {"sorted", "set", "frozenset", "any", "all", "sum", "len", "min", "max"}
_IGNORE_ORDER |= {"update", "issubset", "issuperset", "isdisjoint", *_SET_METHODS}
_PICK_ONE = {"sorted", "min", "max"}
_OUTCOME = "differs between a browser and a desktop"


def _is_set_type(annotation: ast.expr | None) -> bool:
    name = ast.unparse(annotation).partition("[")[0] if annotation else ""
    return name.lower() in ("set", "frozenset", "abstractset")


def _bindings(scope: ast.Module | ast.ClassDef | Function) -> dict[str, list[ast.expr]]:
    """What a scope gives each of its own names. A name whose type is a set counts as given one,
    and any other whose value is not spelt out as given a constant.
    """
    values: dict[str, list[ast.expr]] = {}
    a_set, unknown = ast.Set(elts=[]), ast.Constant(value=None)
    waiting: list[ast.AST] = [*scope.body, *([scope.args] if isinstance(scope, Function) else [])]
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                continue
            case (
                ast.AnnAssign(target=ast.Name(id=name), annotation=kind)
                | ast.arg(arg=name, annotation=kind)
            ):
                values.setdefault(name, []).append(a_set if _is_set_type(kind) else unknown)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                values.setdefault(name, []).append(value)
            case ast.AugAssign():
                pass
            case ast.Name(id=name, ctx=ast.Store()):
                values.setdefault(name, []).append(unknown)
            case _:
                waiting += children(node)
    return values


class Finder:
    """A name counts as a set if all that it is given is one."""

    def __init__(self, scripts: list[Script]) -> None:
        self._parents: dict[ast.AST, ast.AST] = {}
        self._scopes: dict[ast.AST, dict[str, list[ast.expr]]] = {}
        # By name alone: the tops of all scripts and classes, and what functions return.
        self._shared: dict[str, list[ast.expr]] = {}
        self._results: dict[str, list[ast.expr]] = {}
        for node in (node for script in scripts for node in script.nodes):
            self._parents |= dict.fromkeys(children(node), node)
            if isinstance(node, ast.Module | ast.ClassDef | Function):
                self._scopes[node] = _bindings(node)
            if isinstance(node, ast.Module | ast.ClassDef):
                for name, values in self._scopes[node].items():
                    self._shared.setdefault(name, []).extend(values)
            elif isinstance(node, Function):
                returns = (inner for inner in walk(node) if isinstance(inner, ast.Return))
                self._results.setdefault(node.name, []).extend(
                    [ast.Set(elts=[])]
                    if _is_set_type(node.returns)
                    else [found.value for found in returns if found.value]
                )

    def _values_of(self, name: ast.Name) -> list[ast.expr]:
        node: ast.AST | None = name
        while node := self._parents.get(node) if node else None:
            if not isinstance(node, ast.ClassDef) and name.id in self._scopes.get(node, {}):
                return self._scopes[node][name.id]
        return self._shared.get(name.id, [])

    def _is_set(self, node: ast.expr, seen: frozenset[ast.expr] = frozenset()) -> bool:
        def all_are(values: list[ast.expr]) -> bool:
            fresh = [value for value in values if value not in seen]
            return bool(fresh) and all(self._is_set(value, seen | {value}) for value in fresh)

        match node:
            case ast.Set() | ast.SetComp() | ast.Call(func=ast.Name(id="set" | "frozenset")):
                return True
            case ast.BinOp(left=left, op=operator, right=right):
                is_view = "keys" in (called(left), called(right))
                return isinstance(operator, _SET_OPERATORS) and (
                    is_view or self._is_set(left, seen) or self._is_set(right, seen)
                )
            case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in {
                "copy",
                *_SET_METHODS,
            }:
                return self._is_set(owner, seen)
            case ast.Call():
                return all_are(self._results.get(called(node), []))
            case ast.Name():
                return all_are(self._values_of(node))
            case ast.Attribute(attr=name):
                return all_are(self._shared.get(name, []))
        return False

    def _is_order_dropped(self, node: ast.AST) -> bool:
        """Whether what is made from a set goes where its order no longer counts."""
        match parent := self._parents.get(node):
            case ast.Call(args=arguments, keywords=keywords) if node in arguments:
                if called(parent) in _KEEP_ORDER - {"join", "extend", "str", "repr"}:
                    return self._is_order_dropped(parent)
                # Of those that a key cannot tell apart, the first wins.
                has_ties = called(parent) in _PICK_ONE and any(
                    word.arg == "key" for word in keywords
                )
                return called(parent) in _IGNORE_ORDER and not has_ties
        return isinstance(node, ast.Set | ast.SetComp)

    def _shows_order(self, node: ast.expr) -> bool:
        match parent := self._parents.get(node):
            case (
                ast.For(iter=source)
                | ast.YieldFrom(value=source)
                | ast.FormattedValue(value=source)
            ):
                return source is node
            case ast.comprehension(iter=source) if source is node:
                return not self._is_order_dropped(self._parents[parent])
            case ast.Starred():
                return not self._is_order_dropped(self._parents[parent])
            case ast.Assign(targets=[ast.Tuple(elts=[_, _, *_]) | ast.List(elts=[_, _, *_])]):
                return True
            case ast.Attribute(attr="pop"):
                return True
            case ast.Call() if called(parent) in {*_KEEP_ORDER, *_PICK_ONE, "choice"}:
                return not self._is_order_dropped(node)
        return False

    def findings(self, script: Script) -> Iterator[tuple[int, str]]:
        for node in script.nodes:
            if not isinstance(node, ast.expr):
                continue
            if self._shows_order(node) and self._is_set(node):
                remedy = "use `sorted(…)` of it, or a tuple"
                yield (
                    node.lineno,
                    f"the order of the set `{ast.unparse(node)}` {_OUTCOME}; {remedy}",
                )
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "hash":
                scope = self._parents.get(self._parents[node])
                if not (isinstance(scope, Function) and scope.name == "__hash__"):
                    yield node.lineno, f"`hash` {_OUTCOME}; use `zlib.crc32` of some bytes"
