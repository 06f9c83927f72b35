"""The cottage door, which opens, as the garden and the kitchen each see it."""

import math
from typing import Any

from mathutils import Vector

import machines
import stage
import tower
from buildings import BRASS
from shapes import Model, Point, rotation

BLUES = ["#3c78b4", "#3670a8", "#4884bc"]


def _open(share: float) -> Any:
    """It waits a moment, for whoever opens it to step aside."""
    return machines.spin((0, 0, -82))(machines.smooth((share - 0.4) / 0.6))


def _lift_ring(share: float) -> Any:
    """It is twisted up and let go, and is still swinging when whoever did that has stepped aside."""
    since = max(0.0, share - 0.3) / 0.7
    swing = machines.smooth(share / 0.12) * math.cos(3.5 * math.pi * since) * (1 - since)
    return rotation((0, 75 * swing, 0))


def add(place: Point, hotspot: str, beyond: str, has_lock: bool) -> None:
    """`place` is the middle of its sill, and `beyond` the colour of what it opens on."""

    def frame(m: Model) -> None:
        with m.at(place), m.detail():
            tower.doorway(m, beyond)
            m.box((0, -0.32, 0.005), (0.72, 0.38, 0.016), "#d0b070", "cloth")

    def leaf(m: Model) -> None:
        with m.at((place[0], place[1] - 0.035, place[2])):
            tower.door_leaf(m, BLUES)
            m.blob((0.32, -0.05, 0.725), 0.018, BRASS, "metal", sides=8)
            if has_lock:
                m.box((0.14, -0.055, 0.72), (0.18, 0.04, 0.42), BRASS, "metal")
                for z in (-0.12, 0, 0.12):
                    m.blob((0.14, -0.075, 0.72 + z), (0.05, 0.015, 0.05), "#24466c")

    stage.put(frame, hotspot, name="door")
    hinge = (place[0] - 0.41, place[1] - 0.07, place[2])
    staple = Vector(place) + Vector((0.32, -0.09, 0.725))

    def ring(m: Model) -> None:
        m.hoop(staple + Vector((0, -0.008, -0.045)), 0.045, 0.011, BRASS, "metal", (80, 0, 0))

    planks, handle = machines.part("leaf", "planks", leaf, hinge), machines.part("leaf", "ring", ring, staple)
    handle.parent, handle.location = planks, staple - Vector(hinge)
    machines.clip("open", 1.3, {planks: _open, handle: _lift_ring})
