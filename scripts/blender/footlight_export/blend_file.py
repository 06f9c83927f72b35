"""Hands a .blend from the artist's Blender to the worker, with what a saved file would lack."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .job import ExportError


@dataclass(frozen=True)
class Source:
    path: Path
    # Whether the file's own scripts and Python drivers may run.
    is_trusted: bool
    # The kind of graphics device that Cycles uses, and the ids of those that are on. Preferences
    # are saved only as Blender quits.
    device_type: str
    devices: list[str]
    # With no names, they are those that the file opens on.
    scene: str = ""
    view_layer: str = ""
    # The pixels of each image that has been painted on and not saved, by its full name.
    painted: dict[str, Path] = field(default_factory=dict)


def _cycles_preferences() -> Any:
    add_on = bpy.context.preferences.addons.get("cycles")
    if add_on is None:
        raise ExportError("the export needs Cycles; turn it on in Preferences > Add-ons")
    return add_on.preferences


def _is_trusted() -> bool:
    if hasattr(bpy.app, "autoexec"):
        return bool(bpy.app.autoexec)
    # Blender 4.5 does not say, so this goes by what decides it.
    override = getattr(bpy.app, "autoexec_override", None)
    preference = bpy.context.preferences.filepaths.use_scripts_auto_execute
    return bool(preference if override is None else override) and not bpy.app.autoexec_fail


def saved_file(path: Path) -> Source:
    cycles = _cycles_preferences()
    devices = [device.id for device in cycles.devices if device.use]
    return Source(path.resolve(), _is_trusted(), cycles.compute_device_type, devices)


def _save_blend(path: Path) -> None:
    # Blender 5 can be set to write painted images over their files at every save, a copy's too.
    paths = bpy.context.preferences.filepaths
    saves_images = getattr(paths, "save_modified_images", None) == "ALWAYS_SAVE"
    try:
        if saves_images:
            paths.save_modified_images = "NEVER_SAVE"
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False)
    finally:
        if saves_images:
            paths.save_modified_images = "ALWAYS_SAVE"


def save_copy(folder: Path) -> Source:
    """Saves the open file as it now stands."""
    path = folder / "copy.blend"
    _save_blend(path)

    # Blender finds a baked simulation by the name of the .blend beside it.
    original = Path(bpy.data.filepath)
    for cache in original.parent.joinpath(f"blendcache_{original.stem}").glob("*.bphys"):
        (folder / "blendcache_copy").mkdir(exist_ok=True)
        shutil.copy(cache, folder / "blendcache_copy")

    painted: dict[str, Path] = {}
    for image in bpy.data.images:
        if image.is_dirty and image.source != "VIEWER":
            values = np.empty((image.size[1], image.size[0], image.channels), np.float32)
            image.pixels.foreach_get(values.ravel())
            painted[image.name_full] = folder / f"painted{len(painted)}.npy"
            np.save(painted[image.name_full], values)

    scene, layer = bpy.context.scene.name_full, bpy.context.view_layer.name
    return replace(saved_file(path), scene=scene, view_layer=layer, painted=painted)


@contextmanager
def opened(source: Source) -> Iterator[None]:
    """Opens the file afresh in the worker, with the artist's scene as that of the context."""
    cycles = _cycles_preferences()
    if source.device_type != "NONE":
        cycles.compute_device_type = source.device_type
        cycles.refresh_devices()
        for device in cycles.devices:
            device.use = device.id in source.devices

    bpy.ops.wm.open_mainfile(filepath=str(source.path), use_scripts=source.is_trusted)
    # These handlers are there to copy, upload or convert a finished render.
    bpy.app.handlers.render_write.clear()
    for image in bpy.data.images:
        if image.name_full in source.painted:
            values = np.load(source.painted[image.name_full])
            image.scale(values.shape[1], values.shape[0])
            image.pixels.foreach_set(values.ravel())

    scene, layer = bpy.context.scene, bpy.context.view_layer
    if source.scene:
        scene = next(other for other in bpy.data.scenes if other.name_full == source.scene)
        layer = scene.view_layers[source.view_layer]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        yield
