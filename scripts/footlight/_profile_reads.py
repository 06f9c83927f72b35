"""Tells the solver of each read of the profile that could change the story.

A proof starts from an empty profile, so it says nothing of where such a read leads a player who has
played before.
"""

import ast
import functools

from ._bridge import call, caller, game_file
from ._declarations import declared
from ._manifest import sources


def note(name: str) -> None:
    if not call("is_traced"):
        return
    filename, line = caller()
    if not _is_harmless(filename, line):
        call("note_profile_read", name, game_file(filename) or filename, line)


@functools.cache
def _is_harmless(filename: str, line: int) -> bool:
    if filename not in sources:
        return False
    statements = [
        node
        for node in ast.walk(ast.parse(sources[filename]))
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    # The walk comes to a statement before those inside it.
    first_line = max((node.lineno for node in statements), default=0)
    return any(_leaves_the_story(node) for node in statements if node.lineno == first_line)


def _leaves_the_story(statement: ast.stmt) -> bool:
    """Whether it only speaks, gives an achievement or writes the profile."""
    match statement:
        case ast.If(_, body, otherwise):
            return all(map(_leaves_the_story, body + otherwise))
        case ast.Assign([target]) | ast.AugAssign(target):
            return ast.unparse(target) in declared.profile
        case ast.Expr(ast.Await(ast.Call(ast.Attribute(_, "say")))):
            return True
        case ast.Expr(ast.Call(ast.Attribute(_, "achieve"))) | ast.Pass():
            return True
    return False
