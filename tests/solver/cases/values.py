"""Ways to look at a value that a stand-in for it, or a reading of the script, could miss.

In each, the count looks as if it only picked a remark.
"""

from .case import Case, door, story, times, use


def value(name, verdict, body, *others, turns=1, **variables):
    parts = [
        story(is_open=False, turns=0, **variables),
        *others,
        use("wheel", "Story.turns += 1", body),
        door(),
    ]
    play = f"{times(turns, 'use wheel')}; use door"
    return Case(f"value-{name}", verdict, "wheel door", parts, play)


CASES = [
    value("is-true", "proven", "Story.is_open = (Story.turns > 2) is True", turns=3),
    value(
        "flag-is-true",
        "proven",
        """
        if Story.is_wound is True:
            Story.is_open = True
        Story.is_wound = True
        """,
        turns=2,
        is_wound=False,
    ),
    value("one-is-not-true", "unwinnable", "Story.is_open = min(Story.turns, 1) is True"),
    value("isinstance", "proven", "Story.is_open = isinstance(Story.turns, int)"),
    value("isinstance-bool", "unwinnable", "Story.is_open = isinstance(Story.turns % 2, bool)"),
    value(
        "type",
        "proven",
        "Story.is_open = type(Story.turns) is int and type(Story.word) is str",
        word="",
    ),
    value(
        "in-string",
        "proven",
        """
        Story.letter = "uvwxb"[Story.turns % 5]
        Story.is_open = Story.letter in "abc"
        """,
        turns=4,
        letter="u",
    ),
    value(
        "never-in-string",
        "unwinnable",
        'Story.is_open = "uvwxb"[Story.turns % 4] in "abc"',
        turns=4,
    ),
    value(
        "dict-key",
        "proven",
        "Story.is_open = NOTCHES[Story.turns % 3]",
        "NOTCHES = {0: False, 1: False, 2: True}",
        turns=2,
    ),
    value(
        "dict-get",
        "dead_ends",
        'Story.is_open = NOTCHES.get(Story.turns) == "click"',
        'NOTCHES = {2: "creak", 7: "click"}',
        turns=7,
    ),
    value(
        "table-of-functions",
        "proven",
        "NOTCHES[Story.turns % 4]()",
        """
        def nothing():
            pass

        def unlock():
            Story.is_open = True

        NOTCHES = [nothing, nothing, nothing, unlock]
        """,
        turns=3,
    ),
    value(
        "except-opens",
        "proven",
        """
        try:
            await player.say(["", "Creak.", "Groan."][Story.turns])
        except IndexError:
            Story.is_open = True
        """,
        turns=3,
    ),
    value(
        "except-shuts",
        "dead_ends",
        """
        Story.is_open = True
        try:
            await player.say(["", "Creak.", "Groan."][Story.turns])
        except IndexError:
            Story.is_open = False
        """,
    ),
    value(
        "except-only-speaks",
        "proven",
        """
        try:
            line = ["", "Creak.", "Groan."][Story.turns]
        except Exception:
            line = "Silence."
        await player.say(line)
        Story.is_open = True
        """,
    ),
    value(
        "json-speaks",
        "proven",
        """
        await player.say(json.dumps([Story.turns, Story.is_open]))
        Story.is_open = True
        """,
        "import json",
    ),
    value(
        "json-opens",
        "dead_ends",
        'Story.is_open = json.dumps([Story.turns]) == "[4]"',
        "import json",
        turns=4,
    ),
    value(
        "formats-only-speak",
        "proven",
        """
        await player.say(f"{Story.turns:03d}")
        await player.say("{}".format(Story.turns))
        await player.say("%d" % Story.turns)
        Story.is_open = abs(Story.turns) >= 3 and divmod(Story.turns, 2)[1] == 1
        """,
        turns=3,
    ),
    value(
        "key-that-is-not-there",
        "proven",
        """
        try:
            await player.say({1: "Creak.", 2: "Groan."}[Story.turns])
        except KeyError:
            Story.is_open = True
        """,
        turns=3,
    ),
    value(
        "bonus-that-may-not-be-set",
        "proven",
        """
        if Story.turns > 30:
            bonus = 1
        if Story.turns > 30:
            bonus += 1
        Story.is_open = True
        """,
    ),
    Case(
        "value-answers-counted",
        "proven",
        "wheel door",
        [
            story(is_open=False),
            use(
                "wheel",
                'Story.is_open = len([q for q in "a" if await game.choose(*"ab") == q]) == 1',
            ),
            door(),
        ],
        "use wheel; choose a; use door",
    ),
    value("last-digit", "proven", 'Story.is_open = str(Story.turns).endswith("7")', turns=7),
    value("length-of-text", "dead_ends", 'Story.is_open = len(f"{Story.turns}") == 1'),
    value(
        "through-a-list",
        "dead_ends",
        """
        seen = []
        note(seen)
        Story.is_open = seen[0] < 6
        """,
        """
        def note(into):
            into.append(Story.turns)
        """,
    ),
    value(
        "length-of-a-loop",
        "proven",
        """
        for _ in range(Story.turns % 5 // 4):
            Story.is_open = True
        """,
        turns=4,
    ),
]
