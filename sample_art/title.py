"""Gannet Rock from the sea. One render gives the title picture, the icon, and the film of the
light.
"""

import math
from pathlib import Path
from random import choice, uniform

import numpy as np
from PIL import Image, ImageChops, ImageDraw

import ferry
import seascape
import sounds
import stage
import studio
import theora
import tower
from buildings import COBBLES, DARK_WOOD, IRON, TIMBER
from kit import ROPE, boulder, flowers, pile, shrub
from shapes import Model, polar, sag

ROCK, SCALE = (2.5, 3.0, 0.0), 0.3
SUMMIT = 0.95
FLAME = (ROCK[0] + 0.45, ROCK[1], SUMMIT + SCALE * (tower.HEIGHT + tower.LAMP_HEIGHT))
FILM_SIZE, SECONDS = (1280, 720), 8.5
SKY = [
    (-1, "#e89890"),
    (0.1, "#d88898"),
    (0.8, "#8c68a4"),
    (2.2, "#48488c"),
    (4.5, "#242c64"),
    (12, "#283468"),
]


def distance(m: Model) -> None:
    seascape.stars(m, 15, 11, 1.6, 8, 260)
    seascape.far_town(m, (-6.2, 14.7, 0), 2.6, "#443c70")
    seascape.moon(m, (9.2, 14.9, 3.1), 0.55)
    for x, z, size in ((9.7, 2.55, 1.0), (0.2, 1.7, 1.0), (8.1, 1.2, 0.7)):
        seascape.cloud(m, (x, 14.7, z), size, "#9888bc", "#7468a4")


def _jetty(m: Model) -> None:
    """It runs out to the left from the foot of the steps, and is built at its full size."""
    with m.at((-1.1, -2.0, 0.17), (0, 0, 14), SCALE), m.detail():
        for i in range(26):
            m.box((-i * 0.24, uniform(-0.04, 0.04), 0), (0.22, 1.6, 0.08), choice(TIMBER))
        m.box((-3.0, -0.72, -0.12), (6.1, 0.1, 0.18), DARK_WOOD)
        for x in (-0.5, -2.3, -4.1, -5.9):
            for y in (-0.85, 0.85):
                pile(m, (x, y, -0.8), 1.35, 0.12)


def rock(m: Model) -> None:
    with m.at(ROCK):
        for reach, z, count, size in ((2.0, 0.0, 24, 0.36), (1.6, 0.28, 18, 0.42), (1.25, 0.56, 15, 0.38)):
            for i in range(count):
                x, y, _ = polar(reach + uniform(-0.12, 0.12), 360 * i / count)
                boulder(m, (x, y * 0.75, z), (size * uniform(0.8, 1.2), size, size * uniform(0.75, 1.15)))
        m.blob((0, 0, SUMMIT - 0.1), (1.45, 1.08, 0.17), "#6f9650", "turf", sides=28)
        for i in range(9):
            m.box(
                (-0.55 - i * 0.09, -0.95 - i * 0.11, SUMMIT - 0.06 - i * 0.1),
                (0.4, 0.3, 0.14),
                choice(COBBLES),
                "stone",
                (0, 0, -35),
            )
        for x, y, size, blooms in (
            (1.1, -0.3, 0.22, "#f7d060"),
            (-1.15, -0.1, 0.18, "#f28aa0"),
            (0.05, -0.65, 0.13, "#a88ae0"),
        ):
            shrub(m, (x, y, SUMMIT + 0.08), size, blooms)
        for _ in range(14):
            flowers(m, (uniform(-0.3, 1.0), uniform(-0.85, -0.6), SUMMIT - 0.02), "#f59ac0", 0.08, 2)
        with m.at((0.45, 0, SUMMIT), scale=SCALE):
            tower.whole(m)
        with m.at((-0.45, -0.4, SUMMIT + 0.08), scale=SCALE):
            tower.cottage(m)
            with m.at((0.25, -0.02, 0)):
                tower.doorway(m)
                tower.door_leaf(m, ["#3c78b4"])
        _jetty(m)


def mooring(m: Model) -> None:
    with m.at((-0.1, -0.8, 0), (3, -2, 16), 0.52):
        ferry.boat(m)
        m.cord([(1.31, 0, 0.9), (1.31, 0, 1.35), (1.42, 0, 1.45), (1.52, 0, 1.38)], 0.018, IRON)
    m.cord(sag((0.54, -0.62, 0.38), (1.32, 0.72, 0.28), 0.14), 0.01, ROPE)


def _light(size: tuple[int, int], at: tuple[float, float], turn: float) -> Image.Image:
    """The lamp's glow, and its two beams when the lens has turned by `turn` radians from
    side-on.
    """
    ys, xs = np.mgrid[: size[1], : size[0]].astype(np.float32)
    x, y = (xs - at[0]) / size[0], (ys - at[1]) / size[0]
    near = np.hypot(x, y)
    side, facing = abs(math.cos(turn)) + 0.02, abs(math.sin(turn))
    along = np.abs(x) / side
    beams = np.exp(-(((y / (0.011 + 0.085 * along)) ** 2) ** 1.5)) * np.exp(-along * 3.6) * 0.62
    glow = 1.5 * np.exp(-((near / 0.022) ** 2)) + (0.42 + 0.5 * facing**8) * np.exp(
        -near / (0.05 + 0.1 * facing**8)
    )
    light = (beams + glow)[..., None] * np.array([255, 200, 105], np.float32)
    return Image.fromarray(np.clip(light, 0, 255).astype(np.uint8))


def _frame(dark: Image.Image, at: tuple[float, float], time: float) -> Image.Image:
    width, height = dark.size
    keep = 0.62 + 0.38 * theora.ease(time, 1.2, 5.5)
    left, top = at[0] * (1 - keep), at[1] * (1 - keep)
    view = dark.resize(
        FILM_SIZE, Image.Resampling.BICUBIC, (left, top, left + width * keep, top + height * keep)
    )
    small = (FILM_SIZE[0] // 2, FILM_SIZE[1] // 2)
    light = _light(small, (at[0] * small[0] / width, at[1] * small[1] / height), (time - 0.6) * 0.95)
    lit = ImageChops.screen(view, light.resize(FILM_SIZE))
    fade = theora.ease(time, 0, 0.5) * (1 - theora.ease(time, SECONDS - 0.7, 0.7))
    return lit.point(lambda v: v * fade)


def _icon(picture: Image.Image, at: tuple[float, float]) -> Image.Image:
    x, y = round(at[0]), round(at[1])
    icon = picture.crop((x - 200, y - 140, x + 200, y + 260))
    corners = Image.new("L", icon.size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, icon.width - 1, icon.height - 1), 72, 255)
    icon.putalpha(corners)
    return icon.resize((256, 256), Image.Resampling.LANCZOS)


def build(game: Path, is_draft: bool) -> None:
    stage.begin()
    studio.sun((0.62, -0.55, 0.5), (0.75, 0.75, 1.0), 1.7, "moon")
    studio.sun((-0.85, -0.35, 0.2), (1.0, 0.5, 0.4), 1.1, "afterglow", 12)
    studio.skylight((0.12, 0.14, 0.34))
    studio.camera("main", (0, -10, 2.2), (0, 2, 1.75), 42, f_stop=2.0)
    seascape.water(0.0, -5.0, 15.0, ("#0e3050", "#244478"))
    seascape.sky(15.0, SKY)
    stage.backdrop(distance)
    stage.put(rock)
    stage.put(mooring)
    stage.worm_light((0.64, -0.6, 0.63), 10, 0.45)
    stage.worm_light((2.3, 2.45, SUMMIT + 0.5), 5, 0.35)
    stage.halo((9.2, 14.7, 3.1), 2.4, (0.2, 0.22, 0.34))
    stage.strike()
    dark, at = studio.render(studio.SIZE, is_draft), studio.pixel(FLAME)
    picture = ImageChops.screen(dark, _light(dark.size, at, 0.3))
    picture.save(game / "title.jpg", quality=86, optimize=True)
    _icon(picture, at).save(game / "icon.png", optimize=True)
    frames = (_frame(dark, at, i / theora.FPS) for i in range(round(SECONDS * theora.FPS)))
    theora.write(game / "videos" / "beacon.ogv", frames, sounds.beacon_film(SECONDS), quality=8)
