"""The props that the engine draws as models. Blender's own glTF exporter writes them."""

import json
import struct
import tempfile
from pathlib import Path

import bpy
import numpy as np

from . import set_file
from .file_names import file_name
from .space import Y_UP, Space
from .survey import Survey
from .tags import Thing


def moving_props(survey: Survey) -> dict[str, list[Thing]]:
    props: dict[str, list[Thing]] = {}
    for thing in survey.things:
        if thing.role == "moving" and thing.instancer is None:
            props.setdefault(thing.prop, []).append(thing)
    return props


def model_name(prop: str) -> str:
    return file_name(prop, "prop", "glb")


def _in_set_space(model: bytes, space: Space) -> bytes:
    """The exporter turns +Y up, but knows nothing of a unit scale or a mirrored set."""
    (length,) = struct.unpack_from("<I", model, 12)
    document, rest = json.loads(model[20 : 20 + length]), space.matrix @ Y_UP.inverted()
    scene = document["scenes"][0]
    scale = np.round(np.diagonal(np.array(rest))[:3], 6).tolist()
    document["nodes"].append({"scale": scale, "children": scene["nodes"]})
    scene["nodes"] = [len(document["nodes"]) - 1]
    return set_file.glb(document, model[28 + length :])


def export_model(parts: list[Thing], space: Space) -> bytes:
    """It is at rest as the current frame has it, and has a clip for each of its actions."""
    collection = bpy.data.collections.new("footlight")
    bpy.context.scene.collection.children.link(collection)
    for part in parts:
        collection.objects.link(part.obj)
        part.obj.hide_viewport = False
    frame = bpy.context.scene.frame_current
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.glb"
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            collection=collection.name,
            use_active_scene=True,
            export_apply=True,
            export_current_frame=True,
            export_anim_slide_to_zero=True,
            export_anim_single_armature=False,
        )
        # The exporter leaves the scene at the end of the last clip.
        bpy.context.scene.frame_set(frame)
        return _in_set_space(path.read_bytes(), space)
