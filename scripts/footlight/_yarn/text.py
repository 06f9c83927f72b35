"""Reads a line's row, and works its markup out into whole sentences.

While markup is read, each expression and each escaped sign is one lone surrogate, which no file's
text can hold.
"""

import itertools
import math
import re

from .expressions import Scanner
from .tree import Expression, Line, MistakeError, Place, Selector, Wording

_EXPRESSIONS, _ESCAPES = 0xD800, 0xDC00
MOST_EXPRESSIONS, MOST_WORDINGS = 100, 32
_STAND_IN = re.compile("[\ud800-\udfff]")
_SPECIAL = re.compile(r"\\.?|[{#]|<<|//|$")
_TAG = re.compile(r"\s*#\s*((?:(?!//)[^\s#<])+)")
_VALUE = r'"(?:[^"\\]|\\.)*"|[^\s\]/"]+'
_MARKER = re.compile(
    rf"\[\s*(?P<closes>/)?\s*(?P<name>\w*)(?:\s*=\s*(?:{_VALUE}))?"
    rf"(?P<properties>(?:\s+\w+\s*=\s*(?:{_VALUE}))*)\s*(?P<is_alone>/)?\s*\]"
)
_PROPERTY = re.compile(rf"(\w+)\s*=\s*({_VALUE})")


def read_line(row: str, start: int, place: Place) -> Line:
    line, at = Line(place, "", []), start
    while (found := _SPECIAL.search(row, at)) and found[0][:1] in ("\\", "{"):
        line.text += row[at : found.start()]
        at = found.end()
        if found[0] == "{":
            scanner = Scanner(row, at)
            line.text += chr(_EXPRESSIONS + len(line.expressions))
            line.expressions.append(scanner.expression())
            scanner.expect("}")
            at = scanner.at
            if len(line.expressions) > MOST_EXPRESSIONS:
                raise MistakeError(f"a line may show {MOST_EXPRESSIONS} values; split this one")
        elif (sign := found[0][1:]) and sign in "[]:":
            line.text += chr(_ESCAPES + ord(sign))
        elif sign and sign in "\\<>{}#/-=":
            line.text += sign
        else:
            raise MistakeError(f"`{found[0]}` means nothing; to show a backslash, write `\\\\`")
    assert found
    line.text = (line.text + row[at : found.start()]).strip()
    if not line.text:
        raise MistakeError("this line has no text; to start one with `#`, write `\\#`")
    _read_ending(row, found.start(), line)
    return line


def _read_ending(row: str, at: int, line: Line) -> None:
    """Its condition, its tags and its comment."""
    while (rest := row[at:].strip()) and not rest.startswith("//"):
        if tag := _TAG.match(row, at):
            if tag[1].startswith("line:") and line.tag("line") is not None:
                raise MistakeError("this line has two ids; take one away")
            line.tags.append(tag[1])
            at = tag.end()
        elif rest.startswith("<<") and line.condition is None and not line.is_once:
            scanner = Scanner(row, row.index("<<", at) + 2)
            line.is_once = bool(scanner.accept("once"))
            if scanner.accept("if"):
                line.condition = scanner.expression()
            elif not line.is_once:
                raise MistakeError(
                    "only `<<if>>` or `<<once>>` may follow a line; put this command on the next"
                )
            scanner.expect(">>")
            at = scanner.at
        else:
            raise MistakeError(
                f"`{rest}` follows this line's tags; to show a `#` or a `<<`, put `\\` before it"
            )
    line.end, line.comment = len(row[:at].rstrip().encode()), rest[2:].strip()


def speaker_of(text: str) -> tuple[str, str] | None:
    """What stands before the first colon, and what follows it."""
    name, colon, rest = text.partition(":")
    return (name.strip(), rest.lstrip()) if colon and name and rest.strip() else None


def _selector(marker: re.Match[str], line: Line) -> tuple[Selector, dict[str, str]]:
    kind, texts = marker["name"], {}
    for key, text in _PROPERTY.findall(marker["properties"]):
        texts[key] = re.sub(r'\\(["\\])', r"\1", text[1:-1]) if text[0] == '"' else text
    value = texts.pop("value", "")
    if not value or not texts or not marker["is_alone"]:
        raise MistakeError(f'write this as `[{kind} value={{$name}} other="text" /]`')
    if len(value) == 1 and 0 <= (index := ord(value) - _EXPRESSIONS) < len(line.expressions):
        expression = line.expressions[index]
    else:
        expression = Expression("constant", int(value) if value.isdecimal() else value)
    for key, text in texts.items():
        pieces = _pieces(re.sub(r"(?<!\\)%", value, text).replace("\\%", "%"), line)
        if not all(isinstance(piece, str) for piece in pieces):
            raise MistakeError(f"a `[{kind}]` cannot hold another; put them side by side")
        texts[key] = "".join(map(str, pieces))
    return Selector(kind, expression, tuple(texts)), texts


def _pieces(text: str, line: Line) -> list[str | tuple[Selector, dict[str, str]]]:
    """Markup that only styles a text is left out, since a line has one style."""
    pieces: list[str | tuple[Selector, dict[str, str]]] = []
    opened, at = list[str](), 0
    while (start := text.find("[", at)) >= 0:
        pieces.append(text[at:start])
        if not (marker := _MARKER.match(text, start)) or not (marker["name"] or marker["closes"]):
            raise MistakeError("this `[` starts no markup; to show a bracket, write `\\[`")
        name, at = marker["name"], marker.end()
        if marker["closes"]:
            if name and name not in opened:
                raise MistakeError(f"`[/{name}]` closes nothing; take it away")
            opened = [other for other in opened if name and other != name]
        elif name in ("select", "plural", "ordinal"):
            pieces.append(_selector(marker, line))
        elif name == "nomarkup" and "[/nomarkup]" in text[at:]:
            end = text.index("[/nomarkup]", at)
            pieces.append(text[at:end])
            at = end + len("[/nomarkup]")
        elif not marker["is_alone"]:
            opened.append(name)
        elif not text[start - 1 : start].strip() and "trimwhitespace=false" not in marker[0]:
            at += text[at : at + 1].isspace()
    if opened:
        raise MistakeError(f"`[{opened[0]}]` is never closed; to show a bracket, write `\\[`")
    return [*pieces, text[at:]]


def _placeholder(expression: Expression, text: str, values: dict[str, Expression]) -> str:
    """A translator sees `{coins}` for `{$Story.coins}`."""
    for name, other in values.items():
        if other is expression or (other.kind == "variable" and other == expression):
            return name
    stem = expression.value.rpartition(".")[2] if expression.kind == "variable" else "value"
    stem = stem if stem.replace("_", "").isalnum() and stem != "count" else "value"
    names = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in values and f"{{{name}}}" not in text)
    values[name] = expression
    return name


def _template(text: str, line: Line, values: dict[str, Expression]) -> str:
    def filled(found: re.Match[str]) -> str:
        code = ord(found[0])
        if code >= _ESCAPES:
            return chr(code - _ESCAPES)
        return f"{{{_placeholder(line.expressions[code - _EXPRESSIONS], text, values)}}}"

    return _STAND_IN.sub(filled, text).strip()


def word(line: Line, text: str, id: str) -> None:
    """Fills in a line's selectors and wordings.

    A plural with the two forms of English becomes one of gettext's, so that each translation has
    its own language's forms. Any other selector makes a wording of each text that it has.
    """
    pieces = _pieces(text, line)
    selectors = [piece[0] for piece in pieces if not isinstance(piece, str)]
    plurals = (one for one in selectors if one.kind == "plural")
    counted = next((one for one in plurals if sorted(one.keys) == ["one", "other"]), None)
    line.selectors = [one for one in selectors if one is not counted]
    if math.prod(len(one.keys) for one in line.selectors) > MOST_WORDINGS:
        raise MistakeError(f"a line may come to {MOST_WORDINGS} sentences; split this one")

    for keys in itertools.product(*(one.keys for one in line.selectors)):
        values, forms = {"count": counted.value} if counted else {}, []
        for form in ("one", "other") if counted else ("one",):
            picks = iter(keys)
            sentence = "".join(
                piece
                if isinstance(piece, str)
                else piece[1][form if piece[0] is counted else next(picks)]
                for piece in pieces
            )
            forms.append(_template(sentence, line, values))
        plural = forms[1] if counted else None
        line.wordings[keys] = Wording("_".join([id, *keys]), forms[0], plural, values)
