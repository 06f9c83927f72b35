"""`first_time()`, and which handler is asking."""

import inspect
import sys
from collections.abc import Callable, Generator
from types import FrameType
from typing import Any

from ._bridge import call
from ._declarations import declared

# In the rest of a function that has awaited a conversation, this holds the function's key.
KEY = "__first_time__"
# The handlers that the engine has called and that have not returned, the innermost last.
_running: list[object] = []


class HandlerCall:
    """Awaits a handler. Those that one loop makes share their code, so only the caller can tell
    them apart.
    """

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self._function, self._arguments = function, arguments

    def __await__(self) -> Generator[object, None, object]:
        function = inspect.unwrap(self._function)
        _running.append(function)
        try:
            return (yield from self._function(*self._arguments).__await__())
        finally:
            _running.remove(function)


def own_key(frame: FrameType) -> str:
    if KEY in frame.f_code.co_varnames and frame.f_locals[KEY]:
        return str(frame.f_locals[KEY])
    for function in [*reversed(_running), *declared.first_times]:
        if (
            inspect.isfunction(function)
            and function.__code__ is frame.f_code
            and function in declared.first_times
        ):
            return declared.first_times[function]
    return f"{frame.f_globals['__name__']}.{frame.f_code.co_name}"


def first_time(key: str | None = None) -> bool:
    """True the first time that it is asked in a playthrough, and False ever after.

    Each handler, and each other function, has an answer of its own. Give a `key` to ask twice in
    one function, or to share the answer between several.
    """
    if key is None:
        key = own_key(sys._getframe(1))
    # "story.greet" is a way to ask for the answer of that handler.
    handlers = (own for own in declared.first_times.values() if own.partition("@")[0] == key)
    return bool(call("first_time", next(handlers, key)))
