"""Writes a game whose rooms are all one bare yard, with a stripe of the picture for each
hotspot.
"""

import json
import os
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

FIXTURE = Path(__file__).parents[1] / "games/guard"
MOST_HOTSPOTS = 40


def color(number):
    return [20 * (number % 12 + 1), 100 + 40 * (number // 12), 0]


def stripes(count, rows=360):
    assert count <= MOST_HOTSPOTS
    width = 32 if count <= 20 else 16
    row = b"\0" + b"".join(
        bytes(color(x // width) if x // width < count else 3) for x in range(640)
    )
    header = struct.pack(">IIBBBBB", 640, 360, 8, 2, 0, 0, 0)
    chunks = [
        b"IHDR" + header,
        b"IDAT" + zlib.compress(row * rows + bytes(len(row) * (360 - rows))),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def hotspot_line(number, name, stands):
    mark = stands.get(name, ("west", "start")[number % 2])
    approach = f"stand = '{mark}'" if mark else "walk = false"
    return f"{name} = {{ color = {color(number)}, {approach} }}"


def write_game(folder, rooms, items, script, *, stands=None, actors=None):
    """`rooms` gives each room's hotspots, forty at most. Ann, the player, starts in the first.

    `stands` gives some hotspots a mark to be used from, or None if they need no walk. `actors`
    gives the room of each actor but Ann.
    """
    stands, actors = stands or {}, actors or {}
    for room, hotspots in rooms.items():
        scene = folder / "scenes" / room
        scene.mkdir(parents=True)
        shutil.copy(FIXTURE / "scenes/yard/set.gltf", scene)
        (scene / "hotspots.png").write_bytes(stripes(len(hotspots)))
        lines = ["[shots.main]", "hotspots = 'hotspots.png'", "[hotspots]"]
        lines += [hotspot_line(n, name, stands) for n, name in enumerate(hotspots)]
        if present := [who for who, home in actors.items() if home == room]:
            lines += ["[actors]", *(f"{who} = 'gate'" for who in present)]
        (scene / "scene.toml").write_text("\n".join(lines))
    shutil.copy(FIXTURE / "figure.gltf", folder)
    cast = ["ann", *actors]
    (folder / "cast.toml").write_text("".join(f"[{who}]\nmodel = 'figure.gltf'\n" for who in cast))
    (folder / "items.toml").write_text("".join(f"[{item}]\n" for item in items))
    start = f"start = {{ scene = '{next(iter(rooms))}', mark = 'start' }}"
    (folder / "game.toml").write_text(f"id = 'toy'\nsize = [640, 360]\nplayer = 'ann'\n{start}\n")
    (folder / "story.py").write_text("\n".join(["from footlight import *", *script, ""]))


def environment(folder):
    """The game's index is thrown away with it."""
    return {**os.environ, "XDG_CACHE_HOME": str(folder / ".cache")}


def run(folder, *command):
    return subprocess.run(command, capture_output=True, text=True, env=environment(folder))


def solve(footlight, folder, *flags, replays=True, run_solver=run):
    """Gives the report, once every playtest that comes with it has been replayed."""
    out = folder / "solved"
    done = run_solver(folder, footlight, "solve", folder, "--json", "--out", out, *flags)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == (report["verdict"] != "proven")
    has_lost_a_race = any("a timer may run out" in note for note in report["notes"])
    has_way = report["verdict"] in ("proven", "dead_ends") and not has_lost_a_race
    if report["verdict"] != "inconclusive":
        assert (out / "walkthrough.play").exists() == has_way, report
    if not replays:
        return report
    for exception in report["exceptions"]:
        done = run(folder, footlight, "test", folder, out / exception["playtest"], "--out", out)
        assert done.returncode and exception["message"].splitlines()[0] in done.stderr, done.stderr
    if playtests := sorted({*out.glob("*.play")} - {*out.glob("exception_*")}):
        done = run(folder, footlight, "test", folder, *playtests, "--out", out)
        assert done.returncode == 0, done.stderr
    return report
