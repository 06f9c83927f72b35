from footlight import Variables, game, on, player
from footlight.kit import Contact, Phone


class Story(Variables):
    has_number: bool = False


async def aunt() -> None:
    Story.has_number = True
    await player.say("She says to ring the locksmith.")


async def locksmith() -> None:
    if await game.ask("Which street?", answers=("Mill Lane",)):
        game.end("out")
    else:
        await player.say("He has never heard of it.")


phone = Phone(
    "phone",
    Contact("Aunt Meg", aunt),
    Contact("The locksmith", locksmith, when=lambda: Story.has_number),
)


@on.use("crate")
async def search() -> None:
    game.inventory.add("phone")


@on.use("phone")
async def dial() -> None:
    phone.open()
