"""A shot's background, and the layers that are cut out of it."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from . import pixels
from .lamps import Lamp
from .lens import Shot
from .pixels import Box, Pixels
from .studio import DRAFT, PREVIEW, Studio
from .tags import Thing

# The least change of a colour that is a prop's doing, rather than the denoiser's.
NOTICEABLE = 6 / 255
# Pixels over which an underlay fades into the background. Light falls off slowly, so its edge
# needs a longer fade than a shadow's.
FEATHER, LIGHT_FEATHER = 6, 18


@dataclass(frozen=True)
class Layer:
    picture: Pixels
    box: Box
    # The same cut, with each lamp that changes it on.
    lit: dict[Lamp, Pixels] = field(default_factory=dict)


def _differs(picture: Pixels, other: Pixels, radius: int, stark: int) -> Pixels:
    """Where the mean of a square differs noticeably, or one pixel that many times more."""
    difference = (picture - other)[..., :3]
    means = [pixels.blur(difference[..., channel], radius) for channel in range(3)]
    is_stark = np.abs(difference).max(axis=2) > stark * NOTICEABLE
    return np.asarray(is_stark | (np.abs(means).max(axis=0) > NOTICEABLE))


def _changed(picture: Pixels, other: Pixels, radius: int) -> Pixels:
    """Of two pictures with the same lights."""
    return _differs(picture, other, radius, stark=6)


def _relit(picture: Pixels, other: Pixels, radius: int) -> Pixels:
    """Another light changes the noise everywhere. Noise goes both ways, so a blur takes it out."""
    return _differs(picture, other, 4 * radius, stark=12)


def _is_relit_within(mask: Pixels, picture: Pixels, other: Pixels) -> bool:
    """Whether a part of the mask is. It may be too small to outlast the blur of `_relit`."""
    difference = (picture - other)[..., :3] * mask[..., None]
    sums = [pixels.blur(difference[..., channel], 2 * PREVIEW) for channel in range(3)]
    weights = np.maximum(pixels.blur(mask, 2 * PREVIEW), 1e-6)
    return bool((np.abs(sums).max(axis=0) / weights)[mask].max(initial=0) > NOTICEABLE / 2)


class Plates:
    """The pictures of one shot. A layer is None if it does not show."""

    def __init__(self, studio: Studio, shot: Shot, lamps: list[Lamp], *, is_draft: bool) -> None:
        self.studio, self.shot, self._lamps = studio, shot, lamps
        self._final = DRAFT if is_draft else 1
        self._backgrounds: dict[tuple[Lamp | None, int], Pixels] = {}

    @property
    def paths(self) -> int:
        return self.studio.paths(self.shot, self._final)

    def background(self, lamp: Lamp | None = None, shrink: int = 0) -> Pixels:
        shrink = shrink or self._final
        if (lamp, shrink) not in self._backgrounds:
            if lamp is None or shrink == PREVIEW:
                picture = self.studio.take(self.shot, [], lamp, shrink)
            else:
                picture = self._lit_background(lamp)
            self._backgrounds[lamp, shrink] = picture
        return self._backgrounds[lamp, shrink]

    def _reach(self, lamp: Lamp) -> Pixels:
        return _relit(self.background(lamp, PREVIEW), self.background(None, PREVIEW), PREVIEW)

    def _lit_background(self, lamp: Lamp) -> Pixels:
        """It is rendered only as far as the lamp reaches."""
        picture = self.background().copy()
        if (box := pixels.bounds(pixels.grow(self._reach(lamp), 8 * FEATHER))) is not None:
            lit = self.studio.take(self.shot, [], lamp, self._final, box)
            pixels.crop(picture, box)[:] = pixels.crop(lit, box)
        return picture

    def lamp(self, lamp: Lamp) -> Layer | None:
        """All that differs in the bare background with the lamp on."""
        picture = self.background(lamp).copy()
        mask = _relit(picture, self.background(), 2) & pixels.grow(self._reach(lamp), 2 * FEATHER)
        picture[..., 3] = pixels.blur(pixels.grow(mask, LIGHT_FEATHER), LIGHT_FEATHER)
        return _trimmed(picture, (0, 0, *self.shot.size), {})

    def _lamps_for(self, parts: list[Thing]) -> list[Lamp]:
        return [lamp for lamp in self._lamps if lamp.can_shine_on(parts[0])]

    def underlay(self, parts: list[Thing]) -> Layer | None:
        """All that differs with the parts there, so their shadows too, from every lamp."""
        unlit = self.studio.take(self.shot, parts, None, PREVIEW)
        preview = _changed(unlit, self.background(None, PREVIEW), PREVIEW)
        small = {}
        for lamp in self._lamps_for(parts):
            small[lamp] = self.studio.take(self.shot, parts, lamp, PREVIEW)
            preview |= _changed(small[lamp], self.background(lamp, PREVIEW), PREVIEW)
        box = pixels.bounds(pixels.grow(preview, 6 * FEATHER))
        if box is None:
            return None

        picture = self.studio.take(self.shot, parts, None, self._final, box)
        mask, lit = _changed(picture, self.background(), 2), {}
        near = pixels.grow(preview, 2 * FEATHER)
        for lamp, each in small.items():
            # Its feathered edge must match the background's light too.
            if _is_relit_within(preview, each, unlit) or (near & self._reach(lamp)).any():
                lit[lamp] = self.studio.take(self.shot, parts, lamp, self._final, box)
                mask |= _changed(lit[lamp], self.background(lamp), 2)
        picture[..., 3] = pixels.blur(pixels.grow(mask & near, FEATHER), FEATHER)
        return _trimmed(picture, box, lit)

    def overlay(self, parts: list[Thing]) -> Layer | None:
        unlit = self.studio.take_alone(self.shot, parts, None, PREVIEW)
        preview = unlit[..., 3] > 0
        box = pixels.bounds(pixels.grow(preview, 4 * PREVIEW))
        if box is None:
            return None
        picture = self.studio.take_alone(self.shot, parts, None, self._final, box)
        if self.studio.changes_looks:
            finished = self.studio.take(self.shot, parts, None, self._final, box)
            alpha = _needed_alpha(finished, self.background(), picture[..., 3:])
            picture = _unmixed(finished, self.background(), alpha)

        lit = {}
        for lamp in self._lamps_for(parts):
            small = self.studio.take_alone(self.shot, parts, lamp, PREVIEW)
            if not _is_relit_within(preview, small, unlit):
                continue
            if self.studio.changes_looks:
                finished = self.studio.take(self.shot, parts, lamp, self._final, box)
                lit[lamp] = _unmixed(finished, self.background(lamp), picture[..., 3:])
            else:
                lit[lamp] = self.studio.take_alone(self.shot, parts, lamp, self._final, box)
        return _trimmed(picture, box, lit)

    def frames(self, parts: list[Thing], numbers: range) -> list[Layer]:
        """The layer at each of some frames, all in one box. No lamp lights them."""
        scene, current = bpy.context.scene, bpy.context.scene.frame_current
        unlit = Plates(self.studio, self.shot, [], is_draft=self._final != 1)
        unlit._backgrounds = {(None, n): self.background(None, n) for n in (PREVIEW, self._final)}
        cuts = []
        for number in numbers:
            scene.frame_set(number)
            cuts.append(
                unlit.underlay(parts) if parts[0].role == "underlay" else unlit.overlay(parts)
            )
        scene.frame_set(current)

        boxes = np.array([cut.box for cut in cuts if cut is not None])
        if not len(boxes):
            return []
        left, top = boxes.min(axis=0)[:2].tolist()
        right, bottom = boxes.max(axis=0)[2:].tolist()
        layers = [
            Layer(np.zeros((bottom - top, right - left, 4), np.float32), (left, top, right, bottom))
            for _ in cuts
        ]
        for layer, cut in zip(layers, cuts, strict=True):
            if cut is not None:
                x0, y0, x1, y1 = cut.box
                layer.picture[y0 - top : y1 - top, x0 - left : x1 - left] = cut.picture
        return layers


def _needed_alpha(finished: Pixels, background: Pixels, coverage: Pixels) -> Pixels:
    """Cycles mixes light and the engine mixes sRGB values, so a bright edge needs more alpha."""
    needed = ((finished - background) / np.maximum(1 - background, 1 / 255))[..., :3]
    return np.asarray(np.clip(needed.max(axis=2, keepdims=True), coverage, coverage ** (1 / 2.2)))


def _unmixed(finished: Pixels, background: Pixels, alpha: Pixels) -> Pixels:
    """The layer that gives the finished picture when the engine lays it over the background.

    A compositor is made for the whole picture and may do anything with a lone object, so the
    object's colours are taken from the whole.
    """
    colors = (finished - background * (1 - alpha))[..., :3] / np.maximum(alpha, 1 / 255)
    return np.concatenate([np.clip(colors, 0, 1), alpha], axis=2)


def _trimmed(picture: Pixels, box: Box, lit: dict[Lamp, Pixels]) -> Layer | None:
    """Cuts out what shows of the picture within the box, and the same of the lit ones."""
    inner = pixels.bounds(pixels.crop(picture, box)[..., 3] > 0.5 / 255)
    if inner is None:
        return None
    box = (box[0] + inner[0], box[1] + inner[1], box[0] + inner[2], box[1] + inner[3])
    alpha = pixels.crop(picture, box)[..., 3:]

    def cut(whole: Pixels) -> Pixels:
        # What cannot be seen is blanked, so that it costs nothing in the file.
        colors = pixels.crop(whole, box)[..., :3]
        return np.asarray(np.concatenate([colors, alpha], axis=2) * (alpha > 0.5 / 255))

    return Layer(cut(picture), box, {lamp: cut(each) for lamp, each in lit.items()})
