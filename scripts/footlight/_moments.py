"""Tells the solver when a handler has come round to a roll or a choice with nothing changed.

That is so if each function on the way to it is at the same place, with the same values in its
variables and loops. `_sites.py` says at which places those are all there is to know. Anywhere else
a moment is like no other, which at worst makes the verdict inconclusive.
"""

import enum
import itertools
import sys
from types import (
    BuiltinFunctionType,
    FrameType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any

from ._bridge import call
from ._sites import site_of
from ._steps import in_rounds
from ._symbols import is_symbol
from ._transitions import carry_on

_DEEPEST = 8
# The iterators that say what they go through and how far they are, as they would to `pickle`.
_SERIES: list[Any] = [[], (), "", "é", range(0), range(1 << 64), set(), {}, {}.values(), {}.items()]
_ITERATORS: set[type] = {type(iter(series)) for series in _SERIES} | {
    enumerate,
    zip,
    reversed,
    type(reversed([])),
}
_counter = itertools.count()


class _HiddenError(Exception):
    """Something may have changed that cannot be seen."""


def moment(subject: object, start: FrameType | None = None) -> str:
    """The same text comes twice only if all that can follow is the same.

    `subject` is what the pick is among. With `start`, it also stands for the frames inside that.
    """
    if not call("is_traced"):
        return ""
    parts, callee, is_innermost = [subject], sys._getframe(1), True
    try:
        while start and callee.f_back and callee.f_back is not start:
            callee = callee.f_back
        while (frame := callee.f_back) is not None:
            # No frame shows where in its nodes a conversation is.
            is_in_yarn = frame.f_code.co_filename.startswith("<footlight/_yarn")
            if frame.f_code is in_rounds.__code__ or (
                is_in_yarn and frame.f_code.co_name != "_carry_on"
            ):
                raise _HiddenError
            if frame.f_code is carry_on.__code__:
                parts.append(frame.f_locals["transition"])
            elif frame.f_code.co_filename.startswith("<footlight"):
                parts.append((frame.f_code.co_name, frame.f_lineno))
            else:
                parts.append(_describe(frame, callee, is_innermost))
                is_innermost = False
            callee = frame
    except _HiddenError:
        return f"#{next(_counter)}"
    return repr(parts)


def _plain(value: Any, depth: int = 0) -> object:
    """Something whose `repr` is the same only for the same value."""
    kind = type(value)
    if value is None or kind in (bool, int, float, str, range):
        return value
    if is_symbol(value):
        return value._describe()
    if isinstance(value, enum.Enum | type | ModuleType):
        return value
    parts: list[object]
    if kind in (list, tuple, set, frozenset):
        parts = list(value)
    elif kind in (dict, MappingProxyType):
        parts = list(value.items())
    elif kind in _ITERATORS:
        parts = list(value.__reduce__()[1:])
    elif kind is FunctionType:
        try:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
        except ValueError:
            raise _HiddenError from None
        parts = [
            id(value.__code__),
            value.__defaults__,
            [held for held in cells if held is not value],
        ]
    elif kind in (MethodType, BuiltinFunctionType):
        parts = [value.__qualname__, value.__self__]
    elif kind.__module__.startswith("footlight."):
        parts = [getattr(value, "_name", None), getattr(value, "__dict__", None)]
    else:
        raise _HiddenError
    if depth > _DEEPEST:
        raise _HiddenError
    return kind, [_plain(part, depth + 1) for part in parts]


def _describe(frame: FrameType, callee: FrameType, is_innermost: bool) -> object:
    site = site_of(frame)
    # With another name, the call may have come by way of something like `sorted`, which has no
    # frame.
    if site is None or site.called not in (
        None,
        callee.f_code.co_name.replace("__call__", "random"),
    ):
        raise _HiddenError
    # The script that was called may have changed what the waiting value was read from.
    if site.has_read_waiting and not is_innermost:
        raise _HiddenError
    live = {name: value for name, value in frame.f_locals.items() if name not in site.stale}
    return id(frame.f_code), site.position, _plain(live)
