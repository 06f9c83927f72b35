from footlight import actor, game, on, player

short = actor("short")


@on.enter("stage")
async def begin() -> None:
    short.inventory.add("key")


@on.use("bench")
async def rest() -> None:
    await player.sit("seat")
    await player.say("A uniform, under the bench!")
    player.wear("uniform")


@on.talk("short")
async def ask() -> None:
    if player.costume != "uniform":
        await short.say("Officers only.")
    elif "key" in short.inventory:
        await player.play("Salute", until="highest")
        await short.give("key", player)
        player.express("glad")


@on.use("post")
async def rattle() -> None:
    await player.reach("handle")
    await player.say("Locked.")


@on.use("post", item="key")
async def unlock() -> None:
    await player.reach("handle")
    await player.walk("top")
    game.end("out")
