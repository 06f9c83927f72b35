"""A picture that shapes are painted on, and the files that a game wants of it."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from .shapes import EVERYTHING, HEIGHT, WIDTH, Box, Point, Shape, Values

# A colour such as "#ffb060", its three values from 0 to 1, or what gives those for a box.
Paint = str | Values | Callable[[Box], Values]


def rgb(color: str) -> Values:
    return np.array(ImageColor.getrgb(color), np.float32) / 255


def mix(first: str, second: str, share: float) -> Values:
    return rgb(first) + (rgb(second) - rgb(first)) * np.float32(min(max(share, 0), 1))


def gradient(start: Point, end: Point, *colors: str) -> Paint:
    """The colours are spread evenly from one point to the other."""
    (x, y), (across, down) = start, np.subtract(end, start)
    stops, channels = np.linspace(0, 1, len(colors)), np.array([rgb(it) for it in colors]).T

    def paint(box: Box) -> Values:
        rows, columns = np.ogrid[box[1] : box[3], box[0] : box[2]]
        share = ((columns - x) * across + (rows - y) * down) / (across**2 + down**2)
        return np.dstack([np.interp(share, stops, it) for it in channels]).astype(np.float32)

    return paint


def noise(seed: int, across: int, down: int) -> Values:
    """Smooth values round 0 over the whole picture, in blotches of that many pixels."""
    coarse = np.random.default_rng(seed).normal(size=(HEIGHT // down + 2, WIDTH // across + 2))
    blotches = Image.fromarray(coarse.astype(np.float32))
    return np.asarray(blotches.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))


@cache
def _paper() -> Values:
    tooth = 0.009 * noise(1, 2, 2) + 0.007 * noise(2, 9, 5) + 0.009 * noise(3, 70, 45)
    return np.asarray(1 + tooth[..., None], np.float32)


class Canvas:
    def __init__(self) -> None:
        self.colors = np.zeros((HEIGHT, WIDTH, 3), np.float32)
        # How much of each pixel has been painted since `begin_object`.
        self._cover = np.zeros((HEIGHT, WIDTH, 1), np.float32)

    def _parts(
        self, shape: Shape, paint: Paint, amount: float
    ) -> tuple[tuple[slice, slice], Values, Values]:
        left, top, right, bottom = np.clip(shape.box, 0, (WIDTH, HEIGHT) * 2).tolist()
        box = left, top, right, bottom
        color = rgb(paint) if isinstance(paint, str) else paint(box) if callable(paint) else paint
        cover = shape.within(box)[..., None] * np.float32(amount)
        return (slice(top, bottom), slice(left, right)), color, cover

    def fill(self, shape: Shape, paint: Paint, amount: float = 1) -> Shape:
        where, color, cover = self._parts(shape, paint, amount)
        self.colors[where] += (color - self.colors[where]) * cover
        self._cover[where] += (1 - self._cover[where]) * cover
        return shape

    def shade(self, shape: Shape, paint: Paint, amount: float = 1) -> None:
        where, color, cover = self._parts(shape, paint, amount)
        self.colors[where] *= 1 + (color - 1) * cover

    def light(self, shape: Shape, paint: Paint, amount: float = 1) -> None:
        """Brightens what is there, as light that falls on it does."""
        where, color, cover = self._parts(shape, paint, amount)
        self.colors[where] += (self.colors[where] + 0.08) * color * cover

    def haze(self, shape: Shape, paint: Paint, amount: float = 1) -> None:
        """Veils what is there, as light in the air does."""
        where, color, cover = self._parts(shape, paint, amount)
        self.colors[where] += np.maximum(1 - self.colors[where], 0) * color * cover

    def begin_object(self) -> None:
        self._cover[:] = 0

    def end_object(self) -> Shape:
        """Gives the shape of all that was filled since `begin_object`."""
        return Shape(0, 0, self._cover[..., 0].copy())

    def image(self) -> Image.Image:
        return Image.fromarray((np.clip(self.colors * _paper(), 0, 1) * 255).astype(np.uint8))

    def save(self, file: Path) -> None:
        self.image().save(file, quality=90, subsampling=0, optimize=True)

    def save_part(self, shape: Shape, box: Box, file: Path) -> None:
        """The corner of `box` is the layer's `at` in scene.toml."""
        part = np.dstack([np.asarray(self.image().crop(box)), shape.within(box) * 255]).astype(
            np.uint8
        )
        part[part[..., 3] == 0] = 0
        Image.fromarray(part).save(file, optimize=True)

    def save_change(self, before: "Canvas", box: Box, file: Path) -> None:
        """Saves only what differs from another picture."""
        differs = np.abs(self.colors - before.colors).max(axis=2) > 0.004
        self.save_part(Shape(0, 0, differs.astype(np.float32)), box, file)


def save_flat(colors: Mapping[str, Shape], file: Path) -> None:
    """Paints each shape in its colour on black, with hard edges: a floor, or hotspots."""
    pixels = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    for color, shape in colors.items():
        pixels[shape.within(EVERYTHING.box) > 0.5] = ImageColor.getrgb(color)
    Image.fromarray(pixels).save(file, optimize=True)


def save_icon(draw: Callable[[Canvas], None], file: Path) -> None:
    """`draw` paints within the first 192 pixels across and down."""
    canvas, box = Canvas(), (0, 0, 192, 192)
    draw(canvas)
    cover = canvas.end_object().within(box)[..., None]
    colors = np.clip(canvas.colors[:192, :192] / np.maximum(cover, 1e-3), 0, 1)
    file.parent.mkdir(exist_ok=True)
    Image.fromarray((np.dstack([colors, cover]) * 255).astype(np.uint8)).save(file, optimize=True)
