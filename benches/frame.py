"""Times frames, start-up and memory on one scene beside OGRE, and how a frame's time grows.

Usage: frame.py FOOTLIGHT [ACTORS ...]

`make` installs the peer beside FOOTLIGHT's folder. Without it, Footlight is timed alone.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import frame_scene
from runs import (
    PROJECT,
    Report,
    column,
    display,
    figure,
    interleaved,
    passes,
    ratios,
    report,
    shared,
)

# Each number of actors, and what multiplies the picture's sides. The last is 4K.
SCENES = (1, 1), (4, 1), (16, 1), (40, 1), (4, 2)


def compare(footlight: Path, folder: Path, frames: int, env: dict[str, str]) -> None:
    def ours(scene: str, *flags: str) -> Callable[[], Report]:
        return partial(
            report, footlight, "bench", "frame", folder / scene, "--frames", frames, *flags
        )

    sides = {
        "plain scene, no anti-aliasing": ours("plain", "--rough"),
        **{quality: ours("baked", "--quality", quality) for quality in ("low", "medium", "high")},
    }
    python = footlight.parents[1] / "ogre/bin/python"
    if python.exists():
        peer = partial(
            report,
            python,
            PROJECT / "benches/ogre_frame.py",
            folder / "plain",
            "--frames",
            frames,
            env=env,
        )
        sides["OGRE"] = peer
    # The first run fills the driver's cache of shaders.
    interleaved(*sides.values(), rounds=1)
    results = dict(zip(sides, interleaved(*sides.values()), strict=True))
    for name, reports in results.items():
        times = column(reports, "frame_ms")
        line = f"  {name}: {figure(times, 'ms')}"
        if reports[0].get("gpu_ms"):
            line += f", between timestamps {figure(column(reports, 'gpu_ms'), 'ms', 2)}"
        if "OGRE" in results and name != "OGRE":
            line += (
                f", {figure(ratios(column(results['OGRE'], 'frame_ms'), times), 'x', 2)} as fast"
            )
        if reports[0]["peak_mib"]:
            line += f"; first frame {figure(column(reports, 'first_frame_s'), 's', 2)}"
            line += f"; peak {figure(column(reports, 'peak_mib'), 'MiB', 0)}"
        print(f"{line}; on {reports[0]['device']}", flush=True)
    print(f"  passes, with no anti-aliasing: {passes(ours('plain', '--rough', '--passes')())}")
    print(f"  passes, at medium: {passes(ours('baked', '--passes')())}", flush=True)


def main(footlight: str, *counts: str) -> None:
    if not (model := shared("data/gltf/CesiumMan/CesiumMan.glb")):
        return
    with tempfile.TemporaryDirectory() as folder, display() as env:
        for count, scale in [(int(count), 1) for count in counts] or SCENES:
            print(f"{count} walking at {1080 * scale}p")
            frame_scene.write(Path(folder, "plain"), model, count, scale, plain=True)
            frame_scene.write(Path(folder, "baked"), model, count, scale)
            compare(Path(footlight), Path(folder), 60 if count * scale**2 < 16 else 15, env)


if __name__ == "__main__":
    main(*sys.argv[1:])
