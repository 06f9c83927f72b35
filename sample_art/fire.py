"""The stove's fire: a looping video, which adds to the firebox in the kitchen's background."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

import hearth
import kitchen
import studio
import theora

FRAMES, MARGIN = 50, 4
# Each tongue of flame: where it stands across the firebox, its height and its width.
TONGUES = [(0.17, 0.55, 0.13), (0.35, 0.85, 0.17), (0.54, 0.98, 0.19), (0.71, 0.75, 0.15), (0.85, 0.5, 0.11)]
# From the outside of a flame in: its colour and its size.
COATS = [("#d83c14", 1.0), ("#ff8c20", 0.76), ("#ffd858", 0.5), ("#fff6c8", 0.24)]


def _flames(size: tuple[int, int], phase: float) -> Image.Image:
    width, height = (3 * side for side in size)
    picture = Image.new("RGB", (width, height), "#4c140a")
    pen, up = ImageDraw.Draw(picture), np.linspace(0, 1, 20)
    for color, share in COATS:
        for i, (x, tall, wide) in enumerate(TONGUES):
            turn = 2 * np.pi * phase
            reach = (
                tall * share * (0.85 + 0.1 * np.sin((2 + i % 2) * turn + 2 * i) + 0.05 * np.sin(7 * turn + i))
            )
            middle = x + 0.045 * up * np.sin(4 * turn - 5 * up + 1.7 * i)
            half = wide * share * np.sin(np.pi * (0.3 + 0.7 * up)) * (1 - 0.5 * up)
            xs, ys = np.r_[middle - half, (middle + half)[::-1]], 0.92 - np.r_[up, up[::-1]] * reach
            pen.polygon(list(zip(xs * width, ys * height, strict=True)), color)
    picture = Image.blend(picture, picture.filter(ImageFilter.GaussianBlur(14)), 0.35)
    pen = ImageDraw.Draw(picture)
    for start, end in (((0.08, 0.95), (0.6, 0.84)), ((0.42, 0.86), (0.93, 0.96))):
        pen.line([(x * width, y * height) for x, y in (start, end)], "#38160e", height // 7)
    return picture.resize(size, Image.Resampling.LANCZOS)


def build(game: Path, _draft: bool) -> None:
    folder = game / "scenes" / "kitchen"
    kitchen.assemble()
    left, bottom, right, top = hearth.FIREBOX
    corners = [
        studio.pixel((x, hearth.STOVE[1] - 0.02, z))
        for x, z in ((left, top), (right, top), (right, bottom), (left, bottom))
    ]
    x, y = (round(min(axis)) - MARGIN for axis in zip(*corners, strict=True))
    # Theora codes blocks of 16 pixels.
    size = (int(corners[1][0] + MARGIN - x) // 16 * 16 + 16, int(corners[2][1] + MARGIN - y) // 16 * 16 + 16)
    dark = Image.new("RGB", size)
    opening = Image.new("L", size)
    ImageDraw.Draw(opening).polygon([(a - x, b - y) for a, b in corners], 255)
    opening = opening.filter(ImageFilter.GaussianBlur(1))
    inner = (round(corners[1][0] - x) + MARGIN, round(corners[2][1] - y) + MARGIN)
    frames = (
        Image.composite(_flames(inner, i / FRAMES).crop((0, 0, *size)), dark, opening) for i in range(FRAMES)
    )
    theora.write(folder / "fire.ogv", frames, quality=9)
    layer = f'underlays.fire = {{ video = "fire.ogv", at = [{x}, {y}], blend = "add" }}'
    (folder / "fire.toml").write_text(f"# Written by sample_art/fire.py.\n\n[shots.main]\n{layer}\n")
