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


def stripes(count, rows=360):
    row = b"\0" + b"".join(
        bytes([20 * (x // 32 + 1), 100, 0] if x // 32 < count else 3) for x in range(640)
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


def write_game(folder, rooms, items, script):
    """`rooms` gives each room's hotspots, twelve at most. The game starts in the first."""
    for room, hotspots in rooms.items():
        scene = folder / "scenes" / room
        scene.mkdir(parents=True)
        shutil.copy(FIXTURE / "scenes/yard/set.gltf", scene)
        (scene / "hotspots.png").write_bytes(stripes(len(hotspots)))
        lines = [
            f"{name} = {{ color = [{20 * (n + 1)}, 100, 0], stand = '{('west', 'start')[n % 2]}' }}"
            for n, name in enumerate(hotspots)
        ]
        head = ["[shots.main]", "hotspots = 'hotspots.png'", "[hotspots]"]
        (scene / "scene.toml").write_text("\n".join(head + lines))
    shutil.copy(FIXTURE / "figure.gltf", folder)
    (folder / "cast.toml").write_text("[ann]\nmodel = 'figure.gltf'\n")
    (folder / "items.toml").write_text("".join(f"[{item}]\n" for item in items))
    start = f"start = {{ scene = '{next(iter(rooms))}', mark = 'start' }}"
    (folder / "game.toml").write_text(f"id = 'toy'\nsize = [640, 360]\nplayer = 'ann'\n{start}\n")
    (folder / "story.py").write_text("\n".join(["from footlight import *", *script, ""]))


def run(folder, *command):
    """The game's index is thrown away with it."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / ".cache")}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def solve(footlight, folder, *flags, replays=True):
    """Gives the report, once every playtest that comes with it has been replayed."""
    out = folder / "solved"
    done = run(folder, footlight, "solve", folder, "--json", "--out", out, *flags)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == (report["verdict"] != "proven")
    has_lost_a_race = any("a timer may run out" in note for note in report["notes"])
    has_way = report["verdict"] in ("proven", "dead_ends") and not has_lost_a_race
    assert (out / "walkthrough.play").exists() == has_way, report
    if replays and (playtests := sorted(out.glob("*.play"))):
        done = run(folder, footlight, "test", folder, *playtests, "--out", out)
        assert done.returncode == 0, done.stderr
    return report
