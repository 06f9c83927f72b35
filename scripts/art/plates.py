"""Renders the quay's background, hotspot image, underlays and overlays, and places them in scene.toml."""

import re
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import layout
import quay
import studio
from shapes import Point
from studio import Box

WIDTH, HEIGHT = 1920, 1080
# The colours are those of scene.toml. Each channel is 0, 128 or 255.
HOTSPOTS = {
    "door": (255, 0, 0),
    "window": (255, 128, 0),
    "lamp": (255, 255, 0),
    "can": (255, 0, 255),
    "barrel": (128, 0, 0),
    "crates": (0, 128, 0),
    "cat": (0, 255, 0),
    "bell": (128, 128, 0),
    "boat": (0, 0, 255),
    "gull": (0, 255, 255),
    "lighthouse": (128, 0, 255),
}
# Thin or small things, and how many pixels their hotspots grow by to be easy to click.
GROW = {"lamp": 10, "can": 12, "bell": 6}


def pixel(point: Point) -> tuple[int, int]:
    """Where a point falls in the active camera's full-size frame."""
    x, y, _ = world_to_camera_view(bpy.context.scene, bpy.context.scene.camera, Vector(point))
    return round(x * WIDTH), round((1 - y) * HEIGHT)


def _around(points: list[Point], margin: int) -> Box:
    xs, ys = zip(*map(pixel, points), strict=True)
    return (
        max(0, min(xs) - margin),
        max(0, min(ys) - margin),
        min(WIDTH, max(xs) + margin),
        min(HEIGHT, max(ys) + margin),
    )


def _shoot(draft: bool, box: Box = (0, 0, WIDTH, HEIGHT), alpha: bool = False) -> Image.Image:
    """Render part of the frame. A draft is rendered small and enlarged, so it still plays."""
    if not draft:
        return studio.render((WIDTH, HEIGHT), 16, box, alpha)
    left, top, right, bottom = box
    small = studio.render((WIDTH // 3, HEIGHT // 3), 4, (left // 3, top // 3, right // 3, bottom // 3), alpha)
    return small.resize((right - left, bottom - top), Image.Resampling.BICUBIC)


def _feather(size: tuple[int, int], width: int) -> Image.Image:
    """A mask that fades to nothing at its edges."""
    ramps = [np.clip(np.minimum(np.arange(n), np.arange(n)[::-1]) / width, 0, 1) for n in size]
    across, down = (t * t * (3 - 2 * t) for t in ramps)
    return Image.fromarray((np.outer(down, across) * 255).astype(np.uint8))


def halo(image: Image.Image, centre: tuple[int, int], radius: float) -> Image.Image:
    """Add the lit lamp's glow in the air."""
    ys, xs = np.mgrid[: image.height, : image.width]
    distance = np.hypot(xs - centre[0], ys - centre[1]) / radius
    strength = 0.55 * np.exp(-(distance**2) * 2.2) + 0.45 * np.exp(-(distance**2) * 16)
    glow = np.clip(strength[..., None] * (255, 178, 70), 0, 255).astype(np.uint8)
    return ImageChops.screen(image.convert("RGB"), Image.fromarray(glow))


def _can(draft: bool, background: Image.Image) -> tuple[Image.Image, Box]:
    """The can and its shadow: whatever differs from the background when it is there."""
    box = _around([layout.CAN, Vector(layout.CAN) + Vector((-0.3, 0, 0.3))], 90)
    bpy.data.objects["can"].hide_render = False
    image = _shoot(draft, box)
    bpy.data.objects["can"].hide_render = True
    change = np.asarray(ImageChops.difference(image.convert("RGB"), background.crop(box))).max(axis=2)
    mask = Image.fromarray(change).filter(ImageFilter.GaussianBlur(2)).point(lambda v: 255 * (v > 7))
    mask = mask.filter(ImageFilter.MaxFilter(15)).filter(ImageFilter.GaussianBlur(3))
    image.putalpha(ImageChops.multiply(mask, _feather(image.size, 12)))
    return image, box


def _lamp_glow(draft: bool) -> tuple[Image.Image, Box]:
    x, y = pixel(layout.FLAME)
    box = (x - 540, y - 300, x + 540, HEIGHT)
    quay.light_lamp(True)
    image = halo(_shoot(draft, box), (540, 300), 170)
    quay.light_lamp(False)
    image.putalpha(_feather(image.size, 200))
    return image, box


def _overlay(draft: bool, name: str) -> tuple[Image.Image, Box]:
    for obj in bpy.data.objects:
        obj.is_holdout = obj.name != name
    subject = bpy.data.objects[name]
    subject.visible_camera = True
    box = _around([v.co for v in subject.data.vertices], 9)
    image = _shoot(draft, box, alpha=True)
    subject.visible_camera = False
    return image, box


def _hotspots() -> Image.Image:
    for obj in bpy.data.objects:
        obj.is_holdout = False
        obj.color = (*({0: 0.0, 128: 0.216, 255: 1.0}[c] for c in HOTSPOTS.get(obj.name, (0, 0, 0))), 1.0)
    bpy.data.objects["can"].hide_render = False
    bpy.context.view_layer.material_override = studio.material("flat")
    bpy.context.scene.camera.data.dof.use_dof = False
    flat = np.asarray(studio.render((WIDTH, HEIGHT), 1, alpha=True, exact=True))[..., :3]
    snapped = np.array([0, 128, 255])[np.rint(flat / 127.5).astype(int)]
    image = Image.new("RGB", (WIDTH, HEIGHT))
    for name in sorted(HOTSPOTS, key=lambda name: name in GROW):
        mask = Image.fromarray((snapped == HOTSPOTS[name]).all(axis=2).astype(np.uint8) * 255)
        box = mask.getbbox()
        if box is None:
            raise ValueError(f"hotspot {name} is out of sight")
        grow = GROW.get(name, 3)
        near = (box[0] - grow, box[1] - grow, box[2] + grow, box[3] + grow)
        grown = mask.crop(near).filter(ImageFilter.MaxFilter(2 * grow + 1))
        ImageDraw.Draw(image).bitmap(near[:2], grown.convert("1"), HOTSPOTS[name])
    return image


def build(game: Path, draft: bool) -> None:
    folder = game / "scenes" / "quay"
    folder.mkdir(parents=True, exist_ok=True)
    quay.assemble()
    bpy.data.objects["can"].hide_render = True
    for name in quay.OVERLAYS:
        bpy.data.objects[name].visible_camera = False
    background = _shoot(draft).convert("RGB")
    background.save(folder / "background.png", optimize=True)
    layers = [("underlays", "can", _can(draft, background)), ("underlays", "lamp_glow", _lamp_glow(draft))]
    layers += [("overlays", name, _overlay(draft, name)) for name in quay.OVERLAYS]
    _hotspots().save(folder / "hotspots.png", optimize=True)
    scene_file = folder / "scene.toml"
    text = scene_file.read_text()
    for kind, name, (image, box) in layers:
        image.save(folder / f"{name}.png", optimize=True)
        line = f'{kind}.{name} = {{ image = "{name}.png", at = [{box[0]}, {box[1]}] }}'
        text = re.sub(rf"^{kind}\.{name} = .*$", line, text, flags=re.MULTILINE)
    scene_file.write_text(text)
