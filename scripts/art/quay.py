"""Assembles the quay, for rendering and as the engine's set."""

import math
import random
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector, geometry

import buildings
import layout
import props
import seascape
import studio
from shapes import Model, join, link, mesh_object, new_file

BUILDERS: list[Callable[[Model], None]] = [
    buildings.ground,
    buildings.deck,
    buildings.boathouse,
    buildings.window,
    buildings.door,
    props.lamp,
    props.lamp_glow,
    props.can,
    props.barrel,
    props.crates,
    props.cat,
    props.bell,
    props.gull,
    props.boat,
    props.dressing,
    props.rope,
    props.reeds,
    seascape.shore,
    seascape.lighthouse,
]
OVERLAYS = ("rope", "reeds")
MARK_CLEARANCE = 0.35


def _model(builder: Callable[[Model], None], coarse: bool) -> Model:
    # One seed a prop, so that editing one prop leaves the others as they were.
    random.seed(builder.__name__)
    model = Model(builder.__name__, coarse)
    builder(model)
    return model


def _begin() -> None:
    new_file()
    studio.evening()
    studio.camera("main", layout.CAMERA, layout.CAMERA_TARGET, layout.LENS, f_stop=1.6)
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = 1920, 1080


def assemble() -> None:
    """Build the painted scene, with one object for each prop and the lamp unlit."""
    _begin()
    for builder in BUILDERS:
        studio.realise(_model(builder, coarse=False))
    seascape.water_and_sky()
    flame = link("flame", bpy.data.lights.new("flame", "POINT"))
    flame.location = layout.FLAME
    flame.data.energy, flame.data.color, flame.data.shadow_soft_size = 95.0, (1.0, 0.62, 0.25), 0.1
    # This close to the flame the lantern would burn out to white, so the flame does not light it.
    unlit = flame.light_linking.receiver_collection = bpy.data.collections.new("unlit")
    unlit.objects.link(bpy.data.objects["lamp"])
    unlit.collection_objects[0].light_linking.link_state = "EXCLUDE"
    bpy.data.objects["lamp_glow"].visible_shadow = False
    light_lamp(False)


def light_lamp(lit: bool) -> None:
    for name in ("flame", "lamp_glow"):
        bpy.data.objects[name].hide_render = not lit


def _walk_area() -> Any:
    points: list[Any] = []
    edges: list[tuple[int, int]] = []
    for outline in (layout.WALK, *layout.HOLES):
        edges += [(len(points) + i, len(points) + (i + 1) % len(outline)) for i in range(len(outline))]
        points += [Vector(p) for p in outline]
    for x in (layout.RAMP_TOP, layout.RAMP_FOOT):
        a, b = (i for i, p in enumerate(layout.WALK) if p[0] == x and p[1] > layout.DECK_FRONT)
        edges.append((a, b))
    points, _, faces, *_ = geometry.delaunay_2d_cdt(points, edges, [], 0, 1e-5)
    kept = [f for f in faces if layout.walkable((points[f[0]] + points[f[1]] + points[f[2]]) / 3)]
    return mesh_object("walk", [(x, y, layout.floor_height(x, y)) for x, y in points], kept)


def _clearance(spot: Any) -> float:
    distances: list[float] = []
    for outline in (layout.WALK, *layout.HOLES):
        for a, b in pairwise(Vector(p) for p in [*outline, outline[0]]):
            along = min(1.0, max(0.0, (spot - a).dot(b - a) / (b - a).length_squared))
            distances.append((a.lerp(b, along) - spot).length)
    return min(distances)


def export_set(path: Path) -> None:
    """Write the camera, sun, marks, walk area and hidden geometry."""
    _begin()
    # Marks come first: they need their exact names, while a mesh may carry a suffix.
    for name, ((x, y), (to_x, to_y)) in layout.MARKS.items():
        if not layout.walkable((x, y)) or _clearance(Vector((x, y))) < MARK_CLEARANCE:
            raise ValueError(f"mark {name} is not {MARK_CLEARANCE} m inside the walk area")
        mark = link(name, None)
        mark.location = (x, y, layout.floor_height(x, y))
        mark.rotation_euler.z = math.atan2(to_x - x, y - to_y)
    _walk_area()
    for builder in BUILDERS:
        model = _model(builder, coarse=True)
        pieces = [piece for piece in model.pieces if piece.solid]
        if pieces and model.name not in OVERLAYS:
            join(f"{model.name}.solid", pieces).data.shade_flat()
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_cameras=True,
        export_lights=True,
        export_materials="NONE",
        export_texcoords=False,
    )
