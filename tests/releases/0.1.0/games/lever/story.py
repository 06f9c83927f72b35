from footlight import Variables, actor, game, on, player, scene


class Story(Variables):
    holder: str = ""


@on.enter()
async def begin() -> None:
    actor("bob").inventory.add("rope")


@on.talk("ann")
@on.talk("bob")
async def take_turns() -> None:
    assert game.target is not None
    game.switch(game.target)


@on.use("lever")
async def pull() -> None:
    if Story.holder == player.name:
        Story.holder = ""
        player.pose(None)
        scene.hide("bridge")
        return
    Story.holder = player.name
    player.pose("Crane")
    scene.show("bridge")
    await player.say("I have it. Go on.")
    game.switch("bob" if player == "ann" else "ann")


@on.use("chest")
async def open_chest() -> None:
    game.inventory.add("gem")
    await player.say("A gem!")
