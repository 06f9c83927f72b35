"""What the solver needs to know of running code."""

import dis
import functools
import sys
from types import CodeType, FrameType


def moment() -> str:
    """The same text comes twice only if a handler is where it was before, with the same local values."""
    parts = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if not frame.f_code.co_filename.startswith("<footlight"):
            parts.append(
                (
                    id(frame.f_code),
                    frame.f_lasti,
                    {key: _plain(value) for key, value in frame.f_locals.items()},
                )
            )
        frame = frame.f_back
    return repr(parts)


_counter = iter(range(sys.maxsize))


def _plain(value: object, depth: int = 0) -> object:
    if type(value) in (list, tuple) and isinstance(value, list | tuple) and depth < 4:
        return [_plain(part, depth + 1) for part in value]
    # What is inside anything else may have changed, so it is never taken to be the same.
    return (
        value
        if value is None or type(value) in (bool, int, float, str) or callable(value)
        else f"#{next(_counter)}"
    )


@functools.cache
def increments(code: CodeType) -> frozenset[int]:
    """Where the code gets an attribute only to add a whole number to it, as in `Story.score += 5`."""
    steps = list(dis.get_instructions(code))
    return frozenset(
        get.offset
        for get, amount, add, swap, put in zip(*(steps[skip:] for skip in range(5)), strict=False)
        if (get.opname, swap.opname, put.opname, get.argval)
        == ("LOAD_ATTR", "SWAP", "STORE_ATTR", put.argval)
        and amount.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
        and type(amount.argval) is int
        and add.argrepr in ("+=", "-=")
    )
