"""The balcony: nothing is left to do but go home."""

from footlight import actor, game, on, player, scene
from progress import Story
from roll import roll_credits


@on.enter()
async def admire() -> None:
    actor("keeper").carry("mug", joint="hand.R")
    await game.together(actor("keeper").sit("her_seat"), actor("ferryman").sit("his_seat"))
    actor("keeper").pose("teatime")
    scene.set("steamer", "home")
    await game.cutscene("ALIGHT")
    await player.walk("rail", run=True)
    await game.video("videos/steamer.ogv")
    player.express("glad")
    await game.cutscene("ONE_EXTRA")
    player.express(None)
    Story.has_waved = True
    game.achieve("hundred_and_one")


@on.look("ferryman")
async def look_at_ferryman() -> None:
    await player.say("There's a smile in there. The beard has changed shape.")


@on.talk("ferryman")
@on.use("town")
async def go_home() -> None:
    if (
        await game.choose(
            home="About that last ferry home.", stay="I'll look at the view a bit longer."
        )
        == "stay"
    ):
        return
    game.hint(
        "The light is lit, and Mum will be ashore soon.",
        "There is still a ferry to catch.",
        "Ask the ferryman about going home.",
    )
    Story.going_home = True
    await player.say("About that last ferry home.")
    await actor("ferryman").say("Ah. The tide's wrong. It'll be wrong for about two cups.")
    await player.say("Two cups, then. I have a mother to meet, and something to write down.")
    await game.cutscene("HOMEWARD")
    await roll_credits()
    game.end("lit")


@on.look("keeper")
async def look_at_keeper() -> None:
    await player.say("She's the second brightest thing up here, and it's close.")


@on.talk("keeper")
async def talk_to_keeper() -> None:
    await actor("keeper").say(
        "You have a steady hand. Come on Sundays, and I'll let you polish a prism."
    )
    await player.say("I'll bring matches.")


@on.look("lamp")
async def look_at_lamp() -> None:
    await player.say("Twenty miles of light, out of a jam jar.")


@on.look("tray")
async def look_at_tray() -> None:
    await player.say("Two mugs, and both of them wet.")


@on.look("mail_boat")
async def look_at_mail_boat() -> None:
    await player.say("She's still waving. I think she's started the count again.")


@on.look("town")
async def look_at_town() -> None:
    await player.say("A hundred lamps, all present. Even number forty.")
