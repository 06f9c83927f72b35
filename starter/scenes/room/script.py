"""What happens in the room. Under `play --dev`, an edit shows as soon as you save it."""

from footlight import game, on, player, scene
from story import Story


@on.use("window")
async def look_outside() -> None:
    await player.say("A fine day for an adventure.")


@on.use("chest")
async def open_chest() -> None:
    if Story.has_found_key:
        await player.say("Empty.")
        return
    await player.play("reach")
    scene.set("chest", "open")
    Story.has_found_key = True
    game.inventory.add("key")
    await player.say("A key!")


@on.use("door", item="key")
async def unlock_door() -> None:
    await player.play("reach")
    game.inventory.remove("key")
    scene.set("door", "open")
    await player.say("It opens.")


@on.use("door")
async def use_door() -> None:
    if scene.state("door") == "shut":
        await player.say("Locked.")
    elif await game.choose(leave="Go out, and end the game.", stay="Stay a while.") == "leave":
        game.end("out")
