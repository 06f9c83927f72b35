"""For `footlight pack`: the part of Python's library that a game carries, and what scripts want
beyond it.
"""

import ast
import contextlib
import importlib.machinery
import json
import py_compile
import shutil
import sys
import sysconfig
from pathlib import Path

from ._imports import imports

# Developers' tools, terminals, other toolkits, and what would bring OpenSSL or a database with it.
_LEFT_OUT = """
    __phello__ antigravity audioop crypt curses dbm distutils ensurepip idlelib lib2to3 nis
    ossaudiodev pydoc_data readline spwd ssl test this tkinter turtle turtledemo venv _crypt _curses
    _curses_panel _dbm _gdbm _hashlib _ssl _tkinter
"""
_CARRIED = sys.stdlib_module_names - set(_LEFT_OUT.split())


def missing_imports(sources: str) -> str:
    """Lists each import of these scripts that a packed game could not satisfy."""
    scripts: dict[str, str] = json.loads(sources)
    known = (
        _CARRIED
        | {"", "footlight"}
        | {part.removesuffix(".py") for file in scripts for part in file.split("/")}
    )
    found = set()
    for file, source in scripts.items():
        with contextlib.suppress(SyntaxError, ValueError):
            for module, line in imports(ast.parse(source), with_optional=False):
                if (package := module.partition(".")[0]) not in known:
                    found.add((file, line, package))
    return json.dumps(
        [
            {
                "file": file,
                "line": line,
                "module": module,
                "is_standard": module in sys.stdlib_module_names,
            }
            for file, line, module in sorted(found)
        ]
    )


def copy(destination: str) -> str:
    """Copies the modules that are written in Python. Gives the native ones, the version and the
    licence.
    """
    library = Path(ast.__file__).parent
    in_use = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    tops = [
        path
        for path in library.iterdir()
        if path.stem in _CARRIED or path.stem.startswith("_sysconfigdata")
    ]
    for source in (file for top in tops for file in (top.rglob("*.py") if top.is_dir() else [top])):
        name = source.relative_to(library)
        if source.suffix != ".py" or {"test", "tests"} & set(name.parts):
            continue
        target = Path(destination, name)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        if str(source) in in_use:
            # The packed game writes no bytecode, so what every start imports is compiled now.
            py_compile.compile(
                str(target),
                dfile=str(name),
                doraise=True,
                invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH,
            )
    natives = [
        str(file)
        for folder in sys.path
        if Path(folder).name == "lib-dynload"
        for file in sorted(Path(folder).glob("*"))
        if file.name.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))
        and file.name.partition(".")[0] in _CARRIED
    ]
    version = sysconfig.get_config_var("py_version")
    return json.dumps(
        {"version": version, "natives": natives, "licence": str(library / "LICENSE.txt")}
    )
