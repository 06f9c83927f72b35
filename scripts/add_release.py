"""Keeps a release in tests/releases: its games, and what its own engine stores while it plays them.

Usage: add_release.py COMMIT [ENGINE]

ENGINE is that commit's binary; without it, the commit is built. tests/releases.rs plays all that is
kept with today's engine, and needs nothing but the folder.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
# The keys of a `state` file that are the story. The others tell where on the stage it is being
# shown.
STORY = [
    "scene",
    "shot",
    "chapter",
    "player",
    "ending",
    "menu",
    "variables",
    "inventory",
    "hidden",
    "states",
]
STORY += ["timers"]
# After each action the game is saved so many times, so many ticks apart.
PROBES, PROBE_TICKS = 24, 40
ACTIONS = ("use ", "look ", "talk ", "choose ", "walk ", "fire ")
OPTIONS = {
    "music": 35,
    "subtitles": False,
    "text_size": 130,
    "text_speed": 75,
    "high_contrast": True,
}


@dataclass
class Probe:
    """A save that was made while a line of a playtest was being played."""

    line: int
    file: Path
    save: dict[str, Any]
    state: dict[str, Any]


def play(engine: Path, game: Path, lines: list[str], out: Path) -> bool:
    out.mkdir(parents=True, exist_ok=True)
    (out / "run.play").write_text("\n".join(lines))
    command: list[str | Path] = [engine, "test", game, out / "run.play", "--out", out]
    return subprocess.run(command, capture_output=True).returncode == 0


def story_in(file: Path) -> dict[str, Any]:
    state = json.loads(file.read_text())
    return {key: state[key] for key in STORY}


def probe(engine: Path, game: Path, lines: list[str], out: Path) -> list[Probe]:
    """Plays as far as the playtest goes with the pauses for saving in it."""
    slowed, names = [], []
    for number, line in enumerate(lines):
        if line.startswith(ACTIONS) and not line.endswith("&"):
            slowed.append(f"{line} &")
            for count in range(PROBES):
                name = f"{number}-{count}"
                slowed += [
                    f"ticks {PROBE_TICKS if count else 5} &",
                    f"save {name} &",
                    f"state {name}.json",
                ]
                names.append((number, name))
            slowed.append("wait 0")
        elif not line.startswith("expect"):
            slowed.append(line)
    play(engine, game, slowed, out)
    files = [
        (number, out / "saves" / f"{name}.json", out / f"{name}.json") for number, name in names
    ]
    return [
        Probe(number, save, json.loads(save.read_text()), json.loads(state.read_text()))
        for number, save, state in files
        if state.exists()
    ]


def moment(found: Probe, probes: list[Probe]) -> str:
    """What the game was doing. A step that is under way is named by the journal of a later save."""
    if found.state["cutscene"]:
        return "cutscene"
    if found.state["menu"]:
        return "choice" if "handler" in found.save else "dialog"
    if "walk" in found.save:
        return "walk"
    if "handler" not in found.save:
        return "rest"
    done = len(found.save["handler"]["journal"])
    for later in probes:
        journal = later.save.get("handler", {}).get("journal", [])
        if later.line == found.line and len(journal) > done and isinstance(journal[done], str):
            return {"say": "line", "video": "film"}.get(journal[done].split()[0], "step")
    return "step"


def cases(
    engine: Path, game: Path, playtest: Path, scratch: Path
) -> Iterator[tuple[str, Path, Any]]:
    """The first and the last save of each kind of moment, each with the stories that it leads
    to.
    """
    lines = [line.partition(" #")[0].strip() for line in playtest.read_text().splitlines()]
    probes, by_moment = probe(engine, game, lines, scratch / "probes"), dict[str, list[Probe]]()
    for found in probes:
        by_moment.setdefault(moment(found, probes), []).append(found)
    for kind, found_ones in by_moment.items():
        for found in {found.line: found for found in (found_ones[0], found_ones[-1])}.values():
            name, out = (
                f"{playtest.stem}-{found.line + 1}-{kind}",
                Path(tempfile.mkdtemp(dir=scratch)),
            )
            (out / "saves").mkdir()
            shutil.copy(found.file, out / "saves" / f"{name}.json")
            rest = [
                line
                for line in lines[found.line + 1 :]
                if line and not line.startswith(("#", "expect"))
            ]
            # A playtest that fixes a roll, or loads a slot of its own, may not go on from a save.
            for following in (rest, []):
                replay = [f"load {name}", "state loaded.json", *following, "state end.json"]
                if play(engine, game, replay, out):
                    stories = {key: story_in(out / f"{key}.json") for key in ("loaded", "end")}
                    yield name, found.file, {"moment": kind, "then": following, **stories}
                    break


def keep_game(engine: Path, game: Path, stored: Path) -> None:
    expected: dict[str, dict[str, Any]] = {"playtests": {}, "saves": {}}
    (stored / "saves").mkdir(parents=True)
    for playtest in sorted(game.glob("playtests/*.play")):
        with tempfile.TemporaryDirectory() as scratch:
            if not play(engine, game, [playtest.read_text(), "state end.json"], Path(scratch)):
                sys.exit(f"{playtest} fails with its own engine")
            expected["playtests"][playtest.name] = story_in(Path(scratch, "end.json"))
            for name, save, outcome in cases(engine, game, playtest, Path(scratch)):
                shutil.copy(save, stored / "saves" / f"{name}.json")
                expected["saves"][name] = outcome
    (stored / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
    print(game.name, *sorted({save["moment"] for save in expected["saves"].values()}), flush=True)


def keep_window(engine: Path, game: Path, stored: Path, scratch: Path) -> None:
    """Options, saves with thumbnails and recordings are written only by a game in a window."""
    home = scratch / "footlight" / tomllib.loads((game / "game.toml").read_text())["id"]
    home.mkdir(parents=True)
    (home / "options.json").write_text(json.dumps(OPTIONS))
    stored.mkdir()
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        setting = {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}"}
        setting["XDG_DATA_HOME"] = str(scratch)

        def xdotool(*words: str) -> None:
            subprocess.run(["xdotool", *words], env=setting, check=True, capture_output=True)
            time.sleep(3)

        try:
            running = subprocess.Popen(
                [engine, "play", game, "--record", stored / "game.play"], env=setting
            )
            xdotool("search", "--sync", "--onlyvisible", "--name", ".", "windowfocus")
            # A new game; the first target; full screen and back, which stores the options; save;
            # quit.
            for keys in ["Return", "Tab Return", "F11 F11", "F5", "Escape", "Up Return"]:
                xdotool("key", "--delay", "300", *keys.split())
            running.wait(60)
        finally:
            server.terminate()
    shutil.copytree(home, stored, dirs_exist_ok=True)


def main(commit: str, built: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        archive = subprocess.run(
            ["git", "archive", commit], cwd=PROJECT, check=True, capture_output=True
        )
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tree:
            tree.extractall(source, filter="data")
        version = tomllib.loads((source / "Cargo.toml").read_text())["package"]["version"]
        release = PROJECT / "tests/releases" / version
        if release.exists():
            sys.exit(
                f"{release} is there already; raise the version in Cargo.toml for each release"
            )
        if built is None:
            target = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")).resolve()
            subprocess.run(
                ["cargo", "build", "--locked", "--target-dir", target], cwd=source, check=True
            )
            built = shutil.copy(str(target / "debug/footlight"), scratch)
        engine, draft = Path(built).resolve(), Path(scratch, "release")

        shutil.copytree(source / "game_data", draft / "games/sample")
        for settings in source.glob("tests/games/*/game.toml"):
            shutil.copytree(settings.parent, draft / "games" / settings.parent.name)
        subprocess.run(
            [engine, "new", "game", draft / "games/starter"], check=True, capture_output=True
        )
        for game in sorted((draft / "games").iterdir()):
            keep_game(engine, game, draft / "stored" / game.name)
        keep_window(engine, draft / "games/starter", draft / "window", Path(scratch, "data"))
        shutil.move(draft, release)
    print("wrote", release)


if __name__ == "__main__":
    main(*sys.argv[1:])
