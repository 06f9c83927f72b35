"""Records docs/play.gif, in which Wren fetches the oil and fills the lamp. Needs ffmpeg.

python sample_art/play_gif.py target/release/footlight
"""

import argparse
import subprocess
import tempfile
from itertools import count
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
FPS = 10
# Each command of the playtest, and for how many seconds it is filmed.
TAKES = (("run use can", 5.2), ("use lamp with oil", 6.2))
# An ordered dither leaves what stands still the same in every frame, which keeps the file small.
FILTERS = (
    "scale=640:-1:flags=lanczos,split[frames][copy];[copy]palettegen[colors];"
    "[frames][colors]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
)


def playtest() -> str:
    lines, numbers = ["ui off"], count()
    for command, seconds in TAKES:
        lines.append(f"{command} &")
        for _ in range(round(seconds * FPS)):
            lines += [f"screenshot {next(numbers):03}.png &", f"wait {1 / FPS} &"]
        lines.append("skip")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", help="the footlight command")
    engine = parser.parse_args().engine
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "gif.play"
        script.write_text(playtest())
        subprocess.run([engine, "test", PROJECT / "game_data", script, "--out", folder], check=True)
        frames = ["-framerate", str(FPS), "-i", f"{folder}/%03d.png"]
        gif = PROJECT / "docs" / "play.gif"
        subprocess.run(["ffmpeg", "-v", "error", "-y", *frames, "-lavfi", FILTERS, gif], check=True)


if __name__ == "__main__":
    main()
