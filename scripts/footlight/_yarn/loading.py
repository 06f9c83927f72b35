"""Makes a game's Yarn files part of what its scripts declare."""

import json
import pickle
import sys
from collections.abc import Mapping

from .. import _loader
from .._declarations import declared
from . import lines
from .program import Program
from .running import Conversations


def _read(file: str, source: str, cast: Mapping[str, str]) -> lines.Reading:
    """The cache is the game's own, and holds its compiled scripts too."""
    name, inputs = f"{sys.version} {file}", json.dumps([source, cast]).encode()
    if _loader.cache and (kept := _loader.cache.read_cache(name, inputs)):
        reading: lines.Reading = pickle.loads(kept)
        return reading
    reading = lines.read(file, source, cast)
    if _loader.cache:
        _loader.cache.write_cache(name, inputs, pickle.dumps(reading))
    return reading


def load(
    dialogs: Mapping[str, str], cast: Mapping[str, str], items: list[str]
) -> list[dict[str, object]]:
    """Gives what keeps the game from loading."""
    reading = lines.join([_read(file, source, cast) for file, source in dialogs.items()])
    # A line that could not be read might have declared what others then seem to lack.
    if not reading.problems:
        program = Program(reading, cast, items)
        if not reading.problems:
            declared.converse = Conversations(program).converse
    declared.mistakes += reading.mistakes
    declared.warnings += reading.warnings
    return reading.problems
