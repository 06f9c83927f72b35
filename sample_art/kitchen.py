"""The keeper's kitchen, open at the front like a doll's house, with the stair to the tower."""

from random import choice, uniform

import doors
import items
import stage
import studio
import tower
from buildings import BRASS, CREAM, DARK_WOOD, IRON, TIMBER
from hearth import AT_HOB, BACK, COPPER, HALF, STOVE, chimney, kettle, mug, painting, pot, stove
from kit import GREENS, RED, ROPE, flowers, potted
from shapes import ZERO, Model, polar

STAIR_FOOT, STAIR_FRONT, TREAD, RISE, STEPS = 1.0, 1.45, 0.27, 0.17, 7
TOP = RISE * STEPS
DOOR = (-3.2, BACK - 0.03, 0.0)
TABLE = (-1.9, 0.0, 0.62)
LAMPS = [(-1.25, -0.1, 2.55), (1.75, 0.5, 2.65)]
TEAL = ["#3f8c90", "#47979a", "#3a8289"]


def _back_wall(m: Model) -> None:
    """It has a real opening, since the door swings out through it."""
    left, right, end = DOOR[0] - doors.HALF, DOOR[0] + doors.HALF, HALF + 0.2
    arch = [(DOOR[0] + x, doors.SPRING + z) for x, z, _ in (polar(doors.HALF, a) for a in range(0, 181, 15))]
    outlines = (
        [(-end, 0), (left, 0), (left, 3.6), (-end, 3.6)],
        [(right, 0), (end, 0), (end, 3.6), (right, 3.6)],
        [*arch[::-1], (right, 3.6), (left, 3.6)],
    )
    for outline in outlines:
        m.plate((0, BACK + 0.04, 0), outline, 0.04, "#f0d8a8", "plaster")


def room(m: Model) -> None:
    m.box((0, 0.3, -0.06), (2 * HALF, 4.4, 0.1), "#4a3c34", "stone")
    _back_wall(m)
    for side in (-1, 1):
        m.box((side * (HALF + 0.1), 1.1, 1.8), (0.2, 2.8, 3.6), "#f0d8a8", "plaster")
    with m.detail():
        for row in range(10):
            for i in range(19):
                color = choice(["#c07850", "#b46c48"] if (row + i) % 2 else ["#e0cca4", "#d4c09c"])
                m.box(
                    (-3.78 + i * 0.42, 2.2 - row * 0.42, -0.03),
                    (0.405, 0.405, 0.06),
                    color,
                    "stone",
                    (0, 0, uniform(-1, 1)),
                    0.018,
                )
        for i in range(26):
            if not 0 < i < 7:
                m.box((-3.82 + i * 0.18, BACK, 0.45), (0.172, 0.05, 0.9), choice(TEAL))
        for side in (-1, 1):
            for i in range(14):
                m.box((side * HALF, 2.3 - i * 0.18, 0.45), (0.05, 0.172, 0.9), choice(TEAL))
            m.box((side * HALF, 1.1, 0.92), (0.1, 2.6, 0.06), CREAM)
            m.box((side * (HALF - 0.03), BACK - 0.02, 1.7), (0.14, 0.12, 3.4), DARK_WOOD)
        m.box((-0.9, BACK, 0.92), (3.5, 0.1, 0.06), CREAM)
        m.box((0, BACK - 0.06, 3.12), (2 * HALF, 0.16, 0.2), DARK_WOOD)
        for _ in range(30):
            x, z = uniform(-3.7, 3.7), uniform(1.2, 3)
            if abs(x - DOOR[0]) > 0.65 or z > 1.8:
                m.box(
                    (x, BACK + 0.01, z), (uniform(0.18, 0.32), 0.05, 0.12), "#e4c898", "plaster", bevel=0.025
                )
        for i, color in enumerate(
            [RED, CREAM, "#e9b23f", "#3c78b4", CREAM, RED, "#3f8c90", "#e9b23f", CREAM, RED]
        ):
            with m.at((0.45, 0.15, 0), scale=(1.2, 0.85, 0.25)):
                m.hoop(ZERO, 0.05 + i * 0.09, 0.055, color, "cloth", sides=36)
        for x, y, z in LAMPS:
            m.cord([(x, y, z + 0.27), (x, y, 3.6)], 0.008, IRON)
        m.box((0.58, BACK - 0.03, 1.5), (0.62, 0.04, 0.07), DARK_WOOD)
        for x, size in ((0.42, 0.12), (0.72, 0.09)):
            m.cord([(x, BACK - 0.06, 1.5), (x, BACK - 0.06, 1.25)], 0.014, IRON)
            m.lathe(
                (x, BACK - 0.03, 1.27 - size), [(size, 0), (size * 0.85, 0.06)], COPPER, "metal", (90, 0, 0)
            )
        for x, z, color in ((1.72, 1.62, "#f8c8a0"), (2.1, 1.92, "#a8d0d8"), (2.42, 2.25, "#d8b8d8")):
            m.box((x, BACK - 0.02, z), (0.26, 0.04, 0.3), DARK_WOOD)
            m.box((x, BACK - 0.035, z), (0.2, 0.03, 0.24), color, "plaster")
            m.plate((x, BACK - 0.052, z), [(-0.06, -0.04), (0.04, -0.04), (0.04, 0.09)], 0.003, RED)
            m.plate(
                (x, BACK - 0.052, z),
                [(-0.05, -0.09), (0.05, -0.09), (0.08, -0.055), (-0.07, -0.055)],
                0.003,
                CREAM,
            )
        potted(m, (3.45, 0.75, 0), 1.7, "#f7e6d0")
        for x in (0.45, 0.62):
            m.lathe((x, 2.2, 0), [(0.06, 0), (0.055, 0.1), (0.068, 0.32)], "#e9b23f", "china")
            m.blob((x, 2.12, 0.05), (0.062, 0.13, 0.055), "#e9b23f", "china")


def clock(m: Model) -> None:
    with m.at((-3.2, BACK - 0.04, 2.35)), m.detail():
        m.blob(ZERO, (0.24, 0.03, 0.24), CREAM, sides=24)
        m.hoop(ZERO, 0.25, 0.04, DARK_WOOD, "wood", (90, 0, 0))
        for angle in range(0, 360, 45):
            x, z, _ = polar(1, angle)
            m.cord([(x * 0.27, 0, z * 0.27), (x * 0.38, 0, z * 0.38)], [0.016, 0.026], DARK_WOOD, "wood")
            m.blob((x * 0.17, -0.025, z * 0.17), 0.012, IRON, sides=6)
        m.cord([(-0.1, -0.04, 0.02), (0, -0.04, 0), (0.04, -0.04, 0.15)], 0.01, IRON)


def dresser(m: Model) -> None:
    with m.at((-2.0, BACK - 0.24, 0)):
        m.box((0, 0, 0.38), (1.14, 0.46, 0.76), "#6c9c68")
        m.box((0, -0.02, 0.78), (1.22, 0.54, 0.05), TIMBER[2])
        m.box((0, 0.18, 1.5), (1.1, 0.06, 1.4), "#4c7850")
        with m.detail():
            m.box((0, 0.08, 2.22), (1.26, 0.32, 0.09), "#6c9c68")
            for side in (-1, 1):
                m.box((side * 0.55, 0.1, 1.5), (0.05, 0.24, 1.4), "#6c9c68")
                m.box((side * 0.27, -0.24, 0.38), (0.47, 0.03, 0.58), "#80b078")
                m.blob((side * 0.08, -0.27, 0.42), 0.026, BRASS, "metal")
            for z in (1.3, 1.75):
                m.box((0, 0.08, z), (1.1, 0.24, 0.035), TIMBER[2])
            for i in range(4):
                x = (i - 1.5) * 0.26
                m.blob((x, 0.1, 1.89), (0.12, 0.015, 0.12), "#f5eee0", "china")
                m.hoop((x, 0.085, 1.89), 0.085, 0.012, "#3c78b4", "china", (90, 0, 0))
                m.lathe(
                    (x, 0.04, 1.32),
                    [(0.07, 0), (0.08, 0.03), (0.08, 0.17), (0.06, 0.2)],
                    ["#e9b23f", RED, CREAM, "#3c78b4"][i],
                    "china",
                )
                m.blob((x, 0.04, 1.53), (0.06, 0.06, 0.025), DARK_WOOD)
            m.lathe(
                (0.15, -0.08, 0.8), [(0.1, 0), (0.04, 0.03), (0.22, 0.06), (0.23, 0.07)], "#f5eee0", "china"
            )
            m.lathe((-0.3, 0.08, 2.26), [(0.08, 0), (0.12, 0.16)], "#c2683f")
            flowers(m, (-0.3, 0.08, 2.42), "#f07c94", 0.24, 8)


def cake(m: Model) -> None:
    with m.at((-1.85, BACK - 0.32, 0.87)):
        items.cake(m)


def candle(m: Model) -> None:
    with m.at((-2.33, BACK - 0.38, 0.805), scale=1.3):
        items.candle(m)


def table(m: Model) -> None:
    with m.at(TABLE):
        m.lathe(ZERO, [(0.3, -0.62), (0.08, -0.5), (0.11, -0.3), (0.06, -0.05)], DARK_WOOD, "wood")
        m.lathe(ZERO, [(0.66, -0.13), (0.65, -0.02), (0.62, 0)], "#f5eee0", "cloth", sides=32)
        with m.detail():
            for angle in range(0, 360, 12):
                m.blob(polar(0.655, angle, -0.13), (0.014, 0.065, 0.05), RED, "cloth", (0, 0, angle), 8)
            for side in (-1, 1):
                m.lathe((side * 0.44, 0.05, 0), [(0.08, 0), (0.14, 0.02)], "#4884bc", "china")
                m.lathe((side * 0.44, 0.05, 0.02), [(0.03, 0), (0.06, 0.07)], "#f5eee0", "china")
            with m.at((0.05, 0.36, 0)):
                pot(m, "#8a4a2c", "china")
                m.hoop((0.16, 0, 0.11), 0.055, 0.013, "#8a4a2c", "china", (90, 0, 0))
    for side in (-1, 1):
        with m.at((TABLE[0] + side * 0.8, 0.05, 0), (0, 0, -side * 70)):
            m.box((0, 0, 0.36), (0.38, 0.38, 0.05), TIMBER[0])
            m.box((0, 0.18, 0.85), (0.42, 0.04, 0.1), TIMBER[0])
            for x in (-0.16, 0.16):
                m.cord([(x, -0.16, 0), (x, -0.15, 0.36)], 0.022, TIMBER[1], "wood")
                m.cord([(x, 0.19, 0), (x, 0.17, 0.85)], 0.022, TIMBER[1], "wood")
            with m.detail():
                m.blob((0, 0, 0.4), (0.17, 0.17, 0.04), RED if side < 0 else "#3c78b4", "cloth")
                for x in (-0.055, 0.055):
                    m.cord([(x, 0.17, 0.36), (x, 0.18, 0.85)], 0.013, TIMBER[1], "wood")


def cosy(m: Model) -> None:
    with m.at((TABLE[0] + 0.05, TABLE[1] + 0.36, TABLE[2]), scale=1.04):
        items.cosy(m)


def staircase(m: Model) -> None:
    middle, depth = (STAIR_FRONT + BACK) / 2, BACK - STAIR_FRONT
    for i in range(STEPS):
        left, z = STAIR_FOOT + i * TREAD, (i + 1) * RISE
        length = HALF - left if i == STEPS - 1 else TREAD
        m.box((left + length / 2, middle, z / 2 - 0.02), (length - 0.006, depth, z - 0.04), choice(TEAL))
        m.box(
            (left + length / 2 - 0.015, middle - 0.02, z - 0.025),
            (length + 0.04, depth + 0.04, 0.05),
            choice(TIMBER),
        )
        with m.detail():
            m.box(
                (left + length / 2 - 0.02, middle, z - 0.07), (length + 0.045, 0.5, 0.15), "#b8402f", "cloth"
            )
        m.cord(
            [(left + 0.13, STAIR_FRONT + 0.02, z), (left + 0.13, STAIR_FRONT + 0.02, z + 0.55)],
            0.018,
            CREAM,
            "wood",
        )
    rail = [(STAIR_FOOT + 0.13, RISE + 0.55), (STAIR_FOOT + 6 * TREAD + 0.13, TOP + 0.55), (HALF, TOP + 0.55)]
    m.cord([(x, STAIR_FRONT + 0.02, z) for x, z in rail], 0.03, DARK_WOOD, "wood")
    m.blob((rail[0][0], STAIR_FRONT + 0.02, rail[0][1] + 0.04), 0.06, BRASS, "metal")
    for x in (3.05, 3.35, 3.65):
        m.cord([(x, STAIR_FRONT + 0.02, TOP), (x, STAIR_FRONT + 0.02, TOP + 0.55)], 0.018, CREAM, "wood")
    with m.detail():
        m.box((3.25, STAIR_FRONT, 0.5), (0.7, 0.05, 0.9), "#2c6c74")
        m.blob((3.0, STAIR_FRONT - 0.04, 0.5), 0.03, BRASS, "metal")


def stairs(m: Model) -> None:
    with m.at((3.25, BACK - 0.02, TOP)):
        tower.doorway(m, half=0.4, spring=1.15)
        with m.detail():
            for i in range(6):
                m.box(
                    (0.03 * i, -0.025, 0.08 + i * 0.17),
                    (0.76 - i * 0.07, 0.01, 0.11),
                    f"#{72 - i * 8:02x}{80 - i * 9:02x}{128 - i * 13:02x}",
                    "sky",
                )


def window(m: Model) -> None:
    with m.at((0.95, BACK - 0.02, 2.25)), m.detail():
        tower.porthole(m, ZERO, 0.4, "#222e60")
        m.blob((0.16, -0.03, 0.16), (0.08, 0.005, 0.08), "#fff3d2", "sky")
        for x, z in ((-0.2, 0.2), (-0.1, 0.1), (0.25, -0.1), (-0.24, -0.12), (0.08, -0.22)):
            m.blob((x, -0.03, z), 0.01, "#fff3d2", "glow", sides=6)


def armchair(m: Model) -> None:
    plum = "#9c4468"
    with m.at((2.35, 0.1, 0), (0, 0, -32)):
        m.box((0, 0, 0.22), (0.72, 0.68, 0.3), plum, "cloth", bevel=0.08)
        m.box((0, 0.3, 0.65), (0.74, 0.2, 0.85), plum, "cloth", (-8, 0, 0), 0.1)
        for side in (-1, 1):
            m.box((side * 0.38, -0.02, 0.36), (0.18, 0.66, 0.48), plum, "cloth", bevel=0.085)
        with m.detail():
            m.box((0, -0.06, 0.4), (0.56, 0.56, 0.12), "#b45c80", "cloth", bevel=0.055)
            m.box((0, 0.14, 0.62), (0.36, 0.12, 0.34), "#e9b23f", "cloth", (-16, 12, 0), 0.06)
            m.blob((0, 0.23, 0.98), (0.2, 0.04, 0.12), CREAM, "cloth")
    with m.at((3.0, -0.4, 0)):
        m.lathe(ZERO, [(0.15, 0), (0.21, 0.2)], "#c8a060", "cloth")
        with m.detail():
            m.hoop((0, 0, 0.2), 0.21, 0.022, ROPE)
            for angle, color in ((0, "#33588c"), (120, CREAM), (240, "#33588c")):
                m.blob(polar(0.09, angle, 0.23), 0.09, color, "cloth")
            for lean in (-0.1, 0.12):
                m.cord([(0, 0, 0.2), (lean, 0, 0.52)], 0.007, "#c8d0d8", "metal")


def herbs(m: Model) -> None:
    """Hung from a beam in the foreground."""
    m.box((0, -1.6, 3.33), (6, 0.2, 0.26), DARK_WOOD)
    for x, drop in ((-2.45, 0.3), (-2.2, 0.16)):
        with m.at((x, -1.6, 3.17 - drop)):
            m.cord([ZERO, (0, 0, drop)], 0.006, ROPE)
            for i in range(46):
                t = uniform(0.15, 1)
                color = "#a88ae0" if i % 4 == 0 and t > 0.6 else choice(GREENS)
                m.blob(
                    polar(0.1 * t, i * 137, -0.3 * t),
                    (0.016, 0.016, 0.06),
                    color,
                    turn=(0, -18, i * 137),
                    sides=6,
                )
    for i in range(7):
        m.blob(
            (2.55 + (i % 2 - 0.5) * 0.07, -1.6, 3.08 - i * 0.06),
            0.052,
            choice(["#e0a860", "#d08850"]),
            "china",
        )


def _floors() -> None:
    front = STAIR_FRONT + 0.1
    treads = [
        stage.rectangle(
            STAIR_FOOT + i * TREAD,
            front,
            3.8 if i == STEPS - 1 else STAIR_FOOT + (i + 1) * TREAD,
            BACK - 0.05,
            (i + 1) * RISE,
        )
        for i in range(STEPS)
    ]
    stage.area(
        "walk",
        stage.rectangle(-3.0, -0.85, 3.0, 0.5),
        stage.rectangle(-3.6, 0.5, 3.0, 1.4),
        stage.rectangle(-3.6, 1.4, STAIR_FOOT - 0.02, front),
        stage.rectangle(-3.6, front, -1.4, 1.85),
        stage.rectangle(0.3, front, STAIR_FOOT, 2.1),
        stage.rectangle(-1.4, front, 0.3, 1.75),
        stage.rectangle(-3.6, 1.85, -2.62, 2.3),
        surface="stone",
    )
    stage.area("walk", *treads, surface="wood")
    stage.area("rug.zone", [(0.45 + 1.1 * x, 0.15 + 0.78 * y, 0) for x, y, _ in stage.disc(ZERO, 1)])
    stage.area(
        "furniture.block",
        stage.disc((*TABLE[:2], 0), 0.66),
        stage.rectangle(-3.0, -0.2, -0.8, 0.3),
        stage.disc((2.35, 0.1, 0), 0.56),
        stage.disc((3.0, -0.4, 0), 0.24),
    )
    stage.marks(
        door=((-3.15, 1.5, 0), (0, -1)),
        dresser=((-2.2, 1.55, 0), (-1.85, 2.2)),
        stove=((0.05, 1.35, 0), STOVE),
        mantel=((-1.05, 1.3, 0), (-0.8, 2)),
        table=((-1.9, 0.92, 0), (-2.0, -0.3)),
        armchair=((1.45, 0.3, 0), (2.35, 0.1)),
        audience=((-0.8, -2.2, 0), (0, -9)),
        seat=((2.26, -0.05, 0.46), (1.73, -0.9)),
        hearth=((0.0, 1.42, 0), (-1.0, 1.72)),
        hob=(AT_HOB, (-9, AT_HOB[1])),
        fireside=((-1.5, 0.5, 0), (0, 1.5)),
        firebox=((-0.4, 1.53, 0.55), (-1.4, 2.0)),
        grate=((-0.61, 1.72, 0.31), (0.26, 1.22)),
        brew=((-0.27, 1.53, 0.76), (0, -3)),
        cake=((-1.5, 1.55, 0), (-1.85, 2.0)),
        cake_stand=((-1.75, 1.95, 0.92), (-3, 3.2)),
        candle=((-1.85, 1.62, 0), (-2.3, 2.0)),
        candlestick=((-2.24, 1.98, 0.86), (-4, 3.2)),
        cosy=((-1.69, 0.87, 0), (-1.69, -9)),
        inside_door=((-3.25, 1.92, 0), (-3.25, 9)),
        threshold=((-3.25, 2.75, 0), (-3.25, 9)),
        halfway=((1.95, 1.95, 4 * RISE), (4, 1.5)),
        stairs=((3.25, 1.95, TOP), (0, 1)),
    )


def assemble() -> None:
    stage.begin()
    studio.sun((0.45, -0.6, 0.66), (0.5, 0.62, 1.0), 0.7, "moon", 8)
    studio.skylight((0.15, 0.17, 0.36))
    stage.face_shot("fireside", (-1.36, 0.26, 1.05), (-0.26, 1.58, 0.79), 25, f_stop=2.8)
    studio.camera("main", (0, -7.6, 3.3), (0, 1, 1.2), 42, f_stop=2.8)
    for builder in (room, chimney, staircase):
        stage.put(builder)
    for builder, hotspot in (
        (clock, "Clock"),
        (dresser, "Dresser"),
        (painting, "Painting"),
        (stove, "Stove"),
        (table, "Table"),
        (window, "Window"),
        (armchair, "Armchair"),
    ):
        stage.put(builder, hotspot)
    doors.add_inside(DOOR)
    stage.put(kettle, "Kettle", "underlay", grow=16)
    stage.put(mug, role="underlay")
    stage.put(stairs, "Up the tower", grow=24)
    stage.put(cake, "Fruit cake", "underlay", grow=8)
    stage.put(cosy, "Tea cosy", "underlay", grow=8)
    stage.put(candle, "Candle", "underlay", grow=16)
    stage.put(herbs, role="overlay")
    for place, watts in zip(LAMPS, (95, 75), strict=True):
        stage.worm_light(place, watts, 1.2)
    stage.lamp("fire", (STOVE[0] - 0.15, 1.42, 0.45), (1.0, 0.42, 0.12), 38, 0.1)
    _floors()
