"""What the tests of every download share."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
ENGINE = TARGET / "release/footlight"
SAMPLE = ROOT / "game_data"
SHARED = ROOT.parent / "shared"
WALKTHROUGH = (SAMPLE / "playtests/walkthrough.play").read_text()
LIT_PLAYTEST = "ui off\nwait 1\nscreenshot lit.png"
# It ends in the middle of a handler, whose steps a load has to replay.
HALFWAY = WALKTHROUGH.partition("use winch with crank")[0] + "use winch with crank &\nwait 6 &\n"
THE_REST = "settle\n" + WALKTHROUGH.partition("use winch with crank")[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1500, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def eventually(what, attempt, seconds=180):
    """The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (found := attempt()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.2)
    return found


def difference(first, second):
    """The mean difference of two pictures' values, from 0 to 255."""
    first, second = (
        picture.convert("RGB").resize((320, 180), Image.BOX) for picture in (first, second)
    )
    return numpy.abs(numpy.asarray(first, dtype=int) - numpy.asarray(second, dtype=int)).mean()


def title_difference(first, second):
    """Of the picture alone. A page has no Quit in its menu, and has buttons of its own."""
    parts = (p.resize((320, 180), Image.BOX).crop((160, 20, 320, 160)) for p in (first, second))
    return difference(*parts)


def unlike_share(first, second):
    """The share of two pictures' pixels that differ visibly."""
    first, second = (numpy.asarray(picture.convert("RGB"), int) for picture in (first, second))
    return (numpy.abs(first - second).max(axis=2) > 8).mean()


def compare_frames(folder):
    games = SHARED / "games"
    script = games / "compare_frames.py"
    assert "8 of 8" in run(sys.executable, script, folder, games / "courtyard-truth", "--strict")


def check_modules(target, listing):
    """Holds what `check` says of each module against what importing it does in a download."""
    sys.path.insert(0, str(ROOT / "scripts"))
    from footlight._library import targets_without

    missing, known = (set(names.split()) for names in listing.split("|"))
    missing |= sys.stdlib_module_names - known
    public = {name for name in missing if not name.startswith("_")}
    unreported = {name for name in public if target not in targets_without(name)}
    assert not unreported, unreported


class Desktop:
    """Runs playtests in a packed game. `command` starts it."""

    def __init__(self, command, out, **options):
        self.command, self.out, self.options = command, out, options

    def play(self, text):
        """Gives the state that it ends in, for a player who had earned nothing before."""
        (self.out / "profile.json").unlink(missing_ok=True)
        (self.out / "test.play").write_text(f"{text}\nstate end.json\n")
        self.said = run(
            *self.command, "test", "test.play", "--out", ".", cwd=self.out, **self.options
        )
        return json.loads((self.out / "end.json").read_text())

    def picture(self, name):
        return Image.open(self.out / name).convert("RGB")

    def save(self, slot):
        return (self.out / f"saves/{slot}.json").read_text()

    def put_save(self, slot, text):
        (self.out / "saves").mkdir(exist_ok=True)
        (self.out / f"saves/{slot}.json").write_text(text)
