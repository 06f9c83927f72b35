"""Finds what would break a handler's replay: a missing `await`, Python's own globals, clocks and
chance.
"""

import ast
from collections.abc import Iterator

from ._api import is_step
from ._syntax import Function, Names, Script, called, children, walk
from ._uses import receiver

_CHANGES = {
    "append",
    "add",
    "extend",
    "insert",
    "update",
    "pop",
    "popitem",
    "remove",
    "discard",
    "clear",
    "setdefault",
    "sort",
    "reverse",
}
_CHANCE = "a load or a skip would roll again; use `game.random`"
_CLOCK = "a load or a skip would see another time; use `game.wait` or `game.start_timer`"
_UNREPEATABLE = {
    "random": _CHANCE,
    "secrets": _CHANCE,
    "uuid": _CHANCE,
    "time": _CLOCK,
    "datetime": _CLOCK,
}
Finding = tuple[ast.stmt | ast.expr, str]


def _root(node: ast.expr) -> str:
    """`a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _unawaited(function: Function, names: Names, script: Script) -> Iterator[Finding]:
    parents = {child: node for node in walk(function) for child in children(node)}
    handed_on = {
        node.id
        for node, parent in parents.items()
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Load)
        and not isinstance(
            parent, ast.If | ast.While | ast.Compare | ast.UnaryOp | ast.BoolOp | ast.Match
        )
    }
    for call, parent in parents.items():
        if not isinstance(call, ast.Call):
            continue
        owner = receiver(call, names, script, function)
        takes_time = (
            is_step(owner, called(call))
            if owner
            else owner == "" and called(call) in names.coroutines
        )
        is_kept = isinstance(parent, ast.Assign) and not all(
            isinstance(to, ast.Name) and to.id not in handed_on for to in parent.targets
        )
        is_dropped = isinstance(
            parent,
            ast.Expr
            | ast.If
            | ast.While
            | ast.UnaryOp
            | ast.BoolOp
            | ast.Compare
            | ast.Assign
            | ast.Match,
        )
        if takes_time and is_dropped and not is_kept:
            yield (
                call,
                f"`{called(call)}` is never awaited, so it does nothing; write `await` before it",
            )


def _kept_in_python(function: Function, names: Names, enclosed: set[str]) -> Iterator[Finding]:
    """`enclosed` are the variables of the functions round it that ran as the scripts loaded."""
    remedy = (
        "is kept in Python, where no save or rollback sees it; declare it in a `Variables` class"
    )
    # A default is made once, so what is put in it outlasts the call.
    named = [*function.args.posonlyargs, *function.args.args]
    pairs = [*zip(reversed(named), reversed(function.args.defaults), strict=False)]
    defaults = {
        name.arg for name, value in pairs if isinstance(value, ast.List | ast.Dict | ast.Set)
    }

    def outlasts(name: str) -> bool:
        if names.is_local(name, function):
            return name in defaults
        return name in names.globals or name in enclosed

    for node in walk(function):
        match node:
            case ast.Global(names=[name, *_]):
                yield node, f"`{name}` {remedy}"
            case ast.Nonlocal(names=[name, *_]) if name in enclosed:
                yield node, f"`{name}` {remedy}"
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ) as target if outlasts(_root(target)):
                yield node, f"`{_root(target)}` {remedy}"
            case ast.Call(func=ast.Attribute(value=target, attr=method)) if (
                method in _CHANGES and outlasts(_root(target))
            ):
                yield node, f"`{_root(target)}` {remedy}"


def _changeable_variables(function: Function) -> set[str]:
    """Those that it sets to a number, a text or a collection, and so not to a thing of the
    engine's.
    """
    kinds = ast.Constant | ast.List | ast.Dict | ast.Set | ast.ListComp | ast.DictComp | ast.SetComp
    names = set()
    for statement in function.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ) if isinstance(value, kinds) or called(value) in ("list", "dict", "set"):
                names.add(name)
    return names


def _unrepeatable(script: Script) -> Iterator[Finding]:
    modules: dict[str, str] = {}
    for node in script.nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules |= {
                alias.asname or alias.name: getattr(node, "module", None) or alias.name
                for alias in node.names
            }
    for node in script.nodes:
        if (
            isinstance(node, ast.Call)
            and (module := modules.get(_root(node.func), "")) in _UNREPEATABLE
        ):
            is_seeded = called(node) == "Random" and node.args
            if not is_seeded and (
                module != "datetime" or called(node) in ("now", "today", "utcnow")
            ):
                yield (
                    node,
                    f"`{ast.unparse(node.func)}` is no part of the story, "
                    f"so {_UNREPEATABLE[module]}",
                )


def _is_view(function: Function) -> bool:
    marks = [ast.unparse(decorator) for decorator in function.decorator_list]
    return any(mark.endswith(".view") or mark.startswith("interface.") for mark in marks)


def gather(names: Names) -> list[dict[str, object]]:
    found = []
    # A function that only runs as the scripts load may fill a table, so only those called in play
    # count.
    in_play = {called(call) for _, call, inside in names.calls if inside is not None}
    for script in names.scripts:
        findings = list(_unrepeatable(script))
        # The walk comes to a function before those inside it.
        enclosed: dict[ast.AST, set[str]] = {}
        for function in (node for node in script.nodes if isinstance(node, Function)):
            findings += _unawaited(function, names, script)
            is_run = isinstance(function, ast.AsyncFunctionDef) or function.name in in_play
            if is_run or _is_view(function):
                findings += _kept_in_python(function, names, enclosed.get(function, set()))
                continue
            kept = _changeable_variables(function)
            for inner in walk(function):
                if isinstance(inner, Function):
                    enclosed[inner] = enclosed.get(inner, set()) | kept
        found += [
            {"file": script.file, "line": node.lineno, "message": message}
            for node, message in findings
        ]
    return found
