"""Counts with no bound: those that pick a remark, those that count tries, and riddles."""

from .case import HAS_KEY, KEY_ON_HOOK, LEVER, Case, door, for_each, row, story, times, use

LINES = 'LINES = ["Fine day.", "Looks like rain.", "Off you go."]'


def remark(name, body, *helpers):
    parts = [story(is_open=False, talks=0), LINES, *helpers, use("keeper", body), LEVER, door()]
    play = f"{times(5, 'use keeper')}; use lever; use door"
    return Case(f"counter-{name}", "proven", "keeper lever door", parts, play)


def tries(name, verdict, body, knocks, condition="Story.is_open"):
    parts = [story(is_open=False, tries=0), LINES, use("knocker", body), door(condition)]
    play = f"{times(knocks, 'use knocker')}; use door"
    return Case(f"tries-{name}", verdict, "knocker door", parts, play)


def riddle(name, verdict, body):
    parts = [
        story(is_open=False, tries=0),
        LINES,
        'ANSWERS = ["Time", "Wind", "Man"]',
        use("sphinx", body),
        door(),
    ]
    play = "use sphinx; choose Time; choose Wind; choose Man; use door"
    return Case(f"riddle-{name}", verdict, "sphinx door", parts, play)


REMARKS = [
    remark(
        "modulo",
        """
        await player.say(LINES[Story.talks % 3])
        Story.talks += 1
        """,
    ),
    remark(
        "local",
        """
        talks = Story.talks
        Story.talks = talks + 1
        line = LINES[talks % len(LINES)]
        await player.say(line)
        """,
    ),
    remark(
        "helper",
        "await player.say(next_line(LINES))",
        """
        def next_line(lines):
            Story.talks += 1
            return lines[Story.talks % len(lines)]
        """,
    ),
    remark(
        "async-helper",
        """
        Story.talks += 1
        await cycle(Story.talks, *LINES)
        """,
        """
        async def cycle(count, *lines):
            await player.say(lines[count % len(lines)])
        """,
    ),
    remark(
        "min",
        """
        await player.say(LINES[min(Story.talks, len(LINES) - 1)])
        Story.talks += 1
        """,
    ),
    remark(
        "elif",
        """
        Story.talks += 1
        if Story.talks == 1:
            await player.say("Hello.")
        elif Story.talks < 4:
            await player.say("Hello again.")
        elif Story.talks % 10 == 0:
            await player.say("I am keeping count.")
            await game.wait(0.5)
        else:
            await player.say("Me again.")
        """,
    ),
    remark(
        "f-string",
        """
        Story.talks += 1
        await player.say(f"That makes {Story.talks} times.")
        """,
    ),
    remark(
        "placeholder",
        """
        Story.talks += 1
        await player.say("That makes {n} times.", n=Story.talks)
        await player.say("One visit.", plural="{count} visits.", count=Story.talks)
        """,
    ),
    remark(
        "match",
        """
        match Story.talks:
            case 0:
                await player.say("Hello.")
            case 1 | 2:
                await player.say("Hello again.")
            case talks if talks % 2:
                await player.say("Odd.")
            case _:
                await player.say("Even.")
        Story.talks += 1
        """,
    ),
    remark(
        "beside-an-effect",
        """
        await player.say(LINES[Story.talks % 3])
        Story.talks += 1
        Story.is_open = not Story.is_open
        """,
    ),
    Case(
        "counter-getattr-12",
        "proven",
        f"{row('guest', 12)} lever door",
        [
            story(is_open=False, **{f"talks{n}": 0 for n in range(12)}),
            LINES,
            for_each(
                "guest",
                12,
                """
                talks = getattr(Story, f"talks{n}")
                await player.say(LINES[talks % 3])
                setattr(Story, f"talks{n}", talks + 1)
                """,
            ),
            LEVER,
            door(),
        ],
        "use guest0; use guest11; use guest0; use lever; use door",
    ),
]

TRIES = [
    tries(
        "open-at-5",
        "proven",
        """
        Story.tries += 1
        await player.say(LINES[Story.tries % 3])
        if Story.tries >= 5:
            Story.is_open = True
        """,
        5,
    ),
    tries(
        "open-at-40",
        "proven",
        """
        Story.tries += 1
        if Story.tries == 40:
            Story.is_open = True
        """,
        40,
    ),
    tries("open-only-at-5", "dead_ends", "Story.tries += 1", 5, "Story.tries == 5"),
    tries("open-every-7th", "proven", "Story.tries += 1", 6, "Story.tries % 7 == 6"),
    tries("never-odd", "unwinnable", "Story.tries += 2", 3, "Story.tries % 2 == 1"),
    tries("step-over-40", "unwinnable", "Story.tries += 3", 14, "Story.tries == 40"),
    tries(
        "open-by-the-remark",
        "proven",
        """
        line = LINES[Story.tries % 3]
        Story.tries += 1
        await player.say(line)
        Story.is_open = line.startswith("Off")
        """,
        3,
    ),
    tries(
        "return-early-from-9",
        "dead_ends",
        """
        Story.tries += 1
        if Story.tries > 8:
            await player.say("Nobody comes.")
            return
        Story.is_open = not Story.is_open
        """,
        1,
    ),
    Case(
        "tries-lose-key-at-100",
        "dead_ends",
        "keeper hook door",
        [
            story(talks=0),
            LINES,
            use(
                "keeper",
                """
                await player.say(LINES[Story.talks % 3])
                Story.talks += 1
                if Story.talks == 100:
                    game.inventory.discard("key")
                """,
            ),
            KEY_ON_HOOK,
            door(HAS_KEY),
        ],
        "use keeper; use hook; use door",
        items="key",
    ),
    Case(
        "tries-copied-elsewhere",
        "dead_ends",
        "keeper clerk door",
        [
            story(talks=0, complaints=0),
            LINES,
            use("keeper", "await player.say(LINES[Story.talks % 3])", "Story.talks += 1"),
            use("clerk", "Story.complaints = Story.talks // 4"),
            door("Story.complaints < 3"),
        ],
        f"{times(11, 'use keeper')}; use clerk; use door",
    ),
]

RIDDLES = [
    riddle(
        "unread",
        "proven",
        """
        while await game.choose(*ANSWERS) != "Man":
            Story.tries += 1
        Story.is_open = True
        """,
    ),
    riddle(
        "read-inside",
        "proven",
        """
        while await game.choose(*ANSWERS) != "Man":
            await player.say(LINES[Story.tries % 3])
            Story.tries += 1
        Story.is_open = True
        """,
    ),
    riddle(
        "local-count",
        "proven",
        """
        guesses = 0
        while True:
            guesses += 1
            if await game.choose(*ANSWERS) == "Man":
                break
            await player.say("No.")
        await player.say("It took {n} guesses.", n=guesses)
        Story.is_open = True
        """,
    ),
    riddle(
        "thrown-out-at-3",
        "proven",
        """
        Story.tries = 0
        while await game.choose(*ANSWERS) != "Man":
            Story.tries += 1
            if Story.tries == 3:
                await player.say("I am shown out.")
                return
        Story.is_open = True
        """,
    ),
    riddle(
        "barred-at-3",
        "dead_ends",
        """
        while Story.tries < 3:
            if await game.choose(*ANSWERS) == "Man":
                Story.is_open = True
                return
            Story.tries += 1
        await player.say("It will not speak to me.")
        """,
    ),
    riddle(
        "judged-afterwards",
        "dead_ends",
        """
        while await game.choose(*ANSWERS) != "Man":
            Story.tries += 1
        Story.is_open = Story.tries < 6
        """,
    ),
]

CASES = REMARKS + TRIES + RIDDLES
