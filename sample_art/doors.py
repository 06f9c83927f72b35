"""The cottage door, which opens, as the garden and the kitchen each see it."""

from typing import Any

import machines
import stage
import tower
from buildings import BRASS
from shapes import Model, Point

BLUES = ["#3c78b4", "#3670a8", "#4884bc"]


def _open(share: float) -> Any:
    """It waits a moment, for whoever opens it to step aside."""
    return machines.spin((0, 0, -82))(machines.smooth((share - 0.4) / 0.6))


def add(place: Point, hotspot: str, beyond: str, has_lock: bool) -> None:
    """`place` is the middle of its sill, and `beyond` the colour of what it opens on."""

    def frame(m: Model) -> None:
        with m.at(place), m.detail():
            tower.doorway(m, beyond)
            m.box((0, -0.32, 0.005), (0.72, 0.38, 0.016), "#d0b070", "cloth")

    def leaf(m: Model) -> None:
        with m.at((place[0], place[1] - 0.035, place[2])):
            tower.door_leaf(m, BLUES)
            m.hoop((0.32, -0.06, 0.68), 0.045, 0.011, BRASS, "metal", (80, 0, 0))
            if has_lock:
                m.box((0.14, -0.055, 0.72), (0.18, 0.04, 0.42), BRASS, "metal")
                for z in (-0.12, 0, 0.12):
                    m.blob((0.14, -0.075, 0.72 + z), (0.05, 0.015, 0.05), "#24466c")

    stage.put(frame, hotspot, name="door")
    hinge = (place[0] - 0.41, place[1] - 0.07, place[2])
    machines.clip("open", 1.3, {machines.part("leaf", "planks", leaf, hinge): _open})
