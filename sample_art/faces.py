"""The expressions: how each moves the brows, the eyes and the mouth of a face."""

from dataclasses import dataclass
from typing import Any

from mathutils import Vector

from figures import FACE


@dataclass(frozen=True)
class Expression:
    """Lengths are metres at Wren's size. `eyes` and `mouth` multiply their height and width."""

    inner_brow: float
    outer_brow: float
    eyes: float
    smile: float
    mouth: float
    gape: float

    def move(self, feature: str, point: Any) -> Any:
        across = abs(point.x)
        if feature == "brow":
            share = (across - 0.036) / 0.064
            lift = self.inner_brow + (self.outer_brow - self.inner_brow) * share
            return Vector((0, min(lift, 0) * 0.5, lift))
        if feature == "eye":
            return Vector((0, 0, (point.z - FACE - 0.02) * (self.eyes - 1)))
        if feature == "moustache":
            return Vector((0, 0, self.smile * (across / 0.1) ** 2 * 1.3))
        corner = (across / 0.04) ** 2
        is_lower_lip = point.z < FACE - 0.079 + 0.013 * corner
        lift = self.smile * corner - self.gape * (1 - corner) * is_lower_lip
        return Vector((point.x * (self.mouth - 1), -0.002 - 0.004 * corner, lift))


EXPRESSIONS = {
    "glad": Expression(0.01, 0.006, eyes=0.72, smile=0.005, mouth=1.25, gape=0.016),
    "worried": Expression(0.018, -0.008, eyes=1.05, smile=-0.02, mouth=0.75, gape=0.0),
    "surprised": Expression(0.02, 0.016, eyes=1.22, smile=-0.014, mouth=0.55, gape=0.018),
    "stern": Expression(-0.014, 0.008, eyes=0.7, smile=-0.015, mouth=0.85, gape=0.0),
}
