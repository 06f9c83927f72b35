"""The lamp room: the light needs a weight, an arm to wind it and a flame, and the flame comes
last.
"""

from footlight import Dialog, actor, game, on, player, routine, scene
from story import Story

chat = Dialog("keeper")


@on.enter()
async def arrive() -> None:
    if not Story.briefed:
        Story.briefed = True
        await game.cutscene("BRIEFING")
    elif actor("ferryman").scene == "lantern" and not Story.reunited:
        Story.reunited = True
        actor("keeper").carry(None, joint="hand.R")
        actor("keeper").pose(None)
        actor("keeper").place("keeper")
        await game.cutscene("REUNION")
        if Story.weight_hung:
            await wind()
        else:
            await actor("ferryman").say("Put a weight in that pan, and I'll wind it to the moon.")


async def wind() -> None:
    await actor("ferryman").say("Stand clear. I've been saving my strength.")
    await actor("ferryman").face("clockwork")
    for _ in range(2):
        game.sound("sounds/ratchet.ogg")
        await actor("ferryman").play("heave")
        await actor("ferryman").play("heave")
    game.sound("sounds/solved.ogg")
    await actor("keeper").say("Wound to the top. Now the flame, lamplighter.")


@routine("keeper", when=lambda: not Story.tea_served)
async def fret() -> None:
    await game.wait(5)
    await actor("keeper").walk("lookout")
    await actor("keeper").face("town")
    await game.wait(4)
    await actor("keeper").walk("keeper")


@on.look("hatch")
async def look_at_hatch() -> None:
    await player.say("A hundred and twelve steps. They're shorter going down.")


@on.use("hatch")
async def go_down() -> None:
    await game.go("kitchen", "stairs")


# The keeper


@on.look("keeper")
async def look_at_keeper() -> None:
    await player.say("Five feet tall, and ships do as she says.")


@on.talk("keeper")
async def talk_to_keeper() -> None:
    await actor("keeper").say("Yes, dear?")
    chat.open()


@chat.option("Where can I find a flame?", when=lambda: "flame" not in game.inventory)
async def ask_flame() -> None:
    await actor("keeper").say("The stove, if you can wake it. There's driftwood on the shore.")
    await actor("keeper").say(
        "And you'll never get a bare candle up those stairs. Put it in something."
    )


@chat.option("What weighs forty pounds?", when=lambda: not Story.weight_hung)
async def ask_weight() -> None:
    await actor("keeper").say(
        "Nothing in this house. I keep a very light kitchen. Everyone says so."
    )


@chat.option("Why not ask the ferryman up?", when=lambda: not Story.reunited)
async def ask_ferryman() -> None:
    await actor("keeper").say("I did ask him. Thirty years ago, in June. I don't like to nag.")


@chat.option("Can I get you anything?", when=lambda: not Story.tea_served)
async def ask_needs() -> None:
    await actor("keeper").say("I've had no tea since four. It makes me watchful.")
    await actor("keeper").say("With a mug in my hand, I never notice a thing.")


@chat.option("I'll see to it.", ends=True)
async def see_to_it() -> None:
    await actor("keeper").say("Mind the ninetieth step. It isn't there.")


@on.use("keeper", item="tea")
async def serve_tea() -> None:
    await player.play("reach")
    game.inventory.remove("tea")
    Story.tea_served = True
    await actor("keeper").say(
        "Oh, you good child. I shall take this to the window and think of nothing."
    )
    await actor("keeper").walk("lookout")
    await actor("keeper").face("hatch")
    actor("keeper").carry("mug", joint="hand.R")
    actor("keeper").pose("sip")


@on.use("keeper", item="cake")
async def show_cake() -> None:
    await actor("keeper").say("That's for a visitor. It's a sponge.")


@on.use("keeper", item="flame")
async def show_flame() -> None:
    await actor("keeper").say("You carried it up. You shall put it to the wick.")


@on.use("keeper", item="concertina")
async def show_concertina() -> None:
    await actor("keeper").say(
        "I hear that on still nights. I always hope it's him, and not a cow in trouble."
    )


@on.use("keeper", item="*")
async def show_anything() -> None:
    await actor("keeper").say("Very nice, dear. Is it a light?")


@on.look("ferryman")
async def look_at_ferryman() -> None:
    await player.say("Pink as a prawn, and it wasn't the stairs.")


@on.talk("ferryman")
@on.use("ferryman", item="*")
async def talk_to_ferryman() -> None:
    await actor("ferryman").say("All of them, she said. Did you hear? All of the days.")


# The telescope


@on.look("telescope")
async def look_at_telescope() -> None:
    await player.say("It isn't pointing at the sea. I wonder what it is pointing at.")


@on.use("telescope")
async def peep() -> None:
    if not Story.tea_served:
        await actor("keeper").say("Leave that! It's for shipping.")
        await player.say("Eyes like a gannet. I'd need to give her something else to attend to.")
        return
    await player.play("reach")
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
    await player.play("heave")
    game.inventory.remove("cake")
    game.sound("sounds/clunk.ogg")
    scene.show("weight")
    Story.weight_hung = True
    await player.say("Forty pounds exactly.")
    await actor("keeper").say("That scale has always been spiteful.")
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
        await actor("ferryman").say("That's my job. I've only just got it.")
        return
    await player.play("heave")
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


@on.use("lens", item="flame")
async def light_the_lamp() -> None:
    if not (Story.weight_hung and Story.reunited):
        await actor("keeper").say(
            "Not until the clockwork's going! A light that stands still means Puffin Head."
        )
        await actor("keeper").say("They'd all turn left, into my cabbages.")
        return
    game.sound("sounds/match.ogg")
    await player.play("reach")
    game.inventory.remove("flame")
    await player.say("One hundred and one.")
    await game.video("videos/beacon.ogv")
    game.inventory.discard("boathook")
    actor("keeper").place("keeper", scene="gallery")
    actor("ferryman").place("ferryman", scene="gallery")
    await game.go("gallery", "start")


# The rest of the lamp room


@on.look("logbook")
@on.use("logbook")
async def read_logbook() -> None:
    await player.say(
        "'Monday: ferry passed. Tuesday: ferry passed. Wednesday: ferry passed, new hat.'"
    )
    await player.say("There was a hurricane that Wednesday. She doesn't mention it.")


@on.look("town")
async def look_at_town() -> None:
    await player.say("I can see my whole evening from here.")
