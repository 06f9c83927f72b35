"""The variables of the story, and of the profile."""

import inspect
import math
import sys
from typing import TYPE_CHECKING, Any

from . import _profile_reads, _symbol_rows, _typed
from ._bridge import GameError, call
from ._declarations import declared
from ._symbols import known
from ._values import ALLOWED, Kind, decode, describe, encode, kind_of

_kinds: dict[str, Kind] = {}
# Those of Yarn's numbers that may have a fraction. The story keeps each as text.
_decimals: set[str] = set()


def _refusal(name: str, value: object, error: Exception) -> Exception:
    if isinstance(error, OverflowError):
        return OverflowError(f"`{name}` holds {error}")
    return TypeError(f"`{name}` is declared as {_kinds[name]}, so it cannot be {known(value)!r}")


def _encode(name: str, value: object) -> Any:
    try:
        return encode(value, _kinds[name])
    except (TypeError, OverflowError) as error:
        raise _refusal(name, value, error) from None


def _declare(made: "_Stored", key: str, annotation: Any, body: dict[str, Any]) -> None:
    name = f"{made.__name__}.{key}"
    declared.check_open()
    if isinstance(annotation, str):
        annotation = eval(annotation, vars(sys.modules[made.__module__]))
    if (kind := kind_of(annotation)) is None:
        raise GameError(f"`{name}` must be {ALLOWED}")
    if key not in body:
        empty = repr(kind.holder()) if kind.holder in (bool, int, str) else "..."
        raise GameError(f"`{name}` needs a default; write `{key}: {kind} = {empty}`")
    if name in declared.variables:
        raise GameError(
            f"`{name}` is declared twice; import the class, or give this one another name"
        )
    _kinds[name] = kind
    declared.variables[name], declared.kinds[name] = _encode(name, body[key]), describe(kind)
    if made._is_profile:
        declared.profile.append(name)


def declare(name: str, holder: type, default: object) -> None:
    """One of Yarn's."""
    if name in declared.variables:
        raise GameError(f"a script declares `{name}` too; give its class another name")
    kind = _kinds[name] = Kind(str if holder is float else holder)
    if holder is float:
        _decimals.add(name)
    declared.variables[name] = _encode(name, _as_stored(name, default))
    declared.kinds[name] = "decimal" if holder is float else describe(kind)


def type_of(name: str) -> type:
    return float if name in _decimals else _kinds[name].holder


def _as_stored(name: str, value: Any) -> object:
    if name not in _decimals:
        return value
    if not isinstance(number := known(value), int | float) or not math.isfinite(number):
        raise TypeError(f"`{name}` holds a number, so it cannot be {number!r}")
    return repr(float(number)).removesuffix(".0")


def read(name: str) -> object:
    value = _read(name)
    return float(known(value)) if name in _decimals else value


def _read(name: str) -> object:
    value = call("variable", name)
    if name in declared.profile:
        _profile_reads.note(name)
    if type(value) is dict:
        return _symbol_rows.make(value, _kinds[name])
    return decode(value, _kinds[name])


def write(name: str, value: object) -> None:
    value = _as_stored(name, value)
    if _typed.is_within(value) and type(call("symbol_of", name)) is dict:
        # As a part of an expression, a typed text could be tested with nothing reported.
        repr(value)
    if not _symbol_rows.has_symbol(value):
        call("set_variable", name, _encode(name, value))
        return
    try:
        expression = _symbol_rows.expression_of(value, _kinds[name])
    except (TypeError, OverflowError) as error:
        raise _refusal(name, value, error) from None
    if "constant" in expression:
        call("set_variable", name, expression["constant"])
    else:
        call("assign", name, expression)


class _Stored(type):
    """Sends reads and writes of a class's attributes to the engine."""

    _is_profile: bool

    def __new__(
        cls, title: str, bases: tuple[type, ...], body: dict[str, Any], name: str | None = None
    ) -> "_Stored":
        made = super().__new__(cls, name or title, bases, body)
        annotations = inspect.get_annotations(made)
        for key, default in body.items():
            if (
                not key.startswith("_")
                and key not in annotations
                and not hasattr(default, "__get__")
            ):
                raise GameError(
                    f"`{title}.{key}` needs a type; write `{key}: {type(default).__name__} = ...`"
                )
        for key, annotation in annotations.items():
            _declare(made, key, annotation, body)
            type.__delattr__(made, key)
        return made

    def _full_name(cls, key: str) -> str:
        for owner in cls.__mro__:
            if f"{owner.__name__}.{key}" in declared.variables:
                return f"{owner.__name__}.{key}"
        name = f"{cls.__name__}.{key}"
        import difflib  # Every start would pay for it, and only a mistake needs it.

        near = difflib.get_close_matches(name, declared.variables, n=1, cutoff=0.8)
        advice = f"did you mean `{near[0]}`?" if near else f"declare it in `class {cls.__name__}`"
        raise AttributeError(f"there is no variable `{name}`; {advice}")

    # Hidden from type checkers, so that they go on reporting misspelt names.
    if not TYPE_CHECKING:

        def __getattr__(cls, key: str) -> object:
            return read(cls._full_name(key))

        def __setattr__(cls, key: str, value: object) -> None:
            write(cls._full_name(key), value)


def add_unread(owner: object, key: str, amount: object, sign: int) -> bool:
    """Does `Story.score += 5` with no look at the score. False if it is no such sum."""
    if not isinstance(owner, _Stored) or type(amount) is not int or hasattr(type(owner), key):
        return False
    if any(key in vars(base) for base in owner.__mro__):
        return False
    name = owner._full_name(key)
    if _kinds[name].holder is not int:
        return False
    call("add_to_variable", name, _encode(name, sign * amount))
    return True


class _Used(metaclass=_Stored):
    def __init__(self) -> None:
        name = type(self).__name__
        raise GameError(f"`{name}` is used without brackets: `{name}.variable`")

    def __init_subclass__(cls, name: str | None = None) -> None:
        """With `name=`, saves know the class by that and not by its own."""


class Variables(_Used):
    """Subclass this to declare variables that the engine keeps and saves.

        class Story(Variables):
            door_open: bool = False

    Use them on the class itself: `Story.door_open = True`. Each is a bool, an int, a str, an
    `Enum`, or a `tuple` or `frozenset` of those.
    """

    _is_profile = False


class Profile(_Used):
    """Subclass this to declare variables that outlast a playthrough. They are used as those of
    `Variables` are, and neither a new game, a load nor a rewind takes them back.
    """

    _is_profile = True


yarn: Any = _Stored("yarn", (_Used,), {"__module__": __name__})
"""The variables that the game's Yarn files declare: `yarn.trust` is their `$trust`."""
