"""The drawings in Wren's notebook: ink over a wash, each with a mask in the order that it is
drawn.
"""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import emblems

Line = Sequence[tuple[float, float]]
SIZE, FINE = (680, 860), 2
INK, RED, GOLD, BLUE, GREEN, SKIN, GREY = (
    "#2a2440",
    "#d9603c",
    "#f4c040",
    "#4c84b4",
    "#6c9c68",
    "#f4bf98",
    "#9890a8",
)


class Sketch:
    """Shapes from the back to the front. Each hides what is behind it."""

    def __init__(self) -> None:
        self.shapes: list[tuple[Line, str, bool]] = []

    def line(self, *points: tuple[float, float]) -> None:
        self.shapes.append((points, "", True))

    def shape(self, color: str, points: Line, is_inked: bool = True) -> None:
        self.shapes.append(([*points, points[0]], color, is_inked))

    def oval(
        self, color: str, x: float, y: float, across: float, down: float = 0, is_inked: bool = True
    ) -> None:
        angles = (math.tau * i / 28 for i in range(28))
        self.shape(
            color, [(x + across * math.cos(a), y + (down or across) * math.sin(a)) for a in angles], is_inked
        )

    def emblem(self, name: str, x: float, y: float, size: float, color: str = GOLD) -> None:
        self.shape(color, [(x + a * size, y - b * size) for a, b in emblems.OUTLINES[name]])

    def save(self, folder: Path, name: str) -> None:
        size = (SIZE[0] * FINE, SIZE[1] * FINE)
        wash, ink, order = (
            Image.new("RGBA", size, "#ffffff00"),
            Image.new("L", size),
            Image.new("L", size, 255),
        )
        chance = random.Random(name)
        for i, (points, color, is_inked) in enumerate(self.shapes):
            path = [
                (FINE * x + chance.uniform(-1.5, 1.5), FINE * y + chance.uniform(-1.5, 1.5))
                for x, y in points
            ]
            when = round(240 * i / len(self.shapes))
            if color:
                ImageDraw.Draw(wash).polygon([(x + 5, y + 4) for x, y in path], color)
                ImageDraw.Draw(ink).polygon(path, 0)
                ImageDraw.Draw(order).polygon(path, when)
            if is_inked:
                ImageDraw.Draw(ink).line(path, 255, 7, "curve")
            ImageDraw.Draw(order).line(path, when, 22, "curve")
        grain = np.random.default_rng(1).uniform(175, 240, (44, 34)).astype(np.uint8)
        blotches = Image.fromarray(grain).resize(size, Image.Resampling.BICUBIC)
        wash.putalpha(ImageChops.multiply(wash.getchannel("A").filter(ImageFilter.GaussianBlur(2)), blotches))
        lines = Image.new("RGBA", size, INK)
        lines.putalpha(ink)
        Image.alpha_composite(wash, lines).resize(SIZE, Image.Resampling.LANCZOS).save(
            folder / f"{name}.webp", quality=88
        )
        order.resize(SIZE).save(folder / f"{name}.order.png", optimize=True)


def _sea(s: Sketch, top: float) -> None:
    def wave(y: float, left: int, right: int) -> list[tuple[float, float]]:
        return [(x, y - 11 * abs(math.sin(x / 22 + y))) for x in range(left, right, 6)]

    s.shape("#8cb8d0", [*wave(top, 30, 650), (625, top + 130), (350, top + 165), (60, top + 135)], False)
    for y, left, right in ((0, 30, 650), (55, 90, 300), (70, 390, 600), (115, 230, 460)):
        s.line(*wave(top + y, left, right))


def _tower(s: Sketch, x: float, foot: float, k: float, lamp: str) -> None:
    s.oval(GREY, x, foot + 22 * k, 135 * k, 52 * k)
    for i in range(5):
        low, high, y = (62 - 5 * i) * k, (57 - 5 * i) * k, foot - 62 * i * k
        s.shape(
            RED if i % 2 else "#fffaf0",
            [(x - low, y), (x + low, y), (x + high, y - 62 * k), (x - high, y - 62 * k)],
        )
    for color, points in (
        (lamp, [(-30, 310), (30, 310), (30, 375), (-30, 375)]),
        (GREEN, [(-44, 375), (44, 375), (22, 408), (0, 422), (-22, 408)]),
        (GREEN, [(-56, 304), (56, 304), (56, 320), (-56, 320)]),
        (BLUE, [(-16, 0), (16, 0), (16, 36), (0, 48), (-16, 36)]),
    ):
        s.shape(color, [(x + a * k, foot - b * k) for a, b in points])


def crossing(s: Sketch) -> None:
    s.emblem("moon", 130, 130, 62)
    for x, y, size in ((300, 80, 17), (420, 160, 12), (590, 90, 19), (70, 290, 12)):
        s.emblem("star", x, y, size)
    _tower(s, 540, 590, 0.8, "#50507c")
    s.line((280, 600), (280, 215))
    s.shape(RED, [(280, 215), (335, 228), (280, 243)])
    for i in range(5):
        y, next_y = 245 + 58 * i, 303 + 58 * i
        s.shape(
            "#fffaf0" if i % 2 else RED,
            [(272, y), (272, next_y), (272 - 40 * (i + 1), next_y), (272 - 40 * i, y)],
        )
    for x, coat, hat in ((335, GOLD, GREEN), (140, BLUE, "#fffaf0")):
        s.oval(coat, x, 598, 27, 32)
        s.oval(SKIN, x, 560, 19)
        s.oval(hat, x, 544, 24, 9)
    s.shape("#fffaf0", [(65, 590), (410, 580), (385, 640), (340, 680), (120, 680), (85, 645)])
    s.shape(BLUE, [(65, 590), (410, 580), (400, 606), (73, 614)])
    _sea(s, 665)


def shining(s: Sketch) -> None:
    for side in (-1, 1):
        s.shape(
            "#fbe088",
            [(340, 205), (340 + side * 320, 105), (340 + side * 305, 205), (340 + side * 320, 295)],
            False,
        )
    for x, y, size in ((110, 50, 16), (560, 45, 13), (90, 400, 14), (600, 390, 18)):
        s.emblem("star", x, y, size)
    _tower(s, 340, 635, 1.25, GOLD)
    _sea(s, 680)


def teatime(s: Sketch) -> None:
    s.oval("#f4d8c0", 340, 690, 310, 85, False)
    turns = [math.pi * i / 24 for i in range(25)]
    for side, color in ((-1, BLUE), (1, "#c4608c")):
        x = 340 + side * 135
        s.oval("#fffaf0", x, 690, 125, 28)
        s.oval(color, x + side * 100, 585, 46)
        s.oval("#fffaf0", x + side * 100, 585, 25)
        s.shape(
            color,
            [(x + 98 * math.cos(a), 530 + 160 * math.sin(a) ** 0.6) for a in turns[:-1]] + [(x - 98, 530)],
        )
        s.oval("#b87440", x, 530, 98, 22)
        s.emblem("fish" if side < 0 else "star", x, 615, 38, "#fffaf0")
    heart = [
        (
            170 * math.sin(a) ** 3,
            240 - 11 * (13 * math.cos(a) - 5 * math.cos(2 * a) - 2 * math.cos(3 * a) - math.cos(4 * a)),
        )
        for a in turns
    ]
    for x in (175, 235, 445, 505):
        s.line(*((x + 12 * math.sin(i / 2) + (340 - x) * i * i / 1100, 490 - 7 * i) for i in range(16)))
    s.shape("#f8d0c8", [(340 + side * x * 0.8, y * 0.8 + 40) for side in (1, -1) for x, y in heart[::side]])


def _person(s: Sketch, x: float, k: float, coat: str, hat: str, side: int) -> None:
    """On the quay, in a red scarf, with an arm round whoever is to that side."""

    def at(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(x + a * k * side, 730 - b * k) for a, b in points]

    for leg in (-18, 18):
        s.shape(GREY, at((leg - 11, 0), (leg + 15, 0), (leg + 11, 80), (leg - 11, 80)))
    s.shape(coat, at((-52, 70), (52, 70), (34, 205), (-34, 205)))
    s.shape(RED, at((-30, 205), (-92, 190), (-84, 165), (-24, 190), (36, 192), (34, 215), (-30, 215)))
    s.oval(SKIN, x + 6 * k * side, 730 - 250 * k, 44 * k)
    s.oval(hat, x + 2 * k * side, 730 - 288 * k, 52 * k, 18 * k)
    for eye in (0, 26):
        s.line(*at((eye - 7, 252), (eye, 258), (eye + 7, 252)))
    s.line(*at((2, 234), (8, 227), (18, 227), (25, 234)))


def welcome(s: Sketch) -> None:
    s.oval("#fbe088", 130, 190, 125, is_inked=False)
    for x, y, size in ((380, 70, 17), (520, 150, 12), (610, 60, 19)):
        s.emblem("star", x, y, size)
    s.oval("#d8d0dc", 340, 735, 310, 45, False)
    s.shape(GREEN, [(112, 735), (148, 735), (137, 245), (123, 245)])
    s.shape(GOLD, [(102, 245), (158, 245), (175, 150), (85, 150)])
    s.shape(GREEN, [(74, 150), (186, 150), (130, 98)])
    _person(s, 455, 1.42, BLUE, "#fffaf0", -1)
    _person(s, 345, 1.08, GOLD, GREEN, 1)
    for color, arm, hand in (
        (BLUE, [(450, 470), (462, 505), (330, 590), (318, 560)], (312, 580)),
        (GOLD, [(350, 590), (345, 615), (470, 625), (472, 600)], (480, 612)),
    ):
        s.shape(color, arm)
        s.oval(SKIN, *hand, 17)


def build(game: Path, _draft: bool) -> None:
    (game / "notebook").mkdir(exist_ok=True)
    for draw in (crossing, shining, teatime, welcome):
        sketch = Sketch()
        draw(sketch)
        sketch.save(game / "notebook", draw.__name__)
