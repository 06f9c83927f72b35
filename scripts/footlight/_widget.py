"""A widget as a view gives it, and as the engine is sent it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._bridge import GameError, caller, game_file
from ._symbols import known, shown

MOST_WIDGETS = 5000
DEEPEST = 40

# Pixels of a 1920 x 1080 layout, or a share of the parent such as "50%".
Length = float | str
# One number, or above and below and then the sides, or top, right, bottom and left.
Sides = float | tuple[float, float] | tuple[float, float, float, float]


class Look(TypedDict, total=False):
    """A colour is "#rrggbb", or one of the theme's: "text", "faint", "accent" and "panel". It may
    be followed by its opacity, as in "accent/0.3".
    """

    color: str
    background: str
    border: float
    border_color: str
    corner: float
    soft: float
    shade: Literal["start", "bottom"]
    picture: str
    inset: float
    opacity: float


class Style(Look, total=False):
    """The keywords that every widget takes. `docs/screens.md` says what each does."""

    style: str
    label: str
    selected: bool
    mirror: bool
    width: Length
    height: Length
    min_width: Length
    max_width: Length
    max_height: Length
    grow: float
    padding: Sides
    margin: Sides
    gap: float
    align: Literal["start", "center", "end", "stretch"]
    justify: Literal["start", "center", "end", "between"]
    wrap: bool
    font: Literal["text", "speech", "title", "notebook"]
    size: float
    text_align: Literal["start", "center"]
    balance: bool
    hover: Look
    pressed: Look
    disabled: Look
    chosen: Look
    sound: str
    hover_sound: str
    transition: float


class Widget:
    """A part of a screen. Make one with a function of `footlight.ui`."""

    __slots__ = ("_count", "_depth", "_node", "_pick")

    def __init__(self, node: dict[str, Any] | None = None, pick: object = None) -> None:
        """Where the solver runs a view, a widget has no node, and may hold the control that the
        solver has asked for.
        """
        self._node, self._pick, self._count, self._depth = node, pick, 1, 1


class Command:
    """Something that the engine does when a widget is pressed. Its own screens are given these."""

    __slots__ = ("_written",)

    def __init__(self, written: object) -> None:
        self._written = written


class Translated(str):
    """A text from the engine, which is in the player's language already."""

    __slots__ = ()


def phrase(
    text: object, values: Mapping[str, int | str] | None = None, plural: str | None = None
) -> dict[str, object]:
    text = shown(text)
    if not isinstance(text, str):
        raise GameError(f"this needs a text, and was given {text!r}; write `str(...)` round it")
    given = {name: shown(value) for name, value in (values or {}).items()}
    for name, value in given.items():
        if not isinstance(value, int | str):
            raise GameError(f"the value `{name}` must be text or a whole number")
    if plural is not None and type(given.get("count")) is not int:
        raise GameError('a text with `plural=` needs `values={"count": ...}`, a whole number')
    return {"text": text, "plural": plural, "values": given, "is_final": type(text) is Translated}


def checked_answers(answers: Sequence[str] | None) -> list[str] | None:
    if answers is None:
        return None
    texts = [] if isinstance(answers, str) else [known(answer) for answer in answers]
    if not texts or not all(isinstance(answer, str) and answer.strip() for answer in texts):
        raise GameError('`answers=` takes texts in brackets: `answers=("swordfish",)`')
    return texts


def children_of(given: tuple[object, ...]) -> list[Widget]:
    for child in given:
        if child is not None and type(child) is not Widget:
            is_many = hasattr(child, "__iter__") and not isinstance(child, str)
            advice = "write `*` before it" if is_many else "use `ui.text`"
            raise GameError(f"a {type(child).__name__} is no widget; {advice}")
    return [child for child in given if type(child) is Widget]


def make(
    base: str,
    kind: object,
    style: Style,
    children: list[Widget] | None = None,
    control: dict[str, object] | None = None,
) -> Widget:
    """`base` is the style that all widgets of its kind have."""
    options: dict[str, Any] = dict(style)
    names, label = options.pop("style", ""), options.pop("label", None)
    if not isinstance(names, str):
        raise GameError("`style=` takes the names of styles in quotes")
    try:
        json.dumps([kind, options], allow_nan=False)
    except (TypeError, ValueError) as error:
        raise GameError(f"a widget takes only text, finite numbers and flags ({error})") from None
    filename, line = caller()
    children = children or []
    made = Widget(
        {
            "kind": kind,
            "styles": [base, *names.split()],
            "label": None if label is None else phrase(label),
            "is_selected": bool(options.pop("selected", False)),
            "options": options,
            "children": [child._node for child in children],
            "control": control,
            "source": [game_file(filename) or filename, line],
        }
    )
    made._count += sum(child._count for child in children)
    made._depth += max((child._depth for child in children), default=0)
    if made._count > MOST_WIDGETS or made._depth > DEEPEST:
        raise GameError(f"a screen may have {MOST_WIDGETS} widgets, nested {DEEPEST} deep")
    return made
