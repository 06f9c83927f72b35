"""Reads from the nodes of a material or a light what it gives off."""

from typing import Any

import bpy
import numpy as np

from . import materials
from .meshes import Array

# What each of red, green and blue adds to brightness.
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def _blackbody(kelvins: float) -> Array:
    # A light's temperature comes from the same table as the node's.
    light = bpy.data.lights.new("footlight", "POINT")
    light.use_temperature, light.temperature = True, kelvins
    color = np.array(light.temperature_color)
    bpy.data.lights.remove(light)
    return color


def _constant(socket: Any) -> Array | None:
    """Its red, green and blue. None if they may vary."""
    if socket.is_linked:
        link = socket.links[0]
        if link.from_node.type == "BLACKBODY":
            kelvins = _constant(link.from_node.inputs[0])
            return None if kelvins is None else _blackbody(float(kelvins[0]))
        if link.from_node.type not in ("RGB", "VALUE"):
            return None
        socket = link.from_socket
    return np.resize(np.array(socket.default_value), 3)


def _sockets(node: Any) -> tuple[Any, Any] | None:
    """Those of the colour and the strength, if it is a node that can glow."""
    if node.type == "EMISSION":
        return node.inputs["Color"], node.inputs["Strength"]
    if node.type == "BSDF_PRINCIPLED":
        return node.inputs["Emission Color"], node.inputs["Emission Strength"]
    return None


def constant_emission(owner: Any) -> Array | None:
    """Of a material or a light with nodes. None unless it is the same everywhere."""
    shader = materials.surface_shader(owner)
    sockets = None if shader is None else _sockets(shader)
    if sockets is None:
        return None
    color, strength = _constant(sockets[0]), _constant(sockets[1])
    return None if color is None or strength is None else color * strength


def may_glow(material: Any) -> bool:
    for node in materials.nodes_of(material):
        sockets = _sockets(node)
        if sockets is None or not node.outputs[0].is_linked:
            continue
        values = [_constant(socket) for socket in sockets]
        if all(value is None or value.any() for value in values):
            return True
    return False
