"""The main function of the second Blender, which talks to the first through files in one folder."""

import json
import os
import pickle
import shutil
import sys
import threading
import traceback
from dataclasses import asdict
from pathlib import Path

from .blend_file import Source
from .folder import read_folder
from .job import ExportError, Job, Progress
from .steps import make_results

REQUEST, PROGRESS, OUTCOME, LOG = "request.pickle", "progress.jsonl", "outcome.pickle", "log.txt"


def _end_with_parent(work: Path, pipe: int) -> None:
    """Nothing is ever written to the pipe, which closes only if the first Blender has died."""
    os.read(pipe, 1)
    shutil.rmtree(work, ignore_errors=True)
    os._exit(1)


def _answer(work: Path) -> None:
    def report(progress: Progress) -> None:
        with (work / PROGRESS).open("a", encoding="ascii") as file:
            print(json.dumps(asdict(progress)), file=file)

    request = pickle.loads((work / REQUEST).read_bytes())
    job, source = Job(**request["job"]), Source(**request["source"])
    outcome: object
    try:
        folder = read_folder(job.folder, request["author_tables"])
        outcome = vars(make_results(job, source, folder, report))
    except (ExportError, OSError, RuntimeError) as error:
        outcome = str(error).strip()
    draft = work / f"{OUTCOME}.part"
    draft.write_bytes(pickle.dumps(outcome))
    draft.replace(work / OUTCOME)


def main(folder: str) -> None:
    work, status = Path(folder), 0
    # On Windows a library can hang as it loads while a read of the standard input is waiting.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_parent, args=(work, pipe), daemon=True).start()
    try:
        _answer(work)
    except Exception:
        traceback.print_exc()
        status = 1
    sys.stderr.flush()
    # Blender's own way out frees everything first, which is slow and can hang.
    os._exit(status)
