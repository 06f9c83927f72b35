"""The inspector's console: a line of Python that runs as a handler would."""

import ast
import contextlib
import importlib
import inspect
import io
import sys
from typing import Any

from . import _loader, _reading

_names: dict[str, Any] = {}


async def run(source: str) -> str:
    """Gives what the line printed, and its value. It has all the names of `footlight` and of
    `story.py`.
    """
    if not _names:
        _names.update(
            vars(importlib.import_module("footlight")) | vars(sys.modules.get("story", io))
        )
        _names.update(_loader.HELPERS)
    tree: ast.Expression | ast.Module
    try:
        tree, mode = ast.parse(source, "<console>", "eval"), "eval"
    except SyntaxError:
        tree, mode = ast.parse(source, "<console>"), "exec"
    _reading.prepare(tree)
    code = compile(tree, "<console>", mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        value = eval(code, _names)
        while inspect.isawaitable(value):
            value = await value
    return printed.getvalue() + ("" if value is None else repr(value))
