"""The quay: the ferryman will not sail until the lamp is filled and lit."""

from footlight import Dialog, actor, game, on, player, scene
from story import Story, gain

chat = Dialog("ferryman")


@on.enter()
async def arrive() -> None:
    await player.say("Ninety-nine lamps lit. Now for the last ferry home.")


# The ferryman


@on.look("ferryman")
async def look_at_ferryman() -> None:
    await player.say("A beard, with a ferryman somewhere behind it.")


@on.talk("ferryman")
async def talk_to_ferryman() -> None:
    if not Story.lamp_lit:
        await actor("ferryman").say("Evening, lamplighter.")
        chat.open()
        return
    await actor("ferryman").say("Now that's a light a man can come home to.")
    await player.say("One hundred. May we go?")
    game.music(None)
    scene.hide("beacon")
    await game.wait(1.2)
    await game.cutscene("DARK")
    game.sound("sounds/bell.ogg")
    await actor("ferryman").say("All aboard! That's you.")
    game.music("sounds/nocturne.ogg")
    await game.cutscene("CROSSING")
    await game.begin_chapter("rock")


@chat.option("When does the ferry sail?", once=True)
async def ask_sailing() -> None:
    await actor("ferryman").say("When the quay lamp's lit, and not before.")
    await actor("ferryman").say("I went without it once. Spent the night moored to a cow.")
    Story.knows_rule = True


@chat.option("Have you got a light?", when=lambda: Story.knows_rule and not Story.got_matches)
async def ask_matches() -> None:
    await actor("ferryman").say("A lamplighter with no matches?")
    await player.say("I had ninety-nine.")
    await actor("ferryman").play("reach")
    gain("matches")
    Story.got_matches = True
    await actor("ferryman").say("Take mine. The pipe's only for pointing with.")


@chat.option(
    "Where do you keep the oil?",
    when=lambda: Story.knows_rule and not Story.lamp_filled and "oil" not in game.inventory,
)
async def ask_oil() -> None:
    await actor("ferryman").say(
        "Up the ramp, on the bench. It is not a teapot. Learn from my mistake."
    )


@chat.option("Is that your cat?", once=True)
async def ask_cat() -> None:
    await actor("ferryman").say("That's the harbourmaster. I just work here.")


@chat.option("I'll be back.", ends=True)
async def goodbye() -> None:
    await actor("ferryman").say("So will the tide.")


@on.use("ferryman", item="oil")
async def offer_oil() -> None:
    await actor("ferryman").say("Not for me, thanks. It's the lamp that's thirsty.")


@on.use("ferryman", item="matches")
async def return_matches() -> None:
    await actor("ferryman").say("Keep them. I've a beard to think of.")


# The lamp


@on.look("can")
async def look_at_can() -> None:
    await player.say("An oil can, having a sit-down.")


@on.use("can")
async def take_can() -> None:
    await player.play("reach")
    scene.hide("can")
    gain("oil")
    await player.say("Half full. I'm an optimist; it goes with the job.")


@on.look("lamp")
async def look_at_lamp() -> None:
    if Story.lamp_lit:
        await player.say("Some of my best work.")
    elif Story.lamp_filled:
        await player.say("Full of oil and promise.")
    else:
        await player.say("Lamp one hundred. As dry as a ship's biscuit.")


@on.use("lamp")
async def try_lamp() -> None:
    if Story.lamp_lit:
        await player.say("First rule of the trade: once it's lit, stop helping.")
    elif Story.lamp_filled:
        await player.say("It needs a match. Glaring at it has never worked.")
    else:
        await player.say("Oil first, then a match. I did go to school for this.")


@on.use("lamp", item="oil")
async def fill_lamp() -> None:
    await player.play("reach")
    game.inventory.remove("oil")
    Story.lamp_filled = True
    await player.say("Every last drop, and most of them in the lamp.")


@on.use("lamp", item="matches")
async def light_lamp() -> None:
    if not Story.lamp_filled:
        await player.say("A dry wick would only sulk. It needs oil.")
        return
    game.sound("sounds/match.ogg")
    await player.play("reach")
    await game.video("videos/lamp.ogv")
    game.inventory.remove("matches")
    Story.lamp_lit = True
    scene.show("lamp_glow")
    await player.say("That took the whole box.")
    await player.say("There. You can get on with it now, night.")


# The rest of the quay


@on.look("door")
async def look_at_door() -> None:
    await player.say("A porthole in a front door. He takes his work home.")


@on.use("door")
async def try_door() -> None:
    await player.play("reach")
    await player.say("Locked, or painted shut. It's had a lot of coats.")


@on.look("window")
async def look_at_window() -> None:
    await player.say("Lit by an amateur. Annoyingly, it's quite good.")


@on.look("barrel")
async def look_at_barrel() -> None:
    await player.say("Two hundred herring, and one who didn't book.")


@on.use("barrel")
async def try_barrel() -> None:
    await player.say("Oily, yes. Oil, no.")


@on.look("crates")
async def look_at_crates() -> None:
    await player.say("Marked 'Urgent'. It can't be shipped until the cat gets up.")


@on.look("cat")
async def look_at_cat() -> None:
    await player.say("Asleep beside a free fish. That's what I call wealth.")


@on.use("cat")
async def stroke_cat() -> None:
    await player.play("reach")
    await player.say("One ear moved. I believe I've been thanked.")


@on.look("bell")
async def look_at_bell() -> None:
    await player.say("You ring it to summon the ferryman from all the way over there.")


@on.use("bell")
async def ring_bell() -> None:
    await player.play("reach")
    game.sound("sounds/bell.ogg")
    await actor("ferryman").say("I am standing right here.")


@on.look("boat")
async def look_at_boat() -> None:
    await player.say("The Unsinkable Three.")


@on.use("boat")
async def board_boat() -> None:
    if Story.lamp_lit:
        await actor("ferryman").say("It's manners to have a word with the captain first.")
    else:
        Story.knows_rule = True
        await actor("ferryman").say(
            "Sit in her all you like. She's not moving until that lamp's lit."
        )


@on.look("gull")
async def look_at_gull() -> None:
    await player.say("He's been planning the herring job for weeks.")


@on.look("lighthouse")
async def look_at_lighthouse() -> None:
    await player.say("One lamp, and they give you a house with it.")
