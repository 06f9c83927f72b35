"""The lock on the cottage door: three wheels and a riddle, drawn on the garden's close-up."""

from footlight import Screen, game, scene, ui

SIGNS = ("bell", "fish", "moon", "star")
COMBINATION = {"top_wheel": "star", "middle_wheel": "fish", "bottom_wheel": "moon"}

garden = scene("garden")
wheels = Screen("wheels", scene="garden", shot="lock", at=(854, 165, 216, 751))
plaque = Screen("plaque", scene="garden", shot="lock", at=(180, 390, 430, 300))


def is_set() -> bool:
    return all(garden.state(wheel) == sign for wheel, sign in COMBINATION.items())


def spring_back() -> None:
    for wheel in COMBINATION:
        garden.set(wheel, SIGNS[0])


def hint() -> None:
    game.hint(
        "The lock wants three signs, and the plaque says whose they are.",
        "What goes by twice a day? The ferry. Think of its sail.",
        "From the top: star, fish, moon. Then pull the ring.",
    )


@wheels.action
async def turn(wheel: str) -> None:
    hint()
    game.sound("sounds/click.ogg")
    garden.set(wheel, SIGNS[(SIGNS.index(str(garden.state(wheel))) + 1) % len(SIGNS)])


def face(sign: str | None) -> ui.Widget:
    if sign == "bell":
        return ui.image("interface/bell.png", label="Bell")
    if sign == "fish":
        return ui.image("interface/fish.png", label="Fish")
    if sign == "moon":
        return ui.image("interface/moon.png", label="Moon")
    return ui.image("interface/star.png", label="Star")


@wheels.view
def three_wheels() -> ui.Widget:
    buttons = [
        ui.button(face(garden.state(wheel)), turn, wheel, id=wheel, style="wheel")
        for wheel in COMBINATION
    ]
    return ui.column(*buttons, justify="between", width="100%", height="100%")


@plaque.view
def riddle() -> ui.Widget:
    words = ui.text("What goes by twice a day, and never stops for tea?", style="riddle")
    return ui.column(words, justify="center", width="100%", height="100%")
