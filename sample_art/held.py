"""The items as models for a hand. Each is upright and points to -Y, with its grip at the origin."""

from pathlib import Path

import bpy
from mathutils import Vector

import items
import layout
import props
import studio
from shapes import ZERO, Model, Point, new_file
from stage import Builder


def _spark(m: Model) -> None:
    flame = [(0.012, -0.03), (0.045, 0.01), (0.04, 0.06), (0.018, 0.12), (0.002, 0.18)]
    m.lathe(ZERO, flame, "#ffb030", "glow")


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
    "spark": (_spark, ZERO, ZERO, 1.0),
    "cake": (items.cake, (-0.06, 0.08, -0.02), ZERO, 0.85),
    "tea": (items.tea, (0.11, 0, 0.07), (0, 0, 130), 0.75),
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
