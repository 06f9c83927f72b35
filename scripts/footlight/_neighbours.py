"""The line before each of a function's lines and the one after, where no branch can change it."""

import ast

from ._syntax import Function, argument, called, literal

# After these, who spoke last is not known.
_TALK = {"say", "narrate", "cutscene", "yarn", "choose", "ask", "go", "begin_chapter", "video"}


def _line_of(statement: ast.stmt) -> ast.Call | None:
    match statement:
        case ast.Expr(ast.Await(ast.Call() as call)) if called(call) in ("say", "narrate"):
            return call
    return None


def find(function: Function, coroutines: set[str]) -> dict[ast.Call, list[str | None]]:
    """`coroutines` are the names of the game's own, any of which may speak."""
    found: dict[ast.Call, list[str | None]] = {}

    def may_speak(statement: ast.stmt) -> bool:
        parts = list(ast.walk(statement))
        leaves = any(isinstance(part, ast.Return | ast.Break | ast.Continue) for part in parts)
        return leaves or any(called(part) in _TALK or called(part) in coroutines for part in parts)

    def walk(body: list[ast.stmt], before: str | None) -> None:
        last: ast.Call | None = None
        for statement in body:
            if call := _line_of(statement):
                text = literal(argument(call, 0, "text"))
                found[call] = [before, None]
                if last:
                    found[last][1] = text
                before, last = text, call
            elif may_speak(statement):
                is_branch = isinstance(statement, ast.If) and not may_speak(
                    ast.Expr(statement.test)
                )
                for key in ("body", "orelse"):
                    walk(getattr(statement, key, []), before if is_branch else None)
                before, last = None, None

    options = (mark for mark in function.decorator_list if isinstance(mark, ast.Call))
    texts = [literal(argument(mark, 0, "text")) for mark in options if called(mark) == "option"]
    walk(function.body, texts[0] if len(texts) == 1 else None)
    return found
