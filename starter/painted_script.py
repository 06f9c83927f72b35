from footlight import first_time, on, player


@on.enter()
async def arrive() -> None:
    if first_time():
        await player.say("So this is where the picture leads.")
