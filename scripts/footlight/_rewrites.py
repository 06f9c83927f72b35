"""Changes that are made to a script's syntax tree only where the solver runs it.

Each has the script call one of `HELPERS`, which does what the script did, and can also do it for a
symbol, or without depending on the order of an inventory. None moves a line or a column.
"""

import ast
import copy
from collections.abc import Iterable

from ._reading import at, call_of
from ._syntax import Function, called

# Given one argument, these would need its value.
_CONVERSIONS = {"str", "int", "len", "type"}
# These come to the same whatever the order of what they are given.
_ORDER_FREE = {"set", "frozenset", "sorted", "any", "all", "sum"}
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


def _is_inventory(node: ast.AST) -> bool:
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


def _only_speaks(statements: list[ast.stmt]) -> bool:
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
                if not _only_speaks(body + orelse):
                    return False
            case _:
                return False
    return True


def _commutes(statements: list[ast.stmt], item: str) -> bool:
    """Whether the rounds of a loop, each for one item, come to the same in any order."""
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(owner, method), [ast.Name(id=moved)], [])):
                is_move = method in ("add", "remove", "discard") and _is_inventory(owner)
                if not is_move or moved != item:
                    return False
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("scene"), "show"), [prop], [])):
                if not _tests_only(prop, item):
                    return False
            case ast.Assign([ast.Attribute(value=ast.Name())], ast.Constant(value=True)):
                pass
            case ast.AugAssign(op=ast.Add() | ast.Sub(), value=ast.Constant(value=int())):
                pass
            case ast.If(test, body, orelse) if _tests_only(test, item):
                if not _commutes(body + orelse, item):
                    return False
            case _ if not _only_speaks([statement]) or isinstance(statement, ast.If):
                return False
    return True


def _uses(name: str, node: ast.AST) -> int:
    return sum(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))


def _wrap(helper: str, node: ast.expr, *more: ast.expr) -> ast.expr:
    return at(node, call_of(helper, node, *more))


def _in_place_of(node: ast.expr, made: ast.expr) -> ast.expr:
    return at(node, ast.copy_location(made, node))


class _Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._functions: list[Function] = []

    def visit_FunctionDef(self, node: Function) -> ast.AST:
        self._functions.append(node)
        self.generic_visit(node)
        self._functions.pop()
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_For(self, node: ast.For) -> ast.AST:
        match node.iter:
            case ast.Call(ast.Name("list" | "tuple" | "sorted"), [inner], []):
                holder: ast.Call | None = node.iter
            case _:
                holder, inner = None, node.iter
        item = getattr(node.target, "id", "")
        if item and self._functions and _is_inventory(inner):
            is_own = _uses(item, node) == _uses(item, self._functions[-1])
            if is_own and not node.orelse and _only_speaks(node.body):
                node.iter = _wrap("__to_speak_of__", inner, *([holder.func] if holder else []))
            elif is_own and not node.orelse and _commutes(node.body, item):
                if holder:
                    holder.args = [_wrap("__in_any_order__", inner)]
                else:
                    node.iter = _wrap("__in_any_order__", inner)
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.If(
                test,
                [ast.AugAssign(ast.Name() as total, ast.Add(), ast.Constant(int()) as amount)],
                [],
            ) if not any(isinstance(part, ast.Await) for part in ast.walk(test)):
                added = call_of("__add_if__", test, ast.Name(total.id, ast.Load()), amount)
                return at(node, ast.Assign([copy.copy(total)], added))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, is_plain = called(node), not node.keywords
        is_plain &= not any(isinstance(part, ast.Starred) for part in node.args)
        is_function = isinstance(node.func, ast.Name)
        if name == "say":
            self._speak_of_items(node)
        if is_plain and is_function and name in _ORDER_FREE and len(node.args) == 1:
            self._free_order(node)
        self.generic_visit(node)
        if not is_plain:
            return node

        match node.args:
            case [ast.GeneratorExp(ast.Constant(int()) as each, [loop])] if (
                is_function and name == "sum" and len(loop.ifs) == 1
            ):
                return self._count(node, each, loop)
            case [ast.ListComp(ast.Name() | ast.Constant(), [loop])] if (
                is_function and name == "len" and len(loop.ifs) == 1
            ):
                return self._count(node, ast.Constant(1), loop)
            case [_] if is_function and name in _CONVERSIONS:
                pass
            case [ast.Name("str" | "int"), _] if is_function and name == "map":
                pass
            case [_, *_] if not is_function and name in ("join", "get", "count"):
                pass
            case _:
                return node
        return _in_place_of(node, call_of("__apply__", node.func, *node.args))

    def _count(self, node: ast.Call, each: ast.expr, loop: ast.comprehension) -> ast.expr:
        amount, loop.ifs = call_of("__add_if__", loop.ifs[0], ast.Constant(0), each), []
        return _in_place_of(node, call_of("__total__", ast.GeneratorExp(amount, [loop])))

    def _free_order(self, node: ast.Call) -> None:
        match node.args[0]:
            case inner if _is_inventory(inner):
                node.args = [_wrap("__in_any_order__", inner)]
            case ast.GeneratorExp(each, [loop]) | ast.ListComp(each, [loop]):
                if _is_inventory(loop.iter) and _is_pure([each, *loop.ifs]):
                    loop.iter = _wrap("__in_any_order__", loop.iter)

    def _speak_of_items(self, line: ast.Call) -> None:
        """In `say("I have {things}.", things=", ".join(game.inventory))` any items will do."""
        values = [given.value for given in line.keywords if given.arg not in ("id", "plural")]
        for text in line.args[:1]:
            if isinstance(text, ast.JoinedStr) and not line.keywords:
                values += [
                    part.value for part in text.values if isinstance(part, ast.FormattedValue)
                ]
        for value in values:
            match value:
                case ast.BoolOp(ast.Or(), [first, ast.Constant(str())]):
                    value = first
            match value:
                case ast.Call(ast.Attribute(ast.Constant(), "join"), [inner]) if _is_inventory(
                    inner
                ):
                    value.args = [_wrap("__to_speak_of__", inner)]

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        is_read = isinstance(node.ctx, ast.Load) and bool(self._functions)
        if is_read and isinstance(node.slice, ast.Attribute | ast.BinOp | ast.Call | ast.Name):
            return _in_place_of(node, call_of("__item__", node.value, node.slice))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            if not any(getattr(operand, "value", 0) is None for operand in operands):
                node.left, *node.comparators = [_wrap("__known__", part) for part in operands]
        elif len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
            test: ast.expr = call_of("__is_in__", *operands)
            if isinstance(node.ops[0], ast.NotIn):
                test = ast.UnaryOp(ast.Not(), test)
            return _in_place_of(node, test)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        parts: list[ast.expr] = []
        for part in node.values:
            if not isinstance(part, ast.FormattedValue):
                parts.append(part)
                continue
            part.value = self.visit(part.value)
            if part.conversion == -1 and not part.format_spec:
                parts.append(call_of("__as_text__", part.value))
            else:
                parts.append(ast.JoinedStr([part]))
        return _in_place_of(node, call_of("__joined__", ast.List(parts, ast.Load())))

    def visit_Match(self, node: ast.Match) -> ast.AST:
        self.generic_visit(node)
        node.subject = _wrap("__with_flags_known__", node.subject)
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, at(node.body[0], ast.Expr(call_of("__caught__"))))
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        """It may swallow an exception, as `except` does."""
        self.generic_visit(node)
        noting = [ast.Expr(call_of("__caught__")), ast.Raise()]
        handler = ast.copy_location(ast.ExceptHandler(None, None, noting), node)
        node.body = [at(node, ast.Try(node.body, [handler], [], []))]
        return node


def rewrite(tree: ast.Module) -> None:
    _Rewriter().visit(tree)
