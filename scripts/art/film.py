"""Makes the film of the lamp being lit: a slow zoom across a dissolve between two stills."""

import subprocess
import tempfile
from pathlib import Path

from mathutils import Vector
from PIL import Image

import layout
import plates
import quay
import sounds
import studio

SIZE, FPS, SECONDS = (1280, 720), 25, 4.0


def _stills(draft: bool) -> tuple[Image.Image, Image.Image]:
    quay.assemble()
    target = Vector(layout.FLAME) + Vector((0, 0, 0.04))
    studio.camera("close", target + Vector((-0.55, -3.3, 0.5)), target, 52, f_stop=1.4)
    x, y = (round(c * SIZE[0] / plates.WIDTH) for c in plates.pixel(layout.FLAME))
    size, samples = ((480, 270), 4) if draft else (SIZE, 12)
    unlit = studio.render(size, samples).convert("RGB").resize(SIZE)
    quay.light_lamp(True)
    return unlit, plates.halo(studio.render(size, samples).resize(SIZE), (x, y), 300)


def _frame(unlit: Image.Image, lit: Image.Image, time: float) -> bytes:
    t = min(1.0, max(0.0, (time - 1.1) / 0.9))
    x, y = (side * 0.07 * time / SECONDS for side in SIZE)
    picture = Image.blend(unlit, lit, t * t * (3 - 2 * t))
    return picture.resize(SIZE, Image.Resampling.BICUBIC, (x, y, SIZE[0] - x, SIZE[1] - y)).tobytes()


def build(game: Path, draft: bool) -> None:
    folder = game / "videos"
    folder.mkdir(parents=True, exist_ok=True)
    unlit, lit = _stills(draft)
    frames = b"".join(_frame(unlit, lit, i / FPS) for i in range(round(SECONDS * FPS)))
    with tempfile.TemporaryDirectory() as scratch:
        sound = Path(scratch) / "sound.ogg"
        sounds.encode(sounds.lamp_film(SECONDS), 0.6, sound)
        command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-r", str(FPS)]
        command += ["-s", f"{SIZE[0]}x{SIZE[1]}", "-i", "-", "-i", str(sound), "-c:a", "copy"]
        command += ["-c:v", "libtheora", "-q:v", "7", "-g", "50", "-pix_fmt", "yuv420p"]
        subprocess.run([*command, "-fflags", "+bitexact", str(folder / "lamp.ogv")], input=frames, check=True)
