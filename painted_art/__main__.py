from pathlib import Path

from . import hilltop, room

ROOT = Path(__file__).parent.parent

room.write(ROOT / "starter")
hilltop.write(ROOT / "examples/moon")
