"""Renders one picture of a shot, with a choice of the scene's things."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from . import pixels
from .job import ExportError
from .lens import Shot, Size
from .pixels import Box, Pixels
from .tags import Thing


def objects_of(things: Collection[Thing]) -> set[Any]:
    """Those that must be on for the things to show."""
    return {obj for thing in things for obj in (thing.obj, thing.instancer) if obj is not None}


def update(owner: Any, **values: object) -> None:
    """Sets only what differs, since Cycles reads again whatever has been set."""
    for key, value in values.items():
        if getattr(owner, key) != value:
            setattr(owner, key, value)


def show_only(shown: Collection[Thing], things: list[Thing]) -> None:
    needed = objects_of(shown)
    for thing in things:
        update(thing.obj, hide_render=thing.obj not in needed)


def use_layers(layers: list[Any]) -> None:
    for layer in bpy.context.scene.view_layers:
        update(layer, use=layer in layers)


def use_format(file_format: str, depth: str) -> None:
    settings = bpy.context.scene.render.image_settings
    # From Blender 5 the formats on offer depend on this.
    if hasattr(settings, "media_type"):
        settings.media_type = "IMAGE"
    settings.file_format = file_format
    settings.color_mode, settings.color_depth = "RGBA", depth


def use_radiance_format() -> None:
    """Renders then give Cycles' own values, with no view transform."""
    use_format("OPEN_EXR", "32")
    settings = bpy.context.scene.render.image_settings
    settings.exr_codec, settings.color_management = "NONE", "OVERRIDE"
    settings.linear_colorspace_settings.is_data = True


def use_plain_cycles(samples: int) -> None:
    """For measuring light: nothing is added to the samples' mean, and nothing cuts them short."""
    scene = bpy.context.scene
    update(scene.render, engine="CYCLES", film_transparent=False, use_compositing=False)
    update(scene.render, use_motion_blur=False, use_freestyle=False)
    update(scene.cycles, samples=samples, use_denoising=False, use_adaptive_sampling=False)
    update(scene.cycles, film_exposure=1.0, time_limit=0.0, pixel_filter_type="BLACKMAN_HARRIS")
    for layer in scene.view_layers:
        update(layer, samples=0)


@contextmanager
def own_camera(shot: Shot) -> Iterator[Shot]:
    """The shot with a new, plain camera at the origin."""
    scene = bpy.context.scene
    camera = bpy.data.objects.new("footlight", bpy.data.cameras.new("footlight"))
    scene.collection.objects.link(camera)
    earlier = scene.camera
    yield replace(shot, camera=camera, is_flipped=False)
    scene.camera = earlier
    bpy.data.objects.remove(camera)


def add_camera_only_object(data: Any) -> Any:
    """It changes no light in the scene."""
    obj = bpy.data.objects.new("footlight", data)
    bpy.context.scene.collection.objects.link(obj)
    obj.visible_diffuse = obj.visible_glossy = obj.visible_transmission = False
    obj.visible_shadow = obj.visible_volume_scatter = False
    return obj


def render(shot: Shot, size: Size, box: Box | None = None) -> Pixels:
    """`box` is in the shot's own pixels, and outside it the picture holds nothing of use."""
    scene = bpy.context.scene
    settings = scene.render
    scene.camera = shot.camera
    settings.resolution_x, settings.resolution_y = size
    settings.resolution_percentage, settings.dither_intensity = 100, 0.0
    settings.use_border, settings.use_crop_to_border = box is not None, False
    settings.use_persistent_data = settings.use_file_extension = True
    if box is not None:
        width, height = shot.size
        left, right = box[0] / width - 2 / size[0], box[2] / width + 2 / size[0]
        if shot.is_flipped:
            left, right = 1 - right, 1 - left
        settings.border_min_x, settings.border_max_x = left, right
        settings.border_min_y = 1 - box[3] / height - 2 / size[1]
        settings.border_max_y = 1 - box[1] / height + 2 / size[1]

    with tempfile.TemporaryDirectory() as folder:
        settings.filepath = str(Path(folder) / "plate")
        bpy.ops.render.render(write_still=True)
        path = next(Path(folder).iterdir(), None)
        if path is None:
            raise ExportError(
                f"the render of `{shot.name}` gave no picture; see whether it renders with F12"
            )
        picture = pixels.load(path)
    return picture[:, ::-1] if shot.is_flipped else picture
