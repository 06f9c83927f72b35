"""Rebuilds the pictures, models, films and sounds of the sample game.

Needs Python 3.11, and ffmpeg with Theora and Vorbis on the path:

    pip install 'bpy==4.5.*' pillow
    python sample_art/build.py                      # everything, at full quality
    python sample_art/build.py --draft kitchen      # one part, quickly
    python sample_art/build.py garden --only set    # a scene's marks and walk area, with no render

A draft writes the same files at the same sizes, from smaller renders. `voices.py` records the
lines.
"""

import argparse
from importlib import import_module
from pathlib import Path

import glows
import stage
import studio

GAME = Path(__file__).resolve().parents[1] / "game_data"
# Each is a module with `assemble()`, and perhaps `GLOWS`.
SCENES = ("quay", "crossing", "landing", "garden", "kitchen", "lantern", "gallery")
# Each is a module with `build(game, is_draft)`.
OTHERS = (
    "characters",
    "held",
    "icons",
    "fonts",
    "sounds",
    "music",
    "pages",
    "stationery",
    "fire",
    "doorways",
    "sweep",
    "telescope",
    "film",
    "title",
    "steamer",
)
EXPORTS = ("set", "hotspots", "pictures")


def main() -> None:
    parts = SCENES + OTHERS
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--draft", action="store_true", help="render small, with few samples")
    parser.add_argument("--only", action="append", choices=EXPORTS, help="export this part of a scene")
    parser.add_argument("--shot", action="append", default=[], help="render this camera of a scene")
    parser.add_argument(
        "--samples", type=int, default=studio.SAMPLES, help="blur needs more than the default"
    )
    args = parser.parse_args()
    if unknown := [part for part in args.parts if part not in parts]:
        parser.error(f"no part is called {unknown[0]}; choose from {', '.join(parts)}")
    for part in args.parts or parts:
        print(f"Building {part}")
        if part in SCENES:
            module, folder = import_module(part), GAME / "scenes" / part
            module.assemble()
            studio.configure(args.samples)
            if hasattr(module, "GLOWS"):
                glows.write(folder, module.GLOWS)
            stage.export(folder, args.draft, args.only or EXPORTS, args.shot)
        else:
            import_module(part).build(GAME, args.draft)


if __name__ == "__main__":
    main()
