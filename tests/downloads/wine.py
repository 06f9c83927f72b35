"""Runs Windows programs under Wine, on a desktop of their own."""

import io
import json
import os
import subprocess
import time

from kit import eventually, run
from PIL import Image

# Rust's standard library needs this of Windows 10, and Wine 8 lacks it.
RANDOM_BYTES = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T count) {
    return SystemFunction036(to, count);
}
"""
# Root may write anywhere, unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


class Wine:
    def __init__(self, folder):
        server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1600x1000x24"]
        self.others = [subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)]
        self.prefix = folder / "prefix"
        self.environment = os.environ | {
            "DISPLAY": f":{int(self.others[0].stdout.readline())}",
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        }
        self.others.append(
            subprocess.Popen(["openbox"], env=self.environment, stderr=subprocess.DEVNULL)
        )
        self.command = [*AS_A_USER, "wine"]
        self.run("winecfg", "-v", "win10")
        library = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-ladvapi32"]
            run(*compiler, "-o", library, input=RANDOM_BYTES)

    def run(self, *arguments, **options):
        return run(*self.command, *arguments, env=self.environment, **options)

    def xdotool(self, *words):
        done = subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, capture_output=True, text=True
        )
        return done.stdout.strip()

    def close(self):
        subprocess.run(["wineserver", "-k"], env=self.environment)
        for other in reversed(self.others):
            other.terminate()


class Window:
    """A game that is played with a mouse and keys."""

    def __init__(self, wine, arguments, title, game_id, pictures):
        self.wine, self.arguments, self.title, self.pictures = wine, arguments, title, pictures
        self.game_id = game_id
        self.log = pictures / "window.log"
        self.start()

    def start(self):
        with self.log.open("a") as log:
            command = [*self.wine.command, *self.arguments]
            self.process = subprocess.Popen(
                command, env=self.wine.environment, stdout=log, stderr=log
            )

        def find():
            assert self.process.poll() is None, self.log.read_text()
            return self.wine.xdotool("search", "--onlyvisible", "--name", self.title)

        self.window = eventually("the window", find)

    def close(self):
        # As the title bar's button does. Openbox misses some of xdotool's presses of Alt+F4.
        run("wmctrl", "-i", "-c", self.window, env=self.wine.environment)
        assert self.process.wait(120) == 0, self.log.read_text()

    def restart(self):
        self.close()
        self.start()

    def look(self, name):
        grab = ["ffmpeg", "-f", "x11grab", "-draw_mouse", "0", "-window_id", self.window]
        grab += [
            "-i",
            self.wine.environment["DISPLAY"],
            "-frames:v",
            "1",
            "-c:v",
            "bmp",
            "-f",
            "image2pipe",
            "-",
        ]
        file = subprocess.run(grab, capture_output=True).stdout
        picture = Image.open(io.BytesIO(file)).convert("RGB") if file else Image.new("RGB", (16, 9))
        picture.save(self.pictures / f"{name}.png", compress_level=1)
        return picture

    def click(self, x, y):
        width = int(
            self.wine.xdotool("getwindowgeometry", "--shell", self.window)
            .split("WIDTH=")[1]
            .split()[0]
        )
        place = [round(value * width / 1920) for value in (x, y)]
        self.wine.xdotool("mousemove", "--window", self.window, *place, "sleep", 0.5, "click", 1)

    def stored(self, slot):
        files = self.wine.prefix.glob(
            f"drive_c/users/*/AppData/Roaming/footlight/{self.game_id}/saves/{slot}.json"
        )
        return next((json.loads(file.read_text()) for file in files), None)

    def quick_save(self):
        before = self.stored("quick")
        self.wine.xdotool("key", "F5")
        time.sleep(1)
        return (after := self.stored("quick")) != before and after
