"""Imports a game's scripts, each by way of the pass in `_reading.py`."""

import ast
import importlib.machinery
import importlib.util
import marshal
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Protocol, cast

from . import _bridge, _guard, _manifest, _reading, _symbol_helpers
from ._variables import add_unread

# What the changed code calls, beside the fuel.
HELPERS = {"__add_unread__": add_unread, "__iterate__": iter}


class Cache(Protocol):
    """The engine's. It tells apart versions of this package by itself."""

    def read_cache(self, name: str, source: bytes) -> bytes | None: ...

    def write_cache(self, name: str, source: bytes, made: bytes) -> None: ...


cache: Cache | None = None


def compile_tree(tree: ast.Module, path: str) -> tuple[CodeType, _manifest.Manifest]:
    if _guard.is_installed:
        # Only the solver's hosts have the guard, and pay for these.
        from . import _rewrites, _view_rewrites

        _view_rewrites.rewrite(tree)
        _rewrites.rewrite(tree)
    manifest = _reading.prepare(tree)
    return compile(tree, path, "exec", dont_inherit=True), manifest


def _compile(source: bytes, path: str) -> tuple[CodeType, _manifest.Manifest]:
    name = f"{sys.version} {path}{' for the solver' * _guard.is_installed}"
    if cache and (kept := cache.read_cache(name, source)):
        made: tuple[CodeType, _manifest.Manifest] = marshal.loads(kept)
        return made
    made = compile_tree(ast.parse(source, path), path)
    if cache:
        cache.write_cache(name, source, marshal.dumps(cast(Any, made)))
    return made


def run_as_script(source: str, path: str, module: ModuleType) -> None:
    """Runs a module of `footlight.kit` as a copy of it in the game would be run."""
    vars(module).update(HELPERS | _symbol_helpers.HELPERS)
    exec(_compile(source.encode(), path)[0], vars(module))


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Bytecode that another tool has left in `__pycache__` takes no fuel, so none is read."""
        source = _manifest.sources[self.path] = self.get_data(self.path)
        code, _manifest.manifests[self.path] = _compile(source, self.path)
        return code

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(HELPERS | _symbol_helpers.HELPERS)
        super().exec_module(module)


class GameFinder:
    """Finds modules as Python's own finder does, and gives those of the game our loader."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if (
            spec
            and spec.origin
            and type(spec.loader) is SourceFileLoader
            and _bridge.game_file(spec.origin)
        ):
            spec.loader = _Loader(name, spec.origin)
        return spec


def prepare(earlier_roots: list[str]) -> None:
    """Makes the game's folder, and no other game's, the first place where modules are looked
    for.
    """
    sys.path[:] = [
        _bridge.root,
        *(folder for folder in sys.path if folder not in earlier_roots),
    ]
    sys.meta_path[:] = [
        finder for finder in sys.meta_path if type(finder).__name__ != GameFinder.__name__
    ]
    sys.meta_path.insert(sys.meta_path.index(PathFinder), GameFinder())
    importlib.invalidate_caches()


def run_script(file: str) -> None:
    # Every scene has a `script.py`, so each is a module named after its whole path.
    name, path = (
        file.removesuffix(".py").replace("/", "."),
        os.path.join(_bridge.root, *file.split("/")),
    )
    loader = _Loader(name, path)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    if name not in sys.modules and spec is not None:
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
