"""Yarn's values, and the functions that come with the language."""

import enum
import math
from collections.abc import Callable
from typing import Any

from .._actors import player
from .._bridge import GameError
from .._game import game
from .._symbols import known

# `int` for a number that is always whole, `float` for any other, `bool`, `str` or an enum. None is
# not known.
Type = type | None
_NAMES: dict[Type, str] = {int: "a number", float: "a number", bool: "true or false", str: "text"}
# The solver tries each outcome of `random()`.
_RANDOM_STEPS = 1000


def name_of(kind: Type) -> str:
    return _NAMES.get(kind) or f"a `{getattr(kind, '__name__', 'value')}`"


def is_enum(kind: Type) -> bool:
    return kind is not None and issubclass(kind, enum.Enum)


def plain(value: Any) -> Any:
    """With a case as its raw value, and a whole number as an `int`."""
    value = known(value)
    if isinstance(value, enum.Enum):
        value = value.value
    return int(value) if type(value) is float and value.is_integer() else value


def text_of(value: object) -> str:
    """Yarn's numbers have seven digits, so 0.1 + 0.2 is shown as 0.3."""
    value = plain(value)
    if type(value) is float and abs(value) < 1e6:
        return f"{value:.7g}"
    return str(value)


def divide(left: Any, right: Any) -> Any:
    if right == 0:
        raise GameError("this divides by zero; test the number first")
    return known(left) / known(right)


def remainder(left: Any, right: Any) -> Any:
    """Of whole numbers, and with the sign of the left one, as Yarn has it."""
    left, right = round(left) if type(left) is float else left, abs(round(known(right)))
    divide(0, right)
    return -(-left % right) if left < 0 else left % right


def _number(value: object) -> float:
    try:
        number = float(plain(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise GameError(f"`{text_of(value)}` is no number; test it first")
    return number


def _bool(value: object) -> bool:
    value = plain(value)
    if isinstance(value, str) and value.strip().lower() not in ("true", "false"):
        raise GameError(f"`{value}` is neither true nor false; compare it with `==`")
    return value.strip().lower() == "true" if isinstance(value, str) else bool(value)


def _assert(holds: bool) -> bool:
    if not holds:
        raise GameError("this assertion does not hold")
    return True


def _random() -> float:
    return game.random(_RANDOM_STEPS) / _RANDOM_STEPS


# Each with the types of its arguments and of its result.
Function = tuple[Callable[..., Any], list[Type], Type]
# These neither fail nor roll.
HARMLESS: dict[str, Function] = {
    "string": (text_of, [None], str),
    "format_invariant": (text_of, [float], str),
    "round": (round, [float], int),
    "round_places": (lambda number, places: round(known(number), int(places)), [float] * 2, float),
    "floor": (math.floor, [float], int),
    "ceil": (math.ceil, [float], int),
    "int": (math.trunc, [float], int),
    "inc": (lambda number: math.floor(number) + 1, [float], int),
    "dec": (lambda number: math.ceil(number) - 1, [float], int),
    "decimal": (lambda number: math.modf(known(number))[0], [float], float),
    "min": (min, [float] * 2, float),
    "max": (max, [float] * 2, float),
}
CHANCES = "dice", "random", "random_range", "random_range_float"
FUNCTIONS: dict[str, Function] = {
    **HARMLESS,
    "number": (_number, [None], float),
    "bool": (_bool, [None], bool),
    "assert": (_assert, [bool], bool),
    "has_item": (lambda item: known(item) in player.inventory, [str], bool),
    "dice": (lambda sides: game.random.randint(1, int(sides)), [float], int),
    "random": (_random, [], float),
    "random_range": (lambda low, high: game.random.randint(int(low), int(high)), [float] * 2, int),
    "random_range_float": (lambda low, high: low + (high - low) * _random(), [float] * 2, float),
}
