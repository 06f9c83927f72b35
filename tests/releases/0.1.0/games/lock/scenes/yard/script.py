from footlight import data, game, on, player, scene

DIALS = ["dial1", "dial2", "dial3", "dial4"]


@on.use("gate")
async def examine() -> None:
    scene.shot("lock")


@on.use("dial1")
@on.use("dial2")
@on.use("dial3")
@on.use("dial4")
async def turn() -> None:
    assert game.target is not None
    scene.set(game.target, (int(scene.state(game.target)) + 1) % 4)
    if tuple(scene.state(dial) for dial in DIALS) == data("lock")["combination"]:
        scene.shot(None)
        await player.say("It clicks open.")
        game.end("open")
