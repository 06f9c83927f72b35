"""The quay at sunset."""

from typing import Any

from mathutils import Vector, geometry

import buildings
import layout
import props
import seascape
import stage
import studio


def _walk_area() -> None:
    points: list[Any] = []
    edges: list[tuple[int, int]] = []
    for outline in (layout.WALK, *layout.HOLES):
        edges += [(len(points) + i, len(points) + (i + 1) % len(outline)) for i in range(len(outline))]
        points += [Vector(p) for p in outline]
    for x in (layout.RAMP_TOP, layout.RAMP_FOOT):
        a, b = (i for i, p in enumerate(layout.WALK) if p[0] == x and p[1] > layout.DECK_FRONT)
        edges.append((a, b))
    points, _, faces, *_ = geometry.delaunay_2d_cdt(points, edges, [], 0, 1e-5)
    kept = [f for f in faces if layout.walkable((points[f[0]] + points[f[1]] + points[f[2]]) / 3)]
    raised = [(x, y, layout.floor_height(x, y)) for x, y in points]
    stage.area("walk", *([raised[i] for i in face] for face in kept))


def _lamp() -> None:
    stage.put(props.lamp, "Quay lamp", grow=10)
    stage.put(props.lamp_glow, role="underlay", shades=False)
    glow = stage.halo(layout.FLAME, 1.1, (0.8, 0.42, 0.1), "lamp_glow")
    pool = stage.halo((*layout.LAMP[:2], 0.02), 1.7, (0.5, 0.24, 0.03), "lamp_glow", is_flat=True)
    for part in (glow, pool):
        stage.tag(part, role="underlay", prop="lamp_glow")


def assemble() -> None:
    stage.begin()
    studio.evening()
    studio.camera("pier", (1.35, -4.5, 2.1), (2.05, 1.0, 1.17), 39, f_stop=2.2)
    studio.camera("main", layout.CAMERA, layout.CAMERA_TARGET, layout.LENS, f_stop=1.6)
    seascape.water(layout.WATER, -3.0, seascape.HORIZON, ("#14586a", "#2f7890"))
    seascape.sky(seascape.HORIZON, seascape.SUNSET)
    for builder in (buildings.ground, buildings.deck, buildings.boathouse, props.dressing, seascape.shore):
        stage.put(builder)
    for builder, hotspot in (
        (buildings.window, "Window"),
        (buildings.door, "Boathouse door"),
        (props.barrel, "Barrel"),
        (props.crates, "Cargo"),
        (props.cat, "Cat"),
        (props.bell, "Ferry bell"),
        (props.gull, "Gull"),
        (props.boat, "Ferry"),
        (seascape.lighthouse, "Lighthouse"),
    ):
        stage.put(builder, hotspot)
    _lamp()
    stage.put(props.can, "Oil can", "underlay", grow=12)
    stage.put(seascape.beacon, role="underlay")
    stage.tag(stage.halo((5.1, 11.5, 0.94), 0.9, (1.0, 0.7, 0.3), "beacon"), role="underlay", prop="beacon")
    # With a proxy, a glow's halo is no part of the hidden geometry.
    stage.proxy(props.lamp_glow, "lamp_glow")
    stage.proxy(seascape.beacon, "beacon")
    stage.put(props.rope, role="overlay")
    stage.put(props.reeds, role="overlay")
    _walk_area()
    stage.marks(**{name: ((*at, layout.floor_height(*at)), to) for name, (at, to) in layout.MARKS.items()})
