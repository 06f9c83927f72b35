"""The closing credits. They are written on the sky above the balcony, and roll as the camera
comes down.
"""

from footlight import Screen, game, ui

sky = Screen("sky", scene="gallery", shot="credits", at=(160, 300, 1600, 1900))


async def roll_credits() -> None:
    game.cross_fade(1.2)
    await game.cutscene("CREDITS")
    game.cross_fade(0.6)


@sky.view
def names() -> ui.Widget:
    return ui.column(
        ui.text("The Lamplighter's Ferry", style="roll_title"),
        ui.text("Story, pictures and music", style="roll_heading"),
        ui.text("Written by a language model, as Footlight's sample game.", style="roll"),
        ui.text("Modelled by scripts and rendered in Blender.", style="roll"),
        ui.text("Voices", style="roll_heading"),
        ui.text("All the voices are synthetic, made with Piper.", style="roll"),
        ui.text("Wren: ljspeech. Barnaby: john. Maud: cori.", style="roll"),
        ui.text("French", style="roll_heading"),
        ui.text("The translation is a language model's.", style="roll"),
        ui.text("Lettering", style="roll_heading"),
        ui.text("Alegreya, Fraunces and Kalam, under the SIL Open Font License.", style="roll"),
        ui.text("Thank you for playing.", style="roll_last"),
        align="center",
        gap=8,
        width="100%",
    )
