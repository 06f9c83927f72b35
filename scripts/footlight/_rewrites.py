"""Changes that are made to a script's syntax tree only where the solver runs it.

Each has the script call one of `HELPERS`, which does what the script did, and can also do it for a
symbol, or without depending on the order of an inventory. None moves a line or a column.
"""

import ast
import copy

from ._inventory_loops import (
    commutes,
    is_inventory,
    is_loops_own,
    only_speaks,
    takes_any_order,
)
from ._reading import at, call_of
from ._syntax import Function, called

# Given one argument, these would need its value.
_CONVERSIONS = {"str", "int", "len", "type"}


def _wrap(helper: str, node: ast.expr, *more: ast.expr) -> ast.expr:
    return at(node, call_of(helper, node, *more))


def _in_place_of(node: ast.expr, made: ast.expr) -> ast.expr:
    return at(node, ast.copy_location(made, node))


def _awaits(node: ast.AST) -> bool:
    """Or does anything else that cannot be moved into a call's arguments or a generator."""
    kinds = ast.Await | ast.NamedExpr | ast.Yield | ast.YieldFrom
    return any(isinstance(part, kinds) or getattr(part, "is_async", 0) for part in ast.walk(node))


def _is_bound(name: ast.Name, function: Function) -> bool:
    """Whether a local surely has a value by the line at which it is named."""
    if any(isinstance(part, ast.Delete) for part in ast.walk(function)):
        return False
    for statement in function.body:
        match statement:
            case ast.Assign([ast.Name(given)]) | ast.AnnAssign(ast.Name(given), _, ast.expr()):
                if given == name.id and statement.lineno < name.lineno:
                    return True
    return False


def _only_show(text: ast.expr) -> None:
    """Has a text that is put together only to be said depend on none of its numbers."""
    match text:
        case ast.JoinedStr(parts):
            for part in parts:
                if isinstance(part, ast.FormattedValue):
                    part.value = _wrap("__shown__", part.value)
        case ast.Call(ast.Attribute(ast.Constant(str()), "format"), values, []):
            text.args = _shown(values)
        case ast.BinOp(ast.Constant(str()), ast.Mod(), ast.Tuple(values) as given):
            given.elts = _shown(values)
        case ast.BinOp(ast.Constant(str()), ast.Mod(), value):
            text.right = _wrap("__shown__", value)


def _shown(values: list[ast.expr]) -> list[ast.expr]:
    return [part if isinstance(part, ast.Starred) else _wrap("__shown__", part) for part in values]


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
        if item and self._functions and is_inventory(inner):
            is_own = is_loops_own(item, self._functions[-1])
            if is_own and not node.orelse and only_speaks(node.body):
                node.iter = _wrap("__to_speak_of__", inner, *([holder.func] if holder else []))
            elif is_own and not node.orelse and commutes(node, item):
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
            ) if self._functions and _is_bound(total, self._functions[-1]) and not _awaits(test):
                added = call_of("__add_if__", test, ast.Name(total.id, ast.Load()), amount)
                return at(node, ast.Assign([copy.copy(total)], added))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, is_plain = called(node), not node.keywords
        is_plain &= not any(isinstance(part, ast.Starred) for part in node.args)
        is_function = isinstance(node.func, ast.Name)
        if name == "say" and not is_function:
            self._speak_of_items(node)
            if is_plain and node.args:
                _only_show(node.args[0])
        elif is_function and name == "print":
            node.args = _shown(node.args)
        elif (
            is_plain and is_function and len(node.args) == 1 and takes_any_order(name, node.args[0])
        ):
            self._free_order(node)
        self.generic_visit(node)
        if not is_plain:
            return node

        match node.args:
            case [ast.GeneratorExp(ast.Constant(int()) as each, [loop])] if (
                is_function and name == "sum" and len(loop.ifs) == 1 and not _awaits(node)
            ):
                return self._count(node, each, loop)
            case [ast.ListComp(ast.Name() | ast.Constant(), [loop])] if (
                is_function and name == "len" and len(loop.ifs) == 1 and not _awaits(node)
            ):
                return self._count(node, ast.Constant(1), loop)
            case [_] if is_function and name in _CONVERSIONS:
                pass
            case [ast.Name("str" | "int" | "type"), _] if is_function and name == "map":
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
            case ast.GeneratorExp(_, [loop]) | ast.ListComp(_, [loop]):
                loop.iter = _wrap("__in_any_order__", loop.iter)
            case inner:
                node.args = [_wrap("__in_any_order__", inner)]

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
                case ast.Call(ast.Attribute(ast.Constant(), "join"), [inner]) if is_inventory(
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

    def visit_MatchSingleton(self, node: ast.MatchSingleton) -> ast.AST:
        """`case True` would tell a flag from its symbol, where a dotted name is compared."""
        if node.value is None:
            return node
        flag = ast.Attribute(ast.Name("__flags__", ast.Load()), str(node.value).lower(), ast.Load())
        return ast.fix_missing_locations(ast.copy_location(ast.MatchValue(flag), node))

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
