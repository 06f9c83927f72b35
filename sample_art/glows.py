"""Paints the light in the air round lamps that come and go, as layers that add to the picture.

Each falls to nothing before its edge, which a layer that is cut from a render does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image

import studio
from shapes import Point


@dataclass(frozen=True)
class Glow:
    """`radius` is in metres, and `beam` is how many radii a lighthouse's beams reach to each side.

    One that `is_above` is drawn over actors and props that move.
    """

    prop: str
    place: Point
    radius: float
    color: tuple[int, int, int]
    beam: float = 0.0
    is_above: bool = False


def _paint(glow: Glow, radius: float, box: tuple[int, int, int, int], at: Point) -> Image.Image:
    ys, xs = np.mgrid[box[1] : box[3], box[0] : box[2]]
    x, y = (xs - at[0]) / radius, (ys - at[1]) / radius
    near = np.hypot(x, y)
    light = 0.62 * np.clip(1 - near, 0, 1) ** 3 + 0.55 * np.exp(-((near / 0.11) ** 2))
    if glow.beam:
        along = np.clip(np.abs(x) / glow.beam, 0, 1)
        light += 0.42 * np.exp(-((y / (0.07 + 0.36 * along)) ** 4)) * (1 - along) ** 2
    return Image.fromarray(np.clip(light[..., None] * glow.color, 0, 255).round().astype(np.uint8))


def write(folder: Path, glows: Sequence[Glow]) -> None:
    """For each camera of the scene that is assembled."""
    scene, (width, height) = bpy.context.scene, studio.SIZE
    lines = ["# Written by sample_art/glows.py."]
    for camera in (obj for obj in scene.objects if obj.type == "CAMERA"):
        layers = []
        for glow in glows:
            u, v, depth = world_to_camera_view(scene, camera, Vector(glow.place))
            x, y = u * width, (1 - v) * height
            radius = glow.radius / depth * camera.data.lens / camera.data.sensor_width * width
            reach = radius * max(1.0, glow.beam)
            left, right = max(0, round(x - reach)), min(width, round(x + reach))
            top, bottom = max(0, round(y - radius)), min(height, round(y + radius))
            if depth <= 0 or left >= right or top >= bottom:
                continue
            name = f"{camera.name}.{glow.prop}.glow.png"
            _paint(glow, radius, (left, top, right, bottom), (x, y)).save(folder / name, optimize=True)
            keys = f'image = "{name}", at = [{left}, {top}], blend = "add", prop = "{glow.prop}"'
            kind = "overlays" if glow.is_above else "underlays"
            layers.append(f"{kind}.{glow.prop}_air = {{ {keys} }}")
        if layers:
            lines += ["", f"[shots.{camera.name}]", *layers]
    (folder / "glows.toml").write_text("\n".join(lines) + "\n")
