"""The Unsinkable III."""

import math

import emblems
from buildings import BRASS, CREAM, DARK_WOOD, TIMBER
from kit import RED, ROPE, lifebuoy
from shapes import ZERO, Model, Point

# How far above the waterline the boom is, which clears a seated ferryman, and the bottom boards.
BOOM, BOARDS = 1.5, 0.14
# Where the feet of the two who sail in her rest.
HELM, BOW = (-0.76, 0.0, BOARDS), (-0.08, -0.16, BOARDS)


def _hull_line(level: float, inset: float = 0.0) -> list[Point]:
    """The hull's outline at a level from 0 (keel) to 1 (gunwale); the bow is at +X."""
    points: list[Point] = []
    for i in range(32):
        c, s = math.cos(math.tau * i / 32), math.sin(math.tau * i / 32)
        beam = (0.3 + 0.33 * math.sqrt(level) - inset) * s * (1 - 0.38 * max(c, 0) ** 2)
        sheer = level * (0.52 + (0.26 if c > 0 else 0.1) * c * c)
        points.append(((1.0 + 0.28 * level - inset) * c, beam, sheer - 0.06))
    return points


def boat(m: Model, tiller: Point = (-0.95, 0.3, 0.74), buoy: Point = (-0.1, -0.69, 0.28)) -> None:
    """Afloat at the origin. `tiller` is where its end is, and `buoy` where the lifebuoy hangs."""
    with m.detail():
        for i, color in enumerate(["#8c2f28", CREAM, CREAM, CREAM, "#2f6f9c"]):
            low, high = i / 5, (i + 1) / 5
            rings = [_hull_line(low), _hull_line(low, -0.022), _hull_line(high)]
            m.loft(rings, color, "wood", caps=False)
        m.loft([_hull_line(1, 0.02), _hull_line(0.35, 0.04)], TIMBER[0], "wood", caps=False)
        m.loft([_hull_line(0.3, 0.03), _hull_line(0.36, 0.03)], TIMBER[3], "wood")
        rim = _hull_line(1)
        m.cord([*rim, rim[0]], 0.04, RED, "wood")
        m.cord([(1.0, 0, -0.06), (1.19, 0, 0.3), (1.31, 0, 0.7), (1.31, 0, 0.88)], 0.042, DARK_WOOD, "wood")
        m.blob((1.31, 0, 0.9), 0.06, BRASS, "metal")
        for x, width in ((-0.8, 0.92), (-0.12, 1.16), (0.62, 0.98)):
            m.box((x, 0, 0.38), (0.24, width, 0.04), TIMBER[2])
        m.cord([(0.62, 0, 0.1), (0.62, 0, BOOM + 1.9)], [0.048, 0.028], TIMBER[0], "wood")
        for stay in ((1.3, 0, 0.8), (0.7, -0.45, 0.55), (0.7, 0.45, 0.55)):
            m.cord([(0.62, 0, BOOM + 1.7), stay], 0.007, ROPE)
        with m.at((0.22, 0, BOOM - 1)):
            m.cord([(0.45, 0, 0.98), (-1.05, 0, 1.05)], 0.028, TIMBER[0], "wood")
            _sail(m)
        pennant = [(0.62 - i * 0.09, 0.03 * math.sin(i * 1.5), BOOM + 1.82 - i * 0.01) for i in range(6)]
        m.loft(
            [
                [(x, y + d, z + h * (0.07 - i * 0.013)) for d, h in ((0, 1), (0.01, 0), (0, -1))]
                for i, (x, y, z) in enumerate(pennant)
            ],
            RED,
        )
        lifebuoy(m, buoy, 0.8)
        for x, y in ((0.5, -0.61), (-0.65, -0.59)):
            m.blob((x, y, 0.26), (0.055, 0.055, 0.11), "#e3a93f")
            m.cord([(x, y, 0.3), (x, y + 0.04, 0.53)], 0.008, ROPE)
        m.cord([(-1.3, 0, -0.05), (-1.32, 0, 0.68), tiller], 0.028, DARK_WOOD, "wood")


def _sail(m: Model) -> None:
    def cloth(u: float, v: float) -> Point:
        belly = 0.2 * math.sin(math.pi * u) * math.sin(math.pi * (0.1 + 0.85 * v))
        return (0.35 - u * 1.35 * (1 - v**1.25 * 0.97), -belly, 1.05 + v * 1.62 + u * 0.04)

    for band in range(7):
        points = [cloth(i / 8, (band + j / 3) / 7) for j in range(4) for i in range(9)]
        faces = [[k, k + 1, k + 10, k + 9] for k in range(27) if k % 9 < 8]
        m.add(points, faces, "#d9603c" if band % 2 == 0 else "#f2e4c6")
    for name, (u, v, size) in zip(
        emblems.SAIL, ((0.5, 0.7, 0.115), (0.5, 0.46, 0.15), (0.5, 0.18, 0.165)), strict=True
    ):
        x, y, z = cloth(u, v)
        with m.at((x, y - 0.03, z), scale=size):
            m.blob(ZERO, (1.3, 0.12, 1.3), "#24466c", "cloth", sides=24)
            m.plate((0, -0.12, 0), emblems.OUTLINES[name], 0.05, "#ffe9a8")
