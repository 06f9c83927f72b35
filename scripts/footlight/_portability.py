"""Finds what works on the author's system and would not on another."""

import ast
import posixpath
from collections.abc import Iterator

from . import _library, _set_order
from ._imports import imports
from ._syntax import Script, literal

_PLACES = {"linux": "Linux", "windows": "Windows", "web": "the web", "macos": "macOS"}
# A line, what is wrong there, and the targets that it cannot be packed for.
Finding = tuple[int, str, list[str]]


def _missing_modules(script: Script, own: set[str]) -> Iterator[Finding]:
    found = {
        (line, name.partition(".")[0]) for name, line in imports(script.tree, with_optional=False)
    }
    for line, module in sorted(found):
        if module in own or not (targets := _library.targets_without(module)):
            continue
        remedy = (
            "do without it" if _library.is_standard(module) else "copy it into the game's folder"
        )
        if len(targets) == len(_library.TARGETS):
            yield line, f"a packed game's Python has no `{module}`; {remedy}", targets
        else:
            places = " or ".join(_PLACES[target] for target in targets)
            yield line, f"`{module}` does not work on {places}; {remedy}", targets


def _misspelt_paths(
    script: Script, files: set[str], by_lower_case: dict[str, str]
) -> Iterator[Finding]:
    """A text may be no path at all, so these stop no packing."""
    for node in script.nodes:
        text = literal(node)
        if not isinstance(node, ast.expr) or not text or "." not in text:
            continue
        paths = [
            posixpath.normpath(posixpath.join(top, text))
            for top in ("", posixpath.dirname(script.file))
        ]
        if files.intersection(paths):
            continue
        for path in paths:
            if right := by_lower_case.get(path.replace("\\", "/").lower()):
                fault = "has `\\` for `/`" if "\\" in text else "is in the wrong case"
                outcome = "so Linux and the web will not find it"
                yield node.lineno, f"`{text}` {fault}, {outcome}; the file is {right}", []
                break


def gather(scripts: list[Script], files: list[str]) -> list[dict[str, object]]:
    parts = (part for script in scripts for part in script.file.split("/"))
    own = {"", "footlight", *(part.removesuffix(".py") for part in parts)}
    paths, by_lower_case = set(files), {file.lower(): file for file in files}
    order = _set_order.Finder(scripts)
    found: list[dict[str, object]] = []
    for script in scripts:
        findings = [*_missing_modules(script, own), *_misspelt_paths(script, paths, by_lower_case)]
        findings += [(line, message, []) for line, message in order.findings(script)]
        for line, message, targets in findings:
            problem = {"file": script.file, "line": line, "message": message}
            found.append({"problem": problem, "targets": targets})
    return found
