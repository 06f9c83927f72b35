"""Times a 1080p Theora film: its planes beside GStreamer alone, then in real time in a window.

Usage: video.py FOOTLIGHT [MINUTES]

ffmpeg makes the film, from the sample game's quay, at 30 frames and 8 Mbit a second.
"""

import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from runs import PROJECT, column, display, figure, interleaved, ratios, report

SECONDS, RATE = 10, 30


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)


def main(footlight: str, minutes: str = "10") -> None:
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.ogv"), Path(folder, "long.ogv")
        still = (
            "-loop",
            1,
            "-framerate",
            RATE,
            "-i",
            PROJECT / "game_data/scenes/quay/main.jpg",
            "-t",
            SECONDS,
        )
        motion = "scale=2400:1350,crop=1920:1080:n:n/2,noise=alls=6:allf=t,format=yuv420p"
        ffmpeg(*still, "-vf", motion, "-c:v", "libtheora", "-b:v", "8M", "-g", RATE, short)
        print(f"the film has {8 * short.stat().st_size / SECONDS / 1e6:.1f} Mbit/s")

        sides = (
            partial(report, footlight, "bench", "video", task, short)
            for task in ("decode", "planes")
        )
        alone, ours = (column(reports, "seconds") for reports in interleaved(*sides, rounds=9))
        for name, times in ("decode alone", alone), ("planes ready", ours):
            print(f"{name}: {figure([SECONDS * RATE / time for time in times], 'fps', 0)}")
        print(
            f"planes at {figure([100 * share for share in ratios(alone, ours)], '%', 0)} "
            "of decode alone",
            flush=True,
        )

        ffmpeg(
            "-stream_loop",
            round(float(minutes) * 60 / SECONDS) - 1,
            "-i",
            short,
            "-c",
            "copy",
            long,
        )
        with display() as env:
            played = report(
                footlight, "bench", "video", "play", long, PROJECT / "game_data", env=env
            )
        held = played["held_mib"]
        print(
            f"in real time, with {len(held)} stalls: "
            f"{played['late']} of {played['frames']:,} frames late"
        )
        print(f"a frame takes {figure(played['frame_ms'], 'ms')}")
        tenth = max(len(held) // 10, 1)
        first, last = statistics.median(held[:tenth]), statistics.median(held[-tenth:])
        print(f"memory: {first:.0f} MiB in the first tenth, {last:.0f} MiB in the last")


if __name__ == "__main__":
    main(*sys.argv[1:])
