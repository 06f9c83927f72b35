"""Puts models into a Blender scene with the tags of `docs/blender.md`, and exports it with the
add-on.
"""

import math
import random
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
from mathutils import Quaternion, Vector

import kit
import studio
from shapes import Color, Model, Point, join, link, mesh_object, new_file, polar

Builder = Callable[[Model], None]
WORM_LIGHT = (1.0, 0.68, 0.28)
# Removable props are decimated to share this many triangles of hidden geometry.
PROP_TRIANGLES = 900
HELPERS = {"proxy", "click", "walk", "block", "zone"}
GLASS = ("glass", "pane", "lit_glass")


def begin() -> None:
    new_file()
    studio.configure()
    bpy.context.scene["footlight_format"] = "jpg"


def tag(obj: Any, **tags: object) -> Any:
    for key, value in tags.items():
        obj[f"footlight_{key}"] = value
    return obj


def _model(builder: Builder, name: str, coarse: bool) -> Model:
    # One seed a prop, so that editing one prop leaves the others as they were.
    random.seed(name)
    # The suffix leaves the bare name free for a mark.
    model = Model(f"{name}.art", coarse)
    builder(model)
    return model


def proxy(builder: Builder, name: str) -> None:
    """Hidden geometry, from the pieces that are not detail."""
    if pieces := [piece for piece in _model(builder, name, coarse=True).pieces if piece.solid]:
        tag(join(f"{name}.proxy", pieces), role="proxy")


def put(
    builder: Builder,
    hotspot: str = "",
    role: str = "scenery",
    name: str = "",
    shades: bool = True,
    **tags: object,
) -> None:
    """Add a prop, named after its builder. Scenery that shades gets a proxy."""
    name = name or builder.__name__
    model, glass = _model(builder, name, coarse=False), Model(f"{name}.glass")
    # The add-on sees through glass only if it is an object of its own.
    glass.pieces = [piece for piece in model.pieces if piece.finish in GLASS]
    model.pieces = [piece for piece in model.pieces if piece.finish not in GLASS]
    tags = ({"hotspot": hotspot, "grow": 4} if hotspot else {}) | tags
    for part in (model, glass):
        if part.pieces:
            tag(studio.realise(part), role=role, prop=name, **tags).visible_shadow = shades
    if role == "scenery" and shades:
        proxy(builder, name)


def backdrop(builder: Builder, hotspot: str = "", **tags: object) -> None:
    """Add something so far away that it hides nobody and shades nothing."""
    obj = studio.realise(_model(builder, builder.__name__, coarse=False))
    tag(obj, role="scenery", hotspot=hotspot, **tags).visible_shadow = False


def click_box(name: str, hotspot: str, place: Point, size: Point) -> None:
    """Somewhere to click that has no picture of its own."""
    model = Model(name, coarse=True)
    model.box(place, size, "#000000")
    tag(join(f"{name}.click", model.pieces), role="proxy", hotspot=hotspot)


def marks(**places: tuple[Point, Point]) -> None:
    """Each is where to stand, sit or put a hand, and a point to face.

    An actor faces `audience` to show the player something.
    """
    for name, (place, target) in places.items():
        mark = link(name, None)
        mark.location = place
        mark.rotation_euler.z = math.atan2(target[0] - place[0], place[1] - target[1])


def area(name: str, *polygons: Sequence[Point], surface: str = "") -> Any:
    """A walk area, block or zone, by its name. `surface` chooses the footsteps."""
    corners = iter(range(sum(map(len, polygons))))
    obj = mesh_object(
        name, [p for each in polygons for p in each], [[next(corners) for _ in each] for each in polygons]
    )
    if surface:
        obj.data.materials.append(bpy.data.materials.get(surface) or bpy.data.materials.new(surface))
    return obj


def face_shot(name: str, place: Point, target: Point, lens: float, f_stop: float = 1.6) -> None:
    """A close shot of an actor. Its background is out of focus, so half the size will do."""
    tag(studio.camera(name, place, target, lens, f_stop), size=[side // 2 for side in studio.SIZE])


def rectangle(left: float, near: float, right: float, far: float, z: float = 0.0) -> list[Point]:
    return [(left, near, z), (right, near, z), (right, far, z), (left, far, z)]


def disc(place: Point, radius: float, sides: int = 10) -> list[Point]:
    return [Vector(place) + Vector(polar(radius, 360 * i / sides)) for i in range(sides)]


def haze(name: str, points: list[Point], faces: list[list[int]], light: list[float], color: Color) -> Any:
    """Light in the air: a sheet that adds to what is behind it, by an amount at each point."""
    obj = mesh_object(f"{name}.haze", points, faces)
    obj.data.materials.append(studio.material("haze"))
    studio.paint_points(obj, [c for amount in light for c in (*(amount * part for part in color), 1.0)])
    obj.visible_diffuse = obj.visible_glossy = obj.visible_shadow = False
    return tag(obj, role="scenery")


def halo(place: Point, radius: float, color: Color, name: str = "halo", is_flat: bool = False) -> Any:
    """A round glow that faces the active camera, or lies flat."""
    rings, sides = 12, 24
    towards = (bpy.context.scene.camera.location - Vector(place)).normalized()
    turn, centre = towards.to_track_quat("Z", "Y"), Vector(place) + towards * min(0.35, radius / 2)
    if is_flat:
        turn, centre = Quaternion(), Vector(place)
    shares = [ring / (rings - 1) for ring in range(rings) for _ in range(sides)]
    points = [centre + turn @ Vector(polar(radius * t, 360 * i / sides)) for i, t in enumerate(shares)]
    after = [i - i % sides + (i + 1) % sides for i in range((rings - 1) * sides)]
    faces = [[i, j, j + sides, i + sides] for i, j in enumerate(after)]
    return haze(name, points, faces, [(1 - t) ** 3.2 for t in shares], color)


def worm_light(place: Point, watts: float, scale: float = 1.0) -> None:
    """A cage of glow-worms, with its light and its glow."""
    put(lambda m: kit.worm_lamp(m, place, scale), "Glow-worms", name="worms", shades=False)
    studio.bulb("worms", place, WORM_LIGHT, watts, 0.15)
    halo(place, 0.7 * scale, (0.55, 0.3, 0.07))


def lamp(prop: str, place: Point, color: Color, watts: float, radius: float) -> Any:
    """A light that comes and goes with a prop."""
    return tag(studio.bulb(f"{prop}.light", place, color, watts, radius), role="underlay", prop=prop)


def strike(*props: str) -> None:
    """For a picture made without the add-on: hide what it would, and these props too."""
    for obj in bpy.data.objects:
        words = obj.name.split(".")
        obj.hide_render |= words[0] in props or not HELPERS.isdisjoint(words)


def export(folder: Path, is_draft: bool, parts: Sequence[str], shots: Sequence[str] = ()) -> None:
    sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts" / "blender"))
    add_on = import_module("footlight_export")
    proxies = [obj for obj in bpy.data.objects if obj.name.endswith(".proxy")]
    triangles = sum(len(face.vertices) - 2 for obj in proxies for face in obj.data.polygons)
    bpy.context.scene["footlight_triangles"] = triangles + PROP_TRIANGLES
    add_on.run(add_on.Job(folder, is_draft, tuple(parts), tuple(shots)))
