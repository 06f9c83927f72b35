"""The scene's folder. A file is replaced or deleted only if it is still what an export wrote."""

import itertools
import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import transaction
from .job import ExportError
from .record import RECORD, Record, decode
from .references import still_named
from .tables import Table, merge, to_toml, without
from .transaction import Changes, digest, file_digest

TABLES = "export.toml"
AUTHOR_TABLES = "scene.toml"
PICTURE_ENDINGS = (".png", ".jpg", ".webp", ".bake")


def _is_copy(copy: str, name: str) -> bool:
    return re.fullmatch(rf"{re.escape(name)}(\.\d+)?\.new", copy) is not None


class Folder:
    """What the folder holds, and the changes to be made to it. Nothing is written until
    `commit`.
    """

    def __init__(self, path: Path, earlier_author_tables: Table | None = None) -> None:
        self.path = path
        # What the author should be told.
        self.notes: list[str] = []
        self._changes: Changes = {}
        try:
            self.author_tables = _read_author_tables(path)
        except ExportError as error:
            # A file that the author is in the middle of editing must not cost hours of rendering.
            if earlier_author_tables is None:
                raise
            self.author_tables = earlier_author_tables
            self.notes.append(str(error))
        self.exported_tables: Table = {}
        # If it cannot be read it has been edited, and so it will be kept.
        with suppress(OSError, ValueError):
            self.exported_tables = tomllib.loads((path / TABLES).read_text("utf-8-sig"))
        self.record = self._read_record()
        if not self.record.has_all_keys:
            self.record.fill_from(self.exported_tables)

    def _read_record(self) -> Record:
        """With no record, every file counts as the author's own."""
        path = self.path / RECORD
        if not os.path.lexists(path):
            return Record()
        if file_digest(path) is None:
            raise ExportError(f"{path} is a link or a folder; put the file itself there")

        data = path.read_bytes()
        record = decode(data)
        if record is None:
            copy = self._free_name(RECORD, "damaged", data)
            self._changes[copy] = data
            self.notes.append(
                f"{RECORD} cannot be read, so a new one is begun; the old one is {copy}"
            )
        return record or Record()

    def is_unedited(self, name: str) -> bool:
        found = file_digest(self.path / name)
        for recorded_name, recorded in self.record.files.items():
            # Some file systems ignore case, and an author may have renamed a copy to take its
            # place.
            is_same_file = recorded_name.casefold() == name.casefold() or _is_copy(
                recorded_name, name
            )
            if recorded == found and is_same_file:
                return True
        return False

    def _may_write(self, name: str, data: bytes) -> bool:
        path = self.path / name
        return (
            not os.path.lexists(path) or file_digest(path) == digest(data) or self.is_unedited(name)
        )

    def _free_name(self, name: str, ending: str, data: bytes) -> str:
        """A name for a copy. The engine goes by a file's ending, so it reads none of these."""
        numbered = (f"{name}.{number}.{ending}" for number in itertools.count(2))
        candidates = itertools.chain([f"{name}.{ending}"], numbered)
        return next(candidate for candidate in candidates if self._may_write(candidate, data))

    def _put(self, name: str, data: bytes) -> None:
        path = self.path / name
        # A running game reloads whatever is touched.
        if not path.exists() or path.read_bytes() != data:
            self._changes[name] = data

    def write(self, name: str, data: bytes) -> bool:
        """Returns whether `name` will hold the data. If not, the author's file stays, with a copy
        by it.
        """
        is_written = self._may_write(name, data)
        target: str | None = name
        if not is_written:
            reason = (
                "was edited by hand"
                if name in self.record.files
                else "is not on record as exported"
            )
            if self.record.files.get(name) == digest(data):
                target = None
                self.notes.append(
                    f"{name} {reason}, so it is kept; the export has nothing new for it"
                )
            else:
                target = self._free_name(name, "new", data)
                self.notes.append(f"{name} {reason}, so it is kept; the new one is {target}")

        for copy in list(self.record.files):
            if _is_copy(copy, name) and copy != target:
                self._remove(copy)
        if target is not None:
            self._put(target, data)
            self.record.files[target] = digest(data)
        return is_written

    def _remove(self, name: str) -> None:
        """Takes a file off the record, and deletes it unless it has been edited."""
        if file_digest(self.path / name) == self.record.files.pop(name):
            self._changes[name] = None

    def _remove_unused_pictures(self, ignored: set[str]) -> None:
        keys = json.dumps(
            [self.record.tables, self.record.absent_shots], ensure_ascii=False
        ).casefold()
        unused = {
            name
            for name in self.record.files
            if name.endswith(PICTURE_ENDINGS) and f'"{name.casefold()}"' not in keys
        }
        for name in sorted(unused - still_named(unused, self.path, ignored)):
            self._remove(name)
            if name not in self._changes and os.path.lexists(self.path / name):
                self.notes.append(
                    f"{name} was edited by hand, so it is kept, but the scene no longer uses it"
                )

    def commit(self) -> None:
        """Writes the files with the record's tables, and deletes unedited pictures that nothing
        names.
        """
        text = to_toml(without(self.record.tables, self.author_tables))
        is_replaced = self.write(TABLES, text.encode())
        self._remove_unused_pictures(ignored={TABLES} if is_replaced else set())
        if not os.path.lexists(self.path / AUTHOR_TABLES):
            self._put(
                AUTHOR_TABLES, b"# Your own keys go here. The export never touches this file.\n"
            )
        self._put(RECORD, self.record.encode())
        # Deletions come last, so that a running game never reads a key whose picture has gone.
        ordered = sorted(self._changes.items(), key=lambda change: change[1] is None)
        transaction.commit(self.path, dict(ordered))


def _read_author_tables(path: Path) -> Table:
    tables: Table = {}
    for file in sorted(path.glob("*.toml")):
        if (
            file.name == TABLES
            or file.name.startswith(".")
            or ".blockout." in file.name
            or not file.is_file()
        ):
            continue
        try:
            merge(tables, tomllib.loads(file.read_text("utf-8-sig")))
        except ValueError as error:
            raise ExportError(f"{file} is not valid TOML ({error}); mend it") from None
    return tables


def read_folder(path: Path, earlier_author_tables: Table | None = None) -> Folder:
    """Reads the folder before an export, and fails now if hours of rendering could not be written
    to it.
    """
    nearest = next(parent for parent in (path, *path.absolute().parents) if parent.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ExportError(f"{nearest} is not a folder that can be written to")
    if not path.exists():
        return Folder(path)
    with transaction.locked(path):
        return Folder(path, earlier_author_tables)


@contextmanager
def update_folder(path: Path, earlier_author_tables: Table | None = None) -> Iterator[Folder]:
    """Reads the folder afresh, and commits what the block writes. No other export comes in
    between.
    """
    is_new = not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    try:
        with transaction.locked(path):
            folder = Folder(path, earlier_author_tables)
            yield folder
            folder.commit()
    finally:
        # The engine would take an empty folder for a broken scene.
        if is_new and not any(path.iterdir()):
            path.rmdir()
