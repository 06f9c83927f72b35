"""Uses the add-on as its panel does, and holds that an export leaves the file as it found it."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts" / "blender"))
import footlight_export

bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
footlight_export.register()
scene, objects = bpy.context.scene, bpy.data.objects
for name in ("shifted", "flat", "wide", "tall", "flag.up", "flag.down"):
    objects[name].fl_role = "ignore"
objects["floor"].fl_hotspot, scene.fl_folder = "Tagged in the panel", sys.argv[2]


def settings():
    flags = [
        (o.name, o.hide_render, o.is_holdout, o.visible_camera, tuple(o.color)) for o in objects
    ]
    return (
        flags,
        scene.render.resolution_x,
        scene.cycles.samples,
        scene.view_settings.view_transform,
    )


before = settings()
assert bpy.ops.footlight.export(draft=True) == {"FINISHED"}
assert settings() == before
footlight_export.unregister()
