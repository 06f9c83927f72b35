"""Builds a .blend with one of everything, and writes where Blender sees each mark in each shot."""

import json
import math
import sys
from pathlib import Path

import bpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

out = Path(sys.argv[1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples = "CYCLES", 4
scene.render.resolution_x, scene.render.resolution_y = 640, 360
scene.view_settings.view_transform = "Standard"
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.2, 0.25, 0.35)
scene["footlight_triangles"] = 600


def link(name, data, place, **tags):
    obj = bpy.data.objects.new(name, data)
    obj.location = place
    scene.collection.objects.link(obj)
    for key, value in tags.items():
        obj[f"footlight_{key}"] = value
    return obj


def shape(add, name, place, color, options, **tags):
    add(**options)
    made = bpy.context.object
    mesh = made.data
    bpy.data.objects.remove(made)
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1)
    mesh.materials.append(material)
    return link(name, mesh, place, **tags)


def camera(name, place, target, tags=None, **lens):
    obj = link(name, bpy.data.cameras.new(name), place, **(tags or {}))
    obj.rotation_euler = (Vector(target) - Vector(place)).to_track_quat("-Z", "Y").to_euler()
    for key, value in lens.items():
        setattr(obj.data, key, value)
    return obj


meshes = bpy.ops.mesh
cube = meshes.primitive_cube_add
shape(meshes.primitive_plane_add, "floor", (0, 0, 0), (0.5, 0.5, 0.45), {"size": 30})
shape(
    meshes.primitive_uv_sphere_add,
    "boulder",
    (2.5, 2, 0.8),
    (0.3, 0.3, 0.8),
    {},
    hotspot="Big boulder",
)
shape(cube, "box", (-1.5, 0.5, 0.3), (0.9, 0.1, 0.1), {"size": 0.6}, role="underlay", hotspot="Box")
shape(cube, "post", (-1.6, -4, 0.8), (0.1, 0.6, 0.1), {"size": 0.7}, role="overlay")
shape(cube, "exit", (0, 3, 1), (1, 1, 1), {"size": 1}, role="proxy", hotspot="Way out")
shape(cube, "flag.up", (1, 3, 2), (1, 1, 0), {"size": 0.4}, state="up")
shape(cube, "flag.down", (1, 3, 0.2), (1, 1, 0), {"size": 0.4}, state="down")
sun = link("sun", bpy.data.lights.new("sun", "SUN"), (0, 0, 5))
sun.data.energy, sun.rotation_euler = 3, (0.7, 0.5, 0)

outline = bpy.data.curves.new("walk", "CURVE")
outline.dimensions = "3D"
spline = outline.splines.new("POLY")
spline.points.add(3)
for point, corner in zip(spline.points, [(-3, -2), (3, -2), (3, 1), (-3, 1)], strict=True):
    point.co = (*corner, 0, 1)
spline.use_cyclic_u = True
link("walk", outline, (0, 0, 0))

marks = [link(name, None, place) for name, place in [("start", (0, 0, 0)), ("left", (-2, -1, 0))]]
marks.append(link("right", None, (2, 0.5, 0)))
marks[-1].rotation_euler.z = math.pi / 2

cameras = [
    camera("main", (0, -9, 3.5), (0, 0, 0.5), lens=40),
    camera("shifted", (1, -9, 4), (1, 0, 4), lens=28, shift_x=-0.08, shift_y=-0.27),
    camera("flat", (6, -8, 6), (0, 0, 0), type="ORTHO", ortho_scale=11, shift_x=0.1, shift_y=0.05),
    camera("wide", (0, -9, 3), (0, 0, 0), {"size": [1000, 360]}, lens=30, shift_y=0.03),
    camera(
        "tall",
        (0, -9, 6),
        (0, 0, 0),
        {"size": [640, 800]},
        sensor_fit="VERTICAL",
        lens=30,
        shift_x=0.1,
    ),
]
scene.camera = cameras[0]
bpy.context.view_layer.update()
bpy.ops.wm.save_as_mainfile(filepath=str(out / "yard.blend"))

seen = {}
for obj in cameras:
    width, height = scene.render.resolution_x, scene.render.resolution_y = obj.get(
        "footlight_size", (640, 360)
    )
    views = {mark.name: world_to_camera_view(scene, obj, mark.location) for mark in marks}
    seen[obj.name] = {name: [view.x * width, (1 - view.y) * height] for name, view in views.items()}
(out / "marks.json").write_text(json.dumps(seen))
