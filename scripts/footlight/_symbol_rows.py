"""The solver's stand-ins for tuples and frozen sets. `_symbols.py` says what a symbol is."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from . import _symbols
from ._bridge import call
from ._symbols import Expression, Formula, Number, Text, apply, is_open, known
from ._values import Kind, decode, encode


class _Collection(Formula):
    __hash__ = _symbols.Symbol.__hash__
    _about: Kind

    def _ask(self) -> Any:
        return decode(call("observe", self._expression), self._about)

    def _like(self, name: str, *operands: Expression) -> Any:
        return make({"apply": [name, list(operands)]}, self._about._replace(is_fixed=False))

    def _holds(self, name: str, *operands: Expression) -> bool:
        return bool(call("observe", {"apply": [name, list(operands)]}))

    def __len__(self) -> int:
        return int(known(length_of(self)))

    def __bool__(self) -> bool:
        return not self._holds("equal", self._expression, {"constant": []})

    def __eq__(self, other: object) -> Any:
        if (theirs := _exact(other, self._about)) is None:
            return known(self) == known(other)
        return self._holds("equal", self._expression, theirs)

    def __ne__(self, other: object) -> Any:
        return not self == other

    def __contains__(self, member: object) -> bool:
        theirs = None if self._about.is_fixed else _exact(member, self._about.part(0))
        if theirs is None:
            return any(own == member for own in self)
        count = {"apply": ["count", [self._expression, theirs]]}
        return self._holds("less", {"constant": 0}, count)

    def __iter__(self) -> Iterator[Any]:
        yield from known(self)


class Row(_Collection):
    _kind = tuple

    def _member(self, index: int) -> Any:
        item = {"apply": ["item", [self._expression, {"constant": index}]]}
        return make(item, self._about.part(index), is_flag=False)

    def __iter__(self) -> Iterator[Any]:
        return iter([self._member(index) for index in range(len(self))])

    def __getitem__(self, key: Any) -> Any:
        if type(key) is slice:
            if key.step is not None or self._about.is_fixed:
                return tuple(self)[key]
            start = 0 if key.start is None else operator.index(key.start)
            stop = 2**31 if key.stop is None else operator.index(key.stop)
            return self._like("slice", self._expression, {"constant": start}, {"constant": stop})
        return self._member(range(len(self))[key])

    def __add__(self, other: Any) -> Any:
        if self._about.is_fixed or (theirs := _exact(other, self._about)) is None:
            return tuple(self) + other
        return self._like("join", self._expression, theirs)

    def __radd__(self, other: Any) -> Any:
        return other + tuple(self)

    def index(self, *arguments: Any) -> int:
        return tuple(self).index(*arguments)

    def count(self, member: object) -> int:
        return tuple(self).count(member)


class Members(_Collection):
    _kind = frozenset

    def _other(self, other: Any) -> Expression | None:
        return _exact(frozenset(other) if type(other) is set else other, self._about)

    def _with(self, name: str, plain: Callable[[Any, Any], Any], other: Any) -> Any:
        if (theirs := self._other(other)) is None:
            return plain(known(self), known(other))
        return self._like(name, self._expression, theirs)

    def __or__(self, other: Any) -> Any:
        return self._with("union", operator.or_, other)

    def __sub__(self, other: Any) -> Any:
        return self._with("difference", operator.sub, other)

    def __and__(self, other: Any) -> Any:
        return self - (self - other)

    def __le__(self, other: Any) -> Any:
        return not self - other

    def __ge__(self, other: Any) -> Any:
        if (theirs := self._other(other)) is None:
            return known(self) >= known(other)
        return not self._like("difference", theirs, self._expression)


def length_of(collection: Any) -> Any:
    return apply(Number, "length", collection)


def make(expression: Expression, kind: Kind, *, is_flag: bool = True) -> Any:
    """The symbol for what the engine says that a variable holds. A kind that has few values, as an
    enum does, has none, and its value is given.
    """
    if kind.holder in (int, str) or (kind.holder is bool and is_flag):
        return _symbols.make(expression, kind.holder)
    if not kind.parts:
        return decode(call("observe", expression), kind)
    made = (Row if kind.holder is tuple else Members)(expression, *_symbols.measure(expression))
    made._about = kind
    return known(made) if _symbols.is_too_large(made) else made


def _exact(value: Any, kind: Kind) -> Expression | None:
    """None unless the value is of just that kind. Python takes `1` and `True` for equal, and the
    engine does not.
    """
    if kind.holder is object or any(part.holder is object for part in kind.parts):
        return None
    try:
        return expression_of(value, kind)
    except (TypeError, OverflowError):
        return None


def has_symbol(value: object) -> bool:
    return is_open(value) or (type(value) is tuple and any(map(has_symbol, value)))


def expression_of(value: Any, kind: Kind) -> Expression:
    """It raises as `encode` does."""
    if is_open(value):
        is_alike = type(value) in (Row, Members) and value._about == kind
        if is_alike or (type(value), kind.holder) in ((Number, int), (Text, str)):
            expression: Expression = value._expression
            return expression
        value = tuple(value) if type(value) is Row else known(value)
    if kind.holder is tuple and type(value) is tuple and has_symbol(value):
        if kind.is_fixed and len(value) != len(kind.parts):
            raise TypeError
        parts = [expression_of(member, kind.part(index)) for index, member in enumerate(value)]
        return {"apply": ["row", parts]}
    return {"constant": encode(value, kind)}
