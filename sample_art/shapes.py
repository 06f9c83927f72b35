"""A small modelling kit: rounded boxes, lathed forms, blobs and cords, gathered into named models.

Coordinates are Blender's: metres, +Z up, and the camera looks along +Y. Angles are in degrees.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

Point = Sequence[float]
Color = tuple[float, float, float]
Weights = Callable[[Any], dict[str, float]]
ZERO = (0.0, 0.0, 0.0)


def linear(color: str) -> Color:
    """Convert "#rrggbb" to linear light."""
    parts = (int(color[i : i + 2], 16) / 255 for i in (1, 3, 5))
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return r, g, b


def rotation(turn: Point) -> Any:
    return Euler([math.radians(a) for a in turn]).to_matrix().to_4x4()


def link(name: str, data: Any) -> Any:
    """Add an object to the current scene."""
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def mesh_object(name: str, points: Sequence[Point], faces: Sequence[Sequence[int]]) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    return link(name, mesh)


def new_file() -> None:
    """Start from an empty scene and a known random state."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    random.seed(7)


def sag(start: Point, end: Point, drop: float, steps: int = 14) -> list[Any]:
    """Points along a hanging line."""
    ts = (i / steps for i in range(steps + 1))
    return [Vector(start).lerp(Vector(end), t) - Vector((0, 0, 4 * drop * t * (1 - t))) for t in ts]


def polar(radius: float, degrees: float, z: float = 0.0) -> tuple[float, float, float]:
    return radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees)), z


@dataclass
class Piece:
    """One primitive, in world space."""

    points: list[Any]
    faces: list[list[int]]
    grain: list[Any]
    color: str
    finish: str
    solid: bool
    weights: Weights | None
    feature: str


class Model:
    """The pieces that make one prop or character.

    `solid`, `weights` and `feature`, which names a part of a face, are pen settings: they apply to the
    pieces added while they are set.
    A `coarse` model has no bevels and few sides, and serves as hidden geometry.
    """

    def __init__(self, name: str, coarse: bool = False) -> None:
        self.name = name
        self.coarse = coarse
        self.pieces: list[Piece] = []
        self.solid = True
        self.weights: Weights | None = None
        self.feature = ""
        self.matrix = Matrix()

    @contextmanager
    def at(self, place: Point, turn: Point = ZERO, scale: float | Point = 1.0) -> Iterator[None]:
        """Model in a local frame."""
        outer = self.matrix
        factors = (scale,) * 3 if isinstance(scale, int | float) else scale
        self.matrix = outer @ Matrix.Translation(place) @ rotation(turn) @ Matrix.Diagonal((*factors, 1))
        yield
        self.matrix = outer

    @contextmanager
    def detail(self) -> Iterator[None]:
        """Add pieces that are drawn but left out of the hidden geometry."""
        outer, self.solid = self.solid, False
        yield
        self.solid = outer

    def add(self, points: Sequence[Point], faces: list[list[int]], color: str, finish: str = "clay") -> None:
        local = [Vector(p) for p in points]
        extent = [max(p[i] for p in local) - min(p[i] for p in local) for i in range(3)]
        stretch = Vector([0.07 if i == extent.index(max(extent)) else 1.0 for i in range(3)])
        offset = Vector((random.random(), random.random(), random.random())) * 9
        grain = [p * stretch + offset for p in local]
        world = [self.matrix @ p for p in local]
        self.pieces.append(Piece(world, faces, grain, color, finish, self.solid, self.weights, self.feature))

    def loft(
        self, rings: Sequence[Sequence[Point]], color: str, finish: str = "clay", caps: bool = True
    ) -> None:
        """Skin a stack of anticlockwise rings of equal length."""
        n = len(rings[0])
        faces = [
            [r * n + i, r * n + (i + 1) % n, (r + 1) * n + (i + 1) % n, (r + 1) * n + i]
            for r in range(len(rings) - 1)
            for i in range(n)
        ]
        if caps:
            faces += [list(range(n))[::-1], [(len(rings) - 1) * n + i for i in range(n)]]
        self.add([p for ring in rings for p in ring], faces, color, finish)

    def box(
        self,
        place: Point,
        size: Point,
        color: str,
        finish: str = "wood",
        turn: Point = ZERO,
        bevel: float = 0.015,
    ) -> None:
        x, y, z = (s / 2 for s in size)
        b = 0.0 if self.coarse else min(bevel, 0.9 * min(x, y, z))
        arc = [0.0] if self.coarse else [0.0, math.pi / 4, math.pi / 2]
        levels = [(b * math.sin(a), -z + b - b * math.cos(a)) for a in arc]
        levels += [(r, -h) for r, h in reversed(levels)]
        rings = [
            [
                (
                    sx * (x - b) + max(r, b * 0.05) * math.cos(a + q * math.pi / 2),
                    sy * (y - b) + max(r, b * 0.05) * math.sin(a + q * math.pi / 2),
                    h,
                )
                for q, (sx, sy) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)])
                for a in arc
            ]
            for r, h in levels
        ]
        with self.at(place, turn):
            self.loft(rings, color, finish)

    def beam(self, start: Point, end: Point, section: Point, color: str) -> None:
        """A timber between two points; `section` is its width and height."""
        span = Vector(end) - Vector(start)
        turn = [math.degrees(a) for a in span.to_track_quat("X", "Z").to_euler()]
        self.box(Vector(start) + span / 2, (span.length, *section), color, turn=turn)

    def lathe(
        self,
        place: Point,
        profile: Sequence[Point],
        color: str,
        finish: str = "clay",
        turn: Point = ZERO,
        sides: int = 20,
        caps: bool = True,
    ) -> None:
        """Spin (radius, height) pairs, listed from the bottom, about Z."""
        n = min(sides, 12) if self.coarse else sides
        angles = [math.tau * (i + 0.5) / n for i in range(n)]
        rings = [[(r * math.cos(a), r * math.sin(a), h) for a in angles] for r, h in profile]
        with self.at(place, turn):
            self.loft(rings, color, finish, caps)

    def blob(
        self,
        place: Point,
        radii: float | Point,
        color: str,
        finish: str = "clay",
        turn: Point = ZERO,
        sides: int = 14,
    ) -> None:
        """An ellipsoid."""
        n = min(sides, 10) if self.coarse else sides
        rows = max(4, n * 2 // 3)
        angles = [math.pi * (i + 0.2) / (rows - 0.6) for i in range(rows)]
        with self.at(place, turn, radii):
            self.lathe(ZERO, [(math.sin(a), -math.cos(a)) for a in angles], color, finish, sides=n)

    def cord(
        self,
        path: Sequence[Point],
        radius: float | Sequence[float],
        color: str,
        finish: str = "clay",
        sides: int = 8,
    ) -> None:
        """A tube along a path, with one radius or one for each point."""
        points = [Vector(p) for p in path]
        radii = [radius] * len(points) if isinstance(radius, int | float) else radius
        n = min(sides, 6) if self.coarse else sides
        side = (points[1] - points[0]).orthogonal()
        rings = []
        for i, (p, r) in enumerate(zip(points, radii, strict=True)):
            along = (points[min(i + 1, len(points) - 1)] - points[max(i - 1, 0)]).normalized()
            side = (side - along * side.dot(along)).normalized()
            up = along.cross(side)
            angles = (math.tau * k / n for k in range(n))
            rings.append([p + (side * math.cos(a) + up * math.sin(a)) * r for a in angles])
        self.loft(rings, color, finish)

    def hoop(
        self,
        place: Point,
        radius: float,
        thickness: float,
        color: str,
        finish: str = "clay",
        turn: Point = ZERO,
        sides: int = 20,
    ) -> None:
        """A torus about Z."""
        n = 4 if self.coarse else 7
        angles = [math.tau * i / n + math.pi for i in range(n + 1)]
        profile = [(radius + thickness * math.cos(a), thickness * math.sin(a)) for a in angles]
        self.lathe(place, profile, color, finish, turn, sides, caps=False)

    def plate(
        self, place: Point, outline: Sequence[Point], depth: float, color: str, finish: str = "clay"
    ) -> None:
        """An outline in X and Z, raised towards -Y."""
        with self.at(place):
            self.loft([[(x, y, z) for x, z in outline] for y in (0.0, -depth)], color, finish)

    def lettering(self, place: Point, text: str, size: float, color: str) -> None:
        """Raised letters that face -Y."""
        curve = bpy.data.curves.new("text", "FONT")
        curve.body, curve.size, curve.extrude, curve.offset = text, size, 0.004, size * 0.022
        curve.align_x, curve.align_y, curve.space_character = "CENTER", "CENTER", 1.12
        obj = link("text", curve)
        mesh = obj.to_mesh()
        with self.at(place, (90, 0, 0)), self.detail():
            self.add([v.co.copy() for v in mesh.vertices], [list(f.vertices) for f in mesh.polygons], color)
        bpy.data.objects.remove(obj)


def join(name: str, pieces: Sequence[Piece]) -> Any:
    """Make one smooth-shaded object whose points and faces are in the order of `pieces`."""
    points: list[Any] = []
    faces: list[list[int]] = []
    for piece in pieces:
        faces += [[len(points) + i for i in face] for face in piece.faces]
        points += piece.points
    obj = mesh_object(name, points, faces)
    obj.data.shade_smooth()
    return obj
