from footlight import Variables, game, on, player, verb
from footlight.kit import verb_coin

verb("push", "Push")
verb("pull", "Pull")
verb_coin()


class Story(Variables):
    is_pulled: bool = False


@on.look()
async def look() -> None:
    await player.say("Nothing special.")


@on.verb("push")
async def push() -> None:
    await player.say("It does not budge.")


@on.use("lever")
async def use_lever() -> None:
    await player.say("Which way?")


@on.verb("pull", "lever")
async def pull_lever() -> None:
    Story.is_pulled = True


@on.verb("push", "gate")
async def push_gate() -> None:
    if Story.is_pulled:
        game.end("out")
