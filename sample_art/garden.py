"""The keeper's garden by moonlight, and the lock on her door."""

from random import choice, uniform

from mathutils import Vector

import doors
import items
import seascape
import stage
import studio
import tower
from buildings import BRASS, COBBLES, CREAM, IRON, TIMBER
from handling import BESIDE_DOOR
from kit import GLOW_WORM, GREENS, RED, ROPE, boulder, cask, flowers, ivy, potted, shrub, tuft
from lock import add_lock
from shapes import ZERO, Model, polar, sag

TERRACE, FRONT, DOOR_X = 0.45, 2.5, 0.1
DOOR = (DOOR_X, FRONT - 0.02, TERRACE)
TOWER = (2.95, 3.6, 0.0)
MARROW = (1.2, -0.62, 0.12)
LAMPS = [(0.82, 2.1, 1.85), (-3.5, 1.05, 1.25), (3.35, 0.35, 1.3)]
SKY_Y, HORIZON = 15.0, -0.9


def distance(m: Model) -> None:
    seascape.night_view(m, SKY_Y, HORIZON, (-6.2, 2.3), -8.2)
    seascape.far_town(m, (-8.6, SKY_Y - 0.3, HORIZON), 1.9, "#343868")


def lawn(m: Model) -> None:
    m.box((0.5, 0, -0.26), (12, 6.4, 0.5), "#6a9a52", "turf")
    for i in range(2):
        m.box(
            (DOOR_X, 0.8 + i * 0.3 + 0.2, 0.075 + i * 0.15),
            (1.5, 0.7, 0.15),
            COBBLES[i],
            "stone",
            bevel=0.035,
        )
    m.box((-0.3, 2.0, TERRACE / 2 - 0.02), (3.1, 1.16, TERRACE), "#8a8078", "stone")
    with m.detail():
        for i in range(7):
            for row in range(3):
                m.box(
                    (-1.65 + i * 0.45, 1.58 + row * 0.38, TERRACE - 0.06),
                    (0.435, 0.365, 0.12),
                    choice(COBBLES),
                    "stone",
                    bevel=0.03,
                )
                m.box(
                    (-1.62 + i * 0.44 + row % 2 * 0.06, 1.5, 0.04 + row * 0.115),
                    (0.42, 0.2, 0.11),
                    choice(COBBLES),
                    "stone",
                    bevel=0.03,
                )
        for x, y in [(-3.9 + i * 0.5, 0.1 + uniform(-0.12, 0.12)) for i in range(9)] + [
            (0.9, 0.5),
            (1.5, 0.8),
            (2.0, 1.1),
        ]:
            boulder(m, (x, y, -0.03), (0.22, 0.24, 0.045), choice(COBBLES))
        for _ in range(520):
            tuft(m, (uniform(-4.5, 4.5), uniform(-2.2, 2.6), 0), uniform(0.05, 0.11), 5)
        for _ in range(60):
            m.blob((uniform(-4, 0.4), uniform(-2, -0.3), 0.03), (0.022, 0.022, 0.01), "#fff8ee", sides=6)
        for row in range(3):
            for i in range(9):
                boulder(m, (-5.4 + i * 0.42 + row % 2 * 0.2, 3.0, 0.1 + row * 0.19), (0.24, 0.2, 0.12))
        for x, color in ((-1.65, "#a88ae0"), (-1.3, "#f28aa0"), (-0.95, "#f7e6d0"), (1.1, "#a88ae0")):
            shrub(m, (x, 1.25, 0.15), 0.24, color)
        for _ in range(22):
            flowers(
                m,
                (uniform(-2.6, 2.6), uniform(-2.1, -1.65), 0),
                choice(["#f7e6d0", "#f7d060", "#f59ac0"]),
                0.13,
                3,
            )
        shrub(m, (4.3, 1.6, 0.4), 0.65, "#a88ae0")
        shrub(m, (-2.3, 2.8, 0.4), 0.5, "#f28aa0")
        for _ in range(46):
            m.blob(
                (uniform(-4.2, 4.2), uniform(0.9, 1.6), uniform(0.1, 1) ** 2 * 1.3),
                0.013,
                GLOW_WORM,
                "glow",
                sides=6,
            )
        m.cord([(0.82, FRONT, 2.2), (0.82, 2.1, 2.2), (0.82, 2.1, 2.08)], 0.016, IRON)
    ivy(m, (3.4, 1.88, 1.5), 0.3, -1.0, 70)
    ivy(m, (3.4, 1.82, 1.5), 0.35, 1.4, 110)
    for x, y, z in LAMPS[1:]:
        m.cord(
            [
                (x + 0.3, y, 0),
                (x + 0.3, y, z + 0.3),
                (x + 0.22, y, z + 0.42),
                (x + 0.07, y, z + 0.4),
                (x, y, z + 0.24),
            ],
            0.02,
            IRON,
        )
    potted(m, (0.85, 2.25, TERRACE), 0.8, "#f7d060")
    with m.at((-2.55, 1.6, 0), (0, 0, 12)):
        for x in (-0.42, 0.42):
            m.box((x, 0, 0.16), (0.07, 0.32, 0.32), CREAM)
            m.box((x, 0.18, 0.42), (0.06, 0.05, 0.6), CREAM)
        for y, z, size in (
            (0, 0.34, (1.05, 0.36, 0.05)),
            (0.15, 0.52, (1.05, 0.03, 0.1)),
            (0.16, 0.68, (1.05, 0.03, 0.1)),
        ):
            m.box((0, y, z), size, CREAM)
    with m.at((3.2, -1.15, 0), (0, 0, -15)), m.detail():
        m.lathe(ZERO, [(0.13, 0), (0.11, 0.26)], "#88a8b8", "metal")
        m.cord([(-0.1, 0, 0.05), (-0.3, 0, 0.28), (-0.34, 0, 0.32)], [0.025, 0.018, 0.05], "#88a8b8", "metal")
        m.hoop((0.1, 0, 0.18), 0.1, 0.012, "#88a8b8", "metal", (90, 0, 0))
    cask(m, (-1.5, 2.2, TERRACE), 0.7)


def house(m: Model) -> None:
    with m.at((-0.15, FRONT, TERRACE)):
        tower.cottage(m)


def lighthouse(m: Model) -> None:
    with m.at(TOWER):
        tower.shaft(m, 4.5)
        with m.at(polar(tower.radius(2.6) + 0.06, -85, 2.6)):
            tower.porthole(m, ZERO, 0.22, "#30447c")


def tube(m: Model) -> None:
    with m.at(TOWER, (0, 0, -118)), m.detail():
        pipe = [(tower.radius(z) + 0.08, 0, z) for z in (4.4, 3, 1.35)]
        m.cord(
            [*pipe, (1.8, 0, 1.18), (1.9, 0, 1.1), (2.0, 0, 1.1), (2.08, 0, 1.11), (2.12, 0, 1.115)],
            [0.04] * 5 + [0.055, 0.1, 0.16],
            BRASS,
            "metal",
            14,
        )
        m.blob((2.12, 0, 1.115), (0.01, 0.125, 0.125), "#3a2410")
        for z in (1.5, 2.3, 3.1):
            m.hoop((tower.radius(z) + 0.08, 0, z), 0.048, 0.016, IRON, "metal")


def gate(m: Model) -> None:
    for y in (-0.55, 0.75):
        for i in range(4):
            m.box(
                (-3.55, y, 0.11 + i * 0.21),
                (0.36, 0.36, 0.2),
                choice(COBBLES),
                "stone",
                (0, 0, uniform(-6, 6)),
                0.04,
            )
        m.blob((-3.55, y, 0.95), 0.14, COBBLES[0], "stone")
    with m.at((-3.7, 0.65, 0), (0, 0, 195)):
        for i in range(6):
            m.box((0.08 + i * 0.15, 0, 0.42), (0.09, 0.03, 0.72), CREAM)
        for z in (0.25, 0.6):
            m.box((0.45, -0.03, z), (0.9, 0.03, 0.07), CREAM)


def washing(m: Model) -> None:
    m.cord([(-4.2, 2.2, 0), (-4.25, 2.2, 2.1)], 0.035, TIMBER[3], "wood")
    line = sag((-4.25, 2.2, 2.0), (-1.85, 2.5, 2.1), 0.2, 12)
    with m.detail():
        m.cord(line, 0.009, ROPE)
        for i, color in ((2, RED), (3, RED), (9, "#3f8c90"), (10, "#e9b23f")):
            with m.at(line[i], (0, uniform(-12, -4), 0)):
                for k in range(5):
                    m.box((0, 0, -0.04 - k * 0.075), (0.11, 0.035, 0.085), CREAM if k % 2 else color, "cloth")
                m.blob((0.04, 0, -0.41), (0.1, 0.025, 0.055), color, "cloth")
                m.box(ZERO, (0.02, 0.05, 0.08), TIMBER[2])
        with m.at(line[6], (0, -4, 0)):
            for k in range(6):
                m.box(
                    (0, 0, -0.05 - k * 0.085),
                    (0.46, 0.06, 0.095),
                    CREAM if k % 2 else "#33588c",
                    "cloth",
                    bevel=0.025,
                )
            for side in (-1, 1):
                m.cord(
                    [(side * 0.2, 0, -0.06), (side * 0.31, 0, -0.2), (side * 0.34, 0, -0.48)],
                    0.055,
                    "#33588c",
                    "cloth",
                )


def cabbages(m: Model) -> None:
    m.box((1.85, -0.6, 0.05), (2.2, 0.9, 0.12), "#4a3428", "stone", bevel=0.04)
    for y in (-1.07, -0.13):
        m.box((1.85, y, 0.08), (2.3, 0.05, 0.17), TIMBER[3])
    for x in (0.72, 2.98):
        m.box((x, -0.6, 0.08), (0.05, 0.95, 0.17), TIMBER[3])
    with m.detail():
        for i, (x, y) in enumerate(((1.8, -0.82), (2.25, -0.84), (2.7, -0.82), (1.85, -0.38), (2.72, -0.38))):
            with m.at((x, y, 0.2)):
                m.blob(ZERO, 0.11, "#9868a8" if i % 3 == 1 else "#a8cc80")
                for angle in range(0, 360, 51):
                    m.blob(
                        polar(0.12, angle, -0.01),
                        (0.11, 0.1, 0.02),
                        "#70508c" if i % 3 == 1 else "#68a468",
                        turn=(0, -48, angle),
                        sides=10,
                    )


def marrow(m: Model) -> None:
    with m.at(MARROW), m.detail():
        m.blob((0, -0.02, 0.045), (0.085, 0.045, 0.045), "#8cc440", "china")
        m.cord([(0.06, 0, 0.05), (0.04, 0.02, 0.14), (-0.02, 0.02, 0.2)], 0.008, GREENS[1])
        m.blob((-0.03, 0.02, 0.21), (0.06, 0.04, 0.015), GREENS[3], turn=(30, 20, 0))
        m.blob((0.04, 0, 0.15), 0.026, "#ffd040")
        m.box((-0.3, -0.15, 0.1), (0.02, 0.02, 0.25), TIMBER[2])
        m.box((-0.3, -0.17, 0.24), (0.3, 0.015, 0.12), CREAM)
        m.lettering((-0.3, -0.18, 0.24), "NELSON", 0.062, IRON)


def jar(m: Model) -> None:
    with m.at((MARROW[0], MARROW[1], MARROW[2] + 0.36), (0, 180, 0), 1.2):
        items.jar(m)
        m.lathe(ZERO, [(0.1, 0), (0.1, 0.005)], "#c8f0ec", "glass")


def cosy(m: Model) -> None:
    with m.at(MARROW, scale=1.1):
        items.cosy(m)


def scarecrow(m: Model) -> None:
    with m.at((2.3, -0.35, 0.1), (0, 4, -12)):
        m.cord([ZERO, (0, 0, 1.0)], 0.03, TIMBER[3], "wood")
        m.lathe(ZERO, [(0.23, 0.42), (0.16, 0.75), (0.15, 0.95), (0.05, 1.02)], "#c8583c", "cloth")
        m.cord([(-0.45, 0, 0.88), (0, 0, 0.93), (0.45, 0, 0.9)], 0.06, "#c8583c", "cloth")
        m.blob((0, 0, 1.14), 0.14, "#dcc08c", "cloth")
        m.lathe(
            (0, 0.02, 1.2),
            [(0.24, 0), (0.14, 0.05), (0.12, 0.14), (0.04, 0.18)],
            "#e9b23f",
            "china",
            (-12, 0, 0),
        )
        with m.detail():
            m.cord(sag((-0.06, -0.125, 1.1), (0.06, -0.125, 1.1), 0.025, 5), 0.006, IRON)
            for side in (-1, 1):
                m.blob((side * 0.05, -0.128, 1.165), 0.018, IRON)
                for _ in range(7):
                    m.cord(
                        [(side * 0.43, 0, 0.89), (side * 0.58, uniform(-0.05, 0.05), uniform(0.78, 0.96))],
                        0.008,
                        "#e8cc70",
                    )
            m.blob((0.32, 0, 1.04), (0.11, 0.065, 0.07), "#f5f0e6")
            m.blob((0.25, -0.01, 1.13), 0.05, "#f5f0e6")
            m.blob((0.35, -0.05, 1.05), (0.1, 0.025, 0.045), "#98a4b4")
            m.blob((0.235, -0.055, 1.14), 0.008, IRON)
            m.lathe((0.21, -0.02, 1.13), [(0.016, 0), (0.003, 0.07)], "#f0a828", turn=(0, -100, 0))


def hive(m: Model) -> None:
    with m.at((-1.75, -0.85, 0)):
        m.lathe(ZERO, [(0.26, 0), (0.21, 0.08), (0.21, 0.3), (0.3, 0.31), (0.3, 0.35)], "#7d5a3c", "wood")
        if m.coarse:
            m.lathe(ZERO, [(0.27, 0.35), (0.25, 0.6), (0.08, 0.82)], ROPE)
        with m.detail():
            for i in range(8):
                m.hoop(
                    (0, 0, 0.38 + i * 0.058), 0.24 * (1 - (i / 7.3) ** 2.6) + 0.01, 0.036, "#dcb060", "cloth"
                )
            m.blob((0.04, -0.27, 0.4), (0.05, 0.015, 0.045), "#2a1c1a")
            for angle in range(180, 361, 45):
                flowers(m, polar(0.36, angle), "#a88ae0", 0.22)


def foxgloves(m: Model) -> None:
    for x in (-3.35, -3.05, -2.75, -2.5, 2.75, 3.05, 3.3):
        height, color = uniform(0.6, 0.8) + (abs(x) - 2.5) * 0.8, choice(["#e078b8", "#b088e8", "#f4d8e8"])
        with m.at((x, uniform(-2.5, -2.2), 0), (0, uniform(-7, 7), 0)):
            m.cord([ZERO, (0, 0, height)], 0.012, GREENS[0])
            for i in range(26):
                size = 1 - i / 36
                m.blob(
                    polar(0.055 * size, i * 137, height * (0.5 + i / 50)),
                    (0.05 * size, 0.028 * size, 0.028 * size),
                    color,
                    turn=(0, 35, i * 137),
                    sides=8,
                )
            for i in range(9):
                m.blob(
                    polar(0.16, i * 137, 0.1 + i * 0.03),
                    (0.2, 0.07, 0.015),
                    choice(GREENS),
                    turn=(0, -35, i * 137),
                    sides=8,
                )


def _floors() -> None:
    left, right = DOOR_X - 0.7, DOOR_X + 0.7
    stage.area(
        "walk",
        stage.rectangle(-3.3, -1.55, 0.6, 0.8),
        stage.rectangle(0.6, -0.05, 3.0, 0.8),
        stage.rectangle(1.35, 0.8, 3.0, 1.55),
        stage.rectangle(-3.05, 0.8, -2.0, 1.45),
        stage.rectangle(0.78, -0.45, 1.55, -0.05, 0.11),
        surface="grass",
    )
    stage.area(
        "walk",
        stage.rectangle(left, 0.8, right, 1.1, 0.15),
        stage.rectangle(left, 1.1, right, 1.4, 0.3),
        stage.rectangle(-1.2, 1.4, 1.0, FRONT - 0.1, TERRACE),
        surface="stone",
    )
    stage.area("skep.block", stage.disc((-1.75, -0.85, 0), 0.34))
    stage.marks(
        gate=((-2.95, 0.1, 0), (0, -0.6)),
        door=(Vector(DOOR) + Vector(BESIDE_DOOR), (-9, DOOR[1] + BESIDE_DOOR[1])),
        doorstep=((DOOR_X + 0.4, 1.7, TERRACE), (-1, -3)),
        tube=((1.35, 1.3, 0), (1.95, 1.72)),
        marrow=((MARROW[0], -0.17, 0.11), MARROW),
        scarecrow=((1.85, 0.25, 0), (2.3, -0.35)),
        audience=((0.4, -3, 0), (0, -9)),
        bench=((-2.5, 1.1, 0), (-2.55, 1.6)),
        seat=((-2.53, 1.52, 0.365), (-2.1, -0.5)),
        nelson=((MARROW[0], MARROW[1] + 0.06, 0.48), (1.2, -3)),
        mouthpiece=((1.9, 1.7, 1.0), (4, 2.5)),
        threshold=((DOOR_X + 0.05, FRONT - 0.3, TERRACE), (DOOR_X, 4)),
        hive=((-1.05, -0.8, 0), (-1.75, -0.85)),
    )


def assemble() -> None:
    stage.begin()
    studio.sun((-0.6, -0.5, 0.62), (0.5, 0.64, 1.0), 1.6, "moon")
    studio.skylight((0.11, 0.14, 0.33))
    add_lock()
    studio.camera("main", (0, -10, 4.1), (0, 0.6, 1.3), 46, f_stop=1.8)
    seascape.night_sky(SKY_Y, HORIZON)
    stage.backdrop(distance)
    stage.put(lawn)
    stage.put(house)
    for builder, hotspot in (
        (lighthouse, "Lighthouse"),
        (washing, "Washing"),
        (cabbages, "Cabbages"),
        (scarecrow, "Scarecrow"),
        (hive, "Beehive"),
    ):
        stage.put(builder, hotspot)
    doors.add_outside(DOOR)
    stage.click_box("bench", "Bench", (-2.55, 1.6, 0.38), (1.1, 0.45, 0.76))
    stage.put(tube, "Speaking tube", grow=14)
    stage.put(gate, "Down to the landing", grow=40)
    stage.put(marrow)
    stage.click_box("marrow", "Baby marrow", (MARROW[0] - 0.1, MARROW[1], 0.32), (0.7, 0.5, 0.45))
    stage.put(jar, role="underlay", name="cloche", state="jar")
    stage.put(cosy, role="underlay", name="cloche", state="cosy")
    stage.put(foxgloves, role="overlay")
    for place, watts in zip(LAMPS, (26, 85, 75), strict=True):
        stage.worm_light(place, watts)
    studio.bulb("footlight", (-0.6, -3.0, 2.6), (1.0, 0.72, 0.45), 70, 0.6)
    stage.halo((-6.2, SKY_Y - 0.3, HORIZON + 2.3), 2.4, (0.25, 0.28, 0.4))
    _floors()
