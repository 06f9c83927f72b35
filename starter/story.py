"""What the story remembers, and the answers that hold in every scene."""

from footlight import Variables, on, player


class Story(Variables):
    has_found_key: bool = False


@on.look()
async def nothing_to_see() -> None:
    await player.say("Nothing special.")


@on.use()
async def no_use() -> None:
    await player.say("That does nothing.")
