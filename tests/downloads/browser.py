"""A packed page, served from a sub-folder with no special headers, and a browser that visits it."""

import base64
import contextlib
import http.server
import io
import json
import threading
import time

from kit import eventually
from PIL import Image

FOLDER = "/games/l%27%C3%A9t%C3%A9%201/"
READ_STORED = """async ([name, suffix]) => {
    const wait = request => new Promise(done => request.onsuccess = () => done(request.result));
    const database = await wait(indexedDB.open("footlight/" + footlight.settings.id + suffix));
    const text = await wait(database.transaction("files").objectStore("files").get(name));
    database.close();
    return text;
}"""


class Site:
    def __init__(self, folder, launch, pictures):
        self.folder, self.launch, self.pictures = folder, launch, pictures
        # The path and size of each file that is sent, and what decides to refuse one.
        self.served, self.refused, self.refuses = [], [], lambda path: False
        self.errors, self.console, self.requests = [], [], []
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{self.server.server_port}{FOLDER}"
        self.browser = None
        self.restart(opens=False)

    def _handler(self):
        site = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=site.folder)

            def log_message(self, *_):
                pass

            def do_GET(self):
                path = self.path.removeprefix(FOLDER).partition("?")[0]
                if self.path == "/host.html":
                    self.send_response(200)
                    self.send_header("Content-Type", "text/html")
                    self.end_headers()
                    frame = f'<iframe src="{site.address}" width=800 height=450 allowfullscreen>'
                    self.wfile.write(f"<link rel=icon href=data:,>{frame}</iframe>".encode())
                elif not self.path.startswith(FOLDER) or site.refuses(path):
                    site.refused.append(path)
                    self.send_error(503)
                else:
                    site.served.append(
                        (path, (site.folder / (path or "index.html")).stat().st_size)
                    )
                    self.path = f"/{path}"
                    with contextlib.suppress(ConnectionError):
                        super().do_GET()

        return Handler

    def restart(self, opens=True):
        if self.browser:
            self.browser.close()
        self.browser = self.launch()
        self.browser.set_default_timeout(180_000)
        self.browser.on("request", lambda request: self.requests.append(request.url))
        self.new_tab()
        if opens:
            self.open()

    def new_tab(self):
        self.page = self.browser.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: (self.console.append(line.text), print(line.text)))

    def close(self):
        self.browser.close()
        self.server.shutdown()

    def open(self):
        self.page.goto(self.address)
        self.wait_for_game()
        return self

    def wait_for_game(self):
        self.page.wait_for_function(
            "footlight.hasStopped || document.getElementById('status').hidden"
        )
        assert not self.page.evaluate("footlight.hasStopped"), self.page.inner_text("#status")

    def open_tests(self):
        self.page.goto(f"{self.address}index.html?test")
        return self

    def test(self, text):
        return self.page.evaluate("text => footlight.test(text)", text)

    def play(self, text):
        """Gives the state that it ends in, and keeps its screenshots."""
        result = self.test(text)
        assert result["ok"], result["message"]
        for name, contents in result["files"].items():
            if name.endswith(".png"):
                (self.pictures / name).write_bytes(base64.b64decode(contents.partition(",")[2]))
        return result["state"]

    def state(self):
        return self.page.evaluate("footlight.state()")

    def look(self, name):
        picture = Image.open(io.BytesIO(self.page.screenshot(type="jpeg", quality=100))).convert(
            "RGB"
        )
        picture.save(self.pictures / f"{name}.png", compress_level=1)
        return picture

    def point_of(self, x, y, game=(1920, 1080)):
        """Where a pixel of the game is on the page."""
        width, height = self.page.viewport_size.values()
        scale = min(width / game[0], height / game[1])
        return (width - game[0] * scale) / 2 + x * scale, (height - game[1] * scale) / 2 + y * scale

    def click(self, x, y):
        self.page.mouse.move(*self.point_of(x, y))
        time.sleep(0.5)
        self.page.mouse.click(*self.point_of(x, y))

    def stored(self, slot, suffix=""):
        return json.loads(self.page.evaluate(READ_STORED, [f"saves/{slot}.json", suffix]) or "null")

    def quick_save(self):
        before = self.stored("quick")
        self.page.keyboard.press("F5")
        time.sleep(1)
        return (after := self.stored("quick")) != before and after

    def download(self, name):
        self.page.click("#open-saves")
        with self.page.expect_download() as begun:
            self.page.click(f'a[download="{name}"]')
        self.page.click("#close-saves")
        return begun.value.path().read_text()

    def upload(self, name, text):
        """Gives what the dialog then says."""
        self.page.click("#open-saves")
        before = self.page.inner_text("dialog")
        file = {"name": name, "mimeType": "application/json", "buffer": text.encode()}
        self.page.set_input_files("dialog input", file)
        said = eventually(
            "an answer", lambda: (now := self.page.inner_text("dialog")) != before and now
        )
        self.look("dialog")
        self.page.click("#close-saves")
        return said
