from footlight import Dialog, Variables, actor, first_time, game, on

keeper = actor("keeper")
chat = Dialog("keeper")


class Story(Variables):
    drink: str = ""
    die: int = 0


@on.talk("keeper")
async def talk() -> None:
    await keeper.say("A visitor!" if first_time() else "You again.")
    chat.open()


@chat.option("Who are you?", once=True)
async def who() -> None:
    await keeper.say("I keep the light.")


ship = chat.topic("ship", "About the ship...")
crew = ship.topic("crew", "And her crew?")


@ship.option("Where is she bound?", once=True)
async def bound() -> None:
    await keeper.say("North.")


@ship.option("Enough about the ship.", silent=True, when=lambda: not ship.was_chosen("bound"))
async def enough() -> None:
    ship.back()


@crew.option("How many?", once=True)
async def count() -> None:
    await keeper.say("Nine.")


@chat.option("May I have a drink?", once=True, when=lambda: chat.was_chosen("who"))
async def drink() -> None:
    Story.die = game.random.randint(1, 6)
    await keeper.say("Tea or rum?")
    Story.drink = await game.choose(tea="Tea, please.", rum="Rum.")
    await keeper.say(f"One {Story.drink}.")


@chat.option("Goodbye.", ends=True, when=lambda: not Story.drink)
async def goodbye() -> None:
    await keeper.say("Mind the step.")
