"""Shapes with smooth edges, in the pixels of a 1920x1080 picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

WIDTH, HEIGHT = 1920, 1080
# Samples along each side of a pixel.
FINE = 3

Point = tuple[float, float]
Box = tuple[int, int, int, int]
Values = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Shape:
    """How much of each pixel is covered, within a box whose corner is at `left` and `top`."""

    left: int
    top: int
    cover: Values

    @property
    def box(self) -> Box:
        height, width = self.cover.shape
        return self.left, self.top, self.left + width, self.top + height

    def within(self, box: Box) -> Values:
        left, top, right, bottom = box
        inside = (left - self.left, top - self.top, right - self.left, bottom - self.top)
        return np.asarray(Image.fromarray(self.cover).crop(inside))

    def __or__(self, other: "Shape") -> "Shape":
        a, b = self.box, other.box
        box = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
        return Shape(box[0], box[1], np.maximum(self.within(box), other.within(box)))

    def __and__(self, other: "Shape") -> "Shape":
        return Shape(self.left, self.top, self.cover * other.within(self.box))

    def __sub__(self, other: "Shape") -> "Shape":
        return Shape(self.left, self.top, self.cover * (1 - other.within(self.box)))

    def moved(self, right: int, down: int) -> "Shape":
        return Shape(self.left + right, self.top + down, self.cover)

    def blurred(self, radius: float) -> "Shape":
        margin = math.ceil(3 * radius)
        levels = Image.fromarray((np.pad(self.cover, margin) * 255).astype(np.uint8))
        cover = np.asarray(levels.filter(ImageFilter.GaussianBlur(radius)), np.float32) / 255
        return Shape(self.left - margin, self.top - margin, cover)

    def rim(self, right: int, down: int) -> "Shape":
        """The edge that faces a light which lies that way."""
        return self - self.moved(-right, -down)


def _drawn(
    points: Sequence[Point], margin: float, draw: Callable[[ImageDraw.ImageDraw, list[Point]], None]
) -> Shape:
    left, top = (math.floor(min(values) - margin) for values in zip(*points, strict=True))
    right, bottom = (math.ceil(max(values) + margin) for values in zip(*points, strict=True))
    fine = Image.new("L", ((right - left) * FINE, (bottom - top) * FINE))
    draw(ImageDraw.Draw(fine), [((x - left) * FINE, (y - top) * FINE) for x, y in points])
    return Shape(left, top, np.asarray(fine.reduce(FINE), np.float32) / 255)


def polygon(*points: Point) -> Shape:
    return _drawn(points, 1, lambda pen, fine: pen.polygon(fine, fill=255))


def rectangle(left: float, top: float, right: float, bottom: float, corner: float = 0) -> Shape:
    def draw(pen: ImageDraw.ImageDraw, fine: list[Point]) -> None:
        pen.rounded_rectangle([round(n) for point in fine for n in point], corner * FINE, fill=255)

    return _drawn([(left, top), (right, bottom)], 1, draw)


def line(width: float, *points: Point) -> Shape:
    def draw(pen: ImageDraw.ImageDraw, fine: list[Point]) -> None:
        pen.line(fine, fill=255, width=max(1, round(width * FINE)))
        for point in fine:
            pen.circle(point, width * FINE / 2, fill=255)

    return _drawn(points, width + 1, draw)


def arc(x: float, y: float, across: float, down: float, start: float, end: float) -> list[Point]:
    """Points on an ellipse with those radii. Degrees go clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 48))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def ellipse(x: float, y: float, across: float, down: float | None = None) -> Shape:
    return polygon(*arc(x, y, across, down or across, 0, 360))


def arch(left: float, top: float, right: float, bottom: float) -> Shape:
    radius = (right - left) / 2
    head = arc(left + radius, top + radius, radius, radius, 180, 360)
    return polygon(*head, (right, bottom), (left, bottom))


def curve(*points: Point) -> list[Point]:
    """Rounds the corners of a path, and keeps its ends."""
    path = np.array(points, float)
    for _ in range(3):
        cuts = [0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]]
        path = np.vstack([path[:1], np.stack(cuts, 1).reshape(-1, 2), path[-1:]])
    return [(x, y) for x, y in path]


def tapered(start: float, end: float, *points: Point) -> Shape:
    """A curved stroke whose width goes from `start` to `end`, as a branch's does."""
    path = np.array(curve(*points))
    along = np.gradient(path, axis=0)
    aside = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
    aside *= np.linspace(start, end, len(path))[:, None] / 2
    return polygon(*((x, y) for x, y in np.vstack([path + aside, (path - aside)[::-1]])))


def leaf(x: float, y: float, length: float, degrees: float, width: float = 0.25) -> Shape:
    """It grows from the point. `width` is half its breadth, as a share of its length."""
    along = np.linspace(0, 1, 17)
    half = along + 1j * width * np.sin(along * math.pi)
    outline = np.concatenate([half, half[::-1].conj()]) * length * np.exp(1j * np.radians(degrees))
    return polygon(*((x + point.real, y + point.imag) for point in outline))


def glow(x: float, y: float, across: float, down: float | None = None) -> Shape:
    """Full at the point, and fading to nothing at those radii."""
    wide, tall = round(across), round(down or across)
    rows, columns = np.ogrid[-tall:tall, -wide:wide]
    nearness = np.clip(1 - np.hypot(columns / wide, rows / tall), 0, 1)
    return Shape(round(x) - wide, round(y) - tall, (nearness**2).astype(np.float32))


EVERYTHING = Shape(0, 0, np.ones((HEIGHT, WIDTH), np.float32))
