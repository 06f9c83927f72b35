"""The items as models for a hand. Each is upright and points to -Y, with its grip at the origin."""

from pathlib import Path

import bpy
from mathutils import Vector

import hearth
import items
import layout
import props
import studio
from actions import CAN_TILT
from handling import POUR_TILT
from shapes import ZERO, Model, Point, new_file, rotation
from stage import Builder


def _spark(m: Model) -> None:
    flame = [(0.012, -0.03), (0.045, 0.01), (0.04, 0.06), (0.018, 0.12), (0.002, 0.18)]
    m.lathe(ZERO, flame, "#803000", "fire")
    m.blob((-0.012, -0.022, 0.03), (0.024, 0.024, 0.045), "#ffe080", "glow")


def _lantern_on_hook(m: Model) -> None:
    """The boathook leans towards +X from a grip at the origin, and the lantern hangs plumb."""
    lean, grip = (0, 34, 0), Vector((0, 0, 0.45))
    with m.at(ZERO, lean), m.at(-grip):
        items.boathook(m, pole=1.22)
    hook = rotation(lean) @ (Vector((0.1, 0, 1.61)) - grip)
    with m.at(hook, (0, 0, 90), 0.62), m.at((0, 0, -0.39)):
        items.flame(m)
        with m.at((0, 0, 0.1), scale=1.15):
            _spark(m)


def _pole_with_lantern(m: Model) -> None:
    items.boathook(m)
    with m.at((0.15, 0, 1.61), (0, 0, 90), 0.72), m.at((0, 0, -0.4)):
        items.flame(m)


def _pole_with_herring(m: Model) -> None:
    items.boathook(m)
    with m.at((0.17, 0, 1.13), (0, 0, 150), 1.15):
        items.herring(m)


def _stream(m: Model, tip: Point, tilt: float, drop: float, color: str) -> None:
    """From a spout that points to -X. It falls plumb once that is tipped by `tilt` degrees."""
    with m.at(tip, (0, tilt, 0)):
        path = [(0.004, 0, 0), (-0.012, 0, -0.012), (-0.022, 0, -0.04), (-0.028, 0, -drop)]
        m.cord(path, [0.011, 0.012, 0.011, 0.008], color, "china")


def _kettle_pouring(m: Model) -> None:
    hearth.copper_kettle(m)
    _stream(m, hearth.SPOUT, POUR_TILT, 0.16, "#70300e")


def _can_pouring(m: Model) -> None:
    props.can(m)
    with m.at(layout.CAN, (0, 0, 180), 1.15):
        _stream(m, (-0.25, 0, 0.31), CAN_TILT + 12, 0.08, "#ffc030")


def _mug_handle_back(m: Model) -> None:
    with m.at(ZERO, (0, 0, 90)), m.at(-Vector(hearth.MUG_GRIP)):
        items.tea(m)


def _cloche(m: Model) -> None:
    with m.at((0, 0, 0.3), (0, 180, 0)):
        items.jar(m)


CAN_GRIP = Vector(layout.CAN) + Vector((-0.18, 0, 0.16))
# Item: its model, the point of that which is in the palm, and its turn and scale.
HELD: dict[str, tuple[Builder, Point, Point, float]] = {
    "oil": (props.can, CAN_GRIP, (0, 12, -90), 0.72),
    "oil_pouring": (_can_pouring, CAN_GRIP, (0, 12, -90), 0.72),
    "matches": (props.matches, (-0.06, 0, -0.05), (0, -25, -90), 0.62),
    "boathook": (items.boathook, (0, 0, 0.4), (0, 0, -150), 1.0),
    "pole_with_herring": (_pole_with_herring, (0, 0, 0.4), (0, 0, -150), 1.0),
    "pole_with_lantern": (_pole_with_lantern, (0, 0, 0.4), (0, 0, -150), 1.0),
    "herring": (items.herring, (0, 0, 0.33), (0, -25, -60), 1.15),
    "crank": (items.crank, (0.15, 0, 0.26), (0, 0, 60), 1.05),
    "driftwood": (items.driftwood, (-0.1, 0, 0.08), (0, 0, -60), 0.6),
    "concertina": (items.concertina, (-0.22, 0, 0.13), ZERO, 0.66),
    "cosy": (items.cosy, (0, 0.155, 0.14), ZERO, 1.04),
    "jar": (items.jar, (0, 0.13, 0.14), ZERO, 0.8),
    "candle": (items.candle, (0.1, 0, 0.02), (0, 0, 90), 1.25),
    "storm_jar": (items.storm_jar, (0, 0.02, 0.4), ZERO, 0.7),
    "flame": (items.flame, (0, 0, 0.4), ZERO, 0.72),
    "lantern_on_hook": (_lantern_on_hook, ZERO, (0, 0, -90), 1.0),
    "spark": (_spark, ZERO, ZERO, 1.0),
    "cake": (items.cake, (-0.06, 0.08, -0.02), ZERO, 0.95),
    "tea": (items.tea, (0.11, 0, 0.07), (0, 0, 130), 0.75),
    "kettle": (hearth.copper_kettle, hearth.KETTLE_GRIP, (0, 0, 90), hearth.KETTLE_SCALE),
    "kettle_pouring": (_kettle_pouring, hearth.KETTLE_GRIP, (0, 0, 90), hearth.KETTLE_SCALE),
    # On their backs, these are upright in a left hand that is held out.
    "mug_to_fill": (_mug_handle_back, ZERO, (90, 0, 0), hearth.MUG_SCALE),
    "cloche": (_cloche, (0, 0.125, 0.215), (90, 0, 0), 1.2),
}


def build(game: Path, _draft: bool) -> None:
    for name, (builder, grip, turn, scale) in HELD.items():
        new_file()
        model = Model(name)
        with model.at(ZERO, turn, scale), model.at(-Vector(grip)):
            builder(model)
        studio.realise(model, studio.plain_material)
        path = game / "items" / f"{name}.glb"
        bpy.ops.export_scene.gltf(filepath=str(path), export_texcoords=False, export_apply=True)
