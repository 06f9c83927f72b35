"""The items as models for a hand. Each is upright and points to -Y, with its grip at the origin."""

from pathlib import Path

import bpy
from mathutils import Vector

import hearth
import items
import layout
import props
import studio
from actions import POUR_TILT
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


def _pouring(m: Model) -> None:
    """The kettle, with a stream that falls plumb once it is tipped."""
    hearth.copper_kettle(m)
    with m.at((-0.23, 0, 0.2), (0, POUR_TILT, 0)):
        stream = [
            (0.004, 0, 0),
            (-0.014, 0, -0.008),
            (-0.027, 0, -0.04),
            (-0.035, 0, -0.1),
            (-0.038, 0, -0.2),
        ]
        m.cord(stream, [0.011, 0.012, 0.011, 0.009, 0.007], "#70300e", "china")


# Item: its model, the point of that which is in the palm, and its turn and scale.
HELD: dict[str, tuple[Builder, Point, Point, float]] = {
    "oil": (props.can, Vector(layout.CAN) + Vector((-0.18, 0, 0.16)), (0, 12, -90), 0.72),
    "matches": (props.matches, (-0.06, 0, -0.05), (0, -25, -90), 0.62),
    "boathook": (items.boathook, (0, 0, 0.4), (0, 0, -90), 1.0),
    "herring": (items.herring, (0, 0, 0.33), (0, -25, -60), 0.9),
    "crank": (items.crank, (0.15, 0, 0.26), (0, 0, 60), 0.85),
    "driftwood": (items.driftwood, (-0.1, 0, 0.08), (0, 0, -60), 0.6),
    "concertina": (items.concertina, (-0.22, 0, 0.13), ZERO, 0.66),
    "cosy": (items.cosy, (0, 0.03, 0.25), ZERO, 0.8),
    "jar": (items.jar, (0, 0.13, 0.14), ZERO, 0.7),
    "candle": (items.candle, (0.1, 0, 0.02), (0, 0, 90), 1.0),
    "storm_jar": (items.storm_jar, (0, 0.02, 0.4), ZERO, 0.7),
    "flame": (items.flame, (0, 0, 0.4), ZERO, 0.72),
    "lantern_on_hook": (_lantern_on_hook, ZERO, (0, 0, -90), 1.0),
    "spark": (_spark, ZERO, ZERO, 1.0),
    "cake": (items.cake, (-0.06, 0.08, -0.02), ZERO, 0.85),
    "tea": (items.tea, (0.11, 0, 0.07), (0, 0, 130), 0.75),
    "kettle": (hearth.copper_kettle, (0, 0, 0.31), (0, 0, 180), 0.95),
    "kettle_pouring": (_pouring, (0, 0, 0.31), (0, 0, 180), 0.95),
    # On its back, it is upright in a left hand that is held out.
    "mug_to_fill": (items.tea, (0.11, 0, 0.07), (90, 0, 0), 0.75),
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
