"""Makes the film of the quay lamp being lit: a slow zoom across a dissolve between two stills."""

from pathlib import Path

from mathutils import Vector
from PIL import Image

import layout
import quay
import sounds
import stage
import studio
import theora

SIZE, SECONDS = (1280, 720), 4.0


def _frame(unlit: Image.Image, lit: Image.Image, time: float) -> Image.Image:
    x, y = (side * 0.07 * time / SECONDS for side in SIZE)
    picture = Image.blend(unlit, lit, theora.ease(time, 1.1, 0.9))
    return picture.resize(SIZE, Image.Resampling.BICUBIC, (x, y, SIZE[0] - x, SIZE[1] - y))


def build(game: Path, is_draft: bool) -> None:
    quay.assemble()
    target = Vector(layout.FLAME) + Vector((0, 0, 0.04))
    studio.camera("close", target + Vector((-0.55, -3.3, 0.5)), target, 52, f_stop=1.4)
    stage.strike()
    lit = studio.render(SIZE, is_draft)
    stage.strike("lamp_glow")
    unlit = studio.render(SIZE, is_draft)
    frames = (_frame(unlit, lit, i / theora.FPS) for i in range(round(SECONDS * theora.FPS)))
    theora.write(game / "videos" / "lamp.ogv", frames, sounds.lamp_film(SECONDS))
