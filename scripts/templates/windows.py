"""The engine for Windows, built with MinGW. Windows looks for libraries beside the executable."""

import os
import re
import subprocess
from pathlib import Path

from . import python, runtimes, rust
from .folder import PYTHON, Folder

ARCHITECTURE = "x86_64"
TRIPLE = "x86_64-pc-windows-gnu"
_TOOLS = "" if os.name == "nt" else "x86_64-w64-mingw32-"
# Windows 10 has these itself.
_THE_SYSTEMS = re.compile(r"api-ms-win-|ucrtbase")


def _python() -> Path:
    return runtimes.python("win-64")


def _gstreamer() -> Path:
    return runtimes.gstreamer("win_amd64")


def build(*, has_tools: bool) -> Path:
    variables = runtimes.link_variables(_gstreamer() / "gstreamer_libs/bin", "-0")
    return rust.build_engine(TRIPLE, has_tools=has_tools, variables=variables).with_suffix(".exe")


def assemble(engine: Path, name: str, folder: Folder) -> None:
    prefix, wheels = _python(), _gstreamer()
    runtimes.add_python(prefix / "Lib", prefix / "LICENSE_PYTHON.txt", folder)
    # Of two libraries of one name, the later is taken.
    places = [*wheels.glob("*/bin"), prefix / "Library/bin", prefix]
    known = {file.name.lower(): file for place in places for file in place.glob("*.dll")}

    def add(file: str, source: Path) -> dict[str, Path]:
        path = folder.write(file, source.read_bytes())
        if source == engine:
            subprocess.run([f"{_TOOLS}strip", path], check=True)
        elif not file.startswith(PYTHON):
            runtimes.credit(folder, file, source, prefix)
        imports = re.findall(r"DLL Name: (\S+)", rust.output_of(f"{_TOOLS}objdump", "-p", path))
        carried = (name.lower() for name in imports if not _THE_SYSTEMS.match(name.lower()))
        return {known[name].name: known[name] for name in carried if name in known}

    modules = python.native_modules((prefix / "DLLs").glob("*.pyd"))
    plugins = wheels.glob("*/lib/gstreamer-1.0/*.dll")
    folder.add_natives({f"{name}.exe": engine, **modules}, plugins, add)
