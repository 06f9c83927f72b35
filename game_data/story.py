"""What the story remembers, and the answers that hold in every scene."""

from footlight import Variables, on, player


class Story(Variables):
    knows_rule: bool = False
    got_matches: bool = False
    lamp_filled: bool = False
    lamp_lit: bool = False


@on.look("oil")
async def look_at_oil() -> None:
    await player.say("Best lamp oil. It smells like a herring's last thoughts.")


@on.look("matches")
async def look_at_matches() -> None:
    await player.say("'Guaranteed to strike in any weather.' Somebody has crossed out 'any'.")


@on.use("oil", item="matches")
async def light_the_can() -> None:
    await player.say("That would light the whole quay, but only once.")


@on.use()
async def no_use() -> None:
    await player.say("I can't see that helping, and I see well in the dark.")


@on.look()
async def nothing_to_see() -> None:
    await player.say("It would look better by lamplight. Most things do.")
