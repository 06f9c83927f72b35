"""Keeps scripts from changing anything outside the game, in a process that plays what nobody has
chosen.

The solver and the hints run every handler that a player could reach, so the ending's would
otherwise award its achievement in a new game. This guards against accidents, and is no sandbox.

The usual ways to write a file seem to work and do nothing, so that the rest of their handler can
still be searched. An audit hook refuses all else: other changes to files, processes and the
network. This module stays loaded when the rest of the package is loaded afresh, so it imports none
of it.
"""

import builtins
import io
import json
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

_REFUSED = {
    "change a file": """
        os.chflags os.chmod os.chown os.link os.mkdir os.remove os.removexattr os.rename os.rmdir
        os.setxattr os.symlink os.truncate os.utime shutil.rmtree sqlite3.connect syslog.syslog
        winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue
    """,
    "start or stop a program": """
        os.exec os.fork os.forkpty os.kill os.killpg os.posix_spawn os.spawn os.startfile os.system
        subprocess.Popen webbrowser.open
    """,
    "use the network": """
        socket.bind socket.connect socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname
        socket.getnameinfo socket.sendmsg socket.sendto
    """,
    "load a native library": "ctypes.dlopen",
    "read the keyboard": "builtins.input",
}
_PURPOSES = {event: purpose for purpose, events in _REFUSED.items() for event in events.split()}
# Importing `ctypes` opens the running program.
_HARMLESS = [("ctypes.dlopen", None), ("sqlite3.connect", ":memory:")]
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# The folder of the game that was loaded last.
root = ""
# By file and line: what was tried there.
_attempts: dict[tuple[str, int], str] = {}
_fatal: set[tuple[str, int]] = set()
is_installed = False


class RefusedError(PermissionError):
    """Raised where a script tries to reach outside. `place` is that file and line."""

    place: tuple[str, int]


def _note(attempt: str) -> tuple[str, int]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and not frame.f_code.co_filename.startswith(root + os.sep):
        frame = frame.f_back
    place = ("", 0)
    if frame is not None:
        place = (
            os.path.relpath(frame.f_code.co_filename, root).replace(os.sep, "/"),
            frame.f_lineno,
        )
        _attempts.setdefault(place, attempt)
    return place


def _refuse(purpose: str) -> None:
    error = RefusedError(f"a script may not {purpose} while the game is being searched")
    error.place = _note(f"{purpose}, which was refused")
    raise error


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        path, _, flags = arguments
        if isinstance(path, int) or path == os.devnull:
            return
        if flags & _WRITING:
            _refuse("write a file")
        folders = (os.path.join(os.path.abspath(folder), "") for folder in [root, *sys.path])
        name = os.fsdecode(path)
        # A traceback looks for the sources of this package, which are in no file.
        if not name.startswith("<") and not os.path.abspath(name).startswith(tuple(folders)):
            _note("read a file, and the verdict holds only for what is in it now")
    elif event in _PURPOSES and (event, *arguments[:1]) not in _HARMLESS:
        _refuse(_PURPOSES[event])


def _open_nothing(real: Callable[..., Any]) -> Callable[..., Any]:
    def pretend(file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
        if isinstance(file, int) or "opener" in named or not set(mode) & set("wax+"):
            return real(file, mode, *rest, **named)
        _note("write a file, which was left unwritten")
        return real(os.devnull, mode.replace("x", "w"), *rest, **named)

    return pretend


def _do_nothing(*_arguments: Any, **_named: Any) -> None:
    _note("change a file, which was left as it is")


def install(_: str) -> str:
    """It cannot be undone."""
    global is_installed
    if not is_installed:
        is_installed = True
        builtins.open = io.open = _open_nothing(io.open)
        for name in ("mkdir", "remove", "unlink", "rename", "replace"):
            setattr(os, name, _do_nothing)
        sys.addaudithook(_audit)
    return ""


def note_failure(error: BaseException | None, *, is_cut_short: bool) -> None:
    """Is told of each exception that ends a handler, since a refusal may be behind it.

    `is_cut_short` says that the handler was stopped for some other reason that would not hold in
    play.
    """
    if is_cut_short:
        _attempts["", 0] = "run for longer than the search allows"
        _fatal.add(("", 0))
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        if isinstance(error, RefusedError):
            _fatal.add(error.place)
        error = error.__cause__ or error.__context__


def escapes(_: str) -> str:
    """Each line that has tried to reach outside, as JSON."""
    found = []
    for (file, line), attempt in sorted(_attempts.items()):
        problem = {
            "file": file,
            "line": line,
            "message": f"this reaches outside the game to {attempt}",
        }
        found.append({"problem": problem, "is_fatal": (file, line) in _fatal})
    return json.dumps(found)
