"""Scripts as syntax trees, and what can be told of their names without running them."""

import ast
import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# Stands for whoever the player controls.
PLAYER = ""
Function = ast.FunctionDef | ast.AsyncFunctionDef
# The class of each of the package's names, or with True that of its result.
_ENGINE_NAMES = {
    ("player", False): "Actor",
    ("actor", True): "Actor",
    ("game", False): "Game",
    ("scene", False): "Scene",
    ("scene", True): "Scene",
    ("Dialog", True): "Dialog",
}
# The same for attributes, by the class that has them.
_PARTS: dict[str, dict[tuple[str | None, bool], str]] = {
    "inventory": {("Actor", False): "Inventory", ("Game", False): "Inventory"},
    "random": {("Game", False): "Random"},
    "topic": {("Dialog", True): "Dialog"},
}


def children(node: ast.AST) -> list[ast.AST]:
    """The many passes of a survey change no tree, so each node keeps this list."""
    if (kept := vars(node).get("children")) is None:
        kept = vars(node)["children"] = list(ast.iter_child_nodes(node))
    return kept


def walk(node: ast.AST) -> list[ast.AST]:
    """As `ast.walk`."""
    nodes = [node]
    for inner in nodes:
        nodes += children(inner)
    return nodes


@dataclass(eq=False)
class Script:
    file: str
    text: str
    tree: ast.Module

    @functools.cached_property
    def rows(self) -> list[bytes]:
        """As bytes, since that is what the columns of the tree count."""
        return self.text.encode().split(b"\n")

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return walk(self.tree)

    @functools.cached_property
    def globals(self) -> dict[str, list[ast.expr]]:
        """What the top of the script puts in each name."""
        return _bound(self.tree.body)

    @functools.cached_property
    def own_names(self) -> set[str]:
        """The names that it gives a meaning of its own anywhere."""
        names = set()
        for node in self.nodes:
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                    names.add(name)
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    names.add(node.name)
                case ast.alias(name=imported, asname=str(alias)) if alias != imported:
                    names.add(alias)
        return names

    @functools.cached_property
    def imported_from(self) -> dict[str, set[str | None]]:
        """The modules that each name comes from. `*` is a name."""
        modules: dict[str, set[str | None]] = {}
        for node in self.nodes:
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    modules.setdefault(alias.name, set()).add(node.module)
        return modules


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
    for child in children(node):
        yield from calls(child, node if isinstance(node, Function) else inside)


def _bound(nodes: Iterable[ast.AST]) -> dict[str, list[ast.expr]]:
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.For(target=ast.Name(id=name), iter=value)
            ):
                values.setdefault(name, []).append(value)
    return values


class Names:
    """Follows a name to what may have been put in it."""

    def __init__(self, scripts: list[Script]) -> None:
        self.scripts = scripts
        self.calls = [(script, *found) for script in scripts for found in calls(script.tree)]
        self._calls_of: dict[str, list[tuple[Script, ast.Call, Function | None]]] = {}
        for found in self.calls:
            self._calls_of.setdefault(called(found[1]), []).append(found)
        self._locals: dict[Function, dict[str, list[ast.expr]]] = {}
        self._local_names: dict[Function, set[str]] = {}
        self._named_before: dict[tuple[object, ...], list[tuple[ast.expr, Script]]] = {}
        self._modules = {own.file.removesuffix(".py").replace("/", "."): own for own in scripts}

        nodes = [node for script in scripts for node in script.nodes]
        plain = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self.coroutines = {
            node.name for node in nodes if isinstance(node, ast.AsyncFunctionDef)
        } - plain
        # The functions after which the player may be in another scene.
        self.travellers = {"go", "begin_chapter", "switch"}
        waiting = list(self.travellers)
        while waiting:
            for _, _, caller in self._calls_of.get(waiting.pop(), []):
                if caller and caller.name not in self.travellers:
                    self.travellers.add(caller.name)
                    waiting.append(caller.name)
        # The members of each `Variables` class.
        self.variables: dict[str, set[str]] = {}
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        for made in classes * 2:
            bases = [str(getattr(base, "id", getattr(base, "attr", ""))) for base in made.bases]
            if any(base in ("Variables", "Profile") or base in self.variables for base in bases):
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
                key = name, script, inside, depth
                if key not in self._named_before:
                    found = self._named(name, script, inside, depth + 1)
                    self._named_before[key] = list(dict.fromkeys(found))
                yield from self._named_before[key] or [(node, script)]
            case _:
                yield node, script

    def _named(
        self, name: str, script: Script, inside: Function | None, depth: int
    ) -> Iterator[tuple[ast.expr, Script]]:
        for value, home, around in self.sources(name, script, inside):
            is_argument = around is not inside and around is not None
            yield from self.values(value, home, around, depth + 3 * is_argument)

    def sources(
        self, name: str, script: Script, inside: Function | None
    ) -> Iterator[tuple[ast.expr | None, Script, Function | None]]:
        """Each expression that is put in a name, or that a loop takes it from, with its place."""
        if inside and inside not in self._locals:
            self._locals[inside] = _bound(walk(inside))
        own = self._locals[inside].get(name, []) if inside else []
        parameters = [parameter.arg for parameter in inside.args.args] if inside else []
        for value in own:
            yield value, script, inside
        if inside and name in parameters:
            for caller, call, around in self._calls_of.get(inside.name, []):
                if around is not inside:
                    yield argument(call, parameters.index(name), name), caller, around
        elif not own:
            for home in [script] if name in script.globals else self.scripts:
                for value in home.globals.get(name, []):
                    yield value, home, None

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

    def is_local(self, name: str, function: Function) -> bool:
        if function not in self._local_names:
            nodes = list(walk(function))
            stored = {
                n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            }
            self._local_names[function] = stored | {n.arg for n in nodes if isinstance(n, ast.arg)}
        return name in self._local_names[function]

    def _is_imported_from_engine(self, name: str, script: Script) -> bool:
        modules = script.imported_from.get(name, set()) | script.imported_from.get("*", set())
        if name in script.own_names or not modules:
            return False
        # Another of the game's scripts may hand the name on.
        return all(
            module == "footlight"
            or (module in self._modules and name not in self._modules[module].own_names)
            for module in modules
        )

    def engine_type(
        self, node: ast.expr, script: Script, inside: Function | None, depth: int = 0
    ) -> str | None:
        """The class of the engine's that an expression surely is one of, if any."""
        kinds = set()
        for value, home in self.values(node, script, inside):
            kind = None
            is_call = isinstance(value, ast.Call)
            match value.func if isinstance(value, ast.Call) else value:
                case ast.Name(id=name) if self._is_imported_from_engine(name, home):
                    kind = _ENGINE_NAMES.get((name, is_call))
                case ast.Attribute(value=ast.Name(id="footlight"), attr=name):
                    kind = _ENGINE_NAMES.get((name, is_call))
                case ast.Attribute(value=owner, attr=name) if name in _PARTS and depth < 12:
                    whole = self.engine_type(
                        owner, home, inside if home is script else None, depth + 1
                    )
                    kind = _PARTS[name].get((whole, is_call))
            kinds.add(kind)
        return kinds.pop() if len(kinds) == 1 else None
