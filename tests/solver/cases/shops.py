"""Money with no bound: a job that can be repeated, and things to spend its wage on."""

from .case import Case, door, story, times, use

PRICES = 'PRICES = {"oar": 12, "sail": 20, "hat": 7, "bun": 3}'
JOB = use("job", "Story.coins += 4", 'await player.say("I have {n} coins.", n=Story.coins)')
STALL = use(
    "stall",
    """
    ware = await game.choose(*PRICES)
    if ware in game.inventory:
        await player.say("I have one.")
    elif Story.coins < PRICES[ware]:
        await player.say("Too dear.")
    else:
        Story.coins -= PRICES[ware]
        game.inventory.add(ware)
    """,
)
EAT_BUN = use("bun", 'game.inventory.remove("bun")')
CAN_SAIL = '"oar" in game.inventory and "sail" in game.inventory'
BUY_BOTH = "use stall; choose oar; use stall; choose sail"
EARN_AND_BUY = f"{times(8, 'use job')}; {BUY_BOTH}"
BEGGAR = use(
    "stranger",
    """
    if Story.coins < 3:
        Story.knows_way = True
    else:
        await player.say("He does not talk to the rich.")
    """,
)


def buy_back(price):
    body = f"""
        Story.coins += {price}
        game.inventory.remove(game.item)
        """
    return use("stall", body, item="*")


def shop(name, verdict, *handlers, lock=CAN_SAIL, play=EARN_AND_BUY, coins=0, **variables):
    parts = [story(coins=coins, **variables), PRICES, *handlers, door(lock)]
    hotspots, items = "job stall stranger door", "oar sail hat bun"
    return Case(f"shop-{name}", verdict, hotspots, parts, f"{play}; use door", items=items)


CASES = [
    shop("once-only", "proven", JOB, STALL),
    shop("eaten-and-bought-again", "proven", JOB, STALL, EAT_BUN),
    shop("selling", "proven", JOB, STALL, buy_back("PRICES[game.item] // 2")),
    shop(
        "dialog",
        "proven",
        JOB,
        """
        trade = Dialog("trade")

        def pay(price):
            if Story.coins >= price:
                Story.coins = Story.coins - price
                return True
            return False

        @trade.option("An oar.", once=True, when=lambda: Story.coins >= 12)
        async def oar():
            Story.coins -= 12
            game.inventory.add("oar")

        @trade.option("A sail.")
        async def sail():
            if pay(20):
                game.inventory.add("sail")

        @trade.option("Good day.", ends=True)
        async def leave():
            pass
        """,
        use("stall", "trade.open()"),
        play=f"{times(8, 'use job')}; use stall; choose oar; choose sail; choose leave",
    ),
    shop(
        "random-wage",
        "proven",
        use("job", "Story.coins += game.random.randint(4, 6)"),
        STALL,
    ),
    shop(
        "fare-of-200",
        "proven",
        JOB,
        STALL,
        EAT_BUN,
        lock="Story.coins >= 200",
        play=times(50, "use job"),
    ),
    shop("robbed", "proven", JOB, STALL, use("stranger", "Story.coins = 0")),
    shop("job-lost", "dead_ends", JOB, STALL, use("stranger", 'scene.hide("job")')),
    # Whoever has the oar and the sail needs no more money.
    shop(
        "job-lost-too-late-to-matter",
        "proven",
        JOB,
        STALL,
        EAT_BUN,
        use("stranger", f'if {CAN_SAIL}:\n    scene.hide("job")'),
    ),
    # However much has been saved, it can all go on buns.
    shop(
        "retired-with-buns",
        "dead_ends",
        JOB,
        STALL,
        EAT_BUN,
        use("stranger", 'if Story.coins >= 60:\n    scene.hide("job")'),
    ),
    # Sixty coins buy one of everything.
    shop(
        "retired-with-enough",
        "proven",
        JOB,
        STALL,
        use("stranger", 'if Story.coins >= 60:\n    scene.hide("job")'),
    ),
    shop("no-job", "dead_ends", STALL, coins=35, play=BUY_BOTH),
    shop(
        "no-job-but-refunds",
        "proven",
        STALL,
        buy_back("PRICES[game.item]"),
        coins=35,
        play=BUY_BOTH,
    ),
    shop(
        "purse-too-small",
        "unwinnable",
        use("job", "Story.coins = min(Story.coins + 4, 19)"),
        STALL,
    ),
    shop(
        "beggar",
        "dead_ends",
        JOB,
        STALL,
        BEGGAR,
        lock=f"Story.knows_way and {CAN_SAIL}",
        play=f"use stranger; {EARN_AND_BUY}",
        knows_way=False,
    ),
    # Buns at three coins bring any purse below three.
    shop(
        "beggar-and-buns",
        "proven",
        JOB,
        STALL,
        EAT_BUN,
        BEGGAR,
        lock=f"Story.knows_way and {CAN_SAIL}",
        play=f"{EARN_AND_BUY}; use stranger",
        knows_way=False,
    ),
    # Only the hat and the bun have odd prices, and each is sold once.
    shop(
        "odd-change",
        "dead_ends",
        JOB,
        STALL,
        lock="Story.coins % 2 == 1",
        play="use job; use stall; choose bun",
    ),
]
