"""Renders the inventory icons."""

from pathlib import Path

from mathutils import Vector
from PIL import Image

import layout
import props
import studio
from shapes import Model, new_file

SIZE = 192
# Item: its model, the point to look at, and the camera's offset from that point.
ICONS = {
    "oil": (props.can, Vector(layout.CAN) + Vector((0.04, 0, 0.17)), (0.15, -1.5, 0.45)),
    "matches": (props.matches, Vector((0.05, 0, 0)), (0.45, -0.68, 0.75)),
}


def build(game: Path, draft: bool) -> None:
    folder = game / "items"
    folder.mkdir(parents=True, exist_ok=True)
    for name, (builder, target, offset) in ICONS.items():
        new_file()
        studio.evening()
        model = Model(name)
        builder(model)
        studio.realise(model)
        studio.camera("icon", target + Vector(offset), target, 105)
        image = studio.render((2 * SIZE, 2 * SIZE), 4 if draft else 16, alpha=True)
        image.resize((SIZE, SIZE), Image.Resampling.LANCZOS).save(folder / f"{name}.png", optimize=True)
