"""The light on a white surface: as Cycles renders it, and as an export's files describe it.

The files are read here as the manual says the engine reads them, without the add-on's help. Places
and directions are given with Blender's axes.
"""

import json
import math
import struct

import bpy
import numpy as np
from kit import add_object, extras
from mathutils import Quaternion, Vector


def rendered(scene, folder, place, normal, samples=64):
    """The radiance of a small white card, seen from just in front of it."""
    mesh = bpy.data.meshes.new("meter")
    mesh.from_pydata([(-0.01, -0.01, 0), (0.01, -0.01, 0), (0, 0.01, 0)], [], [range(3)])
    material = bpy.data.materials.new("meter")
    material.use_nodes = True
    tree = material.node_tree
    white = tree.nodes.new("ShaderNodeBsdfDiffuse")
    white.inputs["Color"].default_value = (1, 1, 1, 1)
    tree.links.new(white.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    mesh.materials.append(material)

    card = add_object("meter", mesh, place)
    card.rotation_euler = Vector(normal).to_track_quat("Z", "Y").to_euler()
    camera = add_object("meter", bpy.data.cameras.new("meter"), (0, 0, 0.01))
    camera.parent = card
    camera.data.type, camera.data.ortho_scale, camera.data.clip_start = "ORTHO", 0.002, 0.001

    own = scene.copy()
    own.camera, own.cycles.samples, own.cycles.use_adaptive_sampling = camera, samples, False
    own.render.engine, own.render.resolution_x, own.render.resolution_y = "CYCLES", 4, 4
    own.render.image_settings.file_format = "OPEN_EXR"
    own.render.filepath = str(folder / "meter.exr")
    bpy.ops.render.render(write_still=True, scene=own.name)
    image = bpy.data.images.load(own.render.filepath)
    radiance = np.array(image.pixels[:]).reshape(-1, 4)[:, :3].mean(axis=0)
    bpy.data.batch_remove((image, own, card, camera))
    return radiance


def to_set(vector):
    x, y, z = vector
    return np.array([x, z, -y], float)


def from_lights(written, place, normal):
    """With no shadows."""
    total, normal = np.zeros(3), to_set(normal) / np.linalg.norm(normal)
    for node, entry in written.lights():
        x, y, z, w = node["rotation"]
        behind = np.array(Quaternion((w, x, y, z)) @ Vector((0, 0, 1)))
        towards, share = behind, 1.0
        if entry["type"] != "directional":
            offset = np.array(node["translation"]) - to_set(place)
            towards, share = offset / np.linalg.norm(offset), 1 / (offset @ offset)
        if entry["type"] == "spot":
            inner, outer = (math.cos(entry["spot"][f"{k}ConeAngle"]) for k in ("inner", "outer"))
            t = np.clip((towards @ behind - outer) / (inner - outer), 0, 1)
            share *= t * t * (3 - 2 * t) if extras(entry)["falloff"] == "smooth" else t
        share *= max(towards @ normal, 0)
        total += np.array(entry["color"]) * entry["intensity"] / 683 / math.pi * share
    return total


class Bake:
    def __init__(self, path):
        data = path.read_bytes()
        assert data[:8] == b"FOOTBAKE"
        (length,) = struct.unpack_from("<I", data, 8)
        self.header = json.loads(data[12 : 12 + length])
        floats = np.frombuffer(data, "<f4", offset=12 + length)
        side = self.header["reflection"]["side"]
        shape = (1 + len(self.header["lamps"]), *self.header["counts"][::-1], 9, 3)
        self.grids = floats[: np.prod(shape)].reshape(shape)
        self.faces = floats[np.prod(shape) :].reshape(6, side, side, 3)

    def at(self, place, normal, grid=0):
        cell = (to_set(place) - self.header["origin"]) / self.header["step"]
        terms = self.grids[grid]
        for at in cell[::-1]:
            at = np.clip(at, 0, len(terms) - 1)
            low, high = terms[math.floor(at)], terms[math.ceil(at)]
            terms = low + (high - low) * (at % 1)
        x, y, z = to_set(normal) / np.linalg.norm(normal)
        return np.array([1, x, y, z, x * y, y * z, x * z, x * x - z * z, 3 * y * y - 1]) @ terms

    def reflected(self, direction):
        """By the table of cube faces in Vulkan's specification."""
        x, y, z = along = to_set(direction)
        axis = int(np.abs(along).argmax())
        face = 2 * axis + int(along[axis] < 0)
        across, down = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face]
        side = self.faces.shape[1]
        row, column = (int((each / abs(along[axis]) + 1) / 2 * side) for each in (down, across))
        return self.faces[face, row, column]
