"""Finds the sun in a world's sky or photograph, so that it can be a light that casts shadows.

The world is rendered, and not read, since its nodes may turn, tint and mix it in any way.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from . import materials, rendering
from .emission import LUMINANCE
from .lens import Shot
from .lights import Punctual
from .meshes import Array

# Pixels this close together cannot all miss a disc as small as the real sun's.
PANORAMA = (1024, 512)
CLOSE_UP = 96
# All that is within this angle of the brightest point, and brighter than the sky round it, is sun.
REACH = math.radians(5)
# A sun is this many times as bright as the sky round it, and gives this share of the sky's light.
CONTRAST, LEAST_SHARE = 20.0, 0.25


@dataclass(frozen=True)
class WorldSun:
    light: Punctual
    # The direction of the middle of the patch of sky that it replaces, and the radiance round that.
    patch: Array
    surround: Array


def _as_a_surface_sees_it(world: Any) -> Any:
    """A world often shows the camera one sky, and lights the scene with another."""
    copy = world.copy()
    materials.remove_volume(copy)
    copy.cycles.sampling_method = "NONE"
    tree = copy.node_tree
    for link in [link for link in tree.links if link.from_node.type == "LIGHT_PATH"]:
        value = tree.nodes.new("ShaderNodeValue")
        value.outputs[0].default_value = float(link.from_socket.name == "Is Diffuse Ray")
        tree.links.new(value.outputs[0], link.to_socket)
    return copy


def _brightest_direction(shot: Shot) -> tuple[Array, float]:
    """Also gives the light that the rest of the sky gives a surface, on average."""
    camera = shot.camera
    camera.data.type, camera.data.panorama_type = "PANO", "EQUIRECTANGULAR"
    camera.rotation_euler = (math.pi / 2, 0, 0)
    brightness = rendering.render(shot, PANORAMA)[..., :3] @ LUMINANCE

    width, height = PANORAMA
    turn, rise = np.meshgrid(
        ((np.arange(width) + 0.5) / width - 0.5) * 2 * math.pi,
        (0.5 - (np.arange(height) + 0.5) / height) * math.pi,
    )
    level = np.cos(rise)
    directions = np.stack([np.sin(turn) * level, np.cos(turn) * level, np.sin(rise)], axis=-1)
    peak = directions.reshape(-1, 3)[brightness.argmax()]
    is_rest = directions @ peak < math.cos(REACH)
    return peak, math.pi * float(np.average(brightness, weights=level * is_rest))


def _measure(shot: Shot) -> WorldSun | None:
    peak, sky_light = _brightest_direction(shot)
    turn = Vector(peak).to_track_quat("-Z", "Y")
    half = math.tan(REACH * 1.2)
    shot.camera.rotation_euler = turn.to_euler()
    shot.camera.data.type, shot.camera.data.angle = "PERSP", 2 * math.atan(half)
    rendering.update(bpy.context.scene.cycles, samples=8, filter_width=1.5)
    picture = rendering.render(shot, (CLOSE_UP, CLOSE_UP))[..., :3].astype(float)

    steps = ((np.arange(CLOSE_UP) + 0.5) / CLOSE_UP * 2 - 1) * half
    offsets = np.stack(np.meshgrid(steps, -steps), axis=-1)
    is_inside = np.linalg.norm(offsets, axis=-1) < math.tan(REACH)
    surround = np.median(picture[~is_inside], axis=0)
    excess = (picture[is_inside] - surround) * (2 * half / CLOSE_UP) ** 2
    strength = np.maximum(excess.sum(axis=0), 0)
    is_stark = (picture @ LUMINANCE).max() > CONTRAST * (surround @ LUMINANCE)
    if not is_stark or strength @ LUMINANCE <= LEAST_SHARE * sky_light:
        return None

    weights = np.maximum(excess @ LUMINANCE, 0)
    middle = np.average(offsets[is_inside], axis=0, weights=weights)
    # The mean square distance of a disc's points from its middle is half its radius squared.
    spread = np.average(((offsets[is_inside] - middle) ** 2).sum(axis=1), weights=weights)
    pose = (turn @ Vector((*middle, -1))).to_track_quat("Z", "Y").to_matrix().to_4x4()
    light = Punctual("world", pose, "directional", strength, 2 * math.sqrt(2 * spread))
    return WorldSun(light, peak, surround)


def find_sun(world: Any, shot: Shot) -> WorldSun | None:
    kinds = {node.type for node in materials.nodes_of(world)}
    if not kinds & {"TEX_SKY", "TEX_ENVIRONMENT"} or not world.cycles_visibility.diffuse:
        return None
    scene = bpy.data.scenes.new("footlight")
    scene.world = _as_a_surface_sees_it(world)
    with (
        bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
        rendering.own_camera(shot) as view,
    ):
        rendering.use_plain_cycles(samples=1)
        rendering.use_radiance_format()
        scene.cycles.filter_width = 0.01
        sun = _measure(replace(view, name="the world"))
    bpy.data.batch_remove((scene.world, scene))
    return sun


def replace_sun(world: Any, sun: WorldSun) -> Any:
    """Covers the world's sun with plain sky, and returns a new light that shines in its place."""
    tree = world.node_tree
    surface = tree.get_output_node("CYCLES").inputs["Surface"]
    kinds = ("TexCoord", "VectorMath", "Math", "Background", "MixShader")
    where, cosine, is_near, patch, mix = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    cosine.operation, cosine.inputs[1].default_value = "DOT_PRODUCT", sun.patch
    is_near.operation, is_near.inputs[1].default_value = "GREATER_THAN", math.cos(REACH)
    patch.inputs["Color"].default_value = (*sun.surround, 1)
    tree.links.new(where.outputs["Generated"], cosine.inputs[0])
    tree.links.new(cosine.outputs["Value"], is_near.inputs[0])
    tree.links.new(is_near.outputs[0], mix.inputs[0])
    tree.links.new(surface.links[0].from_socket, mix.inputs[1])
    tree.links.new(patch.outputs[0], mix.inputs[2])
    tree.links.new(mix.outputs[0], surface)
    for node in materials.nodes_of(world):
        # Cycles would go on aiming most of its samples at the disc.
        if node.type == "TEX_SKY":
            node.sun_disc = False

    data = bpy.data.lights.new("footlight", "SUN")
    data.energy, data.angle = sun.light.strength.max(), sun.light.size
    data.color = sun.light.strength / data.energy
    obj = bpy.data.objects.new("footlight", data)
    obj.matrix_world = Matrix(sun.light.matrix)
    bpy.context.scene.collection.objects.link(obj)
    return obj
