"""The great lamp's beams as the balcony sees them: a looping video that adds to the picture."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

import gallery
import studio
import theora

# The keeper's "one flash every ten seconds" is half a turn of the lens.
SECONDS, SIZE, COARSE = 10, (1920, 288), 4


def _frame(x_of_lamp: float, turn: float) -> Image.Image:
    """`turn` is in radians from side-on."""
    width, height = (side // COARSE for side in SIZE)
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    x, y = (xs * COARSE - x_of_lamp) / SIZE[0], 2 * (ys + 0.5) / height - 1
    along = np.abs(x) / (abs(math.cos(turn)) + 0.03)
    beams = np.exp(-((y / (0.2 + 0.85 * along)) ** 4)) * np.exp(-along * 2.2) * 0.5
    flash = math.sin(turn) ** 16 * np.exp(-np.hypot(x * 9, y * 1.2) * 2.2)
    light = ((beams + flash) * (1 - y**2) ** 0.8)[..., None] * np.array([255, 205, 115], np.float32)
    return Image.fromarray(np.clip(light, 0, 255).astype(np.uint8)).resize(SIZE, Image.Resampling.BILINEAR)


def build(game: Path, _draft: bool) -> None:
    folder, count = game / "scenes" / "gallery", SECONDS * theora.FPS
    gallery.assemble()
    x, y = studio.pixel(gallery.FLAME)
    theora.write(folder / "sweep.ogv", (_frame(x, math.pi * i / count) for i in range(count)), quality=9)
    text = "# Written by sample_art/sweep.py.\n"
    for shot, sky in (("main", 0), ("credits", 2 * studio.SIZE[1])):
        keys = f'video = "sweep.ogv", at = [0, {sky + round(y - SIZE[1] / 2)}], blend = "add"'
        text += f"\n[shots.{shot}]\nunderlays.beams = {{ {keys} }}\n"
    (folder / "sweep.toml").write_text(text)
