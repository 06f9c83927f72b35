"""Finds the lines that scripts say out of `data/*.toml`."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ._syntax import Function, Names, Script, argument, called, literal

Address = tuple[str | int, ...]
_DEEPEST = 12


class Route(NamedTuple):
    """A way into a table. It has only the keys that are written out, since a loop takes any."""

    table: str
    keys: tuple[str, ...] = ()

    def leads_to(self, address: Address) -> bool:
        """Whether an address passes each of the keys, in their order."""
        steps = iter(address)
        return all(key in steps for key in self.keys)


def routes(
    node: ast.expr | None, names: Names, script: Script, inside: Function | None, depth: int = 0
) -> Iterator[Route]:
    def follow(inner: ast.expr) -> Iterator[Route]:
        return routes(inner, names, script, inside, depth + 1)

    match node:
        case _ if depth > _DEEPEST:
            pass
        case ast.Call(args=[name]) if called(node) == "data" and (table := literal(name)):
            yield Route(table)
        case ast.Subscript(whole, key) | ast.Call(ast.Attribute(whole, "get"), [key, *_]):
            keys = (own,) if (own := literal(key)) else ()
            yield from (Route(route.table, route.keys + keys) for route in follow(whole))
        case ast.Call(ast.Attribute(whole, "values")):
            yield from follow(whole)
        case ast.Call(args=[whole]) if called(node) in ("choice", "translatable", "reversed"):
            yield from follow(whole)
        case ast.IfExp(_, yes, no):
            yield from (*follow(yes), *follow(no))
        case ast.Name(name):
            for value, home, around in names.sources(name, script, inside):
                yield from routes(value, names, home, around, depth + 2)


def _texts(
    value: Any, address: Address = (), around: tuple[Any, ...] = ()
) -> Iterator[tuple[str, Address, tuple[Any, ...]]]:
    """Each text, with its address and the tables that it is in, the innermost first."""
    if isinstance(value, str):
        yield value, address, around
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _texts(inner, (*address, key), (value, *around))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _texts(inner, (*address, index), around)


def said(
    call: ast.Call, names: Names, script: Script, inside: Function | None, tables: Mapping[str, Any]
) -> Iterator[dict[str, object]]:
    """What a call of `say` may take from a table, with all that stands beside each text there."""

    def key_of(node: ast.expr | None) -> str | None:
        ends = (route.keys[-1] for route in routes(node, names, script, inside) if route.keys)
        return next(ends, None)

    owners = names.values(getattr(call.func, "value", None), script, inside)
    actors = [
        owner for owner, _ in owners if isinstance(owner, ast.Call) and called(owner) == "actor"
    ]
    beside = {name: key_of(argument(call, None, name)) for name in ("id", "plural", "direction")}
    beside["speaker"] = key_of(argument(actors[0], 0, "name")) if actors else None
    beside["direction"] = beside["direction"] or "direction"

    for route in dict.fromkeys(routes(argument(call, 0, "text"), names, script, inside)):
        for text, address, around in _texts(tables.get(route.table)):
            if not route.leads_to(address) or address[-1] in beside.values():
                continue
            found: dict[str, object] = {
                "text": text,
                "table": route.table,
                "address": [*map(str, address)],
            }
            for name, key in beside.items():
                held = next((table[key] for table in around if key in table), None)
                if isinstance(held, str):
                    found |= {"speakers": [held]} if name == "speaker" else {name: held}
            yield found
