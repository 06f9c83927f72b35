"""The meshes of the set: walk areas as they are, and hidden geometry simplified."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .settings import borrowed, temporary
from .tags import SHAPES, ExportError, Thing, is_air

DEFAULT_BUDGET = 20_000
# A mesh with no more triangles than this is already as simple as its shape allows.
FEWEST = 48


@dataclass
class Shape:
    name: str
    # In Blender's world space.
    points: NDArray[np.float32]
    # Rows of three corners, or of two for an outline.
    corners: NDArray[np.uint32]


def _read(name: str, mesh: Any, matrix: Any) -> Shape:
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.calc_loop_triangles()
    parts, width = (mesh.loop_triangles, 3) if len(mesh.loop_triangles) else (mesh.edges, 2)
    corners = np.empty((len(parts), width), np.uint32)
    parts.foreach_get("vertices", corners.ravel())
    place = np.array(matrix, np.float32)
    return Shape(name, points @ place[:3, :3].T + place[:3, 3], corners)


def _decimated(shape: Shape, count: int) -> Shape:
    with (
        temporary(bpy.data.meshes, "footlight") as mesh,
        temporary(bpy.data.objects, "footlight", mesh) as obj,
    ):
        mesh.from_pydata(shape.points.tolist(), [], shape.corners.tolist())
        bpy.context.scene.collection.objects.link(obj)
        obj.modifiers.new("weld", "WELD").merge_threshold = 1e-4
        obj.modifiers.new("decimate", "DECIMATE").ratio = count / len(shape.corners)
        return _read(
            shape.name, obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data, np.eye(4)
        )


def _is_hidden_geometry(thing: Thing, proxied: set[str]) -> bool:
    # A state's mesh cannot come and go by itself, since a prop's meshes are shown as one.
    is_solid = not thing.state and (
        thing.role == "solid"
        or (thing.role == "underlay" and thing.prop not in proxied and not is_air(thing.obj))
    )
    return is_solid or (thing.role == "proxy" and not thing.hotspot)


def read_shapes(things: list[Thing]) -> list[Shape]:
    proxied = {thing.prop for thing in things if thing.role == "proxy" and not thing.hotspot}
    wanted = {
        t.obj: t
        for t in things
        if t.has_shape and (t.role == "area" or _is_hidden_geometry(t, proxied))
    }
    for obj, thing in wanted.items():
        if (
            thing.role == "area"
            and obj.type == "CURVE"
            and not all(s.use_cyclic_u for s in obj.data.splines)
        ):
            raise ExportError(
                f"the curve `{obj.name}` is open; close it with Curve > Toggle Cyclic"
            )
    areas: list[Shape] = []
    solids: list[tuple[Shape, bool]] = []
    with borrowed() as change:
        for obj in wanted:
            change(obj, hide_viewport=False)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            obj = instance.object
            source = instance.parent.original if instance.is_instance else obj.original
            # A curve with a surface comes twice: as itself, and as an instance of its own mesh.
            is_twin = instance.is_instance and source.type != "MESH" and obj.original == source
            if (
                source not in wanted
                or obj.type not in SHAPES
                or is_twin
                or (mesh := obj.to_mesh()) is None
            ):
                continue
            thing = wanted[source]
            is_area = thing.role == "area"
            shape = _read(
                thing.name if is_area else f"{thing.prop}.mesh", mesh, instance.matrix_world
            )
            obj.to_mesh_clear()
            if is_area:
                areas.append(shape)
            elif shape.corners.shape[1] == 3:
                solids.append((shape, thing.role != "proxy" and len(shape.corners) > FEWEST))
    budget = int(bpy.context.scene.get("footlight_triangles", DEFAULT_BUDGET))
    spare = budget - sum(len(shape.corners) for shape, may_shrink in solids if not may_shrink)
    share = spare / max(1, sum(len(shape.corners) for shape, may_shrink in solids if may_shrink))
    simple = [
        _decimated(shape, max(FEWEST, int(len(shape.corners) * share)))
        if may_shrink and share < 1
        else shape
        for shape, may_shrink in solids
    ]
    return [shape for shape in areas + simple if len(shape.corners)]
