"""Stand-ins for the variables that have too many values for the solver to try one by one.

A symbol holds an expression over the values that the variables had when the move began. Sums,
slices and the like make more symbols. Anything else asks the engine for the value, and the engine
notes that the handler depends on that expression and on no more. So `LINES[Story.talks % 3]` has
three ways to go, however long the count runs. Only the solver is ever given a symbol.
"""

import enum
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

from ._bridge import call

# As `Expression` in `src/story/expression.rs` is written in JSON.
Expression = dict[str, Any]
# A larger or deeper expression is worked out, so that a long loop cannot build one without end.
_LARGEST, _DEEPEST = 600, 24
_UNKNOWN: Any = object()


class Symbol:
    """Does whatever its value does, by asking for that."""

    _kind: type = object
    _value: Any = _UNKNOWN

    def _ask(self) -> Any:
        raise NotImplementedError

    def _show(self) -> Any:
        return known(self)

    def _describe(self) -> object:
        """The same only for symbols that stand for the same."""
        raise NotImplementedError

    # `isinstance` goes by this.
    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._kind

    def __getattr__(self, name: str) -> Any:
        return getattr(known(self), name)


def is_symbol(value: object) -> bool:
    return issubclass(type(value), Symbol)


def known(value: Any) -> Any:
    """A symbol's value, on which the move then depends. Anything else is given back."""
    if not is_symbol(value):
        return value
    if value._value is _UNKNOWN:
        value._value = value._ask()
    return value._value


def shown(value: Any) -> Any:
    """The same for what is only shown to the player, so that the move does not depend on it."""
    if type(value) in (Number, Text) and is_open(value):
        return call("peek", value._expression)
    return value._show() if is_symbol(value) else value


def is_open(value: Any) -> bool:
    """Whether it is an expression whose value has not been asked for."""
    return issubclass(type(value), Formula) and value._value is _UNKNOWN


def is_too_large(symbol: "Formula") -> bool:
    return symbol._size > _LARGEST or symbol._depth > _DEEPEST


def _delegate(name: str, function: Callable[..., Any], *, is_reflected: bool = False) -> None:
    def method(*arguments: Any) -> Any:
        values = [known(argument) for argument in arguments]
        return function(*(values[::-1] if is_reflected else values))

    setattr(Symbol, f"__{name}__", method)


_ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift"
_OTHERS = "eq ne lt le gt ge neg pos abs invert"
for _name in _ARITHMETIC.split():
    _delegate(_name, getattr(operator, f"__{_name}__"))
    _delegate(f"r{_name}", getattr(operator, f"__{_name}__"), is_reflected=True)
for _name in _OTHERS.split():
    _delegate(_name, getattr(operator, _name))
for _function in bool, hash, str, repr, format, round, divmod, math.floor, math.ceil, math.trunc:
    _delegate(_function.__name__, _function)
_delegate("rdivmod", divmod, is_reflected=True)


class _Whole(Symbol):
    def __index__(self) -> int:
        return int(known(self))


class Flags(_Whole):
    """A flag, or a sum of flags and a number. The move depends on the sum, whichever are set."""

    def __init__(self, weights: dict[str, int], rest: int = 0, kind: type = int) -> None:
        self._weights, self._rest, self._kind = weights, rest, kind

    def _ask(self) -> Any:
        return self._kind(call("tally", self._weights) + self._rest)

    def _describe(self) -> object:
        return self._weights, self._rest, self._kind

    def __add__(self, other: Any) -> Any:
        if _is_small(other):
            other = Flags({}, int(other))
        if type(other) is not Flags:
            return known(self) + other
        names = sorted({*self._weights, *other._weights})
        weights = {name: self._weights.get(name, 0) + other._weights.get(name, 0) for name in names}
        return Flags(weights, self._rest + other._rest)

    def __radd__(self, other: Any) -> Any:
        return self + other if _is_small(other) else other + known(self)

    def __mul__(self, other: Any) -> Any:
        if not _is_small(other) or max(map(abs, self._weights.values()), default=0) > 2**20:
            return known(self) * other
        weights = {name: weight * other for name, weight in self._weights.items()}
        return Flags(weights, self._rest * other)

    __rmul__ = __mul__


def _is_small(value: object) -> bool:
    return type(value) in (int, bool) and abs(value) < 2**31  # type: ignore[arg-type]


class Formula(Symbol):
    def __init__(self, expression: Expression, size: int = 1, depth: int = 1) -> None:
        self._expression, self._size, self._depth = expression, size, depth

    def _ask(self) -> Any:
        return call("observe", self._expression)

    def _describe(self) -> object:
        return self._expression


def apply(made: type[Formula], name: str, *operands: Any) -> Any:
    """One of the engine's operators, on symbols and plain values of the types that it takes."""
    parts, size, depth = [], 1, 1
    for operand in operands:
        if is_open(operand):
            parts.append(operand._expression)
            size, depth = size + operand._size, max(depth, operand._depth + 1)
        else:
            value = known(operand)
            parts.append({"constant": int(value) if isinstance(value, int) else value})
    symbol = made({"apply": [name, parts]}, size, depth)
    return known(symbol) if depth == 1 or is_too_large(symbol) else symbol


def _holds(name: str, *operands: Any) -> bool:
    return bool(known(apply(Number, name, *operands)))


def _is_whole(value: Any) -> bool:
    kind = type(value)
    is_plain = kind in (int, bool) or issubclass(kind, enum.IntEnum)
    return kind in (Number, Flags) or (is_plain and abs(value) < 2**62)


def is_text(value: object) -> bool:
    return type(value) in (Text, str)


def _arithmetic(name: str, operator_name: str, accepts: Callable[[Any], bool]) -> None:
    """`accepts` says which right operands never make the operator raise."""
    plain = getattr(operator, f"__{name}__")

    def method(left: Any, right: Any) -> Any:
        if _is_whole(left) and _is_whole(right) and accepts(right):
            return apply(Number, operator_name, left, right)
        return plain(known(left), known(right))

    setattr(Number, f"__{name}__", method)
    setattr(Number, f"__r{name}__", lambda right, left: method(left, right))


class Number(Formula, _Whole):
    _kind = int
    __hash__ = Symbol.__hash__

    def __bool__(self) -> bool:
        return not _holds("equal", self, 0)

    def __eq__(self, other: object) -> Any:
        if _is_whole(other):
            return _holds("equal", self, other)
        return other is not None and not is_text(other) and known(self) == other

    def __ne__(self, other: object) -> Any:
        return not self == other

    def __lt__(self, other: Any) -> Any:
        return _holds("less", self, other) if _is_whole(other) else known(self) < other

    def __gt__(self, other: Any) -> Any:
        return _holds("less", other, self) if _is_whole(other) else known(self) > other

    def __le__(self, other: Any) -> Any:
        return not self > other if _is_whole(other) else known(self) <= other

    def __ge__(self, other: Any) -> Any:
        return not self < other if _is_whole(other) else known(self) >= other

    def __neg__(self) -> Any:
        return apply(Number, "subtract", 0, self)

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __invert__(self) -> Any:
        return apply(Number, "subtract", -1, self)


for _name, _operator in {"add": "add", "sub": "subtract", "mul": "multiply"}.items():
    _arithmetic(_name, _operator, lambda _: True)
for _name in "and", "or", "xor":
    _arithmetic(_name, _name, lambda _: True)
for _name, _operator in {"floordiv": "divide", "mod": "remainder"}.items():
    _arithmetic(_name, _operator, lambda right: type(right) is int and right > 0)
_arithmetic("rshift", "shift_right", lambda right: type(right) is int and 0 <= right < 63)


class Text(Formula):
    _kind = str
    __hash__ = Symbol.__hash__

    def __bool__(self) -> bool:
        return not _holds("equal", self, "")

    def __eq__(self, other: object) -> Any:
        if is_text(other):
            return _holds("equal", self, other)
        return other is not None and not _is_whole(other) and known(self) == other

    def __ne__(self, other: object) -> Any:
        return not self == other

    def __len__(self) -> int:
        return int(known(apply(Number, "length", self)))

    def __int__(self) -> int:
        return int(known(self))

    def __float__(self) -> float:
        return float(known(self))

    def __iter__(self) -> Iterator[Any]:
        return iter([self[index : index + 1] for index in range(len(self))])

    def __add__(self, other: Any) -> Any:
        return apply(Text, "join", self, other) if is_text(other) else known(self) + other

    def __radd__(self, other: Any) -> Any:
        return apply(Text, "join", other, self) if is_text(other) else other + known(self)

    def __getitem__(self, key: Any) -> Any:
        if type(key) is slice and key.step is None:
            start = 0 if key.start is None else operator.index(key.start)
            stop = 2**31 if key.stop is None else operator.index(key.stop)
            if _is_whole(start) and _is_whole(stop):
                return apply(Text, "slice", self, start, stop)
        elif _is_whole(key) and -len(self) <= (index := operator.index(key)) < len(self):
            return self[index : index + 1 or None]
        return known(self)[key]

    def __contains__(self, part: Any) -> bool:
        return self.find(part) >= 0 if is_text(part) else part in known(self)

    def find(self, part: Any, *rest: Any) -> Any:
        if is_text(part) and not rest:
            return apply(Number, "find", self, part)
        return known(self).find(known(part), *rest)

    def index(self, part: Any, *rest: Any) -> Any:
        place = self.find(part, *rest)
        if place < 0:
            raise ValueError("substring not found")
        return place

    def count(self, part: Any, *rest: Any) -> Any:
        if is_text(part) and not rest:
            return apply(Number, "count", self, part)
        return known(self).count(known(part), *rest)

    def replace(self, old: Any, new: Any, *rest: Any) -> Any:
        if is_text(old) and is_text(new) and not rest:
            return apply(Text, "replace", self, old, new)
        return known(self).replace(known(old), known(new), *rest)

    def startswith(self, part: Any, *rest: Any) -> Any:
        if is_text(part) and not rest:
            return self[: len(part)] == part
        if type(part) is tuple and not rest:
            return any(self.startswith(each) for each in part)
        return known(self).startswith(part, *rest)

    def endswith(self, part: Any, *rest: Any) -> Any:
        if is_text(part) and not rest:
            return not part or self[-len(part) :] == part
        if type(part) is tuple and not rest:
            return any(self.endswith(each) for each in part)
        return known(self).endswith(part, *rest)

    def split(self, *rest: Any, **named: Any) -> Any:
        if len(rest) == 1 and type(rest[0]) is str and rest[0] and not named:
            pieces = range(self.count(rest[0]) + 1)
            return [apply(Text, "piece", self, rest[0], index) for index in pieces]
        return known(self).split(*rest, **named)


def to_number(text: Text) -> Any:
    return apply(Number, "to_number", text) if _holds("is_number", text) else int(known(text))


def measure(expression: Expression) -> tuple[int, int]:
    parts = [measure(part) for part in expression.get("apply", [None, []])[1]]
    return 1 + sum(size for size, _ in parts), 1 + max((depth for _, depth in parts), default=0)


def make(expression: Expression, kind: type) -> Symbol:
    """The symbol for what the engine says that a variable holds."""
    if kind is bool:
        return Flags({expression["variable"]: 1}, kind=bool)
    return (Number if kind is int else Text)(expression, *measure(expression))
