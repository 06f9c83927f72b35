"""What the solver needs to know of compiled code."""

import dis
import functools
from types import CodeType


@functools.cache
def increments(code: CodeType) -> frozenset[int]:
    """Where the code gets an attribute only to add a constant or a name to it, as in `Story.score += 5`."""
    steps = list(dis.get_instructions(code))
    return frozenset(
        get.offset
        for get, amount, add, swap, put in zip(*(steps[skip:] for skip in range(5)), strict=False)
        if (get.opname, swap.opname, put.opname, get.argval)
        == ("LOAD_ATTR", "SWAP", "STORE_ATTR", put.argval)
        and amount.opname.startswith(
            ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF")
        )
        and add.argrepr in ("+=", "-=")
    )
