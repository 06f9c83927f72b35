from footlight import Variables, game, on, player


class Story(Variables):
    quests: int = 0


@on.look("gate")
async def think() -> None:
    game.start_cutscene("THINK")


@on.look("lever")
async def call() -> None:
    game.start_cutscene("CALL")


@on.talk("bob")
async def chat() -> None:
    game.start_cutscene("CHAT")


@on.look("crate")
async def quest() -> None:
    await game.cutscene("QUEST")
    Story.quests += 1


@on.look("chest")
async def poem() -> None:
    await game.cutscene("POEM")


@on.look("bob")
async def remark() -> None:
    await player.say("That is Bob.")


@on.use("gate")
async def leave() -> None:
    await game.go("lane")
