"""Scripts as syntax trees, and what can be told of their names without running them."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass

# Stands for whoever the player controls.
PLAYER = ""
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(eq=False)
class Script:
    file: str
    text: str
    tree: ast.Module

    @functools.cached_property
    def rows(self) -> list[bytes]:
        """As bytes, since that is what the columns of the tree count."""
        return self.text.encode().split(b"\n")


def called(node: ast.AST) -> str:
    """The last name of what a call calls: `say` for `player.say(...)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def argument(call: ast.Call, index: int | None, name: str) -> ast.expr | None:
    placed = call.args[index] if index is not None and index < len(call.args) else None
    return placed or next((given.value for given in call.keywords if given.arg == name), None)


def literal(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def calls(
    node: ast.AST, inside: Function | None = None
) -> Iterator[tuple[ast.Call, Function | None]]:
    """Every call, with the function whose body or decorator it is in."""
    if isinstance(node, ast.Call):
        yield node, inside
    for child in ast.iter_child_nodes(node):
        yield from calls(child, node if isinstance(node, Function) else inside)


def _bound(nodes: Iterator[ast.AST], name: str) -> list[ast.expr]:
    values: list[ast.expr] = []
    for node in nodes:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=target)], value=value)
                | ast.AnnAssign(target=ast.Name(id=target), value=ast.expr() as value)
                | ast.For(target=ast.Name(id=target), iter=value)
            ) if target == name:
                values.append(value)
    return values


class Names:
    """Follows a name to what may have been put in it."""

    def __init__(self, scripts: list[Script]) -> None:
        self.scripts = scripts
        self.calls = [(script, *found) for script in scripts for found in calls(script.tree)]
        nodes = [node for script in scripts for node in ast.walk(script.tree)]
        plain = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self.coroutines = {
            node.name for node in nodes if isinstance(node, ast.AsyncFunctionDef)
        } - plain
        # The functions after which the player may be in another scene.
        self.travellers = {"go", "begin_chapter", "switch"}
        while (
            more := {f.name for _, call, f in self.calls if f and called(call) in self.travellers}
            - self.travellers
        ):
            self.travellers |= more
        # The members of each `Variables` class.
        self.variables: dict[str, set[str]] = {}
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        for made in classes * 2:
            bases = [str(getattr(base, "id", getattr(base, "attr", ""))) for base in made.bases]
            if any(base == "Variables" or base in self.variables for base in bases):
                own = {
                    str(getattr(getattr(part, "target", None), "id", getattr(part, "name", "")))
                    for part in made.body
                }
                self.variables[made.name] = own.union(
                    *(self.variables.get(base, ()) for base in bases)
                )
        # What else stands at the top of a script and can be changed.
        self.globals = {made.name for made in classes} - set(self.variables)
        for statement in (statement for script in scripts for statement in script.tree.body):
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=value)
                ):
                    is_ours = value is None or called(value) in (
                        "actor",
                        "scene",
                        "Dialog",
                        "topic",
                    )
                    self.globals |= (
                        set() if is_ours or isinstance(value, ast.Name | ast.Attribute) else {name}
                    )

    def values(
        self, node: ast.expr | None, script: Script, inside: Function | None, depth: int = 0
    ) -> Iterator[tuple[ast.expr, Script]]:
        """The expressions that a value may come from. A list stands for each of its members."""

        def follow(*nodes: ast.expr | None) -> Iterator[tuple[ast.expr, Script]]:
            for inner in nodes:
                yield from self.values(inner, script, inside, depth + 1)

        match node:
            case None:
                pass
            case _ if depth > 12:
                yield node, script
            case ast.IfExp(body=yes, orelse=no):
                yield from follow(yes, no)
            case (
                ast.List(elts=parts)
                | ast.Tuple(elts=parts)
                | ast.BoolOp(values=parts)
                | ast.Dict(values=parts)
            ):
                yield from follow(*parts)
            case ast.Subscript(value=whole) | ast.Starred(value=whole):
                yield from follow(whole)
            case ast.Call(args=[first, *_]) if called(node) in ("choice", "translatable"):
                yield from follow(first)
            case ast.Call(func=ast.Attribute(value=table, attr="get"), args=[_, *default]):
                yield from follow(table, *default)
            case ast.Name(id=name):
                found = list(self._named(name, script, inside, depth + 1))
                yield from found or [(node, script)]
            case _:
                yield node, script

    def _named(
        self, name: str, script: Script, inside: Function | None, depth: int
    ) -> Iterator[tuple[ast.expr, Script]]:
        own = _bound(ast.walk(inside), name) if inside else []
        parameters = [parameter.arg for parameter in inside.args.args] if inside else []
        for value in own:
            yield from self.values(value, script, inside, depth)
        if inside and name in parameters:
            for caller, call, around in self.calls:
                if called(call) == inside.name and around is not inside:
                    yield from self.values(
                        argument(call, parameters.index(name), name), caller, around, depth + 3
                    )
        elif not own:
            homes = [script] if _bound(iter(script.tree.body), name) else self.scripts
            for home in homes:
                for value in _bound(iter(home.tree.body), name):
                    yield from self.values(value, home, None, depth)

    def actors(self, node: ast.expr, script: Script, inside: Function | None) -> list[str] | None:
        """Who an expression may be. None if that cannot be told."""
        found: list[str | None] = []
        for value, _ in self.values(node, script, inside):
            if getattr(value, "id", getattr(value, "attr", "")) == "player":
                found.append(PLAYER)
            else:
                is_actor = isinstance(value, ast.Call) and called(value) == "actor"
                found.append(
                    literal(argument(value, 0, "name"))
                    if is_actor and isinstance(value, ast.Call)
                    else None
                )
        return (
            sorted({name for name in found if name is not None})
            if found and None not in found
            else None
        )
