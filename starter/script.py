from footlight import on, player


@on.look("chest")
async def look_at_chest() -> None:
    await player.say("A chest, as yet unpainted.")
