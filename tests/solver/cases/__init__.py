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

# These take more than a few seconds.
SLOW = [
    "keypad-choose",
    "lights-3x3-mask-blows-when-all-lit",
    "lights-4x4-bools-latch",
    "lights-4x4-bools-unsolvable",
    "lights-4x4-string-door",
    "lights-5x5-bools-latch",
    "lights-5x5-string-latch",
    "tiles-2x3-prised-at-will",
    "tiles-2x3-prised-once",
    "tiles-3x3-ints",
    "tiles-3x3-panel-hidden",
    "tiles-3x3-panel-comes-back",
    "inventory-sorted",
    "inventory-put-back",
    "partners-together-8",
    "partners-hatch-8",
    "partners-hatch-too-small-8",
]
# These are past the limits that docs/solver.md gives. The solver may give up, but not be wrong.
OUT_OF_REACH = [
    "tries-copied-elsewhere",
    "riddle-local-count",
    "riddle-judged-afterwards",
    "score-gate-can-be-passed",
    "score-rank-missing",
    "tiles-3x3-prised-once",
    "tiles-3x3-prised-at-will",
    "value-json-speaks",
    "value-json-opens",
    "value-last-digit",
    "value-length-of-text",
]
