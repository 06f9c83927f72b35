"""Finds the texts that players read in a game's scripts, without running them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

# Stands for whoever the player controls.
PLAYER = ""
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Script:
    file: str
    text: str
    tree: ast.Module


def called(node: ast.AST) -> str:
    """The last name of what a call calls: `say` for `player.say(...)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def argument(call: ast.Call, index: int | None, name: str) -> ast.expr | None:
    placed = call.args[index] if index is not None and index < len(call.args) else None
    return placed or next((given.value for given in call.keywords if given.arg == name), None)


def literal(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def calls(node: ast.AST, inside: Function | None = None) -> Iterator[tuple[ast.Call, Function | None]]:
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
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.BoolOp(values=parts) | ast.Dict(values=parts):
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
                    yield from self.values(argument(call, parameters.index(name), name), caller, around, depth + 3)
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
                found.append(literal(argument(value, 0, "name")) if is_actor and isinstance(value, ast.Call) else None)
        return sorted({name for name in found if name is not None}) if found and None not in found else None


def _id_place(call: ast.Call, script: Script) -> tuple[int, int]:
    """The line, and the byte in it, after the call's last argument and any brackets of that argument's own."""
    given: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    line, column = place = max((node.end_lineno or 0, node.end_col_offset or 0) for node in given)
    rows, end = script.text.encode().split(b"\n"), (call.end_lineno or 0, call.end_col_offset or 0)
    for number in range(line, end[0] + 1):
        start = column if number == line else 0
        rest = rows[number - 1][start : end[1] - 1 if number == end[0] else None].split(b"#")[0]
        if b")" in rest:
            place = (number, start + rest.rindex(b")") + 1)
    return place


def gather(names: Names) -> dict[str, object]:
    phrases: list[dict[str, object]] = []
    lost: list[dict[str, object]] = []
    players: list[str | None] = []
    for script, call, inside in names.calls:
        kind, speakers, texts = called(call), None, [argument(call, 0, "text")]
        is_method = isinstance(call.func, ast.Attribute)
        if kind == "say" and isinstance(call.func, ast.Attribute):
            speakers = names.actors(call.func.value, script, inside)
        elif kind in ("option", "topic") and is_method:
            is_silent = getattr(argument(call, None, "silent"), "value", False) is True
            speakers, texts = None if is_silent else [PLAYER], [argument(call, int(kind == "topic"), "text")]
        elif kind == "choose" and is_method:
            texts = [*call.args, *(given.value for given in call.keywords)]
        elif kind == "switch" and is_method:
            for value, _ in names.values(argument(call, 0, "actor"), script, inside):
                players += [literal(value), *(names.actors(value, script, inside) or [])]
            continue
        elif kind != "translatable":
            continue
        given_id = argument(call, None, "id") if kind in ("say", "option") else None
        may_take_id = speakers and kind != "topic" and given_id is None and literal(texts[0]) is not None
        for value, home in (found for text in texts for found in names.values(text, script, inside)):
            if literal(value):
                phrase = {"text": literal(value), "plural": literal(argument(call, None, "plural")), "kind": kind}
                phrase |= {"id": literal(given_id), "file": home.file, "function": inside and inside.name}
                place = _id_place(call, script) if may_take_id else None
                phrases.append({**phrase, "line": value.lineno, "speakers": speakers, "id_place": place})
            elif isinstance(value, ast.JoinedStr | ast.BinOp) or called(value) == "format":
                message = 'this text is put together as the game runs, so it cannot be translated or voiced; write `say("{name}", name=...)`'
                lost.append({"file": home.file, "line": value.lineno, "message": message})
    return {"phrases": phrases, "lost": lost, "players": [name for name in players if name]}
