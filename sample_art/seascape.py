"""The water, and the far shore: a forced-perspective miniature in front of a painted sky."""

import math
from itertools import pairwise
from random import choice, uniform
from typing import Any

from mathutils import Vector, noise

from buildings import CREAM, TILES, WINDOW
from layout import WATER
from shapes import ZERO, Model, Point, linear, mesh_object, polar
from studio import material, paint_points

Stops = list[tuple[float, str]]

HORIZON = 15.0
SUNSET = [(-1.0, "#ffdc9c"), (-0.3, "#ffd08e"), (0.5, "#fbaa84"), (1.3, "#d98f98"), (2.2, "#9a82b0")]
SUNSET += [(4.0, "#7f84b4"), (9.0, "#7490c0")]


def water(level: float, near: float, far: float, colors: tuple[str, str], spread: float = 1.9) -> None:
    """A rippled sheet from `near` to `far` in Y, which widens with distance."""
    columns, rows = 420, 280
    points: list[Point] = []
    paint: list[float] = []
    first, last = (Vector(linear(color)) for color in colors)
    for row in range(rows):
        t = row / (rows - 1)
        y = near + (far + 0.2 - near) * t**1.45
        for column in range(columns):
            x = (column / (columns - 1) - 0.5) * (y - near + 11) * spread
            swell = noise.noise((x * 1.1, y * 2.4, 0)) * 0.036 + noise.noise((x * 3.2, y * 5.5, 3)) * 0.011
            points.append((x, y, level + swell))
        paint += [*first.lerp(last, t), 1.0] * columns
    corners = (r * columns + c for r in range(rows - 1) for c in range(columns - 1))
    sea = mesh_object("sea", points, [[i, i + 1, i + columns + 1, i + columns] for i in corners])
    sea.data.shade_smooth()
    sea.data.materials.append(material("water"))
    paint_points(sea, paint)
    sea["footlight_role"] = "scenery"


def sky(y: float, stops: Stops) -> Any:
    """A painted cloth at `y`, with a colour at each height."""
    cloth = [(x, y, z) for z, _ in stops for x in (-34, 34)]
    made = mesh_object("sky", cloth, [[a, a + 1, b + 1, b] for a, b in pairwise(range(0, len(cloth), 2))])
    made.data.materials.append(material("sky"))
    paint_points(made, [c for _, color in stops for _ in range(2) for c in (*linear(color), 1.0)])
    made["footlight_role"], made.visible_shadow = "scenery", False
    return made


def cloud(m: Model, place: Point, size: float, top: str, belly: str) -> None:
    with m.at(place, scale=(size, 1, size)):
        for i in range(7):
            puff = (0.36 - 0.065 * abs(i - 3)) * uniform(0.8, 1.15)
            m.blob(((i - 3) * 0.33, 0, puff * 0.45), (puff * 1.5, 0.02, puff * 0.7), top, "sky", sides=20)
            m.blob(
                ((i - 3) * 0.33 - 0.05, -0.05, 0.02), (puff * 1.6, 0.02, puff * 0.36), belly, "sky", sides=20
            )


def stars(m: Model, y: float, across: float, low: float, high: float, count: int) -> None:
    for _ in range(count):
        place = (uniform(-across, across), y - 0.03, uniform(low, high))
        m.blob(place, uniform(0.08, 0.15) ** 2, choice(["#fff2d0", "#d8e0ff"]), "star", sides=6)


def moon(m: Model, place: Point, radius: float) -> None:
    with m.at(place, scale=(radius, 1, radius)):
        m.blob(ZERO, (1, 0.02, 1), "#ecdcb0", "sky", sides=40)
        for x, z, size in ((-0.35, 0.3, 0.22), (0.3, -0.1, 0.28), (-0.15, -0.5, 0.15), (0.3, 0.55, 0.11)):
            m.blob((x, -0.03, z), (size, 0.01, size), "#d4c4a0", "sky", sides=20)


def far_town(m: Model, place: Point, width: float, color: str) -> None:
    """The town from across the bay: a hill, and Wren's hundred lamps."""
    with m.at(place, scale=width):
        for x, across, height in ((0, 1, 0.2), (0.75, 0.7, 0.11)):
            hill = [(x + across * c, height * s) for c, s, _ in (polar(1, 9 * i) for i in range(21))]
            m.plate((0, -x / 200, 0), hill, 0.001, color, "sky")
        for i in range(100):
            x = uniform(-0.8, 0.9)
            z = uniform(0.012, 0.18 * math.sqrt(1 - x * x))
            if i % 4 == 0:
                house = [(-0.025, 0), (0.025, 0), (0.025, 0.035), (0, 0.06), (-0.025, 0.035)]
                m.plate((x, -0.012, z - 0.01), house, 0.001, color, "sky")
            m.blob((x, -0.02, z), 0.007, choice([WINDOW, "#ffd27a"]), "glow", sides=6)


def night_sky(y: float, horizon: float) -> Any:
    """A cloth with the sea painted on it too, for a scene that is high above the water."""
    stops = [(-9, "#101c40"), (-2.2, "#1c3260"), (-0.02, "#3c548c"), (0, "#b088a8"), (0.35, "#7c6ca8")]
    stops += [(1.2, "#44508e"), (2.8, "#28346c"), (9, "#161e48")]
    return sky(y, [(horizon + z, color) for z, color in stops])


def glints(m: Model, place: Point, width: float, depth: float, color: str, count: int) -> None:
    """A path of light on a painted sea, down from `place`."""
    with m.at(place):
        for _ in range(count):
            t = uniform(0.1, 1) ** 1.7
            at = (uniform(-1, 1) * uniform(0.3, 1) * width * (0.5 + t), -0.03, -t * depth)
            m.blob(at, (uniform(0.05, 0.2) * (0.5 + t), 0.005, 0.005 + 0.011 * t), color, "sky", sides=8)


def night_view(m: Model, y: float, horizon: float, moon_at: tuple[float, float], town_x: float) -> None:
    stars(m, y, 12, horizon + 0.7, horizon + 6, 240)
    moon(m, (moon_at[0], y - 0.1, horizon + moon_at[1]), 0.48)
    for dx, dz, size in ((0.75, -0.5, 0.9), (-2.6, -0.2, 0.7), (3.6, 0.3, 0.8), (9.5, -0.4, 1.1)):
        cloud(m, (moon_at[0] + dx, y - 0.25, horizon + moon_at[1] + dz), size, "#8088bc", "#62689e")
    glints(m, (0, y, horizon), 9, 5, "#44609c", 420)
    glints(m, (moon_at[0], y - 0.02, horizon), 0.6, 3.4, "#d8dcec", 130)
    glints(m, (town_x, y - 0.04, horizon), 1.5, 0.7, "#d8a468", 60)


def _cottage(m: Model, place: Point, scale: float) -> None:
    with m.at(place, (0, 0, uniform(-30, 10)), scale):
        m.box((0, 0, 0.1), (0.4, 0.34, 0.6), choice([CREAM, "#e8b8a0", "#c4d4dc", "#ecd08c"]), "clay")
        gable = [(-0.23, 0.39), (0.23, 0.39), (0, 0.62)]
        m.loft([[(x, y, z) for y, z in gable] for x in (-0.24, 0.24)], choice(TILES))
        m.box((0.1, 0, 0.6), (0.07, 0.07, 0.18), CREAM, "clay")
        for x in (-0.1, 0.1):
            m.box((x, -0.17, 0.25), (0.08, 0.02, 0.11), WINDOW, "glow")


def shore(m: Model) -> None:
    with m.detail():
        for x, width, height, color in (
            (-3.0, 3.2, 0.85, "#a88aa8"),
            (0.3, 2.4, 0.4, "#c49aa8"),
            (9.3, 3.0, 0.7, "#b490a8"),
        ):
            m.blob((x, HORIZON - 0.2, WATER), (width, 0.1, height), color, "sky", sides=40)
        for x, z, size in ((-0.8, 1.15, 0.8), (3.2, 0.8, 0.55), (7.2, 1.3, 0.9), (9.6, 0.65, 0.5)):
            cloud(m, (x, HORIZON - 0.15, z), size, "#ffd8b8", "#f7b4a4")
        hills = [(-2.6, 12.4, 2.3, 0.8), (-0.7, 11.8, 1.4, 0.42)]
        for x, y, width, height in hills:
            m.blob((x, y, WATER), (width, 1.2, height), "#7d9868", sides=32)
            for i in range(int(width * 9)):
                angle = math.pi * (1 + i / (width * 9))
                place = (x + width * math.cos(angle), y + 1.2 * math.sin(angle), WATER)
                m.blob(place, (uniform(0.14, 0.28), 0.2, uniform(0.08, 0.17)), "#94889a", "stone")
            for i in range(int(width * 5.5)):
                u, v = -0.85 + 1.7 * i / int(width * 5.5), -0.62 if i % 2 else uniform(-0.25, 0.1)
                z = WATER + height * math.sqrt(max(0.0, 1 - u * u - v * v))
                if i % 3 == 2:
                    m.blob((x + u * width, y + v * 1.2, z + 0.2), (0.17, 0.17, 0.3), "#4f7a5c")
                else:
                    _cottage(m, (x + u * width, y + v * 1.2, z), uniform(0.7, 0.9))
        with m.at((3.9, 7.0, WATER), (0, 8, 0)):
            m.lathe(ZERO, [(0.16, -0.05), (0.18, 0.06), (0.08, 0.16), (0.03, 0.4)], "#cf4733")
            m.blob((0, 0, 0.43), 0.055, CREAM)
        for x, y in [(uniform(2.0, 3.9), uniform(-1.15, -0.6)) for _ in range(9)]:
            size = uniform(0.07, 0.13)
            m.blob((x, y, WATER + 0.018), (size, size, 0.008), choice(["#5f9450", "#79a655"]))


def lighthouse(m: Model) -> None:
    with m.at((5.1, 11.5, WATER), scale=0.9), m.detail():
        m.blob(ZERO, (0.95, 0.6, 0.36), "#7d9868")
        for i in range(16):
            place = (math.cos(i * 0.4) * 0.95, math.sin(i * 0.4) * 0.6, 0)
            m.blob(place, (uniform(0.2, 0.32), 0.25, uniform(0.12, 0.28)), "#94889a", "stone")
        for i in range(5):
            band = [(0.27 - k * 0.02, 0.3 + k * 0.24) for k in (i, i + 1)]
            m.lathe(ZERO, band, "#d9583f" if i % 2 else "#f5eee0")
        m.lathe(ZERO, [(0.25, 1.5), (0.25, 1.55)], "#3d4458")
        m.lathe(ZERO, [(0.13, 1.55), (0.13, 1.75)], "#4a5674", "china")
        m.lathe(ZERO, [(0.2, 1.75), (0.01, 1.95)], "#d9583f")
        _cottage(m, (0.5, -0.1, 0.25), 0.8)
