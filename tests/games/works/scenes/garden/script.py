from footlight import game, on


@on.use("door")
async def door() -> None:
    game.end("home")
