"""Reads expressions."""

import re
import unicodedata

from .tree import Expression, MistakeError

NAME = r"(?:[A-Za-z_]|[^\x00-\x7f\s“”‘’])(?:\w|[^\x00-\x7f\s“”‘’])*"  # noqa: RUF001
_TOKEN = re.compile(
    rf"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?)|(?P<string>"(?:[^"\\]|\\["\\])*")
    |(?P<variable>\${NAME}(?:\.{NAME})?)|(?P<name>{NAME})
    |(?P<sign>>>|//|&&|\|\||[-+*/%<>=!]=|[-+*/%<>=!^(),.}}])|(?P<end>$)|(?P<stray>.))""",
    re.VERBOSE,
)
_SIGNS = {"is": "==", "eq": "==", "neq": "!=", "lt": "<", "gt": ">", "lte": "<=", "gte": ">="}
_SIGNS |= {"and": "&&", "or": "||", "xor": "^", "not": "!", "to": "="}
# The loosest first. Yarn gives `and`, `or` and `xor` one rank.
_RANKS = [("&&", "||", "^"), ("==", "!="), ("<", ">", "<=", ">="), ("+", "-"), ("*", "/", "%")]
MOST_TOKENS = 300


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


class Scanner:
    """Reads on from a place in a row."""

    def __init__(self, row: str, at: int = 0) -> None:
        self._row, self.at, self._count = row, at, 0

    def peek(self) -> tuple[str, str, int]:
        """The next token's kind and text, and where it ends."""
        found = _TOKEN.match(self._row, self.at)
        assert found and found.lastgroup
        kind, text = found.lastgroup, found[found.lastgroup]
        if kind == "name" and text in _SIGNS:
            return "sign", _SIGNS[text], found.end()
        return kind, text, found.end()

    def accept(self, *texts: str) -> str | None:
        _, text, end = self.peek()
        if text not in texts:
            return None
        self.at = end
        return text

    def expect(self, *texts: str) -> str:
        if (text := self.accept(*texts)) is None:
            raise self._unwanted(f"`{texts[0]}`")
        return text

    def take(self, kind: str) -> str:
        found, text, end = self.peek()
        if found != kind:
            raise self._unwanted(
                "a variable, such as `$coins`," if kind == "variable" else "a name"
            )
        self.at = end
        return composed(text.removeprefix("$"))

    def _unwanted(self, wanted: str) -> MistakeError:
        kind, text, _ = self.peek()
        if kind == "end":
            return MistakeError(f"{wanted} is missing at the end of this line; add it")
        if text in "“”‘’":  # noqa: RUF001
            return MistakeError("this line has curly quotes; type straight ones")
        if text == '"':
            return MistakeError('this text has no closing `"`, or a `\\` that is not doubled')
        if text == "=":
            return MistakeError("`=` sets a variable; to compare, write `==`")
        return MistakeError(f"{wanted} should come where `{text}` is; mend this line")

    def expression(self, rank: int = 0) -> Expression:
        if rank == len(_RANKS):
            return self._operand()
        whole = self.expression(rank + 1)
        while sign := self.accept(*_RANKS[rank]):
            whole = Expression(sign, None, (whole, self.expression(rank + 1)))
        return whole

    def _operand(self) -> Expression:
        self._count += 1
        if self._count > MOST_TOKENS:
            raise MistakeError(f"an expression may have {MOST_TOKENS} parts; split this one")
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if sign := self.accept("-", "!"):
            inner = self._operand()
            if sign == "-" and inner.kind == "constant" and type(inner.value) in (int, float):
                return Expression("constant", -inner.value)
            return Expression("negate" if sign == "-" else "!", None, (inner,))
        if self.accept("."):
            return Expression("case", (None, self.take("name")))

        kind, text, end = self.peek()
        if kind == "variable":
            return Expression("variable", self.take(kind))
        if kind == "name" and text not in ("true", "false"):
            return self._named(self.take(kind))
        if kind not in ("number", "string", "name"):
            raise self._unwanted("a value")
        self.at = end
        if kind == "number":
            if len(text.partition(".")[0]) > 18:
                raise MistakeError("a number may have 18 digits; use a smaller one")
            return Expression("constant", float(text) if "." in text else int(text))
        if kind == "string":
            return Expression("constant", re.sub(r"\\(.)", r"\1", text[1:-1]))
        return Expression("constant", text == "true")

    def _named(self, name: str) -> Expression:
        if self.accept("."):
            return Expression("case", (name, self.take("name")))
        if not self.accept("("):
            raise MistakeError(
                f'`{name}` is no value; write `${name}` for a variable, or `"{name}"` for text'
            )
        arguments: list[Expression] = []
        while not self.accept(")"):
            if arguments:
                self.expect(",")
            arguments.append(self.expression())
        return Expression("call", name, tuple(arguments))
