"""Files that `pack` has to convert, or that take the rarer decoders."""

import shutil
import subprocess

from kit import ROOT, run

STORY = """from footlight import game, on, player

@on.look("gate")
async def look():
    game.sound("a.m4a")
    await player.say("Hi.", id="OPUS")

@on.look("lever")
async def chained():
    await game.video("chained.ogv")

@on.look("crate")
async def turned():
    await game.video("turned.mp4")

@on.look("chest")
async def full_range():
    await game.video("full.webm")
"""
UNTIDY_PICTURES = ["models.png", "first.png", "second.png", "turned.png", "full.png"]
UNTIDY_PLAYTEST = """look gate
screenshot models.png
look lever &
wait 0.5 &
screenshot first.png
wait 1.5 &
screenshot second.png
settle
look crate &
wait 0.5 &
screenshot turned.png
settle
look chest &
wait 0.5 &
screenshot full.png
settle"""


def add_files(game):
    def ffmpeg(arguments):
        run("ffmpeg", "-y", *arguments.split(), cwd=game)
        return game / arguments.split()[-1]

    (game / "story.py").write_text(STORY)
    cast = (game / "cast.toml").read_text()
    for name in ("draco.glb", "etc1s.glb", "meshopt-khr.glb"):
        shutil.copy(ROOT / "tests/models" / name, game)
        cast = cast.replace("figure.gltf", name, 1)
    (game / "cast.toml").write_text(cast)
    ffmpeg("-f lavfi -i sine=d=1 a.m4a")
    ffmpeg("-f lavfi -i sine=d=3 voice/en/OPUS.opus")

    links = ["color=red:s=160x90:d=1", "color=lime:s=96x96:d=2 -f lavfi -i sine=d=2"]
    links = [
        ffmpeg(f"-f lavfi -i {link} -c:v libtheora -g 1 chained.ogv").read_bytes() for link in links
    ]
    (game / "chained.ogv").write_bytes(b"".join(links))
    bars = "-f lavfi -i smptebars=s=1280x720:r=2:d=2 -c:v libvpx-vp9 -deadline realtime"
    ffmpeg(f"{bars} -vf scale=out_range=pc -color_range pc full.webm")
    plain = ffmpeg(f"{bars} plain.mp4")
    # ffmpeg has had the first of these since version 6.
    turn = ["ffmpeg", "-display_rotation", "90", "-i", plain, "-c", "copy", "turned.mp4"]
    if subprocess.run(turn, cwd=game, capture_output=True).returncode:
        ffmpeg("-i plain.mp4 -c copy -metadata:s:v rotate=90 turned.mp4")
    plain.unlink()
