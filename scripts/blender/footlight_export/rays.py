"""Casts a ray through each pixel of a shot at some meshes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from .lens import Lens, Size
from .meshes import Array, Mesh, join

# Rays are cast from Python, so a picture of them is kept to about this many.
MAX_RAYS = 100_000


def reduced(size: Size) -> Size:
    factor = min(1.0, (MAX_RAYS / (size[0] * size[1])) ** 0.5)
    return max(4, round(size[0] * factor)), max(4, round(size[1] * factor))


@dataclass(frozen=True)
class Rays:
    """One for each pixel, row by row. A ray is `origin + direction * depth`."""

    origins: Array
    directions: Array
    lens: Lens


def pixel_rays(pose: Any, lens: Lens, shift: tuple[float, float], size: Size) -> Rays:
    """As the engine's `Camera::ray` makes them."""
    width, height = size
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - np.arange(height) - 0.5)
    across = np.stack([x + shift[0] * width, y + shift[1] * height, 0 * x], axis=-1).reshape(-1, 3)
    across *= lens.half_height / (height / 2)
    ahead = np.broadcast_to([0.0, 0.0, -1.0], across.shape)
    origins, directions = (0 * across, across + ahead) if lens.is_perspective else (across, ahead)
    matrix = np.array(pose)
    return Rays(origins @ matrix[:3, :3].T + matrix[:3, 3], directions @ matrix[:3, :3].T, lens)


@dataclass(frozen=True)
class Hit:
    ray: int
    depth: float
    # Which of the meshes it is on, and which of that mesh's triangles.
    mesh: int
    face: int
    is_back: bool


class Target:
    def __init__(self, meshes: list[Mesh]) -> None:
        self._faces = [
            (index, face) for index, mesh in enumerate(meshes) for face in range(len(mesh.corners))
        ]
        self._tree = None
        if self._faces:
            whole = join(meshes)
            self._tree = BVHTree.FromPolygons(
                whole.points.tolist(), whole.corners.tolist(), all_triangles=True
            )

    def cast(self, origin: Array, direction: Array) -> Hit | None:
        """The first hit of one ray. Its depth is in lengths of `direction`."""
        if self._tree is None:
            return None
        along = Vector(direction)
        _, normal, face, distance = self._tree.ray_cast(Vector(origin), along)
        if face is None:
            return None
        mesh, own_face = self._faces[face]
        return Hit(0, distance / along.length, mesh, own_face, normal.dot(along) > 0)

    def is_between(self, start: Array, end: Array) -> bool:
        hit = None if np.allclose(start, end) else self.cast(start, end - start)
        return hit is not None and hit.depth < 1

    def hits(self, rays: Rays, limits: Array | None = None) -> Iterator[Hit]:
        """The first hit of each ray or, with `limits`, all of them as far as that depth."""
        if self._tree is None:
            return
        near, far = rays.lens.near, rays.lens.far
        ends = [far] * len(rays.origins) if limits is None else np.minimum(limits, far).tolist()
        pairs = zip(rays.origins.tolist(), rays.directions.tolist(), strict=True)
        for ray, (start, along) in enumerate(pairs):
            origin, direction, depth = Vector(start), Vector(along), near
            while depth < ends[ray]:
                reach = (ends[ray] - depth) * direction.length
                _, normal, face, distance = self._tree.ray_cast(
                    origin + direction * depth, direction, reach
                )
                if face is None:
                    break
                depth += distance / direction.length
                mesh, own_face = self._faces[face]
                yield Hit(ray, depth, mesh, own_face, normal.dot(direction) > 0)
                if limits is None:
                    break
                depth *= 1.001
