"""One row of the table, and the pieces of script that many rows share."""

from dataclasses import KW_ONLY, dataclass, field
from textwrap import dedent, indent


@dataclass(frozen=True)
class Case:
    name: str
    verdict: str
    # The hotspots of the one room, or of each room by its name.
    hotspots: str | dict[str, str]
    parts: list[str]
    # Playtest lines, parted by semicolons. They reach the ending `out`, or in a game that is
    # unwinnable they make the obvious attempt and reach none.
    play: str
    _: KW_ONLY
    items: str = ""
    stands: dict[str, str | None] = field(default_factory=dict)
    actors: dict[str, str] = field(default_factory=dict)
    has_exceptions: bool = False

    @property
    def rooms(self):
        rooms = {"hall": self.hotspots} if isinstance(self.hotspots, str) else self.hotspots
        return {room: hotspots.split() for room, hotspots in rooms.items()}

    @property
    def script(self):
        return "\n\n".join(block(part) for part in self.parts)


def block(text):
    return dedent(text).strip("\n").rstrip()


def story(**defaults):
    lines = [f"    {name}: {type(value).__name__} = {value!r}" for name, value in defaults.items()]
    return "\n".join(["class Story(Variables):", *lines])


def function(head, *body):
    return "\n".join([head, *(indent(block(part), "    ") for part in body)])


def use(target, *body, item=None):
    if item is None:
        return function(f'@on.use("{target}")\nasync def use_{target}():', *body)
    name = f"use_{target}_with_{'any' if item == '*' else item}"
    return function(f'@on.use("{target}", item="{item}")\nasync def {name}():', *body)


def door(condition="Story.is_open"):
    body = f"""
        if {condition}:
            game.end("out")
        else:
            await player.say("It will not open.")
        """
    return use("door", body)


def for_each(prefix, count, *body):
    """One `use` handler for each of a row of hotspots. In `body`, `n` is the hotspot's number."""
    handler = function(f'@on.use(f"{prefix}{{n}}")\nasync def use_{prefix}():', *body)
    binder = function(f"def bind_{prefix}(n):", handler)
    return f"{binder}\n\nfor number in range({count}):\n    bind_{prefix}(number)"


def row(prefix, count):
    return " ".join(f"{prefix}{n}" for n in range(count))


def uses(prefix, numbers):
    return "; ".join(f"use {prefix}{n}" for n in numbers)


def times(count, lines):
    return "; ".join([lines] * count)


LEVER = use("lever", "Story.is_open = True")
KEY_ON_HOOK = use("hook", 'scene.hide("hook")', 'game.inventory.add("key")')
HAS_KEY = '"key" in game.inventory'
