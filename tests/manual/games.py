"""A throwaway game in the current folder, which snippets are put into and played in."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path
from typing import Any, Self

from PIL import Image, ImageFont
from snippets import ROOT, Snippet

FIXTURES = ROOT / "tests/games"
IMPORTS = "from collections.abc import Mapping\nfrom footlight import *\n"
# What stands in for a file that a snippet leaves to its reader, by its suffix.
STAND_INS = {
    ".ogg": "tour/low.ogg",
    ".ogv": "tour/film.ogv",
    ".webm": "tour/film.ogv",
    ".glb": "tour/figure.gltf",
}
FILE_NAME = r"[\w./ -]+\.(?:png|jpg|ogg|ogv|webm|glb|ttf|otf)"


def engine(*arguments: str, status: int = 0) -> str:
    """With no display, so that `play` opens no window, and with its own cache and saves."""
    # The cache is shared by the tests of one run, so that shaders are compiled once.
    folders = {"XDG_CACHE_HOME": str(Path.cwd().parent), "XDG_DATA_HOME": str(Path.cwd())}
    variables = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [os.environ["FOOTLIGHT"], *arguments],
        env=variables | folders,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == status, f"{shlex.join(arguments)}:\n{done.stdout}"
    return done.stdout


def shell(lines: str) -> str:
    """Runs each line, as far as it goes with no display and no templates, and gives the output."""
    output = ""
    for line in lines.splitlines():
        match shlex.split(line.removeprefix("$ "), comments=True):
            case ["footlight", "play", *rest]:
                assert "error: no window could be opened" in engine("play", *rest, status=1)
            case ["footlight", "pack", *rest]:
                refusals = engine("pack", *rest, "--templates", "none", status=1)
                missing = len(re.findall(r"the template for \w+ is missing", refusals))
                assert missing == rest.count("--target") == refusals.count("error:"), refusals
            case ["footlight", *rest]:
                output += engine(*rest)
            case ["make", target]:
                subprocess.run(["make", "--dry-run", "-C", ROOT, target], check=True)
            case other:
                subprocess.run(other, check=True, stdin=subprocess.DEVNULL)
    return output


def supply(file: Path) -> None:
    if file.exists():
        return
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix in (".png", ".jpg"):
        Image.new("RGB", (320, 180), "white").save(file)
    elif file.suffix in (".ttf", ".otf"):
        file.write_bytes(vars(ImageFont.load_default(20))["font_bytes"])
    else:
        shutil.copy(FIXTURES / STAND_INS[file.suffix], file)


def handler(event: str, body: str) -> str:
    """Puts statements in a handler, as `handler('use("door")', ...)`."""
    return f"@on.{event}\nasync def snippet() -> None:\n{textwrap.indent(body, '    ')}\n"


class Game:
    def __init__(self, fixture: str | None = None, name: str = "my_game") -> None:
        """A copy of a game in tests/games with no scripts or playtests, or else a new game."""
        self.folder = Path(name)
        if fixture:
            left_out = shutil.ignore_patterns("*.py", "playtests", "cutscenes", "dialogs")
            shutil.copytree(FIXTURES / fixture, name, ignore=left_out)
        elif not self.folder.exists():
            engine("new", "game", name)

    def read(self, file: str) -> str:
        return (self.folder / file).read_text("utf-8") if (self.folder / file).exists() else ""

    def write(self, file: str, text: str) -> Self:
        """Also supplies each picture, sound, film, model and font that the text names."""
        path = self.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        for name in re.findall(rf'^[^#\n]*?"{FILE_NAME}".*', text, re.MULTILINE):
            for own in re.findall(f'"({FILE_NAME})"', name):
                supply((path.parent if path.suffix == ".toml" else self.folder) / own)
        return self

    def add(self, file: str, text: str) -> Self:
        return self.write(file, f"{self.read(file)}\n{text}")

    def add_to_top(self, file: str, text: str) -> Self:
        return self.write(file, f"{text}\n{self.read(file)}")

    def edit(self, file: str, old: str, new: str) -> Self:
        assert old in self.read(file), f"no `{old}` in {file}"
        return self.write(file, self.read(file).replace(old, new))

    def replace_definition(self, file: str, name: str, text: str) -> Self:
        lines = self.read(file).splitlines(keepends=True)
        for node in ast.parse(self.read(file)).body:
            if isinstance(node, ast.AsyncFunctionDef | ast.ClassDef) and node.name == name:
                first = min(part.lineno for part in (node, *node.decorator_list))
                lines[first - 1 : node.end_lineno] = [text]
                return self.write(file, "".join(lines))
        raise AssertionError(f"no `{name}` in {file}")

    def script(self, *parts: str) -> Self:
        """Makes these the whole of the game's scripts."""
        for script in self.folder.glob("scenes/*/script.py"):
            script.unlink()
        return self.write("story.py", "\n".join([IMPORTS, *parts]))

    def follow(self, snippet: Snippet) -> str:
        """Does with a snippet what the sentence before it tells the reader to."""
        lead, text = snippet.lead, snippet.text
        if snippet.language == "sh":
            for picture in re.findall(r"--picture (\S+)", text):
                supply(Path(picture))
            return shell(text)
        elif it := re.search(r"[Ii]n `([^`]+)`, replace `(\w+)` with:$", lead):
            self.replace_definition(it[1], it[2], text)
        elif it := re.search(r"[Aa]dd under `([^`]+)` in `([^`]+)`:$", lead):
            self.edit(it[2], f"{it[1]}\n", f"{it[1]}\n{text}")
        elif it := re.search(r"[Aa]dd to the top of `([^`]+)`:$", lead):
            self.add_to_top(it[1], text)
        elif it := re.search(r"[Aa]dd to `([^`]+)`:$", lead):
            self.add(it[1], text)
        elif it := re.search(r"(?:Write|Replace) `([^`]+)`(?: with)?:$", lead):
            self.write(it[1], text)
        else:
            raise AssertionError(f"{snippet.place}: the sentence before does not say where it goes")
        return ""

    def play(self, lines: str, *flags: str) -> Any:
        """Runs a playtest, whose lines may be parted by `; `, and gives the state at its end."""
        Path("test.play").write_text(lines.replace("; ", "\n") + "\nstate end.json", "utf-8")
        engine("test", str(self.folder), "test.play", "--out", "out", *flags)
        return json.loads(Path("out/end.json").read_text("utf-8"))
