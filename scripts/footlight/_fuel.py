"""Stops a script that never gives control back, with no thread to watch it.

Each round of a loop and each call in a game's scripts takes one unit of fuel, and the engine fills
the tank whenever it calls them. An empty tank stays empty, so a loop that swallows the exception
gets it again at its own next round, outside its `try`.
"""

import builtins
import functools
import itertools
import sys
import time

TANK = 30_000_000
# A loop may spend its time in long calls into C, which take no fuel. Only time in which this thread
# has really run counts, so a busy machine stops no script.
MOST_SECONDS = 5.0
# Fuel is handed out by an iterator of this many units, which costs a loop no call into Python.
_RATION = 256
# A browser has no clock for a thread.
_clock = time.monotonic if sys.platform == "emscripten" else time.thread_time

# Below 1 where a script must not keep anyone waiting for long, as in the search for a hint.
share = 1.0
_left = 0
_deadline: float | None = None


class OutOfFuel(BaseException):
    """It is no `Exception`, so that no script swallows it by chance."""

    def __str__(self) -> str:
        return "this has run too long without an `await`; look for a loop that never ends"


def _hand_out_ration() -> bool:
    global _left, _deadline
    # Most calls need no second ration, and so never read the clock.
    _deadline = _deadline or _clock() + MOST_SECONDS * share
    if _left <= 0 or _clock() > _deadline:
        raise OutOfFuel
    _left -= _RATION
    vars(builtins)["__fuel__"] = functools.partial(next, itertools.repeat(True, _RATION), False)
    return True


def fill() -> None:
    global _left, _deadline
    _left, _deadline = int(TANK * share), None
    ration = functools.partial(next, itertools.repeat(True, _RATION), False)
    vars(builtins).update(__fuel__=ration, __refuel__=_hand_out_ration)


def take() -> None:
    """For a loop that is not in a script, but that a game can keep going."""
    if not vars(builtins)["__fuel__"]():
        _hand_out_ration()


def set_share(text: str) -> str:
    global share
    share = float(text)
    return ""
