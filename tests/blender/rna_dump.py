"""Reads every property of the open file, so that a test can find whatever an export has changed."""

from typing import Any

import bpy

# Measurements and caches, which no artist sets.
SKIPPED = {
    "rna_type",
    "execution_time",
    "depsgraph",
    "pixels",
    "has_data",
    "is_dirty",
    "preview",
    "all_ids",
}
# Blender's own state and the render's, and a mesh's triangles, which are worked out when asked for.
SKIPPED |= {"window_managers", "screens", "workspaces", "loop_triangles", "loop_triangle_polygons"}
# Reading a UV map adds attributes to its mesh. Its values are among the attributes in any case.
SKIPPED |= {"uv_layers", "uv_layer_clone", "uv_layer_stencil"}
# Reading an attribute that has one value for all makes an array of it.
SKIPPED |= {"storage_type"}


def _plain(value: Any) -> object:
    if isinstance(value, bpy.types.ID):
        return value.name_full
    if isinstance(value, bool | int | float | str | bytes | set | None):
        return value
    return tuple(_plain(item) for item in value)


def _walk(struct: Any, path: str, found: dict[str, object], seen: set[Any]) -> None:
    if struct in seen:
        found[path] = getattr(struct, "name", None)
        return
    seen.add(struct)

    for about in struct.bl_rna.properties:
        if about.identifier in SKIPPED:
            continue
        value, inner = getattr(struct, about.identifier), f"{path}.{about.identifier}"
        if about.type not in ("POINTER", "COLLECTION") or value is None:
            found[inner] = _plain(value)
            continue
        for index, item in enumerate(value if about.type == "COLLECTION" else [value]):
            # A data-block is read where `bpy.data` lists it.
            if isinstance(item, bpy.types.ID) and not item.is_embedded_data and path != "data":
                found[f"{inner}[{index}]"] = item.name_full
            else:
                _walk(item, f"{inner}[{index}]", found, seen)


def dump() -> dict[str, object]:
    bpy.context.view_layer.update()
    found: dict[str, object] = {}
    _walk(bpy.data, "data", found, set())
    for obj in bpy.context.view_layer.objects:
        found[obj.name] = (
            obj.select_get(),
            obj.hide_get(),
            {key: _plain(value) for key, value in obj.items()},
        )
    return found


def differences(before: dict[str, object]) -> dict[str, tuple[object, object]]:
    after = dump()
    pairs = {
        path: (before.get(path, "absent"), after.get(path, "absent")) for path in before | after
    }
    return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}
