"""What a variable may hold, and how such a value is written for the engine.

An enum's member is written as its name, and a tuple or a frozen set as a list. A variable's `Kind`
tells them apart again. An action's arguments have no declared kind, so they carry a tag.
"""

import enum
import sys
import typing
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import _typed
from ._bridge import GameError, game_file
from ._symbols import known

MOST_MEMBERS = 10_000
_DEEPEST = 8
ALLOWED = "a bool, an int, a str, an `Enum`, or a `tuple` or `frozenset` of those"


class Kind(NamedTuple):
    # One of the classes above, or `object` for a member of a bare `tuple` or `frozenset`.
    holder: type
    # The kind of each member of a tuple of fixed length, or else the one kind of them all.
    parts: tuple["Kind", ...] = ()
    is_fixed: bool = False

    def part(self, index: int) -> "Kind":
        return self.parts[index if self.is_fixed else 0]

    def __str__(self) -> str:
        name = self.holder.__name__
        if not self.parts or self.parts[0].holder is object:
            return name
        rest = ", ..." if self.holder is tuple and not self.is_fixed else ""
        return f"{name}[{', '.join(map(str, self.parts))}{rest}]"


class OrderedSet(frozenset[Any]):
    """What a script gets for a frozen set. A loop over it goes the same way on every system."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=lambda member: _order(tagged(member))))

    def __repr__(self) -> str:
        return f"frozenset({{{', '.join(map(repr, self))}}})" if self else "frozenset()"


def kind_of(annotation: Any, depth: int = 0) -> Kind | None:
    """None if a variable cannot hold such a thing."""
    holder, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if holder in (bool, int, str) or _is_enum(holder):
        return Kind(holder)
    if holder not in (tuple, frozenset) or depth >= _DEEPEST:
        return None
    if not arguments:
        return Kind(holder, (Kind(object),))
    is_fixed = holder is tuple and arguments[-1] is not Ellipsis
    parts = [kind_of(part, depth + 1) for part in arguments if part is not Ellipsis]
    if None in parts or (not is_fixed and len(parts) != 1):
        return None
    return Kind(holder, tuple(part for part in parts if part), is_fixed)


def _is_enum(holder: object) -> bool:
    """A mix of flags has no name to be saved under."""
    if not isinstance(holder, type):
        return False
    return issubclass(holder, enum.Enum) and not issubclass(holder, enum.Flag)


def describe(kind: Kind) -> object:
    """As `ValueKind` in `src/story/value_kind.rs` is written in JSON."""
    if issubclass(kind.holder, enum.Enum):
        return {"enum": [member.name for member in kind.holder]}
    if kind.is_fixed:
        return {"tuple": [describe(part) for part in kind.parts]}
    if kind.parts:
        return {"sequence" if kind.holder is tuple else "set": describe(kind.parts[0])}
    return "any" if kind.holder is object else kind.holder.__name__


def _order(written: Any) -> tuple[int, Any]:
    """The engine's order of values."""
    if type(written) is list:
        return 3, [_order(part) for part in written]
    return (bool, int, str).index(type(written)), written


def encode(value: Any, kind: Kind, depth: int = 0) -> Any:
    """Raises `TypeError` or `OverflowError` for a value that is not of the kind."""
    value, holder = _typed.text_of(value) or known(value), kind.holder
    if holder is object and type(value) in (bool, int, str, tuple) and depth < _DEEPEST:
        holder = type(value)
        kind = Kind(holder, (kind,) if holder is tuple else ())
    if not kind.parts:
        if type(value) is not holder or holder is object:
            raise TypeError
        if type(value) is int and not -(2**63) <= value < 2**63:
            raise OverflowError("whole numbers of up to 18 digits")
        return value.name if isinstance(value, enum.Enum) else value

    if not isinstance(value, holder):
        raise TypeError
    members = list(typing.cast(Any, value))
    if kind.is_fixed and len(members) != len(kind.parts):
        raise TypeError
    if len(members) > MOST_MEMBERS:
        raise OverflowError(f"up to {MOST_MEMBERS} members")
    parts = [encode(member, kind.part(index), depth + 1) for index, member in enumerate(members)]
    return parts if holder is tuple else sorted(parts, key=_order)


def decode(written: Any, kind: Kind) -> Any:
    if type(written) is list:
        inner = kind if kind.parts else Kind(tuple, (kind,))
        members = (decode(part, inner.part(index)) for index, part in enumerate(written))
        return OrderedSet(members) if kind.holder is frozenset else tuple(members)
    if issubclass(kind.holder, enum.Enum):
        return kind.holder[written]
    return _typed.watched(written) if type(written) is str else written


def tagged(value: Any, depth: int = 0) -> Any:
    """Writes an action's argument."""
    value = _typed.text_of(value) or known(value)
    if value is None:
        return ["none"]
    if type(value) in (bool, str) or (type(value) is int and -(2**63) <= value < 2**63):
        return value
    if _is_enum(type(value)):
        return ["enum", type(value).__module__, type(value).__qualname__, value.name]
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, tuple) and depth < _DEEPEST:
        return ["tuple", *(tagged(part, depth + 1) for part in value)]
    if isinstance(value, frozenset) and depth < _DEEPEST:
        return ["set", *sorted((tagged(part, depth + 1) for part in value), key=_order)]
    raise GameError(f"an action's argument is saved, so it must be {ALLOWED}, and not {value!r}")


def untagged(written: Any) -> Any:
    """It may come from a save, so it can name only an enum of the game's own."""
    match written:
        case ["none"]:
            return None
        case ["tuple", *parts]:
            return tuple(map(untagged, parts))
        case ["set", *parts]:
            return OrderedSet(map(untagged, parts))
        case ["enum", str(module), str(path), str(name)]:
            found: Any = sys.modules.get(module)
            is_ours = game_file(getattr(found, "__file__", None) or "")
            for word in path.split("."):
                found = getattr(found, "__dict__", {}).get(word)
            if is_ours and _is_enum(found) and name in found.__members__:
                return found[name]
            raise GameError(f"the game has no `{path}.{name}`; declare it at the top of a script")
        case list():
            raise GameError("this action's arguments are damaged")
    return _typed.watched(written) if type(written) is str else written
