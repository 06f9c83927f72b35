"""Measures the light at many points at once, with one of Cycles' texture bakes.

A render for each point would spend all its time starting. So each point gets a small triangle that
no ray can hit, and each triangle one texel of a texture. White triangles sample the lights as any
surface does, which finds a small bright one with far less noise than looking round would.
"""

import math
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from . import rendering
from .meshes import Array, Mesh, new_data
from .space import Space

# In metres. A smaller triangle far from the origin would lose its normal to rounding.
RADIUS = 0.005
# The shaders that give what a white surface shows, and what is seen along the normal.
MATTE, MIRROR = "ShaderNodeBsdfDiffuse", "ShaderNodeBsdfAnisotropic"
PASSES = {"DIRECT", "INDIRECT", "DIFFUSE", "GLOSSY", "TRANSMISSION", "EMIT"}
# A triangle's corners within its texel.
TEXEL_CORNERS = np.array([(0.1, 0.1), (0.9, 0.1), (0.5, 0.9)])


def _triangles(points: Array, normals: Array) -> Mesh:
    first = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    second = np.cross(normals, first)
    offsets = np.stack([first, second - first / 2, -second - first / 2], axis=1)
    corners = (points[:, None] + RADIUS * offsets).reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3), np.zeros(len(points), int))


def _material(shader: str, image: Any) -> Any:
    material = bpy.data.materials.new("footlight")
    if bpy.app.version < (5,):
        material.use_nodes = True
    tree = material.node_tree
    surface, target = tree.nodes.new(shader), tree.nodes.new("ShaderNodeTexImage")
    surface.inputs["Color"].default_value = (1, 1, 1, 1)
    surface.inputs["Roughness"].default_value = 0
    tree.links.new(surface.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    target.image, target.select, tree.nodes.active = image, True, target
    return material


class Sensors:
    def __init__(self, space: Space, layer: Any, unseen: Iterable[Any]) -> None:
        """They get no light straight from the objects in `unseen`, but do get what bounces."""
        self._space, self._layer = space, layer
        self._obj = rendering.add_camera_only_object(bpy.data.meshes.new("footlight"))
        own = bpy.data.collections.new("footlight")
        linked = set()
        for source in unseen:
            linking = source.light_linking
            linking.receiver_collection = linking.receiver_collection or own
            linked.add(linking.receiver_collection)
        for collection in linked:
            # One that is linked from another file cannot be added to.
            receivers = collection.make_local() if collection.library else collection
            receivers.objects.link(self._obj)
            receivers.collection_objects[-1].light_linking.link_state = "EXCLUDE"

        # It would cover the sensors too.
        if (override := layer.material_override) is not None:
            layer.material_override = None
            for material in list(bpy.data.materials):
                if material != override:
                    material.user_remap(override)

    def measure(self, shader: str, points: Array, normals: Array, samples: int) -> Array:
        """The radiance at each point. Points and normals are in the set's space."""
        width = math.ceil(math.sqrt(len(points)))
        image = bpy.data.images.new("footlight", width, width, float_buffer=True, is_data=True)
        data = new_data(_triangles(points, normals).placed([self._space.matrix.inverted()]))
        data.shade_flat()
        data.materials.append(_material(shader, image))
        texels = np.stack(np.divmod(np.arange(len(points)), width)[::-1], axis=1)
        corners = (texels[:, None] + TEXEL_CORNERS) / width
        data.uv_layers.new().uv.foreach_set("vector", corners.astype(np.float32).ravel())

        obj, scene = self._obj, bpy.context.scene
        obj.data, scene.cycles.samples, scene.render.use_persistent_data = data, samples, False
        self._layer.update()
        chosen = {
            "active_object": obj,
            "selected_objects": [obj],
            "selected_editable_objects": [obj],
        }
        with bpy.context.temp_override(view_layer=self._layer, object=obj, **chosen):
            scene.render.bake.view_from = "ABOVE_SURFACE"
            bpy.ops.object.bake(
                type="COMBINED",
                pass_filter=PASSES,
                margin=0,
                use_selected_to_active=False,
                target="IMAGE_TEXTURES",
                save_mode="INTERNAL",
            )
        values = np.empty((width * width, 4), np.float32)
        image.pixels.foreach_get(values.ravel())
        return np.asarray(np.nan_to_num(values[: len(points), :3], posinf=0, neginf=0), float)
