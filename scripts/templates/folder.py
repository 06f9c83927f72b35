"""The folder of a template or of an authors' engine, as it is put together."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from .rust import ROOT

PLUGINS = "lib/gstreamer"
PYTHON = "lib/python"
# Every game carries these, and the converter, which before GStreamer 1.22 was two plug-ins.
BASE_PLUGINS = (
    "coreelements",
    "app",
    "playback",
    "typefindfunctions",
    "audioconvert",
    "audioresample",
)
CONVERTERS = ("videoconvertscale", "videoconvert", "videoscale")
# A game carries those of these that its videos need. `pack` encodes any other video anew, and
# uses the last to turn one upright.
CODEC_PLUGINS = ("ogg", "theora", "vorbis", "matroska", "isomp4", "vpx", "opus", "videofilter")

PREFACE = """\
This program runs on the work of others. Each line below names a part and the file here that holds
its notice; a game carries only the parts that it needs. The shared libraries are copies of those
named, whose makers publish their source. They differ only in where they look for one another and in
having no debugging information. You may replace any of them with another build.

"""


class Folder:
    def __init__(self, path: Path) -> None:
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(parents=True)
        self.path = path
        self.plugins: dict[str, list[str]] = {}
        self._credits: set[str] = set()
        own = "Footlight is under the MIT licence or the Apache License 2.0, at your choice.\n"
        texts = [own, read(ROOT / "LICENSE-MIT"), read(ROOT / "LICENSE-APACHE")]
        self.credit("the executable", "Footlight", "footlight", "\n".join(texts))
        crates = read(ROOT / "notices/crates.txt")
        self.credit("the executable", "its Rust crates and fonts", "crates", crates)

    def write(self, file: str, contents: bytes) -> Path:
        path = self.path / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        return path

    def credit(self, part: str, origin: str, notice: str, text: str) -> None:
        self._credits.add(f"{part}: {origin}; {notice}.txt\n")
        self.write(f"licences/{notice}.txt", text.encode())

    def credit_python(self, part: str, version: str, licence: Path) -> None:
        origin = f"Python {version}, less the modules that games have no use for"
        text = f"{read(licence)}\n\n{read(ROOT / 'notices/inside-python.txt')}"
        self.credit(part, origin, "python", text)

    def _add_libraries(
        self,
        needed: Mapping[str, Path],
        codecs: Mapping[str, tuple[str, Path]],
        add: Callable[[str, Path], Mapping[str, Path]],
    ) -> None:
        """Adds programs and libraries, by their places here, with all that they need. `add` writes
        one, and gives those that it needs. `codecs` has a place and a file for each plug-in.
        """
        needs: dict[str, Mapping[str, Path]] = {}

        def closure(files: Mapping[str, Path]) -> set[str]:
            found, waiting = set(), dict(files)
            while waiting:
                file, source = waiting.popitem()
                if file not in needs:
                    needs[file] = add(file, source)
                if file not in found:
                    found.add(file)
                    waiting |= needs[file]
            return found

        always = closure(needed)
        for name, (file, source) in codecs.items():
            self.plugins[name] = sorted(closure({file: source}) - always)

    def add_natives(
        self,
        needed: Mapping[str, Path],
        plugins: Iterable[Path],
        add: Callable[[str, Path], Mapping[str, Path]],
    ) -> None:
        """Adds programs and libraries, those of GStreamer's plug-ins that are wanted, and all that
        they need. `add` is as for `_add_libraries`.
        """
        named = {
            re.sub(r"^(lib)?gst", "", file.stem): (f"{PLUGINS}/{file.name}", file)
            for file in plugins
        }
        if missing := [name for name in (*BASE_PLUGINS, *CODEC_PLUGINS) if name not in named]:
            sys.exit(f"GStreamer has no {', '.join(missing)}; install its base and good plug-ins")
        base = dict(named[name] for name in (*BASE_PLUGINS, *CONVERTERS) if name in named)
        self._add_libraries({**needed, **base}, {name: named[name] for name in CODEC_PLUGINS}, add)

    def finish(self) -> None:
        self.write("licences/README.txt", (PREFACE + "".join(sorted(self._credits))).encode())

    def finish_template(self, engine: Path, architecture: str) -> None:
        """`template.json` comes last, so a folder without it is no template."""
        self.finish()
        files = [file.relative_to(self.path) for file in self.path.rglob("*") if file.is_file()]
        about = {
            "build": build_of(engine),
            "architecture": architecture,
            "plugins": self.plugins,
            "files": sorted(file.as_posix() for file in files),
        }
        self.write("template.json", json.dumps(about, indent=1).encode())


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def build_of(engine: Path) -> str:
    """`BUILD` of src/lib.rs. An engine for another system cannot be asked."""
    found = re.search(rb"Footlight \d[\w.-]*\+[0-9a-f]{16}", engine.read_bytes())
    if not found:
        sys.exit(f"{engine} is no build of Footlight")
    return found[0].decode()
