"""The widgets that a view is made of. `docs/screens.md` shows each of them.

An `action` is an `async def` marked `@screen.action`, a screen's `open` or `close`, or one of the
engine's commands. The values after it are its arguments.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Unpack

from . import _slices
from ._bridge import GameError
from ._kinds import ActorName, ItemName, PicturePath
from ._screens import actions
from ._symbols import known, shown
from ._values import tagged
from ._widget import (
    Command,
    Length,
    Look,
    Style,
    Widget,
    checked_answers,
    children_of,
    make,
    phrase,
)

__all__ = [
    "Action",
    "Command",
    "Look",
    "Style",
    "Widget",
    "at",
    "button",
    "column",
    "draggable",
    "drop",
    "field",
    "grid",
    "icon",
    "image",
    "item",
    "model",
    "rich_text",
    "row",
    "scroll",
    "slider",
    "space",
    "stack",
    "text",
    "toggle",
]

Action = Callable[..., object] | Command
Child = Widget | None

# The solver tries each position of a slider.
_MOST_POSITIONS = 1001


def _leaf(base: str, kind: Callable[[], object], style: Style) -> Widget:
    return _slices.blank() if _slices.is_on else make(base, kind(), style)


def _box(base: str, kind: object, children: tuple[Child, ...], style: Style) -> Widget:
    if _slices.is_on:
        return _slices.group(*children_of(children))
    return make(base, kind, style, children_of(children))


def text(
    text: str,
    *,
    values: Mapping[str, int | str] | None = None,
    plural: str | None = None,
    **style: Unpack[Style],
) -> Widget:
    """Translated text. Each of `values` then takes the place of its `{name}`."""
    return _leaf("text", lambda: {"text": phrase(text, values, plural)}, style)


def rich_text(
    text: str,
    *,
    values: Mapping[str, int | str] | None = None,
    plural: str | None = None,
    **style: Unpack[Style],
) -> Widget:
    """The same, with `*emphasis*` and `**strong emphasis**`. A star in a value stays a star."""
    return _leaf("text", lambda: {"rich_text": phrase(text, values, plural)}, style)


def image(
    path: PicturePath,
    *,
    part: tuple[float, float, float, float] = (0, 0, 1, 1),
    **style: Unpack[Style],
) -> Widget:
    """A picture from the folder `interface`. `part` is the left, top, width and height to show, as
    shares of the whole.
    """
    return _leaf("image", lambda: {"image": {"path": shown(path), "part": part}}, style)


def item(item: ItemName, *, large: bool = False, **style: Unpack[Style]) -> Widget:
    """An item's icon or, if `large`, its `picture`."""
    return _leaf("item", lambda: {"item": {"name": shown(item), "is_large": large}}, style)


def icon(name: str, **style: Unpack[Style]) -> Widget:
    """One of the engine's own signs, in the colour of text."""
    return _leaf("icon", lambda: {"icon": name}, style)


def model(actor: ActorName, **style: Unpack[Style]) -> Widget:
    """The model of a member of the cast, which the player can turn."""
    return _leaf("model", lambda: {"model": shown(actor)}, style)


def space(**style: Unpack[Style]) -> Widget:
    """An empty box, for a gap or a patch of colour."""
    return _leaf("space", lambda: "row", style)


def row(*children: Child, **style: Unpack[Style]) -> Widget:
    """Side by side. Here and below, a child that is None is left out."""
    return _box("row", "row", children, style)


def column(*children: Child, **style: Unpack[Style]) -> Widget:
    """One under another."""
    return _box("column", "column", children, style)


def grid(*children: Child, columns: int, **style: Unpack[Style]) -> Widget:
    """In rows of so many cells, all of one width."""
    if not _slices.is_on and (type(columns) is not int or not 0 < columns <= 100):
        raise GameError("`columns=` is a whole number from 1 to 100")
    return _box("grid", {"grid": columns}, children, style)


def stack(*children: Child, **style: Unpack[Style]) -> Widget:
    """One over another, the last on top."""
    return _box("stack", "stack", children, style)


def scroll(
    *children: Child, across: bool = False, from_end: bool = False, **style: Unpack[Style]
) -> Widget:
    """A column, or if `across` a row, that scrolls where it has too little room."""
    return _box("scroll", {"scroll": {"is_across": across, "from_end": from_end}}, children, style)


def at(
    x: Length,
    y: Length,
    child: Child,
    *,
    anchor: tuple[float, float] = (0, 0),
    **style: Unpack[Style],
) -> Widget:
    """Puts a widget at a place in its parent, or on the screen. `anchor` is the point of the widget
    that goes there: (0, 0) is its top left and (1, 1) its bottom right.
    """
    return _box("at", {"at": {"place": [x, y], "anchor": anchor}}, (child,), style)


@functools.cache
def _check_count(action: Callable[..., object], count: int) -> None:
    try:
        inspect.signature(action).bind(*range(count))
    except TypeError as error:
        raise GameError(f"`{action.__name__}` cannot be given {count} values: {error}") from None


def _command(action: Action, arguments: tuple[object, ...], added: int) -> tuple[object, str]:
    """Gives it with its usual id. The control adds so many arguments of its own."""
    if isinstance(action, Command):
        return {"engine": action._written}, _words(action._written)
    if not callable(action) or action not in actions:
        name = getattr(action, "__name__", repr(action))
        raise GameError(
            f"`{name}` is no action; mark an `async def` with `@screen.action`, "
            "and give its name with no brackets, followed by its arguments"
        )
    _check_count(action, len(arguments) + added)
    name, written = actions[action], [tagged(argument) for argument in arguments]
    screen, _, own = name.partition(".")
    start = f"{own.strip('()')}:{screen}" if own.startswith("(") else own
    id = ":".join([start, *map(_words, written)])
    return {"action": {"name": name, "arguments": written}}, id


def _words(written: Any) -> str:
    match written:
        case ["enum", *_, name]:
            return str(name)
        case ["tuple" | "set", *parts] | [*parts]:
            return ",".join(map(_words, parts))
        case dict():
            return ":".join(_words(part) for entry in written.items() for part in entry)
    return str(written)


def _control(
    role: object, command: tuple[object, str], id: str | None, enabled: object
) -> dict[str, object]:
    id = command[1] if id is None else known(id)
    if not isinstance(id, str):
        raise GameError("`id=` takes a name in quotes")
    return {"id": id, "role": role, "command": command[0], "is_enabled": bool(enabled)}


def _pressable(
    base: str,
    kind: object,
    children: Callable[[], tuple[Child, ...]],
    control: Callable[[], dict[str, object]],
    style: Style,
) -> Widget:
    if _slices.is_on:
        return _slices.count(control)
    return make(base, kind, style, children_of(children()), control())


def _content(content: "str | Child") -> Child:
    return text(content) if isinstance(content, str) else content


def _has_control(node: dict[str, Any]) -> bool:
    return bool(node["control"]) or any(map(_has_control, node["children"]))


def _face(content: "str | Child") -> Child:
    """The solver does not look inside a button."""
    face = _content(content)
    if type(face) is Widget and face._node and _has_control(face._node):
        raise GameError("a button cannot hold another control; put them side by side in a `ui.row`")
    return face


def button(
    content: "str | Child",
    action: Action,
    *arguments: object,
    id: str | None = None,
    enabled: bool = True,
    focusable: bool = True,
    less: Command | None = None,
    more: Command | None = None,
    **style: Unpack[Style],
) -> Widget:
    """Shows a text or a widget, and runs the action. Playtests press it by its `id`.

    Keys and gamepads pass over one that is not `focusable`. While it has the focus, left and right
    give the engine's commands `less` and `more`.
    """

    def control() -> dict[str, object]:
        made = _control("button", _command(action, arguments, 0), id, enabled)
        sides = {"less": less and less._written, "more": more and more._written}
        hint = shown(content if isinstance(content, str) else style.get("label"))
        return made | sides | {"is_focusable": bool(focusable), "hint": hint}

    return _pressable("button", "row", lambda: (_face(content),), control, style)


def toggle(
    content: "str | Child",
    value: bool,
    action: Action,
    *arguments: object,
    id: str | None = None,
    enabled: bool = True,
    **style: Unpack[Style],
) -> Widget:
    """A switch that shows `value`. The action's last argument is the value that it should have."""

    def children() -> tuple[Child, ...]:
        side: Literal["end", "start"] = "end" if value else "start"
        knob = space(style="knob", selected=bool(value))
        return _face(content), row(knob, style="switch", justify=side, selected=bool(value))

    def control() -> dict[str, object]:
        command, _ = _command(action, (*arguments, not value), 0)
        role = {"toggle": bool(value)}
        return _control(role, (command, _command(action, arguments, 1)[1]), id, enabled)

    return _pressable("toggle", "row", children, control, style)


def slider(
    value: int,
    action: Action,
    *arguments: object,
    low: int = 0,
    high: int = 10,
    step: int = 1,
    id: str | None = None,
    enabled: bool = True,
    focusable: bool = True,
    **style: Unpack[Style],
) -> Widget:
    """Shows a whole number. The action's last argument is the one that the player picks."""

    def control() -> dict[str, object]:
        span = {"low": known(low), "high": known(high), "step": known(step), "value": shown(value)}
        if not all(type(number) is int and abs(number) < 2**31 for number in span.values()):
            raise GameError("a slider's value, `low`, `high` and `step` are whole numbers")
        if step <= 0 or not 1 < len(range(low, high + 1, step)) <= _MOST_POSITIONS:
            raise GameError(
                f"a slider has from 2 to {_MOST_POSITIONS} positions; change its `step`"
            )
        made = _control({"slider": span}, _command(action, arguments, 1), id, enabled)
        return made | {"is_focusable": bool(focusable)}

    return _pressable("slider", "slider", tuple, control, style)


def field(
    action: Action,
    *arguments: object,
    prompt: str = "",
    answers: Sequence[str] | None = None,
    id: str | None = None,
    enabled: bool = True,
    **style: Unpack[Style],
) -> Widget:
    """A line to type in, which shows `prompt` while it is empty. Enter runs the action, whose last
    argument is what `game.ask` would give.
    """

    def control() -> dict[str, object]:
        role = {"field": {"answers": checked_answers(answers)}}
        return _control(role, _command(action, arguments, 1), id, enabled)

    return _pressable("field", {"field": phrase(prompt)}, tuple, control, style)


def _holder(
    base: str, child: Child, control: Callable[[], dict[str, object]], style: Style
) -> Widget:
    if _slices.is_on:
        return _slices.group(child, _slices.count(control))
    return make(base, "row", style, children_of((child,)), control())


def draggable(
    child: Child,
    value: object,
    *,
    id: str | None = None,
    enabled: bool = True,
    **style: Unpack[Style],
) -> Widget:
    """Something that the player can carry to a `drop`, whose action is then given `value`."""

    def control() -> dict[str, object]:
        written = tagged(value)
        return _control({"draggable": written}, (None, _words(written)), id, enabled)

    return _holder("draggable", child, control, style)


def drop(
    child: Child,
    action: Action,
    *arguments: object,
    id: str | None = None,
    enabled: bool = True,
    **style: Unpack[Style],
) -> Widget:
    """A place to put any `draggable` of the screen, whose value is the action's last argument."""

    def control() -> dict[str, object]:
        return _control("drop", _command(action, arguments, 1), id, enabled)

    return _holder("drop", child, control, style)
