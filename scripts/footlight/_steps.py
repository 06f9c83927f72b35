"""Steps, the things that a handler awaits."""

from collections.abc import Awaitable, Callable, Generator
from typing import Any, Generic, TypeVar

from ._bridge import GameError, call, caller

T = TypeVar("T")

# What a step yields to the engine. Anything else that arrives there came from asyncio or its like.
WAITING = object()


class _Held:
    """Awaiting it ends the handler, whose rest the story now holds. See `_continuations.py`."""

    def __await__(self) -> Generator[object, None, None]:
        yield self


HELD = _Held()

# The steps that the running task has made and not yet awaited.
unawaited: dict["Step[Any]", None] = {}


class Step(Generic[T]):
    """Something that takes time on the stage. It does nothing until it is awaited."""

    def __init__(self, name: str, run: Callable[[], Generator[object, None, T]]) -> None:
        self._name = name
        self._run = run
        self._made_at = caller()
        unawaited[self] = None

    def __await__(self) -> Generator[object, None, T]:
        unawaited.pop(self, None)
        return self._run()

    def __bool__(self) -> bool:
        raise GameError(
            f"`{self._name}` has no result until it is awaited; write `await` before it"
        )


def begin(kind: str, *arguments: object) -> Generator[object, None, bool]:
    """Starts one step in the engine and waits for it. The result is whether a walk arrives."""
    arrives = bool(call(kind, *arguments))
    yield WAITING
    return arrives


def simple(name: str, kind: str, *arguments: object) -> Step[None]:
    def run() -> Generator[object, None, None]:
        yield from begin(kind, *arguments)

    return Step(name, run)


def in_rounds(parts: tuple[Awaitable[Any], ...]) -> Generator[object, None, list[Any]]:
    """Takes each part one step further, waits for all those steps, and goes round again.

    The order in which the parts touch the story then depends on no timing, so a skip cannot change
    it.
    """
    results: list[Any] = [None] * len(parts)
    running = {index: part.__await__() for index, part in enumerate(parts)}
    while running:
        for index, part in list(running.items()):
            try:
                signal = part.send(None)
            except StopIteration as end:
                results[index] = end.value
                del running[index]
            else:
                if signal is not WAITING:
                    yield signal
        if running:
            yield WAITING
    return results
