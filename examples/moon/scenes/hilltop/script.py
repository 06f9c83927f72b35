from footlight import first_time, game, on, player, scene


@on.enter()
async def arrive() -> None:
    if first_time():
        await player.say("Nine o'clock, and no moon.")
        await player.face("well")
        await player.say("Oh no. Not again.")


@on.look("well")
@on.use("well")
async def look_at_well() -> None:
    if scene.is_shown("shine"):
        await player.say("The moon is down there, and the rope has no bucket.")
    else:
        await player.say("Only water now. It needs a lid.")


@on.look("scarecrow")
async def look_at_scarecrow() -> None:
    if scene.is_shown("bucket"):
        await player.say("His hat holds two gallons.")
    else:
        await player.say("He is being brave about it.")


@on.use("scarecrow")
async def take_bucket() -> None:
    if not scene.is_shown("bucket"):
        await player.say("He has given enough.")
        return
    await player.say("I need your hat. It is for astronomy.")
    await player.play("reach")
    scene.hide("bucket")
    game.inventory.add("bucket")


@on.use("towel")
async def take_towel() -> None:
    await player.play("reach")
    scene.hide("towel")
    game.inventory.add("towel")


@on.use("well", item="bucket")
async def fish() -> None:
    game.inventory.remove("bucket")
    await player.play("heave")
    game.cross_fade()
    scene.hide("shine")
    game.inventory.add("wet_moon")
    await player.say("Got it. It is smaller than it looks.")


@on.look("sky")
@on.use("sky")
async def look_at_sky() -> None:
    await player.say("The stars have left a gap for it.")


@on.use("sky", item="wet_moon")
async def throw_it_wet() -> None:
    await player.say("Not while it is wet. It would rain for a month.")


@on.use("sky", item="moon")
async def throw() -> None:
    await player.play("heave")
    game.inventory.remove("moon")
    game.cross_fade(2)
    scene.show("moon")
    await game.wait(2)
    await player.say("And stay there.")
    game.end("moonrise")
