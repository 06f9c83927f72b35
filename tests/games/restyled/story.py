from footlight import Dialog, game, on, player

talk = Dialog("gate")


@talk.option("Open, please.")
async def please() -> None:
    await player.say("It wants a key.")


@talk.option("Never mind.")
async def leave() -> None:
    talk.close()


@on.use("gate")
async def use_gate() -> None:
    talk.open()


@on.use("crate")
async def search() -> None:
    game.inventory.add("key")
    game.inventory.add("wick")


@on.use("gate", item="key")
async def unlock() -> None:
    game.end("out")
