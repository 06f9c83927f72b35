"""The lamp room: the great lens, its clockwork, and the keeper's telescope."""

from functools import partial
from random import choice

import items
import machines
import pan
import seascape
import stage
import studio
import tower
from buildings import BRASS, CREAM, DARK_WOOD, IRON, TIMBER
from clips import CRANK_HEIGHT, CRANK_RADIUS, CRANK_SECONDS, CRANK_TURNS
from figures import FERRYMAN
from glows import Glow
from kit import RED, cask, coil, crate, flowers
from shapes import ZERO, Model, Point, polar

REACH, SILL = 3.9, 0.8
LENS = (0.0, 1.5, 0.0)
WORKS = (2.2, 1.5, 0.0)
HATCH = (2.2, -0.55, 0.0)
LAMPS = [(-1.7, 0.2, 2.55), (2.0, 0.2, 2.65)]
SKY_Y, HORIZON = 15.0, 0.1
GLASS = "#9ce0d8"
BURNER, STOOL = (0.0, 1.3, 1.68), (-1.35, 2.8, 0.36)
GLOWS = (Glow("wick", BURNER, 1.5, (255, 200, 110), is_above=True),)
# Each cog: its place on the clockwork, its radius and colour, and its turns to one of the crank.
COGS = (
    ((-0.13, -0.1, CRANK_HEIGHT * FERRYMAN.scale), 0.3, BRASS, 1.0),
    ((0.24, -0.14, 1.16), 0.2, "#e08850", -1.5),
    ((-0.16, -0.06, 1.31), 0.17, "#c8d0d8", 1.75),
    ((0.28, -0.04, 0.62), 0.13, "#c8d0d8", -2.25),
)


def distance(m: Model) -> None:
    seascape.night_view(m, SKY_Y, HORIZON, (4.3, 2.2), -6.5)


def town(m: Model) -> None:
    seascape.far_town(m, (-6.9, SKY_Y - 0.3, HORIZON), 2.3, "#343868")


def room(m: Model) -> None:
    m.lathe(ZERO, [(REACH + 0.3, -0.2), (REACH + 0.3, -0.012)], "#3a2c24", sides=32)
    for angle in range(-30, 211, 15):
        with m.at(ZERO, (0, 0, angle)):
            m.box((REACH + 0.06, 0, SILL / 2), (0.1, 1.06, SILL), "#b8482f")
            with m.detail():
                m.box((REACH, 0, SILL / 2), (0.05, 0.78, SILL - 0.3), "#d06040", bevel=0.02)
                m.blob((REACH - 0.02, 0, SILL / 2), (0.02, 0.08, 0.08), BRASS, "metal")
                m.box((REACH, 0, SILL), (0.3, 1.08, 0.06), CREAM)
                m.box((REACH, 0, 0.05), (0.08, 1.05, 0.1), DARK_WOOD)
                m.box((REACH + 0.03, 0.51, 2.1), (0.09, 0.07, 2.7), tower.GREEN, "metal")
                m.box((REACH + 0.03, 0, 2.45), (0.04, 1.04, 0.04), tower.GREEN, "metal")
                m.box((REACH, 0, 3.3), (0.2, 1.06, 0.3), tower.GREEN, "metal")
                arch = [
                    (REACH + 0.03, 0.5 * c, 2.62 + 0.5 * s)
                    for c, s, _ in (polar(1, a) for a in range(0, 181, 20))
                ]
                m.cord(arch, 0.025, BRASS, "metal")
    with m.detail():
        for i in range(-17, 18):
            far = (REACH**2 - (i * 0.22) ** 2) ** 0.5 + 0.1
            joint = -1 + (i * 7 % 5) * 0.45
            for a, b in ((-2.2, joint), (joint, far)):
                m.box((i * 0.22, (a + b) / 2, -0.025), (0.21, abs(b - a) - 0.01, 0.05), choice(TIMBER))
        with m.at(LENS, scale=(1, 1, 0.2)):
            for radius in (1.0, 1.12):
                m.hoop(ZERO, radius, 0.025, BRASS, "metal", sides=48)
        for x, y, z in LAMPS:
            m.cord([(x, y, z + 0.27), (x, y, 3.8)], 0.008, IRON)
        for angle in (68, 112, 140):
            m.lathe(polar(REACH - 0.05, angle, SILL + 0.03), [(0.07, 0), (0.11, 0.16)], "#c2683f")
            flowers(m, polar(REACH - 0.05, angle, SILL + 0.18), "#ea5a5a", 0.22, 7)
        for i, color in enumerate(["#e9b23f", RED, CREAM, "#3f8c90", "#24466c", CREAM, RED, "#24466c"]):
            with m.at((-0.15, -0.55, 0), scale=(1.6, 0.75, 0.25)):
                m.hoop(ZERO, 0.05 + i * 0.09, 0.055, color, "cloth", sides=36)
        coil(m, (-2.75, 2.0, 0), 0.26)
        with m.at(polar(REACH - 0.25, 163), (0, 0, -50)):
            m.cord(
                [ZERO, (0, 0, 0.95), (0.05, 0, 1.08), (0.17, 0, 1.12), (0.26, 0, 1.12), (0.3, 0, 1.12)],
                [0.04] * 4 + [0.08, 0.13],
                BRASS,
                "metal",
                14,
            )
    crate(m, (-2.15, 2.85, 0), 0.5, 25, "#5f86a0")
    cask(m, (-0.55, 3.4, 0), 0.9)
    with m.at(STOOL):
        m.lathe(ZERO, [(0.24, -0.06), (0.25, -0.02), (0.2, 0)], RED, "cloth")
        for angle in (30, 150, 270):
            m.cord([polar(0.24, angle, -STOOL[2]), polar(0.14, angle, -0.05)], 0.025, TIMBER[1], "wood")
    cask(m, (3.3, 0.9, 0), 0.8)


def optic(m: Model, color: str, finish: str) -> None:
    """The beehive of prisms, centred on the origin, open towards -Y."""
    with m.detail():
        for i in range(7):
            radius = 0.72 * (1 - (i / 7.4) ** 2)
            for side in (1, -1)[: 2 if i < 3 else 1]:
                z = side * (0.42 + i * 0.095)
                m.lathe(
                    (0, 0, z),
                    [
                        (radius - 0.09, -0.05),
                        (radius + 0.02, -0.02),
                        (radius - 0.07, 0.05),
                        (radius - 0.09, -0.05),
                    ],
                    color,
                    finish,
                    sides=28,
                    caps=False,
                )
        for angle in (-30, 30, 90, 150, 210):
            with m.at(polar(0.63, angle), (0, 90, angle)):
                rings = [(0.01, 0.08), (0.13, 0.03), (0.17, 0.06), (0.25, 0.02), (0.28, 0.05), (0.36, 0)]
                m.lathe(ZERO, [(r, -z) for r, z in rings[:-1]] + rings[::-1], color, finish, sides=20)
        for angle in range(0, 360, 60):
            rib = [
                (0.63, -0.66),
                (0.75, -0.4),
                (0.75, 0.4),
                (0.7, 0.64),
                (0.53, 0.83),
                (0.26, 1.02),
                (0.05, 1.08),
            ]
            m.cord([polar(r, angle, z) for r, z in rib], 0.024, BRASS, "metal", 6)
        for z in (-0.37, 0.37):
            m.hoop((0, 0, z), 0.73, 0.028, BRASS, "metal", sides=24)
        m.blob((0, 0, 1.1), 0.09, BRASS, "metal")


def _gear(m: Model, place: Point, radius: float, color: str = BRASS, turn: Point = (90, 0, 0)) -> None:
    with m.at(place, turn), m.detail():
        m.hoop(ZERO, radius * 0.86, 0.028, color, "metal", sides=28)
        m.blob(ZERO, 0.05, IRON, "metal")
        teeth = round(radius * 62)
        for i in range(teeth):
            m.box(
                polar(radius * 0.86 + 0.04, i * 360 / teeth),
                (0.06, 0.045, 0.04),
                color,
                "metal",
                (0, 0, i * 360 / teeth),
                0.008,
            )
        for angle in (15, 75, 135):
            m.box(ZERO, (radius * 1.7, 0.035, 0.025), color, "metal", (0, 0, angle))


def lens(m: Model) -> None:
    with m.at(LENS):
        m.lathe(
            ZERO,
            [(0.72, 0), (0.72, 0.1), (0.5, 0.2), (0.4, 0.55), (0.62, 0.7), (0.7, 0.84)],
            tower.GREEN,
            "metal",
            sides=32,
        )
        _gear(m, (0, 0, 0.78), 0.85, turn=ZERO)
        with m.detail():
            # The funnel by which the lamp is filled.
            pipe = [(-0.2, -0.35, 0.5), (-0.4, -0.82, 0.5), (-0.43, -0.88, 0.56), (-0.43, -0.88, 0.72)]
            m.cord(pipe, 0.018, BRASS, "metal")
            m.lathe(pipe[-1], [(0.02, 0), (0.06, 0.06)], BRASS, "metal")
        with m.at((0, 0, 1.5)):
            m.cord([(0, -0.2, -0.7), (0, -0.2, -0.35)], 0.05, BRASS, "metal")
            with m.detail():
                m.lathe(
                    (0, -0.2, 0),
                    [(0.2, -0.4), (0.08, -0.3), (0.19, -0.18), (0.19, -0.1), (0.1, -0.04), (0.12, 0.02)],
                    BRASS,
                    "metal",
                )
                m.lathe((0, -0.2, 0), [(0.07, 0), (0.07, 0.1)], CREAM, "cloth")
                m.lathe((0, -0.2, 0), [(0.072, 0.1), (0.06, 0.13)], IRON, "cloth")


def clockwork(m: Model) -> None:
    with m.at(WORKS):
        m.box((0, 0, 0.2), (1.05, 0.55, 0.4), tower.GREEN, "metal", bevel=0.04)
        m.box((0, 0.12, 0.95), (0.9, 0.1, 1.1), "#1c3438", "metal")
        for x in (-0.46, 0.46):
            m.box((x, 0, 0.95), (0.08, 0.36, 1.15), tower.GREEN, "metal")
        m.box((0, 0, 1.54), (1.08, 0.44, 0.08), tower.GREEN, "metal")
        with m.detail():
            m.box((0, -0.28, 0.22), (0.5, 0.02, 0.17), BRASS, "metal")
            m.lettering((0, -0.292, 0.22), "40 LB", 0.12, IRON)
            m.cord([(-0.5, 0, 0.72), (-1.45, 0, 0.72)], 0.03, IRON, "metal")
            m.cord([(0, 0, 1.55), (0, 0, 2.0)], 0.02, BRASS, "metal")
            for side in (-1, 1):
                m.cord([(0, 0, 1.98), (side * 0.17, 0, 1.75)], 0.01, BRASS, "metal")
                m.blob((side * 0.18, 0, 1.73), 0.06, BRASS, "metal")


def _prisms(m: Model) -> None:
    with m.at((LENS[0], LENS[1], 1.5)):
        optic(m, GLASS, "crystal")


def _cog(place: Point, radius: float, color: str, has_crank: bool, m: Model) -> None:
    _gear(m, place, radius, color)
    if has_crank:
        with m.at(place):
            items.fitted_crank(m, CRANK_RADIUS * FERRYMAN.scale, 0.38, 0.36)


def _machinery() -> None:
    prisms, turn = (
        machines.part("bullseyes", "prisms", _prisms, LENS),
        machines.spin((0, 0, 360)),
    )
    machines.clip("turning", 8.0, {prisms: lambda share: turn(share**1.5)})
    motions = {}
    for i, (offset, radius, color, turns) in enumerate(COGS):
        place = [a + b for a, b in zip(WORKS, offset, strict=True)]
        cog = machines.part(
            "cogs", f"cog{i}", partial(_cog, place, radius, color, i == 0), place, coarse=True
        )
        motions[cog] = machines.spin((0, -360 * CRANK_TURNS * turns, 0))
    machines.clip("wound", CRANK_SECONDS, motions)


def telescope(m: Model) -> None:
    with m.at((-2.45, 1.35, 0)):
        for angle in (30, 150, 270):
            m.cord([polar(0.4, angle), (0, 0, 1.05)], 0.028, TIMBER[1], "wood")
        m.blob((0, 0, 1.08), 0.08, IRON, "metal")
        with m.at((0, 0, 1.2), (0, 84, 140)):
            m.lathe(
                ZERO,
                [
                    (0.035, -0.6),
                    (0.035, -0.42),
                    (0.055, -0.42),
                    (0.055, -0.15),
                    (0.075, -0.15),
                    (0.09, 0.55),
                    (0.11, 0.55),
                    (0.11, 0.68),
                ],
                BRASS,
                "metal",
            )
            m.lathe(ZERO, [(0.083, -0.05), (0.093, 0.38)], "#7a3424")


def logbook(m: Model) -> None:
    with m.at((-2.6, -0.45, 0), (0, 0, 24)):
        for x in (-0.36, 0.36):
            for y in (-0.2, 0.2):
                m.box((x, y, 0.3), (0.06, 0.06, 0.6), DARK_WOOD)
        with m.at((0, 0, 0.64), (14, 0, 0)):
            m.box(ZERO, (0.9, 0.56, 0.09), TIMBER[1])
            with m.detail():
                m.box((-0.05, 0, 0.055), (0.58, 0.4, 0.02), RED, "cloth")
                for side in (-1, 1):
                    m.box((-0.05 + side * 0.135, 0, 0.08), (0.265, 0.36, 0.04), "#fff4dc", "clay")
                    for row in range(6):
                        m.box(
                            (-0.05 + side * 0.135, row * 0.05 - 0.125, 0.1),
                            (0.19, 0.008, 0.004),
                            "#44507c",
                            "clay",
                        )
                m.lathe((0.35, 0.15, 0.04), [(0.045, 0), (0.045, 0.06), (0.02, 0.08)], "#24466c", "china")
                m.blob((0.39, 0.17, 0.27), (0.03, 0.006, 0.17), "#f5f0e6", turn=(0, 14, 0))


def hatch(m: Model) -> None:
    with m.at(HATCH), m.detail():
        m.box((0, 0, 0.002), (0.85, 0.7, 0.01), "#181428", "sky")
        for i in range(3):
            m.box(
                (0, 0.25 - i * 0.19, 0.006),
                (0.8 - i * 0.06, 0.12, 0.006),
                ["#6c4c34", "#4c3430", "#302430"][i],
                "sky",
            )
        for side in (-1, 1):
            m.box((side * 0.45, 0, 0.02), (0.08, 0.84, 0.06), DARK_WOOD)
            m.box((0, side * 0.38, 0.02), (0.98, 0.08, 0.06), DARK_WOOD)
        with m.at((0.5, 0, 0.04), (0, -68, 0)):
            for i in range(5):
                m.box((0.4, (i - 2) * 0.155, 0), (0.8, 0.148, 0.05), choice(tower.REDS))
            m.hoop((0.6, 0, 0.04), 0.06, 0.012, BRASS, "metal")


def _floors() -> None:
    stage.area(
        "walk",
        [
            (x, y, 0)
            for x, y in (
                (-2.0, -1.1),
                (1.65, -1.1),
                (1.65, 0),
                (2.9, 0),
                (2.9, 1.1),
                (1.5, 1.1),
                (1.5, 2.9),
                (-0.9, 2.9),
                (-2.0, 2.3),
                (-2.0, 0.9),
                (-2.9, 0.8),
                (-2.9, 0.1),
                (-2.0, 0.1),
            )
        ],
    )
    stage.area("pedestal.block", stage.disc(LENS, 0.85, 12), stage.rectangle(0.7, 1.1, 1.7, 1.65))
    stage.marks(
        hatch=((1.35, -0.55, 0), (-1, 0)),
        keeper=((-1.3, 0.5, 0), (0.5, -2)),
        lookout=((-1.3, 2.2, 0), (-4, 8)),
        logbook=((-1.7, -0.45, 0), (-2.6, -0.45)),
        telescope=((-1.7, 0.75, 0), (-2.45, 1.35)),
        lens=((-0.3, 0.38, 0), LENS),
        sling=((0.85, 0.7, 0), pan.HOOK),
        clockwork=((1.8, 0.75, 0), WORKS),
        winder=((2.65, 0.3, 0), (0, -0.4)),
        meeting=((-0.45, -0.2, 0), (-1.6, 0.7)),
        caller=((0.76, -0.02, 0), (-1.5, -0.9)),
        hostess=((-0.68, 0.03, 0), (1.5, -0.9)),
        audience=((0, -2.4, 0), (0, -9)),
        cranking=((2.47, 0.76, 0), (-9, 0.76)),
        pilot=((0.56, 0.3, 0), BURNER),
        burner=(BURNER, (0, -3)),
        wick_tip=((0, 1.3, 1.62), (0, -3)),
        top_step=((HATCH[0] - 0.15, HATCH[1], -0.1), (9, HATCH[1])),
        stool=(STOOL, (-0.9, -2)),
        eyepiece=((-2.05, 1.0, 1.05), (-3, 1.8)),
        pan=((pan.HOOK[0] - 0.16, pan.HOOK[1] - 0.16, 0.78), (4, 3)),
        crank_grip=((2.07, 0.85, 0.95), (3, 0.95)),
        page=((-2.3, -0.38, 0.74), (-4, -0.5)),
        aside=((2.55, 0.25, 0), (-1, -1)),
    )


def assemble() -> None:
    stage.begin()
    studio.sun((0.4, 0.55, 0.62), (0.5, 0.66, 1.0), 1.7, "moon", 1.5)
    studio.skylight((0.17, 0.2, 0.4))
    stage.face_shot("on_keeper", (0.75, -2.0, 1.2), (-0.42, 0.05, 1.08), 52)
    stage.face_shot("on_caller", (-0.75, -2.05, 1.25), (0.42, 0.0, 1.12), 48)
    stage.face_shot("on_wick", (-1.2, -2.0, 1.35), (0.55, 0.55, 1.25), 38, f_stop=4.0)
    studio.camera("close", (-0.5, -4.9, 1.6), (0.55, 0.3, 1.1), 39, f_stop=8.0)
    studio.camera("main", (0, -7.8, 3.2), (0, 0.8, 1.25), 42, f_stop=2.4)
    seascape.night_sky(SKY_Y, HORIZON)
    stage.backdrop(distance)
    stage.backdrop(town, "Town")
    stage.put(room)
    for builder, hotspot in (
        (lens, "Great lamp"),
        (clockwork, "Clockwork"),
        (logbook, "Logbook"),
        (hatch, "Down to the kitchen"),
    ):
        stage.put(builder, hotspot, grow=8)
    stage.click_box("lens", "Great lamp", (LENS[0], LENS[1], 1.65), (1.3, 0.2, 1.7))
    _machinery()
    stage.put(telescope, "Telescope", grow=14)
    pan.add()
    for place in LAMPS:
        stage.worm_light(place, 105, 1.2)
    studio.bulb("footlight", (0, -3.2, 2.2), (1.0, 0.8, 0.6), 110, 0.6)
    stage.halo((4.3, SKY_Y - 0.3, HORIZON + 2.2), 2.4, (0.25, 0.28, 0.4))
    _floors()
