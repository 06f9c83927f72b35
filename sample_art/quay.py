"""The quay at sunset."""

from typing import Any

from mathutils import Vector, geometry

import buildings
import ferry
import layout
import props
import seascape
import stage
import studio
from glows import Glow
from shapes import Point, rotation

GLOWS = (
    Glow("lamp_glow", layout.FLAME, 1.0, (255, 160, 60)),
    Glow("beacon", (5.1, 11.4, 0.94), 1.0, (255, 215, 130), beam=3.5),
)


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
    polygons = [[raised[i] for i in face] for face in kept]
    stage.area("walk", *(each for each in polygons if max(z for *_, z in each) == 0), surface="stone")
    stage.area("walk", *(each for each in polygons if max(z for *_, z in each) > 0), surface="wood")


def _in_boat(point: Point) -> Point:
    return tuple(Vector(layout.BOAT) + rotation(layout.BOAT_TURN) @ Vector(point))


def _marks() -> None:
    stage.marks(**{name: ((*at, layout.floor_height(*at)), to) for name, (at, to) in layout.MARKS.items()})
    stage.marks(
        audience=((0.4, -3, 0), (0, -9)),
        open_sea=((4.2, -1.6, 0), (9, -5)),
        rung=(layout.by_lamp(0.43, layout.RUNG), layout.LAMP),
        top_rung=(layout.by_lamp(0.45, layout.RUNG + 0.19), layout.LAMP),
        # A glider faces the way that they go, so the way down leans towards the ladder too.
        ladder_foot=(layout.by_lamp(0.42), layout.LAMP),
        wick=(layout.by_lamp(0.17, 1.82), layout.LAMP),
        can_handle=((-3.17, 1.66, layout.DECK + 0.45), (-6, 2.9)),
        door_ring=((-2.41, 1.9, layout.DECK + 0.64), (-2.4, 3)),
        bell_rope=((1.46, 2.02, 0.75), (5, 3.2)),
        cat_back=((-2.2, -0.42, 0.78), (-2.2, -3)),
        gunwale=((2.6, 0.95, 0.3), (4, 1.7)),
        helm=(_in_boat(ferry.HELM), _in_boat((2, -1.5, 0))),
        thwart=(_in_boat(ferry.BOW), _in_boat((0.6, -2, 0))),
    )


def assemble() -> None:
    stage.begin()
    studio.sun((0.72, -0.55, 0.3), (1.0, 0.62, 0.38), 1.8, softness=3)
    studio.skylight((0.18, 0.22, 0.46))
    stage.face_shot("on_wren", (2.45, -1.55, 1.2), (1.19, 0.15, 1.06), 58)
    stage.face_shot("on_ferryman", (1.85, -1.9, 1.72), (2.2, 1.1, 1.24), 53)
    studio.camera("pier", (1.35, -4.9, 2.0), (1.95, 1.0, 1.1), 39, f_stop=2.2)
    studio.camera("main", layout.CAMERA, layout.CAMERA_TARGET, layout.LENS, f_stop=1.6)
    seascape.water(layout.WATER, -3.0, seascape.HORIZON, ("#14586a", "#2f7890"))
    seascape.sky(seascape.HORIZON, seascape.SUNSET)
    for builder in (buildings.ground, buildings.deck, buildings.boathouse, props.dressing, seascape.shore):
        stage.put(builder)
    stage.put(props.signpost)
    stage.put(props.perch)
    for builder, hotspot in (
        (buildings.window, "Window"),
        (buildings.door, "Boathouse door"),
        (props.barrel, "Barrel"),
        (props.crates, "Cargo"),
        (props.cat, "Cat"),
        (props.boat, "Ferry"),
        (seascape.lighthouse, "Lighthouse"),
    ):
        stage.put(builder, hotspot)
    stage.put(props.bell, "Ferry bell", grow=22)
    stage.put(props.gull, "Gull", grow=14)
    stage.put(props.lamp, "Quay lamp", grow=10)
    stage.put(props.lamp_head, "Quay lamp", name="lamp", shades=False, grow=10)
    stage.put(props.lamp_glow, role="underlay", shades=False)
    stage.lamp("lamp_glow", layout.FLAME, (1.0, 0.56, 0.2), 130, 0.06)
    stage.put(props.can, "Oil can", "underlay", grow=12)
    stage.put(props.rope, role="overlay")
    stage.put(props.reeds, role="overlay")
    _walk_area()
    _marks()
