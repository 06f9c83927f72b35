"""What the keeper's telescope is pointed at: the ferryman's front door."""

from pathlib import Path

import numpy as np
from PIL import Image

import quay
import stage
import studio

SIDE = 1040


def build(game: Path, is_draft: bool) -> None:
    quay.assemble()
    studio.sun((0.5, -0.7, 0.5), (0.5, 0.62, 1.0), 0.9, "moon")
    studio.skylight((0.1, 0.12, 0.28))
    studio.bulb("spill", (-0.9, 0.2, 1.9), (1.0, 0.62, 0.25), 110)
    stage.strike("sun", "can", "rope")
    studio.camera("telescope", (-1.2, -9, 2.6), (-2.6, 2.0, 1.5), 128)
    view = np.asarray(studio.render((SIDE, SIDE), is_draft), dtype=np.float64)
    distance = np.hypot(*(np.mgrid[:SIDE, :SIDE] - SIDE / 2))[..., None] / (SIDE / 2)
    glass = np.clip((0.95 - distance) / 0.012, 0, 1) * (1 - 0.65 * distance**5)
    rim = np.exp(-(((distance - 0.965) / 0.016) ** 2)) * np.array([150, 104, 40])
    picture = Image.new("RGB", studio.SIZE)
    corner = ((picture.width - SIDE) // 2, (picture.height - SIDE) // 2)
    picture.paste(Image.fromarray(np.clip(view * glass + rim, 0, 255).astype(np.uint8)), corner)
    picture.save(game / "scenes" / "lantern" / "telescope.jpg", quality=90)
