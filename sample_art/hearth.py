"""The kitchen's chimney breast and stove."""

from random import choice, uniform

import items
from buildings import BRASS, COBBLES, CREAM, DARK_WOOD, IRON
from kit import RED
from shapes import ZERO, Model

BACK, HALF = 2.4, 3.9
BRICKS, COPPER = ["#b8603c", "#a85438", "#c47048", "#9c5040"], "#e08850"
STOVE = (-0.55, 1.75, 0.0)
# The firebox's opening: left, bottom, right and top, in the plane of the stove's front.
FIREBOX = (STOVE[0] - 0.3, 0.2, STOVE[0] + 0.3, 0.62)
# The kettle and the mug stand where Wren reaches them from `AT_HOB`, at the size that they are held.
AT_HOB, KETTLE, MUG = (0.0, 1.53, 0.0), (-0.17, 1.83, 0.81), (-0.37, 1.76, 0.81)
KETTLE_SCALE, MUG_SCALE = 0.85, 0.75
# On the models: where each is gripped, and the tip of the spout.
KETTLE_GRIP, MUG_GRIP, SPOUT = (0.0, 0.0, 0.31), (0.11, 0.0, 0.07), (-0.27, 0.0, 0.18)
# The bearing of the mug's handle, in degrees.
MUG_TURN = -60


def chimney(m: Model) -> None:
    with m.at((STOVE[0], BACK, 0)):
        m.box((0, -0.2, 2.6), (1.5, 0.4, 2.0), "#f0d8a8", "plaster", bevel=0.04)
        m.box((0, -0.28, 1.62), (1.7, 0.58, 0.14), DARK_WOOD)
        if m.coarse:
            m.box((0, -0.2, 0.8), (1.55, 0.5, 1.6), IRON)
        with m.detail():
            for row in range(12):
                for side in (-1, 1):
                    m.box(
                        (side * 0.67, -0.24, 0.065 + row * 0.13),
                        (0.22 + row % 2 * 0.03, 0.5, 0.12),
                        choice(BRICKS),
                        "stone",
                        bevel=0.02,
                    )
            for row in range(5):
                for i in range(7):
                    m.box(
                        ((i - 3) * 0.165, -0.05, 0.85 + row * 0.16),
                        (0.155, 0.04, 0.15),
                        "#f5eee0" if (i + row) % 2 else "#4884bc",
                        "china",
                    )
            m.box((0, -0.6, 0.01), (1.6, 0.75, 0.04), COBBLES[3], "stone")
            for x, size in ((-0.6, 0.1), (0.58, 0.13)):
                m.lathe(
                    (x, -0.46, 1.69),
                    [(size * 0.6, 0), (size * 0.8, size), (size * 0.4, size * 2), (size * 0.5, size * 2.3)],
                    COPPER,
                    "metal",
                )
            for i in range(3):
                m.box(
                    (0.25 + i * 0.06, -0.46, 1.8),
                    (0.055, 0.14, 0.22),
                    [RED, "#33588c", "#e9b23f"][i],
                    "cloth",
                )


def painting(m: Model) -> None:
    with m.at((STOVE[0], BACK - 0.42, 2.42), (0, 2, 0)), m.detail():
        m.box(ZERO, (0.96, 0.05, 0.72), BRASS, "metal")
        m.box((0, -0.02, 0.08), (0.84, 0.03, 0.44), "#f8c8a0", "plaster")
        m.box((0, -0.02, -0.22), (0.84, 0.032, 0.17), "#3c88a8", "plaster")
        m.plate((0, -0.04, 0), [(-0.18, -0.2), (0.16, -0.2), (0.25, -0.1), (-0.23, -0.1)], 0.005, CREAM)
        m.plate((0, -0.04, 0), [(-0.2, -0.06), (0.07, -0.06), (0.07, 0.27)], 0.005, RED)
        m.blob((0.14, -0.04, -0.04), (0.035, 0.008, 0.055), "#33588c")
        m.blob((0.14, -0.045, 0.025), (0.04, 0.008, 0.045), "#ffffff")
        m.blob((-0.28, -0.04, 0.18), (0.06, 0.005, 0.06), "#fff0a0")


def stove(m: Model) -> None:
    enamel = "#2c4c58"
    with m.at(STOVE):
        m.box((0, 0.31, 0.42), (1.04, 0.6, 0.68), enamel, "china", bevel=0.04)
        m.box((0, 0.29, 0.78), (1.1, 0.68, 0.06), IRON, "metal")
        with m.detail():
            m.cord([(0.3, 0.45, 0.8), (0.3, 0.45, 1.6)], 0.08, IRON, "metal", 14)
            m.box((0, 0.005, 0.41), (0.62, 0.01, 0.44), "#1c0c0a", "sky", bevel=0.002)
            for _ in range(26):
                m.blob(
                    (uniform(-0.26, 0.26), -0.005, uniform(0.21, 0.27)),
                    (0.04, 0.012, 0.025),
                    choice(["#481810", "#8c2410", "#d84818", "#2c1410"]),
                    "sky",
                    sides=7,
                )
            for z in (0.18, 0.64):
                m.box((0, -0.01, z), (0.7, 0.04, 0.045), BRASS, "metal")
            for side in (-1, 1):
                m.box((side * 0.325, -0.01, 0.41), (0.05, 0.04, 0.48), BRASS, "metal")
                m.blob((side * 0.44, 0.05, 0.06), 0.06, BRASS, "metal")
                m.blob((side * 0.44, 0, 0.55), 0.035, BRASS, "metal")
            m.cord([(-0.52, -0.08, 0.73), (0.52, -0.08, 0.73)], 0.013, BRASS, "metal")


def pot(m: Model, color: str, finish: str) -> None:
    m.blob((0, 0, 0.1), (0.135, 0.135, 0.11), color, finish, sides=20)
    m.blob((0, 0, 0.215), 0.022, DARK_WOOD)
    m.cord([(-0.11, 0, 0.07), (-0.19, 0, 0.11), (-0.23, 0, 0.2)], [0.035, 0.024, 0.015], color, finish)


def copper_kettle(m: Model) -> None:
    m.blob((0, 0, 0.1), (0.135, 0.135, 0.11), COPPER, "metal", sides=20)
    m.blob((0, 0, 0.215), 0.022, DARK_WOOD)
    spout = [(-0.11, 0, 0.07), (-0.175, 0, 0.1), (-0.205, 0, 0.16), (-0.235, 0, 0.182), SPOUT]
    m.cord(spout, [0.035, 0.026, 0.02, 0.017, 0.014], COPPER, "metal")
    m.hoop((0, 0, 0.2), 0.11, 0.012, IRON, turn=(90, 0, 0))


def kettle(m: Model) -> None:
    with m.at(KETTLE, scale=KETTLE_SCALE):
        copper_kettle(m)


def mug(m: Model) -> None:
    with m.at(MUG, (0, 0, MUG_TURN), MUG_SCALE):
        items.tea(m)
