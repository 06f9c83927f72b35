"""Makes the film of Mum on the mail boat's top deck, waving as the beam sweeps over her."""

import math
from pathlib import Path

import bpy
from mathutils import Vector
from PIL import Image

import actions
import characters
import seascape
import sounds
import stage
import studio
import theora
import title
from buildings import CREAM, TIMBER
from figures import MUM
from kit import RED, lifebuoy
from shapes import Model, Point
from tower import porthole

SIZE, SECONDS = (1280, 720), 5.5
# The pictures of her arm from one side to the other, and the frames that each shows for.
POSES, HOLD = 4, 2
DECK: Point = (0.0, 0.0, 0.35)
NAVY = "#242844"


def distance(m: Model) -> None:
    seascape.stars(m, 15, 11, 0.8, 8, 260)
    seascape.far_town(m, (-4.2, 14.7, 0), 3.0, "#443c70")
    seascape.cloud(m, (-1.5, 14.7, 3.2), 1.0, "#9888bc", "#7468a4")


def deck(m: Model) -> None:
    with m.at(DECK):
        m.box((2.1, 0.7, -0.04), (6.0, 2.2, 0.08), TIMBER[1])
        m.box((2.1, 0.7, -0.5), (5.9, 2.1, 0.85), CREAM, "plaster", bevel=0.06)
        for i in range(9):
            m.cord([(-0.85 + i * 0.55, -0.35, z) for z in (0, 0.66)], 0.018, CREAM, "metal")
            porthole(m, (-0.5 + i * 0.6, -0.36, -0.3), 0.1)
        for z, radius, color in ((0.22, 0.012, CREAM), (0.44, 0.012, CREAM), (0.68, 0.028, TIMBER[2])):
            for end in ((-0.85, 1.7, z), (5, -0.35, z)):
                m.cord([(-0.85, -0.35, z), end], radius, color)
        for y in (0.35, 1.0, 1.7):
            m.cord([(-0.85, y, z) for z in (0, 0.66)], 0.018, CREAM, "metal")
        lifebuoy(m, (1.05, -0.42, 0.36), 1.0)
        with m.at((1.9, 1.0, 0), (0, 6, 0)):
            for low, high, color in ((0, 1.5, RED), (1.5, 1.75, CREAM), (1.75, 2.2, NAVY)):
                m.lathe((0, 0, 0), [(0.5, low), (0.5, high)], color, "metal", sides=32)
        for x, size in ((2.0, 0.2), (2.35, 0.16)):
            m.blob((x, 0.1, size), (size, size, size * 1.2), "#c8b088", "cloth")


def _frame(sea: Image.Image, ships: list[Image.Image], number: int) -> Image.Image:
    time, swing = number / theora.FPS, [*ships, *ships[-2:0:-1]]
    ship = swing[number // HOLD % len(swing)]
    beam = 0.8 + 0.35 * math.exp(-(((time - 2.6) / 0.7) ** 2))
    place = (round(90 * (1 - time / SECONDS)), round(6 + 5 * math.sin(time * 1.6)))
    picture = sea.copy()
    picture.paste(ship.convert("RGB").point(lambda v: v * beam), place, ship)
    fade = theora.ease(time, 0, 0.4) * (1 - theora.ease(time, SECONDS - 0.5, 0.5))
    return picture.point(lambda v: v * fade)


def _begin() -> None:
    stage.begin()
    studio.sun((-0.45, -0.8, 0.35), (1.0, 0.78, 0.5), 2.6, "beam", 4)
    studio.skylight((0.12, 0.14, 0.34))
    studio.camera("main", (-0.5, -4.4, 1.5), (0.1, 0, 1.3), 40, f_stop=2.8)


def build(game: Path, is_draft: bool) -> None:
    _begin()
    seascape.water(0.0, -3.0, 15.0, ("#0e3050", "#244478"))
    seascape.sky(15.0, title.SKY)
    stage.backdrop(distance)
    sea = studio.render(SIZE, is_draft)

    _begin()
    stage.put(deck)
    stage.strike()
    mum, ships = characters.posed(MUM, actions.greet(0.5, MUM)), []
    mum.location, mum.rotation_euler.z = Vector(DECK) + Vector((0.1, 0, 0)), math.radians(-12)
    mum.children[0].data.shape_keys.key_blocks["glad"].value = 1.0
    for i in range(POSES):
        characters.key(mum, actions.greet(7 / 16 + i / (POSES - 1) / 8, MUM), MUM.scale, 1)
        bpy.context.scene.frame_set(1)
        ships.append(studio.render(SIZE, is_draft, alpha=True))
    frames = (_frame(sea, ships, i) for i in range(round(SECONDS * theora.FPS)))
    theora.write(game / "videos" / "steamer.ogv", frames, sounds.steamer_film(SECONDS), quality=8)
