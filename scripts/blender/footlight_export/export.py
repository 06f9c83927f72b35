"""Runs an export: a second Blender renders a copy of the file, and this one saves the results.

Rendering changes a great many settings, and Blender changes more of its own accord. None of that
reaches the artist's file, because it all happens in another process, which saves no .blend.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import bpy

from . import blend_file, worker
from .folder import read_folder
from .job import ExportError, Job, Progress
from .results import Results, save

POLL_SECONDS = 0.02


def _command(work: Path) -> list[str]:
    # Inside Blender an extension's module has another name, so the worker imports it by its folder.
    package = Path(__file__).resolve().parent
    code = (
        f"import importlib, sys; sys.path.insert(0, {str(package.parent)!a}); "
        f"importlib.import_module({package.name + '.worker'!a}).main({str(work)!a})"
    )
    if bpy.app.binary_path:
        return [bpy.app.binary_path, "--background", "--python-expr", code]
    return [sys.executable, "-P", *(["-B"] if sys.dont_write_bytecode else []), "-c", code]


@contextmanager
def _started_worker(work: Path) -> Iterator[subprocess.Popen[bytes]]:
    # The worker's temporary files go with the folder, even if it is killed.
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(work))
    with (
        (work / worker.LOG).open("wb") as log,
        subprocess.Popen(
            _command(work),
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=environment,
            # Ctrl+C is for this process to answer.
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def _follow(process: subprocess.Popen[bytes], work: Path) -> Iterator[Progress]:
    """Gives each step that the worker begins, and the same one again while that goes on."""
    latest, count, is_running = Progress(0, 0, "opening the file"), 0, True
    while is_running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
        is_running = process.poll() is None
        # What follows the last line end is still being written.
        lines = (work / worker.PROGRESS).read_text("ascii").split("\n")[count:-1]
        count += len(lines)
        if not lines:
            yield latest
        for line in lines:
            latest = Progress(**json.loads(line))
            yield latest


def _results(work: Path, status: int) -> Results:
    if not (work / worker.OUTCOME).exists():
        lines = (work / worker.LOG).read_text("utf-8", errors="replace").strip().splitlines()
        said = "".join(f"\n  {line}" for line in lines[-8:])
        raise ExportError(
            f"the Blender that was rendering ended with status {status}, and nothing was written; "
            f"see whether the file renders with F12{said}"
        )
    outcome = pickle.loads((work / worker.OUTCOME).read_bytes())
    if isinstance(outcome, str):
        raise ExportError(outcome)
    return Results(**outcome)


def export(job: Job) -> Generator[Progress | str, None, None]:
    """Gives its progress, and at the end anything that the author should know.

    It never waits long, so a step is given many times while it lasts. Closing the generator stops
    the export, and leaves the folder as it was.
    """
    author_tables = read_folder(job.folder).author_tables
    with tempfile.TemporaryDirectory(prefix="footlight-", ignore_cleanup_errors=True) as folder:
        work = Path(folder)
        source = blend_file.saved_file(job.blend) if job.blend else blend_file.save_copy(work)
        # Only plain values are passed, since the two processes name this package differently.
        request = {"job": asdict(job), "source": asdict(source), "author_tables": author_tables}
        (work / worker.REQUEST).write_bytes(pickle.dumps(request))
        (work / worker.PROGRESS).touch()
        with _started_worker(work) as process:
            yield from _follow(process, work)
        results = _results(work, process.returncode)
    yield from results.notes + save(results, job.folder, is_full=job.is_full)


def run(job: Job) -> None:
    """Exports, and prints the progress."""
    shown = None
    with closing(export(job)) as reports:
        for news in reports:
            if isinstance(news, str):
                print(f"note: {news}", file=sys.stderr, flush=True)
            elif news.total and news != shown:
                shown = news
                print(f"[{news.done + 1}/{news.total}] {news.doing}", file=sys.stderr, flush=True)
