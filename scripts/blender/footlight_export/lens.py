"""A camera as the engine takes it, worked out from Blender's own projection matrix."""

import math
from dataclasses import dataclass
from typing import Any

from .job import ExportError

Size = tuple[int, int]


@dataclass(frozen=True)
class Lens:
    """Lengths are in the units of the space that the camera is in."""

    is_perspective: bool
    # Half of the view's height: at a distance of 1, if the lens is perspective.
    half_height: float
    near: float
    far: float


@dataclass(frozen=True)
class Focus:
    # Along the camera's axis, in Blender's units.
    distance: float
    # The diameter of the disc that a very distant point becomes, in heights of the picture.
    blur: float


@dataclass(frozen=True)
class Shot:
    camera: Any
    name: str
    size: Size
    is_closeup: bool
    # From the camera's space to Blender's world. It has no scale, but it may mirror.
    pose: Any
    lens: Lens
    # How far the view is moved right and up, in its own widths and heights.
    shift: tuple[float, float]
    # None if all is sharp.
    focus: Focus | None
    # Whether its renders are turned left for right, to undo a mirroring that the set cannot follow.
    is_flipped: bool = False


def _size(camera: Any, render: Any) -> Size:
    try:
        width, height = (int(side) for side in camera.get("footlight_size", (0, 0)))
    except (TypeError, ValueError):
        raise ExportError(
            f"the `footlight_size` of `{camera.name}` is no size; write it as [width, height]"
        ) from None
    sides = (width or render.resolution_x, height or render.resolution_y)
    width, height = (side * render.resolution_percentage // 100 for side in sides)
    if min(width, height) < 4:
        raise ExportError(
            f"the picture of `{camera.name}` would be {width} by {height} pixels; "
            "raise the output's resolution or its percentage"
        )
    return width, height


def _focus(data: Any, pose: Any, lens: Lens) -> Focus | None:
    settings = data.dof
    if not settings.use_dof:
        return None
    distance, target = settings.focus_distance, settings.focus_object
    if target is not None:
        bone = target.pose and target.pose.bones.get(settings.focus_subtarget)
        point = target.matrix_world @ bone.head if bone else target.matrix_world.translation
        distance = abs((pose.inverted() @ point).z)
    if distance <= 0:
        return None
    # Cycles takes the focal length to be in thousandths of a unit, and an orthographic one as 1.
    aperture = (data.lens / 1000 if lens.is_perspective else 1) / max(settings.aperture_fstop, 1e-5)
    height = 2 * lens.half_height * (distance if lens.is_perspective else 1)
    return Focus(distance, aperture / height)


def read_shot(camera: Any, name: str, graph: Any) -> Shot:
    evaluated = camera.evaluated_get(graph)
    render, data = graph.scene.render, evaluated.data
    if data.type not in ("PERSP", "ORTHO"):
        raise ExportError(
            f"the camera `{camera.name}` is panoramic; make it perspective or orthographic"
        )
    if render.pixel_aspect_x != render.pixel_aspect_y:
        raise ExportError("the output's pixels are not square; set Aspect X and Y to 1")
    if math.isclose(evaluated.matrix_world.determinant(), 0):
        raise ExportError(f"the camera `{camera.name}` has a scale of 0; clear its scale")

    size = _size(camera, render)
    matrix = evaluated.calc_matrix_camera(graph, x=size[0], y=size[1])
    lens = Lens(data.type == "PERSP", 1 / matrix[1][1], data.clip_start, data.clip_end)
    if lens.is_perspective:
        shift = (matrix[0][2] / 2, matrix[1][2] / 2)
    else:
        shift = (-matrix[0][3] / 2, -matrix[1][3] / 2)
    pose = evaluated.matrix_world.to_3x3().normalized().to_4x4()
    pose.translation = evaluated.matrix_world.translation
    is_closeup = bool(camera.get("footlight_closeup"))
    return Shot(camera, name, size, is_closeup, pose, lens, shift, _focus(data, pose, lens))
