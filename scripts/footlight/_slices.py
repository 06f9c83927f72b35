"""Runs a view for the solver, which asks only about one control at a time.

A view that lists twenty places, each under its own condition, has a million pictures. But whether
one of its buttons is there depends on that button's condition alone. So the view is first run to
count the controls that it could have, and then once for each, with only that one's conditions
worked out. `_view_rewrites.py` makes the copy of a view that calls `control` and `when`. A view
that it cannot change is run whole, which is right but may be slow.
"""

from collections.abc import Callable
from typing import Any

from ._widget import Widget

is_on = False
# The number of the control that is asked about, if any, and how many have been met.
_wanted: int | None = None
_count = 0


def run(view: Callable[[], Widget | None], wanted: int | None) -> object:
    """Gives the engine's `Reply`."""
    global is_on, _wanted, _count
    is_on, _wanted, _count = True, wanted, 0
    try:
        pick = _pick_of(view())
    finally:
        is_on = False
    if isinstance(pick, Exception):
        raise pick
    return {"controls": _count} if wanted is None else {"control": pick}


def _pick_of(widget: object) -> object:
    return widget._pick if type(widget) is Widget else None


def blank() -> Widget:
    return Widget()


def group(*children: object) -> Widget:
    return Widget(pick=next(filter(None, map(_pick_of, children)), None))


def count(describe: Callable[[], object]) -> Widget:
    """Stands for a control that is being made."""
    global _count
    _count += 1
    return Widget(pick=describe() if _count - 1 == _wanted else None)


def control(make: Callable[[], Widget]) -> Widget:
    """The conditions round it have yet to be asked, so its error counts only if they hold."""
    global _count
    number, _count = _count, _count + 1
    if number != _wanted:
        return blank()
    try:
        _count = number
        return make()
    except Exception as error:
        return Widget(pick=error)
    finally:
        _count = number + 1


def when(test: Callable[[], Any], make: Callable[[], object]) -> Widget:
    try:
        pick = _pick_of(make())
    except Exception:
        if test():
            raise
        return blank()
    return Widget(pick=pick if pick and test() else None)
