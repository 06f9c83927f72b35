"""Small games as authors write them, each with the verdict that is true of it.

Each module has several spellings of one kind of puzzle, and then traps: games that look the same,
but where a reduction that is only nearly right gives a false verdict.
"""

from . import (
    counters,
    inventories,
    keypads,
    lights,
    partners,
    raising,
    scores,
    shops,
    tiles,
    values,
)

KINDS = counters, scores, keypads, tiles, lights, shops, inventories, partners, values, raising
CASES = [case for kind in KINDS for case in kind.CASES]
