"""Reads a file into its nodes, and goes on past a line that is wrong."""

import re
from typing import NamedTuple

from . import tree
from .expressions import NAME, Scanner, composed
from .text import read_line
from .tree import Block, Branch, Expression, MistakeError, Node, Place, Statement

DEEPEST = 50
_KEYWORD = re.compile(r"<<\s*([a-z]+)(?=[\s(]|>>|$)")
_HEADER = re.compile(rf"({NAME})\s*:\s*(.*)")
_CLOSERS = {"elseif": "if", "else": "if", "endif": "if", "endonce": "once", "endenum": "enum"}
_ARROWS = {"->": "menu", "=>": "group"}


class _Row(NamedTuple):
    place: Place
    whole: str
    # Where its text starts, in characters and in columns.
    start: int
    indent: int
    follows_blank: bool

    @property
    def text(self) -> str:
        return self.whole.strip()

    @property
    def keyword(self) -> str | None:
        found = _KEYWORD.match(self.text)
        return found[1] if found else None

    def after_keyword(self) -> Scanner:
        found = _KEYWORD.match(self.whole, self.start)
        return Scanner(self.whole, found.end() if found else self.start)


def _rows(file: str, text: str) -> list[_Row]:
    """All but blank rows and comments."""
    rows, follows_blank = [], False
    for number, row in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        start = len(row) - len(row.lstrip())
        if start == len(row):
            follows_blank = True
        elif not row.startswith("//", start):
            indent = start + 7 * row.count("\t", 0, start)
            rows.append(_Row(Place(file, number), row, start, indent, follows_blank))
            follows_blank = False
    return rows


def _end_command(row: _Row, at: int) -> None:
    rest = row.whole[at:].strip()
    if rest and not rest.startswith(("//", "#")):
        raise MistakeError(f"`{rest}` follows a command; put it on a line of its own")


def _close(row: _Row, scanner: Scanner) -> None:
    scanner.expect(">>")
    _end_command(row, scanner.at)


class _Parser:
    def __init__(self, file: str, text: str) -> None:
        self._waiting = _rows(file, text)[::-1]
        self.problems: list[dict[str, object]] = []

    def _report(self, row: _Row, message: object) -> None:
        if isinstance(message, RecursionError):
            message = "this nests too deeply; split it"
        self.problems.append(row.place.problem(message))

    def _next(self) -> _Row | None:
        """None at the end of a node."""
        row = self._waiting[-1] if self._waiting else None
        return None if row is None or row.text.startswith("===") else row

    def nodes(self) -> list[Node]:
        nodes, tags = [], []
        while self._waiting and self._waiting[-1].text.startswith("#"):
            tags += self._waiting.pop().text.split()
        while self._waiting:
            first = self._waiting[-1]
            node = Node(first.place)
            if not self._headers(node):
                self._report(first, "a node starts with `title: Name`, and then a line of `---`")
                while self._waiting and not self._waiting.pop().text.startswith("==="):
                    pass
                continue
            node.says_options = "#say" in tags or "say" in node.headers.get("tags", "").split()
            node.body = self._body(-1, 0)
            while row := self._next():
                self._waiting.pop()
                opener = _CLOSERS[row.keyword or ""]
                self._report(row, f"no `<<{opener}>>` is open here; check the indentation above")
                self._body(-1, 0)
            if self._waiting:
                self._waiting.pop()
            else:
                self._report(first, "this node has no end; put a line of `===` after it")
            nodes.append(node)
        return nodes

    def _headers(self, node: Node) -> bool:
        """False if they are not those of a node."""
        while row := self._next():
            if row.text.startswith("---"):
                self._waiting.pop()
                return "title" in node.headers
            if not (header := _HEADER.fullmatch(row.text)):
                return False
            self._waiting.pop()
            key, value = header[1], composed(header[2].partition("//")[0].strip())
            try:
                if key == "when":
                    self._when(Scanner(header[2]), node)
                elif key == "title" and key in node.headers:
                    raise MistakeError("this node has a title already; put `---` after that one")
                node.headers[key] = value
                if key == "title":
                    node.title, node.place = value, row.place
                    if not re.fullmatch(NAME, value):
                        raise MistakeError("a title is one word of letters, digits and `_`")
            except (MistakeError, RecursionError) as error:
                self._report(row, error)
        return False

    @staticmethod
    def _when(scanner: Scanner, node: Node) -> None:
        node.is_grouped = True
        word = scanner.accept("always", "once")
        node.is_once |= word == "once"
        if word is None or (word == "once" and scanner.accept("if")):
            node.conditions.append(scanner.expression())
        scanner.expect("//", "")

    def _body(self, outside: int, depth: int) -> list[Statement]:
        """The statements that are indented further than `outside`, up to a block's end."""
        body: list[Statement] = []
        while (row := self._next()) and row.indent > outside and row.keyword not in _CLOSERS:
            self._waiting.pop()
            try:
                if depth > DEEPEST:
                    raise MistakeError(f"blocks may nest {DEEPEST} deep; move this one to a node")
                body.append(self._statement(row, outside, depth + 1))
            except (MistakeError, RecursionError) as error:
                self._report(row, error)
        return body

    def _statement(self, row: _Row, outside: int, depth: int) -> Statement:
        if row.text[:2] in _ARROWS:
            return self._items(row, outside, depth)
        if row.keyword in ("if", "once"):
            return self._conditional(row, outside, depth)
        if row.keyword == "enum":
            return self._enum(row)
        if row.text.startswith("<<"):
            return _command(row)
        if row.text == "---":
            raise MistakeError("the node above has no end; put a line of `===` before this title")
        line = read_line(row.whole, row.start, row.place)
        if line.condition is None and not line.is_once:
            return tree.Say(row.place, line)
        return Block(row.place, "if", [_branch_of(line)])

    def _items(self, row: _Row, outside: int, depth: int) -> Block:
        arrow = row.text[:2]
        block = Block(row.place, _ARROWS[arrow], [])
        while True:
            body = self._body(row.indent, depth)
            try:
                block.parts.append(_branch_of(read_line(row.whole, row.start + 2, row.place)))
                block.parts[-1].body = body
            except MistakeError as error:
                self._report(row, error)
            # A blank line parts one menu from the next.
            after = self._next()
            if not after or after.follows_blank or after.indent <= outside:
                return block
            if not after.text.startswith(arrow):
                return block
            row = self._waiting.pop()

    def _conditional(self, first: _Row, outside: int, depth: int) -> Block:
        block, row, end = Block(first.place, "if", []), first, f"end{first.keyword}"
        while row.keyword != end:
            branch, scanner = Branch(row.place, is_once=row.keyword == "once"), row.after_keyword()
            try:
                if row.keyword in ("if", "elseif") or (branch.is_once and scanner.accept("if")):
                    branch.conditions.append(scanner.expression())
                elif scanner.accept("if"):
                    raise MistakeError("write `elseif` as one word")
                _close(row, scanner)
            except MistakeError as error:
                self._report(row, error)
            branch.body = self._body(outside, depth)
            block.parts.append(branch)
            allowed = [end] if row.keyword == "else" else [end, "else", "elseif"]
            if not (after := self._next()) or after.keyword not in allowed:
                raise MistakeError(f"this `<<{first.keyword}>>` has no end; add `<<{end}>>`")
            row = self._waiting.pop()
        _close(row, row.after_keyword())
        return block

    def _enum(self, first: _Row) -> Statement:
        cases = []
        while (row := self._next()) and row.keyword == "case":
            scanner = self._waiting.pop().after_keyword()
            try:
                cases.append(
                    (scanner.take("name"), scanner.expression() if scanner.accept("=") else None)
                )
                _close(row, scanner)
            except MistakeError as error:
                self._report(row, error)
        if not row or row.keyword != "endenum":
            raise MistakeError("an enum is its `<<case>>` lines, and then `<<endenum>>`")
        self._waiting.pop()
        return tree.DeclareEnum(first.place, first.after_keyword().take("name"), cases)


def _branch_of(line: tree.Line) -> Branch:
    return Branch(line.place, [line.condition] if line.condition else [], line.is_once, line)


def _command(row: _Row) -> Statement:
    scanner, place = row.after_keyword(), row.place
    statement: Statement
    match row.keyword:
        case "set":
            name, sign = scanner.take("variable"), scanner.expect("=", "+=", "-=", "*=", "/=", "%=")
            value = scanner.expression()
            if sign != "=":
                value = Expression(sign[0], None, (Expression("variable", name), value))
            statement = tree.Set(place, name, value)
        case "declare":
            name, _, value = scanner.take("variable"), scanner.expect("="), scanner.expression()
            statement = tree.Declare(
                place, name, value, scanner.accept("as") and scanner.take("name")
            )
        case "call":
            statement = tree.Call(place, scanner.expression())
            if statement.call.kind != "call":
                raise MistakeError("`call` takes a function, as in `<<call ring(3)>>`")
        case "jump" | "detour":
            statement = tree.Jump(place, _target(row, scanner), row.keyword == "detour")
        case "return" | "stop":
            statement = tree.Leave(place, row.keyword == "stop")
        case "case":
            raise MistakeError("no `<<enum>>` is open here; put this case in one")
        case "local":
            raise MistakeError("Yarn has no `<<local>>` yet; use `<<declare>>`")
        case _:
            return _games_command(row)
    _close(row, scanner)
    return statement


def _target(row: _Row, scanner: Scanner) -> Expression:
    if not scanner.accept("{"):
        # A node may be called `to` or `is`, which are signs in an expression.
        name = re.compile(rf"\s*({NAME})").match(row.whole, scanner.at)
        if not name:
            raise MistakeError(f"`{row.keyword}` takes the title of a node; add it")
        scanner.at = name.end()
        return Expression("constant", composed(name[1]))
    target = scanner.expression()
    scanner.expect("}")
    return target


def _games_command(row: _Row) -> Statement:
    parts, at = [], row.start + 2
    while found := re.compile(r"\{|>>").search(row.whole, at):
        parts.append(Expression("constant", row.whole[at : found.start()]))
        if found[0] == ">>":
            _end_command(row, found.end())
            if len(parts) == 1 and not parts[0].value.strip():
                raise MistakeError("this command is empty; take it away")
            return tree.Command(row.place, parts)
        scanner = Scanner(row.whole, found.end())
        parts.append(scanner.expression())
        scanner.expect("}")
        at = scanner.at
    raise MistakeError("this command has no `>>` on its line; add it")


def parse(file: str, text: str) -> tuple[list[Node], list[dict[str, object]]]:
    parser = _Parser(file, text)
    return parser.nodes(), parser.problems
