"""The fenced blocks of the manual, and the record of which of them a test runs."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Snippet:
    place: str
    language: str
    text: str
    heading: str
    # The paragraph before it, on one line.
    lead: str


# Filled as the files of tests are imported.
claimed: set[Snippet] = set()


@cache
def snippets_of(page: str) -> list[Snippet]:
    text, found = PAGES[page].read_text("utf-8"), []
    for block in FENCED.finditer(text):
        before = text[: block.start()]
        line = before.count("\n") + 1
        heading = ["", *re.findall(r"^## (.+)", before, re.MULTILINE)][-1]
        lead = " ".join(before.rstrip().rpartition("\n\n")[2].split())
        place = f"{PAGES[page].name}:{line}"
        found.append(Snippet(place, block[1], textwrap.dedent(block[2]), heading, lead))
    return found


def claim_all(page: str) -> list[Snippet]:
    claimed.update(snippets_of(page))
    return snippets_of(page)


def claim(page: str, words: str) -> str:
    """Gives the text of the one snippet on a page that has these words."""
    found = [snippet for snippet in snippets_of(page) if words in snippet.text]
    assert len(found) == 1, f"{len(found)} snippets of {PAGES[page].name} have `{words}`"
    claimed.add(found[0])
    return found[0].text


def runs(page: str, *words: str) -> Callable[[Callable[..., None]], Callable[[], None]]:
    """Gives a test a snippet for each of its arguments, picked as `claim` does."""
    texts = [claim(page, it) for it in words]
    return lambda test: lambda: test(*texts)


def assert_shows(output: str, sample: str) -> None:
    """Each line of a sample of output is in the real one, whatever its numbers and its `…`."""
    for line in sample.splitlines():
        pattern = re.sub(r"\d+", r"\\d+", re.escape(line)).replace("…", ".*")
        assert line.startswith("$ ") or re.search(pattern, output), f"no `{line}` in:\n{output}"
