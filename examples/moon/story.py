"""What can be done with the items, and the answers for all that has none of its own."""

from footlight import game, on, player


@on.use("wet_moon", item="towel")
async def dry_the_moon() -> None:
    game.hint("Nothing shines while it is wet.", "Use the towel on the moon.")
    game.inventory.remove("wet_moon")
    game.inventory.remove("towel")
    game.inventory.add("moon")
    await player.say("There. Even behind the craters.")


@on.look("wet_moon")
async def look_at_wet_moon() -> None:
    await player.say("It has gone out, and it drips.")


@on.look()
async def look_at_anything() -> None:
    await player.say("It might come in useful.")


@on.use()
async def use_anything() -> None:
    await player.say("That will not get the moon back up.")
