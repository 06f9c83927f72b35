"""The quay's masonry and carpentry: paving, sea wall, deck, ramp and boathouse."""

import math
from itertools import pairwise
from random import choice, uniform

from mathutils import Vector

from layout import DECK, DECK_FRONT, HOUSE_FRONT, QUAY, RAMP_FOOT, RAMP_TOP, SEA_WALL, inside
from shapes import ZERO, Model

COBBLES = ["#c9b69c", "#b9ab9c", "#d2b894", "#aaa49e", "#c6a68c", "#b8b29c", "#d4c2a4"]
TIMBER = ["#c2955c", "#b38552", "#cba068", "#a87f54"]
BOARDS = ["#3f8c90", "#47979a", "#3a8289", "#52a09d", "#438a94"]
TILES = ["#c2573a", "#b34a34", "#d06a44", "#a8452f", "#c95f3f"]
CREAM, DARK_WOOD, IRON, BRASS, WINDOW = "#f0e2c2", "#5f4130", "#2d343c", "#e0aa48", "#ffa848"
HOUSE_X, HALF_WIDTH, EAVES, RIDGE, LENGTH = -2.7, 1.35, 1.72, 2.62, 2.4


def ground(m: Model) -> None:
    top = 0.0 if m.coarse else -0.022
    m.loft([[(x, y, z) for x, y in QUAY] for z in (-1.0, top)], "#5e5a48", "stone")
    with m.detail():
        for row in range(21):
            x, y = -4.9 + uniform(0, 0.2), -2.5 + row * 0.232
            while x < 2.6:
                width = uniform(0.22, 0.42)
                place = (x + width / 2, y + uniform(-0.012, 0.012), -0.056 + uniform(-0.006, 0.004))
                if inside((x + width + 0.03, y - 0.05), QUAY):
                    turn = (uniform(-2, 2), uniform(-2, 2), uniform(-4, 4))
                    m.box(place, (width - 0.016, 0.214, 0.11), choice(COBBLES), "stone", turn, 0.048)
                x += width
        for a, b in pairwise(SEA_WALL):
            _sea_wall(m, Vector(a), Vector(b))


def _sea_wall(m: Model, start: Vector, end: Vector) -> None:
    span = end - start
    count = round(span.length / 0.48)
    step = span.length / count
    courses = [["#cdbda4", "#c4b39e"], COBBLES, ["#80846a", "#8b8672"], ["#4d6246", "#43583f"]]
    with m.at((*start, 0), (0, 0, math.degrees(math.atan2(span.y, span.x)))):
        for course, colors in enumerate(courses):
            for i in range(count - course % 2):
                x = (i + 0.5 + course % 2 / 2) * step
                y = (0.15 if course else 0.12) + uniform(-0.015, 0.015)
                z = -0.078 - course * 0.175 + uniform(0, 0.008)
                m.box((x, y, z), (step - 0.012, 0.42, 0.17), choice(colors), "stone", bevel=0.04)
        m.box((step * count - 0.05, 0.1, -0.45), (0.3, 0.3, 0.6), "#80846a", "stone", bevel=0.05)


def deck(m: Model) -> None:
    middle, depth = (DECK_FRONT + HOUSE_FRONT) / 2, HOUSE_FRONT - DECK_FRONT
    for i in range(17):
        place = (RAMP_TOP - 0.1 - i * 0.2, middle + uniform(-0.02, 0.01), DECK - 0.025)
        m.box(place, (0.2 if m.coarse else 0.188, depth, 0.05), choice(TIMBER))
    slope = math.atan2(DECK, RAMP_FOOT - RAMP_TOP)
    run = DECK / math.sin(slope)
    with m.at((RAMP_TOP, middle, DECK), (0, math.degrees(slope), 0)):
        for i in range(7):
            size = (run / 7 - (0 if m.coarse else 0.012), depth + uniform(-0.04, 0.02), 0.05)
            m.box(((i + 0.5) * run / 7, 0, -0.025), size, choice(TIMBER))
        m.box((run / 2 - 0.1, 0.06 - depth / 2, -0.11), (run - 0.2, 0.07, 0.12), DARK_WOOD)
    m.box((-3.2, DECK_FRONT + 0.06, DECK - 0.11), (3.4, 0.07, 0.12), DARK_WOOD)
    m.box((-3.2, middle + 0.2, 0.16), (3.3, depth - 0.1, 0.34), "#2e2622")
    for x in (-1.55, -2.55, -3.55):
        m.box((x, DECK_FRONT + 0.03, 0.17), (0.13, 0.12, 0.36), "#7d5a3c")
        with m.detail():
            m.blob((x, DECK_FRONT - 0.03, 0.28), 0.018, IRON, "metal")
            m.beam((x, DECK_FRONT + 0.1, 0.02), (x - 1, DECK_FRONT + 0.1, 0.26), (0.03, 0.06), "#7d5a3c")


def _roof_height(x: float) -> float:
    return RIDGE - (RIDGE - EAVES) * abs(x) / HALF_WIDTH


def boathouse(m: Model) -> None:
    with m.at((HOUSE_X, HOUSE_FRONT, DECK)):
        gable = [(-HALF_WIDTH, -DECK), (-HALF_WIDTH, EAVES), (0, RIDGE), (HALF_WIDTH, EAVES)]
        gable.append((HALF_WIDTH, -DECK))
        m.loft([[(x, y, z) for x, z in gable] for y in (0.0, LENGTH)], "#1f4448")
        with m.detail():
            for i in range(15):
                x = (i - 7) * 0.18
                height = _roof_height(x) - 0.02
                m.box((x, uniform(-0.012, 0), height / 2), (0.172, 0.04, height), choice(BOARDS))
            for i in range(13):
                place = (HALF_WIDTH, 0.1 + i * 0.18, (EAVES - DECK) / 2)
                m.box(place, (0.04, 0.172, EAVES + DECK), choice(BOARDS))
            m.box((0, -0.03, 0.06), (2.7, 0.05, 0.12), "#2c5f66")
            m.box((0, -0.03, EAVES + 0.02), (2.66, 0.05, 0.07), CREAM)
            m.hoop((0, -0.05, 2.1), 0.19, 0.04, CREAM, "wood", (90, 0, 0))
            m.blob((0, -0.03, 2.1), (0.19, 0.02, 0.19), WINDOW, "glow")
            m.box((0, -0.055, 2.1), (0.36, 0.02, 0.025), CREAM)
            m.box((0, -0.055, 2.1), (0.025, 0.02, 0.36), CREAM)
        for side in (-1, 1):
            m.box((side * HALF_WIDTH, -0.01, (EAVES - DECK) / 2), (0.12, 0.12, EAVES + DECK), CREAM)
            _roof(m, side)
        with m.at((HALF_WIDTH + 0.03, 1.0, 1.05), (0, 0, 90)):
            _casement(m)
        with m.detail():
            m.cord([(0, -0.27, RIDGE + 0.13), (0, LENGTH, RIDGE + 0.13)], 0.07, TILES[1])


def _roof(m: Model, side: int) -> None:
    pitch = math.degrees(math.atan2(RIDGE - EAVES, HALF_WIDTH))
    with m.at((0, 0, RIDGE + 0.02), (0, side * pitch, 0)):
        m.box((side * 0.93, LENGTH / 2 - 0.08, 0), (1.86, LENGTH + 0.25, 0.07), DARK_WOOD)
        m.box((side * 0.92, -0.22 + side * 0.003, -0.03), (1.92, 0.05, 0.15), CREAM)
        with m.detail():
            for row in range(8):
                for i in range(12):
                    place = (side * (0.14 + row * 0.235), -0.15 + i * 0.22 + row % 2 * 0.06, 0.075)
                    turn = (uniform(-3, 3), -side * 8, uniform(-3, 3))
                    m.box(place, (0.3, 0.21, 0.045), choice(TILES), "stone", turn, 0.02)


def _casement(m: Model) -> None:
    with m.detail():
        m.box(ZERO, (0.5, 0.03, 0.56), WINDOW, "glow")
        m.blob((0.03, -0.012, -0.08), (0.12, 0.008, 0.15), "#ffc46e", "glow")
        for t, width in ((-1, 0.06), (0, 0.025), (1, 0.06)):
            m.box((t * 0.26, -0.03, 0), (width, 0.05, 0.6), CREAM)
            m.box((0, -0.032, t * 0.29), (0.58, 0.05, width), CREAM)
        for side in (-1, 1):
            m.blob((side * 0.21, -0.012, 0.1), (0.07, 0.015, 0.2), "#e0663a", "sky", (0, -side * 14, 0))


def window(m: Model) -> None:
    with m.at((-3.38, HOUSE_FRONT - 0.03, DECK + 1.25)), m.detail():
        _casement(m)
        for side in (-1, 1):
            m.box((side * 0.4, -0.02, 0), (0.19, 0.035, 0.6), "#e3a93f")
            for z in (-0.18, 0.18):
                m.box((side * 0.39, -0.04, z), (0.17, 0.015, 0.03), IRON, "metal")
        m.box((0, -0.08, -0.39), (0.68, 0.16, 0.13), TIMBER[0])
        for i in range(34):
            place = (uniform(-0.31, 0.31), uniform(-0.17, -0.06), uniform(-0.33, -0.26))
            if i % 2:
                m.blob(place, (0.055, 0.04, 0.035), choice(["#4f8440", "#6a9c48"]), sides=8)
            else:
                bloom = Vector(place) + Vector((0, -0.025, 0.035))
                m.blob(bloom, 0.026, choice(["#ea5a5a", "#f7e6d0", "#f28aa0"]), sides=8)


def door(m: Model) -> None:
    def top(x: float) -> float:
        return 1.15 + math.sqrt(0.42**2 - x * x)

    with m.at((-2.15, HOUSE_FRONT - 0.05, DECK)), m.detail():
        for i in range(8):
            x = (i - 3.5) * 0.1
            m.box((x, 0, top(x) / 2), (0.096, 0.04, top(x)), choice(["#c4452f", "#b83f2e", "#cc5036"]))
        arch = [
            (0.43 * math.cos(i * math.pi / 12), -0.01, 1.15 + 0.43 * math.sin(i * math.pi / 12))
            for i in range(13)
        ]
        m.cord([(0.43, -0.01, 0), *arch, (-0.43, -0.01, 0)], 0.056, CREAM, "wood")
        for z in (0.28, 0.92):
            m.box((0.1, -0.028, z), (0.55, 0.016, 0.05), IRON, "metal")
            m.blob((-0.19, -0.028, z), (0.045, 0.012, 0.045), IRON, "metal")
        m.hoop((-0.26, -0.045, 0.64), 0.05, 0.012, BRASS, "metal", (80, 0, 0))
        m.hoop((0, -0.03, 1.22), 0.115, 0.025, BRASS, "metal", (90, 0, 0))
        m.blob((0, -0.02, 1.22), (0.115, 0.012, 0.115), WINDOW, "glow")
        m.box((0, -0.25, 0.004), (0.7, 0.36, 0.016), "#d0b070", "stone")
