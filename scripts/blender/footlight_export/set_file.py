"""Writes `set.glb`. Blender's exporter would give every camera one output size, and drop area
lights.
"""

import json
import math
import struct
from typing import Any

import numpy as np
from mathutils import Matrix

from .lens import Shot
from .shapes import Shape
from .tags import Thing

LUMENS_PER_WATT = 683.0
# From Blender's +Z up to glTF's +Y up.
Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")


def _node(name: str, matrix: Any) -> dict[str, object]:
    place, turn, _ = (Y_UP @ matrix).decompose()
    return {"name": name, "translation": list(place), "rotation": [turn.x, turn.y, turn.z, turn.w]}


def _light(data: Any) -> dict[str, object]:
    lumens = data.energy * 2**data.exposure * LUMENS_PER_WATT
    light: dict[str, object] = {"color": [min(1.0, channel) for channel in data.color]}
    if data.type == "SUN":
        return light | {"type": "directional", "intensity": lumens}
    if data.type == "POINT":
        return light | {"type": "point", "intensity": lumens / (4 * math.pi)}
    # An area light is as bright straight ahead as a point light of four times its power.
    is_spot = data.type == "SPOT"
    outer, blend = (data.spot_size / 2, data.spot_blend) if is_spot else (math.pi / 2, 1.0)
    cone = {"innerConeAngle": outer * (1 - max(blend, 0.01)), "outerConeAngle": outer}
    return light | {
        "type": "spot",
        "intensity": lumens / math.pi / (4 if is_spot else 1),
        "spot": cone,
    }


def _is_mark(thing: Thing) -> bool:
    return thing.obj.type == "EMPTY" and not thing.has_shape and not thing.obj.children


def encode(things: list[Thing], shots: list[Shot], shapes: list[Shape]) -> bytes:
    used = [thing for thing in things if thing.role != "ignore"]
    lamps = [
        thing for thing in used if thing.obj.type == "LIGHT" and thing.role in ("solid", "proxy")
    ]
    nodes = [
        _node(s.name, s.camera.matrix_world) | {"camera": index} for index, s in enumerate(shots)
    ]
    for index, lamp in enumerate(lamps):
        extensions = {"KHR_lights_punctual": {"light": index}}
        nodes.append(_node(lamp.name, lamp.obj.matrix_world) | {"extensions": extensions})
    # A mark faces its own -Y, the way that a character faces in Blender.
    nodes += [_node(t.obj.name, t.obj.matrix_world @ Y_UP.inverted()) for t in used if _is_mark(t)]

    data = bytearray()
    views: list[object] = []
    accessors: list[object] = []
    meshes: list[object] = []

    def add(array: Any, **about: object) -> int:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        accessors.append({"bufferView": len(views) - 1, "count": len(array), **about})
        data.extend(array.tobytes())
        return len(accessors) - 1

    for shape in shapes:
        points = (shape.points[:, [0, 2, 1]] * np.array([1, 1, -1])).astype("<f4")
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        primitive = {
            "attributes": {
                "POSITION": add(points, componentType=5126, type="VEC3", min=low, max=high)
            },
            "indices": add(shape.corners.astype("<u4").ravel(), componentType=5125, type="SCALAR"),
            "mode": 4 if shape.corners.shape[1] == 3 else 1,
        }
        nodes.append({"name": shape.name, "mesh": len(meshes)})
        meshes.append({"primitives": [primitive]})

    lights = [_light(lamp.obj.data) for lamp in lamps]
    document = {
        "asset": {"version": "2.0", "generator": "Footlight export"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "cameras": [shot.lens for shot in shots],
        "meshes": meshes,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": data and [{"byteLength": len(data)}],
        "extensionsUsed": ["KHR_lights_punctual"] if lights else [],
        "extensions": lights and {"KHR_lights_punctual": {"lights": lights}},
    }
    # glTF allows no empty list.
    text = json.dumps({key: value for key, value in document.items() if value}).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(data))]
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks if chunk)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
