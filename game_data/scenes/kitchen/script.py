"""The kitchen: driftwood and a concertina revive the stove, which gives a flame and the tea."""

from acting import (
    carry_flame,
    free_both_hands,
    gain,
    go_through_door,
    hold,
    hold_left,
    put_away,
    show_off,
)
from footlight import actor, game, on, player, scene
from progress import Story
from story import make_lantern


@on.look("door")
async def look_at_door() -> None:
    await player.say("From this side it's just a door.")


@on.use("door")
async def go_out() -> None:
    await go_through_door("garden", "doorstep")


@on.look("stairs")
async def look_at_stairs() -> None:
    await player.say("The tower stairs. There's a gale coming down them.")


@on.use("stairs")
async def go_up() -> None:
    game.hint(
        "The keeper is at the top of the tower, and so is the lamp.",
        "There is only one way up.",
        "Take the stairs.",
    )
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
    game.hint(
        "The great lamp needs a flame, and the stove is the only fire.",
        "Embers need wood.",
        "Use the driftwood on the stove.",
    )
    await player.reach("firebox")
    game.inventory.remove("driftwood")
    actor("held_driftwood").place("grate")
    game.sound("sounds/clunk.ogg", at="firebox")
    Story.wood_in = True
    await player.say("It's in, but it won't catch. I haven't the puff.")


@on.use("stove", item="concertina")
async def blow_on_stove() -> None:
    if not Story.wood_in:
        await player.say("Good bellows, but there's nothing in there to burn.")
        return
    game.hint(
        "The great lamp needs a flame, and the stove is the only fire.",
        "It has wood, and now it needs air.",
        "Use the concertina on the stove.",
    )
    game.inventory.remove("concertina")
    hold("concertina")
    player.pose("show")
    await player.walk("hearth")
    scene.shot("fireside")
    game.sound("sounds/wheeze.ogg", at="firebox")
    await player.play("pump", until="caught")
    game.cross_fade(0.4)
    actor("held_driftwood").remove()
    scene.show("fire")
    Story.stove_lit = True
    player.express("surprised")
    await game.wait(1)
    await player.face("fireside")
    player.express("glad")
    await player.say("That's the warmest reception it's ever had.")
    await put_away()
    player.express(None)
    scene.shot("main")


@on.use("stove", item="candle")
async def light_bare_candle() -> None:
    if not Story.stove_lit:
        await too_faint()
        return
    await player.reach("firebox")
    game.sound("sounds/match.ogg", at="firebox")
    await player.say("Lit. And out. It needs glass round it, in this draught.")


@on.use("stove", item="storm_jar")
async def light_lantern() -> None:
    if not Story.stove_lit:
        await too_faint()
        return
    game.hint(
        "The great lamp needs a flame, and the stove is the only fire.",
        "The candle is safe from the draught now.",
        "Use the candle in its jar on the stove.",
    )
    await player.reach("firebox")
    game.sound("sounds/match.ogg", at="firebox")
    await game.wait(0.5)
    game.inventory.remove("storm_jar")
    gain("flame")
    carry_flame()
    await player.face("audience")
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
        game.hint(
            "The keeper guards her telescope, and she has had no tea.",
            "The stove is hot now.",
            "Use the kettle.",
        )
        await player.walk("hob")
        free_both_hands()
        scene.shot("fireside")
        await pour_tea()
        gain("tea")
        await player.face("fireside")
        await player.say("One mug of tea, lighthouse strength.")
        await put_away("stow_left")
        player.express(None)
        scene.shot("main")
        carry_flame()


async def pour_tea() -> None:
    """The waits keep time with the clip, which puts her hands on the mug and the kettle."""
    await player.play("pour", until="gripped")
    scene.hide("mug")
    hold_left("mug_to_fill")
    await game.wait(0.8)
    scene.hide("kettle")
    hold("kettle")
    await game.wait(1.0)
    hold("kettle_pouring")
    game.sound("sounds/pour.ogg", at="hob")
    scene.show("brew")
    await game.wait(1.6)
    hold("kettle")
    player.express("glad")
    await game.wait(1.0)
    hold(None)
    scene.show("kettle")
    scene.hide("brew")
    player.pose("show_left")
    await game.wait(1.0)


# Things to take


@on.use("candle")
async def take_candle() -> None:
    game.hint(
        "Something has to carry a flame up the tower.",
        "Look on the dresser.",
        "Pick up the candle.",
    )
    await player.reach("candlestick")
    scene.hide("candle")
    await show_off("candle", "Hello, small colleague.")


@on.use("candle", item="jar")
async def candle_into_jar() -> None:
    await player.reach("candlestick")
    scene.hide("candle")
    game.inventory.add("candle")
    await make_lantern()


@on.use("cosy")
async def take_cosy() -> None:
    game.hint(
        "A candle needs glass round it, and the marrow has the only jar.",
        "The teapot is wearing something warm.",
        "Pick up the tea cosy.",
    )
    await player.play("lift", until="gripped")
    scene.hide("cosy")
    hold("cosy")
    await game.wait(0.9)
    await show_off("cosy", "Sorry, teapot. Look away.", pose="show_aloft")


@on.use("cake")
async def take_cake() -> None:
    game.hint(
        "The clockwork needs a weight of forty pounds.",
        "The keeper is no light baker.",
        "Pick up the fruit cake.",
    )
    free_both_hands()
    await player.reach("cake_stand")
    scene.hide("cake")
    player.express("surprised")
    await show_off("cake", "Good grief. What's in it, the oven?", pose="lug")
    carry_flame()
    player.express(None)


# The rest of the kitchen


@on.look("table")
async def look_at_table() -> None:
    await player.say("Laid for two. One cup is worn out, and the other is only dusted.")


@on.look("dresser")
async def look_at_dresser() -> None:
    await player.say("Flour, sugar, currants and ballast.")


@on.use("dresser")
async def search_dresser() -> None:
    await player.reach("candlestick")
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
    await player.sit("seat")
    player.express("glad")
    await player.say("Oh, no. If I stay in this, they'll find me in April.")
    player.express(None)
    game.achieve("april")
    await player.stand()
