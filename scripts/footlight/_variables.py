"""The story's variables."""

import inspect
from typing import TYPE_CHECKING, Any

from . import _symbols
from ._bridge import GameError, call
from ._declarations import declared

_TYPES = {"bool": bool, "int": int, "str": str}


def _check_value(name: str, kind: type, value: object) -> None:
    if type(value) is not kind:
        raise TypeError(f"`{name}` is declared as {kind.__name__}, so it cannot be {value!r}")
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise OverflowError(f"`{name}` holds whole numbers of up to 18 digits")


class _Stored(type):
    """Sends reads and writes of a class's attributes to the engine."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> "_Stored":
        made = super().__new__(cls, name, bases, body)
        annotations = inspect.get_annotations(made)
        for key, default in body.items():
            if (
                not key.startswith("_")
                and key not in annotations
                and not hasattr(default, "__get__")
            ):
                raise GameError(
                    f"`{name}.{key}` needs a type; write `{key}: {type(default).__name__} = ...`"
                )
        for key, annotation in annotations.items():
            full_name = f"{name}.{key}"
            kind: Any = _TYPES.get(annotation, annotation)
            declared.check_open()
            if kind not in _TYPES.values():
                raise GameError(f"`{full_name}` must be a bool, an int or a str")
            if key not in body:
                raise GameError(
                    f"`{full_name}` needs a default; write `{key}: {kind.__name__} = {kind()!r}`"
                )
            if full_name in declared.variables:
                raise GameError(
                    f"`{full_name}` is declared twice; "
                    "import the class, or give this one another name"
                )
            _check_value(full_name, kind, body[key])
            declared.variables[full_name] = body[key]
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
            name = cls._full_name(key)
            value = call("variable", name)
            if type(value) is dict:
                return _symbols.make(value, type(declared.variables[name]))
            return value

        def __setattr__(cls, key: str, value: object) -> None:
            name = cls._full_name(key)
            kind = type(declared.variables[name])
            if value.__class__ is kind and _symbols.assign(name, value):
                return
            value = _symbols.known(value)
            _check_value(name, kind, value)
            call("set_variable", name, value)


def add_unread(owner: object, key: str, amount: object, sign: int) -> bool:
    """Does `Story.score += 5` with no look at the score. False if it is no such sum."""
    if not isinstance(owner, _Stored) or type(amount) is not int or hasattr(type(owner), key):
        return False
    if any(key in vars(base) for base in owner.__mro__):
        return False
    name = owner._full_name(key)
    if type(declared.variables[name]) is not int:
        return False
    _check_value(name, int, sign * amount)
    call("add_to_variable", name, sign * amount)
    return True


class Variables(metaclass=_Stored):
    """Subclass this to declare variables that the engine keeps and saves.

        class Story(Variables):
            door_open: bool = False

    Use them on the class itself: `Story.door_open = True`. Each is a bool, an int or a str.
    """

    def __init__(self) -> None:
        name = type(self).__name__
        raise GameError(f"`{name}` is used without brackets: `{name}.variable`")
