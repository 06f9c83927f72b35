"""The quay: the ferryman will not sail until the lamp is filled and lit."""

from acting import hand_to_wren, hold, show_off
from footlight import actor, command, game, on, player, scene
from progress import Story

ferryman = actor("ferryman")


@on.enter()
async def arrive() -> None:
    player.express("glad")
    await game.cutscene("OPENING")
    player.express(None)
    player.place("parley")
    game.cross_fade(0.6)


# The ferryman


@on.look("ferryman")
async def look_at_ferryman() -> None:
    await player.say("A beard, with a ferryman somewhere behind it.")


@on.talk("ferryman")
async def talk_to_ferryman() -> None:
    scene.shot("pier")
    if not Story.lamp_lit:
        await game.yarn("Quay")
        scene.shot("main")
        ferryman.place("ferryman")
        return
    game.hint(
        "A hundred lamps. Time to go.",
        "The ferry sails when the quay lamp is lit.",
        "Talk to the ferryman.",
    )
    ferryman.express("glad")
    await ferryman.say("Now that's a light a man can come home to.")
    await player.say("One hundred. May we go?")
    await player.walk("parley")
    game.music(None)
    game.cross_fade(0.8)
    scene.hide("beacon")
    await game.wait(1.4)
    ferryman.express("worried")
    player.express("worried")
    await ferryman.walk("lookout")
    await game.cutscene("DARK")
    player.express("stern")
    await game.cutscene("RULE_BOOK")
    await board()
    await cross()
    await game.begin_chapter("rock")


async def board() -> None:
    scene.shot("pier")
    player.express(None)
    ferryman.express(None)
    game.sound("sounds/bell.ogg", at="bell")
    await ferryman.say("All aboard! That's you.")
    await player.walk("brink")
    for sailor, seat in (player, "thwart"), (ferryman, "helm"):
        await sailor.glide("gunwale", seat, seconds=1.1, clip="hop")
        game.sound("sounds/wood_1.ogg", at=seat)
        sailor.pose("seated")
    await game.wait(1.2)


async def cross() -> None:
    await game.fade_out(0.5)
    ferryman.place("helm", scene="crossing")
    ferryman.pose("steer")
    await game.go("crossing", "start")
    scene("crossing").set("wake", "across")
    scene("crossing").set("ferry", "across")
    await game.fade_in(0.5)
    await game.wait(1.5)
    await player.say("This boat is the Unsinkable Three. What happened to One and Two?")
    await ferryman.say("We don't discuss it afloat.")
    await game.wait(2)
    await game.cutscene("CROSSING")
    await game.fade_out(0.5)
    player.pose(None)
    ferryman.pose(None)
    ferryman.place("ferryman", scene="landing")


def hint_at_matches() -> None:
    game.hint(
        "The lamp needs a match, and Wren has used all of hers.",
        "A man with a pipe usually has some.",
        "Ask the ferryman when he sails, and then for a light.",
    )


@command
def hint_at_leaving() -> None:
    game.hint(
        "The ferry sails when the quay lamp is lit.",
        "The ferryman has done all that he can.",
        "Take leave of him, and see to the lamp.",
    )


@command
def learn_rule() -> None:
    hint_at_matches()
    Story.knows_rule = True


@command
async def give_matches() -> None:
    hint_at_matches()
    await hand_to_wren("matches")
    Story.got_matches = True


@on.use("ferryman", item="oil")
async def offer_oil() -> None:
    await ferryman.say("Not for me, thanks. It's the lamp that's thirsty.")


@on.use("ferryman", item="matches")
async def return_matches() -> None:
    await ferryman.say("Keep them. I've a beard to think of.")


# The lamp


@on.look("can")
async def look_at_can() -> None:
    await player.say("An oil can, having a sit-down.")


@on.use("can")
async def take_can() -> None:
    game.hint(
        "The lamp is dry.",
        "There is oil by the boathouse.",
        "Pick up the red can from the bench.",
    )
    await player.reach("can_handle")
    scene.hide("can")
    await show_off("oil", "Half full. I'm an optimist; it goes with the job.")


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


async def climb_to_wick() -> None:
    await player.glide("rung", seconds=1.2, clip="climb")
    await player.play("tend", until="touch")


async def climb_down() -> None:
    await player.glide("ladder_foot", seconds=1, clip="climb")
    await player.walk("start")
    await player.face("audience")


@on.use("lamp", item="oil")
async def fill_lamp() -> None:
    game.hint(
        "The lamp is dry.",
        "Wren has just the thing in her bag.",
        "Use the oil can on the lamp.",
    )
    game.inventory.remove("oil")
    scene.shot("pier")
    await player.glide("top_rung", seconds=1.4, clip="climb")
    hold("oil")
    await player.play("fill", until="tipped")
    hold("oil_pouring")
    game.sound("sounds/pour.ogg", at="wick")
    await game.wait(1.5)
    hold("oil")
    await game.wait(0.45)
    hold(None)
    scene.shot("main")
    Story.lamp_filled = True
    await climb_down()
    await player.say("Every last drop, and most of them in the lamp.")


@on.use("lamp", item="matches")
async def light_lamp() -> None:
    if not Story.lamp_filled:
        await player.say("A dry wick would only sulk. It needs oil.")
        return
    game.hint(
        "The lamp is full, and only needs lighting.",
        "The ferryman's matches will do.",
        "Use the matches on the lamp.",
    )
    await climb_to_wick()
    await game.video("videos/lamp.ogv")
    game.inventory.remove("matches")
    Story.lamp_lit = True
    scene.show("lamp_glow")
    game.achieve("hundred")
    await climb_down()
    await player.say("That took the whole box.")
    player.express("glad")
    await player.say("There. You can get on with it now, night.")
    player.express(None)


# The rest of the quay


@on.look("door")
async def look_at_door() -> None:
    await player.say("A porthole in a front door. He takes his work home.")


@on.use("door")
async def try_door() -> None:
    await player.reach("door_ring")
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
    await player.reach("cat_back")
    await player.say("One ear moved. I believe I've been thanked.")


@on.look("bell")
async def look_at_bell() -> None:
    await player.say("You ring it to summon the ferryman from all the way over there.")


@on.use("bell")
async def ring_bell() -> None:
    await player.reach("bell_rope")
    game.sound("sounds/bell.ogg", at="bell")
    await ferryman.say("I am standing right here.")


@on.look("boat")
async def look_at_boat() -> None:
    await player.say("The Unsinkable Three.")


@on.use("boat")
async def board_boat() -> None:
    if Story.lamp_lit:
        await ferryman.say("It's manners to have a word with the captain first.")
    else:
        learn_rule()
        await ferryman.say("Sit in her all you like. She's not moving until that lamp's lit.")


@on.look("gull")
async def look_at_gull() -> None:
    await player.say("He's been planning the herring job for weeks.")


@on.look("lighthouse")
async def look_at_lighthouse() -> None:
    await player.say("One lamp, and they give you a house with it.")
