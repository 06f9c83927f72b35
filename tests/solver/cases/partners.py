"""Two playable characters, who swap and pass things to each other."""

from .case import Case, door, for_each, row, story, use, uses

PARTNER = """
    def partner():
        return actor("bob" if player == "ann" else "ann")
    """
SWAP = "game.switch(partner())"
HAND_OVER = """
    item = game.item
    game.inventory.remove(item)
    partner().inventory.add(item)
    """
PASS_THROUGH_HATCH = use("hatch", HAND_OVER, item="*")
FACE_TO_FACE = """
    @on.talk("ann")
    @on.talk("bob")
    async def swap():
        game.switch(partner())

    @on.use("ann", item="*")
    @on.use("bob", item="*")
    async def hand_over():
        if partner() == game.target:
            game.inventory.remove(game.item)
            partner().inventory.add(game.item)
    """
CHUTE = use(
    "chute",
    """
    if player == "bob":
        await game.go("cellar")
    else:
        await player.say("I would never fit.")
    """,
)


def shelves(count):
    return for_each("shelf", count, 'scene.hide(f"shelf{n}")', 'game.inventory.add(f"thing{n}")')


def holds_all(count):
    return f'all(f"thing{{n}}" in game.inventory for n in range({count}))'


def pass_all(target, count):
    return "; ".join(f"use {target} with thing{n}" for n in range(count))


def together(count):
    return Case(
        f"partners-together-{count}",
        "proven",
        f"{row('shelf', count)} door",
        [PARTNER, shelves(count), FACE_TO_FACE, door(f'player == "bob" and {holds_all(count)}')],
        f"{uses('shelf', range(count))}; {pass_all('bob', count)}; talk bob; use door",
        items=row("thing", count),
        actors={"bob": "hall"},
    )


def apart(name, verdict, count, hatch):
    """Ann can reach the shelves, and Bob the door."""
    return Case(
        f"partners-{name}-{count}",
        verdict,
        {"hall": f"{row('shelf', count)} hatch bell", "cellar": "hatch bell door"},
        [PARTNER, shelves(count), use("bell", SWAP), hatch, door(holds_all(count))],
        f"{uses('shelf', range(count))}; {pass_all('hatch', count)}; use bell; use door",
        items=row("thing", count),
        actors={"bob": "cellar"},
    )


def chute(name, verdict, count, *handlers):
    """Bob must go down for good to pull the lever, and Ann then needs the last of the things."""
    return Case(
        f"partners-{name}-{count}",
        verdict,
        {"hall": f"{row('shelf', count)} chute hatch bell door", "cellar": "lever hatch bell"},
        [
            story(is_open=False),
            PARTNER,
            shelves(count),
            FACE_TO_FACE,
            CHUTE,
            use("bell", SWAP),
            use("lever", "Story.is_open = True"),
            *handlers,
            door(f'Story.is_open and "thing{count - 1}" in game.inventory'),
        ],
        f"use shelf{count - 1}; talk bob; use chute; use lever; use bell; use door",
        items=row("thing", count),
        actors={"bob": "hall"},
    )


def with_things(count):
    all_but_one = """
        if game.item != "thing1":
            game.inventory.remove(game.item)
            partner().inventory.add(game.item)
        """
    return [
        together(count),
        apart("hatch", "proven", count, PASS_THROUGH_HATCH),
        apart("hatch-too-small", "unwinnable", count, use("hatch", all_but_one, item="*")),
        chute("one-way-door", "dead_ends", count),
        chute("one-way-door-and-hatch", "proven", count, PASS_THROUGH_HATCH),
    ]


CASES = with_things(3) + with_things(8)
