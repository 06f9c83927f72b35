"""Calls views for the engine."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from . import views  # noqa: F401 (importing it declares each of them)
from ._bridge import GameError
from ._declarations import declared
from ._widget import Command, Translated, Widget

_USUAL = dict(declared.views)


def _node_of(widget: object) -> object:
    if widget is not None and type(widget) is not Widget:
        raise GameError(f"a view must give a widget or None, and this gave {widget!r}")
    return widget and widget._node


def of_screen(view: Callable[[], object]) -> object:
    return _node_of(view())


def _readable(data: Any) -> Any:
    match data:
        case {"$": command}:
            return Command(command)
        case dict():
            return SimpleNamespace(**{key: _readable(value) for key, value in data.items()})
        case list():
            return tuple(map(_readable, data))
        case str():
            return Translated(data)
    return data


def of_engine(name: str, data: object, is_own: bool) -> object:
    """With `is_own`, it is the engine's own view even if the game has replaced it."""
    return _node_of((_USUAL if is_own else declared.views)[name](_readable(data)))
