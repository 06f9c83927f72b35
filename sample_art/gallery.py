"""The balcony round the lamp, once it is lit."""

import math
from typing import Any

from mathutils import Matrix, Vector

import hearth
import items
import lantern
import machines
import seascape
import stage
import studio
import tower
from buildings import CREAM, TIMBER
from kit import RED, ROPE, coil, potted
from shapes import ZERO, Model, Point, link, polar, rotation

CENTRE, REACH, GLAZING = (1.9, 2.4, 0.0), 3.5, 1.45
FLAME = (CENTRE[0], CENTRE[1], tower.LAMP_HEIGHT)
SKY_Y, HORIZON = 15.0, -0.4
BENCH, BENCH_TURN, SEAT = (0.78, 0.92, 0.0), -32, 0.38
LAMPS = [(-1.5, 1.7, 1.75)]
# Where the mail boat is first seen, and how far it goes towards the town.
STEAMER, VOYAGE = (-4.3, SKY_Y - 0.6, HORIZON - 1.9), (-2.1, 0, 0.75)
RAIL = (-0.79, 0.97, 0.0)
# Wren's close-up looks away from the main sky. It has a copy, turned by so many degrees.
BEHIND_WREN = -166


def _on_deck(radius: float, angle: float) -> Point:
    x, y, _ = polar(radius, angle)
    return CENTRE[0] + x, CENTRE[1] + y, 0.0


def distance(m: Model) -> None:
    seascape.night_view(m, SKY_Y, HORIZON, (-3.6, 3.3), -6.4)


def stars_behind_wren(m: Model) -> None:
    with m.at(ZERO, (0, 0, BEHIND_WREN)):
        seascape.stars(m, SKY_Y, 8, HORIZON + 0.7, HORIZON + 5, 120)
        seascape.glints(m, (0, SKY_Y, HORIZON), 8, 4, "#44609c", 300)
        for x, z, size in ((3.6, 2.6, 1.2), (-4.4, 3.4, 1.0)):
            seascape.cloud(m, (x, SKY_Y - 0.25, HORIZON + z), size, "#8088bc", "#62689e")


def high_stars(m: Model) -> None:
    """They thin out behind the credits, where one would pass for a full stop."""
    for x, across, count in ((-6.0, 2.4, 100), (1.5, 5.0, 30), (9.0, 2.4, 100)):
        with m.at((x, 0, 0)):
            seascape.stars(m, SKY_Y, across, HORIZON + 6, HORIZON + 21, count)


def _add_sky_shot(main: Any) -> None:
    """The main shot with two screens of sky above it, down which the credits roll."""
    width, height = studio.SIZE
    camera = link("credits", main.data.copy())
    camera.matrix_world = main.matrix_world
    camera.data.sensor_fit, camera.data.shift_y = "HORIZONTAL", height / width
    stage.tag(camera, size=[width * 2 // 3, height * 2])
    # It continues the night sky upwards, and takes no light from the balcony.
    cloth = seascape.sky(SKY_Y, [(HORIZON + 9, "#161e48"), (HORIZON + 22, "#101638")])
    cloth.visible_diffuse = cloth.visible_glossy = False
    stage.backdrop(high_stars)


def town(m: Model) -> None:
    seascape.far_town(m, (-7.0, SKY_Y - 0.3, HORIZON), 2.7, "#343868")


def mail_boat(m: Model) -> None:
    with m.at(STEAMER, scale=0.95):
        m.plate(ZERO, [(-0.9, 0), (0.95, 0), (1.05, 0.26), (-1.15, 0.3)], 0.01, "#242844", "sky")
        for left, right, low, high, color in (
            (-0.6, 0.8, 0.26, 0.46, "#c8c4d8"),
            (-0.45, 0.5, 0.46, 0.62, "#dcd4dc"),
            (-0.05, 0.17, 0.62, 0.95, "#c8503c"),
            (-0.05, 0.17, 0.95, 1.02, "#242844"),
        ):
            m.plate(
                (0, 0.01, 0), [(left, low), (right, low), (right, high), (left, high)], 0.005, color, "sky"
            )
        for i in range(9):
            for x, z in ((-0.8 + i * 0.2, 0.16), (-0.5 + i * 0.15, 0.36)):
                m.blob((x, -0.03, z), (0.032, 0.005, 0.032), "#ffc860", "glow", sides=8)
        for x, width in ((-1.0, 0.16), (1.2, 0.3), (1.75, 0.18)):
            m.blob((x, -0.03, 0.01), (width, 0.005, 0.018), "#d8dcec", "sky", sides=8)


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
        for angle, color in ((312, "#f28aa0"), (329, "#f7d060"), (178, "#f5eee0")):
            potted(m, _on_deck(1.75, angle), 1.1, color)
        coil(m, _on_deck(2.7, 302), 0.24)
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
    with m.at(_on_deck(1.85, 287)):
        m.lathe(ZERO, [(0.3, 0.4), (0.3, 0.45)], TIMBER[2], "wood")
        for angle in (30, 150, 270):
            m.cord([polar(0.26, angle), polar(0.16, angle, 0.4)], 0.025, TIMBER[1], "wood")
        with m.detail():
            with m.at((-0.06, 0.04, 0.45)):
                hearth.pot(m, "#8a4a2c", "china")
            with m.at((0.17, -0.1, 0.45), scale=0.8):
                items.tea(m)


def rail(m: Model) -> None:
    with m.at(CENTRE):
        tower.railing(m, REACH - 0.08, 195, 360, 0.6)


def bench(m: Model) -> None:
    with m.at(BENCH, (0, 0, BENCH_TURN)):
        for x in (-0.66, 0.66):
            m.box((x, 0, 0.17), (0.07, 0.34, 0.34), CREAM)
        m.box((0, 0, SEAT - 0.025), (1.55, 0.4, 0.05), CREAM)


def _on_bench(x: float, y: float) -> Point:
    return tuple(Vector(BENCH) + rotation((0, 0, BENCH_TURN)) @ Vector((x, y, SEAT)))


def assemble() -> None:
    stage.begin()
    studio.sun((-0.55, -0.65, 0.5), (0.6, 0.7, 0.7), 1.3, "moon")
    studio.skylight((0.14, 0.17, 0.36))
    stage.face_shot("on_pair", (-0.7, -2.2, 1.3), (0.72, 0.88, 0.88), 50)
    stage.face_shot("on_wren", (-1.4, 3.05, 1.2), (RAIL[0] - 0.06, RAIL[1], 1.06), 54)
    _add_sky_shot(studio.camera("main", (-0.4, -6.9, 3.0), (0.3, 1, 1.3), 42, f_stop=2.4))
    seascape.night_sky(SKY_Y, HORIZON)
    seascape.night_sky(SKY_Y, HORIZON).rotation_euler.z = math.radians(BEHIND_WREN)
    stage.backdrop(stars_behind_wren)
    stage.backdrop(distance)
    stage.backdrop(town, "Home")
    hull = machines.part("steamer", "hull", mail_boat, STEAMER)
    machines.clip("home", 40.0, {hull: lambda share: Matrix.Translation(Vector(VOYAGE) * share)})
    stage.click_box("mail_boat", "Mail boat", Vector(STEAMER) + Vector((-1.1, 0, 0.7)), (4.0, 0.02, 1.2))
    stage.put(balcony)
    stage.put(bench)
    stage.put(lamp, "Great lamp", shades=False)
    stage.put(tray, "Tea")
    stage.put(rail)
    # The engine's copy of the lantern is solid, so its light is placed just outside the glass.
    for angle in (215, 275):
        studio.bulb("flame", Vector(_on_deck(2.2, angle)) + Vector((0, 0, 2.2)), (1.0, 0.66, 0.3), 55, 0.3)
    studio.bulb("footlight", (-0.8, -3, 1.8), (1.0, 0.7, 0.45), 90, 0.6)
    stage.worm_light(LAMPS[0], 25)
    stage.halo((FLAME[0] - 0.35, FLAME[1] - 1.3, FLAME[2] + 0.15), 2.3, (0.55, 0.28, 0.06))
    stage.halo((-3.6, SKY_Y - 0.3, HORIZON + 3.3), 2.4, (0.25, 0.28, 0.4))
    angles = range(185, 291, 15)
    stage.area(
        "walk",
        [_on_deck(REACH - 0.25, a) for a in angles] + [_on_deck(GLAZING + 0.6, a) for a in reversed(angles)],
    )
    stage.marks(
        start=(_on_deck(2.7, 264), (-1.5, -1.2)),
        keeper=(_on_deck(2.5, 219), (-0.6, -3)),
        ferryman=(_on_deck(2.5, 241), (-1.5, -3)),
        her_seat=(_on_bench(-0.38, -0.06), _on_bench(0.3, -3)),
        his_seat=(_on_bench(0.34, -0.06), _on_bench(0.1, -3)),
        rail=(RAIL, (-4.5, 5)),
        far_off=((-4.5, 5, 0), (0, 0)),
        meeting=(_on_deck(2.65, 244), (-1, 0.5)),
    )
