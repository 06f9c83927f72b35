"""Ready-made screens. Each uses only what a game can, so to change one, copy its file."""

from .documents import Document, Papers
from .journal import Journal
from .keypad import Keypad
from .phone import Contact, Phone
from .shortcuts import Shortcuts
from .tiles import Tiles
from .travel_map import Destination, TravelMap
from .verb_coin import verb_coin

__all__ = [
    "Contact",
    "Destination",
    "Document",
    "Journal",
    "Keypad",
    "Papers",
    "Phone",
    "Shortcuts",
    "Tiles",
    "TravelMap",
    "verb_coin",
]
