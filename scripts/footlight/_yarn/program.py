"""Checks a game's nodes against its scripts, declares their variables, and links them."""

import enum
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from .. import _variables
from .._actors import Actor, player
from .._bridge import GameError, call
from .._declarations import declared
from .._symbols import known
from . import commands, tree
from .checking import Checker, Typed, is_awaited, stored_name
from .commands import unknown
from .keys import PREFIX, give_keys
from .lines import Reading
from .tree import Block, Branch, Expression, Line, MistakeError, Node, Place, Statement
from .values import CHANCES, Type

_TYPES: dict[str, type] = {"number": float, "string": str, "bool": bool}


def visits_of(name: str) -> str:
    """The variable that counts a node's visits."""
    return f"yarn.visits:{name.replace('.', ':')}"


def _require(kind: str, name: str, names: Collection[str], file: str) -> None:
    if name not in names:
        raise unknown(kind, name, names, f"add it to {file}")


class Program:
    def __init__(self, reading: Reading, cast: Collection[str], items: Collection[str]) -> None:
        self.reading = reading
        # A group's nodes share their title.
        self.nodes: dict[str, list[Node]] = {}
        # By the expression's identity: its type depends on where it stands, and `1` equals `true`.
        self._typed: dict[int, Typed] = {}
        # The value of each `<<set>>`, whose type the variable may decide.
        self.assigned: dict[Statement, Typed] = {}
        self.node_of: dict[Statement, Node] = {}
        self._visitable: dict[str, Node] = {}
        self._counted: set[str] = set()
        self._declared: dict[str, tree.Declare] = {}
        self._checker = Checker(
            {
                "visited": (self._was_visited, [str], bool),
                "visited_count": (self._visit_count, [str], int),
                "has_any_content": (self._has_content, [str], bool),
            }
        )

        for node in reading.nodes:
            with self._reporting(node.place):
                self._add_node(node)
        self._gather_declarations()
        self._check_types()
        self._check_options()
        self._declare_variables()
        for node in reading.nodes:
            self._link(node.body, None)
            give_keys(node, self.nodes[node.title].index(node))
        self._check_names(cast, items)

    def value(self, expression: Expression) -> object:
        return self._typed[id(expression)].value()

    def is_available(self, branch: Branch) -> bool:
        if branch.is_once and self.was_played(branch):
            return False
        return all(self.value(condition) for condition in branch.conditions)

    @staticmethod
    def was_played(branch: Branch) -> bool:
        return any(call("is_marked", key) for key in branch.keys)

    def find(self, name: str) -> list[Node]:
        """Those with a title, or the one with a title and a subtitle."""
        if name not in self._visitable:
            raise unknown("node", name, self.nodes, "add one with that title to dialogs/*.yarn")
        return self.nodes.get(name) or [self._visitable[name]]

    def note_visit(self, node: Node) -> None:
        if node.headers.get("tracking") == "never":
            return
        for name in node.names:
            call("set_marked", f"{PREFIX}visited:{name}", True)
            if name in self._counted:
                call("add_to_variable", visits_of(name), 1)

    def is_counted(self, node: Node) -> bool:
        return not self._counted.isdisjoint(node.names)

    def _was_visited(self, name: str) -> bool:
        return bool(call("is_marked", f"{PREFIX}visited:{known(name)}"))

    def _visit_count(self, name: str) -> object:
        return _variables.read(visits_of(known(name))) if known(name) in self._counted else 0

    def _has_content(self, name: str) -> bool:
        return any(map(self.is_available, self.nodes.get(known(name), [])))

    @contextmanager
    def _reporting(
        self, place: Place, into: list[dict[str, object]] | None = None
    ) -> Iterator[None]:
        try:
            yield
        except (GameError, RecursionError) as error:
            message = (
                "this nests too deeply; split it" if isinstance(error, RecursionError) else error
            )
            (self.reading.problems if into is None else into).append(place.problem(message))

    def _add_node(self, node: Node) -> None:
        others = self.nodes.setdefault(node.title, [])
        others.append(node)
        self.node_of.update(dict.fromkeys(tree.statements(node.body), node))
        if len(others) > 1 and not (node.is_grouped and others[0].is_grouped):
            raise MistakeError(
                f"the node at {others[0].place} has this title too; "
                "rename one, or give both a `when:`"
            )
        first = self._visitable.setdefault(node.names[-1], node)
        self._visitable.setdefault(node.title, node)
        if first is not node and len(node.names) > 1:
            raise MistakeError(f"the node at {first.place} has this subtitle too; rename one")

    def _gather_declarations(self) -> None:
        for statement in self.node_of:
            with self._reporting(statement.place):
                if isinstance(statement, tree.DeclareEnum):
                    self._add_enum(statement)
                elif isinstance(statement, tree.Declare):
                    self._add_variable(statement)

    def _add_enum(self, statement: tree.DeclareEnum) -> None:
        if statement.name in self._checker.enums or statement.name in _TYPES:
            raise MistakeError(f"there is already a type `{statement.name}`; rename this one")
        given = [value for _, value in statement.cases if value]
        if any(value.kind != "constant" or type(value.value) is bool for value in given):
            raise MistakeError("a case's value is a number or a text in quotes; write it out")
        raws = [value.value for value in given] or list(range(len(statement.cases)))
        if len(raws) != len(statement.cases) or len({type(raw) is str for raw in raws}) != 1:
            raise MistakeError("an enum needs cases, with a number each, a text each, or no values")
        cases = dict(zip((name for name, _ in statement.cases), raws, strict=True))
        if len(set(cases.values())) < len(raws):
            raise MistakeError("two cases of this enum have one name or one value; change one")
        if any(name.startswith("_") or name == "mro" for name in cases):
            raise MistakeError("a case cannot start with `_`, or be called `mro`; rename it")
        self._checker.enums[statement.name] = enum.Enum(statement.name, cases)  # type: ignore[assignment]

    def _add_variable(self, statement: tree.Declare) -> None:
        name = statement.name
        if "." in name:
            raise MistakeError(f"`{name}` belongs to a script, which declares it; take this away")
        if (first := self._declared.setdefault(name, statement)) is not statement:
            raise MistakeError(f"`${name}` is declared at {first.place} too; use `<<set>>` here")
        if statement.value.kind not in ("constant", "case"):
            self._checker.formulas[name] = statement.value

    def _sites(self) -> Iterator[tuple[Place, Callable[[], object]]]:
        """A check of each place that has expressions. Declarations come first."""
        for statement in self._declared.values():
            yield statement.place, lambda: self._check_declaration(statement)  # noqa: B023
        branches = (branch for statement in self.node_of for branch in statement.branches())
        for branch in (*self.reading.nodes, *branches):
            yield branch.place, lambda: self._check_branch(branch)  # noqa: B023
        for other in self.node_of:
            yield other.place, lambda: self._check_statement(other)  # noqa: B023

    def _check_types(self) -> None:
        """Goes round until no variable's type changes, and reports what the last round finds."""
        while True:
            found: list[dict[str, object]] = []
            self._checker.start_round()
            for place, check in self._sites():
                with self._reporting(place, found):
                    check()
            if not self._checker.has_learnt:
                self.reading.problems.extend(found)
                return

    def _check(self, expression: Expression, wanted: Type = None) -> None:
        typed = self._typed[id(expression)] = self._checker.check(expression, wanted)
        if is_awaited(typed):
            raise MistakeError("an `async def` gives no value here; make it a plain `def`")

    def _check_declaration(self, statement: tree.Declare) -> None:
        kinds = {**_TYPES, **self._checker.enums}
        if statement.type_name and statement.type_name not in kinds:
            raise unknown("type", statement.type_name, kinds, "use `number`, `string` or `bool`")
        typed = self._checker.check(statement.value, kinds.get(statement.type_name or ""))
        self.assigned[statement] = typed
        if statement.name not in self._checker.formulas:
            self._checker.learn(statement.name, typed.kind)

    def _check_branch(self, branch: Branch) -> None:
        for condition in branch.conditions:
            self._check(condition, bool)
        if branch.line:
            self._check_line(branch.line)

    def _check_line(self, line: Line) -> None:
        for selector in line.selectors:
            self._check(selector.value, None if selector.kind == "select" else float)
        for wording in line.wordings.values():
            for name, value in wording.values.items():
                self._check(value, float if name == "count" else None)

    def _check_statement(self, statement: Statement) -> None:
        match statement:
            case tree.Say():
                self._check_line(statement.line)
            case tree.Set(name=name):
                if name in self._checker.formulas:
                    raise MistakeError(f"`${name}` is worked out from others; set those instead")
                typed = self._checker.check(statement.value, self._checker.type_of(name))
                self._checker.learn(
                    name, typed.kind or (float if self._checker.type_of(name) else None)
                )
                self.assigned[statement] = typed
            case tree.Call():
                self._typed[id(statement.call)] = self._checker.infer(statement.call)
            case tree.Command():
                for part in statement.parts:
                    self._check(part)
            case tree.Jump():
                self._check(statement.target, str)

    def _check_options(self) -> None:
        for menu in (one for one in self.node_of if isinstance(one, Block) and one.kind == "menu"):
            for option in menu.parts:
                shown = option.line.expressions if option.line else []
                with self._reporting(option.place):
                    self._forbid_chance([*option.conditions, *shown])

    def _forbid_chance(self, expressions: list[Expression]) -> None:
        """A menu is worked out again whenever it is shown, so it would never stand still."""
        waiting, formulas = list(expressions), dict(self._checker.formulas)
        while waiting:
            for part in waiting.pop().walk():
                if part.kind == "variable" and part.value in formulas:
                    waiting.append(formulas.pop(part.value))
                elif part.kind == "call" and part.value in CHANCES:
                    raise MistakeError(
                        f"an option cannot use `{part.value}`; "
                        "`<<set>>` a variable to it before the menu, and use that"
                    )

    def _expressions(self) -> Iterator[tuple[Expression, Place]]:
        """Every part of every expression."""
        branches = (branch for statement in self.node_of for branch in statement.branches())
        wholes = [
            (one, branch.place)
            for branch in (*self.reading.nodes, *branches)
            for one in branch.conditions
        ]
        for node in self.reading.nodes:
            wholes += [
                (one, line.place) for line, _ in tree.lines(node.body) for one in line.expressions
            ]
        for statement in self.node_of:
            own = [getattr(statement, key, None) for key in ("value", "call", "target")]
            own += statement.parts if isinstance(statement, tree.Command) else []
            wholes += [(one, statement.place) for one in own if one]
        return ((part, place) for whole, place in wholes for part in whole.walk())

    def _declare_variables(self) -> None:
        reads: dict[str, Place] = {}
        for part, place in self._expressions():
            if part.kind == "variable":
                reads.setdefault(part.value, place)
            elif part.kind == "call" and part.value == "visited_count" and part.parts:
                title = part.parts[0]
                self._counted.update([title.value] if title.kind == "constant" else self._visitable)
        writes = {one.name: one.place for one in self.node_of if isinstance(one, tree.Set)}

        for name, kind in self._checker.types.items():
            own = self._declared.get(name)
            place = own.place if own else writes.get(name) or reads[name]
            if kind is None:
                if not self.reading.problems:
                    message = (
                        f"the type of `${name}` cannot be told; write `<<declare ${name} = 0>>`"
                    )
                    self.reading.problems.append(place.problem(message))
                continue
            default = next(iter(kind)) if issubclass(kind, enum.Enum) else kind()
            if own in self.assigned:
                default = self.assigned[own].value()
            with self._reporting(place):
                _variables.declare(stored_name(name), kind, default)
            if not own and (name not in reads or name not in writes):
                fault = "read" if name in writes else "set"
                message = (
                    f"`${name}` is never {fault} in Yarn; check its spelling, or `<<declare>>` it"
                )
                self.reading.warnings.append(place.problem(message))

        always = (node for node in self.reading.nodes if node.headers.get("tracking") == "always")
        self._counted.update(name for node in always for name in node.names)
        self._counted &= self._visitable.keys()
        for name in sorted(self._counted):
            _variables.declare(visits_of(name), int, 0)

    def _is_harmless(self, expressions: list[Expression]) -> bool:
        """A variable that a line shows twice is checked once."""
        return all(
            typed.is_harmless if (typed := self._typed.get(id(one))) else self._is_stored(one)
            for one in expressions
        )

    def _is_stored(self, expression: Expression) -> bool:
        return expression.kind == "variable" and expression.value not in self._checker.formulas

    def _is_mere_line(self, line: Line | None) -> bool:
        """A selector may have no text for its value, which is an error."""
        if line is None:
            return True
        return self._is_harmless(line.expressions) and all(
            "other" in one.keys for one in line.selectors
        )

    def _link(self, body: list[Statement], after: Statement | None) -> None:
        for statement in reversed(body):
            statement.following = after
            for branch in statement.branches():
                self._link(branch.body, after)
            if isinstance(statement, tree.Say):
                statement.is_only_talk = self._is_mere_line(statement.line)
            elif isinstance(statement, Block) and statement.kind != "menu":
                statement.is_only_talk = all(
                    self._is_harmless(branch.conditions)
                    and self._is_mere_line(branch.line)
                    and all(inner.is_only_talk for inner in branch.body)
                    for branch in statement.parts
                )
            after = statement

    def _check_names(self, cast: Collection[str], items: Collection[str]) -> None:
        """As in a script, such a slip is an error to `check`, and in play once it is reached."""
        mistakes = self.reading.mistakes
        for statement in self.node_of:
            with self._reporting(statement.place, mistakes):
                if isinstance(statement, tree.Jump) and statement.target.kind == "constant":
                    self.find(str(statement.target.value))
                elif isinstance(statement, tree.Command):
                    start = statement.parts[0].value
                    if len(statement.parts) == 1:
                        for given in commands.bound(start)[1]:
                            if isinstance(given, Actor) and given is not player:
                                _require("actor", given.name, cast, "cast.toml")
                    elif len(start.split()) > 1 or (start.strip() and start[-1].isspace()):
                        commands.find(start.split()[0])
        for part, place in self._expressions():
            name = part.parts[0] if part.kind == "call" and part.parts else None
            if name and name.kind == "constant" and part.value not in declared.commands:
                with self._reporting(place, mistakes):
                    if part.value in ("visited", "visited_count", "has_any_content"):
                        self.find(str(name.value))
                    elif part.value == "has_item":
                        _require("item", str(name.value), items, "items.toml")
