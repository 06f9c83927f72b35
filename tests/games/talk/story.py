from footlight import Actor, Variables, actor, command, game, on, player, yarn


class Story(Variables):
    coins: int = 0


@command
async def hand_over(giver: Actor, item: str) -> None:
    await giver.face(player)
    game.inventory.add(item)


@on.enter("yard")
async def arrive() -> None:
    await game.yarn("Arrival")
    await player.walk("gate")


@on.use("crate")
async def search() -> None:
    Story.coins = 3


@on.talk("bob")
async def chat() -> None:
    bob = actor("bob")
    await game.yarn("Toll")
    if yarn.is_friend:
        await bob.say("Mind the step.")


@on.use("gate")
async def leave() -> None:
    if "pass" in game.inventory:
        game.end("through")
