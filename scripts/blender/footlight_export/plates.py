"""Renders a shot: its background, its hotspot image, and the layers that are cut out of it."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from . import pixels
from .console import quiet
from .isolation import no_other_outputs
from .lens import Shot
from .pixels import Box, Pixels
from .settings import Change, borrowed, temporary
from .tags import ExportError, Thing, is_air, tag

# How many times smaller a draft is rendered, and the preview that finds where a layer is.
DRAFT, PREVIEW = 3, 6
QUICK_SAMPLES = 4
# The least change of a colour that is a prop's doing, rather than the denoiser's.
NOTICEABLE = 6 / 255
# Pixels over which an underlay fades into the background.
FEATHER = 6
# Each channel of the hotspot render takes this many values, far enough apart to be told after any
# rounding.
LEVELS = 16

Layer = tuple[Pixels, tuple[int, int]]


class Camera:
    """Takes pictures of one shot. Each leaves the file as it found it."""

    def __init__(self, shot: Shot, things: list[Thing], is_draft: bool) -> None:
        self.shot, self.things, self.is_draft = shot, things, is_draft
        self.whole: Box = (0, 0, *shot.size)
        self._bare: dict[int, Pixels] = {}

    def _render(self, shrink: int, box: Box | None = None) -> Pixels:
        """Always gives the shot's full size. Outside `box` it holds nothing of use."""
        scene, (width, height) = bpy.context.scene, self.shot.size
        left, top, right, bottom = box or self.whole
        with borrowed() as change, tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "plate.png"
            change(scene, camera=self.shot.camera)
            # A marker that is bound to a camera would switch to it.
            for marker in scene.timeline_markers:
                change(marker, camera=None)
            change(scene.render, resolution_x=width // shrink, resolution_y=height // shrink)
            change(scene.render, resolution_percentage=100, filepath=str(path), use_sequencer=False)
            change(
                scene.render,
                use_border=box is not None,
                use_crop_to_border=False,
                dither_intensity=0.0,
            )
            margin = 2 * shrink
            change(
                scene.render,
                border_min_x=(left - margin) / width,
                border_max_x=(right + margin) / width,
            )
            change(scene.render, border_min_y=1 - (bottom + margin) / height)
            change(scene.render, border_max_y=1 - (top - margin) / height)
            pixels.use_png(change)
            if shrink > 1:
                change(scene.cycles, samples=min(QUICK_SAMPLES, scene.cycles.samples))
            with no_other_outputs(), quiet():
                bpy.ops.render.render(write_still=True)
            if not path.exists():
                raise ExportError(
                    f"the render of `{self.shot.name}` was stopped, or gave no picture"
                )
            picture = pixels.load(path)
        return picture if shrink == 1 else pixels.resize(picture, self.shot.size)

    def _stage(self, change: Change, shown: list[Thing]) -> None:
        """Leaves out all that is no part of the background, but for `shown`."""
        for thing in self.things:
            if thing in shown:
                change(thing.obj, hide_render=False)
            elif thing.role in ("area", "proxy", "underlay", "ignore"):
                change(thing.obj, hide_render=True)
            elif thing.role == "overlay":
                change(thing.obj, visible_camera=False)

    def _take(self, shown: list[Thing], shrink: int, box: Box | None = None) -> Pixels:
        with borrowed() as change:
            self._stage(change, shown)
            change(bpy.context.scene.render, film_transparent=False)
            return self._render(shrink, box)

    @property
    def _final(self) -> int:
        return DRAFT if self.is_draft else 1

    def background(self, shrink: int = 0) -> Pixels:
        shrink = shrink or self._final
        if shrink not in self._bare:
            self._bare[shrink] = self._take([], shrink)
        return self._bare[shrink]

    def underlay(self, parts: list[Thing]) -> Layer | None:
        """All that differs with the parts there, so their shadows and light too. None if they do
        not show.
        """

        has_light = any(part.obj.type == "LIGHT" for part in parts)

        def changed(picture: Pixels, background: Pixels, radius: int) -> Pixels:
            # Another light changes the noise everywhere. Noise goes both ways, so a blur takes it
            # out.
            difference = (picture - background)[..., :3]
            means = [
                pixels.blur(difference[..., channel], radius * (4 if has_light else 1))
                for channel in range(3)
            ]
            is_stark = np.abs(difference).max(axis=2) > (12 if has_light else 6) * NOTICEABLE
            return np.asarray(is_stark | (np.abs(means).max(axis=0) > NOTICEABLE))

        preview = changed(self._take(parts, PREVIEW), self.background(PREVIEW), PREVIEW)
        box = pixels.bounds(pixels.grow(preview, 6 * FEATHER))
        if box is None:
            return None
        picture = self._take(parts, self._final, box).copy()
        mask = changed(picture, self.background(), 2) & pixels.grow(preview, 2 * FEATHER)
        # Light falls off slowly, so its edge needs a longer fade than a shadow's.
        feather = FEATHER * (3 if has_light else 1)
        picture[..., 3] = pixels.blur(pixels.grow(mask, feather), feather)
        return _trimmed(picture, box)

    def overlay(self, parts: list[Thing]) -> Layer | None:
        with borrowed() as change:
            self._stage(change, parts)
            change(bpy.context.scene.render, film_transparent=True, use_compositing=False)
            for thing in self.things:
                change(thing.obj, is_holdout=thing not in parts)
                if thing not in parts and is_air(thing.obj):
                    change(thing.obj, visible_camera=False)
            box = pixels.bounds(pixels.grow(self._render(PREVIEW)[..., 3] > 0, 4 * PREVIEW))
            return box and _trimmed(self._render(self._final, box), box)

    def hotspots(self, colors: dict[str, tuple[int, ...]]) -> tuple[Pixels, list[str]]:
        """Flat colours with no anti-aliasing, and the props that show in them."""
        scene, props = bpy.context.scene, sorted(colors)
        with temporary(bpy.data.materials, "footlight") as flat, borrowed() as change:
            _show_object_color(flat)
            self._stage(change, [t for t in self.things if t.hotspot and t.role != "ignore"])
            for thing in self.things:
                number = (
                    props.index(thing.prop) + 1 if thing.hotspot and thing.prop in colors else 0
                )
                digits = (number // LEVELS**place % LEVELS / (LEVELS - 1) for place in range(3))
                change(thing.obj, color=(*digits, 1.0))
                if is_air(thing.obj) and not number:
                    change(thing.obj, hide_render=True)
            change(bpy.context.view_layer, material_override=flat, samples=0)
            change(self.shot.camera.data.dof, use_dof=False)
            change(scene.render, engine="CYCLES", film_transparent=True, use_compositing=False)
            change(scene.render, use_motion_blur=False, use_freestyle=False)
            change(scene.cycles, samples=1, use_denoising=False, filter_width=0.01, max_bounces=0)
            change(scene.cycles, film_exposure=1.0)
            change.remember_all(scene.view_settings)
            change(scene.view_settings, look="None", view_transform="Raw", exposure=0.0, gamma=1.0)
            change(scene.view_settings, use_curve_mapping=False, use_white_balance=False)
            digits_seen = np.rint(self._render(1)[..., :3] * (LEVELS - 1)).astype(int)
        numbers = digits_seen @ (LEVELS ** np.arange(3))
        masks = {prop: numbers == index + 1 for index, prop in enumerate(props)}
        picture = np.zeros((*numbers.shape, 4), np.float32)
        picture[..., 3] = 1
        # The small are painted last, so that what they grow by is never lost to a large neighbour.
        seen = sorted(
            (prop for prop in props if masks[prop].any()), key=lambda prop: -int(masks[prop].sum())
        )
        for prop in seen:
            reach = max(
                int(tag(thing.obj, "grow", 0)) for thing in self.things if thing.prop == prop
            )
            mask = pixels.grow(masks[prop], reach) if reach else masks[prop]
            picture[mask, :3] = np.array(colors[prop]) / 255
        return picture, seen


def _trimmed(picture: Pixels, box: Box) -> Layer | None:
    picture = pixels.crop(picture, box)
    inner = pixels.bounds(picture[..., 3] > 0.5 / 255)
    if inner is None:
        return None
    # What cannot be seen is blanked, so that it costs nothing in the file.
    picture = pixels.crop(picture * (picture[..., 3:] > 0.5 / 255), inner)
    return picture, (box[0] + inner[0], box[1] + inner[1])


def _show_object_color(material: Any) -> None:
    material.use_nodes = True
    material.cycles.emission_sampling = "NONE"
    tree = material.node_tree
    about, emission = (
        tree.nodes.new(kind) for kind in ("ShaderNodeObjectInfo", "ShaderNodeEmission")
    )
    tree.links.new(about.outputs["Color"], emission.inputs["Color"])
    tree.links.new(emission.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
