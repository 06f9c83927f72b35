"""The depth images of a shot and of its underlays."""

import math
import struct
import zlib
from dataclasses import dataclass

import numpy as np

from . import pixels
from .lens import Shot
from .meshes import Array
from .passes import Passes
from .pixels import Box
from .tags import Thing

NOTHING_THERE = 65535
# Metres from one value to the next, unless actors go too far for that. A finer step would only
# make the file larger.
STEP = 0.002
# The range is at least this many times the distance to the furthest place where an actor goes.
MARGIN = 1.5


@dataclass(frozen=True)
class DepthImage:
    png: bytes
    near: float
    far: float


def _grey_png(values: Array) -> bytes:
    """Blender would put 16-bit values through its colour management."""
    height, width = values.shape
    rows = values.astype(">u2").view(np.uint8).reshape(height, 2 * width)
    # PNG's filter 2 stores the difference from the row above, which a flat surface repeats.
    filtered = np.diff(rows, axis=0, prepend=np.uint8(0))
    data = np.insert(filtered, 0, 2, axis=1).tobytes()
    header = struct.pack(">IIBBBBB", width, height, 16, 0, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(data, 9), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


class Depths:
    """The depth images of one shot."""

    def __init__(self, passes: Passes, shot: Shot, places: Array, *, is_draft: bool) -> None:
        self.passes, self.shot = passes, shot
        # With several depths to a pixel, the engine can smooth the edge of what hides an actor.
        self._scale = 1 if is_draft else 2
        survey = passes.survey
        self._background = [t for t in survey.things if t.role in ("solid", "scenery")]
        self._bare = self._render([], None)

        pose = np.array(survey.space.matrix @ shot.pose)
        ahead = -pose[:3, 2] / survey.space.metres_per_unit
        furthest = float(((places - pose[:3, 3]) @ ahead).max(initial=0))
        self._range = math.ceil(max(STEP * NOTHING_THERE, MARGIN * furthest))

    def _render(self, parts: list[Thing], box: Box | None) -> Array:
        size = (self.shot.size[0] * self._scale, self.shot.size[1] * self._scale)
        depth = self.passes.depth(self.shot, size, self._background + parts, box)
        return depth * self.passes.survey.space.metres_per_unit

    def _encode(self, depth: Array) -> DepthImage:
        nearest = float(depth.min())
        near = math.floor(nearest * 100) / 100 if math.isfinite(nearest) else 0.0
        values = np.rint(np.clip((depth - near) / self._range, 0, 1) * NOTHING_THERE)
        return DepthImage(_grey_png(values), near, round(near + self._range, 2))

    def background(self) -> DepthImage:
        return self._encode(self._bare)

    def underlay(self, parts: list[Thing], box: Box) -> DepthImage:
        left, top, right, bottom = (side * self._scale for side in box)
        depth = pixels.crop(self._render(parts, box), (left, top, right, bottom))
        bare = pixels.crop(self._bare, (left, top, right, bottom))
        return self._encode(np.where(depth < bare * (1 - 1e-6), depth, np.inf))
