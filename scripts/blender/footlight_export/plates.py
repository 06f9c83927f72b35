"""Renders a shot's background, and the layers that are cut out of it."""

import bpy
import numpy as np

from . import compositor, materials, pixels, rendering
from .lens import Shot
from .pixels import Box, Pixels
from .rendering import objects_of, update
from .survey import Survey
from .tags import Thing

# How many times smaller a draft is rendered, and the preview that finds where a layer is.
DRAFT, PREVIEW = 3, 6
QUICK_SAMPLES = 4
# The least change of a colour that is a prop's doing, rather than the denoiser's.
NOTICEABLE = 6 / 255
# Pixels over which an underlay fades into the background.
FEATHER = 6

Layer = tuple[Pixels, tuple[int, int]]


class Studio:
    """Renders with the artist's settings, which it reads once. Each render then sets all that any
    render changes, so none depends on those before it.
    """

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        scene = bpy.context.scene
        settings = scene.render
        # An override is for the format that it was chosen with, and a linear one has no view.
        if settings.image_settings.has_linear_colorspace:
            settings.image_settings.color_management = "FOLLOW_SCENE"
        rendering.use_format("PNG", "8")

        self._samples, self._has_lines = scene.cycles.samples, settings.use_freestyle
        self._flags = {t.obj: (t.obj.visible_camera, t.obj.is_holdout) for t in survey.things}
        self._worlds = [layer.world_override or scene.world for layer in survey.layers]
        self._clear_worlds = [world and world.copy() for world in self._worlds]
        for world in self._clear_worlds:
            materials.remove_volume(world)
        self._clear = survey.volumes | {
            thing for thing, used in survey.materials.items() if all(map(materials.is_airy, used))
        }

        kinds = {node.type for node in survey.grade}
        is_graded = not kinds <= compositor.PLAIN_NODES
        # A blur or a glare reads pixels from anywhere, so a part cannot be rendered by itself.
        self._needs_whole_frame = not kinds <= compositor.PER_PIXEL_NODES
        used = [each for found in survey.materials.values() for each in found]
        has_fog = bool(survey.volumes) or any(map(materials.has_volume, self._worlds + used))
        # Whether a thing looks different in the finished picture from how it renders alone.
        self.changes_looks = is_graded or has_fog or self._has_lines
        # The compositor may put a backdrop behind a transparent film.
        self._has_backdrop: bool | None = None if is_graded and settings.film_transparent else False

    def _render(self, shot: Shot, shrink: int, box: Box | None) -> Pixels:
        samples = self._samples if shrink == 1 else min(QUICK_SAMPLES, self._samples)
        update(bpy.context.scene.cycles, samples=samples)
        size = (max(4, shot.size[0] // shrink), max(4, shot.size[1] // shrink))
        picture = rendering.render(shot, size, box)
        if shrink == 1:
            return picture
        # The black of transparent pixels would otherwise run into the edges.
        picture[..., :3] *= picture[..., 3:]
        picture = pixels.resize(picture, shot.size)
        picture[..., :3] /= np.maximum(picture[..., 3:], 1e-6)
        return picture

    def _shown(self, parts: list[Thing]) -> list[Thing]:
        roles = ("solid", "scenery", "overlay")
        return [thing for thing in self.survey.things if thing.role in roles or thing in parts]

    def take(self, shot: Shot, parts: list[Thing], shrink: int, box: Box | None = None) -> Pixels:
        """The finished picture of the background with `parts` in it, at the shot's full size."""
        settings, shown = bpy.context.scene.render, self._shown(parts)
        rendering.show_only(shown, self.survey.things)
        # Other overlays still cast their shadows.
        seen = objects_of([thing for thing in shown if thing.role != "overlay" or thing in parts])
        for obj, (is_visible, is_holdout) in self._flags.items():
            update(obj, visible_camera=is_visible and obj in seen, is_holdout=is_holdout)
        rendering.use_layers(self.survey.layers)
        for layer, world in zip(self.survey.layers, self._worlds, strict=True):
            update(layer, world_override=world)
        update(settings, use_compositing=bool(self.survey.grade), use_freestyle=self._has_lines)

        if self._has_backdrop is None:
            update(settings, film_transparent=True)
            is_filled = self._render(shot, PREVIEW, None)[..., 3].min() > 0.99
            self._has_backdrop = bool(is_filled) or len(self.survey.layers) > 1
        update(settings, film_transparent=self._has_backdrop)
        picture = self._render(shot, shrink, None if self._needs_whole_frame else box).copy()
        # What is left transparent is shown over black, as a file with no alpha would have it.
        picture[..., :3] *= picture[..., 3:]
        picture[..., 3] = 1
        return picture

    def take_alone(
        self, shot: Shot, parts: list[Thing], shrink: int, box: Box | None = None
    ) -> Pixels:
        """Only what shows of `parts`, on a transparent film, with no compositor and no fog."""
        shown, own = self._shown(parts), objects_of(parts)
        rendering.show_only(shown, self.survey.things)
        unseen = objects_of([thing for thing in shown if thing in self._clear]) - own
        for thing in shown:
            # Cycles makes a holdout of a whole instance or of none of it.
            if thing not in parts and (thing.instancer or thing.obj) in own:
                unseen |= self.survey.sources.get(thing, set()) - own
        for obj in unseen - self._flags.keys():
            self._flags[obj] = (obj.visible_camera, obj.is_holdout)
        for obj, (is_visible, _) in self._flags.items():
            update(obj, visible_camera=is_visible and obj not in unseen)
        for thing in shown:
            if thing.instancer is None:
                update(thing.obj, is_holdout=thing.obj not in own)
        settings = bpy.context.scene.render
        update(settings, film_transparent=True, use_compositing=False, use_freestyle=False)

        pictures = []
        for layer, world in zip(self.survey.layers, self._clear_worlds, strict=True):
            rendering.use_layers([layer])
            update(layer, world_override=world)
            pictures.append(self._render(shot, shrink, box))
        return pixels.pick(pictures, np.argmax([each[..., 3] for each in pictures], axis=0))


class Plates:
    """The pictures of one shot."""

    def __init__(self, studio: Studio, shot: Shot, *, is_draft: bool) -> None:
        self.studio, self.shot = studio, shot
        self._final = DRAFT if is_draft else 1
        self._bare: dict[int, Pixels] = {}

    def background(self, shrink: int = 0) -> Pixels:
        shrink = shrink or self._final
        if shrink not in self._bare:
            self._bare[shrink] = self.studio.take(self.shot, [], shrink)
        return self._bare[shrink]

    def underlay(self, parts: list[Thing]) -> Layer | None:
        """All that differs with the parts there, so their shadows and light too. None if they do
        not show.
        """
        has_light = any(thing in parts for thing, _ in self.studio.survey.lights)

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

        small = self.studio.take(self.shot, parts, PREVIEW)
        preview = changed(small, self.background(PREVIEW), PREVIEW)
        box = pixels.bounds(pixels.grow(preview, 6 * FEATHER))
        if box is None:
            return None
        picture = self.studio.take(self.shot, parts, self._final, box)
        mask = changed(picture, self.background(), 2) & pixels.grow(preview, 2 * FEATHER)
        # Light falls off slowly, so its edge needs a longer fade than a shadow's.
        feather = FEATHER * (3 if has_light else 1)
        picture[..., 3] = pixels.blur(pixels.grow(mask, feather), feather)
        return _trimmed(picture, box)

    def overlay(self, parts: list[Thing]) -> Layer | None:
        preview = self.studio.take_alone(self.shot, parts, PREVIEW)
        box = pixels.bounds(pixels.grow(preview[..., 3] > 0, 4 * PREVIEW))
        if box is None:
            return None
        picture = self.studio.take_alone(self.shot, parts, self._final, box)
        if self.studio.changes_looks:
            finished = self.studio.take(self.shot, parts, self._final, box)
            picture = _unmixed(finished[..., :3], self.background()[..., :3], picture[..., 3:])
        return _trimmed(picture, box)


def _unmixed(finished: Pixels, background: Pixels, coverage: Pixels) -> Pixels:
    """The layer that gives the finished picture when the engine lays it over the background.

    A compositor is made for the whole picture and may do anything with a lone object, so the
    object's colours are taken from the whole.
    """
    # Cycles mixes light and the engine mixes sRGB values, so a bright edge needs more alpha.
    needed = (finished - background) / np.maximum(1 - background, 1 / 255)
    alpha = np.clip(needed.max(axis=2, keepdims=True), coverage, coverage ** (1 / 2.2))
    colors = (finished - background * (1 - alpha)) / np.maximum(alpha, 1 / 255)
    return np.concatenate([np.clip(colors, 0, 1), alpha], axis=2)


def _trimmed(picture: Pixels, box: Box) -> Layer | None:
    picture = pixels.crop(picture, box)
    inner = pixels.bounds(picture[..., 3] > 0.5 / 255)
    if inner is None:
        return None
    # What cannot be seen is blanked, so that it costs nothing in the file.
    picture = pixels.crop(picture * (picture[..., 3:] > 0.5 / 255), inner)
    return picture, (box[0] + inner[0], box[1] + inner[1])
