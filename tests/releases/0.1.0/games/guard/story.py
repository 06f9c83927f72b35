from footlight import Variables, actor, game, on, player, routine

guard = actor("guard")


class Story(Variables):
    distracted: bool = False


@routine("guard", when=lambda: not Story.distracted)
async def patrol() -> None:
    await guard.walk("lever")
    await game.wait(1)
    await guard.walk("gate")
    await game.wait(1)


@on.enter()
async def begin() -> None:
    game.inventory.add("pebble")


@on.talk("guard")
async def talk() -> None:
    await game.together(guard.face(player), guard.say("Move along."))


@on.use("crate", item="pebble")
async def throw() -> None:
    Story.distracted = True
    game.start_timer("guard_returns", 20)
    await game.together(guard.say("Who goes there?"), guard.walk("tower", run=True))


@on.timer("guard_returns")
async def come_back() -> None:
    Story.distracted = False
    await guard.say("Only the wind.")


@on.use("gate")
async def slip_out() -> None:
    if Story.distracted:
        game.end("escaped")
    else:
        await guard.say("Halt!")
