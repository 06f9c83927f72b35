"""Times routes on the Moving AI arena beside `polyanya`, and on large boundaries of hard shapes.

Usage: routes.py FOOTLIGHT [EDGES ...]

`make` builds the peer beside FOOTLIGHT.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from outlines import SHAPES, write_obj
from runs import column, figure, interleaved, ratios, report, shared

# A large scene, and ten times that.
EDGES = 500, 5000
RADII = 0, 0.25


def arena(footlight: Path, folder: Path) -> None:
    if not (paths := shared("data/paths")):
        return
    rows = [
        list(map(float, row.split())) for row in (paths / "arena.tsv").read_text().splitlines()[1:]
    ]
    mesh, ends = paths / "arena.obj", folder / "ends.json"
    ends.write_text(json.dumps([[row[0:2], row[2:4]] for row in rows]))
    ours = partial(report, footlight, "bench", "routes", mesh, "--ends", ends)
    sides = interleaved(
        ours, partial(report, footlight.with_name("polyanya-peer"), mesh, ends), rounds=9
    )
    for name, reports in zip(["Footlight", "polyanya"], sides, strict=True):
        found = zip(reports[0]["lengths"], rows, strict=True)
        if any(length is None or abs(length - row[4]) > 1e-3 for length, row in found):
            sys.exit(f"{name} did not find the shortest routes")
        print(f"arena, {name}: {figure(column(reports, 'route_us'), 'µs', 2)} a route")
    own, peer = (column(reports, "route_us") for reports in sides)
    print(f"arena: {figure(ratios(peer, own), 'x', 2)} as fast")


def shapes(footlight: Path, folder: Path, edges: int) -> None:
    file = folder / "outline.obj"
    for shape in SHAPES:
        write_obj(shape(edges), file)
        sides = [partial(report, footlight, "bench", "routes", file, "--radius", r) for r in RADII]
        for radius, reports in zip(RADII, interleaved(*sides, rounds=3), strict=True):
            ready = figure(column(reports, "ready_ms"), "ms", 0)
            route, worst, crowded, click = (
                figure(column(reports, key), "ms", 2)
                for key in ("route_ms", "worst_ms", "worst_round_actor_ms", "worst_click_ms")
            )
            print(
                f"{shape.__name__}, {reports[0]['edges']:,} edges, radius {radius}: ready {ready};"
                f" route {route}; worst {worst}, round an actor {crowded}, for a click {click}",
                flush=True,
            )


def main(footlight: str, *edges: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        arena(Path(footlight), Path(folder))
        for count in map(int, edges or EDGES):
            shapes(Path(footlight), Path(folder), count)


if __name__ == "__main__":
    main(*sys.argv[1:])
