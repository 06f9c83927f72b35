"""An export that is stopped or fails leaves the scene's folder whole."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any
from unittest import mock

from footlight_export import ExportError, Job, export
from footlight_export.folder import read_folder, update_folder
from kit import SCRIPTS, SceneTest, add_camera, contents

# Rewrites the folder, and dies with no chance to tidy up at the given move of a file.
KILLED_EXPORT = """
import os, sys
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from footlight_export.folder import update_folder
moves, replace = iter(range(int(sys.argv[3]))), os.replace
os.replace = lambda *paths: os._exit(9) if next(moves, None) is None else replace(*paths)
with update_folder(Path(sys.argv[2])) as folder:
    for name in ("main.png", "extra.png", "set.glb"):
        folder.write(name, b"new")
"""


def at_call(name: str, number: int, act: Callable[[], None]) -> AbstractContextManager[Any]:
    """Acts just before that call of a function in `os`."""
    real, calls = getattr(os, name), iter(range(1000))

    def counted(*arguments: Any, **options: Any) -> Any:
        if next(calls) == number:
            act()
        return real(*arguments, **options)

    return mock.patch.object(os, name, counted)


def fill_disk() -> None:
    raise OSError(errno.ENOSPC, "No space left on device")


class StoppingTest(SceneTest):
    def test_esc_before_each_step(self) -> None:
        self.export()
        before, shots = contents(self.root), self.shots()
        self.change_everything()
        for steps_done in range(6):
            self.stop_export(steps_done)
            self.assertEqual(contents(self.root), before, steps_done)

        self.export(parts=("set",))
        self.assertEqual(self.shots(), shots)
        self.assertEqual(list(contents(self.root)), list(before))

    def test_a_first_export_leaves_no_broken_scene(self) -> None:
        self.stop_export(4)
        self.assertFalse(self.folder.exists())
        with at_call("replace", 2, fill_disk), self.assertRaises(OSError):
            self.export()
        self.assertFalse(self.folder.exists())

    def start_slow_export(self):
        """Returns its steps and its worker, which is rendering the background."""
        self.scene.cycles.samples, self.scene.cycles.use_adaptive_sampling = 100_000, False
        workers, start = [], subprocess.Popen

        def record(*arguments, **options):
            workers.append(start(*arguments, **options))
            return workers[-1]

        steps = self.enterContext(closing(export(Job(self.folder))))
        with mock.patch.object(subprocess, "Popen", record):
            next(news for news in steps if "background" in news.doing)
        return steps, workers[0]

    def test_a_crash_of_the_worker(self):
        self.export()
        before = contents(self.root)
        self.change_everything()
        steps, worker = self.start_slow_export()
        worker.kill()
        with self.assertRaisesRegex(ExportError, "ended with status .* nothing was written"):
            list(steps)
        self.assertEqual(contents(self.root), before)

    def test_esc_stops_a_render_at_once_and_leaves_no_temporary_file(self):
        self.enterContext(mock.patch.object(tempfile, "tempdir", str(self.root)))
        before = contents(self.root)
        steps, worker = self.start_slow_export()
        self.assertNotEqual(contents(self.root), before)
        steps.close()
        self.assertIsNotNone(worker.poll())
        self.assertEqual(contents(self.root), before)

    def test_the_worker_ends_if_the_first_blender_dies(self):
        _, worker = self.start_slow_export()
        # The system does this when a process dies.
        worker.stdin.close()
        self.assertEqual(worker.wait(timeout=30), 1)

    def rewrite(self) -> None:
        """Replaces three files, adds one and deletes one, without the time that rendering takes."""
        with update_folder(self.folder) as folder:
            folder.write("main.png", b"new")
            folder.write("extra.png", b"new")
            folder.record.tables["shots"]["main"]["overlays"] = {"extra": {"image": "extra.png"}}

    def test_an_error_at_each_operation_on_the_disk(self) -> None:
        self.export()
        before = contents(self.root)
        for name, count in (("fsync", 9), ("replace", 5), ("unlink", 2)):
            for number in range(count):
                with (
                    at_call(name, number, fill_disk),
                    self.assertRaises(OSError, msg=(name, number)),
                ):
                    self.rewrite()
                self.assertEqual(contents(self.root), before, (name, number))

    def test_ctrl_c_as_files_are_moved_lets_the_change_finish(self) -> None:
        self.export()
        interrupt = at_call("replace", 2, lambda: signal.raise_signal(signal.SIGINT))
        with interrupt, self.assertRaises(KeyboardInterrupt):
            self.rewrite()
        self.assertEqual(self.shots()["main"]["overlays"], {"extra": {"image": "extra.png"}})
        self.assertEqual((self.folder / "extra.png").read_bytes(), b"new")
        self.assertEqual([path.name for path in self.folder.glob(".*")], [".export.json"])

    def kill_export(self, moves: int) -> None:
        command = [
            sys.executable,
            "-B",
            "-c",
            KILLED_EXPORT,
            str(SCRIPTS),
            str(self.folder),
            str(moves),
        ]
        self.assertEqual(subprocess.run(command).returncode, 9)

    def test_the_next_export_undoes_one_that_was_killed(self) -> None:
        self.export()
        before = contents(self.root)
        for moves in (0, 2, 4):
            self.kill_export(moves)
            self.assertNotEqual(contents(self.root), before)
            read_folder(self.folder)
            self.assertEqual(contents(self.root), before, moves)

    def test_undoing_a_killed_export_spares_later_edits(self) -> None:
        self.export()
        self.kill_export(3)
        for name in ("main.png", "extra.png"):
            (self.folder / name).write_bytes(b"painted")
        self.export()
        for name in ("main.png", "extra.png"):
            self.assertEqual((self.folder / name).read_bytes(), b"painted")

    def test_ctrl_c_in_a_terminal(self) -> None:
        self.export()
        self.change_everything()
        # This makes the background take long enough for the signal to come before the end.
        self.scene.cycles.samples, self.scene.cycles.use_adaptive_sampling = 300, False
        blend = self.save_blend()
        before = contents(self.root)
        command: list[str | Path] = [
            sys.executable,
            "-B",
            SCRIPTS / "export.py",
            blend,
            self.folder,
        ]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
        ) as child:
            assert child.stderr is not None
            next(line for line in child.stderr if "background" in line)
            child.send_signal(signal.SIGINT)
            self.assertIn("the export was stopped", child.stderr.read())
        self.assertEqual(child.returncode, 130)
        self.assertEqual(contents(self.root), before)

    def test_two_exports_at_once_keep_each_others_shots(self) -> None:
        add_camera("side", 1)
        slow = export(Job(self.folder, shots=("main",)))
        next(slow)
        self.export(shots=("side",))
        self.assertEqual([news for news in slow if isinstance(news, str)], [])
        for name in ("main", "side"):
            self.assertTrue(
                (self.folder / self.shots()[name]["underlays"]["key"]["image"]).is_file()
            )
