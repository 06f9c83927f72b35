"""Handlers, routines, renames and migrations, collected as the scripts load."""

import inspect
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args, overload

from ._bridge import GameError, caller, game_file
from ._manifest import manifests

Handler = Callable[[], Coroutine[Any, Any, object]]
Condition = Callable[[], object]
H = TypeVar("H", bound=Handler)
M = TypeVar("M", bound=Callable[..., object])

MOST_VERBS = 32


@dataclass
class Declared:
    """All that one game's scripts declare. The engine knows a function by its index in
    `functions`.
    """

    is_open: bool = True
    functions: list[Callable[..., Any]] = field(default_factory=list)
    # Each default, and each kind, as `_values.py` writes it.
    variables: dict[str, object] = field(default_factory=dict)
    kinds: dict[str, object] = field(default_factory=dict)
    # The variables that belong to the profile.
    profile: list[str] = field(default_factory=list)
    screens: dict[str, dict[str, object]] = field(default_factory=dict)
    # The function behind each of the engine's own screens, and those that the game has replaced.
    views: dict[str, Callable[[Any], Any]] = field(default_factory=dict)
    replaced: dict[str, dict[str, object]] = field(default_factory=dict)
    verbs: list[dict[str, object]] = field(default_factory=list)
    goals: list[dict[str, object]] = field(default_factory=list)
    achievement_hooks: list[int | None] = field(default_factory=list)
    bindings: list[dict[str, object]] = field(default_factory=list)
    menus: dict[str, list[dict[str, object]]] = field(default_factory=dict)
    options: dict[str, Handler] = field(default_factory=dict)
    # For Yarn: the functions marked `@command`, and what starts a conversation.
    commands: dict[str, Callable[..., Any]] = field(default_factory=dict)
    converse: Callable[[str], Coroutine[Any, Any, None]] | None = None
    # What `check` calls errors though the game loads, and what it warns of.
    mistakes: list[dict[str, object]] = field(default_factory=list)
    warnings: list[dict[str, object]] = field(default_factory=list)
    routines: list[dict[str, object]] = field(default_factory=list)
    renames: list[dict[str, object]] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    # The key that `first_time()` has in each handler.
    first_times: dict[Callable[..., Any], str] = field(default_factory=dict)
    migrations: list[tuple[int, int | None, dict[str, object]]] = field(default_factory=list)

    def check_open(self) -> None:
        if not self.is_open:
            raise GameError(
                "this declares something while the game runs; move it to the top of a script"
            )

    def add(self, function: Callable[..., Any] | None) -> int | None:
        self.check_open()
        if function is None:
            return None
        self.functions.append(function)
        return len(self.functions) - 1

    def name_handler(self, function: Callable[..., Any], *answers: str | None) -> None:
        """Gives a handler its key, from its name and what it answers: two handlers may have one
        name.
        """
        inner = inspect.unwrap(function)
        if inspect.isfunction(inner):
            name = f"{inner.__globals__['__name__']}.{inner.__code__.co_name}"
            self.first_times.setdefault(inner, f"{name}@{'/'.join(part or '' for part in answers)}")

    def add_condition(self, when: Condition | None) -> int | None:
        if when is not None and (not callable(when) or inspect.iscoroutinefunction(when)):
            raise GameError("`when=` takes a plain function; write `when=lambda: ...`")
        return self.add(when)


declared = Declared()


def source() -> dict[str, object]:
    filename, line = caller()
    return {"file": game_file(filename) or filename, "line": line}


def scene_of(where: dict[str, object]) -> str | None:
    parts = str(where["file"]).split("/")
    return parts[1] if len(parts) > 2 and parts[0] == "scenes" else None


def _is_exit(function: Callable[..., Any]) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None or code.co_filename not in manifests:
        return False
    return code.co_firstlineno in manifests[code.co_filename]["exits"]


def check_handler(function: Callable[..., Any]) -> None:
    name = getattr(function, "__name__", "this")
    if not inspect.iscoroutinefunction(function):
        raise GameError(f"`{name}` must be written `async def {name}()`")
    try:
        inspect.signature(function).bind()
    except TypeError:
        raise GameError(
            f"`{name}` must take no arguments; `game.target` and `game.item` say what was used"
        ) from None


def _bind(
    trigger: str,
    target: str | None,
    item: str | None,
    chapter: str | None,
    verb_number: int | None = None,
) -> Callable[[H], H]:
    if callable(target):
        raise GameError(f"`@on.{trigger}` needs brackets; write `@on.{trigger}()`")
    if not all(name is None or isinstance(name, str) for name in (target, item, chapter)):
        raise GameError(f"`@on.{trigger}` takes names in quotes")
    where = source()

    def register(function: H) -> H:
        check_handler(function)
        declared.name_handler(function, trigger, target, item, chapter)
        written = trigger if verb_number is None else {"own": verb_number}
        names = {"trigger": written, "target": target, "item": item, "chapter": chapter}
        place = {"scene": scene_of(where), "source": where, "goes": _is_exit(function)}
        declared.bindings.append({"function": declared.add(function), **names, **place})
        return function

    return register


class On:
    """Decorators that make an `async def` the answer to something.

    With no target a handler is the fallback. A scene's script is tried before `story.py`, and with
    `chapter=` a handler applies in that chapter alone, ahead of one without.
    """

    def look(self, target: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """The player looks at a hotspot, actor or item."""
        return _bind("look", target, None, chapter)

    def use(
        self, target: str | None = None, *, item: str | None = None, chapter: str | None = None
    ) -> Callable[[H], H]:
        """The player uses a target, or uses `item` on it. `item="*"` is any item."""
        return _bind("use", target, item, chapter)

    def talk(self, target: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """The player talks to an actor."""
        return _bind("talk", target, None, chapter)

    def verb(
        self, name: str, target: str | None = None, *, chapter: str | None = None
    ) -> Callable[[H], H]:
        """The player picks one of the game's own verbs for a target, and has walked to it."""
        for number, known in enumerate(declared.verbs):
            if known["id"] == name:
                return _bind(f"verb:{name}", target, None, chapter, number)
        raise GameError(f'there is no verb `{name}`; first write `verb("{name}", "Its word")`')

    def enter(self, scene: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """The player has come into a scene, also at the start of a game."""
        return _bind("enter", scene, None, chapter)

    def leave(self, scene: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """The player is about to leave a scene."""
        return _bind("leave", scene, None, chapter)

    def step(self, zone: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """The player walks into a zone. Scripted walks do not count."""
        return _bind("step", zone, None, chapter)

    def step_off(self, zone: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """The player walks out of a zone."""
        return _bind("step_off", zone, None, chapter)

    def timer(self, name: str | None = None, *, chapter: str | None = None) -> Callable[[H], H]:
        """A timer from `game.start_timer` runs out, wherever the player is."""
        return _bind("timer", name, None, chapter)

    def chapter(self, name: str | None = None) -> Callable[[H], H]:
        """A chapter has begun. It runs after the title card and before the scene's `enter`."""
        return _bind("chapter", name, None, None)


on = On()


def verb(id: str, text: str) -> None:
    """Declares a verb beyond look, use and talk, for `@on.verb(id)`. A click on a target then
    offers each verb that a handler answers. `text` is what players see.
    """
    declared.check_open()
    if not isinstance(id, str) or not id.isidentifier() or not isinstance(text, str):
        raise GameError('a verb needs an id and its text: `verb("push", "Push")`')
    if id in ("look", "use", "talk", *(known["id"] for known in declared.verbs)):
        raise GameError(f"there is already a verb `{id}`; give this one another id")
    if len(declared.verbs) == MOST_VERBS:
        raise GameError(f"a game may have {MOST_VERBS} verbs of its own")
    declared.verbs.append({"id": id, "text": text})


class Goal:
    """Something that the player is trying to do. A journal lists it, and a hint starts from it."""

    def __init__(self, text: str, *, done: Condition, when: Condition | None = None) -> None:
        """The player knows of it while `when` holds, and has reached it while `done` does."""
        if not isinstance(text, str) or done is None:
            raise GameError('a goal is written `Goal("Get out.", done=lambda: ...)`')
        self.text, self._when, self._done = text, when, done
        conditions = {"when": declared.add_condition(when), "done": declared.add_condition(done)}
        declared.goals.append({"text": text, **conditions})

    @property
    def is_known(self) -> bool:
        """Whether `when` holds."""
        return self._when is None or bool(self._when())

    @property
    def is_done(self) -> bool:
        """Whether `done` holds."""
        return bool(self._done())


def achievement_hook(function: M) -> M:
    """Has a plain function called with the id of each achievement as it is earned, and at the start
    with each that was earned before, so that it can tell a shop's client. Only live play calls it.
    """
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise GameError("`@achievement_hook` takes a plain function: `def tell(id: str)`")
    declared.achievement_hooks.append(declared.add(function))
    return function


@overload
def command(function: M, /) -> M: ...


@overload
def command(name: str, /) -> Callable[[M], M]: ...


# A game's `typings` has this file as a stub, where overloads may have no body after them.
def command(given: Any, /) -> Any:  # type: ignore[misc, unused-ignore]
    """Lets Yarn run a function as `<<name arguments>>`, or a plain one as `name(arguments)` in an
    expression. Each argument becomes its parameter's type. `@command("name")` gives another name.
    """

    def register(function: M, name: str) -> M:
        declared.check_open()
        if name in declared.commands:
            raise GameError(f"there is already a command `{name}`; give this one another name")
        declared.commands[name] = function
        return function

    if isinstance(given, str):
        return lambda function: register(function, given)
    return register(given, given.__name__)


def routine(actor: str, *, when: Condition | None = None) -> Callable[[H], H]:
    """Loops an `async def` while `actor` is on screen and `when` holds.

    It may read the story, and walk, face, play, say and wait. It pauses while anything else needs
    the actor.
    """
    if not isinstance(actor, str):
        raise GameError('`@routine` needs an actor; write `@routine("guard")`')
    where = source()

    def register(function: H) -> H:
        check_handler(function)
        functions = {"function": declared.add(function), "when": declared.add_condition(when)}
        declared.routines.append(
            {**functions, "actor": actor, "scene": scene_of(where), "source": where}
        )
        return function

    return register


Kind = Literal[
    "variable",
    "scene",
    "prop",
    "state",
    "mark",
    "shot",
    "item",
    "option",
    "actor",
    "timer",
    "chapter",
    "first_time",
    "screen",
]


def renamed(old: str, new: str, *, kind: Kind | None = None) -> None:
    """Lets saves from before this line was written load what they call `old` as `new`.

    Props, marks and shots are written "scene.name", states "scene.prop.state", and options
    "dialog.option". The rename applies to every kind of thing that has the new name, unless `kind`
    picks one.
    """
    declared.check_open()
    if kind is not None and kind not in get_args(Kind):
        raise GameError(f"there is no kind `{kind}`; choose from `{'`, `'.join(get_args(Kind))}`")
    declared.renames.append({"old": str(old), "new": str(new), "kind": kind, "source": source()})


def removed(*names: str) -> None:
    """Says that these names are meant to be gone, so that a save which has one is not reported as
    losing it.
    """
    declared.check_open()
    declared.removals.extend(str(name) for name in names)


def migration(*, to: int) -> Callable[[M], M]:
    """Runs a function on each save from before version `to` of the game, as it loads.

    The function changes the story as a handler would. It may be an `async def`, whose steps take no
    time. If it takes an argument, that is a mapping of the variables that the playthrough has set,
    with those that no longer exist or have changed type.
    """
    if type(to) is not int or not 0 < to < 2**32:
        raise GameError("`to=` takes a version, which is a whole number from 1")
    where = source()

    def register(function: M) -> M:
        declared.migrations.append((to, declared.add(function), where))
        return function

    return register
