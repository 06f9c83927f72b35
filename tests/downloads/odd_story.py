import importlib
import pathlib
import sys

from footlight import Variables, game, on, player


class Story(Variables):
    text: str = ""
    number: int = 0


@on.use("gate")
async def read_a_file():
    Story.text = (pathlib.Path(__file__).parent / "words.txt").read_text()[:9]
    Story.number = game.random(10**9) + 2**40
    print("a script has printed été")
    await game.video("film.ogv")
    await player.say(Story.text)


@on.use("lever")
async def run_away():
    Story.number = -1
    while True:
        pass


@on.use("chest")
async def list_missing_modules():
    missing = []
    for name in sorted(sys.stdlib_module_names - {"this", "antigravity"}):
        try:
            if not name.startswith("_"):
                importlib.import_module(name)
        except ImportError:
            missing.append(name)
    Story.text = " ".join([*missing, "|", *sorted(sys.stdlib_module_names)])
