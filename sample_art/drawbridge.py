"""The far end of the landing: the drawbridge, and the steps beyond it."""

import math
from random import choice, uniform
from typing import Any

from mathutils import Matrix

import items
import machines
import tower
from buildings import BRASS, COBBLES, CREAM, DARK_WOOD, IRON, TIMBER
from clips import CRANK_HEIGHT, CRANK_RADIUS, CRANK_SECONDS, CRANK_TURNS
from kit import (
    RED,
    ROPE,
    boulder,
    flowers,
    ivy,
    potted,
    shrub,
)
from shapes import ZERO, Model, polar, rotation

HINGE, FAR_SIDE, PATH_Y = 2.3, 4.1, 0.6
STAIR_FOOT, TREAD, RISE, STEPS = 5.0, 0.3, 0.16, 7
TOP = RISE * STEPS
LENGTH, LIFT = FAR_SIDE - HINGE + 0.1, 52
AXLE, PULLEY = (1.7, -0.6, CRANK_HEIGHT), (HINGE - 0.05, 0.0, 2.12)
# The second flight goes away from the camera, through an arch in the wall.
ARCH_X, ARCH_Y, UPPER_STEPS = 7.15, 1.25, 7
TURF = "#6f9650"


def paving(m: Model, left: float, right: float) -> None:
    for row in range(4):
        x = left + uniform(0, 0.15)
        while x < right - 0.2:
            width = min(uniform(0.3, 0.55), right - x)
            place = (x + width / 2, 0.1 + row * 0.33 + uniform(-0.03, 0.03), -0.035)
            m.box(place, (width - 0.04, 0.29, 0.09), choice(COBBLES), "stone", (0, 0, uniform(-7, 7)), 0.04)
            x += width


def gantry(m: Model) -> None:
    for y in (-0.08, 1.28):
        m.box((HINGE - 0.1, y, 1.1), (0.15, 0.15, 2.4), "#7d5a3c")
        m.box((HINGE - 0.1, y, 0.1), (0.3, 0.3, 0.25), COBBLES[0], "stone", bevel=0.04)
        m.lathe((HINGE - 0.1, y, 2.3), [(0.15, 0), (0.01, 0.16)], RED, sides=4)
        with m.detail():
            m.hoop((HINGE - 0.1, y - 0.1, 2.05), 0.11, 0.028, BRASS, "metal", (90, 0, 0))
    m.beam((HINGE - 0.1, -0.2, 2.2), (HINGE - 0.1, 1.4, 2.2), (0.12, 0.14), "#7d5a3c")
    with m.detail():
        m.beam((HINGE - 0.1, 1.25, 2.11), (1.75, 1.25, 2.11), (0.05, 0.05), DARK_WOOD)
        m.cord([(1.65, -0.3, 0.85), (HINGE - 0.2, -0.18, 2.1)], 0.014, ROPE)


def winch(m: Model) -> None:
    with m.at((AXLE[0], -0.35, 0)):
        for y in (-0.17, 0.17):
            m.plate(
                (0, y, 0), [(-0.28, 0), (0.28, 0), (0.07, 0.79), (-0.07, 0.79)], 0.05, tower.GREEN, "metal"
            )
        m.cord([(0, -0.17, AXLE[2]), (0, 0.15, AXLE[2])], 0.13, ROPE, sides=14)


def _wheel(m: Model) -> None:
    with m.at(AXLE, (90, 0, 0)):
        m.lathe(ZERO, [(0.2, -0.02), (0.2, 0.02)], BRASS, "metal")
        for angle in range(0, 360, 30):
            m.box(polar(0.22, angle), (0.07, 0.055, 0.04), BRASS, "metal", (0, 0, angle))
        m.box((0, 0, 0.02), (0.08, 0.08, 0.02), "#14141c", "clay")


def _handle(m: Model) -> None:
    with m.at(AXLE):
        items.fitted_crank(m, CRANK_RADIUS, 0.08, 0.26)


def _deck(m: Model) -> None:
    with m.at((HINGE, PATH_Y, 0)):
        for i in range(9):
            m.box(((i + 0.5) * LENGTH / 9, 0, -0.025), (LENGTH / 9 - 0.012, 1.15, 0.05), TIMBER[i * 7 % 4])
        for y in (-0.56, 0.56):
            m.box((LENGTH / 2, y, -0.09), (LENGTH, 0.08, 0.15), RED)
        for x in (0.25, LENGTH / 2, LENGTH - 0.1):
            m.box((x, 0.56, 0.27), (0.06, 0.06, 0.56), CREAM)
        m.box((LENGTH / 2 + 0.07, 0.56, 0.55), (LENGTH - 0.2, 0.07, 0.06), CREAM)


def _ropes(m: Model) -> None:
    """A metre long, and stretched to fit."""
    for y in (0.0, 1.2):
        m.cord([(PULLEY[0], y, PULLEY[2]), (PULLEY[0] + 1, y, PULLEY[2])], 0.014, ROPE)


def _stretch(share: float) -> Any:
    x, z, _ = polar(LENGTH - 0.1, LIFT * (1 - share))
    across, up = HINGE + x - PULLEY[0], z - PULLEY[2]
    return Matrix.Rotation(-math.atan2(up, across), 4, "Y") @ Matrix.Diagonal(
        (math.hypot(across, up), 1, 1, 1)
    )


def add_machinery() -> None:
    """The bridge and the winch's wheel are one prop. The crank is another, since it comes later."""
    turning = machines.spin((0, 360 * CRANK_TURNS, 0))
    deck = machines.part("bridge", "deck", _deck, (HINGE, PATH_Y, 0))
    motions = {
        deck: lambda share: rotation((0, -LIFT * (1 - share), 0)),
        machines.part("bridge", "ropes", _ropes, PULLEY): _stretch,
        machines.part("bridge", "wheel", _wheel, AXLE): turning,
        machines.part("handle", "crank", _handle, AXLE): turning,
    }
    machines.clip("down", CRANK_SECONDS, motions)


def span(m: Model) -> None:
    m.box(((HINGE + FAR_SIDE) / 2, PATH_Y, -0.05), (FAR_SIDE - HINGE + 0.2, 1.15, 0.1), DARK_WOOD)


def steps(m: Model) -> None:
    for i in range(STEPS):
        left = STAIR_FOOT + i * TREAD
        length = 2.2 if i == STEPS - 1 else TREAD + 0.04
        if m.coarse:
            m.box((left + length / 2, PATH_Y, (i + 1) * RISE - 0.08), (length, 1.3, RISE), COBBLES[0])
        with m.detail():
            for k in range(round(length / 0.34)):
                for y, width in ((0.2, 0.5), (0.85, 0.8)) if (i + k) % 2 else ((0.32, 0.74), (0.97, 0.56)):
                    place = (left + 0.17 + k * 0.34, y, (i + 1) * RISE - 0.08)
                    m.box(place, (0.335, width - 0.01, RISE), choice(COBBLES), "stone", bevel=0.035)
            x = left + 0.34
            while x < 8.6:
                m.box(
                    (x + 0.25, 0.05, i * RISE + 0.06),
                    (0.48, 0.26, RISE - 0.01),
                    choice(COBBLES),
                    "stone",
                    bevel=0.035,
                )
                x += 0.5
    for i in range(UPPER_STEPS):
        place = (ARCH_X, ARCH_Y + (i + 0.5) * TREAD, TOP + (i + 1) * RISE - 0.25)
        m.box(place, (1.0, TREAD + 0.03, 0.5), choice(COBBLES), "stone", bevel=0.035)
    with m.at((ARCH_X, ARCH_Y + 0.15, TOP)), m.detail():
        for side in (-1, 1):
            for i in range(6):
                m.box(
                    (side * 0.6, 0, 0.11 + i * 0.22), (0.26, 0.34, 0.21), choice(COBBLES), "stone", bevel=0.04
                )
        for angle in range(10, 180, 20):
            x, z, _ = polar(0.6, angle)
            m.box((x, 0, 1.32 + z), (0.26, 0.34, 0.21), choice(COBBLES), "stone", (0, -angle, 0), 0.04)
        ivy(m, (0.45, -0.19, 1.9), 0.25, 0.9, 70)


def cliff(m: Model) -> None:
    m.box((7.0, 1.6, -0.5), (5.8, 3.6, 0.98), TURF, "turf")
    if m.coarse:
        m.box((5.6, 1.5, 0.8), (1.8, 0.4, 1.6), DARK_WOOD)
    with m.detail():
        paving(m, FAR_SIDE, STAIR_FOOT + 0.2)
        for row in range(9):
            for i in range(9):
                x = 4.75 + i * 0.5 + row % 2 * 0.25
                if row < 4 + i * 1.2 and (row < 5 or abs(x - ARCH_X) > 0.75):
                    m.box(
                        (x, 1.48, 0.11 + row * 0.225),
                        (0.485, 0.36, 0.215),
                        choice(COBBLES),
                        "stone",
                        (0, 0, uniform(-2, 2)),
                        0.04,
                    )
        for i in range(9):
            boulder(m, (4.3 + i * 0.55, -0.4 - uniform(0, 0.3), -0.42), (0.42, 0.45, uniform(0.36, 0.5)))
            boulder(m, (4.25, 0.1 + i * 0.5, -0.45), (0.3, 0.36, 0.42))
            flowers(m, (5.0 + i * 0.4 + uniform(-0.15, 0.15), -0.25, 0), choice(["#f59ac0", "#f7e6d0"]), 0.2)
        for x, y, z, size in (
            (5.4, 3.2, 0, 0.9),
            (6.0, 3.0, 0.7, 0.8),
            (7.3, 4.3, 1.1, 1.1),
            (8.9, 2.9, 1.2, 1.2),
            (7.0, 7.5, -0.3, 1.3),
            (8.8, 7, 0, 1.4),
            (5.9, 7.1, 0, 1.05),
        ):
            boulder(m, (x, y, z), (size, size, size))
            boulder(
                m, (x - size * 0.75, y - size * 0.5, z - size * 0.4), (size * 0.5, size * 0.5, size * 0.7)
            )
            m.blob((x, y, z + size * 0.78), (size * 0.92, size * 0.92, size * 0.3), TURF, "turf", sides=24)
        for place, size in (((5.0, 2.1, 0.95), 0.4), ((6.2, 2.1, 1.8), 0.3), ((8.3, 1.7, 2.3), 0.5)):
            shrub(m, place, size, "#f7d060")
        for x, z, width, drop in ((5.5, 1.3, 0.4, 0.7), (6.1, 1.75, 0.25, 0.4)):
            ivy(m, (x, 1.28, z), width, drop, 90)
        ivy(m, (7.2, -0.06, TOP - 0.05), 0.45, 0.7, 90)
        potted(m, (8.0, 1.1, TOP), 1.0, "#f28aa0")
        for x, y, z, size in (
            (8.1, 6.1, 1.3, 0.35),
            (8.8, 6.0, 1.4, 0.45),
            (6.3, 6.8, 1.0, 0.2),
            (7.5, 6.7, 1.05, 0.26),
        ):
            shrub(m, (x, y, z), size)
        m.cord([(6.1, 1.45, 1.5), (6.1, 1.45, 2.7), (6.1, 1.3, 2.78), (6.1, 1.1, 2.7)], 0.02, IRON)


def lighthouse(m: Model) -> None:
    with m.at((6.7, 7.3, 1.0), scale=0.215), m.detail():
        tower.whole(m)
        with m.at((-3.0, -1.3, 0.3)):
            tower.cottage(m)
            with m.at((0.25, -0.02, 0)):
                tower.doorway(m)
                tower.door_leaf(m, ["#3c78b4"])


def sign(m: Model) -> None:
    """It is blank and level, since the game writes on it in the player's language."""
    with m.at((4.42, 1.35, 0)):
        m.box((0, 0, 0.7), (0.08, 0.08, 1.4), DARK_WOOD)
        m.box((0, -0.06, 1.25), (0.82, 0.04, 0.44), CREAM)
