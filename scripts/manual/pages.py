"""Lays out a book for mdBook: docs/, the reference, and the project's files that pages link to."""

import re
import shutil
from pathlib import Path

from . import links, reference

ROOT = Path(__file__).parents[2]
SETTINGS = ("book.toml", "site.css")
LANGUAGES = {".py": "python", ".toml": "toml"}
LISTINGS = "examples.md"


def gather(book: Path) -> Path:
    """Gives the folder of pages."""
    source = book / "src"
    shutil.copytree(ROOT / "docs", source, ignore=shutil.ignore_patterns(*SETTINGS))
    for file in SETTINGS:
        shutil.copy(ROOT / "docs" / file, book)
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    (source / "CHANGELOG.md").write_text(changelog.replace("](docs/", "]("), "utf-8")

    listed: set[str] = set()
    for page in source.glob("*.md"):
        text = page.read_text("utf-8")
        page.write_text(links.ADDRESS.sub(lambda it: bring_in(it, source, listed), text), "utf-8")
    (source / LISTINGS).write_text(listings(listed), "utf-8")

    entries = ""
    for title, file, text in reference.pages(ROOT / "scripts"):
        (source / file).write_text(text, "utf-8")
        entries += f"  - [{title}]({file})\n"
    with (source / "reference.md").open("a", encoding="utf-8") as contents:
        contents.write(f"\n{entries}")
    summary = (source / "SUMMARY.md").read_text("utf-8")
    added = f"(reference.md)\n{entries}- [Example files]({LISTINGS})\n"
    (source / "SUMMARY.md").write_text(summary.replace("(reference.md)\n", added), "utf-8")
    return source


def bring_in(link: re.Match[str], source: Path, listed: set[str]) -> str:
    """Gives the address within the site. That of a missing file stays, and is reported later."""
    address = link[0]
    path = address.removeprefix("../")
    if path.startswith("CHANGELOG.md"):
        return path
    if path == address or not (ROOT / path).is_file():
        return address
    if Path(path).suffix in LANGUAGES:
        listed.add(path)
        return f"{LISTINGS}#{links.anchor(path)}"
    (source / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / path, source / path)
    return path


def listings(paths: set[str]) -> str:
    text = (
        "# Example files\n\nThese are the files of the engine's source that other pages link to.\n"
    )
    for path in sorted(paths):
        code = (ROOT / path).read_text("utf-8")
        text += f"\n## {path}\n\n```{LANGUAGES[Path(path).suffix]}\n{code}```\n"
    return text
