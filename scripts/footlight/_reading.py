"""The one pass over a script's syntax tree, made as it is compiled.

It gathers the script's manifest, and makes three changes, none of which moves a line or a column:

- Each loop, comprehension and function takes fuel. See `_fuel.py`.
- `Story.score += 5` adds without reading, so the solver can see that the score decides nothing.
- Each `for` in a function keeps its iterator in a variable, where `_moments.py` can see it.
"""

import ast
import copy
from typing import TypeVar

from ._manifest import Manifest, loop_variable

Node = TypeVar("Node", bound=ast.AST)


def at(place: ast.stmt | ast.expr, made: Node) -> Node:
    """Has an error in what was made be reported at the start of `place`."""
    for node in ast.walk(made):
        if isinstance(node, ast.stmt | ast.expr) and not hasattr(node, "lineno"):
            node.lineno = node.end_lineno = place.lineno
            node.col_offset = node.end_col_offset = place.col_offset
    return made


def call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _charge() -> ast.expr:
    """An expression that takes a unit of fuel and is true."""
    return ast.BoolOp(ast.Or(), [call_of("__fuel__"), call_of("__refuel__")])


def _first_line(function: ast.FunctionDef | ast.AsyncFunctionDef) -> int:
    """The line that Python gives as a function's first, which is that of its first decorator."""
    return min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])


class _Pass(ast.NodeTransformer):
    def __init__(self) -> None:
        self.manifest = Manifest(exits=[], strings=[], endings=[])
        # The first line of each function round the node being visited. A class's body is none.
        self._scopes: list[int | None] = [None]

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and len(node.value) < 100:
            self.manifest["strings"].append(node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        method = node.func.attr if isinstance(node.func, ast.Attribute) else None
        owner = getattr(node.func, "value", None)
        if getattr(owner, "id", getattr(owner, "attr", None)) == "game":
            if method == "go" and self._scopes[-1] is not None:
                self.manifest["exits"].append(self._scopes[-1])
            elif method == "end" and node.args and isinstance(node.args[0], ast.Constant):
                flags = [given.value for given in node.keywords if given.arg == "lost"]
                is_lost = any(getattr(flag, "value", None) is True for flag in flags)
                self.manifest["endings"].append((str(node.args[0].value), is_lost))
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._scopes.append(None)
        self.generic_visit(node)
        self._scopes.pop()
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        self._scopes.append(_first_line(node))
        self.generic_visit(node)
        self._scopes.pop()
        after_docstring = int(ast.get_docstring(node, clean=False) is not None)
        node.body.insert(after_docstring, at(node, ast.Expr(_charge())))
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_While(self, node: ast.While | ast.AsyncFor | ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, at(node, ast.Expr(_charge())))
        return node

    visit_AsyncFor = visit_While

    def visit_For(self, node: ast.For) -> ast.AST | list[ast.stmt]:
        self.visit_While(node)
        if self._scopes[-1] is None:
            return node
        name = loop_variable(node)
        kept = ast.NamedExpr(ast.Name(name, ast.Store()), call_of("__iterate__", node.iter))
        node.iter = at(node.iter, kept)
        # A generator that `break` leaves is closed here, as it would have been.
        return [node, at(node, ast.Delete([ast.Name(name, ast.Del())]))]

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, at(node.iter, _charge()))
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        match node:
            # Any other amount could itself change the variable, after it has been read.
            case ast.AugAssign(
                target=ast.Attribute(value=ast.Name() as owner, attr=key),
                op=ast.Add() | ast.Sub(),
                value=ast.Constant() | ast.Name(),
            ) if not key.startswith("_"):
                sign = ast.Constant(1 if isinstance(node.op, ast.Add) else -1)
                added = call_of(
                    "__add_unread__",
                    copy.copy(owner),
                    ast.Constant(key),
                    copy.copy(node.value),
                    sign,
                )
                return at(node, ast.If(ast.UnaryOp(ast.Not(), added), [node], []))
        return node


def prepare(tree: ast.Module | ast.Expression) -> Manifest:
    """Changes the tree, and gives what it says."""
    reader = _Pass()
    reader.visit(tree)
    reader.manifest["strings"] = list(dict.fromkeys(reader.manifest["strings"]))
    return reader.manifest
