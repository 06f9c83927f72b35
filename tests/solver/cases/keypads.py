"""A keypad of ten keys and a code of four digits, however it is stored."""

from .case import Case, door, for_each, row, story, use, uses

CODE = "2580"
KEYS = row("key", 10)

APPEND = """
    if len(Story.typed) < 4:
        Story.typed += str(n)
    """
ENTER = """
    if Story.typed == "2580":
        Story.is_open = True
    else:
        await player.say("It buzzes.")
    Story.typed = ""
    """
ENTER_OR_LOCK_OUT = """
    if Story.failures >= 3:
        await player.say("It is dead.")
    elif Story.typed == "2580":
        Story.is_open = True
    else:
        Story.failures += 1
    Story.typed = ""
    """
LAST_FOUR = "Story.typed = (Story.typed + str(n))[-4:]"


def keypad(name, verdict, variables, press, *others, enter=None, lock="Story.is_open", **more):
    parts = [story(is_open=False, **variables), for_each("key", 10, press), *others, door(lock)]
    hotspots, play = f"{KEYS} panel door", uses("key", CODE)
    if enter:
        parts.append(use("enter", enter))
        hotspots, play = f"{hotspots} enter", f"{play}; use enter"
    stands = dict.fromkeys([*KEYS.split(), "enter"])
    play += "; use door"
    return Case(f"keypad-{name}", verdict, hotspots, parts, play, stands=stands, **more)


SPELLINGS = [
    keypad("string-enter", "proven", {"typed": ""}, APPEND, enter=ENTER),
    keypad("string-with-no-limit", "proven", {"typed": ""}, "Story.typed += str(n)", enter=ENTER),
    keypad("last-four", "proven", {"typed": ""}, LAST_FOUR, lock='Story.typed == "2580"'),
    keypad(
        "f-string",
        "proven",
        {"typed": ""},
        """
        Story.typed = f"{Story.typed}{n}"
        await player.say("It shows {digits}.", digits=Story.typed)
        if len(Story.typed) == 4:
            Story.is_open = Story.is_open or Story.typed == "2580"
            Story.typed = ""
        """,
    ),
    keypad(
        "prefix",
        "proven",
        {"typed": ""},
        """
        typed = Story.typed + str(n)
        Story.typed = typed if "2580".startswith(typed) else ""
        if Story.typed == "2580":
            Story.is_open = True
        """,
    ),
    keypad(
        "int",
        "proven",
        {"number": 0, "digits": 0},
        """
        Story.number = Story.number * 10 + n
        Story.digits += 1
        if Story.digits == 4:
            if Story.number == 2580:
                Story.is_open = True
            Story.number = Story.digits = 0
        """,
    ),
    keypad(
        "int-modulo",
        "proven",
        {"number": 0},
        "Story.number = (Story.number * 10 + n) % 10_000",
        enter="Story.is_open = Story.number == 2580",
    ),
    keypad(
        "four-ints",
        "proven",
        {"a": 0, "b": 0, "c": 0, "d": 0},
        """
        Story.a, Story.b, Story.c, Story.d = Story.b, Story.c, Story.d, n
        if (Story.a, Story.b, Story.c, Story.d) == (2, 5, 8, 0):
            Story.is_open = True
        """,
    ),
    keypad(
        "four-slots",
        "proven",
        {"slot": 0, "digit0": -1, "digit1": -1, "digit2": -1, "digit3": -1},
        """
        setattr(Story, f"digit{Story.slot}", n)
        Story.slot = (Story.slot + 1) % 4
        """,
        enter="""
        Story.is_open = [getattr(Story, f"digit{n}") for n in range(4)] == [2, 5, 8, 0]
        Story.slot = 0
        """,
    ),
    Case(
        "keypad-dialog",
        "proven",
        "panel door",
        [
            story(is_open=False, typed=""),
            """
            pad = Dialog("pad")

            def add_key(digit):
                async def press():
                    if len(Story.typed) < 4:
                        Story.typed += digit

                press.__name__ = f"key{digit}"
                pad.option(digit, silent=True)(press)

            for character in "0123456789":
                add_key(character)

            @pad.option("Enter", silent=True, ends=True)
            async def enter():
                if Story.typed == "2580":
                    Story.is_open = True
                Story.typed = ""
            """,
            use("panel", "pad.open()"),
            door(),
        ],
        "use panel; choose key2; choose key5; choose key8; choose key0; choose enter; use door",
    ),
    Case(
        "keypad-choose",
        "proven",
        "panel door",
        [
            story(is_open=False),
            use(
                "panel",
                """
                typed = ""
                for _ in range(4):
                    typed += await game.choose(*"ABCDEFGHIJ")
                if typed == "FACE":
                    Story.is_open = True
                """,
            ),
            door(),
        ],
        "use panel; choose F; choose A; choose C; choose E; use door",
    ),
]

TRAPS = [
    keypad("lock-out", "dead_ends", {"typed": "", "failures": 0}, APPEND, enter=ENTER_OR_LOCK_OUT),
    keypad(
        "lock-out-with-reset",
        "proven",
        {"typed": "", "failures": 0},
        APPEND,
        use("panel", "Story.failures = 0"),
        enter=ENTER_OR_LOCK_OUT,
    ),
    keypad(
        "code-too-long", "unwinnable", {"typed": ""}, APPEND, enter=ENTER.replace(CODE, "25801")
    ),
    keypad(
        "modulo-too-small",
        "unwinnable",
        {"number": 0},
        "Story.number = (Story.number * 10 + n) % 1000",
        lock="Story.number == 2580",
    ),
    keypad(
        "string-against-int", "unwinnable", {"typed": ""}, LAST_FOUR, lock="Story.typed == 2580"
    ),
    keypad(
        "never-cleared",
        "dead_ends",
        {"typed": ""},
        APPEND,
        enter='Story.is_open = Story.typed == "2580"',
    ),
    keypad(
        "alarm-code",
        "dead_ends",
        {"typed": "", "is_barred": False},
        APPEND,
        enter="""
        if Story.typed == "9117":
            Story.is_barred = True
        Story.is_open = Story.typed == "2580"
        Story.typed = ""
        """,
        lock="Story.is_open and not Story.is_barred",
    ),
    keypad(
        "needed-key-breaks",
        "dead_ends",
        {"typed": ""},
        APPEND,
        use("panel", 'scene.hide("key8")'),
        enter=ENTER,
    ),
    keypad(
        "spare-key-breaks",
        "proven",
        {"typed": ""},
        APPEND,
        use("panel", 'scene.hide("key7")'),
        enter=ENTER,
    ),
    keypad(
        "int-of-nothing",
        "proven",
        {"typed": ""},
        APPEND,
        enter="""
        Story.is_open = int(Story.typed) == 2580
        Story.typed = ""
        """,
        has_exceptions=True,
    ),
]

CASES = SPELLINGS + TRAPS
