"""Things that turn up in more than one scene: ropes, casks, crates, plants, rocks and lamps."""

import math
from itertools import pairwise
from random import choice, uniform

from mathutils import Vector, noise

from buildings import BRASS, DARK_WOOD, IRON, TIMBER
from shapes import ZERO, Model, Point

ROPE, RED = "#d2b47e", "#cf4733"
GREENS = ["#4f8440", "#6a9c48", "#3f7040", "#82a84c"]
ROCKS = ["#9a8f98", "#8a8494", "#a89a98", "#7e7c8c", "#b0a29c"]
GLOW_WORM = "#ffd868"


def hawser(m: Model, path: list[Vector], radius: float) -> None:
    """Two strands twisted along a path."""
    for phase in (0.0, math.pi):
        points, angle = [], phase
        for a, b in pairwise(path):
            side = (b - a).cross(Vector((0.01, 0, 1))).normalized()
            up = side.cross(b - a).normalized()
            for k in range(8):
                angle += (b - a).length / 8 / radius * 0.9
                points.append(a.lerp(b, k / 8) + (side * math.cos(angle) + up * math.sin(angle)) * radius / 2)
        with m.detail():
            m.cord(points, radius * 0.68, ROPE, sides=6)


def pile(m: Model, foot: Point, height: float, radius: float = 0.1) -> None:
    profile = [(radius * 1.05, 0), (radius, height - 0.03), (radius * 0.8, height)]
    m.lathe(foot, profile, "#7d5a3c", "wood")
    with m.detail():
        m.blob((foot[0], foot[1], foot[2] + height), (radius * 0.8, radius * 0.8, 0.008), "#c49c68")
        for i in range(3):
            m.hoop((foot[0], foot[1], foot[2] + height - 0.14 - i * 0.036), radius + 0.01, 0.02, ROPE)


def tuft(m: Model, place: Point, height: float, blades: int = 7) -> None:
    with m.at(place), m.detail():
        for _ in range(blades):
            x, y, h = uniform(-0.5, 0.5) * height, uniform(-0.4, 0.4) * height, uniform(0.6, 1) * height
            path = [(x * 0.3, y * 0.3, -0.03), (x * 0.5, y * 0.5, h * 0.6), (x, y, h)]
            m.cord(path, [0.012, 0.01, 0.002], choice(GREENS), sides=5)


def cask(m: Model, place: Point, scale: float) -> None:
    profile = [(0.23, 0), (0.275, 0.17), (0.29, 0.36), (0.275, 0.55), (0.23, 0.72)]
    with m.at(place, scale=scale):
        if m.coarse:
            m.lathe(ZERO, profile, DARK_WOOD)
        with m.detail():
            m.lathe(ZERO, [(r - 0.02, z * 0.96) for r, z in profile], "#8a6440", "wood")
            for i in range(15):
                corners = [(-0.03, -0.2), (-0.006, -0.2), (0, -0.15), (0, 0.15), (-0.006, 0.2), (-0.03, 0.2)]
                with m.at(ZERO, (0, 0, i * 24)):
                    rings = [[(r + d - 0.004, r * w, z) for d, w in corners] for r, z in profile]
                    m.loft(rings, choice(TIMBER), "wood")
            for z, low, high in ((0.08, 0.257, 0.271), (0.25, 0.286, 0.29), (0.58, 0.272, 0.258)):
                band = [(low - 0.02, z), (low, z), (high, z + 0.05), (high - 0.02, z + 0.05)]
                m.lathe(ZERO, band, "#4a5058", "metal", sides=30, caps=False)


def crate(m: Model, place: Point, size: float, angle: float, color: str) -> None:
    with m.at(place, (0, 0, angle), size):
        m.box((0, 0, 0.5), (0.98,) * 3 if m.coarse else (0.9,) * 3, DARK_WOOD)
        with m.detail():
            for i in range(4):
                m.box((0, (i - 1.5) * 0.245, 0.98), (1, 0.235, 0.05), color, bevel=0.02)
            for quarter in range(4):
                with m.at(ZERO, (0, 0, quarter * 90)):
                    for i in range(4):
                        m.box((0, -0.45, 0.125 + i * 0.24), (0.92, 0.05, 0.228), color, bevel=0.02)
                    m.box((0.44, -0.44, 0.48), (0.13, 0.13, 0.96), TIMBER[2], bevel=0.02)
                    m.box((0, -0.48, 0.48), (1.1, 0.04, 0.12), TIMBER[2], turn=(0, -46, 0))


def lifebuoy(m: Model, place: Point, scale: float) -> None:
    with m.at(place, scale=scale), m.detail():
        for part in range(8):
            angles = [(part + i / 4) * math.tau / 8 + 0.4 for i in range(5)]
            arc = [(0.17 * math.cos(a), 0, 0.17 * math.sin(a)) for a in angles]
            m.cord(arc, 0.055, RED if part % 2 else "#f5eee0", sides=12)


def shrub(m: Model, place: Point, radius: float, blooms: str | None = None) -> None:
    with m.at(place, scale=radius), m.detail():
        m.blob(ZERO, 0.8, GREENS[2])
        for i in range(70):
            spot = Vector((uniform(-1, 1), uniform(-1, 1), uniform(-0.5, 1))).normalized() * 0.8
            if blooms and i % 3 == 0:
                m.blob(spot * 1.25, 0.12, blooms, sides=8)
            else:
                turn = (uniform(-40, 40), uniform(-40, 40), uniform(0, 180))
                m.blob(spot, (0.32, 0.22, 0.12), choice(GREENS), turn=turn, sides=8)


def boulder(m: Model, place: Point, radii: Point, color: str = "") -> None:
    """A squarish, weathered rock."""
    seed, turn = (
        Vector((uniform(0, 50), uniform(0, 50), 0)),
        (uniform(-8, 8), uniform(-8, 8), uniform(-25, 25)),
    )
    sides, rows = (8, 5) if m.coarse else (16, 10)
    rings = []
    for row in range(rows):
        tilt = math.pi * (row + 0.3) / (rows - 0.4)
        ring = []
        for i in range(sides):
            around = math.tau * i / sides
            p = Vector(
                (math.sin(tilt) * math.cos(around), math.sin(tilt) * math.sin(around), -math.cos(tilt))
            )
            ring.append(p / sum(c**4 for c in p) ** 0.25 * (0.92 + 0.26 * noise.noise(p * 1.3 + seed)))
        rings.append(ring)
    with m.at(place, turn, radii):
        m.loft(rings, color or choice(ROCKS), "stone")


def flowers(m: Model, place: Point, color: str, height: float = 0.18, count: int = 5) -> None:
    tuft(m, place, height * 0.8, 5)
    with m.at(place), m.detail():
        for _ in range(count):
            top = (uniform(-0.6, 0.6) * height, uniform(-0.5, 0.5) * height, uniform(0.7, 1.2) * height)
            m.cord([ZERO, top], 0.005, GREENS[1], sides=4)
            m.blob(top, (0.03, 0.03, 0.022), color, sides=7)


def ivy(m: Model, place: Point, width: float, drop: float, count: int = 60) -> None:
    """Leaves that trail down a wall which faces -Y."""
    with m.at(place), m.detail():
        for _ in range(count):
            t = uniform(0, 1) ** 1.6
            at = (uniform(-1, 1) * width * (1 - 0.8 * t), uniform(-0.05, 0), -t * drop)
            m.blob(
                at, (0.07, 0.02, 0.05), choice(GREENS), turn=(uniform(-40, 40), uniform(0, 180), 0), sides=7
            )


def potted(m: Model, place: Point, scale: float, blooms: str) -> None:
    with m.at(place, scale=scale):
        m.lathe(ZERO, [(0.09, 0), (0.13, 0.18), (0.15, 0.18), (0.15, 0.22)], "#c2683f")
        shrub(m, (0, 0, 0.33), 0.2, blooms)


def coil(m: Model, place: Point, radius: float) -> None:
    with m.at(place), m.detail():
        for i in range(5):
            m.hoop((0, 0, 0.02 + i * 0.036), radius - i * 0.012, 0.023, ROPE)


def worm_lamp(m: Model, place: Point, scale: float = 1.0) -> None:
    """A wire cage of glow-worms, centred on `place`. Its ring is 0.24 above."""
    with m.at(place, scale=scale), m.detail():
        globe = [(0.06, -0.12), (0.11, -0.07), (0.125, 0), (0.11, 0.07), (0.06, 0.12)]
        m.lathe(ZERO, globe, "#ffb83c", "lit_glass", caps=False)
        for _ in range(16):
            m.blob([uniform(-0.065, 0.065) for _ in range(3)], 0.016, "#fff6c0", "glow", sides=6)
        for i in range(6):
            with m.at(ZERO, (0, 0, i * 60)):
                m.cord([(r + 0.004, 0, z) for r, z in globe], 0.005, IRON, sides=4)
        m.lathe(ZERO, [(0.04, -0.15), (0.07, -0.12)], BRASS, "metal")
        m.lathe(ZERO, [(0.085, 0.115), (0.07, 0.14), (0.02, 0.19)], BRASS, "metal")
        m.hoop((0, 0, 0.215), 0.028, 0.006, IRON, turn=(90, 0, 0), sides=10)
