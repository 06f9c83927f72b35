"""What the engine calls: loads a game's scripts and steps their coroutines."""

import contextlib
import inspect
import json
import sys
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import (
    _bridge,
    _console,
    _fuel,
    _game,
    _guard,
    _loader,
    _manifest,
    _scenes,
    _slices,
    _steps,
    _typed,
    _viewing,
)
from ._bridge import GameError, game_file
from ._declarations import declared
from ._first_times import HandlerCall
from ._symbol_helpers import note_exception
from ._transitions import follow
from ._values import untagged

MAX_STEPS = 10_000
_REGISTERED = """
    variables kinds profile bindings menus routines screens replaced verbs goals achievement_hooks
    renames removals migrations mistakes warnings
"""
Problem = dict[str, object]


@dataclass
class _Task:
    coroutine: Generator[object, None, object]
    event: dict[str, Any] = field(default_factory=dict)
    home: str | None = None
    unawaited: dict[_steps.Step[Any], None] = field(default_factory=dict)
    steps: int = 0


_tasks: dict[int, _Task] = {}
# Calls of an `async def` that were dropped without an `await`, which Python reports as warnings.
_dropped: list[Problem] = []


def _at(filename: str, line: int | None, message: str) -> Problem:
    file = game_file(filename)
    return {"file": file or "", "line": line if file else None, "message": message}


def _forgotten(name: str, filename: str, line: int) -> Problem:
    return _at(
        filename, line, f"`{name}` is never awaited, so it does nothing; write `await` before it"
    )


def _show_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, *rest: Any
) -> None:
    if str(message).endswith("was never awaited"):
        _dropped.append(_forgotten(str(message).split("'")[1], filename, lineno))
    else:
        sys.stderr.write(warnings.formatwarning(message, category, filename, lineno))


def _describe(error: BaseException) -> Problem:
    if isinstance(error, SyntaxError) and game_file(error.filename or ""):
        return _at(error.filename or "", error.lineno, f"{type(error).__name__}: {error.msg}")
    message = (
        str(error)
        if isinstance(error, GameError | _fuel.OutOfFuel)
        else f"{type(error).__name__}: {error}"
    )
    # Yarn has no frames of its own.
    if place := getattr(error, "yarn_place", None):
        return dict(place.problem(message))
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if game_file(frame.filename)
    ]
    if not frames:
        return _at("", None, message)
    for frame in frames[-2:-7:-1]:
        message += f"\n  called from {game_file(frame.filename)}:{frame.lineno}"
    return _at(frames[-1].filename, frames[-1].lineno, message)


def load(serve: Callable[[str], str], order: str, cache: _loader.Cache | None = None) -> str:
    """Runs the scripts. Gives what they declare, or their problems, as JSON."""
    request = json.loads(order)
    _bridge.serve, _bridge.root = serve, request["root"]
    _game.tables.update(request["tables"])
    _guard.root = request["root"]
    _loader.cache = cache
    _loader.prepare(request["roots"])
    warnings.filterwarnings("always", message="coroutine .* was never awaited")

    problems: list[Problem] = []
    for file in request["scripts"]:
        try:
            _fuel.fill()
            _loader.run_script(file)
        except BaseException as error:
            problem = _describe(error)
            problems.append(problem if problem["file"] else {**problem, "file": file})
            if file == "story.py":
                # The scenes import it, so all that they could report would follow from this.
                break
    if request["dialogs"] and not problems:
        # A game with no Yarn does not pay for reading this.
        from ._yarn import loading

        problems += loading.load(request["dialogs"], request["cast"], request["items"])
    declared.is_open = False
    if problems:
        return json.dumps({"Err": problems})
    files = {path: game_file(path) or path for path in _manifest.manifests}
    registry = {kind: getattr(declared, kind) for kind in _REGISTERED.split()}
    registry["first_times"] = list(declared.first_times.values())
    registry["modules"] = list(files.values())
    registry["manifest"] = _manifest.summary(files, request["places"])
    return json.dumps({"Ok": registry})


def _answer(command: dict[str, Any]) -> Generator[object, None, object]:
    event = command["event"]
    if event["event"] == "begin":
        return follow("open_game")
    function = (
        declared.options[event["option"]]
        if event["event"] == "choose"
        else declared.functions[command["function"]]
    )
    return HandlerCall(function, *map(untagged, event.get("arguments", []))).__await__()


def _refuse(request: str) -> str:
    raise GameError("this handler has been stopped, so it cannot reach the game")


def _drop(task: _Task) -> None:
    """Its `finally` blocks run now, but belong to its rest, so they get no story to touch."""
    serve, unawaited = _bridge.serve, dict(task.unawaited)
    _bridge.serve = _refuse
    with contextlib.suppress(Exception):
        task.coroutine.close()
    _bridge.serve, task.unawaited = serve, unawaited


def _step(number: int) -> object:
    task = _tasks.pop(number)
    _game.event, _scenes.home, _steps.unawaited = task.event, task.home, task.unawaited
    # A routine answers no event, and may loop for as long as the game runs.
    task.steps += bool(task.event)
    try:
        if task.steps > MAX_STEPS:
            task.coroutine.throw(
                GameError(f"this has taken {MAX_STEPS} steps; look for a loop that never ends")
            )
            raise GameError(
                f"a handler has taken {MAX_STEPS} steps; look for a loop that never ends"
            )
        if (signal := task.coroutine.send(None)) is _steps.HELD:
            _drop(task)
            raise StopIteration
        if signal is not _steps.WAITING:
            complaint = GameError(
                "only Footlight's steps can be awaited; to let time pass, use `game.wait`"
            )
            task.coroutine.throw(complaint)
            raise complaint
    except StopIteration as end:
        if task.event.get("event") == "console":
            return {"printed": end.value}
        forgotten = [_forgotten(step._name, *step._made_at) for step in task.unawaited] + _dropped
        if forgotten:
            return {"failed": forgotten[0]}
        return {"migrated": end.value} if task.event.get("event") == "migrate" else "done"
    finally:
        task.home, _scenes.home = _scenes.home, None
    # A task that fails here is closed by the engine, once it has taken the story away.
    _tasks[number] = task
    return {"failed": _dropped[0]} if _dropped else "waiting"


class _SavedVariables(Mapping[str, object]):
    """Notes which variables a migration looks at, since the engine reports those that nothing takes
    over.
    """

    def __init__(self, values: dict[str, object]) -> None:
        self._values = values
        self.read: list[str] = []

    def __getitem__(self, name: str) -> object:
        self.read.append(str(name))
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


async def _migrate(function: Callable[..., Any], values: dict[str, object]) -> list[str]:
    old = _SavedVariables(values)
    result = function(old) if inspect.signature(function).parameters else function()
    if inspect.iscoroutine(result):
        await result
    return old.read


def _execute(command: dict[str, Any]) -> object:
    match command["command"]:
        case "answer":
            _tasks[command["task"]] = _Task(_answer(command), command["event"], command["scene"])
        case "loop":
            _tasks[command["task"]] = _Task(declared.functions[command["function"]]().__await__())
        case "console":
            _tasks[command["task"]] = _Task(
                _console.run(command["source"]).__await__(), {"event": "console"}
            )
        case "close":
            if command["task"] in _tasks:
                _tasks.pop(command["task"]).coroutine.close()
            return "done"
        case "test":
            return {"truth": bool(declared.functions[command["function"]]())}
        case "word":
            return {"choice": declared.functions[command["function"]]()}
        case "view":
            return {"view": _viewing.of_screen(declared.functions[command["function"]])}
        case "engine_view":
            return {"view": _viewing.of_engine(command["name"], command["data"], command["is_own"])}
        case "controls":
            return _slices.run(declared.functions[command["function"]], command["pick"])
        case "tell":
            declared.functions[command["function"]](command["achievement"])
            return "done"
        case "migrate":
            migration = _migrate(declared.functions[command["function"]], command["saved"])
            _tasks[command["task"]] = _Task(migration.__await__(), {"event": "migrate"})
    return _step(command["task"])


def run(command: str) -> str:
    """Carries out one command of the engine's. Gives the reply as JSON."""
    _dropped.clear()
    _fuel.fill()
    # Another version of the scripts may have been loaded since.
    warnings.showwarning = _show_warning  # type: ignore[assignment]  # the rest of the arguments go unused
    try:
        return json.dumps(_execute(json.loads(command)))
    except BaseException as error:
        note_exception()
        _guard.note_failure(
            error, is_cut_short=isinstance(error, _fuel.OutOfFuel) and _fuel.share < 1
        )
        problem = _describe(error)
        _typed.note_failure(error, problem)
        return json.dumps({"failed": problem})
