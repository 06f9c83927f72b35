"""The garden: a lock whose answer is on the ferry's sail, and a jar that a marrow is using."""

import lock
from acting import gain, go_through_door, hold, hold_left, put_away
from footlight import first_time, game, on, player, scene
from progress import Story


@on.enter()
async def arrive() -> None:
    if first_time("garden"):
        game.start_cutscene("THINK_GARDEN")


@on.leave()
async def wheels_spring_back() -> None:
    lock.spring_back()


@on.look("gate")
async def look_at_gate() -> None:
    await player.say("Back down to the landing.")


@on.use("gate")
async def descend() -> None:
    await game.go("landing", "steps")


# The speaking tube


@on.look("tube")
async def look_at_tube() -> None:
    await player.say("A speaking tube. It goes all the way up to the lamp room.")


@on.use("tube")
async def call_keeper() -> None:
    await player.reach("mouthpiece")
    game.sound("sounds/whistle.ogg", at="tube")
    if Story.reunited:
        await game.cutscene("TUBE_TWO")
    elif Story.door_open:
        await game.cutscene("TUBE_BUSY")
    elif first_time("tube"):
        await game.cutscene("TUBE_HELLO")
    else:
        await game.cutscene("TUBE_LOCK")


@on.use("tube", item="tea")
async def pour_tea_up() -> None:
    await player.say("Tea only goes one way in a pipe.")


@on.use("tube", item="concertina")
async def serenade() -> None:
    await player.say("She's had a hard enough night.")


# The door and its lock


@on.look("door")
async def look_at_door() -> None:
    await player.say("A lock with three picture wheels. On an island. With a drawbridge.")


@on.use("door")
async def try_door() -> None:
    if Story.door_open:
        await go_through_door("kitchen", "door")
    else:
        lock.hint()
        scene.shot("lock")


@on.use("door", item="boathook")
async def force_door() -> None:
    await player.say("I'm a public servant. We knock, or we guess.")


@on.look("motto")
async def read_motto() -> None:
    await player.say(
        "'What goes by twice a day, and never stops for tea.' It's been underlined with feeling."
    )


@on.look("latch")
async def look_at_latch() -> None:
    await player.say("Set the wheels, then pull.")


@on.use("latch")
async def pull_latch() -> None:
    await scene.play("ring", "pulled")
    game.sound("sounds/clunk.ogg")
    if not lock.is_set():
        await game.wait(0.25)
        await scene.play("ring", "hanging")
        await player.say("It won't budge. Wrong three.")
        return
    lock.hint()
    Story.door_open = True
    game.sound("sounds/solved.ogg")
    await player.say("Her combination is his sail. Oh, dear.")
    scene.shot(None)
    scene.set("ring", "hanging")
    await go_through_door("kitchen", "door")
    game.start_cutscene("THINK_KITCHEN")


# Nelson


@on.look("marrow")
async def look_at_marrow() -> None:
    if Story.got_jar:
        await player.say("The best-dressed vegetable on this coast.")
    else:
        await player.say("A baby marrow called Nelson, under a good windproof jar.")


@on.use("marrow")
async def lift_jar() -> None:
    if Story.got_jar:
        await player.say("Hush. He's just dropped off.")
        return
    await player.reach("nelson")
    game.sound("sounds/whistle.ogg", at="tube")
    await game.cutscene("TUBE_NELSON")


@on.use("marrow", item="cosy")
async def tuck_in_nelson() -> None:
    game.hint(
        "A candle needs glass round it, and the marrow has the only jar.",
        "He may give it up for something warm to wear.",
        "Use the tea cosy on the marrow.",
    )
    game.inventory.remove("cosy")
    hold("cosy")
    await player.play("swap", until="gripped")
    scene.hide("cloche")
    hold_left("cloche")
    await game.wait(1.45)
    scene.set("cloche", "cosy")
    scene.show("cloche")
    hold(None)
    Story.got_jar = True
    game.achieve("nelson")
    gain("jar")
    player.pose("show_left")
    await game.wait(0.85)
    await player.say("A hat for you, and a jar for me. Goodnight, Admiral.")
    await put_away("stow_left")


@on.use("marrow", item="tea")
async def water_nelson() -> None:
    await player.say("He's too young for tea.")


# The rest of the garden


@on.look("bench")
async def look_at_bench() -> None:
    await player.say("A bench for two. It's only worn at one end.")


@on.use("bench")
async def rest() -> None:
    await player.sit("seat")
    await player.say("Ten seconds. Lamplighters are allowed ten seconds.")
    await player.stand()


@on.look("washing")
async def look_at_washing() -> None:
    await player.say("A striped jumper, far too big for her. I've seen its twin somewhere.")


@on.use("washing")
@on.use("washing", item="boathook")
async def take_washing() -> None:
    await player.walk("bench")
    await player.face("washing")
    await player.say("Sopping wet. It wouldn't keep anything warm.")


@on.look("cabbages")
async def look_at_cabbages() -> None:
    await player.say("None of these has a name. You can tell they know.")


@on.use("cabbages")
async def pick_cabbage() -> None:
    await player.say("Two pounds each, at best. And they've suffered enough.")


@on.look("scarecrow")
async def look_at_scarecrow() -> None:
    await player.say("He scares crows. Nobody said anything about gulls.")


@on.use("scarecrow")
async def take_hat() -> None:
    await player.say("His hat's oilskin, and nailed on. No warmth in it at all.")


@on.look("hive")
async def look_at_hive() -> None:
    await player.say("The day shift, asleep.")


@on.use("hive")
@on.use("hive", item="*")
async def disturb_hive() -> None:
    await player.say("Ten thousand reasons not to.")


@on.look("lighthouse")
async def look_at_lighthouse() -> None:
    await player.say("No door. The way up must be through the cottage.")
