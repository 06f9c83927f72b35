"""Fetches the game's fonts, with their licences, from Fontsource's packages.

Needs npm on the path, and `pip install fonttools`.
"""

import subprocess
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path

VERSION = "5.3.0"
# Each family's weights, by the names that the files are given.
FAMILIES = {
    "Alegreya": {"Medium": 500, "Bold": 700},
    "Fraunces": {"SemiBold": 600},
    "Kalam": {"Regular": 400},
}


def fetch(package: str, folder: Path) -> None:
    command = ["npm", "pack", "--silent", f"@fontsource/{package}@{VERSION}"]
    packed = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    with tarfile.open(folder / packed.stdout.strip()) as archive:
        archive.extractall(folder, filter="data")


def build(game: Path, is_draft: bool) -> None:
    for family, weights in FAMILIES.items():
        with tempfile.TemporaryDirectory() as folder:
            fetch(family.lower(), Path(folder))
            package = Path(folder, "package")
            (game / f"licences/OFL-{family}.txt").write_bytes((package / "LICENSE").read_bytes())
            for name, weight in weights.items():
                woff = package / f"files/{family.lower()}-latin-{weight}-normal.woff"
                font = import_module("fontTools.ttLib").TTFont(woff, recalcTimestamp=False)
                font.flavor = None
                font.save(game / f"fonts/{family}-{name}.ttf")
