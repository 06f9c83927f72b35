"""Plays the courtyard in Chromium: its picture must be the desktop's, and a click must run Python.

Usage: courtyard.py FOOTLIGHT PAGE COURTYARD [FOLDER_FOR_PICTURES]
"""

import functools
import http.server
import io
import json
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import numpy
from PIL import Image
from playwright.sync_api import sync_playwright

MINUTES = 60_000
BROWSER = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"]


class Server(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def build_site(footlight, page, courtyard, scratch):
    """The game's files are those of a packed game, with its index."""
    subprocess.run([footlight, "pack", courtyard, "--out", scratch / "packed"], check=True)
    site = shutil.copytree(page, scratch / "site")
    game = shutil.copytree(next(scratch.glob("packed/*/game_data")), site / "game")
    files = [file.relative_to(game).as_posix() for file in game.rglob("[!.]*") if file.is_file()]
    (site / "files.json").write_text(json.dumps(files))
    return site


def desktop_picture(footlight, courtyard, scratch):
    (scratch / "start.play").write_text("screenshot desktop.png\n")
    command = [footlight, "test", courtyard, scratch / "start.play", "--out", scratch]
    subprocess.run(command, check=True)
    return Image.open(scratch / "desktop.png").convert("RGB")


def middle_of(color, courtyard):
    painted = Image.open(courtyard / "scenes/courtyard/hotspots.png").convert("RGB")
    rows, columns = numpy.nonzero((numpy.asarray(painted) == color).all(axis=2))
    return float(columns.mean()), float(rows.mean())


def share_that_differs(first, second):
    gaps = numpy.abs(numpy.asarray(first, dtype=int) - numpy.asarray(second, dtype=int))
    return (gaps.max(axis=2) > 16).mean()


def play(page, address, truth, courtyard, pictures):
    fetched, errors = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: print("console:", message.text, flush=True))
    page.goto(address)
    page.wait_for_function("document.querySelector('pre').textContent != 'Loading…'")
    assert page.text_content("pre") == ""
    page.wait_for_function("footlight.is_waiting()")

    def look(name):
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        picture.save(pictures / name)
        return picture

    # The actor's idle clip is at another moment, so a few of her pixels differ.
    wrong = share_that_differs(look("start.png"), truth)
    bare = Image.open(courtyard / "scenes/courtyard/background.png").convert("RGB")
    print(f"{wrong:.3%} of the pixels differ from the desktop's")
    assert wrong < share_that_differs(bare, truth) / 10

    page.mouse.click(*middle_of((0, 0, 255), courtyard))
    page.wait_for_function("JSON.parse(footlight.save()).handler")
    look("wish.png")
    page.wait_for_function("footlight.is_waiting()")
    story = json.loads(page.evaluate("footlight.save()"))["story"]
    assert story["variables"]["Story.wishes"] == 1, story
    assert not errors, errors
    assert all(url.startswith(address) for url in fetched), fetched
    assert not any(url.endswith(".ogv") for url in fetched), fetched


def main(footlight, built, courtyard, pictures=None):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        scratch, courtyard = Path(folder), Path(courtyard)
        site = build_site(footlight, built, courtyard, scratch)
        truth = desktop_picture(footlight, courtyard, scratch)
        handler = functools.partial(Server, directory=site)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=BROWSER
            )
            page = browser.new_page(viewport={"width": truth.width, "height": truth.height})
            page.set_default_timeout(3 * MINUTES)
            address = f"http://127.0.0.1:{server.server_port}/"
            play(page, address, truth, courtyard, Path(pictures or scratch))
            server.shutdown()
    print("the courtyard is drawn, and a click has run its handler")


if __name__ == "__main__":
    main(*sys.argv[1:])
