"""The lamp room: the light needs a weight, an arm to wind it and a flame, and the flame comes
last.
"""

from acting import draw_boathook, hold, hold_left
from footlight import actor, game, on, player, routine, scene
from journal import logbook
from progress import Story

keeper = actor("keeper")
ferryman = actor("ferryman")


@on.enter()
async def arrive() -> None:
    if not Story.briefed:
        Story.briefed = True
        keeper.express("worried")
        await game.cutscene("BRIEFING")
        keeper.express(None)
    elif ferryman.scene == "lantern" and not Story.reunited:
        Story.reunited = True
        await reunite()
        if Story.weight_hung:
            await wind()
        else:
            await ferryman.say("Put a weight in that pan, and I'll wind it to the moon.")
            await ferryman.walk("winder")


async def reunite() -> None:
    scene.shot("close")
    ferryman.express("worried")
    keeper.express("stern")
    await game.cutscene("REUNION")
    keeper.express("glad")
    ferryman.express("surprised")
    await game.cutscene("ALL_OF_THEM")
    ferryman.express("glad")
    game.achieve("all_the_days")
    scene.shot("main")
    await game.together(keeper.walk("keeper"), player.walk("lens"))


async def wind() -> None:
    await ferryman.say("Stand clear. I've been saving my strength.")
    await ferryman.walk("cranking")
    scene.shot("close")
    ferryman.express("stern")
    game.sound("sounds/ratchet.ogg", at="clockwork")
    await game.together(
        ferryman.play("crank"), *(scene.play(prop, "wound") for prop in ("cogs", "dish", "weight"))
    )
    game.sound("sounds/solved.ogg")
    ferryman.express("glad")
    scene.shot("main")
    await ferryman.walk("winder")
    await keeper.say("Wound to the top. Now the flame, lamplighter.")


@routine("keeper", when=lambda: not Story.tea_served)
async def fret() -> None:
    await game.wait(5)
    await keeper.walk("lookout")
    await keeper.face("town")
    await game.wait(4)
    await keeper.walk("keeper")


@on.look("hatch")
async def look_at_hatch() -> None:
    await player.say("A hundred and twelve steps. They're shorter going down.")


@on.use("hatch")
async def go_down() -> None:
    await player.glide("top_step", seconds=0.6, clip="hop")
    await game.go("kitchen", "stairs")


# The keeper


@on.look("keeper")
async def look_at_keeper() -> None:
    await player.say("Five feet tall, and ships do as she says.")


@on.talk("keeper")
async def talk_to_keeper() -> None:
    if not Story.tea_served:
        await game.together(keeper.walk("hostess"), player.walk("caller"))
        scene.shot("close")
    await game.yarn("Keeper")
    scene.shot("main")


@on.use("keeper", item="tea")
async def serve_tea() -> None:
    game.hint(
        "The keeper guards her telescope, and she has had no tea.",
        "With a mug in her hand she notices nothing.",
        "Give her the tea.",
    )
    await game.together(keeper.walk("hostess"), player.walk("caller"))
    scene.shot("close")
    await player.give("tea", keeper)
    keeper.inventory.discard("tea")
    Story.tea_served = True
    keeper.carry("mug", joint="hand.R")
    keeper.express("glad")
    await keeper.say("Oh, you good child. I shall take this to the window and think of nothing.")
    scene.shot("main")
    await keeper.sit("stool")
    keeper.pose("teatime")


@on.use("keeper", item="cake")
async def show_cake() -> None:
    await keeper.say("That's for a visitor. It's a sponge.")


@on.use("keeper", item="flame")
async def show_flame() -> None:
    await keeper.say("You carried it up. You shall put it to the wick.")


@on.use("keeper", item="concertina")
async def show_concertina() -> None:
    await keeper.say(
        "I hear that on still nights. I always hope it's him, and not a cow in trouble."
    )


@on.use("keeper", item="*")
async def show_anything() -> None:
    await keeper.say("Very nice, dear. Is it a light?")


@on.look("ferryman")
async def look_at_ferryman() -> None:
    await player.say("Pink as a prawn, and it wasn't the stairs.")


@on.talk("ferryman")
@on.use("ferryman", item="*")
async def talk_to_ferryman() -> None:
    await ferryman.say("All of them, she said. Did you hear? All of the days.")


# The telescope


@on.look("telescope")
async def look_at_telescope() -> None:
    await player.say("It isn't pointing at the sea. I wonder what it is pointing at.")


@on.use("telescope")
async def peep() -> None:
    if not Story.tea_served:
        await keeper.say("Leave that! It's for shipping.")
        await player.say("Eyes like a gannet. I'd need to give her something else to attend to.")
        return
    game.hint(
        "The ferryman will not come up without proof that he is wanted.",
        "The keeper is busy with her tea.",
        "Look through the telescope.",
    )
    await player.reach("eyepiece")
    scene.shot("telescope")
    await game.wait(1)
    await player.say("A red door with a porthole. That's the ferryman's house.")
    await player.say("And the telescope has rusted in place. Somebody ought to tell him.")
    Story.knows_secret = True
    scene.shot(None)


# The machinery


@on.look("sling")
@on.use("sling")
async def look_at_sling() -> None:
    if Story.weight_hung:
        await player.say("The only lighthouse in the world that runs on currants.")
    else:
        await player.say(
            "The pan for the weight. It wants something small, round and absurdly heavy."
        )


@on.use("sling", item="cake")
@on.use("clockwork", item="cake")
async def hang_cake() -> None:
    game.hint(
        "The clockwork needs a weight of forty pounds.",
        "Wren is carrying exactly that.",
        "Put the cake in the weight pan.",
    )
    await player.reach("pan")
    game.inventory.remove("cake")
    scene.show("weight")
    await game.together(scene.play("dish", "sunk"), scene.play("weight", "sunk"))
    game.sound("sounds/clunk.ogg", at="pan")
    game.shake(0.3, strength=0.6)
    Story.weight_hung = True
    await player.say("Forty pounds exactly.")
    await keeper.say("That scale has always been spiteful.")
    if Story.reunited:
        await wind()


@on.use("sling", item="*")
async def too_light() -> None:
    await player.say("Nowhere near forty pounds.")


@on.look("clockwork")
async def look_at_clockwork() -> None:
    await player.say(
        "The weight turns the cogs, and the cogs turn the lens. The plate says forty pounds."
    )


@on.use("clockwork")
async def try_winding() -> None:
    if Story.reunited:
        await ferryman.say("That's my job. I've only just got it.")
        return
    await player.reach("crank_grip")
    await player.say("I can hang off the handle with both feet up. This needs a ferryman.")


@on.look("lens")
@on.use("lens")
async def look_at_lens() -> None:
    await player.say(
        "A thousand prisms and one cold wick. It's the most beautiful thing I ever saw."
    )


@on.use("lens", item="candle")
@on.use("lens", item="storm_jar")
async def unlit_candle() -> None:
    await player.say("Two things that aren't lit. It's a start.")


async def kindle() -> None:
    """Wren puts the lantern to the wick as any lamplighter would, on the end of a pole."""
    scene.shot("close")
    await player.walk("pilot")
    await draw_boathook()
    await player.play("hang_lantern", until="hung")
    hold_left(None)
    hold("pole_with_lantern")
    await game.wait(1)
    await player.face("burner")
    await player.play("kindle", until="ready")
    scene.shot("on_wick")
    # The frame's edge would cut him in two.
    ferryman.remove()
    hold(None)
    player.carry("lantern_on_hook", joint="handslot.L")
    await game.wait(1.2)
    game.sound("sounds/match.ogg", at="burner")
    actor("spark").place("wick_tip")
    await game.wait(1.3)
    game.sound("sounds/whoosh.ogg", at="burner")
    game.cross_fade(0.4)
    scene.show("wick")
    actor("blaze").place("burner")
    player.express("glad")
    await game.wait(1.1)
    scene.shot("close")
    ferryman.place("winder")
    actor("spark").remove()
    hold_left(None)
    hold("pole_with_lantern")
    scene.set("bullseyes", "turning")
    await game.wait(0.8)


@on.use("lens", item="flame")
async def light_the_lamp() -> None:
    if not (Story.weight_hung and Story.reunited):
        await keeper.say(
            "Not until the clockwork's going! A light that stands still means Puffin Head."
        )
        await keeper.say("They'd all turn left, into my cabbages.")
        return
    game.hint(
        "Everything is ready, and the mail boat is coming.",
        "Wren has carried it up a hundred and twelve steps.",
        "Use the storm lantern on the great lamp.",
    )
    await kindle()
    Story.great_lamp_lit = True
    await player.face("audience")
    await player.say("One hundred and one.")
    await game.wait(1.5)
    await game.video("videos/beacon.ogv")
    game.inventory.remove("flame")
    hold(None)
    player.pose(None)
    game.inventory.discard("boathook")
    keeper.place("keeper", scene="gallery")
    ferryman.place("ferryman", scene="gallery")
    await game.go("gallery", "start")


# The rest of the lamp room


@on.look("logbook")
async def look_at_logbook() -> None:
    await player.say("It's open at this week. That's nearly an invitation.")


@on.use("logbook")
async def read_logbook() -> None:
    await player.reach("page")
    if Story.read_log:
        await player.say("Ferry, ferry, ferry. And she saw his new hat. What with, I wonder?")
    else:
        await player.say("The log. Thirty years of weather, I expect.")
    Story.read_log = True
    game.sound("sounds/rustle.ogg")
    logbook.read()


@on.look("town")
async def look_at_town() -> None:
    await player.say("I can see my whole evening from here.")
