"""Exports a .blend as a Footlight scene, from the command line. Either of:

blender --background --python export.py -- yard.blend GAME/scenes/yard
python export.py yard.blend GAME/scenes/yard        (with the `bpy` package)
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
from footlight_export import ExportError, Job, run
from footlight_export.job import PARTS


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("blend", type=Path)
    parser.add_argument("folder", type=Path, help="the scene's folder in the game")
    parser.add_argument("--draft", action="store_true", help="render small, with few samples")
    parser.add_argument("--only", action="append", choices=PARTS, help="export this part alone")
    parser.add_argument("--shot", action="append", default=[], help="render this camera alone")
    given = parser.parse_args(
        sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else sys.argv[1:]
    )
    try:
        parts = tuple(given.only or PARTS)
        run(Job(given.folder, given.draft, parts, tuple(given.shot), given.blend))
    except (ExportError, OSError, RuntimeError) as error:
        print(f"error: {given.blend}: {str(error).strip()}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"error: {given.blend}: the export was stopped", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
