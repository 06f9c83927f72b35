"""The game as a whole: scenes, chapters, time, chance, sound and the author's tables."""

import math
from collections.abc import Awaitable, Generator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar

from . import _scenes
from ._actors import Actor, Inventory, name_of, player
from ._bridge import GameError, ask, change
from ._declarations import declared
from ._first_times import HandlerCall
from ._moments import moment
from ._steps import Step, begin, in_rounds, simple

T = TypeVar("T")

# Seconds that a scene takes to fade out. The stage fades the next one in.
_SCENE_FADE = 0.3

# The event that the running handler answers.
event: Mapping[str, Any] = {}


class Random:
    """Chance that is saved with the story, so that loading or skipping never changes an outcome."""

    def __call__(self, count: int) -> int:
        """A whole number from 0 up to, but not including, `count`."""
        return self.randint(0, count - 1)

    def randint(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return int(ask("roll", low=low, high=high, moment=moment((low, high))))

    def choice(self, options: Sequence[T]) -> T:
        """One of `options`."""
        return options[self(len(options))]

    def chance(self, probability: float) -> bool:
        """True with this probability, from 0 to 1."""
        split = math.ceil(min(max(probability, 0), 1) * 10_000)
        return int(ask("roll", low=0, high=9_999, split=split, moment=moment(split))) < split


def _handle(trigger: str, name: str) -> Generator[object, None, None]:
    function, script_scene = ask("handler", trigger=trigger, name=name) or (None, None)
    if function is not None:
        _scenes.home = None if script_scene == ask("scene") else script_scene
        yield from HandlerCall(declared.functions[function]).__await__()
        _scenes.home = None


def _leave() -> Generator[object, None, None]:
    _scenes.home = None
    yield from _handle("leave", ask("scene"))
    yield from begin("fade", dark=True, seconds=_SCENE_FADE)


def arrive(chapter: str | None, enters: bool) -> Generator[object, None, None]:
    """Shows a chapter's card if one begins, and runs the handlers for the chapter and the scene."""
    if chapter is not None and (title := ask("chapter", name=chapter)["title"]):
        yield from begin("card", title=title)
    scene = ask("scene")
    if chapter is not None:
        yield from _handle("chapter", chapter)
    if enters and scene == ask("scene"):
        yield from _handle("enter", scene)


class Game:
    """What belongs to no one actor or scene."""

    __slots__ = ()

    random = Random()
    """The story's source of chance."""

    @property
    def inventory(self) -> Inventory:
        """The player's items."""
        return player.inventory

    @property
    def chapter(self) -> str | None:
        """The current chapter, if the game has any."""
        name: str | None = ask("current_chapter")
        return name

    @property
    def target(self) -> str | None:
        """The hotspot, actor, item, zone or timer that the running handler answers for."""
        ask("subject")
        return event.get("target") or event.get("zone") or event.get("name")

    @property
    def item(self) -> str | None:
        """The item that was used on the target, if any."""
        ask("subject")
        return event.get("item")

    def go(self, scene: str, mark: str | None = None) -> Step[None]:
        """Runs `leave`, takes the player to a mark in a scene, and runs `enter`."""

        def run() -> Generator[object, None, None]:
            ask("destination", scene=scene, mark=mark)
            yield from _leave()
            change("enter", scene=scene, mark=mark)
            yield from arrive(None, enters=True)

        return Step("go", run)

    def begin_chapter(self, name: str) -> Step[None]:
        """Shows a chapter's card, sets what `game.toml` gives it, and goes to its start if it has one."""

        def run() -> Generator[object, None, None]:
            moves = ask("chapter", name=name)["moves"]
            yield from _leave() if moves else begin("fade", dark=True, seconds=_SCENE_FADE)
            change("chapter", name=name)
            yield from arrive(name, enters=moves)

        return Step("begin_chapter", run)

    def end(self, name: str, *, lost: bool = False) -> None:
        """Ends the game, with this ending, once the running handler is over.

        One that is `lost`, such as a death, does not count as finishing for the solver and its hints.
        """
        change("end", name=name, is_lost=bool(lost))

    def switch(self, actor: str | Actor) -> None:
        """Makes another actor the player, and cuts to their scene. No `enter` or `leave` runs."""
        change("switch", actor=name_of(actor))

    def wait(self, seconds: float) -> Step[None]:
        """Lets time pass."""
        return simple("wait", "wait", seconds=seconds)

    def together(self, *parts: Awaitable[Any]) -> Step[list[Any]]:
        """Runs steps or `async def` calls side by side, and gives their results.

        They keep in step: each starts its next step when all have finished their last.
        """
        return Step("together", lambda: in_rounds(parts))

    def choose(self, *texts: str | Sequence[str], **named: str) -> Step[str]:
        """Shows a menu, and gives the text picked or, as in `choose(yes="Gladly.")`, its keyword."""
        listed = [text for part in texts for text in ([part] if isinstance(part, str) else part)]
        options = [{"id": text, "text": text} for text in listed]
        options += [{"id": key, "text": text} for key, text in named.items()]

        def run() -> Generator[object, None, str]:
            yield from begin("choose", options=options, moment=moment(options))
            return options[int(ask("answer"))]["id"]

        return Step("choose", run)

    def video(self, path: str) -> Step[None]:
        """Plays a film over the whole screen. The player can skip it."""
        return simple("video", "video", path=path)

    def cutscene(self, id: str) -> Step[None]:
        """Plays `cutscenes/ID.toml`, and waits until it ends or is stopped. It never changes the story."""
        return simple("cutscene", "cutscene", id=id)

    def start_cutscene(self, id: str) -> None:
        """Starts a cutscene, and does not wait. It is ignored while one of higher priority plays."""
        ask("cutscene", id=id)

    def fade_out(self, seconds: float = 0.5) -> Step[None]:
        """Fades to black. The picture comes back by itself when the handler ends."""
        return simple("fade_out", "fade", dark=True, seconds=seconds)

    def fade_in(self, seconds: float = 0.5) -> Step[None]:
        """Fades back from black."""
        return simple("fade_in", "fade", dark=False, seconds=seconds)

    def sound(self, path: str, *, volume: float = 1.0) -> None:
        """Starts a sound effect. A skip or a load drops it."""
        ask("sound", path=path, volume=volume)

    def music(self, path: str | None, *, volume: float = 1.0, fade: float = 1.5) -> None:
        """Cross-fades to a piece of music, which loops. None fades to silence."""
        change("music", path=path, volume=volume, fade=fade)

    def ambience(self, path: str | None, *, volume: float = 1.0, fade: float = 1.5) -> None:
        """Cross-fades to a loop of background sound. None fades to silence."""
        change("ambience", path=path, volume=volume, fade=fade)

    def start_timer(self, name: str, seconds: float) -> None:
        """Starts or restarts a timer for `@on.timer(name)`. It counts only while play goes on."""
        if seconds is None:
            raise GameError("a timer needs its length in seconds")
        change("timer", name=name, seconds=seconds)

    def stop_timer(self, name: str) -> None:
        """Stops a timer, if it is running."""
        change("timer", name=name, seconds=None)

    def requires(self, *clues: object) -> None:
        """Marks what the handler does as a guess unless every clue is true. It changes nothing in play.

        Neither a hint nor the walkthrough makes a guess: `game.requires(Story.knows_code)`.
        """
        ask("requires", is_met=all(clue() if callable(clue) else clue for clue in clues))

    def hint(self, *steps: str) -> None:
        """Words the hint for what the handler does, gentlest step first. It changes nothing in play."""
        ask("hint", steps=steps)

    def timer_running(self, name: str) -> bool:
        """Whether a timer has been started and has neither run out nor been stopped."""
        return bool(ask("is_running", timer=name))


game = Game()


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return MappingProxyType({key: _frozen(item) for key, item in value.items()})
    return tuple(_frozen(item) for item in value) if isinstance(value, list) else value


# The tables of the loaded game.
tables: dict[str, Any] = {}


def data(name: str) -> Mapping[str, Any]:
    """The table in `data/NAME.toml`. It is read-only all the way down: its lists are tuples."""
    if name not in tables:
        raise GameError(
            f"there is no data/{name}.toml; the tables are: {', '.join(tables) or 'none'}"
        )
    table: Mapping[str, Any] = _frozen(tables[name])
    return table
