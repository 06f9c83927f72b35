"""The scene's folder. A file is replaced only if it is still, byte for byte, what an export wrote."""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from .tags import ExportError

LEDGER = ".export.json"
TABLES = "export.toml"
HEADING = "# Written by the Blender add-on. A key set in scene.toml is left out of here by the next export.\n"
Table = dict[str, Any]


def _digest(data: bytes) -> str:
    # Version control may change a text file's line ends, which is no edit.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _merge(into: Table, other: Table) -> None:
    for key, value in other.items():
        if isinstance(value, dict) and isinstance(into.setdefault(key, {}), dict):
            _merge(into[key], value)
        else:
            into[key] = value


def _without(table: Table, own: Table) -> Table:
    """The keys that the author has not set."""
    return {
        key: _without(value, own[key]) if key in own else value
        for key, value in table.items()
        if key not in own or (isinstance(value, dict) and isinstance(own[key], dict))
    }


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(inner)}" for key, inner in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def _to_toml(table: Table) -> str:
    lines = [HEADING] + [f"{key} = {_value(v)}\n" for key, v in table.items() if not isinstance(v, dict)]
    for name, shot in table.get("shots", {}).items():
        lines.append(f"\n[shots.{_key(name)}]\n")
        for key, value in shot.items():
            if isinstance(value, dict):
                lines += [f"{key}.{_key(layer)} = {_value(about)}\n" for layer, about in value.items()]
            else:
                lines.append(f"{key} = {_value(value)}\n")
    for section in ("hotspots", "props"):
        rows = [
            f"{_key(name)} = {_value(about)}\n" for name, about in table.get(section, {}).items() if about
        ]
        lines += [f"\n[{section}]\n", *rows] if rows else []
    return "".join(lines)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        try:
            ledger = json.loads((path / LEDGER).read_text("utf-8"))
            self._digests: dict[str, str] = dict(ledger["files"])
            self.tables: Table = dict(ledger["tables"])
        except (OSError, ValueError, KeyError, TypeError):
            # With no record, every file counts as the author's own.
            self._digests, self.tables = {}, {}
        self.kept: list[str] = []
        self.own: Table = {}
        for file in sorted(path.glob("*.toml")):
            try:
                if file.name != TABLES and ".blockout." not in file.name:
                    _merge(self.own, tomllib.loads(file.read_text("utf-8-sig")))
            except ValueError as error:
                raise ExportError(f"{file} is not valid TOML ({error}); mend it first") from None

    def _replace(self, name: str, data: bytes) -> None:
        # A running game must never see half a file.
        draft = self.path / f".{name}.writing"
        draft.write_bytes(data)
        draft.replace(self.path / name)

    def write(self, name: str, data: bytes) -> None:
        path = self.path / name
        if path.exists() and _digest(path.read_bytes()) not in (self._digests.get(name), _digest(data)):
            if self._digests.get(name) != _digest(data):
                self._replace(f"{name}.new", data)
                self.kept.append(name)
            return
        self._replace(name, data)
        self._digests[name] = _digest(data)
        self._save_ledger()

    def _save_ledger(self) -> None:
        self._replace(
            LEDGER, (json.dumps({"files": self._digests, "tables": self.tables}, indent=1) + "\n").encode()
        )

    def finish(self) -> None:
        """Writes the tables, and removes unedited pictures that nothing names any more."""
        self.write(TABLES, _to_toml(_without(self.tables, self.own)).encode())
        named = json.dumps([self.tables, self.own], ensure_ascii=False, default=str)
        for name in [name for name in self._digests if name not in (TABLES, "set.glb") and name not in named]:
            path = self.path / name
            if (
                TABLES not in self.kept
                and path.is_file()
                and _digest(path.read_bytes()) == self._digests[name]
            ):
                path.unlink()
                del self._digests[name]
        self._save_ledger()
        if not (self.path / "scene.toml").exists():
            self._replace("scene.toml", b"# Your own keys go here. The export never touches this file.\n")
