"""The balcony round the lamp, once it is lit."""

from mathutils import Vector

import items
import lantern
import seascape
import stage
import studio
import tower
from buildings import CREAM, TIMBER
from kit import RED, ROPE, coil, potted
from shapes import ZERO, Model, Point, polar

CENTRE, REACH, GLAZING = (1.9, 2.4, 0.0), 3.5, 1.45
FLAME = (CENTRE[0], CENTRE[1], tower.LAMP_HEIGHT)
SKY_Y, HORIZON = 15.0, -0.4
LAMPS = [(-1.5, 1.7, 1.75)]


def _on_deck(radius: float, angle: float) -> Point:
    x, y, _ = polar(radius, angle)
    return CENTRE[0] + x, CENTRE[1] + y, 0.0


def distance(m: Model) -> None:
    seascape.night_view(m, SKY_Y, HORIZON, (-3.6, 3.3), -6.4)


def town(m: Model) -> None:
    seascape.far_town(m, (-7.0, SKY_Y - 0.3, HORIZON), 2.7, "#343868")


def balcony(m: Model) -> None:
    with m.at(CENTRE):
        tower.deck(m, REACH)
        with m.detail():
            tower.railing(m, REACH - 0.08, 0, 195, 0.6)
            m.lathe(ZERO, [(2.1, -4), (2.0, -0.8)], tower.REDS[0], "plaster", sides=36)
    with m.detail():
        x, y, z = LAMPS[0]
        m.cord(
            [(x, y + 0.25, 0), (x, y + 0.25, z + 0.35), (x, y + 0.1, z + 0.42), (x, y, z + 0.24)],
            0.022,
            tower.GREEN,
        )
        for angle, color in ((305, "#f28aa0"), (322, "#f7d060"), (178, "#f5eee0")):
            potted(m, _on_deck(1.75, angle), 1.1, color)
        coil(m, _on_deck(2.7, 292), 0.24)
        start, end = Vector((x, y + 0.25, z + 0.35)), Vector((0.45, 2.0, 2.25))
        line = [start.lerp(end, i / 8) - Vector((0, 0, i * (8 - i) / 70)) for i in range(9)]
        m.cord(line, 0.008, ROPE)
        for i in range(8):
            a, b = line[i], line[i + 1]
            m.add(
                [a.lerp(b, 0.1), (a + b) / 2 - Vector((0, 0, 0.2)), a.lerp(b, 0.9)],
                [[0, 1, 2]],
                [RED, CREAM, "#e9b23f", "#3f8c90"][i % 4],
            )


def lamp(m: Model) -> None:
    with m.at(CENTRE):
        tower.lantern(m, GLAZING, is_lit=True)
        with m.detail():
            m.lathe(ZERO, [(0.6, 0.7), (0.4, 0.78), (0.4, 0.86), (0.62, 0.94)], tower.GREEN, "metal")
    with m.at(FLAME, scale=0.8), m.detail():
        lantern.optic(m, "#e0a850", "crystal")
        m.blob(ZERO, (0.26, 0.26, 0.34), "#fffbe0", "glow")


def tray(m: Model) -> None:
    with m.at(_on_deck(2.0, 283)):
        m.lathe(ZERO, [(0.3, 0.4), (0.3, 0.45)], TIMBER[2], "wood")
        for angle in (30, 150, 270):
            m.cord([polar(0.26, angle), polar(0.16, angle, 0.4)], 0.025, TIMBER[1], "wood")
        with m.detail():
            for x in (-0.13, 0.1):
                with m.at((x, -0.05, 0.45)):
                    items.tea(m)


def rail(m: Model) -> None:
    with m.at(CENTRE):
        tower.railing(m, REACH - 0.08, 195, 360, 0.6)


def _beam(towards: Point, length: float, spread: float) -> None:
    """A fan of light that faces the camera."""
    along = Vector(towards).normalized()
    across = along.cross(Vector((0, 1, 0))).normalized()
    cells = [(u / 10, v / 6 - 1) for u in range(11) for v in range(13)]
    points = [Vector(FLAME) + along * u * length + across * v * (0.22 + u * spread) for u, v in cells]
    faces = [[i, i + 1, i + 14, i + 13] for i in range(130) if i % 13 < 12]
    stage.haze("beam", points, faces, [(1 - v**4) ** 2 * (1 - u) ** 2 for u, v in cells], (0.62, 0.4, 0.08))


def assemble() -> None:
    stage.begin()
    studio.sun((-0.55, -0.65, 0.5), (0.6, 0.7, 0.7), 1.3, "moon")
    studio.skylight((0.14, 0.17, 0.36))
    studio.camera("main", (-0.4, -7.6, 2.7), (0, 1, 1.2), 42, f_stop=2.4)
    seascape.night_sky(SKY_Y, HORIZON)
    stage.backdrop(distance)
    stage.backdrop(town, "Home")
    stage.put(balcony)
    stage.put(lamp, "Great lamp", shades=False)
    stage.put(tray, "Tea")
    stage.put(rail, role="overlay")
    # The engine's copy of the lantern is solid, so its light is placed just outside the glass.
    for angle in (215, 275):
        studio.bulb("flame", Vector(_on_deck(2.2, angle)) + Vector((0, 0, 2.2)), (1.0, 0.66, 0.3), 55, 0.3)
    studio.bulb("footlight", (-0.8, -3, 1.8), (1.0, 0.7, 0.45), 90, 0.6)
    stage.worm_light(LAMPS[0], 25)
    stage.halo((FLAME[0] - 0.35, FLAME[1] - 1.3, FLAME[2] + 0.15), 2.3, (0.55, 0.28, 0.06))
    stage.halo((-3.6, SKY_Y - 0.3, HORIZON + 3.3), 2.4, (0.25, 0.28, 0.4))
    _beam((-1, 0.25, 0.1), 11, 1.1)
    _beam((1, 0.25, 0.03), 7, 0.7)
    angles = range(185, 276, 15)
    stage.area(
        "walk",
        [_on_deck(REACH - 0.25, a) for a in angles] + [_on_deck(GLAZING + 0.15, a) for a in reversed(angles)],
    )
    stage.marks(
        start=(_on_deck(2.6, 258), (-1.5, -2)),
        keeper=(_on_deck(2.75, 200), (0.6, -3)),
        ferryman=(_on_deck(2.45, 219), (-2.5, -3)),
        meeting=(_on_deck(2.65, 244), (-1, 0.5)),
    )
