"""What an export is asked to do, and how it answers."""

from dataclasses import dataclass
from pathlib import Path

PARTS = ("set", "hotspots", "pictures")


class ExportError(Exception):
    """Something in the .blend that its author must change. The message says what."""


@dataclass(frozen=True)
class Job:
    folder: Path
    is_draft: bool = False
    parts: tuple[str, ...] = PARTS
    # The cameras to render. With none, all are.
    shots: tuple[str, ...] = ()
    # The file to export. With none, it is the open one as it now stands.
    blend: Path | None = None

    @property
    def is_full(self) -> bool:
        return not self.shots and set(self.parts) == set(PARTS)


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    doing: str
