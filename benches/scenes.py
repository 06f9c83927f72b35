"""Times the sample game's opening, saves and loads, and watches its memory.

Usage: scenes.py FOOTLIGHT
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from runs import PROJECT, column, figure, interleaved, report

GAME = PROJECT / "game_data"
WALKTHROUGH = GAME / "playtests/walkthrough.play"
# From the lantern down to the landing and back.
ROUND = ["use hatch", "use door", "use gate", "use steps", "use door", "use stairs"]
CHANGES = 1000


def ten_times(folder: Path) -> Path:
    """A scene's copies have no actors or commands, and other names for variables and dialogs."""
    large = shutil.copytree(GAME, folder / "game")
    for copy in range(1, 10):
        for scene in (GAME / "scenes").iterdir():
            twin = shutil.copytree(scene, large / f"scenes/{scene.name}{copy}")
            text = (twin / "scene.toml").read_text()
            (twin / "scene.toml").write_text(re.sub(r"\[actors\][^\[]*", "", text))
            if not (twin / "script.py").exists():
                continue
            text = (twin / "script.py").read_text().replace("@command\n", "")
            for name in re.findall(r"class (\w+)\(Variables\)", text):
                text = re.sub(rf"\b{name}(?=[.(])", f"{name}{copy}", text)
            (twin / "script.py").write_text(re.sub(r'Dialog\("', rf"\g<0>copy{copy}_", text))
        for voice in (GAME / "voice/en").glob("*.ogg"):
            shutil.copy(voice, large / f"voice/en/{copy}_{voice.name}")
    return large


def checks(footlight: str, game: Path) -> None:
    def check() -> float:
        with (game / "scenes/quay/script.py").open("a") as script:
            script.write("# An edit.\n")
        began = time.perf_counter()
        subprocess.run([footlight, "check", game], capture_output=True, check=True)
        return time.perf_counter() - began

    first, *later = (check() for _ in range(6))
    print(f"`check` of that game: {first:.1f} s at first, {figure(later, 's')} after an edit")


def opening(footlight: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        starts = [
            partial(report, footlight, "bench", "opening", game)
            for game in (GAME, ten_times(Path(folder)))
        ]
        # A file that has only just been written is hashed at every opening.
        time.sleep(2)
        firsts = [start()["seconds"] for start in starts]
        for first, reports in zip(firsts, interleaved(*starts), strict=True):
            size = ", ".join(
                f"{reports[0][kind]:,} {kind}" for kind in ("scenes", "scripts", "voices")
            )
            seconds = figure(column(reports, "seconds"), "s", 2)
            peak = figure(column(reports, "peak_mib"), "MiB", 0)
            print(f"first tick with {size}: {seconds}, peak {peak}; {first:.1f} s with no index")
        checks(footlight, Path(folder, "game"))
        del os.environ["XDG_CACHE_HOME"]


def saves(footlight: str) -> None:
    times = report(footlight, "bench", "saves", GAME, WALKTHROUGH)
    for name in "save", "load":
        print(
            f"{len(times[f'{name}_ms'])} {name}s: "
            f"{figure(times[f'{name}_ms'], 'ms')} of the main thread"
        )


def memory(footlight: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".play") as playtest:
        opening = WALKTHROUGH.read_text().partition("use hatch")[0]
        Path(playtest.name).write_text(opening + "\n".join(ROUND * (CHANGES // len(ROUND) + 1)))
        held = report(footlight, "bench", "memory", GAME, playtest.name)["held_mib"]
    early, late = (figure(part, "MiB", 0) for part in (held[20:120], held[-100:]))
    print(
        f"in {len(held):,} changes: {early} in a hundred near the start, {late} in the last hundred"
    )


if __name__ == "__main__":
    for measure in opening, saves, memory:
        measure(sys.argv[1])
