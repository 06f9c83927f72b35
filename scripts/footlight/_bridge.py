"""The one channel to the engine: a call goes out as JSON, and its result comes back."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any


class GameError(Exception):
    """The engine refused something that a script asked for. The message says why."""


def _no_engine(request: str) -> str:
    raise GameError("Footlight is not running this script; start the game with `footlight play`")


# Both are set as a game loads.
serve: Callable[[str], str] = _no_engine
root = "<no game>"


def _plain(value: object) -> object:
    """One of the solver's symbols says that it is of the class of its value."""
    if value.__class__ in (bool, int, str):
        return value.__class__(value)
    raise TypeError(f"it cannot take a {type(value).__name__}")


_encode = json.JSONEncoder(allow_nan=False, default=_plain).encode
# The engine writes no space around an answer, so `json.loads` need not look for any.
_decode = json.JSONDecoder().raw_decode


def call(name: str, *arguments: object) -> Any:
    """Makes one of the calls that are declared in `src/story/calls/`."""
    try:
        text = _encode([name, arguments])
    except (TypeError, ValueError) as error:
        raise GameError(
            f"the engine takes only text, finite numbers, True and False ({error})"
        ) from None
    answer, _ = _decode(serve(text))
    if "Err" in answer:
        raise GameError(answer["Err"])
    return answer["Ok"]


def game_file(filename: str) -> str | None:
    """A script's path within the game folder, or None for any other code."""
    folder = os.path.join(root, "")
    return filename[len(folder) :].replace(os.sep, "/") if filename.startswith(folder) else None


def caller() -> tuple[str, int]:
    """The file and line of the innermost script on the stack."""
    frame = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_filename.startswith("<footlight"):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno
