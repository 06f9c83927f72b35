"""Times `footlight solve` on a generated game of commercial size, sound and with one dead end planted.

Usage: solver.py FOOTLIGHT [SEED]
"""

import random
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/solver"))
from toy import solve, write_game

ROOMS, ITEMS, PUZZLES, OPEN, REMARKS = 60, 80, 150, 20, 200


def generate(folder: Path, seed: int, has_dead_end: bool) -> None:
    """Twenty chains of puzzles run side by side through a tree of rooms, some of them behind doors."""
    dice = random.Random(seed)
    rooms: dict[str, list[str]] = {f"r{room}": [] for room in range(ROOMS)}
    script = ["class S(Variables):"]
    script += [f"  p{n}: bool = False" for n in range(PUZZLES)]
    script += [f"  seen{n}: bool = False" for n in range(REMARKS)]
    script += [f"  dial{n}: int = 0" for n in range(4)]

    def hotspot(name: str, among: range) -> str:
        rooms[dice.choice([f"r{n}" for n in among if len(rooms[f"r{n}"]) < 12])].append(name)
        return name

    def handle(event: str, *body: str) -> None:
        script.extend([f"@on.{event}", f"async def h{len(script)}():", *(f"  {line}" for line in body)])

    for room in range(1, ROOMS):
        parent = (room - 1) // 3
        door = f"S.p{room - 30}" if room >= 40 else "True"
        there, back = (
            hotspot(f"to{room}", range(parent, parent + 1)),
            hotspot(f"from{room}", range(room, room + 1)),
        )
        handle(f"use('{there}')", f"if {door}:", f"  await game.go('r{room}')")
        handle(f"use('{back}')", f"await game.go('r{parent}')")
    for n in range(4):
        handle(f"use('{hotspot(f'dial{n}', range(30, 31))}')", f"S.dial{n} = (S.dial{n} + 1) % 10")
    for n in range(PUZZLES):
        needs = [f"not S.p{n}"] + [f"S.p{n - OPEN}"] * (n >= OPEN)
        needs += [f"S.p{dice.randrange(n - OPEN)}"] if n > OPEN and dice.random() < 0.3 else []
        needs += ["(S.dial0, S.dial1, S.dial2, S.dial3) == (3, 1, 4, 1)"] * (n == 75)
        item = f"i{n - OPEN}" if OPEN <= n < OPEN + ITEMS else None
        effects = [f"S.p{n} = True", "await player.say('Done.')"]
        effects += [f"game.inventory.add('i{n}')"] * (n < ITEMS)
        effects += [f"game.inventory.remove('{item}')"] * (item is not None)
        target = hotspot(f"p{n}", range(ROOMS if n >= 40 else 40))
        handle(
            f"use('{target}', item={item!r})",
            f"if {' and '.join(needs)}:",
            *(f"  {line}" for line in effects),
        )
    for n in range(REMARKS):
        target = f"p{n}" if n < PUZZLES else hotspot(f"sight{n}", range(ROOMS))
        handle(
            f"look('{target}')", f"await player.say('Again.' if S.seen{n} else 'Oh.')", f"S.seen{n} = True"
        )
    ending = " and ".join(f"S.p{n}" for n in range(PUZZLES - OPEN, PUZZLES))
    handle(f"use('{hotspot('exit', range(ROOMS))}')", f"if {ending}:", "  game.end('won')")
    handle("use()", "await player.say('No.')")
    if has_dead_end:
        handle(f"use('{hotspot('well', range(40))}', item='i50')", "game.inventory.remove('i50')")
    write_game(folder, rooms, [f"i{n}" for n in range(ITEMS)], script)


def main(footlight: str, seed: str = "0") -> None:
    for has_dead_end, wanted in (False, "proven"), (True, "dead_ends"):
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), int(seed), has_dead_end)
            began = time.monotonic()
            report = solve(footlight, Path(folder))
            seconds = time.monotonic() - began
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
        actions = [found["action"] for found in report["dead_ends"]]
        print(f"{report['verdict']} {actions}: {report['states']} states, {seconds:.1f} s, {megabytes} MB")
        if (report["verdict"], actions) != (wanted, ["use well with i50"] * has_dead_end):
            sys.exit(f"wrong: {report}")


if __name__ == "__main__":
    main(*sys.argv[1:])
