"""Carries out a change of scene or chapter, whose order is the engine's to say."""

from collections.abc import Awaitable, Generator

from . import _scenes
from ._bridge import call
from ._declarations import declared
from ._first_times import HandlerCall
from ._steps import WAITING


def follow(start: str, *arguments: object) -> Generator[object, None, None]:
    """`start` is the call that gives the transition."""
    yield from carry_on(call(start, *arguments))


def carry_on(
    transition: object, handler: Awaitable[object] | None = None
) -> Generator[object, None, None]:
    """`handler` is the rest of one that the transition has started."""
    if handler is not None:
        yield from handler.__await__()
        _scenes.home = None
    while True:
        order, transition = call("advance", transition)
        if order["order"] == "done":
            return
        if order["order"] == "wait":
            yield WAITING
            continue
        _scenes.home = order["home"]
        if order["function"] is not None:
            yield from HandlerCall(declared.functions[order["function"]]).__await__()
        _scenes.home = None
