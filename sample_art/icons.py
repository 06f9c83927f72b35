"""Renders the inventory's icons and the speakers' portraits."""

from pathlib import Path

from mathutils import Vector
from PIL import Image

import items
import props
import studio
from figures import FACE, KEEPER, WREN
from shapes import ZERO, Model, Point, new_file
from stage import Builder

SIZE, PORTRAIT = 192, 320
# Item: its model, and how it is turned.
ICONS: dict[str, tuple[Builder, Point]] = {
    "oil": (props.can, ZERO),
    "matches": (props.matches, (28, 0, -25)),
    "boathook": (lambda m: items.boathook(m, 0.5), (0, 42, 0)),
    "herring": (items.herring, (0, 55, 0)),
    "crank": (items.crank, (0, 10, 0)),
    "driftwood": (items.driftwood, (20, -15, 0)),
    "concertina": (items.concertina, (0, -12, -32)),
    "jar": (items.jar, ZERO),
    "candle": (items.candle, ZERO),
    "storm_jar": (items.storm_jar, ZERO),
    "flame": (items.flame, ZERO),
    "cosy": (items.cosy, ZERO),
    "cake": (items.cake, (10, 0, 0)),
    "tea": (items.tea, (10, 0, 0)),
}


def _photograph(model: Model, target: Point, width: float, size: int, is_draft: bool) -> Image.Image:
    studio.evening()
    studio.realise(model)
    camera = studio.camera("icon", Vector(target) + Vector((0.4, -4, 0.9)), target, 50)
    camera.data.type, camera.data.ortho_scale = "ORTHO", width
    return studio.render((size * 3 // 2,) * 2, is_draft, alpha=True).resize(
        (size, size), Image.Resampling.LANCZOS
    )


def build(game: Path, is_draft: bool) -> None:
    for name, (builder, turn) in ICONS.items():
        new_file()
        model = Model(name)
        with model.at(ZERO, turn):
            builder(model)
        axes = list(zip(*(point for piece in model.pieces for point in piece.points), strict=True))
        centre = [(min(axis) + max(axis)) / 2 for axis in axes]
        width = 1.22 * max(max(axis) - min(axis) for axis in axes)
        _photograph(model, centre, width, SIZE, is_draft).save(game / "items" / f"{name}.png", optimize=True)
    for figure, ground in ((WREN, "#38607c"), (KEEPER, "#3c4478")):
        new_file()
        model = Model(figure.name)
        with model.at(ZERO, (-10, 0, 18)):
            figure.dress(model, figure)
        face = _photograph(model, (-0.05, 0.18, FACE), 0.62, PORTRAIT, is_draft)
        portrait = Image.alpha_composite(Image.new("RGBA", face.size, ground), face).convert("RGB")
        portrait.save(game / "characters" / f"{figure.name}.jpg", quality=92)
