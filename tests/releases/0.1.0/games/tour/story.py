from footlight import Variables, actor, game, on, player


class Story(Variables):
    hour: int = 9
    trail: str = ""


@on.chapter("day")
async def morning() -> None:
    game.inventory.add("wick")
    game.inventory.add("oil")


@on.use("wick", item="oil")
async def combine() -> None:
    game.inventory.remove("wick")
    game.inventory.remove("oil")
    game.inventory.add("lamp")
    player.carry("lantern", joint="hand")


@on.look("lamp")
async def look_by_day() -> None:
    await player.say("Not needed yet.")


@on.look("lamp", chapter="night")
async def look_by_night() -> None:
    await player.say("Hello, light.", id="HELLO")


@on.use("dog", item="lamp")
async def befriend() -> None:
    actor("dog").follow(player)


@on.enter("street")
async def arrive() -> None:
    Story.trail += "street "
    await actor("narrator").say("Night fell.")


@on.use()
async def no_use() -> None:
    await player.say(f"No use: {game.item} on {game.target}.")
