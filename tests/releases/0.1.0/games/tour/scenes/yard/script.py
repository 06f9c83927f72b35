from footlight import game, on, scene
from story import Story


@on.step("mat")
async def step_on() -> None:
    Story.trail += "on "


@on.step_off("mat")
async def step_off() -> None:
    Story.trail += "off "
    scene.shot("main")


@on.use("gate")
async def go_out() -> None:
    await game.begin_chapter("night")


@on.leave()
async def leave() -> None:
    Story.trail += "left "
