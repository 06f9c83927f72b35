from footlight import Variables, game, on, player, scene


class Seen(Variables):
    road: bool = False
    span: bool = False


@on.step("road")
async def road() -> None:
    Seen.road = True


@on.step("span")
async def span() -> None:
    Seen.span = True


@on.use("gate")
async def gate() -> None:
    await scene.play("gate", "open")


@on.use("wheel")
async def wheel() -> None:
    game.sound("planks.wav", at="wheel")
    await scene.play("wheel", "turned")
    scene.show("ladder")


@on.use("lift")
async def lift() -> None:
    if scene.state("wheel") == "still":
        await player.say("No power.")
        return
    await scene.play("lift", "down")
    await player.walk("cage")
    await scene.play("lift", "up")


@on.use("bell")
async def bell() -> None:
    if not Seen.road:
        await player.say("I have yet to see what is under that deck.")
        return
    await player.glide("cloud", "nest", seconds=2, clip="Climb")
    await game.go("garden")
