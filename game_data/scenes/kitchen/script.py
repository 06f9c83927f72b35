"""The kitchen: driftwood and a concertina revive the stove, which gives a flame and the tea."""

from footlight import game, on, player, scene
from story import Story, gain, make_lantern, take


@on.enter()
async def listen() -> None:
    if Story.stove_lit:
        game.ambience("sounds/crackle.ogg")
    else:
        game.ambience("sounds/ticking.ogg")


@on.look("door")
async def look_at_door() -> None:
    await player.say("From this side it's just a door.")


@on.use("door")
async def go_out() -> None:
    await game.go("garden", "doorstep")


@on.look("stairs")
async def look_at_stairs() -> None:
    await player.say("The tower stairs. There's a gale coming down them.")


@on.use("stairs")
async def go_up() -> None:
    await game.go("lantern", "hatch")


# The stove


@on.look("stove")
@on.use("stove")
async def look_at_stove() -> None:
    if Story.stove_lit:
        await player.say("Roaring. In the key of G, I think.")
    elif Story.wood_in:
        await player.say("It has wood. Now it needs a good pair of bellows, and there aren't any.")
    else:
        await player.say("Three embers and a memory. It needs wood, and then air.")


@on.use("stove", item="driftwood")
async def feed_stove() -> None:
    await player.play("reach")
    game.inventory.remove("driftwood")
    game.sound("sounds/clunk.ogg")
    Story.wood_in = True
    await player.say("It's in, but it won't catch. I haven't the puff.")


@on.use("stove", item="concertina")
async def blow_on_stove() -> None:
    if not Story.wood_in:
        await player.say("Good bellows, but there's nothing in there to burn.")
        return
    game.sound("sounds/wheeze.ogg")
    await player.play("heave")
    await player.play("heave")
    game.inventory.remove("concertina")
    scene.show("fire")
    Story.stove_lit = True
    await listen()
    await player.say("That's the warmest reception it's ever had.")


@on.use("stove", item="candle")
async def light_bare_candle() -> None:
    if not Story.stove_lit:
        await too_faint()
        return
    game.sound("sounds/match.ogg")
    await player.play("reach")
    await player.say("Lit. And out. It needs glass round it, in this draught.")


@on.use("stove", item="storm_jar")
async def light_lantern() -> None:
    if not Story.stove_lit:
        await too_faint()
        return
    game.sound("sounds/match.ogg")
    await player.play("reach")
    game.inventory.remove("storm_jar")
    gain("flame")
    await player.say("Got you. Blow all you like, stairs.")


async def too_faint() -> None:
    await player.say("Those embers couldn't light a rumour. The fire comes first.")


@on.use("stove", item="boathook")
@on.use("stove", item="cosy")
async def burn_belongings() -> None:
    await player.say(
        "I draw the line at burning other people's things. The beach had wood to spare."
    )


@on.use("stove", item="cake")
async def burn_cake() -> None:
    await player.say("It's been through that once, and it only made it stronger.")


@on.look("kettle")
async def look_at_kettle() -> None:
    if Story.stove_lit:
        await player.say("On the boil, and pleased with itself.")
    else:
        await player.say("Full, and stone cold. In a lighthouse, that's the second emergency.")


@on.use("kettle")
async def make_tea() -> None:
    if not Story.stove_lit:
        await player.say("No fire, no tea. It's the oldest law there is.")
    elif Story.tea_served or "tea" in game.inventory:
        await player.say("One mug is a kindness. Two is catering.")
    else:
        await player.play("reach")
        gain("tea")
        await player.say("One mug of tea, lighthouse strength.")


# Things to take


@on.use("candle")
async def take_candle() -> None:
    await take("candle")
    await player.say("Hello, small colleague.")


@on.use("candle", item="jar")
async def candle_into_jar() -> None:
    await take("candle")
    await make_lantern()


@on.use("cosy")
async def take_cosy() -> None:
    await take("cosy")
    await player.say("Sorry, teapot. Look away.")


@on.use("cake")
async def take_cake() -> None:
    await player.play("heave")
    scene.hide("cake")
    gain("cake")
    await player.say("Good grief. What's in it, the oven?")


# The rest of the kitchen


@on.look("table")
async def look_at_table() -> None:
    await player.say("Laid for two. One cup is worn out, and the other is only dusted.")


@on.look("dresser")
async def look_at_dresser() -> None:
    await player.say("Flour, sugar, currants and ballast.")


@on.use("dresser")
async def search_dresser() -> None:
    await player.play("reach")
    await player.say("No matches. And every jar's full. The empty one must be out of doors.")


@on.look("clock")
async def look_at_clock() -> None:
    await player.say("Just gone nine. The mail boat's at midnight.")


@on.look("painting")
async def look_at_painting() -> None:
    await player.say("It's called 'Seascape'. The beard has been done one hair at a time.")


@on.look("window")
async def look_at_window() -> None:
    await player.say("The moon. Never needs filling, never needs trimming. Show-off.")


@on.look("armchair")
async def look_at_armchair() -> None:
    await player.say("Another striped jumper on the needles. Size: ferryman.")


@on.use("armchair")
async def sit_down() -> None:
    await player.say("If I sit in that, they'll find me in April.")
