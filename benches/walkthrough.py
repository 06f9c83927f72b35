"""Times each frame of the sample's walkthrough, played in real time in a 1080p window.

Usage: walkthrough.py FOOTLIGHT [QUALITY]

It then plays a part again, and waits after each pass to see where the time goes.
"""

import collections
import statistics
import sys

from runs import PROJECT, Report, display, passes, report

GAME = PROJECT / "game_data"
# Milliseconds: two of a 60 Hz screen's.
SLOW = 33.4


def summary(times: list[float]) -> str:
    within = 100 * sum(time <= SLOW for time in times) / len(times)
    return (
        f"{len(times):,} frames, median {statistics.median(times):.1f} ms, "
        f"{within:.1f}% within 33 ms, longest {max(times):.0f} ms"
    )


def main(footlight: str, quality: str = "auto") -> None:
    def play(*flags: object) -> Report:
        playtest = GAME / "playtests/walkthrough.play"
        return report(footlight, "bench", "walkthrough", GAME, playtest, *flags, env=env)

    with display() as env:
        played = play("--quality", quality)
        for key in "place", "effort":
            groups = collections.defaultdict(list)
            for frame in played["frames"]:
                groups[frame[key]].append(frame["ms"])
            for name, times in groups.items():
                print(f"  {name}: {summary(times)}")
        times = [frame["ms"] for frame in played["frames"]]
        print(f"all: {summary(times)}; peak {played['peak_mib']:.0f} MiB", flush=True)
        print(passes(play("--quality", "low", "--seconds", 1, "--passes")))


if __name__ == "__main__":
    main(*sys.argv[1:])
