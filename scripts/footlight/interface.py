"""The engine's own screens, which a game can replace one at a time.

`footlight new screen GAME NAME` writes the engine's version into the game. Each is a view that is
given what it has to show, as one of the classes below. Their texts are translated already.
"""

from collections.abc import Callable
from typing import Generic, Literal, TypeVar

from . import ui
from ._bridge import GameError
from ._declarations import declared, source
from ._widget import Command, Widget

T = TypeVar("T")

BACK = Command("back")
"""Leaves the page or the screen, as Esc does."""


def open_page(
    name: Literal["pause", "save", "load", "sound", "log", "hint", "achievements", "credits"],
) -> Command:
    """A command that opens one of the engine's pages. The options open at "sound"."""
    return Command({"open": name})


class Entry:
    id: str
    text: str
    command: Command


class Menu:
    title: str
    """The game's."""
    logo: str | None
    has_background: bool
    entries: tuple[Entry, ...]


class Slot:
    id: str
    name: str
    place: str
    status: str
    """When it was saved, or why it cannot be loaded, or that one more press replaces it."""
    is_armed: bool
    thumbnail: str | None
    """For `ui.image`."""
    command: Command


class Slots:
    slots: tuple[Slot, ...]


class Tab(Entry):
    is_open: bool


class Setting(Entry):
    value: str
    level: int | None
    """Of a volume, from 0 to 10. `set_level` is then the action for a `ui.slider`."""
    set_level: Command
    less: Command | None
    more: Command | None


class Options:
    tabs: tuple[Tab, ...]
    previous_tab: Command
    next_tab: Command
    settings: tuple[Setting, ...]


class Line:
    text: str
    speaker: str | None
    color: str


class Log:
    lines: tuple[Line, ...]
    read: Command
    """It does nothing. A button that has it can take the focus, and so be read aloud."""


class Section:
    heading: str
    lines: tuple[str, ...]


class Credits:
    sections: tuple[Section, ...]
    read: Command


class Hint:
    steps: tuple[str, ...]
    more: Command | None


class Achievement:
    id: str
    name: str
    description: str
    icon: str | None
    is_earned: bool


class Achievements:
    achievements: tuple[Achievement, ...]
    read: Command


class Item(Entry):
    is_held: bool


class Inventory:
    items: tuple[Item, ...]
    is_open: bool
    """It starts folded away in a close-up."""
    toggle: Command


class Option(Entry):
    is_asked: bool


class Dialog:
    options: tuple[Option, ...]


class Subtitle(Line):
    style: Literal["subtitle", "bubble", "portrait"]
    portrait: str | None
    is_over_speaker: bool


class Question:
    prompt: str
    answer: Command


class Keyboard:
    rows: tuple[tuple[Entry, ...], ...]
    space: Command
    shift: Command
    erase: Command
    done: Command


class Button(Entry):
    icon: str


class Buttons:
    buttons: tuple[Button, ...]
    back: Command | None
    """In a close-up."""


class Verbs:
    target: str
    verbs: tuple[Button, ...]


class Toast:
    heading: str
    text: str
    item: str | None
    icon: str | None


class Tip:
    control: str
    text: str


class Tips:
    tips: tuple[Tip, ...]


class _View(Generic[T]):
    """Used as a decorator, it makes a function the view of one of the engine's screens."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, view: Callable[[T], Widget | None]) -> Callable[[T], Widget | None]:
        if not view.__module__.startswith("footlight.views."):
            declared.check_open()
            if earlier := declared.replaced.get(self._name):
                place = f"{earlier['file']}:{earlier['line']}"
                raise GameError(f"{place} replaces `{self._name}` too; keep one of the two")
            declared.replaced[self._name] = source()
        declared.views[self._name] = view
        return view


title = _View[Menu]("title")
pause = _View[Menu]("pause")
ending = _View[Menu]("ending")
save = _View[Slots]("save")
load = _View[Slots]("load")
options = _View[Options]("options")
log = _View[Log]("log")
credits = _View[Credits]("credits")
hint = _View[Hint]("hint")
achievements = _View[Achievements]("achievements")
inventory = _View[Inventory]("inventory")
item = _View[Item]("item")
dialog = _View[Dialog]("dialog")
subtitles = _View[Subtitle]("subtitles")
question = _View[Question]("question")
keyboard = _View[Keyboard]("keyboard")
buttons = _View[Buttons]("buttons")
verbs = _View[Verbs]("verbs")
toast = _View[Toast]("toast")
tips = _View[Tips]("tips")


def rule() -> Widget:
    """A line with a diamond in its middle."""
    arm = ui.space(style="rule")
    return ui.row(arm, ui.icon("diamond", color="accent", size=40), arm, gap=0, height=24)


def page(heading: str, *body: Widget | None, width: float = 1360, height: float = 940) -> Widget:
    """A panel with a heading and a way back, as most of the engine's pages are. No size in it
    depends on that of text, so nothing moves while the player changes that.
    """
    sheet = ui.column(
        ui.column(ui.text(heading, style="heading"), height=84, justify="center"),
        rule(),
        ui.column(*body, width="100%", grow=1, align="stretch"),
        ui.button("Back", BACK, style="plain", width=340, height=68),
        style="panel",
        width=width,
        height=height,
        padding=(18, 70),
        gap=12,
        justify="between",
    )
    return ui.column(sheet, style="veil")
