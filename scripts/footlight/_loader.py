"""Imports a game's scripts, with the count of fuel added to each."""

import ast
import importlib.machinery
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from . import _bridge, _fuel


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Bytecode that another tool has left in `__pycache__` takes no fuel, so it is never read."""
        tree = ast.parse(self.get_data(self.path), self.path)
        _fuel.add_charges(tree)
        return compile(tree, self.path, "exec", dont_inherit=True)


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
    """Makes the game's folder, and no other game's, the first place where modules are looked for."""
    sys.path[:] = [
        str(_bridge.root),
        *(folder for folder in sys.path if folder not in earlier_roots),
    ]
    sys.meta_path[:] = [
        finder for finder in sys.meta_path if type(finder).__name__ != GameFinder.__name__
    ]
    sys.meta_path.insert(sys.meta_path.index(PathFinder), GameFinder())
    importlib.invalidate_caches()


def run_script(file: str) -> None:
    # Every scene has a `script.py`, so each is a module named after its whole path.
    name, path = file.removesuffix(".py").replace("/", "."), str(_bridge.root / file)
    loader = _Loader(name, path)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    if name not in sys.modules and spec is not None:
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
