"""Cuts a triangle roughly to the holes that its texture makes, so that it casts about the right
shade.

The evidence is where rays met it, and whether each went through. A triangle with both kinds is
halved across its longest side, and so on, so the pieces are small only along the holes' edges.
"""

import numpy as np

from .meshes import Array

# With fewer rays than this, nothing more can be learnt of a piece.
FEWEST_RAYS = 4


def opaque_pieces(triangle: Array, points: Array, went_on: Array, finest: float) -> list[Array]:
    """A piece whose sides are shorter than `finest` goes by the majority of its rays."""
    through = int(went_on.sum())
    whole = [triangle] if 2 * through <= len(went_on) else []
    if through in (0, len(went_on)) or len(went_on) < FEWEST_RAYS:
        return whole
    sides = np.linalg.norm(triangle[[1, 2, 0]] - triangle, axis=1)
    if sides.max() <= finest:
        return whole

    first, second, apex = np.roll(triangle, -int(sides.argmax()), axis=0)
    middle = (first + second) / 2
    # In the triangle's plane, at right angles to the cut, and towards `second`.
    cut, base = apex - middle, second - middle
    is_second = (points - middle) @ (base * (cut @ cut) - cut * (base @ cut)) > 0

    halves = (np.array([first, middle, apex]), np.array([middle, second, apex]))
    pieces: list[Array] = []
    for half, is_inside in zip(halves, (~is_second, is_second), strict=True):
        if is_inside.any():
            pieces += opaque_pieces(half, points[is_inside], went_on[is_inside], finest)
        elif whole:
            pieces.append(half)
    is_uncut = len(pieces) == 2 and pieces[0] is halves[0] and pieces[1] is halves[1]
    return [triangle] if is_uncut else pieces
