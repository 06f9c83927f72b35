"""Writes `set.glb`, and reads it back. Blender's exporter would give every camera one output size,
and drop area lights.
"""

import json
import math
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from .lens import Lens, Shot
from .lights import Punctual
from .meshes import Array, Mesh
from .names import unique_names
from .shapes import Shape
from .space import MIRROR, Y_UP, Space
from .survey import Survey
from .tags import Thing, plain_name

GENERATOR = "Footlight export"
AREA_KINDS = ("walk", "block", "zone")


def _node(name: str, matrix: Any, space: Space) -> dict[str, object]:
    matrix = space.matrix @ matrix
    # A node is only moved and turned. Undoing a mirror along X leaves the way that it points.
    place, turn, _ = (matrix @ MIRROR if matrix.is_negative else matrix).decompose()
    return {"name": name, "translation": list(place), "rotation": [turn.x, turn.y, turn.z, turn.w]}


def _camera(shot: Shot, space: Space) -> dict[str, object]:
    lens, unit, aspect = shot.lens, space.metres_per_unit, shot.size[0] / shot.size[1]
    clip = {"znear": lens.near * unit, "zfar": lens.far * unit}
    if lens.is_perspective:
        view = {"yfov": 2 * math.atan(lens.half_height), "aspectRatio": aspect}
        return {"type": "perspective", "perspective": view | clip}
    view = {"xmag": lens.half_height * unit * aspect, "ymag": lens.half_height * unit}
    return {"type": "orthographic", "orthographic": view | clip}


def _mesh_node_name(thing: Thing) -> str:
    if thing.role != "area":
        return f"{thing.prop}.mesh"
    name = plain_name(thing.obj)
    return name if name.split(".")[0] == thing.prop else f"{thing.prop}.{name.split('.')[-1]}"


def area_kind(thing: Thing) -> str:
    """One of `AREA_KINDS`."""
    return plain_name(thing.obj).rpartition(".")[2]


def _mesh_extras(shape: Shape) -> dict[str, object]:
    extras: dict[str, object] = {}
    if shape.thing.state:
        extras["state"] = shape.thing.state
    if not shape.is_seen:
        extras["seen"] = False
    if not shape.casts_shadows:
        extras["shadows"] = False
    return {"extras": {"footlight": extras}} if extras else {}


def _light_entry(thing: Thing | None, light: Punctual, space: Space) -> dict[str, object]:
    extras: dict[str, object] = {}
    if thing is not None and thing.is_switched:
        extras["prop"] = thing.prop
        if thing.state:
            extras["state"] = thing.state
    return light.entry(space.metres_per_unit, extras)


def _marks(survey: Survey) -> list[dict[str, object]]:
    marks = sorted(survey.marks, key=lambda mark: mark[0].obj.name_full)
    own = [mark for mark in marks if mark[0].instancer is None]
    # A collection may be instanced many times, so its marks count only if their names are free.
    inner = {plain_name(mark[0].obj): mark for mark in reversed(marks) if mark[0].instancer}
    taken = {plain_name(thing.obj) for thing, _ in own}
    marks = own + [mark for name, mark in sorted(inner.items()) if name not in taken]
    names = unique_names(thing.obj.name for thing, _ in marks)
    # A mark faces its own -Y, the way that a character faces in Blender.
    return [
        _node(name, matrix @ Y_UP.inverted(), survey.space)
        for name, (_, matrix) in zip(names, marks, strict=True)
    ]


def _by_material(thing: Thing, mesh: Mesh) -> list[tuple[str, Array]]:
    """A mesh's rows of corners. Those of a floor are parted by their materials' names, which say
    what footsteps sound like.
    """
    names = [slot.name for slot in thing.obj.material_slots]
    if thing.role != "area" or area_kind(thing) != "walk" or mesh.is_outline or not names:
        return [("", mesh.corners)]
    slots = np.minimum(mesh.slots, len(names) - 1)
    return [(names[slot], mesh.corners[slots == slot]) for slot in np.unique(slots)]


def encode(
    survey: Survey, shapes: list[Shape], punctuals: list[tuple[Thing | None, Punctual]]
) -> bytes:
    space = survey.space
    nodes = [
        _node(shot.name, shot.pose, space) | {"camera": index}
        for index, shot in enumerate(survey.shots)
    ]
    for index, (_, light) in enumerate(punctuals):
        extensions = {"KHR_lights_punctual": {"light": index}}
        nodes.append(_node(light.name, light.matrix, space) | {"extensions": extensions})
    nodes += _marks(survey)

    data = bytearray()
    views: list[object] = []
    accessors: list[object] = []
    meshes: list[object] = []
    materials: dict[str, int] = {}

    def add(array: Array, **about: object) -> int:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        accessors.append({"bufferView": len(views) - 1, "count": len(array), **about})
        data.extend(array.tobytes())
        return len(accessors) - 1

    for shape in shapes:
        # The turn is a right angle, whose cosine would otherwise be not quite 0.
        turn = np.sign(np.round(np.array(space.matrix) / space.metres_per_unit))
        mesh = shape.mesh.placed([turn])
        points = (mesh.points * space.metres_per_unit).astype("<f4")
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        attributes = {"POSITION": add(points, componentType=5126, type="VEC3", min=low, max=high)}
        primitives = []
        for material, corners in _by_material(shape.thing, mesh):
            primitive = {
                "attributes": attributes,
                "indices": add(corners.astype("<u4").ravel(), componentType=5125, type="SCALAR"),
                "mode": 1 if mesh.is_outline else 4,
            }
            if material:
                primitive["material"] = materials.setdefault(material, len(materials))
            primitives.append(primitive)
        nodes.append(
            {"name": _mesh_node_name(shape.thing), "mesh": len(meshes)} | _mesh_extras(shape)
        )
        meshes.append({"name": shape.thing.label, "primitives": primitives})

    lights = [_light_entry(thing, light, space) for thing, light in punctuals]
    document = {
        "asset": {"version": "2.0", "generator": GENERATOR},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "cameras": [_camera(shot, space) for shot in survey.shots],
        "meshes": meshes,
        "materials": [{"name": name} for name in materials],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": data and [{"byteLength": len(data)}],
        "extensionsUsed": ["KHR_lights_punctual"] if lights else [],
        "extensions": lights and {"KHR_lights_punctual": {"lights": lights}},
    }
    return glb(document, bytes(data))


def glb(document: Mapping[str, object], data: bytes) -> bytes:
    # glTF allows no empty list.
    text = json.dumps({key: value for key, value in document.items() if value}).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", data)]
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks if chunk)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


@dataclass
class WrittenSet:
    """What the engine draws with, in metres and with +Y up."""

    cameras: dict[str, tuple[Any, Lens]] = field(default_factory=dict)
    # Each with the label of the thing that it came from. The first release wrote none.
    solids: list[tuple[str, Mesh]] = field(default_factory=list)
    # Those that only shade.
    unseen: list[Mesh] = field(default_factory=list)


def _read_camera(node: Any, camera: Any) -> tuple[Any, Lens]:
    x, y, z, w = node["rotation"]
    pose = Matrix.LocRotScale(node["translation"], Quaternion((w, x, y, z)), None)
    view = camera[camera["type"]]
    is_perspective = camera["type"] == "perspective"
    half_height = math.tan(view["yfov"] / 2) if is_perspective else view["ymag"]
    return pose, Lens(is_perspective, half_height, view["znear"], view["zfar"])


def _decode(data: bytes) -> WrittenSet | None:
    (length,) = struct.unpack_from("<I", data, 12)
    document, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    if document["asset"].get("generator") != GENERATOR:
        return None

    def rows(accessor: int, kind: str) -> Array:
        view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
        values = np.frombuffer(binary, kind, view["byteLength"] // 4, view["byteOffset"])
        return values.reshape(-1, 3)

    written = WrittenSet()
    for node in document["nodes"]:
        if "camera" in node:
            written.cameras[node["name"]] = _read_camera(node, document["cameras"][node["camera"]])
        elif "mesh" in node and node["name"].rpartition(".")[2] not in AREA_KINDS:
            entry = document["meshes"][node["mesh"]]
            primitive = entry["primitives"][0]
            points = rows(primitive["attributes"]["POSITION"], "<f4")
            corners = rows(primitive["indices"], "<u4")
            label = entry.get("name", f"`{node['name'].removesuffix('.mesh')}`")
            mesh = Mesh(points, corners, np.zeros(len(corners), int))
            if node.get("extras", {}).get("footlight", {}).get("seen", True):
                written.solids.append((label, mesh))
            else:
                written.unseen.append(mesh)
    return written


def decode(data: bytes) -> WrittenSet | None:
    """None unless it is a set as this add-on writes them."""
    try:
        return _decode(data)
    except (ValueError, LookupError, TypeError, AttributeError, struct.error):
        return None
