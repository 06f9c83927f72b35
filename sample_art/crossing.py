"""The bay between the quay and Gannet Rock, which the ferry crosses in a shower."""

import math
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
        ferry.boat(m)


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
    machines.clip("across", SECONDS, {machines.part("ferry", "hull", _boat, START): _sail})
    stage.area("ferry.walk", [_aboard(each) for each in stage.rectangle(-1.15, -0.5, 0.6, 0.5, ferry.BOARDS)])
    stage.marks(
        start=(_aboard(ferry.BOW), _aboard((1.6, -2, 0))),
        helm=(_aboard(ferry.HELM), _aboard((1.2, -1.7, 0))),
    )
