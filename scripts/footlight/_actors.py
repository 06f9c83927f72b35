"""Actors and what they hold."""

from collections.abc import Generator, Iterator

from . import _scenes
from ._bridge import GameError, call
from ._kinds import (
    ActorName,
    ClipName,
    CostumeName,
    EntryName,
    ExpressionName,
    ItemName,
    MarkName,
    PlaceName,
    SceneName,
)
from ._steps import Step, begin, simple
from ._symbols import known, shown


class Inventory:
    """One actor's items: a set that keeps the order in which they were picked up."""

    def __init__(self, owner: "Actor") -> None:
        self._owner = owner

    def add(self, item: ItemName) -> None:
        """Gives an item from `items.toml`. Having it already is fine."""
        call("give_item", self._owner.name, item)

    def remove(self, item: ItemName) -> None:
        """Takes an item away. It is an error if the actor does not have it."""
        if item not in self:
            raise GameError(
                f"`{self._owner.name}` does not have `{item}`; test with `in`, or use `discard`"
            )
        self.discard(item)

    def discard(self, item: ItemName) -> None:
        """Takes an item away, if the actor has it."""
        call("take_item", self._owner.name, item)

    def __contains__(self, item: str) -> bool:
        return bool(call("has_item", self._owner.name, item))

    def __iter__(self) -> Iterator[str]:
        items: list[str] = call("items", self._owner.name)
        return iter(items)

    def __len__(self) -> int:
        return int(call("count_items", self._owner.name))


def name_of(thing: "str | Actor") -> str:
    return thing.name if isinstance(thing, Actor) else thing


def line_of(
    speaker: str | None, text: str, id: str | None, plural: str | None, values: dict[str, int | str]
) -> Step[None]:
    """With no speaker it is narration."""
    if "direction" in values and "{direction}" not in f"{known(text)} {plural}":
        del values["direction"]
    text = known(text) if values else shown(text)
    values = {name: shown(value) for name, value in values.items()}
    if plural is not None and type(values.get("count")) is not int:
        raise GameError("a line with `plural=` needs `count=`, a whole number")
    for name, value in values.items():
        if name != "count" and f"{{{name}}}" not in f"{text} {plural}":
            raise GameError(
                f"this line has no `{{{name}}}`; add it to the text, or take `{name}=` away"
            )
        if type(value) not in (int, str):
            raise GameError(f"`{name}=` must be text or a whole number")
    return simple("say" if speaker else "narrate", "say", speaker, text, id, plural, values)


class Actor:
    """A member of the cast. Get one from `actor("name")`, or use `player`."""

    __slots__ = ("_name",)

    def __init__(self, name: str | None) -> None:
        self._name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actor | str) and self.name == name_of(other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return "player" if self._name is None else f"actor({self._name!r})"

    @property
    def name(self) -> str:
        """The actor's key in `cast.toml`."""
        return str(call("player")) if self._name is None else self._name

    @property
    def scene(self) -> str | None:
        """The scene that the actor is in, or None while off stage."""
        name: str | None = call("scene_of", self.name)
        return name

    @property
    def inventory(self) -> Inventory:
        """The actor's own items."""
        return Inventory(self)

    def say(
        self, text: str, *, id: str | None = None, plural: str | None = None, **values: int | str
    ) -> Step[None]:
        """Speaks a line. `id` names its voice file; without one, a hash of speaker and text does.

        Each of `values` takes the place of its `{name}`, after translation. `plural` is said in
        place of `text` unless `count=` is 1. `direction=` is a note for the recording script.
        """
        return line_of(self.name, text, id, plural, values)

    def walk(self, to: "PlaceName | Actor", *, run: bool = False) -> Step[bool]:
        """Walks to a mark, an actor or a hotspot. Gives False, and stays put, if there is no way
        there.
        """
        name = self.name
        return Step("walk", lambda: begin("walk", name, name_of(to), bool(run)))

    def face(self, to: "PlaceName | Actor") -> Step[None]:
        """Turns towards an actor, a hotspot or a mark."""
        return simple("face", "face", self.name, name_of(to))

    def play(self, clip: ClipName, *, until: str | None = None) -> Step[None]:
        """Plays a clip once, by its alias in `cast.toml` or its name in the model.

        With `until`, the script goes on at that event of the clip, while the rest of it plays.
        """
        return simple("play", "play", self.name, clip, until)

    def _at_mark(self, kind: str, walk: str, mark: str) -> Step[bool]:
        name = self.name

        def run() -> Generator[object, None, bool]:
            return (yield from begin(walk, name, mark)) and (yield from begin(kind, name, mark))

        return Step(kind, run)

    def sit(self, seat: MarkName) -> Step[bool]:
        """Walks to a seat and sits on its mark, facing as that does. Gives False if there is no way
        there. The actor stands up before any walk.
        """
        return self._at_mark("sit", "walk_to_seat", seat)

    def stand(self) -> Step[None]:
        """Gets up from a seat."""
        return simple("stand", "sit", self.name, None)

    def reach(self, mark: MarkName) -> Step[bool]:
        """Walks up to a mark and puts a hand on it. Gives False if there is no way there."""
        return self._at_mark("reach", "walk_to_reach", mark)

    def give(self, item: ItemName, to: "ActorName | Actor") -> Step[bool]:
        """Walks up to another actor and hands an item over. Gives False, and keeps the item, if
        there is no way there.
        """
        name, other = self.name, name_of(to)

        def run() -> Generator[object, None, bool]:
            has_come = yield from begin("walk_to_give", name, other)
            return has_come and (yield from begin("give", name, item, other))

        return Step("give", run)

    def glide(self, *marks: EntryName, seconds: float, clip: ClipName | None = None) -> Step[None]:
        """Leaves the floor, and curves through some marks to the last, while a clip loops."""
        return simple("glide", "glide", self.name, marks, seconds, clip)

    @property
    def costume(self) -> str | None:
        """What the actor wears, or None for their own clothes."""
        name: str | None = call("costume", self.name)
        return name

    def wear(self, costume: CostumeName | None) -> None:
        """Puts on one of the actor's costumes in `cast.toml`. None takes it off."""
        call("wear", self.name, costume)

    def express(self, expression: ExpressionName | None) -> None:
        """Keeps an expression of `cast.toml`, or one morph target, on the face. None ends it."""
        call("express", self.name, expression)

    def can_reach(self, to: "PlaceName | Actor") -> bool:
        """Whether `walk(to)` would arrive."""
        return bool(call("can_reach", self.name, name_of(to)))

    def place(self, mark: EntryName | None = None, *, scene: SceneName | None = None) -> None:
        """Puts the actor on a mark at once, in the current scene or another."""
        call("place", self.name, scene or _scenes.home, mark)

    def remove(self) -> None:
        """Takes the actor off stage until they are placed again."""
        call("remove", self.name)

    def follow(self, leader: "ActorName | Actor | None") -> None:
        """Keeps the actor near another, and with the player from scene to scene. None stops it."""
        call("follow", self.name, None if leader is None else name_of(leader))

    def carry(self, load: "ActorName | Actor | None", *, joint: str) -> None:
        """Fixes the model of another member of the cast to a joint. None empties the joint."""
        call("carry", self.name, joint, None if load is None else name_of(load))

    def pose(self, clip: ClipName | None) -> None:
        """Loops a clip in place of `idle` from now on. None goes back to `idle`."""
        call("pose", self.name, clip)


def actor(name: ActorName) -> Actor:
    """The member of the cast with this key in `cast.toml`."""
    return Actor(name)


player = Actor(None)
"""Whoever the player controls at the moment."""


def translatable(text: str) -> str:
    """Gives `text` back, and has `footlight locale` gather it. For text that reaches `say` by a
    long way.
    """
    return text
