"""What Wren can carry on the Rock. Each stands on the origin."""

import math

from buildings import BRASS, CREAM, DARK_WOOD, IRON, TIMBER
from kit import RED
from shapes import ZERO, Model, polar


def boathook(m: Model, pole: float = 1.45) -> None:
    m.cord([(0, 0, 1.45 - pole), (0, 0, 1.45)], 0.024, TIMBER[2], "wood")
    for z in (1.02, 1.2):
        m.cord([(0, 0, z), (0, 0, z + 0.1)], 0.028, RED)
    m.cord([(0, 0, 1.4), (0, 0, 1.55), (0, 0, 1.74)], [0.032, 0.024, 0.008], BRASS, "metal")
    hook = [(0, 0, 1.55), (0.07, 0, 1.63), (0.14, 0, 1.61), (0.16, 0, 1.53), (0.13, 0, 1.46)]
    m.cord(hook, [0.02, 0.02, 0.018, 0.015, 0.008], BRASS, "metal")


def herring(m: Model) -> None:
    """Head down."""
    m.blob((0, 0, 0.17), (0.06, 0.028, 0.17), "#e0a850", "metal")
    m.blob((0.022, 0, 0.18), (0.045, 0.026, 0.15), "#8c5c34", "metal")
    m.plate((0, 0.008, 0.31), [(0, 0), (0.07, 0.12), (0, 0.085), (-0.07, 0.12)], 0.016, "#a86c38")
    m.blob((0, -0.02, 0.065), (0.016, 0.008, 0.016), CREAM, sides=8)
    m.blob((0, -0.026, 0.065), 0.008, IRON, sides=8)


def crank(m: Model) -> None:
    m.box((-0.14, 0, 0.03), (0.08, 0.08, 0.08), BRASS, "metal")
    m.cord(
        [(-0.14, 0, 0.03), (-0.02, 0, 0.03), (0, 0, 0.05), (0, 0, 0.24), (0.02, 0, 0.26), (0.1, 0, 0.26)],
        0.02,
        "#aab4c0",
        "metal",
    )
    m.cord([(0.07, 0, 0.26), (0.15, 0, 0.26), (0.24, 0, 0.26)], [0.028, 0.038, 0.028], RED, "wood")


def fitted_crank(m: Model, radius: float, shaft: float, grip: float) -> None:
    """On an axle that points to -Y, with its arm up."""
    m.box((0, -0.04, 0), (0.08, 0.06, 0.08), BRASS, "metal")
    m.cord([ZERO, (0, -shaft, 0)], 0.02, "#aab4c0", "metal")
    m.cord([(0, -shaft, -0.02), (0, -shaft, radius + 0.02)], 0.022, "#aab4c0", "metal")
    m.cord([(0, -shaft - grip * k, radius) for k in (0, 0.5, 1)], [0.022, 0.03, 0.024], RED, "wood")


def driftwood(m: Model) -> None:
    for angle, z, color in ((-12, 0.05, "#e0d0b4"), (24, 0.11, "#cdb89c"), (-38, 0.17, "#ecdcc0")):
        with m.at((0, 0, z), (0, angle / 4, angle)):
            path = [(-0.36, 0, 0), (-0.15, 0.03, 0.02), (0.1, -0.02, 0), (0.36, 0.03, 0.03)]
            m.cord(path, [0.05, 0.052, 0.042, 0.03], color, "wood")
            m.cord([path[2], (0.2, -0.08, 0.07), (0.3, -0.1, 0.14)], [0.03, 0.024, 0.014], color, "wood")


def concertina(m: Model) -> None:
    with m.at((0, 0, 0.13), (0, 90, 0)):
        m.lathe(ZERO, [(0.115 if i % 2 else 0.085, -0.14 + i * 0.028) for i in range(11)], "#2f6f9c", sides=6)
        for side in (-1, 1):
            m.lathe((0, 0, side * 0.165), [(0.13, -0.03), (0.13, 0.03)], RED, "wood", sides=6)
            m.hoop((0, 0, side * 0.2), 0.06, 0.012, DARK_WOOD, turn=(90, 0, 0))
            for angle in range(0, 360, 45):
                m.blob(polar(0.085, angle, side * 0.2), 0.014, CREAM, sides=8)


def jar(m: Model, color: str = "#c8f0ec", finish: str = "glass") -> None:
    m.lathe(
        ZERO, [(0.1, 0), (0.125, 0.02), (0.125, 0.22), (0.095, 0.27), (0.095, 0.3)], color, finish, caps=False
    )
    for radius, z in ((0.1, 0.3), (0.1, 0.275), (0.115, 0.012)):
        m.hoop((0, 0, z), radius, 0.011, "#b4e0dc", "china")
    m.cord([polar(0.126, -125, z) for z in (0.06, 0.2)], 0.009, "#ffffff", "sky")


def candle(m: Model) -> None:
    m.lathe(ZERO, [(0.05, 0), (0.09, 0.015), (0.09, 0.025), (0.04, 0.025), (0.04, 0.05)], BRASS, "metal")
    m.hoop((0.1, 0, 0.04), 0.026, 0.007, BRASS, "metal", (90, 0, 0))
    m.lathe(ZERO, [(0.032, 0.04), (0.032, 0.17), (0.024, 0.18)], "#fff0d0")
    m.blob((0.015, -0.028, 0.15), (0.01, 0.01, 0.03), "#fff0d0")
    m.cord([(0, 0, 0.17), (0.004, 0, 0.205)], 0.004, IRON)


def _candle_inside(m: Model) -> None:
    with m.at((0, 0, 0.01), scale=0.9):
        candle(m)
    m.cord(
        [
            (0.105 * math.cos(i * math.pi / 10), 0, 0.28 + 0.13 * math.sin(i * math.pi / 10))
            for i in range(11)
        ],
        0.006,
        BRASS,
    )


def storm_jar(m: Model) -> None:
    jar(m)
    _candle_inside(m)


def flame(m: Model) -> None:
    jar(m, "#ffa030", "lit_glass")
    _candle_inside(m)
    m.lathe((0, 0, 0.16), [(0.01, 0), (0.04, 0.03), (0.028, 0.07), (0.002, 0.12)], "#fffbe0", "glow")


def cosy(m: Model) -> None:
    profile = [
        (0.155, 0),
        (0.165, 0.05),
        (0.16, 0.1),
        (0.14, 0.15),
        (0.11, 0.195),
        (0.06, 0.23),
        (0.01, 0.24),
    ]
    for i, color in enumerate(["#e8628c", CREAM, "#e9b23f", CREAM, "#e8628c", "#3f8c90"]):
        m.lathe(ZERO, profile[i : i + 2], color, "cloth")
    m.hoop((0, 0, 0.012), 0.155, 0.018, "#e8628c", "cloth")
    m.blob((0, 0, 0.27), 0.045, "#e8628c", "cloth")


def cake(m: Model) -> None:
    m.lathe(ZERO, [(0.17, 0), (0.18, 0.02), (0.18, 0.17)], "#6b3820", "stone")
    m.lathe(ZERO, [(0.186, 0.15), (0.186, 0.185), (0.16, 0.205)], "#fff6e8")
    m.lathe(ZERO, [(0.184, 0.05), (0.184, 0.09)], RED, "cloth")
    for angle in range(0, 360, 45):
        m.blob(polar(0.12, angle, 0.22), 0.026, "#c8202c", "china", sides=10)
        m.blob(polar(0.18, angle + 20, 0.15), (0.022, 0.022, 0.035), "#fff6e8", sides=8)


def tea(m: Model) -> None:
    for i in range(5):
        m.lathe(
            ZERO,
            [(0.07, i * 0.03), (0.07, i * 0.03 + 0.03)],
            CREAM if i % 2 else "#3c78b4",
            "china",
            caps=False,
        )
    m.hoop((0, 0, 0.15), 0.067, 0.007, CREAM, "china")
    m.lathe(ZERO, [(0.066, 0), (0.066, 0.135)], "#a86030", "china")
    m.hoop((0.085, 0, 0.08), 0.04, 0.011, CREAM, "china", (90, 0, 0))
