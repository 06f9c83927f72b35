"""The cottage door, which opens towards the garden, as the garden and the kitchen each see it."""

from typing import Any

from mathutils import Vector

import machines
import stage
import tower
from buildings import BRASS
from shapes import Model, Point

BLUES = ["#3c78b4", "#3670a8", "#4884bc"]
# Half the opening's width, and the height at which its arch begins.
HALF, SPRING = 0.42, 1.2
# From the middle of the sill on the garden's side: the hinge, and the ring's staple.
HINGE, STAPLE = (-0.41, -0.07, 0.0), (0.32, -0.09, 0.725)
SECONDS, DEGREES = 0.9, 82


def swing(seconds: float) -> float:
    """How many degrees the door has opened."""
    return DEGREES * machines.smooth(seconds / SECONDS)


def _mat(m: Model) -> None:
    m.box((0, -0.32, 0.005), (0.72, 0.38, 0.016), "#d0b070", "cloth")


def _add_leaf(place: Point, side: int) -> None:
    """`side` is 1 from the garden, which sees the lock, and -1 from the kitchen."""
    hinge, staple = (Vector(place) + Vector((side * x, y, z)) for x, y, z in (HINGE, STAPLE))

    def leaf(m: Model) -> None:
        with m.at((place[0], place[1] - 0.035, place[2]), scale=(side, 1, 1)):
            tower.door_leaf(m, BLUES)
            if side > 0:
                m.box((0.14, -0.055, 0.72), (0.18, 0.04, 0.42), BRASS, "metal")
                for z in (-0.12, 0, 0.12):
                    m.blob((0.14, -0.075, 0.72 + z), (0.05, 0.015, 0.05), "#24466c")
        if side < 0:
            # Mirroring has turned every face inside out.
            for face in (face for piece in m.pieces for face in piece.faces):
                face.reverse()
        m.blob(staple, 0.018, BRASS, "metal", sides=8)
        m.hoop(staple + Vector((0, -0.008, -0.045)), 0.045, 0.011, BRASS, "metal", (80, 0, 0))

    def open_it(share: float) -> Any:
        return machines.spin((0, 0, -1))(swing(share * SECONDS))

    machines.clip("open", SECONDS, {machines.part("leaf", "planks", leaf, hinge): open_it})


def add_outside(place: Point) -> None:
    """`place` is the middle of its sill."""

    def frame(m: Model) -> None:
        with m.at(place), m.detail():
            tower.doorway(m, "#f0a850")
            _mat(m)

    stage.put(frame, "Cottage door", name="door")
    _add_leaf(place, 1)


def add_inside(place: Point) -> None:
    """The night behind it stands far enough back for the leaf to swing."""

    def frame(m: Model) -> None:
        with m.at(place), m.detail():
            tower.doorway(m, "")
            _mat(m)
            m.box((-0.2, 1.3, 0.8), (1.6, 0.02, 1.8), "#222e60", "sky")
            m.box((-0.2, 0.7, -0.03), (1.6, 1.2, 0.04), "#222e60", "sky")

    stage.put(frame, "Out to the garden", name="door")
    _add_leaf(place, -1)
