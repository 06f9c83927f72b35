from footlight import game, on, player
from footlight.kit import Tiles


async def spring_open() -> None:
    game.inventory.add("key")
    await player.say("A key!")


lid = Tiles("lid", spring_open, start="413726_58", title="The lid")


@on.use("chest")
async def use_chest() -> None:
    lid.open()


@on.use("gate", item="key")
async def unlock() -> None:
    game.end("out")
