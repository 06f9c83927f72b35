"""A light of Blender's as glTF describes it."""

import math
from dataclasses import dataclass
from typing import Any

from .tags import plain_name

LUMENS_PER_WATT = 683.0


@dataclass(frozen=True)
class Light:
    name: str
    matrix: Any
    # Its entry in a glTF file, if Blender's unit is a metre.
    entry: dict[str, Any]

    def scaled_entry(self, metres_per_unit: float) -> dict[str, Any]:
        """Cycles ignores the unit, so a lamp that is brought nearer must be made weaker."""
        if self.entry["type"] == "directional":
            return self.entry
        return self.entry | {"intensity": self.entry["intensity"] * metres_per_unit**2}


def _entry(data: Any) -> dict[str, Any]:
    lumens = data.energy * 2**data.exposure * LUMENS_PER_WATT
    light: dict[str, object] = {"color": [min(1.0, channel) for channel in data.color]}
    if data.type == "SUN":
        return light | {"type": "directional", "intensity": lumens}
    if data.type == "POINT":
        return light | {"type": "point", "intensity": lumens / (4 * math.pi)}
    # An area light is as bright straight ahead as a point light of four times its power.
    is_spot = data.type == "SPOT"
    outer, blend = (data.spot_size / 2, data.spot_blend) if is_spot else (math.pi / 2, 1.0)
    cone = {"innerConeAngle": outer * (1 - max(blend, 0.01)), "outerConeAngle": outer}
    return light | {
        "type": "spot",
        "intensity": lumens / math.pi / (4 if is_spot else 1),
        "spot": cone,
    }


def read_light(obj: Any, matrix: Any) -> Light:
    return Light(plain_name(obj), matrix.copy(), _entry(obj.data))
