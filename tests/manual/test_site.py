"""Holds the pages that mdBook is given, and sees that no snippet is left without a test."""

import importlib
import re
from pathlib import Path

import footlight
from footlight import kit
from manual import links, pages
from snippets import PAGES, ROOT, claim, claimed, snippets_of

# The snippets that are not run here, by their page and some of their words.
NOT_RUN = [
    # These need Blender. `make test-blender` runs the exporter, and has it print such notes.
    ("blender", "blender --background"),
    ("blender", "note: `mound`"),
    ("blender", "note: main.png"),
    # This needs an account with Steam.
    ("shipping", '"AppBuild"'),
    # A list of a game's files.
    ("game-files", "voice/LANG/LINE_ID.ogg"),
]
# Their snippets are the engine's own Rust, and the commands of its benchmarks.
PAGES_NOT_RUN = {"architecture", "performance"}


def test_every_snippet_has_a_test() -> None:
    for file in Path(__file__).parent.glob("test_*.py"):
        importlib.import_module(file.stem)
    for page, words in NOT_RUN:
        claim(page, words)
    every = [it for page in PAGES.keys() - PAGES_NOT_RUN for it in snippets_of(page)]
    untested = sorted(snippet.place for snippet in every if snippet not in claimed)
    assert not untested, "give each of these to a test in tests/manual, with `@runs`"


def test_every_page_is_listed_and_every_link_leads_somewhere(tmp_path: Path) -> None:
    source = pages.gather(tmp_path)
    listed = set(links.ADDRESS.findall((source / "SUMMARY.md").read_text("utf-8")))
    assert listed == {page.name for page in source.glob("*.md")} - {"SUMMARY.md"}
    assert links.broken(source) + links.broken(ROOT) == []


def test_a_broken_link_is_found(tmp_path: Path) -> None:
    (tmp_path / "a.md").write_text("# It's here\n[1](#its-here) [2](a.md#gone) ![3](b.png)")
    assert links.broken(tmp_path) == [
        "a.md: a.md has no heading #gone",
        "a.md: there is no file b.png",
    ]


def test_the_reference_has_every_public_name(tmp_path: Path) -> None:
    source = pages.gather(tmp_path)
    text = "".join(page.read_text("utf-8") for page in source.glob("reference-*.md"))
    names = {*footlight.__all__} - {"ui", "interface"}
    names |= {f"ui.{name}" for name in footlight.ui.__all__} | {f"kit.{it}" for it in kit.__all__}
    for owner in "game", "on", "player", "scene":
        names |= {f"{owner}.{it}" for it in dir(getattr(footlight, owner)) if it[0] != "_"}
    assert names - set(re.findall(r"^#+ (\S+) \{.*\n\n[^#]", text, re.MULTILINE)) == set()
    assert "await player.walk(to: PlaceName | Actor, *, run: bool = False) -> bool" in text
