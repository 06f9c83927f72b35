"""Gives each line its speaker and its id, and lists the lines for translators and actors."""

import collections
import difflib
import re
from collections.abc import Mapping
from typing import NamedTuple

from . import text, tree
from .expressions import composed
from .parsing import parse
from .tree import Block, Line, MistakeError, Node, Statement

# Stands for whoever the player controls.
PLAYER = ""
Problems = list[dict[str, object]]


class Reading(NamedTuple):
    nodes: list[Node]
    # What keeps the game from loading, what only `check` calls an error, and what may be meant.
    problems: Problems
    mistakes: Problems
    warnings: Problems


def digest(words: str) -> str:
    """64-bit FNV-1a, as for a script's lines."""
    total = 0xCBF29CE484222325
    for byte in words.encode(errors="surrogatepass"):
        total = ((total ^ byte) * 0x100000001B3) & 0xFFFFFFFFFFFFFFFF
    return f"{total:016x}"


def _folded(name: str) -> str:
    return " ".join(composed(name).casefold().split())


def _take_speaker(line: Line, speakers: dict[str, str], reading: Reading) -> str:
    """Gives the rest of its text. What stands before a colon and names nobody stays in it."""
    if not (found := text.speaker_of(line.text)):
        return line.text
    name, rest = found
    if (speaker := speakers.get(_folded(name))) is not None:
        line.speaker = speaker
        return rest
    remedy = "if it is narration, write `\\:`"
    if near := difflib.get_close_matches(_folded(name), speakers, n=1, cutoff=0.8):
        message = f"there is no actor `{name}`; did you mean `{near[0]}`? Or {remedy}"
        reading.mistakes.append(line.place.problem(message))
    elif len(name.split()) <= 2:
        who = f"`{name}`" if name.isprintable() else "this speaker"
        message = f"{who} is not in cast.toml, so this is narration; name an actor or, {remedy}"
        reading.warnings.append(line.place.problem(message))
    return line.text


def read(file: str, source: str, cast: Mapping[str, str]) -> Reading:
    """`cast` has each actor's name by their id."""
    reading = Reading(*parse(file, source), [], [])
    speakers = {"player": PLAYER} | {_folded(name): id for id, name in reversed([*cast.items()])}
    speakers |= {_folded(id): id for id in cast}
    for node in reading.nodes:
        spoken, before, last = list[tuple[Line, str]](), dict[Statement, str](), ""
        cues = dict[Line, str]()
        for line, statement in tree.lines(node.body):
            words, is_option = line.text, getattr(statement, "kind", None) == "menu"
            if (
                is_option
                and (node.says_options or "say" in line.tags)
                and "silent" not in line.tags
            ):
                line.speaker, found = PLAYER, text.speaker_of(words)
                if found and _folded(found[0]) in speakers:
                    line.speaker, words = speakers[_folded(found[0])], found[1]
            elif not is_option:
                words = _take_speaker(line, speakers, reading)
            spoken.append((line, words))
            cues[line], last = before.setdefault(statement, last), words

        # The nodes of a group have one title, so their conditions tell their lines apart.
        scope = f"{node.names[-1]}\0{node.headers.get('when', '')}"
        twins = collections.Counter((line.speaker, words) for line, words in spoken)
        repeats = collections.Counter[str]()
        for line, words in spoken:
            # Lines with the same words go by what they answer, so none inherits another's id.
            cue = f"\0{cues[line]}" if twins[line.speaker, words] > 1 else ""
            own = digest(f"{scope}\0{line.speaker}\0{words}{cue}")
            repeats[own] += 1
            line.key = line.tag("line") or (own if repeats[own] == 1 else f"{own}_{repeats[own]}")
            try:
                if not re.fullmatch(r"\w[\w.-]*", id := line.tag("shadow") or line.key):
                    raise MistakeError("an id names a file; use letters, digits, `_`, `-` and `.`")
                text.word(line, words, composed(id))
            except MistakeError as error:
                reading.problems.append(line.place.problem(error))
    return reading


def join(readings: list[Reading]) -> Reading:
    """All of a game's files as one, with what is wrong between them."""
    whole = Reading([], [], [], [])
    for reading in readings:
        whole.nodes.extend(reading.nodes)
        whole.problems.extend(reading.problems)
        whole.mistakes.extend(reading.mistakes)
        whole.warnings.extend(reading.warnings)
    lines, known = (
        [line for node in whole.nodes for line, _ in tree.lines(node.body)],
        dict[str, Line](),
    )
    for line in lines:
        if line.key in known and line.tag("line"):
            message = f"the line at {known[line.key].place} has this id too; give it another"
            whole.problems.append(line.place.problem(message))
        while line.key in known and not line.tag("line"):
            # Two nodes of a group are alike in all that the id is made from.
            old, line.key = line.key, f"{line.key}_2"
            for keys, wording in line.wordings.items():
                line.wordings[keys] = wording._replace(id=wording.id.replace(old, line.key, 1))
        known[line.key] = line
    for line in lines:
        if (id := line.tag("shadow")) is None:
            continue
        if id not in known:
            whole.problems.append(line.place.problem(f"no line has `#line:{id}`; tag the source"))
        elif known[id].text != line.text or line.expressions:
            message = (
                f"a shadow has no values, and the very text of its source at {known[id].place}"
            )
            whole.problems.append(line.place.problem(message))
    return whole


def _text_of(line: Line | None) -> str | None:
    """None unless it always has the same words."""
    wordings = list(line.wordings.values()) if line else []
    return wordings[0].text if len(wordings) == 1 and not wordings[0].plural else None


def _neighbours(
    body: list[Statement], before: Line | None, found: dict[Line, list[Line | None]]
) -> None:
    """Notes the line before each and the one after, where that is the same however play goes."""
    is_direct = False
    for statement in body:
        if isinstance(statement, tree.Say):
            found[statement.line] = [before, None]
            if before and is_direct:
                found[before][1] = statement.line
            before, is_direct = statement.line, True
        for branch in statement.branches():
            if branch.line:
                found[branch.line] = [before, None]
            _neighbours(branch.body, branch.line or before, found)
        if isinstance(statement, Block | tree.Jump | tree.Leave | tree.Command):
            before = None


def phrases(nodes: list[Node]) -> list[dict[str, object]]:
    """As `ScriptPhrase` in `src/tools/survey.rs`."""
    found: list[dict[str, object]] = []
    for node in nodes:
        neighbours: dict[Line, list[Line | None]] = {}
        _neighbours(node.body, None, neighbours)
        for line, statement in tree.lines(node.body):
            if line.tag("shadow"):
                continue
            kind = "option" if getattr(statement, "kind", None) == "menu" else "say"
            kind = "narrate" if kind == "say" and line.speaker is None else kind
            before, after = map(_text_of, neighbours[line])
            about = {
                "kind": kind,
                "file": line.place.file,
                "line": line.place.line,
                "function": node.title,
                "speakers": None if line.speaker is None else [line.speaker],
                "tag": line.key,
                "id_place": None if line.tag("line") else (line.place.line, line.end),
                "direction": line.comment or None,
                "before": before,
                "after": after,
                "is_draft": "draft" in line.tags,
            }
            for id, words, plural, values in line.wordings.values():
                own = {"id": id, "text": words, "plural": plural, "has_values": bool(values)}
                found.append(about | own)
    return found


def survey(
    dialogs: Mapping[str, str], cast: Mapping[str, str]
) -> tuple[list[dict[str, object]], dict[str, list[tuple[str, int | None]]]]:
    """The lines, and by each node's title those that it leads to, a detour with its line."""
    whole = join([read(file, source, cast) for file, source in dialogs.items()])
    links: dict[str, list[tuple[str, int | None]]] = {}
    for node in whole.nodes:
        jumps = (one for one in tree.statements(node.body) if isinstance(one, tree.Jump))
        links.setdefault(node.title, []).extend(
            (str(jump.target.value), jump.place.line if jump.is_detour else None)
            for jump in jumps
            if jump.target.kind == "constant"
        )
    return phrases(whole.nodes), links
