"""Follows, for the solver, text that the player is free to type.

No search can try every text. So the solver types one, with a mark in it, and a script that is given
a marked text gets a stand-in. That can be stored, tidied and shown. Anything else asks for its
value, and the line that does so is reported, since another text might have gone another way.
"""

from typing import Any

from ._bridge import call, caller, game_file
from ._symbols import Symbol

# As in `src/story/typing.rs`.
_MARK = "\u2060"
_TIDYINGS = ("strip", "lstrip", "rstrip", "title", "capitalize", "upper", "lower", "casefold")


class Typed(Symbol):
    _kind = str

    def __init__(self, text: str) -> None:
        self._text = text if _MARK in text else text + _MARK

    def _ask(self) -> str:
        filename, line = caller()
        call("note_typed_text", game_file(filename) or filename, line)
        return self._text

    def _show(self) -> str:
        return self._text

    def _describe(self) -> object:
        return self._text

    def __bool__(self) -> bool:
        """The engine takes no text that is blank."""
        return True

    def __len__(self) -> int:
        return len(self._ask())

    def __iter__(self) -> Any:
        return iter(self._ask())

    def __contains__(self, part: str) -> bool:
        return part in self._ask()

    def __int__(self) -> int:
        return int(self._ask())

    def __getitem__(self, key: Any) -> Any:
        match key:
            case slice(start=None, stop=int(length), step=None) if length > 0:
                return Typed(self._text[key])
        return self._ask()[key]

    def __add__(self, other: Any) -> "Typed":
        return Typed(self._text + (text_of(other) or other))

    def __radd__(self, other: Any) -> "Typed":
        return Typed(other + self._text)

    def __getattr__(self, name: str) -> Any:
        if name not in _TIDYINGS:
            return super().__getattr__(name)

        def tidy(*letters: str) -> Any:
            if letters:
                return getattr(self._ask(), name)(*letters)
            return Typed(getattr(self._text, name)())

        return tidy


def watched(text: str) -> Any:
    return Typed(text) if _MARK in text and call("is_traced") else text


def note_failure(error: BaseException, problem: dict[str, Any]) -> None:
    """Code that takes only real text has refused a stand-in, and so would have tested it."""
    if isinstance(error, TypeError) and Typed.__name__ in str(error) and call("is_traced"):
        call("note_typed_text", problem["file"], problem["line"] or 0)


def text_of(value: object) -> str | None:
    """The marked text of a stand-in, with nothing reported."""
    return value._text if type(value) is Typed else None


def is_within(value: object) -> bool:
    if type(value) is tuple:
        return any(map(is_within, value))
    return type(value) is Typed
