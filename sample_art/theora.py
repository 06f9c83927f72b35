"""Writes frames as a Theora film."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from synth import Samples, encode

FPS = 25


def write(path: Path, frames: Iterable[Image.Image], sound: Samples | None = None, quality: int = 7) -> None:
    pictures = list(frames)
    width, height = pictures[0].size
    command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-r", str(FPS)]
    command += ["-s", f"{width}x{height}", "-i", "-"]
    with tempfile.TemporaryDirectory() as scratch:
        if sound is not None:
            encode(sound, 0.6, Path(scratch) / "sound.ogg")
            command += ["-i", str(Path(scratch) / "sound.ogg"), "-c:a", "copy"]
        command += ["-c:v", "libtheora", "-q:v", str(quality), "-g", "50", "-pix_fmt", "yuv420p"]
        data = b"".join(picture.convert("RGB").tobytes() for picture in pictures)
        subprocess.run([*command, "-fflags", "+bitexact", str(path)], input=data, check=True)


def ease(time: float, start: float, length: float) -> float:
    t = min(1.0, max(0.0, (time - start) / length))
    return t * t * (3 - 2 * t)
