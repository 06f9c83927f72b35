"""Which of the scripts in a game's folder the game can come to run. The rest are its authors'
tools.
"""

import ast
from collections.abc import Iterator, Mapping

from ._syntax import called, children, literal, walk


def imports(node: ast.AST, *, with_optional: bool) -> Iterator[tuple[str, int]]:
    """Each module with its line. A relative one keeps its dots. One in `try` may be optional."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, node.lineno) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (f"{node.module}." if node.module else "")
        yield from ((module + alias.name, node.lineno) for alias in node.names)
    parts = children(node)
    is_optional = isinstance(node, ast.Try) and any(
        name in ast.unparse(handler.type)
        for handler in node.handlers
        if handler.type
        for name in ("ImportError", "ModuleNotFoundError")
    )
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    if isinstance(node, ast.Try | ast.If) and ((is_optional and not with_optional) or is_for_types):
        parts = [child for child in parts if child not in node.body]
    for child in parts:
        yield from imports(child, with_optional=with_optional)


def _files_of(module: str, importer: str) -> Iterator[str]:
    """The files that importing a module may run."""
    level = len(module) - len(module.lstrip("."))
    parts = (importer.split("/")[:-level] if level else []) + module.lstrip(".").split(".")
    for count in range(1, len(parts) + 1):
        yield from ("/".join(parts[:count]) + ending for ending in (".py", "/__init__.py"))


def _imported_by(importer: str, tree: ast.Module, files: list[str]) -> Iterator[str]:
    for module, _ in imports(tree, with_optional=True):
        yield from _files_of(module, importer)
    for node in walk(tree):
        if (
            isinstance(node, ast.Call)
            and called(node) in ("import_module", "__import__")
            and node.args
        ):
            name = node.args[0]
            if (whole := literal(name)) is not None:
                yield from _files_of(whole, importer)
            elif (
                isinstance(name, ast.JoinedStr)
                and name.values
                and (start := literal(name.values[0]))
            ):
                # f"rooms.{name}" may be any module in that package.
                yield from (file for file in files if file.startswith(start.replace(".", "/")))


def reached(sources: Mapping[str, str], roots: list[str]) -> dict[str, ast.Module | None]:
    """The roots and all that they import, each with its tree if it can be parsed."""
    trees: dict[str, ast.Module | None] = {}
    waiting, files = list(roots), list(sources)
    while waiting:
        file = waiting.pop()
        if file in trees or file not in sources:
            continue
        try:
            tree = trees[file] = ast.parse(sources[file])
            waiting += _imported_by(file, tree, files)
        except (SyntaxError, ValueError, RecursionError):
            # Loading the game reports it.
            trees[file] = None
    return dict(sorted(trees.items()))
