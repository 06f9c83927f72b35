"""The stove's fire: loops that add to the firebox in the kitchen's backgrounds."""

from pathlib import Path

import bpy
import numpy as np
from PIL import Image, ImageDraw, ImageFilter

import hearth
import kitchen
import studio
import theora

FRAMES, MARGIN = 50, 4
# The close shot shows the fire for only a few seconds, so a short loop of pictures will do there.
CLOSE_FRAMES, CLOSE_FPS = 16, 12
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


def _firebox() -> list[tuple[float, float]]:
    """Its corners in the active camera's picture, clockwise from the top left."""
    left, bottom, right, top = hearth.FIREBOX
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return [studio.pixel((x, hearth.STOVE[1] - 0.02, z)) for x, z in corners]


def _close_layer(folder: Path) -> str:
    """Write the flames as the close shot sees them, at a slant, and give their layer."""
    bpy.context.scene.camera = bpy.data.objects["fireside"]
    corners, flat = np.array(_firebox()), (300, 210)
    low = corners.min(axis=0).astype(int)
    width, height = (corners.max(axis=0) - low).astype(int)
    rows, ends = [], [(0, 0), (flat[0], 0), flat, (0, flat[1])]
    for (x, y), (u, v) in zip(corners - low, ends, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    slant = np.linalg.solve(np.array(rows), np.ravel(ends)).tolist()
    names = [f"fireside.flames.{i:02}.png" for i in range(CLOSE_FRAMES)]
    for i, name in enumerate(names):
        picture = _flames(flat, i / CLOSE_FRAMES).transform(
            (width, height), Image.Transform.PERSPECTIVE, slant, Image.Resampling.BILINEAR
        )
        picture.save(folder / name, optimize=True)
    frames = ", ".join(f'"{name}"' for name in names)
    return (
        f'underlays.fire = {{ frames = [{frames}], fps = {CLOSE_FPS}, at = {low.tolist()}, blend = "add" }}'
    )


def build(game: Path, _draft: bool) -> None:
    folder = game / "scenes" / "kitchen"
    kitchen.assemble()
    corners = _firebox()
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
    shots = f"[shots.main]\n{layer}\n\n[shots.fireside]\n{_close_layer(folder)}\n"
    (folder / "fire.toml").write_text(f"# Written by sample_art/fire.py.\n\n{shots}")
