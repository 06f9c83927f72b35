"""Rebuilds the pictures, models, film and sounds of the sample game.

Needs Python 3.11, and ffmpeg with Theora and Vorbis on the path:

    pip install 'bpy==4.5.*' pillow
    python scripts/art/build.py                    # everything, at full quality
    python scripts/art/build.py --draft plates     # one part, quickly

A draft writes the same files at the same sizes, from smaller renders.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import characters
import film
import icons
import plates
import quay
import sounds

GAME = Path(__file__).resolve().parents[2] / "game_data"
PARTS: dict[str, Callable[[Path, bool], None]] = {
    "set": lambda game, _draft: quay.export_set(game / "scenes" / "quay" / "set.glb"),
    "characters": characters.build,
    "sounds": sounds.build,
    "icons": icons.build,
    "plates": plates.build,
    "film": film.build,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--draft", action="store_true", help="render small, with few samples")
    args = parser.parse_args()
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; choose from {', '.join(PARTS)}")
    for part in args.parts or PARTS:
        print(f"Building {part}")
        PARTS[part](GAME, args.draft)


if __name__ == "__main__":
    main()
