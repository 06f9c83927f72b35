"""The archive that an author downloads: the engine with its tools, the templates, the add-on and
the manual.
"""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from .folder import Folder, build_of, read
from .rust import ROOT, TARGET

TEMPLATES = TARGET / "templates"


def name_for(system: str) -> str:
    version = tomllib.loads(read(ROOT / "Cargo.toml"))["package"]["version"]
    return f"footlight-{version}-{system}"


def complete(system: str, engine: Path, folder: Folder) -> Path:
    """Adds all but the engine to its folder, and gives the archive of it."""
    folder.finish()
    for about in sorted(TEMPLATES.glob("*/template.json")):
        if build_of(about) != build_of(engine):
            sys.exit(f"{about.parent} is from another version; build it again, or delete it")
        shutil.copytree(about.parent, folder.path / "templates" / about.parent.name)
    for name in ("docs", "examples"):
        shutil.copytree(ROOT / name, folder.path / name)
    for file in ("README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"):
        shutil.copy(ROOT / file, folder.path)

    packager = ROOT / "scripts/blender/package.py"
    subprocess.run([sys.executable, "-B", packager, folder.path], check=True)

    kind = "zip" if system == "windows" else "gztar"
    return Path(shutil.make_archive(str(folder.path), kind, folder.path.parent, folder.path.name))
