"""The Makefile's `templates`, `dist` and `lint` run this."""

import argparse
from pathlib import Path
from typing import Protocol

from . import archives, linux, macos, runtimes, rust, web, windows
from .folder import Folder


class System(Protocol):
    @property
    def ARCHITECTURE(self) -> str: ...

    def build(self, *, has_tools: bool) -> Path: ...

    def assemble(self, engine: Path, name: str, folder: Folder, /) -> None:
        """Puts the engine in a folder under a name, with all that it needs."""


SYSTEMS: dict[str, System] = {"linux": linux, "windows": windows, "web": web, "macos": macos}


def make_template(name: str, engine: Path | None, templates: Path) -> None:
    system = SYSTEMS[name]
    engine = engine or system.build(has_tools=False)
    folder = Folder(templates / name)
    system.assemble(engine, "player", folder)
    folder.finish_template(engine, system.ARCHITECTURE)
    print(f"wrote {folder.path}")


def make_archive(name: str) -> None:
    engine = SYSTEMS[name].build(has_tools=True)
    folder = Folder(rust.TARGET / "dist" / archives.name_for(name))
    SYSTEMS[name].assemble(engine, "footlight", folder)
    print(f"wrote {archives.complete(name, engine, folder)}")


def check_all() -> None:
    """Nothing is linked, so the libraries' build scripts are told that they need not look."""
    variables = runtimes.link_variables(rust.FETCHED, "")
    player, deny = ["--no-default-features", "--features", "player"], ["--", "-D", "warnings"]
    rust.cargo("clippy", None, *player, *deny)
    rust.cargo("clippy", web.TRIPLE, "--lib", "--no-default-features", *deny)
    for triple in (windows.TRIPLE, macos.TRIPLE):
        rust.cargo("clippy", triple, "--features", "player", *deny, variables=variables)


def main() -> None:
    parser = argparse.ArgumentParser(prog="templates")
    commands = parser.add_subparsers(dest="command", required=True)
    template = commands.add_parser("template", help="build a template")
    template.add_argument("system", choices=SYSTEMS)
    template.add_argument("--engine", type=Path, help="take this executable, and compile nothing")
    template.add_argument("--out", type=Path, default=archives.TEMPLATES)
    archive = commands.add_parser(
        "dist", help="build an authors' archive, with the templates that are built"
    )
    archive.add_argument("system", choices=["linux", "windows", "macos"])
    commands.add_parser("check", help="see that every target compiles")
    arguments = parser.parse_args()
    if arguments.command == "template":
        make_template(arguments.system, arguments.engine, arguments.out)
    elif arguments.command == "dist":
        make_archive(arguments.system)
    else:
        check_all()


main()
