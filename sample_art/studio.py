"""Materials, light, cameras and Cycles settings shared by every picture."""

import math
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image

from shapes import Color, Model, Point, join, linear, link

SIZE = (1920, 1080)
SAMPLES = 8
# The cameras of close shots stand within this many metres of a scene's origin.
FACE_SHOT_REACH = 4.5
TO_SUN = (0.70, -0.55, 0.46)

# Finish: roughness, metalness, noise scale, how far the noise darkens the colour.
FINISHES = {
    "clay": (0.65, 0.0, 9.0, 0.16),
    "stone": (0.75, 0.0, 16.0, 0.34),
    "wood": (0.55, 0.0, 42.0, 0.42),
    "metal": (0.36, 0.55, 20.0, 0.3),
    "china": (0.2, 0.0, 5.0, 0.06),
    "cloth": (0.95, 0.0, 70.0, 0.25),
    "plaster": (0.85, 0.0, 3.0, 0.2),
    "turf": (0.9, 0.0, 2.6, 0.45),
}
# What a finish gives off on a model, where its paint cannot say.
PLAIN_GLOWS = {
    "crystal": (0.03, 0.08, 0.08),
    "lit_glass": (1.0, 0.4, 0.03),
    "glow": (1.0, 0.95, 0.7),
    "fire": (1.0, 0.5, 0.02),
}


def node(tree: Any, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
    """Add a shader node; each input is a value or another node's output."""
    made = tree.nodes.new("ShaderNode" + kind)
    for key, value in settings.items():
        setattr(made, key, value)
    for socket, value in (inputs or {}).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[socket])
        else:
            made.inputs[socket].default_value = value
    return made


def _star(tree: Any, paint: Any) -> Any:
    """It is clear to a camera that stands among the actors, whose blur would turn it to speckle."""
    geometry, distance = node(tree, "NewGeometry").outputs, node(tree, "CameraData").outputs["View Distance"]
    back: dict[str | int, Any] = {0: geometry["Incoming"], 1: distance, 2: geometry["Position"]}
    eye = node(tree, "VectorMath", back, operation="MULTIPLY_ADD").outputs[0]
    reach = node(tree, "VectorMath", {0: eye}, operation="LENGTH").outputs["Value"]
    is_wide = node(tree, "Math", {0: reach, 1: FACE_SHOT_REACH}, operation="GREATER_THAN").outputs[0]
    clear, light = node(tree, "BsdfTransparent"), node(tree, "Emission", {"Color": paint})
    return node(tree, "MixShader", {0: is_wide, 1: clear.outputs[0], 2: light.outputs[0]})


def _surface(tree: Any, finish: str) -> Any:
    paint = node(tree, "Attribute", attribute_name="paint").outputs["Color"]
    position = node(tree, "NewGeometry").outputs["Position"]
    if finish == "haze":
        clear = node(tree, "BsdfTransparent").outputs[0]
        return node(tree, "AddShader", {0: clear, 1: node(tree, "Emission", {0: paint}).outputs[0]})
    if finish == "star":
        return _star(tree, paint)
    if finish in ("glow", "sky"):
        return node(tree, "Emission", {"Color": paint, "Strength": 1.25 if finish == "glow" else 1.0})
    if finish == "glass":
        clear = node(tree, "BsdfTransparent", {"Color": paint}).outputs[0]
        shine = node(tree, "BsdfPrincipled", {"Base Color": paint, "Roughness": 0.15}).outputs[0]
        return node(tree, "MixShader", {0: 0.25, 1: clear, 2: shine})
    if finish == "pane":
        clear = node(tree, "BsdfTransparent", {"Color": paint}).outputs[0]
        shine = node(tree, "BsdfAnisotropic", {"Roughness": 0.02}).outputs[0]
        return node(tree, "MixShader", {0: 0.15, 1: clear, 2: shine})
    if finish == "lit_glass":
        clear = node(tree, "BsdfTransparent").outputs[0]
        return node(tree, "MixShader", {0: 0.5, 1: clear, 2: node(tree, "Emission", {0: paint}).outputs[0]})
    if finish == "crystal":
        inputs: dict[str | int, Any] = {"Base Color": paint, "Roughness": 0.16, "Metallic": 0.75}
        return node(tree, "BsdfPrincipled", inputs | {"Emission Color": paint, "Emission Strength": 0.13})
    if finish == "water":
        return node(tree, "BsdfPrincipled", {"Base Color": paint, "Roughness": 0.13, "IOR": 1.36})
    roughness, metal, scale, depth = FINISHES[finish]
    if finish == "wood":
        position = node(tree, "Attribute", attribute_name="grain").outputs["Vector"]
    noise = node(tree, "TexNoise", {"Vector": position, "Scale": scale, "Detail": 2.0, "Roughness": 0.65})
    shade = node(tree, "MapRange", {0: noise.outputs[0], 1: 0.3, 2: 0.62, 3: 1 - depth, 4: 1.05})
    color = node(tree, "VectorMath", {0: paint, 3: shade.outputs[0]}, operation="SCALE").outputs[0]
    return node(tree, "BsdfPrincipled", {"Base Color": color, "Roughness": roughness, "Metallic": metal})


def material(finish: str) -> Any:
    if finish not in bpy.data.materials:
        made = bpy.data.materials.new(finish)
        made.use_nodes = True
        made.cycles.emission_sampling = "NONE"
        made.node_tree.nodes.clear()
        node(made.node_tree, "OutputMaterial", {"Surface": _surface(made.node_tree, finish).outputs[0]})
    return bpy.data.materials[finish]


def plain_material(finish: str) -> Any:
    """The finish without its mottling, for a model that is exported as glTF."""
    name = f"plain_{finish}"
    if name not in bpy.data.materials:
        made = bpy.data.materials.new(name)
        made.use_nodes = True
        # These are always closed shapes, so their far sides need not be drawn.
        made.use_backface_culling = finish in ("crystal", "metal")
        tree = made.node_tree
        inputs = tree.nodes["Principled BSDF"].inputs
        tree.links.new(node(tree, "VertexColor", layer_name="paint").outputs["Color"], inputs["Base Color"])
        roughness, metal = (0.22, 0.6) if finish == "crystal" else FINISHES.get(finish, FINISHES["clay"])[:2]
        inputs["Roughness"].default_value, inputs["Metallic"].default_value = roughness, metal
        inputs["Emission Color"].default_value = (*PLAIN_GLOWS.get(finish, (0, 0, 0)), 1.0)
        inputs["Emission Strength"].default_value = 1.0
        if finish in ("glass", "lit_glass"):
            inputs["Alpha"].default_value, made.surface_render_method = 0.55, "BLENDED"
    return bpy.data.materials[name]


def paint_points(obj: Any, colors: list[float]) -> None:
    """Give an object one linear RGBA colour a point, from a flat list."""
    obj.data.attributes.new("paint", "FLOAT_COLOR", "POINT").data.foreach_set("color", colors)


def realise(model: Model, material_of: Callable[[str], Any] = material) -> Any:
    """Turn a model into a painted object, with each piece in a slightly different shade."""
    obj = join(model.name, model.pieces)
    finishes = sorted({piece.finish for piece in model.pieces})
    for finish in finishes:
        obj.data.materials.append(material_of(finish))
    slots = [finishes.index(piece.finish) for piece in model.pieces for _ in piece.faces]
    obj.data.polygons.foreach_set("material_index", slots)
    colors: list[float] = []
    for piece in model.pieces:
        shade = random.uniform(0.86, 1.08) if piece.finish in FINISHES else 1.0
        colors += [*(c * shade for c in linear(piece.color)), 1.0] * len(piece.points)
    paint_points(obj, colors)
    grain = [c for piece in model.pieces for point in piece.grain for c in point]
    obj.data.attributes.new("grain", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", grain)
    obj.data.set_sharp_from_angle(angle=math.radians(62))
    obj.modifiers.new("normals", "WEIGHTED_NORMAL").keep_sharp = True
    return obj


def sun(towards: Point, color: Color, energy: float, name: str = "sun", softness: float = 2.0) -> Any:
    made = link(name, bpy.data.lights.new(name, "SUN"))
    made.data.energy, made.data.color, made.data.angle = energy, color, math.radians(softness)
    made.location = Vector(towards) * 10
    made.rotation_euler = Vector(towards).to_track_quat("Z", "Y").to_euler()
    return made


def bulb(name: str, place: Point, color: Color, watts: float, radius: float = 0.12) -> Any:
    made = link(name, bpy.data.lights.new(name, "POINT"))
    made.location = place
    made.data.energy, made.data.color, made.data.shadow_soft_size = watts, color, radius
    return made


def skylight(color: Color) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (*color, 1.0)


def evening() -> None:
    """A low warm sun and a cool, even sky."""
    sun(TO_SUN, (1.0, 0.73, 0.45), 3.4)
    skylight((0.27, 0.33, 0.55))


def camera(name: str, place: Point, target: Point, lens: float, f_stop: float | None = None) -> Any:
    """Add a camera, focused on its target, and make it the active one."""
    obj = link(name, bpy.data.cameras.new(name))
    sight = Vector(target) - Vector(place)
    obj.location, obj.rotation_euler = place, sight.to_track_quat("-Z", "Y").to_euler()
    obj.data.lens, obj.data.clip_start, obj.data.clip_end = lens, 0.3, 100.0
    if f_stop:
        obj.data.dof.use_dof = True
        obj.data.dof.aperture_fstop, obj.data.dof.focus_distance = f_stop, sight.length
    bpy.context.scene.camera = obj
    bpy.context.view_layer.update()
    return obj


def configure(samples: int = SAMPLES) -> None:
    """Few samples and few bounces: the denoiser does well on matte, softly lit models."""
    scene = bpy.context.scene
    settings, cycles = scene.render, scene.cycles
    settings.engine = "CYCLES"
    settings.resolution_x, settings.resolution_y = SIZE
    settings.use_persistent_data = True
    # It rolls highlights off as film does, and leaves the paint its colours.
    scene.view_settings.view_transform, scene.view_settings.exposure = "Khronos PBR Neutral", 0.2
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling = samples, True, False
    cycles.denoising_prefilter, cycles.denoising_quality, cycles.filter_width = "FAST", "BALANCED", 1.3
    cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 3, 2, 2
    cycles.transparent_max_bounces = 16
    cycles.caustics_reflective = cycles.caustics_refractive = cycles.use_light_tree = False
    cycles.sample_clamp_indirect = 4.0


def render(size: tuple[int, int], is_draft: bool, alpha: bool = False) -> Image.Image:
    """Render a picture that is no shot of a scene, from the active camera."""
    configure(4 if is_draft else SAMPLES)
    settings = bpy.context.scene.render
    settings.resolution_x, settings.resolution_y = (side // (3 if is_draft else 1) for side in size)
    settings.film_transparent, settings.image_settings.color_mode = alpha, "RGBA"
    with tempfile.TemporaryDirectory() as folder:
        settings.filepath = str(Path(folder) / "frame.png")
        bpy.ops.render.render(write_still=True)
        return Image.open(settings.filepath).convert("RGBA" if alpha else "RGB").resize(size)


def pixel(point: Point, size: tuple[int, int] = SIZE) -> tuple[float, float]:
    """Where a point falls in the active camera's picture."""
    x, y, _ = world_to_camera_view(bpy.context.scene, bpy.context.scene.camera, Vector(point))
    return x * size[0], (1 - y) * size[1]
