"""The map from Blender's world to the set's, which is in metres and has +Y up.

A camera with a negative scale takes a mirrored picture, which the engine's cameras cannot. But a
mirrored camera sees the world as a plain one sees the mirrored world, so the set is mirrored.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

from mathutils import Matrix

from .lens import Shot

Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")
MIRROR = Matrix.Diagonal((-1, 1, 1, 1))


@dataclass(frozen=True)
class Space:
    metres_per_unit: float
    is_mirrored: bool

    @property
    def matrix(self) -> Any:
        turn = Y_UP @ MIRROR if self.is_mirrored else Y_UP
        return Matrix.Scale(self.metres_per_unit, 4) @ turn


def read_space(scene: Any, shots: list[Shot]) -> Space:
    units = scene.unit_settings
    mirrored = [shot.pose.is_negative for shot in shots if not shot.is_closeup]
    return Space(
        metres_per_unit=1.0 if units.system == "NONE" else units.scale_length,
        is_mirrored=bool(mirrored) and all(mirrored),
    )


def fitted(shot: Shot, space: Space) -> Shot:
    """One set serves every shot, so a camera that is the only kind to mirror has to stop."""
    if shot.is_closeup or shot.pose.is_negative == space.is_mirrored:
        return shot
    shift = (-shot.shift[0], shot.shift[1])
    return replace(shot, pose=shot.pose @ MIRROR, shift=shift, is_flipped=True)
