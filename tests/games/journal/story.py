from footlight import Goal, Variables, game, on, player
from footlight.kit import Journal, Shortcuts


class Story(Variables):
    tried_gate: bool = False
    is_oiled: bool = False


journal = Journal(
    "journal",
    Goal("Find a way out of the yard.", done=lambda: Story.tried_gate),
    Goal("Oil the gate's hinges.", when=lambda: Story.tried_gate, done=lambda: Story.is_oiled),
)
Shortcuts("shortcuts", journal)


@on.use("gate")
async def push() -> None:
    if Story.is_oiled:
        game.end("out")
    else:
        Story.tried_gate = True
        await player.say("Rusted shut.")


@on.use("crate")
async def search() -> None:
    if Story.tried_gate:
        game.inventory.add("oil")


@on.use("gate", item="oil")
async def oil() -> None:
    Story.is_oiled = True
