"""Lights-out: a press turns over a lamp and its neighbours, and all must end dark.

Every 3x3 board can be solved, and only with the presses that made it. On 4x4 and 5x5, no presses
turn over a corner alone.
"""

from .case import Case, door, for_each, function, row, story, use, uses

CROSS = """
    def cross(n):
        return [
            other
            for other in range(SIDE * SIDE)
            if abs(other % SIDE - n % SIDE) + abs(other // SIDE - n // SIDE) <= 1
        ]
    """
FLIP = {
    "bools": 'setattr(Story, f"lit{n}", not getattr(Story, f"lit{n}"))',
    "mask": "Story.lamps ^= 1 << n",
    "string": """
        turned = "." if Story.lamps[n] == "*" else "*"
        Story.lamps = Story.lamps[:n] + turned + Story.lamps[n + 1 :]
        """,
}
IS_DARK = {
    "bools": 'return not any(getattr(Story, f"lit{n}") for n in range(SIDE * SIDE))',
    "mask": "return Story.lamps == 0",
    "string": 'return "*" not in Story.lamps',
}
PRESS = """
    for lamp in cross(n):
        flip(lamp)
    """
LATCH = """
    if is_dark():
        Story.is_open = True
    """
KICK_ONCE = """
    if first_time():
        flip(0)
    """
SOLUTIONS = {3: [0, 4, 5, 7], 4: [0, 3, 5, 10, 11, 13], 5: [0, 3, 6, 9, 12, 13, 16, 20, 24]}


def lit_by(presses, side):
    def is_near(a, b):
        return abs(a % side - b % side) + abs(a // side - b // side) <= 1

    return [sum(is_near(n, press) for press in presses) % 2 == 1 for n in range(side * side)]


def variables(stored_in, lit):
    if stored_in == "bools":
        return {f"lit{n}": is_lit for n, is_lit in enumerate(lit)}
    if stored_in == "mask":
        return {"lamps": sum(is_lit << n for n, is_lit in enumerate(lit))}
    return {"lamps": "".join(".*"[is_lit] for is_lit in lit)}


def lights(side, stored_in, name, verdict, *, after_press=None, fuse=None):
    lit = lit_by(SOLUTIONS[side], side)
    if verdict == "unwinnable":
        lit[0] = not lit[0]
    parts = [
        story(is_open=False, **variables(stored_in, lit)),
        f"SIDE = {side}",
        CROSS,
        function("def flip(n):", FLIP[stored_in]),
        function("def is_dark():", IS_DARK[stored_in]),
        for_each("lamp", side * side, PRESS, *([after_press] if after_press else [])),
        use("fuse", fuse or 'await player.say("Best left alone.")'),
        door("Story.is_open" if after_press else "is_dark()"),
    ]
    lamps = row("lamp", side * side)
    return Case(
        f"lights-{side}x{side}-{stored_in}-{name}",
        verdict,
        f"{lamps} fuse door",
        parts,
        f"{uses('lamp', SOLUTIONS[side])}; use door",
        stands=dict.fromkeys(lamps.split()),
    )


CASES = [
    lights(3, "bools", "door", "proven"),
    lights(3, "mask", "latch", "proven", after_press=LATCH),
    lights(3, "string", "door", "proven"),
    lights(3, "bools", "kicked-once", "proven", fuse=KICK_ONCE),
    lights(3, "bools", "switch-breaks", "dead_ends", fuse='scene.hide("lamp4")'),
    lights(
        3,
        "mask",
        "blows-when-all-lit",
        "dead_ends",
        after_press="""
        if Story.lamps == 0b111_111_111:
            scene.hide("door")
        Story.is_open = is_dark()
        """,
    ),
    lights(4, "bools", "latch", "proven", after_press=LATCH),
    lights(4, "string", "door", "proven"),
    lights(4, "mask", "unsolvable", "unwinnable"),
    lights(4, "bools", "unsolvable", "unwinnable", after_press=LATCH),
    lights(4, "bools", "kicked-once", "dead_ends", fuse=KICK_ONCE),
    # On this board the other switches can do the work of any one.
    lights(4, "bools", "switch-breaks", "proven", fuse='scene.hide("lamp5")'),
    lights(5, "bools", "door", "proven"),
    lights(5, "bools", "latch", "proven", after_press=LATCH),
    lights(5, "mask", "door", "proven"),
    lights(5, "mask", "latch", "proven", after_press=LATCH),
    lights(5, "string", "latch", "proven", after_press=LATCH),
    lights(5, "bools", "unsolvable", "unwinnable"),
    lights(5, "mask", "unsolvable", "unwinnable", after_press=LATCH),
    lights(5, "bools", "kicked-once", "dead_ends", fuse=KICK_ONCE),
    lights(5, "bools", "kicked-at-will", "proven", fuse="flip(0)"),
]
