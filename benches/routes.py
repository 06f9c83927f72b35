"""Times routes on two Moving AI maps beside `polyanya`, and on large boundaries of hard shapes.

Usage: routes.py FOOTLIGHT [EDGES ...]

`make` builds the peer beside FOOTLIGHT.
"""

import json
import random
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from outlines import SHAPES, write_obj
from runs import PROJECT, column, figure, interleaved, ratios, report, shared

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


def largest_island(faces: list[list[int]]) -> list[list[int]]:
    def sides(face: list[int]) -> list[tuple[int, int]]:
        return list(zip(face, face[1:] + face[:1], strict=True))

    owners = {side: number for number, face in enumerate(faces) for side in sides(face)}
    left, islands = set(range(len(faces))), []
    while left:
        island = [left.pop()]
        for number in island:
            found = {owners.get((b, a), -1) for a, b in sides(faces[number])} & left
            left -= found
            island += sorted(found)
        islands.append(island)
    return [faces[number] for number in max(islands, key=len)]


def aurora(footlight: Path, folder: Path) -> None:
    """A corner of a StarCraft map that comes in the peer's package. The whole is too large."""
    manifest = PROJECT / "benches/polyanya/Cargo.toml"
    packages = report("cargo", "metadata", "--format-version", 1, "--manifest-path", manifest)
    (peer,) = (one for one in packages["packages"] if one["name"] == "polyanya")
    source = Path(peer["manifest_path"]).with_name("meshes") / "v2/aurora-merged.mesh"
    _, _, counts, *rows = map(str.split, source.read_text().splitlines())
    points = [(float(x), float(z)) for x, z, *_ in rows[: int(counts[0])]]
    faces = [list(map(int, row[1 : 1 + int(row[0])])) for row in rows[len(points) :] if row]
    faces = largest_island([one for one in faces if all(max(points[at]) < 512 for at in one)])
    used = {old: new for new, old in enumerate(sorted({at for face in faces for at in face}))}
    points, faces = [points[old] for old in used], [[used[at] for at in face] for face in faces]
    mesh, ends = folder / "aurora.obj", folder / "ends.json"
    mesh.write_text(
        "".join(f"v {x} 0 {z}\n" for x, z in points)
        + "".join(f"f {' '.join(str(corner + 1) for corner in face)}\n" for face in faces)
    )
    middles = [
        [statistics.fmean(points[corner][axis] for corner in face) for axis in (0, 1)]
        for face in random.Random(1).sample(faces, 20)
    ]
    ends.write_text(json.dumps([middles[index : index + 2] for index in range(0, 20, 2)]))
    ours = partial(report, footlight, "bench", "routes", mesh, "--ends", ends)
    own, other = interleaved(
        ours, partial(report, footlight.with_name("polyanya-peer"), mesh, ends), rounds=3
    )
    times = [column(reports, "route_us") for reports in (own, other)]
    found = zip(own[0]["lengths"], other[0]["lengths"], strict=True)
    agreed = sum(a == b or (None not in (a, b) and abs(a - b) < 0.01) for a, b in found)
    print(
        f"aurora, {own[0]['edges']:,} edges: ready {figure(column(own, 'ready_ms'), 'ms', 0)}; "
        f"a route {figure(times[0], 'µs', 0)}, polyanya {figure(times[1], 'µs', 0)}, "
        f"{figure(ratios(times[1], times[0]), 'x', 2)} as fast; {agreed} of 10 lengths agree",
        flush=True,
    )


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
        aurora(Path(footlight), Path(folder))
        for count in map(int, edges or EDGES):
            shapes(Path(footlight), Path(folder), count)


if __name__ == "__main__":
    main(*sys.argv[1:])
