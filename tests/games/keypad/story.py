from footlight import Variables, game, on, player
from footlight.kit import Keypad


class Story(Variables):
    knows_code: bool = False


async def unlock() -> None:
    await player.say("It opens.")
    game.end("out")


async def buzz() -> None:
    await player.say("It buzzes.")


pad = Keypad("pad", "1907", unlock, on_wrong=buzz, clue=lambda: Story.knows_code)


@on.use("gate")
async def use_gate() -> None:
    pad.open()


@on.look("crate")
async def read_crate() -> None:
    Story.knows_code = True
    await player.say("It is stamped 1907.")
