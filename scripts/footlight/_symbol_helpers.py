"""What the code that `_rewrites.py` has changed calls."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from types import BuiltinMethodType, MappingProxyType, SimpleNamespace
from typing import Any

from . import _slices
from ._actors import Inventory
from ._bridge import GameError, call
from ._symbol_rows import Members, Row, length_of
from ._symbols import (
    Flags,
    Number,
    Text,
    apply,
    is_open,
    is_symbol,
    is_text,
    known,
    shown,
    to_number,
)
from ._typed import Typed

# A symbol is compared with each key of a table that is no larger. That tells the solver less of
# it than its value would.
_MOST_KEYS = 64
_TABLES = set, frozenset, dict, MappingProxyType


def _as_text(value: Any) -> Any:
    if type(value) is Number:
        return apply(Text, "to_text", value)
    return value if type(value) in (Text, Typed) else format(value)


def _joined(parts: list[Any]) -> Any:
    if any(type(part) is Typed for part in parts):
        return Typed("".join(part._text if type(part) is Typed else known(part) for part in parts))
    return apply(Text, "join", *parts) if any(map(is_symbol, parts)) else "".join(parts)


def _matching_key(symbol: Any, table: Any) -> Any:
    """The key that a symbol is equal to. If there is none, something that no table has."""
    keys: list[Any] = list(table) if len(table) <= _MOST_KEYS else [None]
    if type(symbol) is Flags or any(type(key) is not symbol._kind for key in keys):
        return known(symbol)
    return next((key for key in sorted(keys) if symbol == key), object())


def _is_in(part: Any, whole: Any) -> bool:
    if is_symbol(part):
        if type(whole) in _TABLES:
            part = _matching_key(part, whole)
        elif type(whole) is str and type(part) is Text:
            return bool(apply(Number, "find", whole, part) >= 0)
        elif type(whole) is str:
            part = known(part)
    return part in whole


def _item(whole: Any, key: Any) -> Any:
    """Every index or key that is not there raises alike, so its value is not asked for."""
    if type(key) is Number and type(whole) in (list, tuple, str):
        return whole[key if -len(whole) <= key < len(whole) else len(whole)]
    if type(key) in (Number, Text) and type(whole) in (dict, MappingProxyType):
        match = _matching_key(key, whole)
        return whole[match if match in whole else shown(key)]
    return whole[key]


def _convert(function: Callable[..., Any], value: Any) -> Any:
    kind = type(value)
    if function is type and is_symbol(value):
        return value._kind
    if function is len and kind in (Row, Members) and is_open(value):
        return length_of(value)
    if kind in (Number, Text):
        if function is str:
            return _as_text(value)
        if function is int:
            return value if kind is Number else to_number(value)
        if function is len and kind is Text:
            return apply(Number, "length", value)
    return value + 0 if kind is Flags and function is int else function(value)


def _are_flags(parts: Any) -> bool:
    return type(parts) in (list, tuple) and all(part.__class__ is bool for part in parts)


def _apply(function: Callable[..., Any], first: Any, *rest: Any) -> Any:
    if function is map:
        return (_convert(first, value) for value in rest[0])
    if type(function) is not BuiltinMethodType or function is len:
        return function(first, *rest) if rest else _convert(function, first)

    owner: Any = function.__self__
    name = function.__name__
    if name == "join" and type(owner) is str and not rest:
        first = list(first)
        if any(map(is_symbol, first)) and all(map(is_text, first)):
            spaced = [piece for part in first for piece in (owner, part)][1:]
            return _joined(spaced if owner else first)
    elif name == "get" and type(owner) in _TABLES and is_symbol(first):
        first = _matching_key(first, owner)
    elif name == "count" and first is True and not rest and _are_flags(owner):
        return sum(owner)
    return function(first, *rest)


def _add_if(test: Any, total: Any, amount: int) -> Any:
    if type(test) is Flags and test._kind is bool and type(total) in (int, Flags):
        return total + test * amount
    if test:
        total += amount
    return total


class _Flag:
    """Equal to one of True and False, or to a symbol for it, and to no number."""

    def __init__(self, value: bool) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return known(other) is self._value


def _in_any_order(items: Any) -> Any:
    return call("items_by_name", items._owner.name) if type(items) is Inventory else items


def _to_speak_of(items: Any, arrange: Callable[[Any], Iterable[str]] = iter) -> Iterator[str]:
    if type(items) is not Inventory:
        yield from arrange(items)
        return
    effects = call("count_effects")
    yield from arrange(call("items_to_speak_of", items._owner.name))
    # What was taken for speech was a method of the game's own, and has done more.
    if call("count_effects") != effects:
        call("note_exception", False)


def note_exception() -> None:
    """Code in C refuses a symbol with one of these, where it would have taken the value."""
    is_refusal = isinstance(sys.exception(), TypeError | AttributeError)
    with contextlib.suppress(GameError):
        call("note_exception", is_refusal)


HELPERS: dict[str, object] = {
    "__add_if__": _add_if,
    "__apply__": _apply,
    "__as_text__": _as_text,
    "__caught__": note_exception,
    "__flags__": SimpleNamespace(true=_Flag(True), false=_Flag(False)),
    "__in_any_order__": _in_any_order,
    "__is_in__": _is_in,
    "__item__": _item,
    "__joined__": _joined,
    "__known__": known,
    "__shown__": shown,
    "__slices__": _slices,
    "__to_speak_of__": _to_speak_of,
    "__total__": sum,
}
