"""The lighthouse and the keeper's cottage, which are seen from near and from far."""

import math
from random import choice, uniform

from buildings import BRASS, COBBLES, CREAM, DARK_WOOD, IRON, WINDOW
from kit import GREENS, flowers
from shapes import ZERO, Model, Point, polar

HEIGHT, COURSE = 7.2, 0.3
LAMP_HEIGHT = 1.45
WHITES, REDS = ["#f2ead8", "#e8dfcc", "#f5eee0"], ["#d0503a", "#c4482f", "#d85c40"]
SLATES = ["#4c6484", "#58708e", "#445a78", "#627a92", "#52667c"]
GREEN, COPPER = "#2f6860", "#4f9c88"


def radius(z: float) -> float:
    return 1.8 - 0.6 * z / HEIGHT


def shaft(m: Model, top: float = HEIGHT) -> None:
    """Painted masonry, in bands."""
    m.lathe(ZERO, [(radius(0) - 0.02, 0), (radius(top) - 0.02, top)], "#b8ac9c", "stone", sides=36)
    with m.detail():
        for course in range(round(top / COURSE)):
            z = (course + 0.5) * COURSE
            colors = COBBLES if course == 0 else REDS if course // 5 % 2 else WHITES
            for i in range(22):
                angle = (i + course % 2 / 2) * 360 / 22
                if math.sin(math.radians(angle)) < 0.55:
                    size = (0.16, radius(z) * math.tau / 22, COURSE - 0.008)
                    place = polar(radius(z) - 0.07 + uniform(0, 0.012), angle, z)
                    m.box(place, size, choice(colors), "plaster", (0, -4.5, angle), 0.025)


def railing(m: Model, reach: float, start: int, end: int, height: float = 0.7) -> None:
    for z, thickness in ((height, 0.028), (height * 0.5, 0.012)):
        m.cord([polar(reach, a, z) for a in range(start, end + 1, 5)], thickness, GREEN, "metal")
    for angle in range(start, end + 1, 15):
        post = [
            (0.045, 0),
            (0.024, 0.08),
            (0.02, height * 0.45),
            (0.035, height * 0.5),
            (0.018, height * 0.56),
        ]
        m.lathe(polar(reach, angle), [*post, (0.018, height)], GREEN, "metal", sides=8)
        m.blob(polar(reach, angle, height + 0.05), 0.042, BRASS, "metal", sides=10)


def deck(m: Model, reach: float) -> None:
    """The gallery's floor, whose top is at the origin."""
    m.lathe(
        ZERO,
        [(reach * 0.55, -0.9), (reach * 0.6, -0.3), (reach, -0.2), (reach, -0.02)],
        WHITES[1],
        "plaster",
        sides=48,
    )
    with m.detail():
        for i in range(48):
            m.box(
                polar(reach * 0.72, i * 7.5, -0.03 + i % 2 * 0.004),
                (reach * 0.56, reach * 0.128, 0.06),
                choice(["#b38552", "#a87f54", "#c2955c"]),
                turn=(0, 0, i * 7.5),
            )
        m.hoop((0, 0, -0.07), reach, 0.07, REDS[0], "wood", sides=48)
        for angle in range(0, 360, 20):
            with m.at(ZERO, (0, 0, angle)):
                bracket = [
                    (reach * 0.55, -1.0),
                    (reach * 0.72, -0.48),
                    (reach * 0.95, -0.2),
                    (reach * 0.55, -0.2),
                ]
                m.plate((0, 0.06, 0), bracket, 0.12, WHITES[0], "plaster")


def lantern(m: Model, reach: float, is_lit: bool) -> None:
    """The glazed top, standing on the origin."""
    sill, eaves = 0.7, 2.25
    m.lathe(ZERO, [(reach, 0), (reach, sill)], REDS[1], "plaster", sides=36)
    m.lathe(
        ZERO,
        [(reach - 0.05, sill), (reach - 0.05, eaves)],
        *(("#e08828", "lit_glass") if is_lit else ("#50688c", "china")),
        sides=12,
        caps=False,
    )
    dome = [(1.12, 0), (1.13, 0.06), (0.98, 0.2), (0.75, 0.55), (0.4, 0.82), (0.13, 0.92), (0.13, 1.08)]
    m.lathe((0, 0, eaves), [(r * reach, z) for r, z in dome], COPPER, "metal", sides=24)
    with m.detail():
        for angle in range(15, 375, 30):
            m.cord([polar(r * reach, angle, eaves + z) for r, z in dome[:-1]], 0.03, "#3c8070", "metal")
        m.blob((0, 0, eaves + 1.2), 0.2, BRASS, "metal")
        m.cord([(0, 0, eaves + 1.3), (0, 0, eaves + 1.8)], 0.025, IRON)
        for z in (0.05, sill, eaves):
            m.hoop((0, 0, z), reach, 0.055, CREAM, "wood", sides=36)
        for angle in range(15, 375, 30):
            m.cord(
                [polar(reach - 0.03, angle, sill), polar(reach - 0.03, angle, eaves)], 0.035, GREEN, "metal"
            )
            m.cord([polar(reach - 0.03, a, 1.85) for a in (angle, angle + 30)], 0.018, GREEN, "metal")
            m.box(polar(reach, angle, sill / 2), (0.05, 0.08, sill), REDS[0], "plaster", (0, 0, angle))
            m.blob(polar(reach, angle + 15, 0.38), 0.06, BRASS, "metal")


def whole(m: Model) -> None:
    shaft(m)
    for z in (2.3, 5.2):
        with m.at(polar(radius(z) + 0.02, -100, z), (0, 0, -10)):
            porthole(m, ZERO, 0.24)
    with m.at((0, 0, HEIGHT)):
        deck(m, 2.0)
        railing(m, 1.92, 0, 360)
        lantern(m, 1.15, is_lit=False)


def porthole(m: Model, place: Point, size: float, color: str = WINDOW) -> None:
    with m.at(place), m.detail():
        m.blob(ZERO, (size, 0.03, size), color, "glow")
        m.hoop((0, -0.03, 0), size, size * 0.2, BRASS, "metal", (90, 0, 0))
        m.box((0, -0.04, 0), (size * 2, 0.02, 0.025), DARK_WOOD)
        m.box((0, -0.04, 0), (0.025, 0.02, size * 2), DARK_WOOD)


def _planks(half: float, spring: float) -> list[tuple[float, float]]:
    """The middle and the height of each upright strip of an arch."""
    middles = [(i - 3.5) * half / 4 for i in range(8)]
    return [(x, spring + math.sqrt(half**2 - x * x) + 0.03) for x in middles]


def doorway(m: Model, beyond: str = "#1a1830", half: float = 0.42, spring: float = 1.2) -> None:
    """An arched opening in a stone surround, facing -Y, with its sill at the origin.

    `beyond` is the colour that fills it. With none it is left open.
    """
    with m.detail():
        if beyond:
            for x, top in _planks(half, spring):
                m.box((x, -0.01, top / 2), (half / 4 + 0.01, 0.02, top), beyond, "sky", bevel=0.002)
        for angle in range(10, 180, 20):
            x, z, _ = polar(half + 0.08, angle)
            m.box((x, -0.03, spring + z), (0.19, 0.14, 0.175), choice(COBBLES), "stone", (0, -angle, 0), 0.03)
        for i in range(5):
            for side in (-1, 1):
                width = 0.17 + i % 2 * 0.09
                place = (side * (half + width / 2), -0.03, (i + 0.5) * spring / 5)
                m.box(place, (width, 0.14, spring / 5 - 0.01), choice(COBBLES), "stone", bevel=0.03)


def door_leaf(m: Model, colors: list[str], half: float = 0.42, spring: float = 1.2) -> None:
    """What fills a doorway."""
    with m.detail():
        for x, _ in _planks(half, spring):
            across = [x + half / 8 * share for share in (0.94, 0.5, 0, -0.5, -0.94)]
            top = [(each, spring + math.sqrt(half**2 - each**2)) for each in across]
            m.plate(ZERO, [(across[-1], 0), (across[0], 0), *top], 0.04, choice(colors), "wood")
        arch = [(x, spring + z) for x, z, _ in (polar(half, angle) for angle in range(0, 181, 15))]
        m.plate((0, -0.012, 0), [(-half, 0), (half, 0), *arch], 0.016, "#1c3450")
        for z in (0.28, 1.15):
            m.box((-0.1, -0.048, z), (0.58, 0.016, 0.05), IRON, "metal")
            m.blob((0.2, -0.048, z), (0.045, 0.012, 0.045), IRON, "metal")


def cottage(m: Model) -> None:
    """Its front wall runs along X through the origin, 3.4 m wide."""
    gable = [(0, -0.5), (2.4, -0.5), (2.4, 1.95), (1.2, 2.85), (0, 1.95)]
    m.loft([[(x, y, z) for y, z in gable] for x in (-1.7, 1.7)], WHITES[0], "plaster")
    with m.at((0, 1.2, 2.9), (37, 0, 0)):
        m.box((0, -0.88, 0), (3.7, 1.76, 0.07), DARK_WOOD)
        with m.detail():
            for row in range(8):
                for i in range(15):
                    place = (-1.75 + i * 0.245 + row % 2 * 0.1, -0.12 - row * 0.225, 0.07)
                    m.box(
                        place,
                        (0.235, 0.3, 0.035),
                        choice(SLATES),
                        "stone",
                        (-8, uniform(-2, 2), uniform(-3, 3)),
                    )
    with m.detail():
        m.box((0, 2.0, 2.35), (3.7, 1.9, 0.07), SLATES[0], turn=(-37, 0, 0))
        m.cord([(-1.9, 1.2, 3.0), (1.9, 1.2, 3.0)], 0.07, REDS[1])
        m.box((-1.2, 1.2, 3.1), (0.45, 0.5, 0.8), COBBLES[0], "stone", bevel=0.04)
        m.lathe((-1.2, 1.2, 3.5), [(0.12, 0), (0.09, 0.25), (0.11, 0.28)], "#c2683f")
        for i in range(8):
            m.box(
                (-1.6 + i % 2 * 0.06, 0.1, 0.12 + i * 0.24),
                (0.26 + i % 2 * 0.12, 0.25, 0.225),
                choice(COBBLES),
                "stone",
                bevel=0.03,
            )
        for _ in range(26):
            place = (uniform(-1.4, 1.5), 0.012, uniform(0.05, 1.8))
            m.box(place, (uniform(0.16, 0.3), 0.05, 0.12), choice(WHITES), "plaster", bevel=0.025)
        with m.at((-0.85, -0.03, 1.12)):
            m.box(ZERO, (0.56, 0.03, 0.6), WINDOW, "glow")
            for t, width in ((-1, 0.06), (0, 0.025), (1, 0.06)):
                m.box((t * 0.29, -0.03, 0), (width, 0.05, 0.66), GREEN)
                m.box((0, -0.032, t * 0.31), (0.64, 0.05, width), GREEN)
            m.box((0, -0.1, -0.42), (0.8, 0.2, 0.15), REDS[1])
            for i in range(6):
                flowers(m, (i * 0.13 - 0.33, -0.12, -0.36), choice(["#f28aa0", "#f7e6d0"]), 0.15, 3)
        for i in range(170):
            along = uniform(0, 1)
            place = (
                (1.3 + uniform(-0.2, 0.2), -0.06, along * 1.8)
                if i % 2
                else (1.3 - along * 1.5, -0.2, uniform(1.72, 1.95))
            )
            if i % 5 == 0:
                m.blob((place[0], place[1] - 0.06, place[2]), 0.045, "#f07c94", sides=8)
            else:
                m.blob(
                    place,
                    (0.08, 0.03, 0.055),
                    choice(GREENS),
                    turn=(uniform(-40, 40), uniform(0, 180), 0),
                    sides=7,
                )
