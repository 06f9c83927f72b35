"""The game as a whole: scenes, chapters, time, chance, sound and the author's tables."""

import json
import math
import unicodedata
from collections.abc import Awaitable, Generator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar, overload

from ._actors import Actor, Inventory, line_of, name_of, player
from ._bridge import GameError, call
from ._declarations import declared
from ._kinds import (
    AchievementName,
    ActorName,
    ChapterName,
    CutsceneName,
    EndingName,
    EntryName,
    NodeName,
    PlaceName,
    SceneName,
    SoundPath,
    TableName,
    TimerName,
    VideoPath,
)
from ._moments import moment
from ._steps import Step, begin, in_rounds, simple
from ._transitions import follow
from ._typed import watched
from ._widget import checked_answers, phrase

T = TypeVar("T")

# The event that the running handler answers.
event: Mapping[str, Any] = {}


class Random:
    """Chance that is saved with the story, so that loading or skipping never changes an outcome."""

    def __call__(self, count: int) -> int:
        """A whole number from 0 up to, but not including, `count`."""
        return self.randint(0, count - 1)

    def randint(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return int(call("roll", low, high, None, moment((low, high))))

    def choice(self, options: Sequence[T]) -> T:
        """One of `options`."""
        return options[self(len(options))]

    def chance(self, probability: float) -> bool:
        """True with this probability, from 0 to 1."""
        split = math.ceil(min(max(probability, 0), 1) * 10_000)
        return int(call("roll", 0, 9_999, split, moment(split))) < split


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
        name: str | None = call("chapter")
        return name

    @property
    def target(self) -> str | None:
        """The hotspot, actor, item, zone or timer that the running handler answers for."""
        call("note_subject")
        return event.get("target") or event.get("zone") or event.get("name")

    @property
    def item(self) -> str | None:
        """The item that was used on the target, if any."""
        call("note_subject")
        return event.get("item")

    def go(
        self, scene: SceneName, mark: EntryName | None = None, *, cross_fade: float | None = None
    ) -> Step[None]:
        """Runs `leave`, takes the player to a mark in a scene, and runs `enter`.

        It goes through black, unless `cross_fade` gives the seconds for one picture to become the
        other.
        """
        return Step("go", lambda: follow("go", scene, mark, cross_fade))

    def begin_chapter(self, name: ChapterName) -> Step[None]:
        """Shows a chapter's card, sets what `game.toml` gives it, and goes to its start if any."""
        return Step("begin_chapter", lambda: follow("begin_chapter", name))

    def end(self, name: EndingName, *, lost: bool = False) -> None:
        """Ends the game, with this ending, once the running handler is over.

        One that is `lost`, such as a death, does not count as finishing for the solver and its
        hints.
        """
        call("end", name, bool(lost))

    def switch(self, actor: ActorName | Actor) -> None:
        """Makes another actor the player, and cuts to their scene. No `enter` or `leave` runs."""
        call("switch", name_of(actor))

    def wait(self, seconds: float) -> Step[None]:
        """Lets time pass."""
        return simple("wait", "wait", seconds)

    def together(self, *parts: Awaitable[Any]) -> Step[list[Any]]:
        """Runs steps or `async def` calls side by side, and gives their results.

        They keep in step: each starts its next step when all have finished their last.
        """
        return Step("together", lambda: in_rounds(parts))

    def narrate(
        self, text: str, *, id: str | None = None, plural: str | None = None, **values: int | str
    ) -> Step[None]:
        """A line that no actor says. It takes what `say` takes."""
        return line_of(None, text, id, plural, values)

    def yarn(self, node: NodeName) -> Step[None]:
        """Plays a node of `dialogs/*.yarn`, and returns when the conversation ends."""
        if (converse := declared.converse) is None:
            raise GameError(
                f"there is no node `{node}`; write it in a file such as dialogs/talk.yarn"
            )
        title = unicodedata.normalize("NFC", str(node))
        return Step("yarn", lambda: converse(title).__await__())

    def choose(self, *texts: str | Sequence[str], **named: str) -> Step[str]:
        """Shows a menu, and gives the text picked or, as in `choose(yes="Gladly.")`, its
        keyword.
        """
        listed = [text for part in texts for text in ([part] if isinstance(part, str) else part)]
        options = [{"id": text, "text": text} for text in listed]
        options += [{"id": key, "text": text} for key, text in named.items()]

        def run() -> Generator[object, None, str]:
            yield from begin("choose", options, moment(options))
            return options[int(call("answer"))]["id"]

        return Step("choose", run)

    @overload
    def ask(self, prompt: str) -> Step[str]: ...

    @overload
    def ask(self, prompt: str, *, answers: Sequence[str]) -> Step[str | None]: ...

    # A game's `typings` has this file as a stub, where overloads may have no body after them.
    def ask(self, prompt: str, *, answers: Sequence[str] | None = None) -> Step[Any]:  # type: ignore[misc, unused-ignore]
        """Has the player type a line, and gives it. It is never blank.

        With `answers`, it gives the one that was typed, as it is written here, or else None. Case,
        accents and outer spaces do not count, and an answer's translation does.
        """
        question, texts = phrase(prompt)["text"], checked_answers(answers)

        def run() -> Generator[object, None, str | None]:
            yield from begin("ask", question, texts, moment(texts))
            if texts is None:
                typed: str = watched(call("typed"))
                return typed
            return [*texts, None][int(call("answer"))]

        return Step("ask", run)

    def achieve(self, id: AchievementName) -> None:
        """Gives one of `achievements.toml` as the handler ends. Having it already is fine."""
        call("achieve", id)

    def point_of_no_return(self) -> None:
        """Keeps the player from rewinding to anything before this."""
        call("point_of_no_return")

    def video(self, path: VideoPath) -> Step[None]:
        """Plays a film over the whole screen. The player can skip it."""
        return simple("video", "video", path)

    def cutscene(self, id: CutsceneName) -> Step[None]:
        """Plays `cutscenes/ID.toml`, and waits until it ends or is stopped. It never changes the
        story.
        """
        return simple("cutscene", "cutscene", id)

    def start_cutscene(self, id: CutsceneName) -> None:
        """Starts a cutscene, and does not wait. It is ignored while one of higher priority
        plays.
        """
        call("start_cutscene", id)

    def tint(self, color: str | tuple[int, int, int] | None, *, fade: float = 0.5) -> None:
        """Multiplies the scene by a colour such as "#8090ff", until it is given None."""
        call("tint", color, fade)

    def shake(self, seconds: float = 0.5, *, strength: float = 1.0) -> None:
        """Shakes the scene, while the script goes on."""
        call("shake", seconds, strength)

    def cross_fade(self, seconds: float = 1.0) -> None:
        """Fades from the picture as it is now to whatever the script makes of it next."""
        call("cross_fade", seconds)

    def fade_out(self, seconds: float = 0.5) -> Step[None]:
        """Fades to black. The picture comes back by itself when the handler ends."""
        return simple("fade_out", "fade", True, seconds)

    def fade_in(self, seconds: float = 0.5) -> Step[None]:
        """Fades back from black."""
        return simple("fade_in", "fade", False, seconds)

    def sound(
        self, path: SoundPath, *, volume: float = 1.0, at: "PlaceName | Actor | None" = None
    ) -> None:
        """Starts a sound effect, which may come from a mark, an actor or a hotspot. A skip or a
        load drops it.
        """
        call("sound", path, volume, None if at is None else name_of(at))

    def music(self, path: SoundPath | None, *, volume: float = 1.0, fade: float = 1.5) -> None:
        """Cross-fades to a piece of music, which loops. None fades to silence."""
        call("music", path, volume, fade)

    def ambience(self, path: SoundPath | None, *, volume: float = 1.0, fade: float = 1.5) -> None:
        """Cross-fades to a loop of background sound. None fades to silence."""
        call("ambience", path, volume, fade)

    def start_timer(self, name: TimerName, seconds: float) -> None:
        """Starts or restarts a timer for `@on.timer(name)`. It counts only while play goes on."""
        if seconds is None:
            raise GameError("a timer needs its length in seconds")
        call("start_timer", name, seconds)

    def stop_timer(self, name: str) -> None:
        """Stops a timer, if it is running."""
        call("stop_timer", name)

    def requires(self, *clues: object) -> None:
        """Marks what the handler does as a guess unless every clue is true. It changes nothing in
        play.

        Neither a hint nor the walkthrough makes a guess: `game.requires(Story.knows_code)`.
        """
        call("requires", all(clue() if callable(clue) else clue for clue in clues))

    def hint(self, *steps: str) -> None:
        """Words the hint for what the handler does, gentlest step first. It changes nothing in
        play.
        """
        call("hint", steps)

    def timer_running(self, name: str) -> bool:
        """Whether a timer has been started and has neither run out nor been stopped."""
        return bool(call("timer_running", name))


game = Game()


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return MappingProxyType({key: _frozen(item) for key, item in value.items()})
    return tuple(_frozen(item) for item in value) if isinstance(value, list) else value


# The tables of the loaded game.
# Each as JSON, by its name.
tables: dict[str, str] = {}


def data(name: TableName) -> Mapping[str, Any]:
    """The table in `data/NAME.toml`. It is read-only all the way down: its lists are tuples.
    Its keys come in the file's order.
    """
    name = unicodedata.normalize("NFC", name)
    if name not in tables:
        raise GameError(
            f"there is no data/{name}.toml; the tables are: {', '.join(tables) or 'none'}"
        )
    table: Mapping[str, Any] = _frozen(json.loads(tables[name]))
    return table
