from footlight import Variables, game, on, player, scene
from footlight.kit import Destination, Shortcuts, TravelMap


class Story(Variables):
    knows_mill: bool = False


town = TravelMap(
    "map",
    Destination("The yard", "yard", (25, 65), "start"),
    Destination("The market", "market", (55, 30), "west"),
    Destination("The old mill", "mill", (78, 70), "west", when=lambda: Story.knows_mill),
    picture="interface/map.png",
)
Shortcuts("shortcuts", town)


@on.look("crate")
async def read_crate() -> None:
    if scene.name == "market":
        Story.knows_mill = True
        await player.say("Flour, from the old mill.")


@on.use("lever")
async def pull() -> None:
    if scene.name == "mill":
        game.end("milled")
