from footlight import game, on, player
from footlight.kit import Document, Papers, Shortcuts

letter = Document(
    "letter",
    "A letter",
    "Dear Ann,\n\nI have gone to town, and shut the gate behind me. Do **not** climb it.",
    "The lever opens it, if you pull it *twice*.\n\nYour aunt",
)
bill = Document("bill", "A bill", "One gate, oiled: 3 shillings.")
papers = Papers("papers", letter, bill)
Shortcuts("shortcuts", papers)


@on.use("crate")
async def search_crate() -> None:
    letter.read()


@on.use("chest")
async def search_chest() -> None:
    bill.read()


@on.use("lever")
async def pull() -> None:
    if letter.is_found:
        game.end("out")
    else:
        await player.say("I do not know how it works.")
