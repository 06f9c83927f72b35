"""The four signs on the keeper's lock, three of which are patches on the ferry's sail."""

import math

Outline = list[tuple[float, float]]


def _arc(x: float, radius: float, start: float, end: float, squash: float = 1.0) -> Outline:
    angles = (math.radians(start + (end - start) * i / 16) for i in range(17))
    return [(x + radius * math.cos(a), squash * radius * math.sin(a)) for a in angles]


_HALF_BELL = [
    (0.16, -0.85),
    (0.2, -0.62),
    (0.85, -0.62),
    (0.6, -0.3),
    (0.48, 0.4),
    (0.3, 0.7),
    (0.1, 0.78),
    (0.1, 0.95),
]

# Each is anticlockwise, and fits a circle of radius 1.
OUTLINES: dict[str, Outline] = {
    "bell": _HALF_BELL + [(-x, y) for x, y in reversed(_HALF_BELL)],
    "fish": [*_arc(-0.3, 0.7, 18, 342, 0.66), (0.92, -0.5), (0.76, 0), (0.92, 0.5)],
    "moon": _arc(0.1, 0.92, 55, 305) + _arc(0.55, 0.74, 270, 90),
    "star": [
        (
            -math.sin(i * math.pi / 5) * (0.44 if i % 2 else 1),
            math.cos(i * math.pi / 5) * (0.44 if i % 2 else 1),
        )
        for i in range(10)
    ],
}
# From the masthead down.
SAIL = ("star", "fish", "moon")
