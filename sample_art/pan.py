"""The pan for the clockwork's weight, which sinks with a load and is wound up again."""

from random import choice, uniform
from typing import Any

from mathutils import Matrix

import items
import machines
import stage
import tower
from buildings import BRASS, TIMBER
from clips import CRANK_SECONDS
from kit import ROPE
from shapes import Model, polar

HOOK = (1.4, 1.35, 0.98)
# The heights of the pulley and of the knot, and how far a load takes the pan down.
PULLEY, KNOT, DROP = 2.27, HOOK[2] + 0.45, 0.7


def sling(m: Model) -> None:
    x, y, _ = HOOK
    with m.detail():
        davit = [(1.8, 1.45, 1.5), (1.8, 1.45, 2.1), (1.7, 1.42, PULLEY), (x + 0.1, y, 2.3)]
        m.cord(davit, 0.03, tower.GREEN, "metal")
        m.hoop((x + 0.1, y - 0.04, PULLEY), 0.1, 0.025, BRASS, "metal", (90, 0, 0))


def hole(m: Model) -> None:
    """Where the old weight went."""
    with m.at((HOOK[0], HOOK[1] - 0.08, 0)), m.detail():
        rim = [polar(uniform(0.3, 0.42), angle, 0.004) for angle in range(0, 360, 20)]
        m.add(rim, [list(range(len(rim)))], "#120e1e", "sky")
        for angle in range(10, 360, 36):
            turn = (0, uniform(10, 40), angle + uniform(-20, 20))
            m.box(polar(0.38, angle, 0.03), (uniform(0.12, 0.2), 0.05, 0.02), choice(TIMBER), turn=turn)


def _rope(m: Model) -> None:
    m.cord([(*HOOK[:2], PULLEY), (*HOOK[:2], KNOT)], 0.013, ROPE)


def _bight(m: Model) -> None:
    """The rope's way over the pulley and down to the clockwork."""
    x, y, _ = HOOK
    over = [
        (x + 0.115 + dx, y - 0.04, PULLEY + dz) for dx, dz, _ in (polar(0.125, a) for a in range(170, 0, -20))
    ]
    m.cord([(x, y, PULLEY - 0.08), *over, (x + 0.33, y + 0.02, 1.57)], 0.013, ROPE)


def _dish(m: Model) -> None:
    x, y, z = HOOK
    m.lathe((x, y, z - 0.2), [(0.12, -0.04), (0.24, 0), (0.25, 0.015)], BRASS, "metal")
    for angle in (0, 90, 180):
        dx, dy, _ = polar(0.24, angle)
        m.cord([(x, y, KNOT), (x + dx, y + dy, z - 0.19)], 0.008, ROPE)


def _cake(m: Model) -> None:
    with m.at((HOOK[0], HOOK[1], HOOK[2] - 0.185)):
        items.cake(m)


def add() -> None:
    stage.put(sling, "Weight pan", grow=22)
    stage.put(hole, shades=False)
    stage.click_box("sling", "Weight pan", (HOOK[0], HOOK[1], 0.75), (0.5, 0.02, 1.4))
    rope = machines.part("dish", "rope", _rope, (*HOOK[:2], PULLEY))
    machines.part("dish", "bight", _bight)
    loads = [machines.part("dish", "pan", _dish, HOOK), machines.part("weight", "cake", _cake, HOOK)]

    def clip(name: str, seconds: float, depth: machines.Motion) -> None:
        def hang(share: float) -> Any:
            return Matrix.Translation((0, 0, -DROP * depth(share)))

        def stretch(share: float) -> Any:
            return Matrix.Scale(1 + DROP * depth(share) / (PULLEY - KNOT), 4, (0, 0, 1))

        machines.clip(name, seconds, dict.fromkeys(loads, hang) | {rope: stretch})

    clip("sunk", 0.75, lambda share: share**2)
    clip("wound", CRANK_SECONDS, lambda share: 1 - share)
