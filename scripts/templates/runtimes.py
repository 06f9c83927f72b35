"""CPython and GStreamer for Windows and macOS, from conda-forge and from GStreamer's makers."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from .folder import PYTHON, Folder, read
from .python import copy_library
from .rust import FETCHED, conda

PYTHON_VERSION = "3.12"
GSTREAMER = "1.28"
WHEELS = ("gstreamer_libs", "gstreamer_plugins", "gstreamer_plugins_libs")
# The libraries that the engine links against, by their names for pkg-config.
LINKED = {
    "glib-2.0": "glib-2.0",
    "gobject-2.0": "gobject-2.0",
    "gio-2.0": "gio-2.0",
    "gstreamer-1.0": "gstreamer-1.0",
    "gstreamer-base-1.0": "gstbase-1.0",
    "gstreamer-app-1.0": "gstapp-1.0",
    "gstreamer-video-1.0": "gstvideo-1.0",
}
# The wheels hold no notices. These are the packages of conda-forge that have those of the same
# projects, by how their libraries' names begin.
NOTICES = {
    "gst": "gstreamer",
    "(glib|gobject|gio|gmodule|intl)": "libglib",
    "bz2": "bzip2",
    "ffi": "libffi",
    "ogg": "libogg",
    "opus": "libopus",
    "orc": "gstreamer-orc",
    "pcre2": "pcre2",
    "theora": "libtheora",
    "vorbis": "libvorbis",
    "vpx": "libvpx",
    r"z\b": "libzlib",
}


def python(platform: str) -> Path:
    return conda(
        f"python-{PYTHON_VERSION}-{platform}",
        "--platform",
        platform,
        f"python={PYTHON_VERSION}",
    )


def gstreamer(platform: str) -> Path:
    """A folder with the wheels unpacked side by side."""
    folder = FETCHED / f"gstreamer-{GSTREAMER}-{platform}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        options = ["--platform", platform, "--only-binary", ":all:", "--dest", str(folder)]
        wanted = [f"{wheel}=={GSTREAMER}.*" for wheel in WHEELS]
        subprocess.run([*download, *options, *wanted], check=True)
        for wheel in list(folder.glob("*.whl")):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(folder)
            wheel.unlink()
        for package in list(folder.glob("*.data/purelib/*")):
            package.rename(folder / package.name)
        (folder / "complete").touch()
    return folder


def link_variables(libraries: Path, suffix: str) -> dict[str, str]:
    """What Cargo needs to link with no pkg-config and no Python to ask. The wheels have no import
    libraries, so the linker is given the shared ones, whose names end in `suffix`.
    """
    variables = {"PYO3_CROSS_PYTHON_VERSION": PYTHON_VERSION}
    for package, library in LINKED.items():
        prefix = "SYSTEM_DEPS_" + package.upper().replace("-", "_").replace(".", "_")
        variables[f"{prefix}_NO_PKG_CONFIG"] = "1"
        variables[f"{prefix}_LIB"] = library + suffix
        variables[f"{prefix}_SEARCH_NATIVE"] = str(libraries)
    return variables


def add_python(library: Path, licence: Path, folder: Folder) -> None:
    copy_library(library, "cpython-" + PYTHON_VERSION.replace(".", ""), folder)
    folder.write(f"{PYTHON}/LICENSE.txt", licence.read_bytes())
    folder.credit_python(f"{PYTHON}/", PYTHON_VERSION, licence)


def _records(prefix: Path) -> list[dict[str, Any]]:
    return [json.loads(read(file)) for file in sorted(prefix.glob("conda-meta/*.json"))]


def _notice(record: dict[str, Any]) -> str:
    files = sorted(Path(record["extracted_package_dir"], "info/licenses").rglob("*"))
    plain = (
        file for file in files if file.is_file() and file.suffix.lower() not in (".docx", ".rtf")
    )
    texts = [read(file) for file in plain]
    if not texts and record["license"] != "blessing":
        sys.exit(f"the package {record['name']} has no notice")
    return "\n\n".join(texts) or "It is in the public domain.\n"


def credit(folder: Folder, file: str, source: Path, python_prefix: Path) -> None:
    """Adds the notice of a library that is from Python's packages or from GStreamer's wheels."""
    if source.is_relative_to(python_prefix):
        name = source.relative_to(python_prefix).as_posix()
        record = next(record for record in _records(python_prefix) if name in record["files"])
        origin = f"conda-forge's {record['name']} {record['version']}"
        folder.credit(file, origin, f"conda-{record['name']}", _notice(record))
        return
    name = source.name.removeprefix("lib")
    packages = [package for start, package in NOTICES.items() if re.match(start, name)]
    if not packages:
        sys.exit(f"no notice is known for {source.name}; add one to NOTICES")
    # The plug-in for VP8 and VP9 has their library inside it.
    if name.startswith("gstvpx"):
        packages.append("libvpx")
    notices = conda("notices", "--no-deps", "--platform", "linux-64", *NOTICES.values())
    for record in _records(notices):
        if record["name"] in packages:
            origin = f"as built by the makers of GStreamer {GSTREAMER}"
            folder.credit(file, origin, record["name"], _notice(record))
