"""Makes the film of the quay lamp being lit: a slow zoom across a dissolve between two stills."""

import math
from pathlib import Path

import bpy
from mathutils import Vector
from PIL import Image

import characters
import clips
import layout
import props
import quay
import sounds
import stage
import studio
import theora
from buildings import BRASS
from clips import Pose
from figures import WREN
from shapes import Model, Point

SIZE, SECONDS = (1280, 720), 4.0


def _frame(unlit: Image.Image, lit: Image.Image, time: float) -> Image.Image:
    x, y = (side * 0.07 * time / SECONDS for side in SIZE)
    picture = Image.blend(unlit, lit, theora.ease(time, 1.1, 0.9))
    return picture.resize(SIZE, Image.Resampling.BICUBIC, (x, y, SIZE[0] - x, SIZE[1] - y))


def _kindling() -> Pose:
    """Wren, leaning in to the lamp with a hand up to its door."""
    pose = clips.stand(0)
    pose.turns |= {"head": (-2, 0, -14), "arm.R": (-100, 0, 12), "forearm.R": (-22, 0, 0)}
    return pose


def _match(m: Model, palm: Point) -> None:
    """A long one, with its flame at the wick, and the lamp's door open for it."""
    tip = Vector(layout.FLAME) + Vector((-0.025, 0, -0.025))
    m.cord([palm, tip], 0.006, "#e8c080")
    m.lathe(tip, [(0.005, -0.014), (0.021, 0.012), (0.014, 0.04), (0.001, 0.085)], "#ffb030", "glow")
    with m.at(layout.LAMP, (0, 0, 20)):
        door = [(0.115, -0.115, 1.77), (0.17, -0.17, 2.1), (0.47, -0.3, 2.1), (0.34, -0.21, 1.77)]
        for ends in zip(door, door[1:] + door[:1], strict=True):
            m.cord(list(ends), 0.011, props.LAMP_GREEN, "metal")
        m.add(door, [[0, 1, 2, 3]], "#e0eef0", "pane")
        m.blob((0.41, -0.27, 1.93), 0.018, BRASS, "metal")


def build(game: Path, is_draft: bool) -> None:
    quay.assemble()
    wren = characters.posed(WREN, _kindling())
    wren.location, wren.rotation_euler.z = layout.by_lamp(0.5, layout.RUNG), math.radians(layout.LADDER - 90)
    bpy.context.view_layer.update()
    palm = wren.matrix_world @ wren.pose.bones["handslot.R"].head
    stage.put(lambda m: _match(m, palm), name="match", shades=False)
    target = Vector(layout.FLAME) + Vector((-0.2, 0, 0.02))
    studio.camera("close", target + Vector((0.55, -2.6, 0.15)), target, 56, f_stop=1.4)
    # A wick that has just caught is far from its full strength.
    bpy.data.lights["lamp_glow.light"].energy = 9
    stage.halo(layout.FLAME, 0.7, (0.7, 0.34, 0.08), "lamp_glow")
    studio.bulb("spark", Vector(layout.FLAME) + Vector((-0.06, -0.03, 0.03)), (1.0, 0.56, 0.2), 1.2, 0.01)
    stage.halo(layout.FLAME, 0.16, (0.9, 0.45, 0.1), "spark")
    face = wren.children[0].data.shape_keys.key_blocks["glad"]
    stage.strike()
    face.value = 1.0
    lit = studio.render(SIZE, is_draft)
    stage.strike("lamp_glow")
    face.value = 0.0
    unlit = studio.render(SIZE, is_draft)
    frames = (_frame(unlit, lit, i / theora.FPS) for i in range(round(SECONDS * theora.FPS)))
    theora.write(game / "videos" / "lamp.ogv", frames, sounds.lamp_film(SECONDS))
