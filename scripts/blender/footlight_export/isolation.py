"""Keeps what a render does besides making its picture away from the artist's file and folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .animation import AnimatedValues
from .interrupts import uninterrupted
from .render_slot import spare_render_slot
from .settings import Change, borrowed

# One writes files, and the other replaces the image that the compositor shows.
OUTPUT_NODES = ("OUTPUT_FILE", "VIEWER")


def _compositor_trees() -> list[Any]:
    """All in the file, since a group or another scene can be reached in many ways.

    In Blender 4 a scene owns its tree. From Blender 5 that is a node group like any other.
    """
    trees = [getattr(scene, "node_tree", None) for scene in bpy.data.scenes] + list(
        bpy.data.node_groups
    )
    return [tree for tree in trees if tree is not None and tree.type == "COMPOSITING"]


def _mute_output_nodes(change: Change) -> None:
    for tree in _compositor_trees():
        for node in tree.nodes:
            if node.type in OUTPUT_NODES:
                change(node, mute=True)


@contextmanager
def no_other_outputs() -> Iterator[None]:
    """A render in the block writes no file but the picture at the output path."""
    # These handlers are there to copy, upload or convert a finished render.
    handlers = bpy.app.handlers.render_write
    suspended = list(handlers)
    try:
        handlers.clear()
        with borrowed() as change:
            _mute_output_nodes(change)
            for scene in bpy.data.scenes:
                if getattr(scene.render, "use_render_cache", False):
                    change(scene.render, use_render_cache=False)
            yield
    finally:
        handlers[:] = suspended


def _viewer_images() -> set[Any]:
    return {image for image in bpy.data.images if image.source == "VIEWER"}


@contextmanager
def preserved_file() -> Iterator[None]:
    """Undoes, when the block ends, what Blender changes of its own accord as it renders."""
    animated, images = AnimatedValues(), _viewer_images()
    try:
        with borrowed() as change, spare_render_slot():
            # A scene that the compositor renders is moved to this one's frame, and to its marker's
            # camera.
            for scene in bpy.data.scenes:
                change.remember(scene, "frame_current", "frame_subframe", "camera")
            change(bpy.context.scene.render, use_persistent_data=True)
            yield
    finally:
        with uninterrupted():
            for image in _viewer_images() - images:
                bpy.data.images.remove(image)
            # An update that is still due would play the animation again, over the restored values.
            bpy.context.view_layer.update()
            animated.restore()
