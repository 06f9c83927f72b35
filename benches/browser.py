"""Times the sample's frames in Chromium at 720p, with its software driver, while the player walks
up and down the first scene, and then times the first hint.

Usage: browser.py FOOTLIGHT
"""

import collections
import functools
import http.server
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from runs import PROJECT
from walkthrough import summary

WATCH = """() => {
    window.gaps = [];
    const watch = before => requestAnimationFrame(now => (gaps.push(now - before), watch(now)));
    requestAnimationFrame(watch);
}"""
# Where the player is sent in turn, in the page's pixels.
PLACES = (300, 600), (700, 560)


def walk(page: Page, legs: int) -> None:
    for leg in range(legs):
        page.mouse.click(*PLACES[leg % len(PLACES)])
        page.wait_for_timeout(3000)


def measure(page: Page) -> None:
    page.wait_for_function("document.getElementById('status').hidden", timeout=180_000)
    page.keyboard.press("Enter")
    page.wait_for_timeout(3000)
    # The opening is skipped, and automatic Quality is given time to settle.
    while page.evaluate("footlight.state()")["cutscene"]:
        page.keyboard.press("Escape")
        page.wait_for_timeout(2000)
    walk(page, 5)

    session = page.context.new_cdp_session(page)
    session.send("Profiler.enable")
    session.send("Profiler.start")
    page.evaluate(WATCH)
    walk(page, 8)
    print(summary(page.evaluate("gaps")))
    shares = collections.Counter[str]()
    for node in session.send("Profiler.stop")["profile"]["nodes"]:
        frame = node["callFrame"]
        shares[frame["url"].rpartition("/")[2] or frame["functionName"]] += node.get("hitCount", 0)
    for name, count in shares.most_common(6):
        print(f"  {100 * count / shares.total():.0f}% of the page's thread: {name}")


def first_hint(page: Page) -> None:
    def find(text: str) -> list[dict[str, list[float]]]:
        texts = page.evaluate("footlight.state()")["interface"]["texts"]
        return [shown for shown in texts if shown["text"] == text]

    page.keyboard.press("Escape")
    page.wait_for_timeout(1500)
    (button,) = find("Hint")
    # The game is half as large again as the page.
    x, y = ((at + size / 2) / 1.5 for at, size in zip(button["at"], button["size"], strict=True))
    page.mouse.click(x, y)
    began = time.perf_counter()
    while find("Thinking…") or not find("Tell me more"):
        page.wait_for_timeout(100)
    print(f"the first hint: {time.perf_counter() - began:.1f} s")


def main(footlight: str) -> None:
    with tempfile.TemporaryDirectory() as out, sync_playwright() as playwright:
        command = [footlight, "pack", str(PROJECT / "game_data"), "--out", out, "--target", "web"]
        subprocess.run(command, check=True, capture_output=True)
        (site,) = (path for path in Path(out).iterdir() if path.is_dir())
        files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=str(site))
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), files)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        measure(page)
        first_hint(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
