"""Times each frame of the sample's walkthrough, played in real time in a 1080p window.

Usage: walkthrough.py FOOTLIGHT [QUALITY]

It then plays a part again, and waits after each pass to see where the time goes.
"""

import collections
import itertools
import statistics
import sys

from runs import PROJECT, Report, column, display, figure, passes, report

GAME = PROJECT / "game_data"
# Milliseconds: two of a 60 Hz screen's.
SLOW = 33.4
# So many frames after a change of place are put down to it.
SETTLING = 12


def summary(times: list[float]) -> str:
    within = 100 * sum(time <= SLOW for time in times) / len(times)
    return (
        f"{len(times):,} frames, median {statistics.median(times):.1f} ms, "
        f"{within:.1f}% within 33 ms, longest {max(times):.0f} ms"
    )


def by(key: str, played: Report) -> dict[str, list[Report]]:
    groups = collections.defaultdict(list)
    for frame in played["frames"]:
        groups[frame[key]].append(frame)
    return groups


def changes(frames: list[Report]) -> dict[str, list[float]]:
    """The longest frame at each change of scene, and at each cut within one."""
    longest = collections.defaultdict(list)
    for index, pair in enumerate(itertools.pairwise(frames), 1):
        before, after = (frame["place"].split("/") for frame in pair)
        if before != after:
            kind = "cuts" if before[0] == after[0] else "changes of scene"
            longest[kind].append(max(column(frames[index : index + SETTLING], "ms")))
    return longest


def main(footlight: str, quality: str = "auto") -> None:
    def play(*flags: object) -> Report:
        playtest = GAME / "playtests/walkthrough.play"
        return report(footlight, "bench", "walkthrough", GAME, playtest, *flags, env=env)

    with display() as env:
        played = play("--quality", quality)
        for name, frames in (by("place", played) | by("effort", played)).items():
            print(f"  {name}: {summary(column(frames, 'ms'))}")
        print(f"all: {summary(column(played['frames'], 'ms'))}")
        for kind, times in changes(played["frames"]).items():
            print(f"the longest frame at {len(times)} {kind}: {figure(times, 'ms', 0)}")
        held = figure(column(played["frames"], "held_mib"), "MiB", 0)
        print(f"memory: {held}, peak {played['peak_mib']:.0f} MiB", flush=True)
        profiled = play("--quality", quality, "--seconds", 1, "--passes")
        for place, frames in by("place", profiled).items():
            means: dict[str, float] = collections.defaultdict(float)
            for frame in frames:
                for name, time in frame["pass_ms"].items():
                    means[name] += time / len(frames)
            print(f"  {place}: {passes({'pass_ms': means})}")


if __name__ == "__main__":
    main(*sys.argv[1:])
