"""Scripts that look at the whole inventory, with twelve things to pick up in any order."""

from dataclasses import replace

from .case import Case, door, for_each, row, story, use, uses

HAS_FIRST = '"thing0" in game.inventory'
CONFISCATE = """
    for item in list(game.inventory):
        game.inventory.remove(item)
    """


def inventory(name, verdict, guard, *others, lock=HAS_FIRST, taken=(3, 0), count=12, then="door"):
    parts = [
        story(is_open=False),
        for_each("shelf", count, 'scene.hide(f"shelf{n}")', 'game.inventory.add(f"thing{n}")'),
        use("guard", guard),
        *others,
        door(lock),
    ]
    hotspots = f"{row('shelf', count)} guard chest door"
    play = f"{uses('shelf', taken)}; {uses('', then.split())}"
    return Case(f"inventory-{name}", verdict, hotspots, parts, play, items=row("thing", count))


CASES = [
    inventory(
        "loop-speaks",
        "proven",
        """
        for item in game.inventory:
            await player.say("One {item}.", item=item)
        """,
        then="guard door",
    ),
    inventory(
        "join",
        "proven",
        'await player.say("I carry {list}.", list=", ".join(game.inventory) or "nothing")',
        then="guard door",
    ),
    inventory(
        "len-speaks",
        "proven",
        'await player.say("Heavy." if len(game.inventory) > 6 else "Light.")',
        then="guard door",
    ),
    inventory(
        "len-opens",
        "proven",
        "Story.is_open = len(game.inventory) >= 10",
        lock="Story.is_open",
        taken=range(10),
        then="guard door",
    ),
    inventory(
        "any",
        "proven",
        'Story.is_open = any(item in ("thing3", "thing7") for item in game.inventory)',
        lock="Story.is_open",
        then="guard door",
    ),
    inventory(
        "sorted",
        "proven",
        """
        for number, item in enumerate(sorted(game.inventory), 1):
            await player.say("{n}: {item}.", n=number, item=item)
        """,
        lock='set(game.inventory) >= {"thing0", "thing3"}',
        then="guard door",
    ),
    inventory(
        "put-back",
        "proven",
        """
        for item in list(game.inventory):
            game.inventory.remove(item)
            scene.show(item.replace("thing", "shelf"))
        """,
        then="guard shelf0 door",
    ),
    inventory("confiscated", "dead_ends", CONFISCATE),
    inventory(
        "confiscated-but-one",
        "proven",
        """
        for item in list(game.inventory):
            if item != "thing0":
                game.inventory.remove(item)
        """,
        then="guard door",
    ),
    inventory(
        "too-heavy",
        "dead_ends",
        'await player.say("Travel light.")',
        lock=f"{HAS_FIRST} and len(game.inventory) < 12",
    ),
    inventory(
        "contraband",
        "dead_ends",
        'await player.say("No elevens.")',
        lock=f'{HAS_FIRST} and all(not item.endswith("11") for item in game.inventory)',
    ),
    inventory(
        "first-must-be",
        "dead_ends",
        'Story.is_open = next(iter(game.inventory), None) == "thing3"',
        lock="Story.is_open",
        count=4,
        then="guard door",
    ),
    inventory(
        "counted-loop-takes-the-oldest",
        "dead_ends",
        """
        if len(game.inventory) == 3:
            taken = 0
            for item in list(game.inventory):
                if taken < 1:
                    game.inventory.remove(item)
                    taken += 1
        """,
        lock='"thing2" in game.inventory',
        count=3,
        taken=[0, 1, 2],
        then="guard door",
    ),
    replace(
        inventory(
            "any-stops-short-of-an-error",
            "proven",
            """
            if len(game.inventory) == 3:
                Story.is_open = any({"thing0": 9}[item] > 5 for item in game.inventory)
            """,
            count=3,
            taken=[0],
        ),
        has_exceptions=True,
    ),
    # The thing that must come first can only be had after another.
    inventory(
        "order-cannot-be",
        "unwinnable",
        'Story.is_open = list(game.inventory)[:1] == ["thing4"]',
        use("chest", 'if "thing0" in game.inventory:\n    game.inventory.add("thing4")'),
        """
        @on.enter("hall")
        async def begin():
            scene.hide("shelf4")
        """,
        lock="Story.is_open",
        count=5,
        taken=[0],
        then="chest guard door",
    ),
    # The guard takes the oldest of two or more, so the last thing to be picked up is safe.
    inventory(
        "oldest-is-taken",
        "dead_ends",
        """
        held = list(game.inventory)
        if len(held) > 1:
            game.inventory.remove(held[0])
        """,
        count=4,
        then="guard door",
    ),
    inventory(
        "order-can-be-mended",
        "proven",
        'Story.is_open = list(game.inventory) == ["thing2", "thing0", "thing1"]',
        use(
            "chest",
            """
            item = game.item
            game.inventory.remove(item)
            game.inventory.add(item)
            """,
            item="*",
        ),
        lock="Story.is_open",
        count=3,
        taken=[2, 0, 1],
        then="guard door",
    ),
]
