"""Writes `footlight_export.zip`, the add-on as a Blender extension. It needs no Blender.

python package.py FOLDER
"""

import argparse
import zipfile
from pathlib import Path

ADD_ON = Path(__file__).resolve().parent / "footlight_export"
LICENCES = [ADD_ON.parents[2] / name for name in ("LICENSE-MIT", "LICENSE-APACHE")]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{ADD_ON.name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for part in (ADD_ON / "blender_manifest.toml", *sorted(ADD_ON.glob("*.py")), *LICENCES):
            archive.write(part, part.name)


if __name__ == "__main__":
    main()
