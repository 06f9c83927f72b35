"""The water, and the far shore: a forced-perspective miniature in front of a painted sky."""

import math
from itertools import pairwise
from random import choice, uniform

from mathutils import Vector, noise

from buildings import CREAM, TILES, WINDOW
from layout import WATER
from shapes import ZERO, Model, Point, linear, mesh_object
from studio import material, paint_points

HORIZON = 15.0
SKY = [(-1.0, "#ffdc9c"), (-0.3, "#ffd08e"), (0.5, "#fbaa84"), (1.3, "#d98f98"), (2.2, "#9a82b0")]
SKY += [(4.0, "#7f84b4"), (9.0, "#7490c0")]


def water_and_sky() -> None:
    columns, rows = 240, 330
    points: list[Point] = []
    colors: list[float] = []
    near, far = Vector(linear("#14586a")), Vector(linear("#2f7890"))
    for row in range(rows):
        t = row / (rows - 1)
        y = -3.0 + (HORIZON + 3.2) * t**1.45
        for column in range(columns):
            x = 0.45 + (column / (columns - 1) - 0.5) * (y + 14) * 0.78
            swell = noise.noise((x * 1.1, y * 2.4, 0)) * 0.036 + noise.noise((x * 3.2, y * 5.5, 3)) * 0.011
            points.append((x, y, WATER + swell))
            colors += [*near.lerp(far, t), 1.0]
    corners = (r * columns + c for r in range(rows - 1) for c in range(columns - 1))
    sea = mesh_object("sea", points, [[i, i + 1, i + columns + 1, i + columns] for i in corners])
    sea.data.shade_smooth()
    sea.data.materials.append(material("water"))
    paint_points(sea, colors)

    cloth = [(x, HORIZON, z) for z, _ in SKY for x in (-16, 16)]
    sky = mesh_object("sky", cloth, [[a, a + 1, b + 1, b] for a, b in pairwise(range(0, len(cloth), 2))])
    sky.data.materials.append(material("sky"))
    paint_points(sky, [c for _, color in SKY for _ in range(2) for c in (*linear(color), 1.0)])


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
            for i in range(7):
                puff = size * (0.36 - 0.065 * abs(i - 3)) * uniform(0.8, 1.15)
                place = (x + (i - 3) * size * 0.33, HORIZON - 0.15, z + puff * 0.45)
                m.blob(place, (puff * 1.5, 0.05, puff * 0.7), "#ffd8b8", "sky", sides=20)
                belly = (place[0] - 0.05, place[1] - 0.08, z + 0.02)
                m.blob(belly, (puff * 1.6, 0.05, puff * 0.36), "#f7b4a4", "sky", sides=20)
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
        m.lathe(ZERO, [(0.13, 1.55), (0.13, 1.75)], "#ffd27a", "glow")
        m.lathe(ZERO, [(0.2, 1.75), (0.01, 1.95)], "#d9583f")
        _cottage(m, (0.5, -0.1, 0.25), 0.8)
