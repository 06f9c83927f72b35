"""A score that is summed from thirty flags."""

from .case import LEVER, Case, door, for_each, function, row, story, use, uses

SIGHTS = 30
WRITTEN_OUT = f"return sum([{', '.join(f'Story.seen{n}' for n in range(SIGHTS))}])"
ADDED = f"return {' + '.join(f'Story.seen{n}' for n in range(SIGHTS))}"
GENERATOR = f'return sum(1 for n in range({SIGHTS}) if getattr(Story, f"seen{{n}}"))'
LOOP = f"""
    total = 0
    for n in range({SIGHTS}):
        if getattr(Story, f"seen{{n}}"):
            total += 1
    return total
    """
RUNNING = "return Story.points"

SEE = """
    await player.say("Seen it." if getattr(Story, f"seen{n}") else "Well, well.")
    setattr(Story, f"seen{n}", True)
    """
SEE_AND_COUNT = """
    if not getattr(Story, f"seen{n}"):
        setattr(Story, f"seen{n}", True)
        Story.points += 1
    """
PRAISE = use("judge", 'await player.say("Splendid." if score() >= 20 else "Keep looking.")')
READ_OUT = use("judge", 'await player.say("{n} of thirty.", n=score())')
NAME_ENDING = use(
    "door",
    """
    if Story.is_open:
        game.end("best" if score() >= 20 else "out")
    """,
)


def score(name, verdict, spelling, *handlers, seen=2, has_exceptions=False):
    parts = [
        story(is_open=False, points=0, **{f"seen{n}": False for n in range(SIGHTS)}),
        function("def score():", spelling),
        for_each("sight", SIGHTS, SEE_AND_COUNT if spelling == RUNNING else SEE),
        LEVER,
        *handlers,
    ]
    hotspots = f"{row('sight', SIGHTS)} judge lever door"
    play = f"{uses('sight', range(seen))}; use lever; use door"
    return Case(f"score-{name}", verdict, hotspots, parts, play, has_exceptions=has_exceptions)


CASES = [
    score("sum-remark", "proven", WRITTEN_OUT, PRAISE, door()),
    score("generator-remark", "proven", GENERATOR, READ_OUT, door()),
    score("loop-remark", "proven", LOOP, PRAISE, door()),
    score("added-ending", "proven", ADDED, READ_OUT, NAME_ENDING),
    score("loop-ending", "proven", LOOP, NAME_ENDING),
    score("running-ending", "proven", RUNNING, PRAISE, NAME_ENDING),
    score("sum-gate", "proven", WRITTEN_OUT, door("score() >= 20"), seen=20),
    score("generator-gate", "proven", GENERATOR, READ_OUT, door("score() == 30"), seen=30),
    score("loop-gate", "proven", LOOP, door("Story.is_open and score() >= 20"), seen=20),
    score("running-gate", "proven", RUNNING, door("score() >= 20"), seen=20),
    score(
        "flag-matched-in-a-record",
        "proven",
        WRITTEN_OUT,
        'from collections import namedtuple\nCard = namedtuple("Card", "first score")',
        use(
            "judge",
            """
            match Card(Story.seen0, score()):
                case Card(True, total) if total >= 20:
                    Story.points = 1
            """,
        ),
        door("Story.points == 1 or Story.is_open and Story.seen0 and not Story.seen2"),
    ),
    score("gate-too-high", "unwinnable", GENERATOR, door("score() > 30"), seen=30),
    score("gate-can-be-passed", "dead_ends", LOOP, door("20 <= score() < 30"), seen=20),
    score(
        "needed-sight-lost",
        "dead_ends",
        WRITTEN_OUT,
        use("judge", 'scene.hide("sight17")'),
        door("score() == 30"),
        seen=30,
    ),
    score(
        "spare-sight-lost",
        "proven",
        WRITTEN_OUT,
        use("judge", 'scene.hide("sight17")'),
        door("score() >= 29"),
        seen=29,
    ),
    # A full score has no rank, so the door's handler raises and its ending is undone.
    score(
        "rank-missing",
        "dead_ends",
        GENERATOR,
        'RANKS = ["Novice.", "Adept.", "Master."]',
        use("door", 'game.end("out")', "await player.say(RANKS[score() // 10])"),
        seen=29,
        has_exceptions=True,
    ),
]
