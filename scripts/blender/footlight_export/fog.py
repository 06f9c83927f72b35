"""Measures the fog between a camera and the actors, and fits the engine's formula to it.

Fog may come from the world, from boxes or from simulated smoke, and its colour from any light. So
it is rendered: a black card shows what the fog adds, and a glowing one what it lets through.
"""

import math
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix, Vector

from . import materials, rendering
from .emission import LUMINANCE
from .lens import Shot
from .meshes import Array, Mesh, new_data
from .places import CHEST
from .rays import Target
from .space import Space

# How many places are measured, and among how many they are chosen.
CARDS, MAX_TRIES = 4, 400
SIZE, SAMPLES = (8, 8), 64
# The width of the view in metres, and the radiance of a glowing card.
WIDTH, GLOW = 0.1, 1.0
# Fog that takes less of the light than this is left out. A card of which less shows is hidden.
FAINTEST = 0.01


@dataclass(frozen=True)
class Fog:
    # Of fog that is infinitely thick.
    radiance: Array
    density: float
    start: float


def _sight_lines(shot: Shot, space: Space, places: Array, walls: Target) -> list[Array]:
    """From the camera to some places that it sees, from the nearest to the furthest. They are in
    the set's space.
    """
    pose = np.array(space.matrix @ shot.pose)
    points = places[:: 1 + len(places) // MAX_TRIES] + CHEST
    local = (points - pose[:3, 3]) @ np.linalg.inv(pose[:3, :3]).T
    lens, lines = shot.lens, []
    for point, (x, y, z) in zip(points, local, strict=True):
        half_height = lens.half_height * (-z if lens.is_perspective else 1)
        half_width = half_height * shot.size[0] / shot.size[1]
        is_in_view = (
            lens.near < -z
            and abs(x - 2 * shot.shift[0] * half_width) < half_width
            and abs(y - 2 * shot.shift[1] * half_height) < half_height
        )
        eye = pose[:3, 3] if lens.is_perspective else point - pose[:3, 2] * z
        if is_in_view and not walls.is_between(eye, point):
            lines.append(np.array([eye, point]))
    lines.sort(key=lambda line: float(np.linalg.norm(line[1] - line[0])))
    chosen = np.unique(np.linspace(0, len(lines) - 1, CARDS).round().astype(int))
    return [lines[index] for index in chosen] if lines else []


def _look_along(shot: Shot, space: Space, lines: list[Array]) -> Array:
    """For each line, the radiance in front of a black card at its end, and of a glowing one."""
    width = WIDTH / space.metres_per_unit
    corners = np.array([(-2, -1, 0), (2, -1, 0), (0, 3, 0)]) * width
    data = new_data(Mesh(corners, np.array([(0, 1, 2)]), np.zeros(1, int)))
    data.materials.append(materials.new_object_color_material())
    card = rendering.add_camera_only_object(data)

    found = []
    with rendering.own_camera(shot) as view:
        lens = view.camera.data
        lens.type, lens.ortho_scale, lens.clip_start = "ORTHO", width, width / 10
        for line in lines:
            eye, point = (space.matrix.inverted() @ Vector(end) for end in line)
            turn = (eye - point).to_track_quat("Z", "Y")
            view.camera.matrix_world = Matrix.LocRotScale(eye, turn, None)
            card.matrix_world = Matrix.LocRotScale(point, turn, None)
            lens.clip_end = 2 * (eye - point).length
            for level in (0, GLOW):
                card.color = (level, level, level, 1)
                found.append(rendering.render(view, SIZE)[..., :3].mean(axis=(0, 1)))
    bpy.data.objects.remove(card)
    return np.array(found).reshape(-1, 2, 3)


def _fit(distances: Array, thicknesses: Array) -> tuple[float, float]:
    """The density and the start."""
    if np.ptp(distances) > 0.5:
        density, at_camera = np.polyfit(distances, thicknesses, 1)
        if density > 0 and at_camera < 0:
            return float(density), float(-at_camera / density)
    return float(thicknesses @ distances / (distances @ distances)), 0.0


def measure_fog(shot: Shot, space: Space, places: Array, walls: Target) -> Fog | None:
    """The scene must be arranged as for the background. It changes the render settings."""
    lines = _sight_lines(shot, space, places, walls)
    if not lines:
        return None
    rendering.use_plain_cycles(SAMPLES)
    rendering.use_radiance_format()
    seen = _look_along(shot, space, lines)
    kept = (seen[:, 1] - seen[:, 0]) @ LUMINANCE / GLOW
    shows = kept > FAINTEST
    if not shows.any() or kept[shows].min() > 1 - FAINTEST:
        return None

    kept = np.minimum(kept[shows], 1)
    distances = np.array([math.dist(*line) for line in lines])[shows]
    return Fog(seen[shows, 0].sum(axis=0) / (1 - kept).sum(), *_fit(distances, -np.log(kept)))
