"""Renders finished pictures of a shot, with a choice of its layers and lamps."""

import bpy
import numpy as np

from . import compositor, materials, pixels, rendering
from .lamps import Lamp, Switchboard
from .lens import Shot, Size
from .pixels import Box, Pixels
from .rendering import objects_of, update
from .survey import Survey
from .tags import LAYER_ROLES, Thing

# How many times smaller a draft is rendered, and the preview that finds where a layer is.
DRAFT, PREVIEW = 3, 6
QUICK_SAMPLES = 4
# What a pixel is taken to cost at most, in Cycles' samples: with adaptive sampling, which seldom
# goes on to its limit, and in another engine.
ADAPTIVE_SAMPLES, RASTER_SAMPLES = 128, 4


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
        self._most_samples = self._samples
        if settings.engine != "CYCLES":
            self._most_samples = RASTER_SAMPLES
        elif scene.cycles.use_adaptive_sampling:
            self._most_samples = ADAPTIVE_SAMPLES
        self.switchboard = Switchboard(survey)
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
        self.has_fog = bool(survey.volumes) or any(map(materials.has_volume, self._worlds + used))
        # Whether a thing looks different in the finished picture from how it renders alone.
        self.changes_looks = is_graded or self.has_fog or self._has_lines
        # The compositor may put a backdrop behind a transparent film.
        self._has_backdrop: bool | None = None if is_graded and settings.film_transparent else False

    def _effort(self, shot: Shot, shrink: int) -> tuple[Size, int]:
        """The size of a render, and its samples."""
        size = (max(4, shot.size[0] // shrink), max(4, shot.size[1] // shrink))
        return size, self._samples if shrink == 1 else min(QUICK_SAMPLES, self._samples)

    def paths(self, shot: Shot, shrink: int) -> int:
        """About how many paths of light a background costs."""
        (width, height), samples = self._effort(shot, shrink)
        return width * height * min(samples, self._most_samples)

    def _render(self, shot: Shot, shrink: int, box: Box | None) -> Pixels:
        size, samples = self._effort(shot, shrink)
        update(bpy.context.scene.cycles, samples=samples)
        picture = rendering.render(shot, size, box)
        if shrink == 1:
            return picture
        # The black of transparent pixels would otherwise run into the edges.
        picture[..., :3] *= picture[..., 3:]
        picture = pixels.resize(picture, shot.size)
        picture[..., :3] /= np.maximum(picture[..., 3:], 1e-6)
        return picture

    def _show(self, parts: list[Thing], lamp: Lamp | None) -> list[Thing]:
        """Turns on the background, the parts and the lamp. Returns their things."""
        extra = {*parts, *(lamp.things if lamp else ())}
        roles = ("solid", "scenery", "overlay")
        shown = [thing for thing in self.survey.things if thing.role in roles or thing in extra]
        rendering.show_only(shown, self.survey.things)
        self.switchboard.switch(shown, lamp)
        return shown

    def arrange(self, parts: list[Thing], lamp: Lamp | None = None) -> None:
        """Sets the scene as the background has it, with `parts` in it and that lamp on."""
        shown = self._show(parts, lamp)
        # Other overlays, and the lamp's own meshes, still cast their shadows.
        seen = objects_of([t for t in shown if t.role not in LAYER_ROLES or t in parts])
        for obj, (is_visible, is_holdout) in self._flags.items():
            update(obj, visible_camera=is_visible and obj in seen, is_holdout=is_holdout)
        rendering.use_layers(self.survey.layers)
        for layer, world in zip(self.survey.layers, self._worlds, strict=True):
            update(layer, world_override=world)

    def take(
        self, shot: Shot, parts: list[Thing], lamp: Lamp | None, shrink: int, box: Box | None = None
    ) -> Pixels:
        """The finished picture of that arrangement, at the shot's full size."""
        self.arrange(parts, lamp)
        settings = bpy.context.scene.render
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
        self, shot: Shot, parts: list[Thing], lamp: Lamp | None, shrink: int, box: Box | None = None
    ) -> Pixels:
        """Only what shows of `parts`, on a transparent film, with no compositor and no fog."""
        shown, own = self._show(parts, lamp), objects_of(parts)
        unseen = objects_of([thing for thing in shown if thing in self._clear]) - own
        unseen |= {thing.obj for thing in shown if thing.role == "underlay"} - own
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
