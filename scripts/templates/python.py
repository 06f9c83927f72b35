"""Copies the part of Python's library that a game carries."""

import importlib.util
import marshal
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from footlight._library import LEFT_OUT

from .folder import PYTHON, Folder
from .rust import ROOT

# Installed packages, Python's own tests, and what only administers Windows.
_NOT_FOR_GAMES = re.compile(
    r"(site|dist)-packages|sitecustomize|config-|_?xx|_(ctypes_)?test|_msi|_wmi"
)
# It marks bytecode as good for any version of its source.
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)


def is_carried(module: str) -> bool:
    return module not in LEFT_OUT and not _NOT_FOR_GAMES.match(module)


def native_modules(files: Iterable[Path]) -> dict[str, Path]:
    carried = (file for file in files if is_carried(file.name.partition(".")[0]))
    return {f"{PYTHON}/{file.name}": file for file in carried}


def _sources(library: Path) -> Iterator[Path]:
    """Each is a path within the library."""
    for top in sorted(library.iterdir()):
        if is_carried(top.name.removesuffix(".py")):
            for file in top.rglob("*.py") if top.is_dir() else [top]:
                name = file.relative_to(library)
                if file.suffix == ".py" and not {"test", "tests"} & set(name.parts):
                    yield name


def _imported_at_start() -> set[str]:
    """The files of the library that the engine's own package runs, as this Python has them."""
    code = """if True:
        import footlight._driver, footlight._guard, footlight._survey, os, sys
        for module in list(sys.modules.values()):
            if file := getattr(module, "__file__", None):
                print(os.path.relpath(file, os.path.dirname(os.__file__)).replace(os.sep, "/"))
    """
    listing = subprocess.check_output(
        [sys.executable, "-BSc", code], cwd=ROOT / "scripts", text=True
    )
    return set(listing.splitlines())


def copy_library(library: Path, tag: str, folder: Folder) -> None:
    """A packed game writes no bytecode, so that of what every start imports is added. `tag` names
    the library's version, as in `cpython-312`. Another version than this must have its own.
    """
    at_start = _imported_at_start()
    for name in _sources(library):
        source = (library / name).read_bytes()
        folder.write(f"{PYTHON}/{name.as_posix()}", source)
        if name.as_posix() not in at_start:
            continue
        cached = name.parent / "__pycache__" / f"{name.stem}.{tag}.pyc"
        if tag == sys.implementation.cache_tag:
            magic = importlib.util.MAGIC_NUMBER
            code = marshal.dumps(compile(source, name.as_posix(), "exec", dont_inherit=True))
        else:
            theirs = (library / cached).read_bytes()
            magic, code = theirs[:4], theirs[16:]
        folder.write(f"{PYTHON}/{cached.as_posix()}", magic + _UNCHECKED + code)
