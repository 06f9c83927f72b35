"""Handlers that raise, and so are undone, and those that only look as if they could."""

from .case import HAS_KEY, LEVER, Case, door, for_each, row, story, times, use

LINES = 'LINES = ["Fine day.", "Looks like rain.", "Off you go."]'
SAY_NEXT = """
    await player.say(LINES[Story.talks])
    Story.talks += 1
    """
ASK_OR_RAISE = """
    if await game.choose(ring="Ring the bell.", creep="Creep on.") == "ring":
        raise NotImplementedError("the bell")
    """


def keeper(name, verdict, body, play, *, has_exceptions=True):
    parts = [
        story(talks=0, has_paid=False),
        LINES,
        use("keeper", *body),
        use("till", "Story.has_paid = True"),
        door(HAS_KEY),
    ]
    return Case(
        f"raise-{name}",
        verdict,
        "keeper till door",
        parts,
        f"{play}; use door",
        items="key",
        has_exceptions=has_exceptions,
    )


def give_key_if(condition):
    return f'if {condition}:\n    game.inventory.add("key")'


CASES = [
    keeper(
        "fourth-talk-undoes-key",
        "dead_ends",
        [give_key_if("Story.has_paid"), SAY_NEXT],
        "use keeper; use keeper; use till; use keeper",
    ),
    keeper("fourth-talk-is-harmless", "proven", [give_key_if("True"), SAY_NEXT], "use keeper"),
    keeper(
        "key-only-on-fourth-talk",
        "unwinnable",
        [give_key_if("Story.talks == 3"), SAY_NEXT],
        times(3, "use keeper"),
    ),
    keeper(
        "division-at-50",
        "dead_ends",
        [
            give_key_if("Story.has_paid"),
            "Story.talks += 1",
            'await player.say("{n} each.", n=100 // (50 - Story.talks))',
        ],
        "use till; use keeper",
    ),
    keeper(
        "modulo-too-wide",
        "dead_ends",
        [
            give_key_if("Story.has_paid"),
            "await player.say(LINES[Story.talks % 4])",
            "Story.talks += 1",
        ],
        "use till; use keeper",
    ),
    keeper(
        "index-never-reached",
        "proven",
        [
            give_key_if("Story.has_paid"),
            "await player.say(LINES[Story.talks % 4])",
            "Story.talks += 2",
        ],
        f"{times(3, 'use keeper')}; use till; use keeper",
        has_exceptions=False,
    ),
    # The coin is there whenever the slot is unlocked and not yet fed.
    Case(
        "raise-in-no-story",
        "proven",
        f"purse slot door {row('sight', 24)}",
        [
            story(is_unlocked=False, is_open=False, **{f"seen{n}": False for n in range(24)}),
            use(
                "purse",
                'scene.hide("purse")',
                'game.inventory.add("coin")',
                "Story.is_unlocked = True",
            ),
            use(
                "slot",
                """
                if Story.is_unlocked and not Story.is_open:
                    game.inventory.remove("coin")
                    Story.is_open = True
                """,
            ),
            for_each(
                "sight",
                24,
                'await player.say("Seen it." if getattr(Story, f"seen{n}") else "Well, well.")',
                'setattr(Story, f"seen{n}", True)',
            ),
            door(),
        ],
        "use slot; use purse; use slot; use slot; use door",
        items="coin",
    ),
    Case(
        "raise-on-a-choice",
        "proven",
        "lever door",
        [story(is_open=False), use("lever", "Story.is_open = True", ASK_OR_RAISE), door()],
        "use lever; choose creep; use door",
        has_exceptions=True,
    ),
    Case(
        "raise-on-a-choice-on-the-way",
        "proven",
        "lever door",
        [
            story(is_open=False),
            """
            @on.step("mat")
            async def creak():
                if await game.choose(ring="Ring the bell.", creep="Creep on.") == "ring":
                    raise NotImplementedError("the bell")
            """,
            LEVER,
            door(),
        ],
        "use lever; use door; choose creep; use door",
        stands={"door": "mat"},
        has_exceptions=True,
    ),
]
