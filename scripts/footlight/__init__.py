"""The scripting interface of Footlight, an engine for point-and-click adventures.

A game's scripts declare variables, handlers, dialogs and routines with the names below, and the
engine calls them. `docs/scripting.md` is the reference.
"""

from ._actors import Actor, Inventory, actor, player, translatable
from ._bridge import GameError
from ._declarations import migration, on, removed, renamed, routine
from ._dialogs import Dialog
from ._first_times import first_time
from ._game import data, game
from ._scenes import Scene, scene
from ._steps import Step
from ._variables import Variables

__all__ = [
    "Actor",
    "Dialog",
    "GameError",
    "Inventory",
    "Scene",
    "Step",
    "Variables",
    "actor",
    "data",
    "first_time",
    "game",
    "migration",
    "on",
    "player",
    "removed",
    "renamed",
    "routine",
    "scene",
    "translatable",
]
