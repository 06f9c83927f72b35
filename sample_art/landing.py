"""The landing at Gannet Rock, by night: a jetty, a shelf, a drawbridge and the steps. It scrolls."""

import math
from random import choice, uniform

import ferry
import items
import seascape
import stage
import studio
import tower
from buildings import BRASS, CREAM, DARK_WOOD, IRON, TIMBER
from drawbridge import (
    ARCH_X,
    ARCH_Y,
    AXLE,
    FAR_SIDE,
    HINGE,
    PATH_Y,
    RISE,
    STAIR_FOOT,
    STEPS,
    TOP,
    TREAD,
    TURF,
    UPPER_STEPS,
    add_machinery,
    cliff,
    gantry,
    lighthouse,
    paving,
    sign,
    span,
    steps,
    winch,
)
from kit import (
    GREENS,
    RED,
    ROPE,
    boulder,
    cask,
    coil,
    crate,
    flowers,
    hawser,
    lifebuoy,
    pile,
    shrub,
    tuft,
)
from shapes import ZERO, Model, Point, polar, sag

WATER, HORIZON = -0.6, 15.0
POOL = (0.1, -0.85, 0.0)
LAMPS = [(-3.75, 1.0, 1.72), (1.85, 1.25, 1.85), (6.1, 1.1, 2.45)]
NIGHT = [
    (-1.0, "#b088a8"),
    (-0.45, "#8c74ac"),
    (0.2, "#5c5c9c"),
    (1.2, "#3c4884"),
    (2.6, "#28346c"),
    (9.0, "#283468"),
]
MOON = (-3.9, HORIZON - 0.1, 1.7)


def distance(m: Model) -> None:
    seascape.stars(m, HORIZON, 18, 0.2, 3.5, 320)
    seascape.moon(m, MOON, 0.48)
    for x, z, size in ((-14, 1.2, 1.1), (-7.5, 1.7, 0.8), (-5.2, 0.6, 1.0), (3.0, 1.9, 0.9), (6.3, 0.7, 1.2)):
        seascape.cloud(m, (x, HORIZON - 0.2, z), size, "#8088bc", "#62689e")
    for x, y, size in ((4.7, 9, 0.6), (-4.6, 8, 0.25)):
        for dx, k in ((0, 1), (0.55, 0.6), (-0.5, 0.4)):
            boulder(
                m, (x + dx * size, y - abs(dx) / 3, WATER), (size * 0.55 * k**0.5, size * 0.5, size * 1.3 * k)
            )


def town(m: Model) -> None:
    seascape.far_town(m, (-9.3, HORIZON - 0.3, WATER), 3.0, "#343868")


def boat(m: Model) -> None:
    with m.at((-6.3, 2.0, WATER), (2, 0, 12), 1.15):
        ferry.boat(m)


def jetty(m: Model) -> None:
    if m.coarse:
        m.box((-6, 0.3, -0.04), (5.8, 1.6, 0.08), DARK_WOOD)
    with m.detail():
        for i in range(27):
            m.box((-3.2 - i * 0.21, 0.3 + uniform(-0.03, 0.03), -0.03), (0.198, 1.6, 0.06), choice(TIMBER))
        m.box((-6, -0.42, -0.13), (5.8, 0.08, 0.14), DARK_WOOD)
        m.hoop((-6.1, -0.56, -0.27), 0.15, 0.06, "#33363c", turn=(90, 0, 0))
        coil(m, (-4.35, 0.98, 0), 0.17)
    for x in (-7.0, -5.3, -3.7):
        pile(m, (x, -0.55, WATER - 0.1), 1.1)
    pile(m, (-7.6, 1.15, WATER), 1.1)
    hawser(m, sag((-7.0, -0.55, 0.24), (-5.3, -0.55, 0.24), 0.14), 0.024)
    m.box((-3.45, 1.08, 1.0), (0.11, 0.11, 2.2), DARK_WOOD)
    m.beam((-3.4, 1.03, 1.98), (-3.85, 1.0, 1.98), (0.05, 0.06), DARK_WOOD)
    lifebuoy(m, (-3.45, 0.97, 0.95), 0.95)


def shelf(m: Model) -> None:
    outline = [(-3.2, -0.9), (-2.4, -1.35), (1.4, -1.45), (2.2, -0.7), (2.25, 3.0), (0.5, 4.2), (-3.2, 3.6)]
    m.loft([[(x, y, z) for x, y in outline] for z in (-0.9, -0.012)], TURF, "turf")
    with m.detail():
        paving(m, -3.1, HINGE)
        for (ax, ay), (bx, by) in zip(outline, outline[1:] + outline[:1], strict=True):
            count = round(math.hypot(bx - ax, by - ay) / 0.5)
            for i in range(count):
                x, y = ax + (bx - ax) * i / count, ay + (by - ay) * i / count
                boulder(
                    m, (x, y, -0.42 + (0.22 if y > 2 else 0)), (uniform(0.3, 0.42), 0.32, uniform(0.36, 0.44))
                )
                boulder(m, (x + 0.2, y - 0.3, WATER), (0.24, 0.2, 0.16), choice(["#566850", "#686878"]))
        for _ in range(150):
            x, y = uniform(-3, 2.1), choice([uniform(-1.2, -0.15), uniform(1.35, 3)])
            if math.hypot(x - POOL[0], y - POOL[1]) > 0.85:
                tuft(m, (x, y, 0), uniform(0.07, 0.15))
        for x, y in (
            (-1.1, -1.2),
            (0.95, -1.25),
            (-2.95, -0.7),
            (0.3, 1.7),
            (1.2, 2.2),
            (-0.35, 1.5),
        ):
            flowers(m, (x, y, 0), "#f59ac0", 0.2, 7)
        shrub(m, (0.3, 3.3, 0.25), 0.5, "#f7d060")
        shrub(m, (1.5, 2.9, 0.15), 0.36, "#f7d060")
    cask(m, (-0.45, 2.0, 0), 0.9)
    crate(m, (-3.0, 1.6, 0), 0.42, 12, "#5f86a0")


def hut(m: Model) -> None:
    """Half a boat, stood on end."""

    def rib(t: float, z: float, out: float = 0.0) -> Point:
        width = 1 - (z / 2.55) ** 2.6
        return (math.cos(t) * (0.98 * width + out), math.sin(t) * 1.5 * width + 0.3, z)

    with m.at((-1.8, 1.8, 0)):
        levels = [i * 2.54 / 14 for i in range(15)]
        m.loft([[rib(math.pi * k / 8, z) for k in range(9)] for z in levels], "#2c4660", "wood")
        with m.detail():
            for z in levels[:-1]:
                width = 2 * rib(0, z + 0.09)[0]
                m.box(
                    (0, 0.28, z + 0.09),
                    (width, 0.05, 0.172),
                    choice(["#3c78a0", "#34688e", "#4884a8"]),
                    turn=(-5, 0, 0),
                )
            for t in (0.0, math.pi):
                m.cord([(x, 0.22, z) for x, _, z in (rib(t, z, 0.02) for z in levels)], 0.06, RED, "wood")
            m.blob((0, 0.22, 2.6), 0.09, BRASS, "metal")
            for i in range(5):
                m.box(((i - 2) * 0.135, 0.22, 0.68), (0.128, 0.05, 1.34), choice(["#e3a93f", "#d89c38"]))
            for z in (0.3, 1.05):
                m.box((0, 0.185, z), (0.62, 0.02, 0.07), DARK_WOOD)
            m.blob((0.22, 0.18, 0.68), 0.035, IRON, "metal")
            # The game writes the boat's name here, in the player's language.
            m.box((0, 0.2, 1.62), (1.2, 0.04, 0.24), CREAM)
            tower.porthole(m, (0, 0.23, 2.05), 0.13)
            for i, color in enumerate(["#58c0a8", "#f08050", "#f7d060"]):
                m.blob((-0.62 + i % 2 * 0.1, 0.16, 1.15 - i * 0.24), 0.09, color, "china")
            m.cord([(-0.6, 0.2, 1.4), (-0.55, 0.2, 0.6)], 0.01, ROPE)


def pots(m: Model) -> None:
    for place, angle in (((-1.85, -0.62, 0), 8), ((-1.3, -0.68, 0), -10), ((-1.58, -0.64, 0.36), 4)):
        with m.at(place, (0, 0, angle)):
            m.box((0, 0, 0.02), (0.52, 0.4, 0.04), DARK_WOOD)
            arch = [polar(1, a) for a in range(0, 181, 30)]
            m.loft([[(x, 0.16 * c, 0.3 * s) for c, s, _ in arch] for x in (-0.22, 0.22)], "#35504c", "cloth")
            with m.detail():
                for x in (-0.24, -0.12, 0, 0.12, 0.24):
                    m.cord([(x, 0.19 * c, 0.34 * s) for c, s, _ in arch], 0.014, TIMBER[2], "wood")
                for c, s, _ in arch:
                    m.cord([(x, 0.19 * c, 0.34 * s) for x in (-0.25, 0.25)], 0.009, ROPE)
    m.blob((-1.0, -0.85, 0.09), 0.1, "#f08050", "china")


def _hang(m: Model, x: float) -> None:
    with m.at((x, 1.68, 1.93), (0, 0, uniform(-25, 25))):
        items.herring(m)


def trestles(m: Model) -> None:
    for x in (0.05, 1.35):
        for lean in (-0.35, 0.35):
            m.cord(
                [(x + lean / 3, 1.7 + lean, 0), (x - lean / 9, 1.7 - lean / 8, 2.6)], 0.035, TIMBER[3], "wood"
            )


def rack(m: Model) -> None:
    m.cord([(-0.15, 1.68, 2.36), (1.55, 1.68, 2.36)], 0.03, TIMBER[0], "wood")
    with m.detail():
        for x in (0.5, 0.7, 0.9, 1.1):
            _hang(m, x)


def net(m: Model) -> None:
    with m.detail():
        for i in range(9):
            m.cord(
                sag((0.05, 1.75, 1.5 - i * 0.09), (1.35, 1.75, 1.4 - i * 0.09), 0.2),
                0.006,
                "#68b0a0",
                sides=4,
            )
        for x, y, z in sag((0.05, 1.75, 1.5), (1.35, 1.75, 1.4), 0.2):
            m.cord([(x, y, z), (x, y, z - 0.75)], 0.006, "#68b0a0", sides=4)
            m.blob((x, y, z), 0.025, "#e3a93f", sides=6)


def catch(m: Model) -> None:
    _hang(m, 0.3)


def pool(m: Model) -> None:
    with m.at(POOL), m.detail():
        m.blob(ZERO, (0.66, 0.42, 0.012), "#38a8a8", "water", sides=24)
        for angle in range(0, 360, 24):
            x, y, _ = polar(1, angle)
            boulder(m, (x * 0.72, y * 0.46, 0), (uniform(0.1, 0.16), 0.1, uniform(0.05, 0.1)))
        for angle in range(0, 360, 72):
            with m.at((-0.42, -0.12, 0.02)):
                m.cord([ZERO, polar(0.1, angle)], [0.028, 0.008], "#f7a040")


def crab(m: Model) -> None:
    shell = "#e8502c"
    with m.at((POOL[0] + 0.1, POOL[1], 0.02), scale=1.15), m.detail():
        m.blob((0, 0, 0.09), (0.16, 0.12, 0.075), shell, "china")
        m.cord(sag((-0.04, -0.118, 0.09), (0.04, -0.118, 0.09), -0.012, 4), 0.005, IRON)
        for side in (-1, 1):
            m.cord([(side * 0.04, -0.06, 0.14), (side * 0.05, -0.07, 0.2)], 0.01, shell)
            m.blob((side * 0.05, -0.07, 0.21), 0.026, "#fff8ee")
            m.blob((side * 0.046, -0.092, 0.21), 0.012, IRON)
            m.cord(
                [(side * 0.13, -0.04, 0.1), (side * 0.23, -0.06, 0.14), (side * 0.22, -0.08, 0.22)],
                0.02,
                shell,
            )
            for lean in (-24, 24):
                m.blob(
                    (side * 0.21 + lean / 900, -0.08, 0.27),
                    (0.028, 0.03, 0.065),
                    shell,
                    "china",
                    (0, lean, 0),
                )
            for y in (-0.04, 0.02, 0.08):
                m.cord(
                    [(side * 0.13, y, 0.07), (side * 0.23, y, 0.08), (side * 0.28, y - 0.03, 0)], 0.012, shell
                )


def crank(m: Model) -> None:
    with m.at((POOL[0] + 0.02, POOL[1] - 0.09, 0.3), (0, 12, 0), 1.1):
        items.crank(m)


def prize(m: Model) -> None:
    with m.at((POOL[0] - 0.17, POOL[1] - 0.1, 0.38), (0, 90, 0), 1.3):
        items.herring(m)


def boathook(m: Model) -> None:
    with m.at((-0.85, 1.5, 0), (-12, 9, 0)):
        items.boathook(m)


def driftwood(m: Model) -> None:
    with m.at((-2.62, -0.85, 0), (0, 0, -15)):
        items.driftwood(m)


def marram(m: Model) -> None:
    """The foreground, which slides past a little faster than the rest."""
    for x in (-4.3, 1.9, 4.9):
        boulder(m, (x, -2.9, -0.3), (0.6, 0.4, 0.55), "#5c586c")
        for _ in range(34):
            lean, height = uniform(-0.4, 0.4), uniform(0.4, 0.95)
            with m.at((x + uniform(-0.6, 0.6), uniform(-3.1, -2.7), 0)):
                path = [(lean * (k / 4) ** 2, 0, height * k / 4) for k in range(5)]
                m.cord(path, [0.016, 0.017, 0.014, 0.01, 0.002], choice(GREENS), sides=4)


def _floors() -> None:
    near, far = 0.05, 1.15
    treads = [
        stage.rectangle(
            STAIR_FOOT + i * TREAD,
            near,
            7.6 if i == STEPS - 1 else STAIR_FOOT + (i + 1) * TREAD,
            far,
            (i + 1) * RISE,
        )
        for i in range(STEPS)
    ]
    upper = [
        stage.rectangle(ARCH_X - 0.45, y, ARCH_X + 0.45, y + TREAD, TOP + (i + 1) * RISE)
        for i in range(UPPER_STEPS - 2)
        for y in [ARCH_Y + i * TREAD]
    ]
    stage.area(
        "walk",
        stage.rectangle(-3.1, -0.35, 1.35, 1.3),
        stage.rectangle(1.35, near, HINGE, far),
        stage.rectangle(FAR_SIDE, near, STAIR_FOOT, far),
        stage.rectangle(ARCH_X - 0.45, far, ARCH_X + 0.45, ARCH_Y, TOP),
        *treads,
        *upper,
        surface="stone",
    )
    stage.area(
        "walk",
        stage.rectangle(0.9, -1.05, 1.65, -0.35),
        stage.rectangle(-3.0, -0.75, -2.1, -0.35),
        stage.rectangle(-0.95, -0.8, -0.2, -0.35),
        stage.rectangle(-2.3, 1.3, 0.3, 1.75),
        surface="grass",
    )
    stage.area("walk", stage.rectangle(-7.2, -0.35, -3.1, 0.95), surface="wood")
    stage.area("span.walk", stage.rectangle(HINGE, near, FAR_SIDE, far), surface="wood")
    stage.area("earshot.zone", stage.rectangle(-1.2, -0.4, -0.2, 1.4))
    stage.marks(
        start=((-4.0, 0.15, 0), (0, -2)),
        ferryman=((-5.15, 0.55, 0), (-3, -2)),
        jetty_end=((-6.3, 0.3, 0), (-9, -1)),
        speaker=((-4.95, 0.3, 0), (-3.0, -1.3)),
        listener=((-4.0, 0.25, 0), (-5.8, -1.3)),
        jetty_root=((-4.8, 0.45, 0), (6, 3)),
        boat=((-6.0, 0.1, 0), (-6.2, 2)),
        boathook=((-0.3, 1.02, 0), (-0.8, 1.6)),
        driftwood=((-2.6, -0.08, 0), (-2.62, -0.85)),
        hut=((-1.8, 1.0, 0), (-1.8, 2)),
        pots=((-1.55, -0.05, 0), (-1.55, -1)),
        rack=((0.7, 1.0, 0), (0.7, 2)),
        crab=((-0.35, -0.1, 0), POOL),
        winch=((1.1, -0.05, 0), (1.7, -0.4)),
        raised=((1.8, 0.6, 0), (3, 0.6)),
        halfway=((5.75, 0.7, 3 * RISE), (8, 0.2)),
        steps=((7.15, 0.6, TOP), (4, 0)),
        audience=((-0.2, -3.2, 0), (0, -9)),
        arch=((ARCH_X, ARCH_Y + 3.5 * TREAD, TOP + 4 * RISE), (ARCH_X, 9)),
        cranking=((AXLE[0] - 0.28, -0.8, 0), (9, -0.8)),
        fishing=((-0.22, 1.45, 0), (0.3, 1.68)),
        pole=((-0.74, 1.5, 0.75), (-2, 1.7)),
        woodpile=((-2.62, -0.8, 0.2), (-2.62, -2)),
        claw=((-0.1, -0.85, 0.35), POOL),
        hut_latch=((-1.58, 1.96, 0.68), (-1.6, 3)),
    )


def assemble() -> None:
    stage.begin()
    studio.sun((-0.6, -0.55, 0.58), (0.58, 0.68, 1.0), 2.0, "moon")
    studio.skylight((0.14, 0.17, 0.38))
    stage.tag(studio.camera("main", (0, -12, 4.6), (0, 0.5, 1.3), 29.25, f_stop=0.8), size=[3200, 1080])
    seascape.water(WATER, -3.5, HORIZON, ("#0e3050", "#244478"))
    seascape.sky(HORIZON, NIGHT)
    stage.backdrop(distance)
    stage.backdrop(town, "Town")
    for builder in (jetty, shelf, gantry, cliff, trestles, net):
        stage.put(builder)
    for builder, hotspot in (
        (boat, "Ferry"),
        (hut, "Net hut"),
        (pots, "Lobster pots"),
        (pool, "Rock pool"),
        (sign, "Sign"),
        (lighthouse, "Lighthouse"),
    ):
        stage.put(builder, hotspot)
    stage.put(rack, "Herring", grow=40)
    stage.put(winch, "Winch", grow=26)
    stage.put(crab, "Crab", grow=22)
    stage.put(boathook, "Boathook", "underlay", grow=14)
    stage.put(driftwood, "Driftwood", "underlay", grow=12)
    stage.put(crank, "Crank", "underlay", grow=6)
    stage.put(prize, role="underlay")
    stage.put(catch, role="underlay")
    add_machinery()
    stage.proxy(span, "span")
    stage.click_box("raised", "Drawbridge", (2.9, PATH_Y, 0.8), (1.1, 1.1, 1.6))
    stage.put(steps, "Up to the lighthouse", grow=10)
    stage.click_box("steps", "Up to the lighthouse", (ARCH_X, ARCH_Y + 0.3, TOP + 0.95), (1.1, 0.1, 1.9))
    studio.bulb("archway", (ARCH_X, ARCH_Y + 0.7, TOP + 1.9), stage.WORM_LIGHT, 30)
    stage.put(marram, role="overlay", parallax=1.15)
    for place in LAMPS:
        stage.worm_light(place, 95)
    studio.bulb("footlight", (-0.8, -2.6, 2.8), (1.0, 0.72, 0.45), 130, 0.6)
    stage.halo((MOON[0], MOON[1] - 0.2, MOON[2]), 2.4, (0.25, 0.28, 0.4))
    _floors()
