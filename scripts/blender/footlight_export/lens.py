"""A camera as the engine takes it, worked out from Blender's own projection matrix."""

import math
from dataclasses import dataclass
from typing import Any

import bpy

from .tags import ExportError, plain_name


@dataclass(frozen=True)
class Shot:
    camera: Any
    name: str
    size: tuple[int, int]
    is_closeup: bool
    # The camera's entry in a glTF file, which has no place for the shift.
    lens: dict[str, object]
    # How far the view is moved right and up, in its own widths and heights.
    shift: tuple[float, float]


def read_shot(camera: Any) -> Shot:
    render, data = bpy.context.scene.render, camera.data
    if data.type not in ("PERSP", "ORTHO"):
        raise ExportError(
            f"the camera `{camera.name}` is panoramic; make it perspective or orthographic"
        )
    if render.pixel_aspect_x != render.pixel_aspect_y:
        raise ExportError("the output's pixels are not square; set Aspect X and Y to 1")
    width, height = (int(side) for side in camera.get("footlight_size", (0, 0)))
    width, height = width or render.resolution_x, height or render.resolution_y
    matrix = camera.calc_matrix_camera(bpy.context.evaluated_depsgraph_get(), x=width, y=height)
    clip = {"znear": data.clip_start, "zfar": data.clip_end}
    lens: dict[str, object]
    if data.type == "PERSP":
        view = {"yfov": 2 * math.atan(1 / matrix[1][1]), "aspectRatio": width / height}
        lens = {"type": "perspective", "perspective": view | clip}
        shift = (matrix[0][2] / 2, matrix[1][2] / 2)
    else:
        view = {"xmag": 1 / matrix[0][0], "ymag": 1 / matrix[1][1]}
        lens = {"type": "orthographic", "orthographic": view | clip}
        shift = (-matrix[0][3] / 2, -matrix[1][3] / 2)
    is_closeup = bool(camera.get("footlight_closeup"))
    return Shot(camera, plain_name(camera), (width, height), is_closeup, lens, shift)
