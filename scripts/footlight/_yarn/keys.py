"""The names by which a save knows the parts of a conversation. They go by what a part holds, and
not by where it is, so that they outlive edits around it."""

import collections
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from . import tree
from .lines import digest
from .tree import Block, Branch, Node, Statement

# Starts the key of each option, menu and mark. `YARN` in `src/story/conversation.rs` is the same.
PREFIX = "yarn:"
# The fields that say what a statement does.
_DEED = "name", "value", "call", "parts", "target"


def _ends(branch: Branch, scope: str) -> list[str]:
    """Its first line and its last, so that either may be edited. With no line, its commands."""
    lines = [branch.line] if branch.line else [line for line, _ in tree.lines(branch.body)]
    if lines:
        return [line.key for line in (lines[0], lines[-1])]
    deeds = [
        repr([type(one).__name__, *(getattr(one, key, None) for key in _DEED)])
        for one in tree.statements(branch.body)
        if not isinstance(one, Block)
    ]
    return [digest(f"{scope}\0{deed}") for deed in deeds[:1] + deeds[-1:] or [""]]


def give_keys(node: Node, number: int) -> None:
    """`number` is its place among the nodes that have its title."""
    taken = collections.Counter[str]()

    def keys_of(branch: Branch, kind: str, scope: str) -> tuple[str, ...]:
        keys = list(dict.fromkeys(f"{PREFIX}{kind}:{end}" for end in _ends(branch, scope)))
        # Only blocks that do the very same are told apart by their order.
        taken.update(keys)
        return tuple(key if taken[key] == 1 else f"{key}:{taken[key]}" for key in keys)

    scope = f"{node.names[-1]}\0{node.headers.get('when', '')}"
    is_named = len(node.names) > 1
    node.keys = (f"{PREFIX}node:{node.names[1]}",) if is_named else keys_of(node, "node", scope)
    waiting, menus = [(node.body, 0)], 0
    while waiting:
        body, depth = waiting.pop()
        for block in (one for one in body if isinstance(one, Block)):
            if block.kind == "menu":
                menus += 1
                block.key = f"{PREFIX}menu:{node.title}:{number}:{menus}"
            for branch in block.parts:
                is_once = branch.is_once and not branch.line
                if branch.line or is_once:
                    # Blocks inside one another may have the same lines at their ends.
                    branch.keys = keys_of(branch, f"once{depth}" if is_once else "line", scope)
                waiting.append((branch.body, depth + is_once))


class DetourName(NamedTuple):
    node: str
    target: str
    # The keys of the lines that are written before it and after it.
    before: str
    after: str
    # How many of its node's detours to that target come before it.
    number: int


def detour_names(nodes: Iterable[Node]) -> dict[Statement, DetourName]:
    names, counts = dict[Statement, DetourName](), collections.Counter[tuple[str, str]]()
    for node in nodes:
        before, waiting = "", list[Statement]()
        for statement in tree.statements(node.body):
            if isinstance(statement, tree.Jump) and statement.is_detour:
                way = node.title, str(statement.target.value or "")
                names[statement] = DetourName(*way, before, "", counts[way])
                counts[way] += 1
                waiting.append(statement)
            elif first := next(tree.lines([statement]), None):
                before = first[0].key
                names.update({one: names[one]._replace(after=before) for one in waiting})
                waiting.clear()
    return names


def find_detour(names: Mapping[Statement, DetourName], old: DetourName) -> Statement | None:
    """The one that is most like a saved one. What follows it counts for most."""

    def likeness(detour: Statement) -> tuple[bool, ...]:
        new = names[detour]
        follows, precedes = new.after == old.after != "", new.before == old.before != ""
        return new == old, follows, precedes, new.node == old.node, new.number == old.number

    alike = (one for one, new in names.items() if new.target == old.target)
    return max((one for one in alike if any(likeness(one)[:4])), key=likeness, default=None)
