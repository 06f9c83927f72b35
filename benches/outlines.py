"""Walk areas that are hard on a search for routes, as closed outlines of about a given number of
edges.
"""

import math
import random
from collections.abc import Callable
from pathlib import Path

Point = tuple[float, float]
Loop = list[Point]


def square(x: float, z: float, side: float, turn: float = 0) -> Loop:
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return [
        (x + a, z + b) for a, b in turned([(u * side / 2, v * side / 2) for u, v in corners], turn)
    ]


def turned(loop: Loop, turn: float) -> Loop:
    cos, sin = math.cos(turn), math.sin(turn)
    return [(x * cos - z * sin, x * sin + z * cos) for x, z in loop]


def pillars(edges: int) -> list[Loop]:
    """Rows of square pillars: very many routes are nearly as short as the shortest."""
    count = round(math.sqrt(edges / 4))
    hall = square(1.5 * (count - 1), 1.5 * (count - 1), 3 * count + 1)
    return [hall] + [square(3 * x, 3 * z, 1.5) for x in range(count) for z in range(count)]


def forest(edges: int) -> list[Loop]:
    """Thin posts, scattered: each corner sees hundreds of others."""
    count, dice = round(math.sqrt(edges / 4)), random.Random(0)
    hall = square(1.5 * (count - 1), 1.5 * (count - 1), 3 * count + 1)
    return [hall] + [
        square(
            3 * x + dice.uniform(-1, 1), 3 * z + dice.uniform(-1, 1), 0.3, dice.random() * math.pi
        )
        for x in range(count)
        for z in range(count)
    ]


def maze(edges: int) -> list[Loop]:
    """One way between any two places, which the straight line says nothing about."""
    count, dice = round(math.sqrt(edges / 1.4)), random.Random(0)
    tiles, trail = {(0, 0)}, [(0, 0)]
    while trail:
        x, z = trail[-1]
        ways = [(x + 2, z), (x - 2, z), (x, z + 2), (x, z - 2)]
        if fresh := [
            way for way in ways if way not in tiles and 0 <= min(way) <= max(way) < 2 * count
        ]:
            trail.append(dice.choice(fresh))
            tiles |= {trail[-1], ((x + trail[-1][0]) // 2, (z + trail[-1][1]) // 2)}
        else:
            trail.pop()
    following: dict[Point, Point] = {}
    for x, z in tiles:
        corners = [(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)]
        for side, beyond in enumerate([(x, z - 1), (x + 1, z), (x, z + 1), (x - 1, z)]):
            if beyond not in tiles:
                following[corners[side]] = corners[(side + 1) % 4]
    loop: Loop = [(0, 0)]
    while following[loop[-1]] != loop[0]:
        loop.append(following[loop[-1]])
    triples = zip(loop[-1:] + loop[:-1], loop, loop[1:] + loop[:1], strict=True)
    return [
        [here for before, here, after in triples if before[0] != after[0] and before[1] != after[1]]
    ]


def comb(edges: int, sag: float = 0) -> list[Loop]:
    """Bays off one gallery, lying askew. The tips of its teeth are in line but for rounding."""
    count = edges // 4
    loop: Loop = [(count, 3), (0, 3)]
    for bay in range(count):
        tip = -sag * math.sin(math.pi * bay / count)
        loop += [(bay, tip - 4), (bay + 0.8, tip - 4), (bay + 0.8, tip), (bay + 1, tip)]
    return [turned([(x - count / 2, z) for x, z in loop], 0.3)]


def bowed_comb(edges: int) -> list[Loop]:
    """Every tip sees every other, and all lie close to the way."""
    return comb(edges, sag=edges / 500)


def gear(edges: int) -> list[Loop]:
    """Bays all round one wide floor."""
    count = edges // 2
    radii = [count / 4, count / 4 + 4]
    return [[turned([(radii[n % 2], 0)], math.pi * n / count)[0] for n in range(2 * count)]]


def spiral(edges: int) -> list[Loop]:
    """One corridor, along which a route bends at every corner of the inner wall."""
    count = edges // 2
    angles = [math.sqrt(40 + 2.5 * n) for n in range(count)]
    inner, outer = (
        [turned([(angle / math.pi + out, 0)], angle)[0] for angle in angles] for out in (0, 1.5)
    )
    return [inner + outer[::-1]]


def moat(edges: int) -> list[Loop]:
    """Two halls of pillars with a gap between that is too narrow for an actor: half the routes
    fail.
    """
    hall, *rest = pillars(edges)
    (left, near), _, (right, far), _ = hall
    x = 3 * round((left + right) / 6) + 1.5
    wall = [
        (x - 0.1, near + 0.3),
        (x + 0.1, near + 0.3),
        (x + 0.1, far - 0.3),
        (x - 0.1, far - 0.3),
    ]
    return [hall, wall, *rest]


SHAPES: list[Callable[[int], list[Loop]]] = [
    pillars,
    forest,
    maze,
    comb,
    bowed_comb,
    gear,
    spiral,
    moat,
]


def write_obj(loops: list[Loop], file: Path) -> None:
    lines, first = [], 1
    for loop in loops:
        lines += [f"v {x:.6f} 0 {z:.6f}" for x, z in loop]
        lines += [f"l {first + n} {first + (n + 1) % len(loop)}" for n in range(len(loop))]
        first += len(loop)
    file.write_text("\n".join(lines) + "\n")
