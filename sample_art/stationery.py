"""Paints the interface's pictures: paper, the open notebook, an enamel panel and the lock's signs."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import emblems

PAPER, COVER, BRASS = "#f6ebd0", "#2f6a78", "#e0aa48"
# Shapes are drawn this many times too large, for smooth edges.
FINE = 3
Box = tuple[int, int, int, int]


def _rounded(size: tuple[int, int], box: Box, corner: int) -> Image.Image:
    mask = Image.new("L", (size[0] * FINE, size[1] * FINE))
    ImageDraw.Draw(mask).rounded_rectangle([side * FINE for side in box], corner * FINE, 255)
    return mask.resize(size, Image.Resampling.LANCZOS)


def _lay(picture: Image.Image, mask: Image.Image, color: str, shadow: int = 0, grain: float = 0.0) -> None:
    if shadow:
        soft = ImageChops.offset(mask, 0, shadow // 2).filter(ImageFilter.GaussianBlur(shadow))
        _lay(picture, soft.point(lambda v: v // 2), "#0c0a18")
    sheet = np.asarray(Image.new("RGB", picture.size, color), np.float64)
    sheet += np.random.default_rng(1).normal(0, grain, (*sheet.shape[:2], 1))
    layer = Image.fromarray(sheet.clip(0, 255).astype(np.uint8))
    layer.putalpha(mask)
    picture.alpha_composite(layer)


def _note() -> Image.Image:
    """A leaf of the notebook. Its middle is plain, since that is stretched."""
    picture = Image.new("RGBA", (128, 128))
    _lay(picture, _rounded(picture.size, (8, 6, 120, 117), 7), "#d8c49c", shadow=4)
    _lay(picture, _rounded(picture.size, (9, 7, 119, 114), 6), PAPER)
    return picture


def _panel() -> Image.Image:
    """Like the sign on the quay."""
    picture = Image.new("RGBA", (144, 144))
    for inset, color in ((1, "#101830"), (3, "#1a2848"), (8, BRASS), (10, "#1a2848")):
        _lay(picture, _rounded(picture.size, (inset, inset, 144 - inset, 144 - inset), 22 - inset), color)
    return picture


def _spread() -> Image.Image:
    picture = Image.new("RGBA", (1500, 940))
    _lay(picture, _rounded(picture.size, (20, 14, 1480, 912), 28), COVER, shadow=10, grain=3)
    for leaf, color in ((12, "#cdb990"), (6, "#e4d5b0"), (0, PAPER)):
        _lay(
            picture,
            _rounded(picture.size, (60 - leaf, 40, 1440 + leaf, 880 + leaf // 2), 12),
            color,
            grain=1.6,
        )
    gutter = np.zeros((940, 1500))
    gutter[40:886] = 120 * np.exp(-np.abs(np.arange(1500) - 750) / 22)
    _lay(picture, Image.fromarray(gutter.astype(np.uint8)), "#5c4428")
    ribbon = Image.new("L", picture.size)
    ImageDraw.Draw(ribbon).polygon([(742, 30), (766, 30), (776, 930), (762, 916), (750, 932)], 255)
    _lay(picture, ribbon.filter(ImageFilter.GaussianBlur(0.7)), "#c8402e", shadow=3)
    return picture


def _sign(outline: emblems.Outline) -> Image.Image:
    side = 200
    mask = Image.new("L", (side * FINE,) * 2)
    ImageDraw.Draw(mask).polygon([((100 + 84 * x) * FINE, (100 - 84 * y) * FINE) for x, y in outline], 255)
    mask = mask.resize((side, side), Image.Resampling.LANCZOS)
    picture = Image.new("RGBA", mask.size)
    _lay(picture, ImageChops.offset(mask, -2, 4), "#a8782c", shadow=5)
    _lay(picture, mask, "#ffe29a", grain=2)
    return picture


def build(game: Path, _draft: bool) -> None:
    folder = game / "interface"
    folder.mkdir(exist_ok=True)
    signs = {name: _sign(outline) for name, outline in emblems.OUTLINES.items()}
    for name, picture in ({"note": _note(), "panel": _panel()} | signs).items():
        picture.save(folder / f"{name}.png", optimize=True)
    Image.open(game / "notebook" / "shining.webp").reduce(2).save(folder / "sketch.webp", quality=88)
    _spread().save(folder / "spread.webp", quality=88)
