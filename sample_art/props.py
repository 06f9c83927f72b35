"""Things on and around the quay. Each function fills the model of one prop."""

from itertools import pairwise
from random import choice, uniform

from mathutils import Vector

import ferry
from buildings import BRASS, COBBLES, CREAM, DARK_WOOD, IRON, TIMBER
from kit import GREENS, RED, ROPE, cask, crate, hawser, lifebuoy, pile, shrub, tuft
from layout import BOAT, BOAT_TURN, CAN, DECK, FLAME, LADDER, LAMP, WATER
from shapes import ZERO, Model, sag

LAMP_GREEN = "#27504c"


def lamp(m: Model) -> None:
    with m.at(LAMP):
        m.lathe(ZERO, [(0.19, 0), (0.19, 0.06), (0.16, 0.09)], COBBLES[0], "stone")
        post = [(0.13, 0.08), (0.13, 0.14), (0.09, 0.2), (0.075, 0.48), (0.045, 0.56), (0.034, 1.62)]
        m.lathe(ZERO, post, LAMP_GREEN, "metal")
        for z, radius in ((0.49, 0.075), (1.42, 0.04)):
            m.hoop((0, 0, z), radius, 0.018, BRASS, "metal")
        m.cord([(-0.24, 0, 1.53), (0.24, 0, 1.53)], 0.016, LAMP_GREEN, "metal")
        for side in (-1, 1):
            m.blob((side * 0.25, 0, 1.53), 0.03, BRASS, "metal")
            m.hoop((side * 0.095, 0, 1.61), 0.055, 0.011, LAMP_GREEN, "metal", (90, 0, 0))
        with m.at(ZERO, (0, 0, LADDER)), m.detail():
            for y in (-0.15, 0.15):
                m.beam((0.36, y, 0), (0.09, y * 0.8, 1.56), (0.035, 0.045), TIMBER[2])
            for i in range(1, 8):
                x = 0.36 - 0.27 * i / 8
                m.cord([(x, -0.14, i * 0.195), (x, 0.14, i * 0.195)], 0.015, TIMBER[0], "wood")


def lamp_head(m: Model) -> None:
    """It is apart from the post so that it need not shade the ground from its own light."""
    m.lathe(LAMP, [(0.034, 1.62), (0.07, 1.7), (0.13, 1.74)], LAMP_GREEN, "metal")
    with m.at(LAMP, (0, 0, 20)):
        m.lathe(ZERO, [(0.17, 1.73), (0.18, 1.77)], LAMP_GREEN, "metal", sides=4)
        m.lathe(ZERO, [(0.29, 2.12), (0.3, 2.15), (0.15, 2.25), (0.06, 2.36)], LAMP_GREEN, "metal", sides=4)
        for x, y in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            m.cord([(x * 0.115, y * 0.115, 1.76), (x * 0.175, y * 0.175, 2.13)], 0.015, LAMP_GREEN, "metal")
        m.lathe(ZERO, [(0.16, 1.77), (0.245, 2.12)], "#e0eef0", "pane", sides=4, caps=False)
        m.blob((0, 0, 2.39), 0.042, BRASS, "metal")
        m.lathe(ZERO, [(0.06, 1.77), (0.07, 1.81), (0.025, 1.85), (0.025, 1.87)], BRASS, "metal")
        m.cord([(0, 0, 1.87), (0.004, 0, 1.9)], 0.008, IRON)


def lamp_glow(m: Model) -> None:
    flame = [(0.012, -0.055), (0.042, -0.02), (0.046, 0.015), (0.026, 0.075), (0.002, 0.14)]
    m.lathe(FLAME, flame, "#fffbe0", "glow")
    with m.detail(), m.at(LAMP, (0, 0, 20)):
        m.lathe(ZERO, [(0.163, 1.77), (0.248, 2.12)], "#ffa030", "lit_glass", sides=4, caps=False)


def can(m: Model) -> None:
    with m.at(CAN, scale=1.15), m.detail():
        body = [(0.1, 0), (0.105, 0.015), (0.1, 0.15), (0.085, 0.18), (0.035, 0.23), (0.035, 0.25)]
        m.lathe(ZERO, body, "#e2482c")
        m.lathe(ZERO, [(0.106, 0.05), (0.104, 0.115)], CREAM)
        m.blob((0.02, -0.1, 0.08), (0.018, 0.009, 0.025), IRON)
        m.hoop((0, 0, 0.012), 0.102, 0.012, BRASS, "metal")
        m.blob((0, 0, 0.255), (0.045, 0.045, 0.025), BRASS, "metal")
        spout = [(0.07, 0, 0.1), (0.15, 0, 0.18), (0.2, 0, 0.28), (0.25, 0, 0.31)]
        m.cord(spout, [0.028, 0.02, 0.014, 0.009], BRASS, "metal")
        m.hoop((-0.11, 0, 0.135), 0.065, 0.012, BRASS, "metal", (90, 0, 0))


def matches(m: Model) -> None:
    m.box(ZERO, (0.2, 0.14, 0.06), "#2f6f9c", "clay", bevel=0.006)
    m.box((0, -0.07, 0), (0.17, 0.004, 0.036), DARK_WOOD, "stone")
    m.box((0, 0, 0.03), (0.16, 0.105, 0.004), CREAM, "clay")
    m.blob((0, 0, 0.032), (0.042, 0.027, 0.004), RED)
    m.box((0.09, 0, -0.004), (0.18, 0.125, 0.044), "#dcc79c", "clay", bevel=0.004)
    for i in range(5):
        y, z = (i - 2) * 0.023, 0.024 + (0.035 if i == 1 else 0)
        m.cord([(0.06, y, 0.02), (0.165 + z, y, z)], 0.007, "#e8c080")
        m.blob((0.165 + z, y, z), (0.016, 0.011, 0.011), RED)


def barrel(m: Model) -> None:
    cask(m, (-1.38, -0.51, 0), 1.0)
    with m.at((-1.38, -0.53, 0.725), (0, 0, -15)):
        m.blob(ZERO, (0.14, 0.05, 0.03), "#9db8c4", "metal")
        m.blob((0.16, 0, 0), (0.035, 0.06, 0.012), "#7d98ac", "metal")
        m.blob((-0.09, -0.015, 0.022), 0.009, IRON)


def crates(m: Model) -> None:
    crate(m, (-2.2, -0.51, 0), 0.56, 7, "#5f86a0")
    m.blob((-1.8, -0.66, 0.16), (0.16, 0.15, 0.2), "#cdb488", "stone")
    m.lathe((-1.8, -0.66, 0.33), [(0.07, 0), (0.035, 0.04), (0.075, 0.11)], "#cdb488", "stone")
    m.hoop((-1.8, -0.66, 0.37), 0.04, 0.012, RED)


def cat(m: Model) -> None:
    fur, stripe = "#e8913c", "#b8622a"
    with m.at((-2.2, -0.53, 0.56), scale=1.1):
        m.blob((-0.03, 0, 0.09), (0.2, 0.14, 0.11), fur)
        m.blob((0.14, -0.08, 0.11), (0.098, 0.085, 0.08), fur)
        tail = [(-0.2, 0, 0.05), (-0.22, -0.12, 0.03), (-0.16, -0.24, 0.02), (-0.13, -0.29, -0.08)]
        m.cord([*tail, (-0.1, -0.29, -0.18)], 0.028, fur)
        for side in (-1, 1):
            x = 0.145 + side * 0.052
            m.lathe((x, -0.08, 0.16), [(0.036, 0), (0.004, 0.07)], stripe, turn=(0, side * 15, 0), sides=8)
            with m.detail():
                eye = sag((0.15 + side * 0.02, -0.162, 0.13), (0.15 + side * 0.06, -0.148, 0.132), 0.01, 4)
                m.cord(eye, 0.005, IRON)
                m.blob((x, -0.15, 0.025), (0.035, 0.05, 0.025), CREAM)
        with m.detail():
            m.blob((-0.1, -0.29, -0.19), 0.031, CREAM)
            m.blob((0.15, -0.15, 0.09), (0.04, 0.025, 0.026), CREAM)
            m.blob((0.15, -0.172, 0.102), 0.01, "#d86a6a")
            for x, k in ((-0.13, 0.88), (-0.06, 1.0), (0.01, 0.99)):
                m.blob((x, 0, 0.09), (0.03, 0.144 * k, 0.114 * k), stripe)


def signpost(m: Model) -> None:
    with m.at((1.85, 2.05, 0)):
        m.box((0, 0, 0.9), (0.11, 0.11, 1.8), DARK_WOOD)
        m.blob((0, 0, 1.83), 0.07, CREAM)
        m.beam((0.05, 0, 1.25), (-0.52, 0, 1.25), (0.06, 0.07), DARK_WOOD)
        m.beam((0, 0, 1.0), (-0.22, 0, 1.24), (0.04, 0.04), DARK_WOOD)
        with m.at((-0.05, -0.08, 1.58), (0, -4, 0)):
            m.box(ZERO, (0.76, 0.04, 0.27), CREAM)
            m.box((0, -0.012, 0), (0.7, 0.03, 0.21), "#27506c")
            m.lettering((0, -0.03, 0), "FERRY", 0.19, CREAM)


def bell(m: Model) -> None:
    with m.at((1.85, 2.05, 0)):
        shape = [(0.125, 0), (0.095, 0.04), (0.075, 0.15), (0.045, 0.2), (0.012, 0.22), (0.012, 0.28)]
        m.lathe((-0.39, 0, 0.95), shape, BRASS, "metal")
        with m.detail():
            m.cord([(-0.39, 0, 0.96), (-0.39, 0, 0.7)], 0.012, ROPE)
            m.blob((-0.39, 0, 0.69), 0.028, RED)


def perch(m: Model) -> None:
    pile(m, (2.85, -0.7, WATER - 0.1), 0.68, 0.11)
    pile(m, (3.03, -0.77, WATER - 0.1), 0.42, 0.09)


def gull(m: Model) -> None:
    with m.at((2.85, -0.7, 0.03), (0, 0, 200)), m.detail():
        m.blob((0, 0, 0.17), (0.14, 0.08, 0.08), "#f5f0e6", turn=(0, -15, 0))
        m.blob((0.09, 0, 0.275), (0.06, 0.055, 0.068), "#f5f0e6")
        m.lathe((0.135, 0, 0.28), [(0.02, 0), (0.004, 0.085)], "#f0a828", turn=(0, 98, 0))
        m.blob((-0.16, 0, 0.15), (0.06, 0.03, 0.016), IRON)
        for side in (-1, 1):
            m.blob((-0.04, side * 0.06, 0.175), (0.125, 0.028, 0.055), "#98a4b4", turn=(0, -12, 0))
            m.blob((0.112, side * 0.047, 0.297), 0.009, IRON)
            m.cord([(0.01, side * 0.03, 0), (0, side * 0.03, 0.12)], 0.008, "#f0a828")


def dressing(m: Model) -> None:
    """Everything that is only scenery."""
    for course in range(2):
        for i in range(6):
            place = (-1.1 + i * 0.42 + course * 0.1, 2.1, 0.09 + course * 0.18)
            m.box(place, (0.41, 0.26, 0.18), choice(COBBLES), "stone", (0, 0, uniform(-3, 3)), 0.04)
    for x, y, z, size, blooms in (
        (-0.85, 2.1, 0.36, 1.0, "#f28aa0"),
        (-0.45, 2.1, 0.36, 0.7, "#f7d060"),
        (1.02, 2.1, 0.36, 0.8, "#f5eee0"),
    ):
        with m.at((x, y, z), scale=size):
            m.lathe(ZERO, [(0.09, 0), (0.13, 0.18), (0.15, 0.18), (0.15, 0.22)], "#c2683f")
            shrub(m, (0, 0, 0.33), 0.2, blooms)
    m.box((CAN[0], 1.76, CAN[2] - 0.025), (0.72, 0.32, 0.05), CREAM)
    for side in (-1, 1):
        m.box((CAN[0] + side * 0.27, 1.76, DECK + 0.13), (0.05, 0.26, 0.26), CREAM)
    lifebuoy(m, (-1.46, 1.88, DECK + 1.05), 0.8)
    cask(m, (-3.65, 0.05, 0), 0.85)
    crate(m, (-3.42, -0.75, 0), 0.42, -14, "#b9523a")
    shrub(m, (-3.42, -0.75, 0.5), 0.2, "#f7d060")
    shrub(m, (-4.05, 1.1, DECK + 0.2), 0.33, "#a88ae0")
    pile(m, (2.42, 1.75, 0), 0.42)
    hawser(m, sag((2.45, 1.7, 0.25), (2.74, 1.2, 0.04), 0.05, 8), 0.018)
    with m.detail():
        for i in range(5):
            m.hoop((0.3, 2.1, 0.38 + i * 0.028), 0.13 - i * 0.008, 0.02, ROPE)
        for place, radius in (((-4.6, 3.2, 2.6), 0.9), ((-4.7, 2.2, 1.5), 0.6), ((-4.3, 4.3, 3.0), 0.8)):
            shrub(m, place, radius)
        line = sag((-1.15, 1.85, 2.08), (1.85, 2.05, 1.8), 0.36, 13)
        m.cord(line, 0.008, ROPE)
        for i, (a, b) in enumerate(pairwise(line[:-1])):
            tip = (a + b) / 2 + Vector((uniform(-0.02, 0.02), uniform(-0.06, 0.03), -0.2))
            color = [RED, CREAM, "#e9b23f", "#3f8c90"][i % 4]
            m.add([a.lerp(b, 0.1), tip, a.lerp(b, 0.9)], [[0, 1, 2]], color)
        with m.at((1.85, -0.55, 0), (0, 0, 49)):
            m.hoop((0, -0.13, -0.27), 0.13, 0.055, "#33363c", turn=(90, 0, 0))
            m.cord([(0, -0.14, -0.15), (0, -0.11, 0.01), (0, 0.08, 0.02)], 0.014, ROPE)
    for x, y in [(uniform(-3.8, -0.6), 0.68) for _ in range(9)] + [(uniform(0, 2), 1.92) for _ in range(7)]:
        tuft(m, (x, y, 0), uniform(0.09, 0.17))
    for x, y in ((0.38, 0.2), (0.72, 0.25), (-1.12, -0.68), (-2.52, -0.8), (-3.1, -1.2), (-1.65, -0.8)):
        tuft(m, (x, y, 0), 0.11)


def rope(m: Model) -> None:
    """The foreground railing."""
    posts = [(-2.9, -1.95, 0), (-1.3, -2.0, 0), (0.35, -2.0, 0)]
    for post in posts:
        pile(m, post, 0.62, 0.105)
    for a, b in pairwise([(-4.4, -1.9, 0), *posts]):
        hawser(m, sag((a[0], a[1], 0.46), (b[0], b[1], 0.46), 0.17), 0.03)


def reeds(m: Model) -> None:
    for i in range(75):
        x = uniform(3.35, 4.3) if i % 3 else uniform(1.25, 1.75)
        height = uniform(0.7, 1.35) * (1 if i % 3 else 0.8)
        lean = uniform(-0.3, 0.22) * (0.4 if i % 5 == 0 else 1)
        with m.at((x, uniform(-2.0, -1.65), WATER)):
            path = [(lean * (k / 5) ** 2.4, 0, height * k / 5) for k in range(6)]
            if i % 5:
                m.cord(path, [0.018, 0.02, 0.019, 0.016, 0.011, 0.002], choice(GREENS), sides=4)
            else:
                m.cord(path, 0.008, GREENS[3], sides=5)
                m.blob(path[-1], (0.028, 0.028, 0.1), "#6b4226", turn=(0, lean * 90, 0))


def boat(m: Model) -> None:
    with m.at(BOAT, BOAT_TURN):
        ferry.boat(m)
