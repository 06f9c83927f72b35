"""What the drivers share: running the sides of a benchmark in turn, and wording the figures."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
ROUNDS = 5

Report = dict[str, Any]


def shared(name: str) -> Path | None:
    """A public file from the folder beside the checkout. Without it, says that its part is
    skipped.
    """
    path = PROJECT.parent / "shared" / name
    if path.exists():
        return path
    print(f"skipped: there is no ../shared/{name}")
    return None


def report(*command: object, env: Mapping[str, str] | None = None) -> Report:
    """Runs a command whose last line of output is a JSON object. If it fails, so does the
    driver.
    """
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=env)
    if done.returncode:
        sys.exit(f"`{' '.join(words)}` ended with status {done.returncode}:\n{done.stderr}")
    result: Report = json.loads(done.stdout.splitlines()[-1])
    return result


@contextmanager
def display() -> Iterator[dict[str, str]]:
    """An environment with an X display: the desktop's, or else a virtual one, if there is Xvfb."""
    if "DISPLAY" in os.environ or not shutil.which("Xvfb"):
        yield dict(os.environ)
        return
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


def interleaved(*sides: Callable[[], Report], rounds: int = ROUNDS) -> list[list[Report]]:
    """Each side's reports. The sides take turns, and turns at going first, so drift falls on all
    alike.
    """
    reports: list[list[Report]] = [[] for _ in sides]
    for first in range(rounds):
        for turn in range(len(sides)):
            side = (first + turn) % len(sides)
            reports[side].append(sides[side]())
    return reports


def column(reports: Sequence[Report], key: str) -> list[float]:
    """One figure from each report. A list of samples counts as its median."""
    return [
        statistics.median(one[key]) if isinstance(one[key], list) else one[key] for one in reports
    ]


def ratios(above: Iterable[float], below: Iterable[float]) -> list[float]:
    """Round by round, so that each compares two runs that were next to each other."""
    return [a / b for a, b in zip(above, below, strict=True)]


def figure(samples: Sequence[float], unit: str = "", digits: int = 1) -> str:
    """As in `2.7 ms (2.5 to 3.1)`: the median, then the least and the most."""
    middle, low, high = (f"{pick(samples):,.{digits}f}" for pick in (statistics.median, min, max))
    return f"{middle}{unit if unit in ('', 'x', '%') else ' ' + unit} ({low} to {high})"


def passes(profiled: Report) -> str:
    """The kinds of render pass that take a tenth of a millisecond, the dearest first."""
    times = sorted(profiled["pass_ms"].items(), key=lambda pair: -pair[1])
    return ", ".join(f"{name} {time:.1f} ms" for name, time in times if time >= 0.1)
