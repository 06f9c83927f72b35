from footlight import game, on, player
from story import Story


@on.use("chest")
async def open_chest() -> None:
    if Story.chest_open:
        await player.say("Empty.")
        return
    await player.play("reach")
    Story.chest_open = True
    game.inventory.add("key")
    await player.say("A key!")


@on.use("door")
async def try_door() -> None:
    await player.say("Locked.")


@on.use("door", item="key")
async def unlock_door() -> None:
    game.inventory.remove("key")
    await player.say("It opens.")
    game.end("out")
