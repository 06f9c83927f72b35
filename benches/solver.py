"""Times `footlight solve` on generated games of commercial size, sound and with one dead end
planted.

Usage: solver.py FOOTLIGHT [SEED [TRAIT...]]

It solves the plain game, then one with every trait, or with those that are named.
"""

import random
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/solver"))
from toy import solve, write_game  # type: ignore[import-not-found]

ROOMS, ITEMS, PUZZLES, OPEN, REMARKS = 60, 80, 150, 20, 200
TRAITS = {
    "props": "a solved puzzle's hotspot is hidden",
    "score": "each puzzle adds to a score, which picks the ending",
    "dialogs": "some puzzles are options of a dialog, among small talk",
    "pairs": "some puzzles use an item on an item",
    "levers": "some puzzles need a lever that goes both ways",
    "timers": "some puzzles need a timer to be running",
    "zones": "every room has a zone with a remark",
    "herrings": "a remark depends on the puzzles, and wrong items get their own",
}


class Writer:
    """Twenty chains of puzzles run side by side through a tree of rooms, some of them behind
    doors.
    """

    def __init__(self, seed: int, traits: list[str]) -> None:
        self.dice, self.traits = random.Random(seed), traits
        self.rooms: dict[str, list[str]] = {f"r{room}": [] for room in range(ROOMS)}
        self.items = [f"i{n}" for n in range(ITEMS)]
        self.script = ["class S(Variables):", "  score: int = 0"]
        self.script += [
            f"  {name}{n}: bool = False" for n in range(PUZZLES) for name in ("p", "lever")
        ]
        self.script += [f"  seen{n}: bool = False" for n in range(REMARKS)]
        self.script += [f"  dial{n}: int = 0" for n in range(4)]

    def hotspot(self, name: str, among: range) -> str:
        self.rooms[
            self.dice.choice([f"r{n}" for n in among if len(self.rooms[f"r{n}"]) < 12])
        ].append(name)
        return name

    def define(self, decorator: str, *body: str) -> None:
        self.script += [
            f"@{decorator}",
            f"async def h{len(self.script)}():",
            *(f"  {line}" for line in body),
        ]

    def doors(self) -> None:
        for room in range(1, ROOMS):
            parent = (room - 1) // 3
            door = f"S.p{room - 30}" if room >= 40 else "True"
            there = self.hotspot(f"to{room}", range(parent, parent + 1))
            back = self.hotspot(f"from{room}", range(room, room + 1))
            self.define(f"on.use('{there}')", f"if {door}:", f"  await game.go('r{room}')")
            self.define(f"on.use('{back}')", f"await game.go('r{parent}')")

    def needs(self, n: int) -> list[str]:
        needs = [f"not S.p{n}"] + [f"S.p{n - OPEN}"] * (n >= OPEN)
        needs += (
            [f"S.p{self.dice.randrange(n - OPEN)}"] if n > OPEN and self.dice.random() < 0.3 else []
        )
        needs += ["(S.dial0, S.dial1, S.dial2, S.dial3) == (3, 1, 4, 1)"] * (n == 75)
        if "levers" in self.traits and n % 13 == 5:
            self.define(
                f"on.use('{self.hotspot(f'lever{n}', range(40))}')", f"S.lever{n} = not S.lever{n}"
            )
            needs.append(f"S.lever{n}")
        if "timers" in self.traits and n % 50 == 9:
            self.define(
                f"on.use('{self.hotspot(f'bell{n}', range(40))}')", f"game.start_timer('t{n}', 900)"
            )
            self.define(f"on.timer('t{n}')", "await player.say('Too late.')")
            needs.append(f"game.timer_running('t{n}')")
        return needs

    def puzzle(self, n: int) -> None:
        needs, item = self.needs(n), f"i{n - OPEN}" if OPEN <= n < OPEN + ITEMS else None
        effects = [f"S.p{n} = True", "await player.say('Done.')"]
        effects += [f"game.inventory.add('i{n}')"] * (n < ITEMS)
        effects += [f"game.inventory.remove('{item}')"] * (item is not None)
        effects += ["S.score += 5"] * ("score" in self.traits)
        target = self.hotspot(f"p{n}", range(ROOMS if n >= 40 else 40))
        if "herrings" in self.traits:
            self.define(
                f"on.use('{target}', item='i{(n + 7) % ITEMS}')", "await player.say('Nearly.')"
            )
        if "dialogs" in self.traits and item is None and n % 4 == 0:
            self.script.append(f"d{n} = Dialog('d{n}')")
            self.define(f"on.use('{target}')", f"d{n}.open()")
            for topic in "Who?", "Why?", "Where?":
                self.define(f"d{n}.option('{topic}', once=True)", "await player.say('I see.')")
            self.define(f"d{n}.option('Help!', when=lambda: {' and '.join(needs)})", *effects)
            self.define(f"d{n}.option('Bye.', ends=True)", "pass")
            return
        if "pairs" in self.traits and item and n % 9 == 0:
            self.items.append(f"tool{n}")
            self.define(f"on.use('{target}')", f"game.inventory.add('tool{n}')")
            target = f"tool{n}"
        elif "props" in self.traits:
            effects.append(f"scene.hide('{target}')")
        lines = [f"if {' and '.join(needs)}:", *(f"  {line}" for line in effects)]
        self.define(f"on.use('{target}', item={item!r})", *lines)

    def remarks(self) -> None:
        for n in range(REMARKS):
            target = f"p{n}" if n < PUZZLES else self.hotspot(f"sight{n}", range(ROOMS))
            again = f"S.seen{n}" + f" or S.p{n % PUZZLES} or S.seen{n // 2}" * (
                "herrings" in self.traits
            )
            say = f"await player.say('Again.' if {again} else 'Oh.')"
            self.define(f"on.look('{target}')", say, f"S.seen{n} = True")
        if "zones" in self.traits:
            self.define("on.step('mat')", "if first_time('mat'):", "  await player.say('Soft.')")
        self.define("on.use()", "await player.say('No.')")


def generate(folder: Path, seed: int, has_dead_end: bool, traits: list[str]) -> None:
    writer = Writer(seed, traits)
    writer.doors()
    for n in range(4):
        dial = writer.hotspot(f"dial{n}", range(30, 31))
        writer.define(f"on.use('{dial}')", f"S.dial{n} = (S.dial{n} + 1) % 10")
    for n in range(PUZZLES):
        writer.puzzle(n)
    writer.remarks()
    solved = " and ".join(f"S.p{n}" for n in range(PUZZLES - OPEN, PUZZLES))
    ending = "'best' if S.score > 700 else 'won'" if "score" in traits else "'won'"
    writer.define(
        f"on.use('{writer.hotspot('exit', range(ROOMS))}')",
        f"if {solved}:",
        f"  game.end({ending})",
    )
    if has_dead_end:
        well = writer.hotspot("well", range(40))
        writer.define(f"on.use('{well}', item='i50')", "game.inventory.remove('i50')")
    write_game(folder, writer.rooms, writer.items, writer.script)


def main(footlight: str, seed: str = "0", *named: str) -> None:
    for traits in [list(named)] if named else [[], list(TRAITS)]:
        for has_dead_end, wanted in (False, "proven"), (True, "dead_ends"):
            with tempfile.TemporaryDirectory() as folder:
                generate(Path(folder), int(seed), has_dead_end, traits)
                began = time.monotonic()
                report = solve(footlight, Path(folder))
                seconds = time.monotonic() - began
            megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
            actions = [found["action"] for found in report["dead_ends"]]
            figures = f"{report['states']} states, {seconds:.1f} s, at most {megabytes} MB"
            print(f"{len(traits)} traits, {report['verdict']} {actions}: {figures}")
            if (report["verdict"], actions) != (wanted, ["use well with i50"] * has_dead_end):
                sys.exit(f"wrong: {report}")


if __name__ == "__main__":
    main(*sys.argv[1:])
