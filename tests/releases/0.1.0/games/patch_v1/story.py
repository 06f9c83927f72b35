from footlight import Dialog, Variables, actor, game, on, player, scene

chat = Dialog("keeper")


class Story(Variables):
    open: bool = False
    has_purse: bool = False
    knocks: int = 0


@on.use("crate")
async def search() -> None:
    Story.has_purse = True
    game.inventory.add("key")
    game.inventory.add("map")
    game.start_timer("dusk", 600)
    scene.hide("crate")
    await actor("keeper").walk("tower")


@on.use("gate")
async def knock() -> None:
    Story.knocks += 1
    await player.say("Hello?")
    Story.open = True
    await player.say("It swings open.")


@on.talk("keeper")
async def talk() -> None:
    chat.open()


@chat.option("Who are you?", once=True, ends=True)
async def who() -> None:
    await actor("keeper").say("The keeper.")
