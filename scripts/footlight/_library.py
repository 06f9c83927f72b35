"""For `footlight pack`: the part of Python's library that a game carries, and what scripts want beyond it."""

import ast
import importlib.machinery
import json
import py_compile
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

# Developers' tools, terminals, other toolkits, and what would bring OpenSSL or a database with it.
_LEFT_OUT = """
    __phello__ antigravity audioop crypt curses dbm distutils ensurepip idlelib lib2to3 nis ossaudiodev
    pydoc_data readline spwd ssl test this tkinter turtle turtledemo venv
    _crypt _curses _curses_panel _dbm _gdbm _hashlib _ssl _tkinter
"""
_CARRIED = sys.stdlib_module_names - set(_LEFT_OUT.split())


def _imports(node: ast.AST) -> Iterator[tuple[str, int]]:
    """Each module that must be there, with its line. A relative one keeps its dots."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, node.lineno) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (f"{node.module}." if node.module else "")
        yield from ((module + alias.name, node.lineno) for alias in node.names)
    children = list(ast.iter_child_nodes(node))
    is_optional = isinstance(node, ast.Try) and any(
        name in ast.unparse(handler.type)
        for handler in node.handlers
        if handler.type
        for name in ("ImportError", "ModuleNotFoundError")
    )
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    if isinstance(node, ast.Try | ast.If) and (is_optional or is_for_types):
        children = [child for child in children if child not in node.body]
    for child in children:
        yield from _imports(child)


def _files_of(module: str, importer: str) -> Iterator[str]:
    """The files that importing a module may run."""
    level = len(module) - len(module.lstrip("."))
    parts = (importer.split("/")[:-level] if level else []) + module.lstrip(".").split(".")
    for count in range(1, len(parts) + 1):
        yield from ("/".join(parts[:count]) + ending for ending in (".py", "/__init__.py"))


def strangers(order: str) -> str:
    """Lists each import that a packed game could not satisfy, and whether the game can get to it."""
    request = json.loads(order)
    imports = {}
    for file, source in request["sources"].items():
        try:
            imports[file] = list(_imports(ast.parse(source)))
        except (SyntaxError, ValueError):
            imports[file] = []
    reached = [file for file in request["roots"] if file in imports]
    for importer in reached:
        files = {file for module, _ in imports[importer] for file in _files_of(module, importer)}
        reached.extend(sorted(files & imports.keys() - set(reached)))
    known = _CARRIED | {"", "footlight"} | {file.split("/")[0].removesuffix(".py") for file in imports}
    found = {
        (file, line, package)
        for file in imports
        for module, line in imports[file]
        if (package := module.partition(".")[0]) not in known
    }
    return json.dumps(
        [
            {
                "file": file,
                "line": line,
                "module": module,
                "is_standard": module in sys.stdlib_module_names,
                "is_reached": file in reached,
            }
            for file, line, module in sorted(found)
        ]
    )


def copy(destination: str) -> str:
    """Copies the modules that are written in Python. Gives the native ones, the version and the licence."""
    library = Path(ast.__file__).parent
    in_use = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    tops = [
        path for path in library.iterdir() if path.stem in _CARRIED or path.stem.startswith("_sysconfigdata")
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
    return json.dumps({"version": version, "natives": natives, "licence": str(library / "LICENSE.txt")})
