"""What Wren carries, and the answers that hold in every scene."""

import journal  # noqa: F401 (it declares the notebook's screens)
import updates  # noqa: F401 (it declares the migration)
from acting import gain
from footlight import game, on, player

# Looking at items. Most are also looked at when used alone


@on.look("oil")
@on.use("oil")
async def look_at_oil() -> None:
    await player.say("Best lamp oil. It smells like a herring's last thoughts.")


@on.look("matches")
@on.use("matches")
async def look_at_matches() -> None:
    await player.say("'Guaranteed to strike in any weather.' Somebody has crossed out 'any'.")


@on.look("boathook")
@on.use("boathook")
async def look_at_boathook() -> None:
    await player.say("A boathook. It's like being tall, but you can put it down.")


@on.look("herring")
@on.use("herring")
async def look_at_herring() -> None:
    await player.say("It looks as surprised as I am.")


@on.look("crank")
@on.use("crank")
async def look_at_crank() -> None:
    await player.say("A crank with a square end, lightly pinched.")


@on.look("driftwood")
@on.use("driftwood")
async def look_at_driftwood() -> None:
    await player.say("Bone dry, and well travelled. It would burn beautifully.")


@on.look("concertina")
async def look_at_concertina() -> None:
    await player.say("Two notes work. The rest is a stiff breeze.")


@on.look("cosy")
@on.use("cosy")
async def look_at_cosy() -> None:
    await player.say("Triple knit. It would keep anything small and round warm till spring.")


@on.look("jar")
@on.use("jar")
async def look_at_jar() -> None:
    await player.say("It keeps the wind out and lets the light through. I've had worse colleagues.")


@on.look("candle")
@on.use("candle")
async def look_at_candle() -> None:
    await player.say("Beeswax. The sort that faints if you open a door.")


@on.look("storm_jar")
@on.use("storm_jar")
async def look_at_storm_jar() -> None:
    await player.say("A storm lantern, in every respect but one.")


@on.look("flame")
@on.use("flame")
async def look_at_flame() -> None:
    await player.say("A very small lighthouse. It only needs introducing to the big one.")


@on.look("cake")
async def look_at_cake() -> None:
    await player.say("The icing says 'Barnaby'. It must weigh forty pounds.")


@on.look("tea")
async def look_at_tea() -> None:
    await player.say("Strong enough to trot a mouse on.")


# Items on their own, and together


@on.use("oil", item="matches")
async def light_the_can() -> None:
    await player.say("That would light the whole quay, but only once.")


@on.use("candle", item="jar")
async def make_lantern() -> None:
    game.hint(
        "A bare candle will never get up those stairs.",
        "It needs glass round it.",
        "Put the candle in the jar.",
    )
    game.inventory.remove("candle")
    game.inventory.remove("jar")
    gain("storm_jar")
    await player.say("Lamp-making, first year, first morning. Now it needs lighting.")


@on.use("candle", item="cosy")
async def wrap_candle() -> None:
    await player.say("That would keep the draught off, and then be on fire.")


@on.use("candle", item="cake")
async def birthday() -> None:
    await player.say("It won't go in. I'd need a drill.")


@on.use("tea", item="cosy")
async def wrap_tea() -> None:
    await player.say("It's hot enough. Someone else needs the hat more.")


@on.use("boathook", item="herring")
async def go_fishing() -> None:
    await player.say("It's been caught twice already.")


@on.use("concertina")
async def play_concertina() -> None:
    game.sound("sounds/wheeze.ogg")
    await player.say("No tune, but it blew my fringe straight up.")


@on.use("cake")
async def eat_cake() -> None:
    await player.say("I'm fond of my teeth.")


@on.use("tea")
async def drink_tea() -> None:
    await player.say("Not on duty. And it's the keeper's mug.")


# Glow-worms light the whole Rock


@on.look("worms")
async def look_at_worms() -> None:
    await player.say("Glow-worms. They work nights, for lettuce.")


@on.use("worms", item="candle")
@on.use("worms", item="storm_jar")
@on.use("worms", item="driftwood")
async def light_from_worms() -> None:
    await player.say("It's a cold light. I need real fire.")


@on.use("worms", item="jar")
async def catch_worms() -> None:
    await player.say("They'd never be seen from the mail boat. Not even standing on each other.")


# Fallbacks


@on.use(item="flame")
async def no_arson() -> None:
    await player.say("I light lamps. The other thing is called arson.")


@on.use(item="boathook")
async def no_hooking() -> None:
    await player.say("When you have a boathook, everything looks like a boat.")


@on.use(item="cake")
async def no_cake() -> None:
    await player.say("I'd only break it. And I don't mean the cake.")


@on.use(item="*")
async def no_use() -> None:
    await player.say("I can't see that helping, and I see well in the dark.")


@on.look()
async def nothing_to_see() -> None:
    await player.say("It would look better by lamplight. Most things do.")
