"""The patch renames a variable, an item and an option, drops an item, and moves the mark
`tower`.
"""

from collections.abc import Mapping

from footlight import Dialog, Variables, actor, game, migration, on, player, renamed

chat = Dialog("keeper")


class Story(Variables):
    gate_open: bool = False
    knocks: int = 0
    coins: int = 0
    weather: str = "fair"


renamed("Story.open", "Story.gate_open")
renamed("key", "brass_key")
renamed("keeper.who", "keeper.ask_name")


@migration(to=2)
def coins_replace_the_purse(old: Mapping[str, object]) -> None:
    if old.get("Story.has_purse"):
        Story.coins += 5


@on.talk("keeper")
async def talk() -> None:
    chat.open()


@chat.option("Fine weather.", ends=True)
async def weather() -> None:
    await actor("keeper").say("So far.")


@chat.option("What is your name?", once=True, ends=True)
async def ask_name() -> None:
    await actor("keeper").say("Just Keeper.")


@on.use("gate")
async def knock() -> None:
    Story.knocks += 1
    await player.say("Anyone there?")
    Story.gate_open = True
    await player.say("The gate swings open.")
    game.inventory.discard("brass_key")
