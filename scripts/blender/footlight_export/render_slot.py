"""Keeps the export's renders out of any slot of the Render Result that holds one of the
artist's.
"""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from .console import quiet
from .pixels import use_png
from .settings import borrowed

# A script cannot empty a slot. What an export leaves in one is remembered, so that the next can
# reuse it.
_leftovers: set[bytes] = set()


def _fingerprint(image: Any) -> bytes | None:
    """None if the active slot is empty. Saving a render is the only way that a script can see into
    it.
    """
    with borrowed() as change, tempfile.TemporaryDirectory() as folder, quiet():
        use_png(change)
        try:
            image.save_render(str(Path(folder) / "slot.png"))
        except RuntimeError:
            return None
        return hashlib.sha256(
            b"".join(file.read_bytes() for file in sorted(Path(folder).iterdir()))
        ).digest()


def _choose_spare_slot(image: Any) -> None:
    slots = image.render_slots
    # Artists fill slots from the first.
    for index in reversed(range(len(slots))):
        slots.active_index = index
        fingerprint = _fingerprint(image)
        if fingerprint is None or fingerprint in _leftovers:
            return
    slots.new(name="Footlight")
    slots.active_index = len(slots) - 1


@contextmanager
def spare_render_slot() -> Iterator[None]:
    """A finished render that has not been saved exists nowhere but in its slot."""
    image = next((image for image in bpy.data.images if image.type == "RENDER_RESULT"), None)
    if image is None:
        yield
        return

    with borrowed() as change:
        change.remember(image.render_slots, "active_index")
        _choose_spare_slot(image)
        try:
            yield
        finally:
            if (fingerprint := _fingerprint(image)) is not None:
                _leftovers.add(fingerprint)
