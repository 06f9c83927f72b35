"""What becomes of light on its way to the finished picture, as a table that the engine looks up.

The engine takes x = radiance * 2^exposure, and t = sqrt(x / (x + 1)) in each channel, which brings
all light between 0 and 1 and is finest in the dark. The table gives the sRGB colour for each t. It
is made by rendering every entry's radiance as a pixel of the sky, so it goes through the same
compositor, view transform, look and curves as the background did.
"""

import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from . import compositor, rendering
from .meshes import Array
from .pixels import Pixels
from .survey import Survey

SIDE = 33
# Stands for t = 1, which is infinitely bright.
BRIGHTEST = 256.0


def _view_settings() -> Any:
    """Those that pictures are saved with."""
    scene = bpy.context.scene
    output = scene.render.image_settings
    is_own = output.color_management == "OVERRIDE" and not output.has_linear_colorspace
    return output.view_settings if is_own else scene.view_settings


def read_exposure() -> float:
    """In stops."""
    scene = bpy.context.scene
    gain = scene.cycles.film_exposure if scene.render.engine == "CYCLES" else 1.0
    return float(_view_settings().exposure + math.log2(max(gain, 1e-6)))


def _lattice() -> Array:
    """The x of each entry, laid out as the table is: green down, and red within blue across."""
    squares = np.linspace(0, 1, SIDE)[:-1] ** 2
    levels = np.append(squares / (1 - squares), BRIGHTEST)
    green, blue, red = np.meshgrid(levels, levels, levels, indexing="ij")
    return np.stack([red, green, blue], axis=-1).reshape(SIDE, SIDE * SIDE, 3)


@dataclass(frozen=True)
class Film:
    table: Pixels
    exposure: float

    @property
    def is_plain_srgb(self) -> bool:
        light = np.minimum(_lattice(), 1)
        plain = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        return bool(np.abs(self.table[..., :3] - plain).max() < 1.5 / 255)

    def develop(self, radiance: Array) -> Array:
        """The sRGB colour, as the engine finds it."""
        light = np.maximum(radiance, 0) * 2**self.exposure
        red, green, blue = np.sqrt(light / (light + 1)) * (SIDE - 1)
        color = self.table[..., :3].reshape(SIDE, SIDE, SIDE, 3)
        for at in (green, blue, red):
            low = min(int(at), SIDE - 2)
            color = color[low] + (color[low + 1] - color[low]) * (at - low)
        return color


def _world_showing(radiance: Array) -> Any:
    height, width, _ = radiance.shape
    image = bpy.data.images.new("footlight", width, height, float_buffer=True, is_data=True)
    opaque = np.dstack([radiance, np.ones((height, width))])
    image.pixels.foreach_set(opaque[::-1].astype(np.float32).ravel())

    world = bpy.data.worlds.new("footlight")
    if bpy.app.version < (5,):
        world.use_nodes = True
    world.cycles.sampling_method = "NONE"
    tree = world.node_tree
    kinds = ("TexCoord", "TexImage", "Background")
    where, texture, background = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    texture.image, texture.interpolation = image, "Closest"
    tree.links.new(where.outputs["Window"], texture.inputs[0])
    tree.links.new(texture.outputs[0], background.inputs[0])
    tree.links.new(background.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    return world


def measure_film(survey: Survey) -> Film:
    """It leaves the file of no use for pictures."""
    scene, exposure = bpy.context.scene, read_exposure()
    layer = survey.layers[0]
    rendering.use_plain_cycles(samples=1)
    rendering.update(scene.cycles, filter_width=0.01, sample_clamp_direct=0.0)
    rendering.use_layers([layer])
    rendering.show_only([], survey.things)
    is_graded = len(survey.layers) == 1 and compositor.reduce_to_grade(survey.grade)
    scene.render.use_compositing = is_graded

    own_world = layer.world_override
    layer.world_override = _world_showing(_lattice() / 2 ** _view_settings().exposure)
    with rendering.own_camera(survey.shots[0]) as shot:
        table = rendering.render(shot, (SIDE * SIDE, SIDE)).copy()
    layer.world_override, scene.render.use_compositing = own_world, False
    table[..., 3] = 1
    return Film(table, exposure)
