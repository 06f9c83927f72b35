"""Hands Yarn's words and values to the functions that a game marks with `@command`."""

import difflib
import enum
import functools
import inspect
import re
import typing
from collections.abc import Callable, Iterable
from typing import Any

from .._actors import Actor, actor, player
from .._declarations import declared
from .._game import game
from .._symbols import known
from .tree import MistakeError
from .values import Type, is_enum, plain, text_of

_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"?|(\S+)')


def unknown(kind: str, name: str, known_names: Iterable[str], remedy: str) -> MistakeError:
    near = difflib.get_close_matches(name, list(known_names), n=1)
    return MistakeError(
        f"there is no {kind} `{name}`; " + (f"did you mean `{near[0]}`?" if near else remedy)
    )


def words_of(text: str) -> list[str]:
    """Quotes make one word of several."""
    return [bare or re.sub(r"\\(.)", r"\1", quoted) for quoted, bare in _WORD.findall(text)]


async def _wait(seconds: float) -> None:
    await game.wait(seconds)


def find(name: str) -> Callable[..., Any]:
    commands = {"wait": _wait, **declared.commands}
    if name not in commands:
        raise unknown("command", name, commands, "mark a function of that name with `@command`")
    return commands[name]


@functools.cache
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function, eval_str=True)
    except NameError:
        return inspect.signature(function)


def _type(annotation: Any) -> Type:
    """That of `int | None` is `int`."""
    for kind in (annotation, *typing.get_args(annotation)):
        if kind in (bool, int, float, str, Actor) or (isinstance(kind, type) and is_enum(kind)):
            return typing.cast(type, kind)
    return None


def types_of(name: str, function: Callable[..., Any], count: int) -> tuple[list[Type], Type]:
    """Those of so many arguments, and that of the result."""
    signature = _signature(function)
    try:
        given = signature.bind(*range(count)).arguments
    except TypeError:
        wanted = ", ".join(signature.parameters) or "nothing"
        raise MistakeError(f"`{name}` takes {wanted}, and is given {count}; mend this") from None
    kinds: list[Type] = []
    for key, held in given.items():
        kind = _type(signature.parameters[key].annotation)
        kinds += [kind] * (len(held) if isinstance(held, tuple) else 1)
    return kinds, _type(signature.return_annotation)


def converted(value: Any, kind: Type) -> Any:
    """A word of a command, or an expression's value, as a parameter of some type takes it."""
    value = known(value)
    if kind is None or (is_enum(kind) and isinstance(value, enum.Enum)):
        return value if isinstance(value, enum.Enum) else plain(value)
    word = text_of(value)
    if kind is Actor:
        return player if word.lower() == "player" else actor(word)
    if issubclass(kind, enum.Enum):
        # A case that is put into a command comes as its value.
        cases = {text_of(case): case for case in kind} | dict(kind.__members__)
        if (name := word if word in cases else word.rpartition(".")[2]) not in cases:
            raise unknown(f"`{kind.__name__}`", name, kind.__members__, "name one of its cases")
        return cases[name]
    try:
        if kind is bool:
            return {"true": True, "false": False}[word.lower()]
        return float(plain(value)) if kind is float else int(word) if kind is int else word
    except (KeyError, ValueError):
        wanted = {bool: "`true` or `false`", int: "a whole number", float: "a number"}[kind]
        raise MistakeError(f"`{word}` should be {wanted}; mend this") from None


def bound(text: str) -> tuple[Callable[..., Any], list[Any]]:
    """The function and the arguments for a command as it is written."""
    name, *words = words_of(text) or [""]
    function = find(name)
    return function, list(map(converted, words, types_of(name, function, len(words))[0]))
