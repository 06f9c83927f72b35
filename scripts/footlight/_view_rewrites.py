"""Gives each function that makes widgets a second body, which the solver runs. `_slices.py` says
why.

The second body leaves out all that is only shown, and asks a condition only if the control that the
solver has asked about depends on it. That is sound because a view changes nothing, and because a
widget tells a script nothing of what it holds. A list of widgets does tell its length, so one is
changed only if the function does nothing but fill it and hand it to a container.
"""

import ast
import copy
from collections.abc import Iterator

from ._reading import at
from ._syntax import called

_SHOWN = {"text", "rich_text", "image", "item", "icon", "model", "space"}
_CONTAINERS = {"row", "column", "grid", "stack", "scroll"}
_HOLDERS = {"draggable", "drop"}
_CONTROLS = {"button", "toggle", "slider", "field"}
# The keywords that a control's effect depends on. All others are its looks.
_MEANT = {"content", "value", "action", "id", "enabled", "low", "high", "step", "answers", None}
_CHANGES = {"next", "pop", "popitem", "append", "extend", "insert", "remove", "add", "update"}


def _helper(name: str, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name("__slices__", ast.Load()), name, ast.Load())
    return ast.Call(function, list(arguments), [])


def _later(body: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), body)


def _when(test: ast.expr, widget: ast.expr) -> ast.expr:
    if _is_blank(widget):
        return widget
    return _helper("when", _later(copy.deepcopy(test)), _later(widget))


def _widget_name(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name("ui" | "__slices__"), name)):
            return name
    return None


def _is_blank(node: ast.expr) -> bool:
    match node:
        case ast.Constant(None) | ast.Starred(ast.List([])):
            return True
    return _widget_name(node) == "blank"


def _is_pure(node: ast.AST) -> bool:
    kinds = ast.NamedExpr | ast.Await | ast.Yield | ast.YieldFrom
    return not any(isinstance(part, kinds) or called(part) in _CHANGES for part in ast.walk(node))


def _may_run_early(node: ast.expr) -> bool:
    """Whether a sliced child may be made before its condition is asked. One that calls the game's
    own functions may not: its condition could be all that ends a recursion.
    """
    match node:
        case ast.Starred(ast.ListComp(inner) | ast.GeneratorExp(inner)) | ast.Starred(inner):
            return _may_run_early(inner)
        case ast.Call(args=children) if _widget_name(node) == "group":
            return all(map(_may_run_early, children))
        case ast.List(children):
            return all(map(_may_run_early, children))
    return (
        _is_blank(node) or isinstance(node, ast.Name) or _widget_name(node) in ("control", "when")
    )


def _children(call: ast.Call) -> list[ast.expr] | None:
    """The arguments that are widgets. None if it is no container, or they cannot be told."""
    name = _widget_name(call)
    if name in _CONTAINERS:
        return call.args
    if any(isinstance(part, ast.Starred) for part in call.args[: 3 if name == "at" else 1]):
        return None
    if name == "at" and len(call.args) == 3:
        return call.args[2:]
    return call.args[:1] if name in _HOLDERS and call.args else None


def _loads(node: ast.AST) -> Iterator[ast.Name]:
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return (name for name in names if isinstance(name.ctx, ast.Load))


def _filled(statement: ast.AST) -> ast.Name | None:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append" | "extend"), [_], [])):
            return name
    return None


def _widget_variables(function: ast.FunctionDef) -> set[str]:
    """The locals that are only made, filled and handed to containers."""
    nodes, handed = list(ast.walk(function)), set[ast.AST | None]()
    for node in nodes:
        handed.add(_filled(node))
        for child in (_children(node) if isinstance(node, ast.Call) else None) or []:
            handed.add(child.value if isinstance(child, ast.Starred) else child)
    made: dict[ast.AST, str] = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name() as name], value) | ast.AnnAssign(
                ast.Name() as name, _, value
            ):
                is_new = isinstance(value, ast.List | ast.ListComp | ast.IfExp)
                if value and (is_new or _widget_name(value)):
                    made[name] = name.id
    others = {
        node.id if isinstance(node, ast.Name) else node.arg
        for node in nodes
        if isinstance(node, ast.Name | ast.arg) and node not in handed and node not in made
    }
    return set(made.values()) - others


class _Slicer(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef, shown_only: set[str]) -> None:
        self._variables, self._shown_only = _widget_variables(function), shown_only
        self._assigned = {
            node.id
            for statement in ast.walk(function)
            if isinstance(statement, ast.Assign | ast.AnnAssign)
            for target in (
                statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            )
            for node in ast.walk(target)
            if isinstance(node, ast.Name)
        }

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, children = _widget_name(node), _children(node)
        is_helper = isinstance(node.func, ast.Name) and node.func.id in self._shown_only
        if not _is_pure(node):
            return self.generic_visit(node)
        if name in _SHOWN or is_helper:
            return _helper("blank")
        if name in _CONTROLS:
            return self._control(node)
        if children is None or any(given.arg == "child" for given in node.keywords):
            return self.generic_visit(node)
        kept = [child for child in map(self._child, children) if not _is_blank(child)]
        if name in _HOLDERS:
            node.args[0] = ast.Constant(None)
            kept.append(self._control(node))
        return _helper("group", *kept) if kept else _helper("blank")

    def _control(self, node: ast.Call) -> ast.expr:
        node.keywords = [
            given
            for given in node.keywords
            if given.arg in _MEANT or (given.arg == "label" and self._is_plain_label(given.value))
        ]
        match _widget_name(node), node.args:
            case _, [ast.Starred(), *_]:
                pass
            case "slider", [_, *_]:
                node.args[0] = ast.Constant(0)
            case "button" | "toggle", [content, *_] if not self._is_plain_label(content):
                node.args[0] = ast.Constant(None)
        return _helper("control", _later(node))

    def _is_plain_label(self, content: ast.expr) -> bool:
        """One that reads nothing of the story is kept, for the hints."""
        match content:
            case ast.Call(ast.Name("str"), [inner], []):
                return self._is_plain_label(inner)
            case ast.Name(name) | ast.Attribute(ast.Name(name), "text" | "title"):
                return name not in self._assigned and not name[0].isupper()
        return isinstance(content, ast.Constant)

    def _child(self, node: ast.expr) -> ast.expr:
        """Slices what is known to be a widget, a starred list of them, or None."""
        match node:
            case ast.Starred(many):
                return ast.Starred(self._many(many), ast.Load())
            case ast.IfExp(test, yes, no) if _is_pure(node):
                yes, no = self._child(yes), self._child(no)
                if _is_blank(yes) and _is_blank(no):
                    return _helper("blank")
                if _may_run_early(yes) and _may_run_early(no):
                    return _helper(
                        "group", _when(test, yes), _when(ast.UnaryOp(ast.Not(), test), no)
                    )
                return ast.IfExp(test, yes, no)
        sliced: ast.expr = self.visit(node)
        return sliced

    def _many(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.List(children):
                kept = [child for child in map(self._child, children) if not _is_blank(child)]
                return ast.List(kept, ast.Load())
            case ast.ListComp(each, loops) | ast.GeneratorExp(each, loops) if _is_pure(node):
                each = self._child(each)
                if _is_blank(each):
                    return ast.List([], ast.Load())
                if _may_run_early(each):
                    for test in reversed(loops[-1].ifs):
                        each = _when(test, each)
                    loops[-1].ifs = []
                return ast.ListComp(each, loops)
        sliced: ast.expr = self.visit(node)
        return sliced

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> ast.AST:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if getattr(target, "id", "") not in self._variables or node.value is None:
            return self.generic_visit(node)
        is_list = isinstance(node.value, ast.List | ast.ListComp)
        if is_list or not any(
            isinstance(part, ast.List | ast.ListComp) for part in _ends(node.value)
        ):
            node.value = (self._many if is_list else self._child)(node.value)
            return node
        return self.generic_visit(node)

    visit_AnnAssign = visit_Assign

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        name = _filled(node)
        if name is None or name.id not in self._variables or not isinstance(node.value, ast.Call):
            return self.generic_visit(node)
        given = node.value.args[0]
        is_one = called(node.value) == "append"
        widget = self._child(given if is_one else ast.Starred(given, ast.Load()))
        if _is_blank(widget):
            return ast.Pass()
        append = ast.Attribute(name, "append", ast.Load())
        return ast.Expr(ast.Call(append, [widget if is_one else _helper("group", widget)], []))

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        branches = [(node.test, part) for part in node.body]
        branches += [(ast.UnaryOp(ast.Not(), node.test), part) for part in node.orelse]
        fills = []
        for test, part in branches:
            match part:
                case ast.Pass():
                    pass
                case ast.Expr(
                    ast.Call(ast.Attribute(ast.Name(name), "append"), [widget]) as fill
                ) if name in self._variables and _may_run_early(widget):
                    fills.append((fill, _when(test, widget)))
                case _:
                    return node
        if not _is_pure(node.test):
            return node
        for fill, widget in fills:
            fill.args = [widget]
        return [ast.Expr(fill) for fill, _ in fills] or ast.Pass()


def _ends(node: ast.expr) -> list[ast.expr]:
    return _ends(node.body) + _ends(node.orelse) if isinstance(node, ast.IfExp) else [node]


class _Sweeper(ast.NodeTransformer):
    """Takes out what only served the parts that have gone."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self._used = {name.id for name in _loads(function)}
        self.has_changed = False

    def _drop(self, node: ast.stmt, is_idle: bool) -> ast.AST:
        self.has_changed |= is_idle
        return ast.Pass() if is_idle else node

    def _is_unused(self, target: ast.expr) -> bool:
        parts = target.elts if isinstance(target, ast.Tuple) else [target]
        return all(isinstance(part, ast.Name) and part.id not in self._used for part in parts)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        return self._drop(node, all(map(self._is_unused, node.targets)) and _is_pure(node))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return self._drop(node, self._is_unused(node.target) and _is_pure(node))

    def visit_If(self, node: ast.If | ast.For) -> ast.AST:
        self.generic_visit(node)
        is_empty = all(isinstance(part, ast.Pass) for part in node.body + node.orelse)
        is_idle = is_empty and (isinstance(node, ast.If) or self._is_unused(node.target))
        return self._drop(node, is_idle and _is_pure(node))

    visit_For = visit_If


def _sliced(function: ast.FunctionDef, shown_only: set[str]) -> list[ast.stmt]:
    made = copy.deepcopy(function)
    made.decorator_list, made.returns = [], None
    _Slicer(made, shown_only).generic_visit(made)
    while True:
        sweeper = _Sweeper(made)
        sweeper.generic_visit(made)
        if not sweeper.has_changed:
            return made.body


def _only_shows(function: ast.FunctionDef, body: list[ast.stmt]) -> bool:
    """Whether a helper always gives a widget that has no control, and does nothing else."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    results = [node.value for node in nodes if isinstance(node, ast.Return)]
    return (
        isinstance(body[-1], ast.Return)
        and not function.decorator_list
        and _is_pure(function)
        and all(
            result and all(_widget_name(end) == "blank" for end in _ends(result))
            for result in results
        )
    )


def _imports_ui(tree: ast.Module) -> bool:
    meanings = set()
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom(module, names):
                if any((name.asname or name.name) == "ui" for name in names) or (
                    module == "footlight" and names[0].name == "*"
                ):
                    meanings.add(module)
            case ast.Name("ui", ast.Store()) | ast.arg("ui") | ast.alias(asname="ui"):
                meanings.add(None)
    return meanings == {"footlight"}


def rewrite(tree: ast.Module) -> None:
    if not _imports_ui(tree):
        return
    functions = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        and any(map(_widget_name, ast.walk(node)))
        and not any(isinstance(part, ast.Global | ast.Nonlocal) for part in ast.walk(node))
    ]
    names = [function.name for function in functions]
    shown_only = {
        function.name
        for function in functions
        if names.count(function.name) == 1 and _only_shows(function, _sliced(function, set()))
    }
    # A function's copy holds those inside it, so they come first.
    for function in reversed(functions):
        test = ast.Attribute(ast.Name("__slices__", ast.Load()), "is_on", ast.Load())
        fork = ast.If(test, _sliced(function, shown_only), function.body)
        function.body = [at(function.body[0], fork)]
