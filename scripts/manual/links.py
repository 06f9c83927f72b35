"""Finds the links of Markdown pages, and those that lead nowhere."""

import re
from pathlib import Path

# The address in a link or a picture, unless it is on another site.
ADDRESS = re.compile(r"(?<=\]\()(?!https?://)[^)\s]+(?=\))")
FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.+?)(?: \{ #(.+) \})?$", re.MULTILINE)


def anchor(heading: str) -> str:
    """As mdBook and GitHub make it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page: Path) -> set[str]:
    return {own or anchor(heading) for heading, own in HEADING.findall(prose(page))}


def broken(folder: Path) -> list[str]:
    problems = []
    for page in sorted(folder.glob("*.md")):
        for address in ADDRESS.findall(prose(page)):
            file, _, heading = address.partition("#")
            target = folder / file if file else page
            if not target.is_file():
                problems.append(f"{page.name}: there is no file {file}")
            elif heading and heading not in anchors(target):
                problems.append(f"{page.name}: {target.name} has no heading #{heading}")
    return problems
