"""Meshes as arrays, and the places where a thing shows them."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .tags import Thing

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Array
    # Rows of three corners, or of two for an outline.
    corners: Array
    # The material slot of each row.
    slots: Array

    @property
    def is_outline(self) -> bool:
        return bool(self.corners.shape[1] == 2)

    def normals(self) -> Array:
        """Each is as long as its triangle's area."""
        first, second, third = (self.points[self.corners[:, index]] for index in range(3))
        return np.asarray(np.cross(second - first, third - first) / 2)

    def part(self, rows: Array) -> "Mesh":
        """Those rows, with only the points that they use."""
        corners = self.corners[rows]
        used, renumbered = np.unique(corners, return_inverse=True)
        return Mesh(self.points[used], renumbered.reshape(corners.shape), self.slots[rows])

    def placed(self, matrices: list[Any]) -> "Mesh":
        """One mesh that has a copy of this at each matrix."""
        stack = np.array(matrices, np.float64)
        points = self.points @ stack[:, :3, :3].transpose(0, 2, 1) + stack[:, None, :3, 3]
        corners = self.corners + len(self.points) * np.arange(len(stack))[:, None, None]
        # A copy that is mirrored would be inside out.
        is_mirrored = np.linalg.det(stack) < 0
        corners[is_mirrored] = corners[is_mirrored, :, ::-1]
        width = self.corners.shape[1]
        return Mesh(
            points.reshape(-1, 3), corners.reshape(-1, width), np.tile(self.slots, len(stack))
        )


@dataclass(eq=False)
class Model:
    """A mesh of a thing, and every place in Blender's world where the thing shows it."""

    thing: Thing
    mesh: Mesh
    # By slot. None is Blender's default.
    materials: list[Any]
    # The object that Cycles draws.
    source: Any
    matrices: list[Any] = field(default_factory=list)
    is_seen: bool = True
    casts_shadows: bool = True

    def placed(self) -> Mesh:
        return self.mesh.placed(self.matrices)


def join(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes[:-1]])
    return Mesh(
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.corners + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.slots for mesh in meshes]),
    )


def read_mesh(obj: Any) -> Mesh:
    """The triangles of an evaluated object or, if it has none, its edges."""
    data = obj.to_mesh()
    if data is None:
        return Mesh(np.empty((0, 3)), np.empty((0, 2), np.int32), np.empty(0, np.int32))
    points = np.empty((len(data.vertices), 3), np.float32)
    data.vertices.foreach_get("co", points.ravel())
    parts, width = (data.loop_triangles, 3) if len(data.loop_triangles) else (data.edges, 2)
    corners, slots = np.empty((len(parts), width), np.int32), np.zeros(len(parts), np.int32)
    parts.foreach_get("vertices", corners.ravel())
    if width == 3:
        parts.foreach_get("material_index", slots)
    obj.to_mesh_clear()
    # Blender draws a face whose slot has gone with the last one.
    return Mesh(points, corners, np.minimum(slots, max(len(obj.material_slots), 1) - 1))


def new_data(mesh: Mesh) -> Any:
    """A mesh of Blender's with the same triangles."""
    data = bpy.data.meshes.new("footlight")
    data.vertices.add(len(mesh.points))
    data.vertices.foreach_set("co", mesh.points.astype(np.float32).ravel())
    data.loops.add(mesh.corners.size)
    data.loops.foreach_set("vertex_index", mesh.corners.astype(np.int32).ravel())
    data.polygons.add(len(mesh.corners))
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.corners.size, 3, dtype=np.int32))
    data.update(calc_edges=True)
    return data


def decimated(mesh: Mesh, count: int) -> Mesh:
    """It has at most `count` triangles, and no slots."""
    data = new_data(mesh)
    # In a scene of its own, nothing else has to be evaluated with it.
    scene, obj = bpy.data.scenes.new("footlight"), bpy.data.objects.new("footlight", data)
    scene.collection.objects.link(obj)
    extent = float(np.ptp(mesh.points, axis=0).max())
    obj.modifiers.new("weld", "WELD").merge_threshold = extent * 1e-5
    obj.modifiers.new("decimate", "DECIMATE").ratio = count / len(mesh.corners)
    scene.view_layers[0].update()
    simple = read_mesh(obj.evaluated_get(scene.view_layers[0].depsgraph))
    bpy.data.batch_remove((obj, data, scene))

    # Decimation cannot take a mesh of many loose pieces far enough, so the smallest faces go.
    simple = mesh if simple.is_outline else simple
    areas = np.linalg.norm(simple.normals(), axis=1)
    return simple.part(np.sort(np.argsort(-areas, kind="stable")[:count]))
