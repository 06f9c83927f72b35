"""The bay between the quay and Gannet Rock, which the ferry crosses in a shower."""

import math
from random import uniform
from typing import Any

from mathutils import Matrix, Vector

import ferry
import machines
import seascape
import stage
import studio
import title
from shapes import Model, Point, rotation

START, HEADING = (-1.9, -2.9, 0.0), 12
SECONDS, METRES = 16.0, 2.7
SKY = [
    (-1, "#f8b088"),
    (0.15, "#f09c84"),
    (0.9, "#b0709c"),
    (2.2, "#5c5494"),
    (4.5, "#34386c"),
    (12, "#303868"),
]


def distance(m: Model) -> None:
    seascape.far_town(m, (-10.5, 14.7, 0), 3.2, "#5c4880")
    for x, z, size in ((-9, 4.2, 2.6), (-3, 5.6, 3.2), (2.2, 3.4, 2.0), (9.5, 5.2, 3.4), (11, 2.2, 1.4)):
        seascape.cloud(m, (x, 14.7, z), size, "#686098", "#4c4880")


def rock(m: Model) -> None:
    with m.at((3.6, 5.5, 0), scale=1.15):
        title.rock(m)


def _aboard(point: Point) -> Point:
    return tuple(Vector(START) + rotation((0, 0, HEADING)) @ Vector(point))


def _boat(m: Model) -> None:
    with m.at(START, (0, 0, HEADING)):
        # The lifebuoy hangs well ahead of Wren, under whom it would pass for her legs.
        ferry.boat(m, tiller=(-0.96, -0.5, 0.76), buoy=(0.78, -0.53, 0.34))


def _wake(m: Model) -> None:
    """Foam, and the hull's colours broken up on the swell, all just above the water's crests."""
    with m.at(Vector(START) + Vector((0, 0, 0.03)), (0, 0, HEADING)):
        for i in range(26):
            astern = i / 25
            for side in (-1, 1):
                beam = 0.62 * min(1.0, astern * 4) ** 0.6 + 0.5 * astern**2 + uniform(-0.05, 0.05)
                size = uniform(0.7, 1.2) * (1.1 - astern)
                place = (1.15 - 4.2 * astern, side * beam, 0)
                m.blob(place, (0.26 * size, 0.08 * size, 0.035 * size), "#e4ecff", sides=6)
        for i in range(10):
            size = 1 - i / 12
            m.blob((-1.25 - i * 0.2, uniform(-0.2, 0.2), 0), (0.16 * size, 0.09, 0.02), "#c0d0f4", sides=6)
        for row in range(9):
            color = "#c4b8bc" if row < 6 else "#b04838"
            for _ in range(5 - row // 4):
                place = (uniform(-0.9, 0.9) + row * 0.01, -0.78 - row * 0.14 + uniform(-0.04, 0.04), 0)
                m.blob(place, (uniform(0.14, 0.34), 0.03, 0.004), color, turn=(0, 0, -HEADING), sides=6)


def _drift(share: float) -> Any:
    """The wake keeps up with the boat, and swells a little as she dips."""
    ahead = rotation((0, 0, HEADING)) @ Vector((METRES * share, 0, 0))
    return Matrix.Translation(ahead) @ Matrix.Scale(1 + 0.07 * math.sin(math.tau * share * 10), 4, (0, 1, 0))


def _sail(share: float) -> Any:
    """Ahead, rising and rolling on the swell."""
    swell = math.tau * share * 5
    ahead = rotation((0, 0, HEADING)) @ Vector((METRES * share, 0, 0.02 * (1 - math.cos(swell))))
    return Matrix.Translation(ahead) @ rotation((2.5 * math.sin(swell * 0.8), 2 * math.sin(swell), 0))


def assemble() -> None:
    stage.begin()
    studio.sun((-0.45, -0.8, 0.32), (1.0, 0.62, 0.45), 2.2, softness=6)
    studio.skylight((0.17, 0.2, 0.44))
    studio.camera("main", (0, -10, 1.55), (0, 2, 1.6), 33, f_stop=4.0)
    seascape.water(0.0, -7.0, 15.0, ("#103858", "#2c4c80"))
    seascape.sky(15.0, SKY)
    stage.backdrop(distance)
    stage.backdrop(rock)
    hull, wake = machines.part("ferry", "hull", _boat, START), machines.part("wake", "foam", _wake, START)
    machines.clip("across", SECONDS, {hull: _sail, wake: _drift})
    stage.area("ferry.walk", [_aboard(each) for each in stage.rectangle(-1.15, -0.5, 0.6, 0.5, ferry.BOARDS)])
    stage.marks(
        start=(_aboard(ferry.BOW), _aboard((1.6, -2, 0))),
        helm=(_aboard(ferry.HELM), _aboard((1.2, -1.7, 0))),
    )
