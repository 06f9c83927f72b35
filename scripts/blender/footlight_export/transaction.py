"""Changes several files of one folder, all or none. No other module writes to a scene's folder.

A picture is of use only with the keys that place it, and a file system replaces only one file at a
time. So the new files and copies of the old ones are first put in a hidden folder, with a journal
that lists them. Each file is then moved into place, and deleting the journal completes the change.
Whoever finds a journal, after an error or after the process was killed, puts the old files back.
"""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .interrupts import uninterrupted
from .job import ExportError

WORK_FOLDER = ".export.unfinished"
JOURNAL = "journal.json"

# The new content of each file, or None to delete it.
Changes = dict[str, bytes | None]


def digest(data: bytes) -> str:
    # Version control may change a text file's line ends, which is no edit.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def file_digest(path: Path) -> str | None:
    """None for anything but a plain file. A link is never the add-on's, whatever it leads to."""
    if path.is_symlink() or not path.is_file():
        return None
    return digest(path.read_bytes())


def is_plain_name(name: str) -> bool:
    """Whether the name stays inside the folder that it is joined to, on every system."""
    return name not in ("", ".", "..") and not re.search(r"[/\\:\0]", name)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other exports out of the folder, after undoing any change that was left unfinished.

    The system releases the lock when a process dies, so a killed export leaves none behind.
    """
    if sys.platform == "win32":
        try:
            lock = os.open(folder / ".export.lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            raise ExportError(f"another export is writing to {folder}; try again") from None
    else:
        import fcntl

        lock = os.open(folder, os.O_RDONLY)
        # Some network file systems cannot lock a folder, and an export must still work on them.
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)

    try:
        _roll_back(folder)
        yield
    finally:
        os.close(lock)


def commit(folder: Path, changes: Changes) -> None:
    """Makes the changes in order. The caller holds the lock, and has decided that each file may
    go.
    """
    for name in changes:
        if not is_plain_name(name):
            raise ExportError(f"`{name}` is not the name of a file in {folder}")

    work = folder / WORK_FOLDER
    with uninterrupted():
        work.mkdir()
        try:
            _prepare(folder, changes)
            for name, data in changes.items():
                if data is None:
                    (folder / name).unlink()
                else:
                    (work / f"new.{name}").replace(folder / name)
            (work / JOURNAL).unlink()
        finally:
            _roll_back(folder)


def _prepare(folder: Path, changes: Changes) -> None:
    """Takes all the space that the change needs, so that a full disk is met before anything is
    replaced.
    """
    work = folder / WORK_FOLDER
    journal: dict[str, str | None] = {}
    for name, data in changes.items():
        journal[name] = None if data is None else digest(data)
        if data is not None:
            _create(work / f"new.{name}", data)
        if (folder / name).exists():
            _create(work / f"old.{name}", (folder / name).read_bytes())

    draft = work / f"{JOURNAL}.part"
    _create(draft, json.dumps(journal).encode())
    draft.replace(work / JOURNAL)


def _create(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except FileExistsError:
        name = path.name.partition(".")[2]
        raise ExportError(
            f"{name} differs from another picture only in case; rename its object"
        ) from None


def _roll_back(folder: Path) -> None:
    """Puts back whatever the journal lists, if there is one, and removes the hidden folder."""
    work = folder / WORK_FOLDER
    if not os.path.lexists(work):
        return
    if work.is_symlink() or not work.is_dir():
        raise ExportError(f"{work} is in the way of the export; move it")

    for name, written in _read_journal(work).items():
        path, old = folder / name, work / f"old.{name}"
        # A file that is not what the change left was never reached, or has been edited since.
        if os.path.lexists(path) and (written is None or file_digest(path) != written):
            continue
        if old.exists():
            # The copy stays until the journal goes, so that a roll-back can be cut short and
            # repeated.
            draft = work / "restored.part"
            draft.unlink(missing_ok=True)
            _create(draft, old.read_bytes())
            draft.replace(path)
        else:
            path.unlink(missing_ok=True)
    (work / JOURNAL).unlink(missing_ok=True)
    shutil.rmtree(work)


def _read_journal(work: Path) -> dict[str, str | None]:
    try:
        journal = dict(json.loads((work / JOURNAL).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise ExportError(
            f"{work} is damaged; take any files that you want from it, and delete it"
        ) from None
    return {name: written for name, written in journal.items() if is_plain_name(name)}
