"""The scripting interface of Footlight, an engine for point-and-click adventures.

A game's scripts declare variables, handlers, dialogs and routines with the names below, and the
engine calls them. `docs/scripting.md` is the reference.
"""

from . import interface, ui
from ._actors import Actor, Inventory, actor, player, translatable
from ._bridge import GameError
from ._declarations import (
    Goal,
    achievement_hook,
    command,
    migration,
    on,
    removed,
    renamed,
    routine,
    verb,
)
from ._dialogs import Dialog
from ._first_times import first_time
from ._game import data, game
from ._scenes import Scene, scene
from ._screens import Screen
from ._steps import Step
from ._variables import Profile, Variables, yarn

__all__ = [
    "Actor",
    "Dialog",
    "GameError",
    "Goal",
    "Inventory",
    "Profile",
    "Scene",
    "Screen",
    "Step",
    "Variables",
    "achievement_hook",
    "actor",
    "command",
    "data",
    "first_time",
    "game",
    "interface",
    "migration",
    "on",
    "player",
    "removed",
    "renamed",
    "routine",
    "scene",
    "translatable",
    "ui",
    "verb",
    "yarn",
]
