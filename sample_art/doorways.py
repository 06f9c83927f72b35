"""What the cottage's open door shows from each side: a part of the other side's background."""

from pathlib import Path

from mathutils import Vector
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import doors
import garden
import kitchen
import studio
from shapes import Point, polar

# The mask is drawn this many times larger, for a smooth edge.
FINE = 4


def _bare(opening: Image.Image) -> Image.Image:
    """A mask of where the opening has its flat colour, and so has no furniture in front of it."""
    flat = Image.new("RGB", opening.size, opening.getpixel((opening.width // 2, opening.height // 2)))
    return ImageChops.difference(opening, flat).convert("L").point(lambda gap: 255 - 12 * max(0, gap - 12))


def _cut(game: Path, here: str, sill: Point, there: str, view: tuple[int, int, int, int]) -> None:
    """`view` is a box of the other scene's background, in pixels."""
    arch = [(x, doors.SPRING + z) for x, z, _ in (polar(doors.HALF, a) for a in range(0, 181, 10))]
    outline = [(doors.HALF, 0.02), *arch, (-doors.HALF, 0.02)]
    corners = [studio.pixel(Vector(sill) + Vector((x, -0.04, z))) for x, z in outline]
    left, top = (int(min(axis)) for axis in zip(*corners, strict=True))
    right, bottom = (int(max(axis)) + 1 for axis in zip(*corners, strict=True))
    size = (right - left, bottom - top)

    mask = Image.new("L", (size[0] * FINE, size[1] * FINE))
    ImageDraw.Draw(mask).polygon([((x - left) * FINE, (y - top) * FINE) for x, y in corners], 255)
    picture = Image.open(game / "scenes" / there / "main.jpg").resize(size, Image.Resampling.LANCZOS, view)
    picture = picture.filter(ImageFilter.GaussianBlur(0.8))
    folder = game / "scenes" / here
    bare = _bare(Image.open(folder / "main.jpg").crop((left, top, right, bottom)))
    picture.putalpha(ImageChops.multiply(mask.resize(size, Image.Resampling.LANCZOS), bare))
    picture.save(folder / "doorway.png", optimize=True)
    layer = f'underlays.doorway = {{ image = "doorway.png", at = [{left}, {top}] }}'
    (folder / "doorway.toml").write_text(f"# Written by sample_art/doorways.py.\n\n[shots.main]\n{layer}\n")


def build(game: Path, _draft: bool) -> None:
    kitchen.assemble()
    _cut(game, "kitchen", kitchen.DOOR, "garden", (190, 60, 560, 800))
    garden.assemble()
    _cut(game, "garden", garden.DOOR, "kitchen", (1030, 110, 1440, 960))
