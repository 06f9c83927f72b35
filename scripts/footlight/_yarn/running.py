"""Plays nodes.

At a menu the running handler ends, and the story keeps the menu, the detours to return from, and
where each function that awaits the conversation has got to. So a menu is a checkpoint, and its
options are handlers. Where those functions cannot be kept, the menu is a `game.choose`.
"""

import enum
import functools
import inspect
import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .. import _continuations, _fuel, _game, _variables
from .._actors import player
from .._bridge import call, game_file
from .._declarations import declared
from .._moments import moment
from .._steps import HELD, simple
from .._symbols import known, shown
from . import commands, tree
from .checking import stored_name
from .keys import PREFIX, DetourName, detour_names, find_detour
from .program import Program
from .tree import Block, Branch, Expression, Line, MistakeError, Node, Place, Statement
from .values import plain, text_of

MOST_DETOURS = 64
# It stands in for a menu that an update has taken away. `src/story/conversation.rs` has it too.
LOST_MENU = f"{PREFIX}lost"


@contextmanager
def _at(place: Place) -> Iterator[None]:
    """Has an error be reported at a line of Yarn, unless it is in one of the game's scripts."""
    try:
        yield
    except BaseException as error:
        frames = traceback.walk_tb(error.__traceback__)
        if not any(game_file(frame.f_code.co_filename) for frame, _ in frames):
            vars(error).setdefault("yarn_place", place)
        raise


def _complexity(branch: Branch) -> int:
    """As Yarn scores it: one for each test in its conditions, and one for `once`."""
    parts = (part for condition in branch.conditions for part in condition.walk())
    joints = sum(part.kind in ("&&", "||", "^") for part in parts)
    return joints + len(branch.conditions) + branch.is_once


def _mark(branch: Branch, is_played: bool = True) -> None:
    for key in branch.keys:
        call("set_marked", key, is_played)


def _words(program: Program, line: Line) -> dict[str, Any]:
    """A line as the engine takes it. To the solver, it depends on no value that it shows."""
    keys = []
    for kind, expression, choices in line.selectors:
        value = program.value(expression)
        value = shown(value) if "other" in choices else known(value)
        names = [value.name] if isinstance(value, enum.Enum) else []
        if kind == "select":
            names += [text_of(value), text_of(value).lower()]
        elif type(number := plain(value)) is int:
            names.append(call("plural_category", number, kind == "ordinal"))
        if (key := next((name for name in [*names, "other"] if name in choices), None)) is None:
            raise MistakeError(
                f'this `[{kind}]` has no text for `{text_of(value)}`; add `other=""`'
            )
        keys.append(key)
    id, text, plural, expressions = line.wordings[tuple(keys)]
    values = {name: plain(shown(program.value(value))) for name, value in expressions.items()}
    values = {name: held if type(held) is int else text_of(held) for name, held in values.items()}
    return {"line": id, "text": text, "plural": plural, "values": values}


def _choice(program: Program, line: Line) -> dict[str, Any]:
    """As `Choice` in `src/story/step.rs`. Playtests know an option by its text."""
    with _at(line.place):
        words = _words(program, line)
    text = words["plural"] if words["plural"] and words["values"]["count"] != 1 else words["text"]
    for name, value in words["values"].items():
        text = text.replace(f"{{{name}}}", str(value))
    return {"id": text, **words}


def _is_offered(program: Program, option: Branch) -> bool:
    assert option.line
    if option.is_once and call("was_chosen", PREFIX + option.line.key):
        return False
    with _at(option.place):
        return all(program.value(condition) for condition in option.conditions)


class _Run:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.node: Node | None = None
        # The detours that are under way, the latest last.
        self.detours: list[Statement] = []
        # Talk alone changes no story, so the solver leaves it out, with all that it reads. Only in
        # answer to the player, though: elsewhere a line also ends their walk.
        is_asked = _game.event.get("event") in ("act", "choose", "press")
        self._skips_talk = is_asked and call("skips_talk")

    def enter(self, title: str) -> Statement | None:
        nodes = self._program.find(title)
        picked = self._freshest(list(nodes)) if nodes[0].is_grouped else nodes[0]
        self.node = picked if isinstance(picked, Node) else None
        return self.node.body[0] if self.node and self.node.body else None

    def _freshest(self, branches: list[Branch]) -> Branch | None:
        """The most particular one that has not been played. Once all have been, they start over."""
        available = []
        for branch in sorted(branches, key=_complexity, reverse=True):
            with _at(branch.place):
                if not self._program.is_available(branch):
                    continue
            if branch.is_once or not self._program.was_played(branch):
                _mark(branch)
                return branch
            available.append(branch)
        for branch in available[1:]:
            _mark(branch, is_played=False)
        return available[0] if available else None

    def _leave_node(self) -> None:
        if self.node:
            self._program.note_visit(self.node)
        self.node = None

    def _leave_all(self) -> None:
        self._leave_node()
        while self.detours:
            self._program.note_visit(self._program.node_of[self.detours.pop()])

    async def play(self, statement: Statement | None) -> Block | None:
        """Goes on to the next menu that has options, or to the end."""
        while True:
            if statement is None:
                self._leave_node()
                if not self.detours:
                    return None
                detour = self.detours.pop()
                self.node, statement = self._program.node_of[detour], detour.following
            elif statement.is_only_talk and self._skips_talk:
                statement = statement.following
            elif isinstance(statement, Block) and statement.kind == "menu":
                if self._has_options(statement):
                    return statement
                statement = statement.following
            else:
                with _at(statement.place):
                    _fuel.take()
                    statement = await self._carry_out(statement)

    def _has_options(self, menu: Block) -> bool:
        if any(not option.conditions and not option.is_once for option in menu.parts):
            return True
        return any(_is_offered(self._program, option) for option in menu.parts)

    async def take(self, branch: Branch, block: Block) -> Statement | None:
        """Says a branch's line, if it is one to say, and gives the statement after that."""
        if branch.line and (block.kind != "menu" or branch.line.speaker is not None):
            with _at(branch.place):
                await self._say(branch.line)
        return branch.body[0] if branch.body else block.following

    async def _say(self, line: Line) -> None:
        words = _words(self._program, line)
        speaker = None if line.speaker is None else line.speaker or player.name
        await simple(
            "say", "say", speaker, words["text"], words["line"], words["plural"], words["values"]
        )

    async def _carry_out(self, statement: Statement) -> Statement | None:
        program, result = self._program, None
        match statement:
            case tree.Say():
                await self._say(statement.line)
            case Block(kind="group") if branch := self._freshest(statement.parts):
                return await self.take(branch, statement)
            case Block(kind="if"):
                for branch in statement.parts:
                    with _at(branch.place):
                        if not program.is_available(branch):
                            continue
                    if branch.is_once:
                        _mark(branch)
                    return await self.take(branch, statement)
            case tree.Set():
                self._set(statement)
            case tree.Call():
                result = program.value(statement.call)
            case tree.Command():
                text = "".join(text_of(program.value(part)) for part in statement.parts)
                function, arguments = commands.bound(text)
                result = function(*arguments)
            case tree.Jump():
                return self._jump(statement)
            case tree.Leave():
                if statement.is_all:
                    self._leave_all()
                return None
        if inspect.isawaitable(result):
            await result
        return statement.following

    def _set(self, statement: tree.Set) -> None:
        name = stored_name(statement.name)
        is_whole = _variables.type_of(name) is int
        match statement.value:
            case Expression(
                "+" | "-" as sign, _, (("variable", own, _), ("constant", int(amount), _))
            ) if own == statement.name and is_whole:
                call("add_to_variable", name, amount if sign == "+" else -amount)
            case _:
                value = self._program.assigned[statement].value()
                if is_whole and type(value) is float and type(value := plain(value)) is float:
                    raise MistakeError(f"`{name}` holds whole numbers; put `round()` round this")
                _variables.write(name, value)

    def _jump(self, jump: tree.Jump) -> Statement | None:
        title = str(known(self._program.value(jump.target)))
        self._program.find(title)
        # A node that ends by a detour to itself has nothing to come back to.
        is_idle = jump.following is None and self.detours[-1:] == [jump]
        if not jump.is_detour:
            self._leave_all()
        elif not is_idle or self._program.is_counted(self._program.node_of[jump]):
            if len(self.detours) == MOST_DETOURS:
                raise MistakeError(f"{MOST_DETOURS} detours are under way; to loop, use `<<jump>>`")
            self.detours.append(jump)
        return self.enter(title)


class Conversations:
    """Declares a program's menus, and starts and carries on its conversations."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._detour_names = detour_names(program.reading.nodes)
        for statement in program.node_of:
            if isinstance(statement, Block) and statement.kind == "menu":
                self._declare(statement)

        key, source = f"{LOST_MENU}:again", {"file": "dialogs", "line": 1}
        declared.menus[LOST_MENU] = [
            {"id": "…", "key": key, "text": "…", "once": False, "source": source}
        ]
        declared.options[key] = functools.partial(self._carry_on, None, None)

    def _declare(self, menu: Block) -> None:
        program = self._program
        lines = [option.line for option in menu.parts if option.line]
        texts = [next(iter(line.wordings.values())).text for line in lines]
        declared.menus[menu.key] = []
        for option, line, text in zip(menu.parts, lines, texts, strict=True):
            wording, key = next(iter(line.wordings.values())), PREFIX + line.key
            is_plain = not (line.selectors or wording.values) and texts.count(text) == 1
            when = functools.partial(_is_offered, program, option) if option.conditions else None
            words = None if is_plain else functools.partial(_choice, program, line)
            declared.menus[menu.key].append(
                {
                    "id": text if is_plain else line.key,
                    "key": key,
                    "text": text,
                    "line": wording.id,
                    "source": line.place._asdict(),
                    "once": option.is_once,
                    "when": declared.add(when),
                    "choice": declared.add(words),
                }
            )
            declared.options[key] = functools.partial(self._carry_on, menu, option)

    def _hold(self, run: _Run, menu: Block, waiting: object) -> None:
        detours = [self._detour_names[detour] for detour in run.detours]
        rest = {"node": self._program.node_of[menu].title, "detours": detours, "waiting": waiting}
        call("hold_conversation", menu.key, json.dumps(rest, separators=(",", ":")))

    async def converse(self, title: str) -> None:
        run = _Run(self._program)
        menu = await run.play(run.enter(title))
        can_hold = menu and call("can_hold_conversation")
        if menu and can_hold and (waiting := _continuations.capture(sys._getframe(1))):
            self._hold(run, menu, waiting)
            await HELD
        while menu:
            offered = [option for option in menu.parts if _is_offered(self._program, option)]
            lines = [option.line for option in offered if option.line]
            choices = [_choice(self._program, line) for line in lines]
            place = [line.key for line in lines], [self._detour_names[one] for one in run.detours]
            await simple("choose", "choose", choices, moment(place, sys._getframe(1)))
            index = int(call("answer"))
            call("mark_chosen", PREFIX + lines[index].key)
            menu = await run.play(await run.take(offered[index], menu))

    async def _carry_on(self, menu: Block | None, option: Branch | None) -> None:
        """Answers an option. With none, its menu is gone, and the node starts again."""
        run = _Run(self._program)
        try:
            rest = json.loads(call("take_conversation"))
            names = (DetourName(*name) for name in rest["detours"][:MOST_DETOURS])
            run.detours = [one for name in names if (one := find_detour(self._detour_names, name))]
            title, waiting = str(rest["node"]), rest["waiting"]
            _continuations.recall_subject(waiting)
        except (ValueError, TypeError, LookupError, RecursionError):
            # It comes from a save. The player must still get out of the conversation.
            title, waiting = "", _continuations.NOTHING

        if menu and option:
            run.node = self._program.node_of[menu]
            statement = await run.take(option, menu)
        else:
            statement = run.enter(title) if title in self._program.nodes else None
        if following := await run.play(statement):
            if not call("has_ended"):
                self._hold(run, following, waiting)
        else:
            await _continuations.resume(waiting)
