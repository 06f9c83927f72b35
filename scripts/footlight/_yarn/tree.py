"""A Yarn file as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._bridge import GameError


class MistakeError(GameError):
    """Something that the writer has to mend. Whoever catches it knows its line."""


class Place(NamedTuple):
    file: str
    line: int

    def problem(self, message: object) -> dict[str, object]:
        return {"file": self.file, "line": self.line, "message": str(message)}

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Expression(NamedTuple):
    # "constant", "variable", "case", "call", or an operator as a sign.
    kind: str
    # The constant, the name, or for a case its enum's name and its own.
    value: Any = None
    parts: tuple["Expression", ...] = ()

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Wording(NamedTuple):
    """One whole sentence that a line may come to, which is translated and recorded by itself."""

    id: str
    text: str
    plural: str | None
    values: dict[str, Expression]


class Selector(NamedTuple):
    # "select", "plural" or "ordinal".
    kind: str
    value: Expression
    keys: tuple[str, ...]


@dataclass(eq=False)
class Line:
    place: Place
    # With a stand-in for each expression and each escaped sign. See `text.py`.
    text: str
    expressions: list[Expression]
    condition: Expression | None = None
    is_once: bool = False
    tags: list[str] = field(default_factory=list)
    comment: str = ""
    # The byte of its row at which a tag can be added.
    end: int = 0

    # The rest is filled in by `lines.py`. The key is what saves know it by.
    key: str = ""
    # An actor, "" for the player, or None for narration.
    speaker: str | None = None
    selectors: list[Selector] = field(default_factory=list)
    # By what each selector picks.
    wordings: dict[tuple[str, ...], Wording] = field(default_factory=dict)

    def tag(self, name: str) -> str | None:
        start = f"{name}:"
        return next((tag[len(start) :] for tag in self.tags if tag.startswith(start)), None)


@dataclass(eq=False)
class Statement:
    place: Place
    # These two are filled in by `program.py`. None follows a node's last statement.
    following: "Statement | None" = field(default=None, init=False)
    is_only_talk: bool = field(default=False, init=False)

    def branches(self) -> list["Branch"]:
        return []


@dataclass(eq=False)
class Branch:
    """A part of an `if` or a `once`, an option, a line of a group, or a node."""

    place: Place
    conditions: list[Expression] = field(default_factory=list)
    is_once: bool = False
    line: Line | None = None
    body: list[Statement] = field(default_factory=list)
    # The marks in the story that say that it has been played. Any one of them does.
    keys: tuple[str, ...] = ()


@dataclass(eq=False)
class Block(Statement):
    # "if" plays the first branch that may be, "group" the freshest, and "menu" asks the player.
    kind: str
    parts: list[Branch]
    key: str = ""

    def branches(self) -> list[Branch]:
        return self.parts


@dataclass(eq=False)
class Say(Statement):
    line: Line


@dataclass(eq=False)
class Set(Statement):
    name: str
    value: Expression


@dataclass(eq=False)
class Declare(Statement):
    name: str
    value: Expression
    type_name: str | None


@dataclass(eq=False)
class DeclareEnum(Statement):
    name: str
    cases: list[tuple[str, Expression | None]]


@dataclass(eq=False)
class Call(Statement):
    call: Expression


@dataclass(eq=False)
class Command(Statement):
    parts: list[Expression]


@dataclass(eq=False)
class Jump(Statement):
    target: Expression
    is_detour: bool


@dataclass(eq=False)
class Leave(Statement):
    """`<<return>>`, or with `is_all` `<<stop>>`."""

    is_all: bool


@dataclass(eq=False)
class Node(Branch):
    title: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    # Whether it has a `when` header, and so may share its title.
    is_grouped: bool = False
    # Whether the player says the options that they pick.
    says_options: bool = False

    @property
    def names(self) -> list[str]:
        """Those under which its visits are counted."""
        subtitle = self.headers.get("subtitle")
        return [self.title, f"{self.title}.{subtitle}"] if subtitle else [self.title]


def statements(body: list[Statement]) -> Iterator[Statement]:
    """At every depth, in the order written."""
    for statement in body:
        yield statement
        for branch in statement.branches():
            yield from statements(branch.body)


def lines(body: list[Statement]) -> Iterator[tuple[Line, Statement]]:
    """Each line and option, with the statement that it belongs to."""
    for statement in body:
        if isinstance(statement, Say):
            yield statement.line, statement
        for branch in statement.branches():
            if branch.line:
                yield branch.line, statement
            yield from lines(branch.body)
