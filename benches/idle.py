"""Measures what the real window costs while nothing moves, in the sample game's pause menu and on
its title.

Usage: idle.py FOOTLIGHT

It needs Linux, X11 and xdotool.
"""

import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from runs import PROJECT, ROUNDS, display, figure

SECONDS = 3


def busy_seconds(process: int) -> dict[str, float]:
    """On a core so far, by the name of the thread."""
    seconds: dict[str, float] = {}
    for thread in Path(f"/proc/{process}/task").iterdir():
        name = (thread / "comm").read_text().strip()
        seconds[name] = (
            seconds.get(name, 0) + int((thread / "schedstat").read_text().split()[0]) / 1e9
        )
    return seconds


def measure(
    footlight: str, name: str, flags: list[str], keys: list[str], env: dict[str, str]
) -> None:
    command = [footlight, "play", str(PROJECT / "game_data"), *flags]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as game:
        try:
            find = [
                "xdotool",
                "search",
                "--sync",
                "--onlyvisible",
                "--name",
                "Lamplighter",
                "windowfocus",
            ]
            subprocess.run(find, env=env, check=True, timeout=30)
            for key in keys:
                # The same key would skip the opening lines.
                time.sleep(25)
                subprocess.run(["xdotool", "key", key], env=env, check=True)
            # Until notices have faded.
            time.sleep(10)
            readings = [busy_seconds(game.pid)]
            for _ in range(ROUNDS):
                time.sleep(SECONDS)
                readings.append(busy_seconds(game.pid))
        finally:
            game.kill()
    totals = [sum(reading.values()) for reading in readings]
    shares = [100 * (after - before) / SECONDS for before, after in pairwise(totals)]
    drawing = sum(
        readings[-1][thread] - readings[0][thread] for thread in readings[0] if "llvmpipe" in thread
    )
    print(
        f"{name}: {figure(shares, '%', 2)} of a core; "
        f"the rasteriser's threads ran for {1e3 * drawing:.1f} ms"
    )


def main(footlight: str) -> None:
    with tempfile.TemporaryDirectory() as home, display() as desktop:
        env = {**desktop, "XDG_DATA_HOME": home}
        measure(footlight, "the title", [], [], env)
        measure(footlight, "the pause menu", ["--scene", "garden"], ["Escape"], env)


if __name__ == "__main__":
    main(*sys.argv[1:])
