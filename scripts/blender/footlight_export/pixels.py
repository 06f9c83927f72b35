"""Pictures as arrays of rows from the top, each pixel red, green, blue and alpha from 0 to 1."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
# Left, top, right, bottom.
Box = tuple[int, int, int, int]
FORMATS = {"png": "PNG", "jpg": "JPEG", "webp": "WEBP"}


def load(path: Path) -> Pixels:
    image = bpy.data.images.load(str(path))
    try:
        # The values are wanted as the file has them.
        image.colorspace_settings.is_data = True
        values = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(values.ravel())
        return values[::-1]
    finally:
        bpy.data.images.remove(image)


def size_of(path: Path) -> tuple[int, int]:
    """It is 0 by 0 if the file is no picture."""
    try:
        image = bpy.data.images.load(str(path.resolve()))
    except RuntimeError:
        return 0, 0
    width, height = image.size
    bpy.data.images.remove(image)
    return width, height


def encode(picture: Pixels, extension: str = "png") -> bytes:
    height, width, _ = picture.shape
    has_alpha = bool(picture[..., 3].min() < 1)
    image = bpy.data.images.new("footlight", width, height, alpha=has_alpha)
    try:
        image.pixels.foreach_set(picture[::-1].astype(np.float32).ravel())
        image.file_format = FORMATS[extension]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"picture.{extension}"
            image.save(filepath=str(path), quality=95)
            return path.read_bytes()
    finally:
        bpy.data.images.remove(image)


def crop(picture: Pixels, box: Box) -> Pixels:
    return picture[box[1] : box[3], box[0] : box[2]]


def pick(pictures: list[Pixels], choices: Pixels) -> Pixels:
    """Takes each pixel from the picture that `choices` gives the index of."""
    chosen = np.take_along_axis(np.array(pictures), choices[None, ..., None], axis=0)
    return np.asarray(chosen[0])


def resize(picture: Pixels, size: tuple[int, int]) -> Pixels:
    for axis, count in ((1, size[0]), (0, size[1])):
        old = picture.shape[axis]
        at = np.clip((np.arange(count) + 0.5) * old / count - 0.5, 0, old - 1)
        share = (at % 1).reshape([-1 if other == axis else 1 for other in range(3)])
        low, high = (picture.take(index.astype(int), axis) for index in (np.floor(at), np.ceil(at)))
        picture = low + (high - low) * share
    return picture


def blur(values: Pixels, radius: int) -> Pixels:
    """The mean of a square round each value."""
    width = 2 * radius + 1
    for _ in range(2):
        sums = np.pad(
            values.astype(np.float64), ((radius + 1, radius), (0, 0)), mode="edge"
        ).cumsum(axis=0)
        values = ((sums[width:] - sums[:-width]) / width).T
    return values


def grow(mask: Pixels, radius: int) -> Pixels:
    return blur(mask, radius) > 0.5 / (2 * radius + 1) ** 2


def bounds(mask: Pixels) -> Box | None:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (
        (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
        if len(rows)
        else None
    )
