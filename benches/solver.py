"""Times `footlight solve` on generated games of commercial size, sound and with one dead end
planted.

It solves the plain game, the rich one, the rich one with Yarn, and the rich one with a keypad, a
shop, tiles and talk; or else the game with the traits that are named.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/solver"))
from toy import environment, solve, write_game  # type: ignore[import-not-found]

ROOMS, ITEMS, PUZZLES, OPEN, REMARKS = 60, 80, 150, 20, 200
RICH_TRAITS = {
    "props": "a solved puzzle's hotspot is hidden",
    "score": "each puzzle adds to a score, which picks the ending",
    "dialogs": "some puzzles are options of a dialog, among small talk",
    "pairs": "some puzzles use an item on an item",
    "levers": "some puzzles need a lever that goes both ways",
    "timers": "some puzzles need a timer to be running",
    "zones": "every room has a zone with a remark",
    "herrings": "a remark depends on the puzzles, and wrong items get their own",
}
# These draw no random numbers, so the rest of a game is the same with them and without.
LATER_TRAITS = {
    "keypad": "a puzzle needs four digits, which are kept in a string until Enter is pressed",
    "shop": "six puzzles use up wares, bought with the wage of a job that can be repeated",
    "tiles": "a puzzle needs 3x3 sliding tiles, which are kept in a string",
    "talk": "twelve puzzles need a word with an actor, whose count of talks picks the remark",
}
YARN_TRAIT = {"yarn": "twenty people have 2,000 lines of Yarn, and a puzzle needs a word with each"}
SPEAKERS = 20
PRICES = {f"ware{n}": price for n, price in enumerate([12, 20, 7, 35, 3, 18])}
TALKERS = 12


class Writer:
    """Twenty chains of puzzles run side by side through a tree of rooms, some of them behind
    doors.
    """

    def __init__(self, seed: int, traits: list[str], scale: int) -> None:
        self.dice, self.traits, self.scale = random.Random(seed), traits, scale
        self.item_count, self.puzzle_count = ITEMS * scale, PUZZLES * scale
        self.all_rooms, self.unlocked_rooms = range(ROOMS * scale), range(40 * scale)
        self.rooms: dict[str, list[str]] = {f"r{room}": [] for room in self.all_rooms}
        self.items = [f"i{n}" for n in range(self.item_count)]
        self.actors: dict[str, str] = {}
        self.stands: dict[str, None] = {}
        self.dialogs: dict[str, list[str]] = {}
        self.script = ["class S(Variables):", "  score: int = 0"]
        self.script += [
            f"  {name}{n}: bool = False"
            for n in range(self.puzzle_count)
            for name in ("p", "lever")
        ]
        self.script += [f"  seen{n}: bool = False" for n in range(REMARKS * self.scale)]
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
        for room in self.all_rooms[1:]:
            parent = (room - 1) // 3
            door = "True" if room in self.unlocked_rooms else f"S.p{room - 30 * self.scale}"
            there = self.hotspot(f"to{room}", range(parent, parent + 1))
            back = self.hotspot(f"from{room}", range(room, room + 1))
            self.define(f"on.use('{there}')", f"if {door}:", f"  await game.go('r{room}')")
            self.define(f"on.use('{back}')", f"await game.go('r{parent}')")

    def needs(self, n: int) -> list[str]:
        needs = [f"not S.p{n}"] + [f"S.p{n - OPEN}"] * (n >= OPEN)
        needs += (
            [f"S.p{self.dice.randrange(n - OPEN)}"] if n > OPEN and self.dice.random() < 0.3 else []
        )
        needs += ["(S.dial0, S.dial1, S.dial2, S.dial3) == (3, 1, 4, 1)"] * (n == 75 * self.scale)
        if "levers" in self.traits and n % 13 == 5:
            self.define(
                f"on.use('{self.hotspot(f'lever{n}', self.unlocked_rooms)}')",
                f"S.lever{n} = not S.lever{n}",
            )
            needs.append(f"S.lever{n}")
        if "timers" in self.traits and n % 50 == 9:
            self.define(
                f"on.use('{self.hotspot(f'bell{n}', self.unlocked_rooms)}')",
                f"game.start_timer('t{n}', 900)",
            )
            self.define(f"on.timer('t{n}')", "await player.say('Too late.')")
            needs.append(f"game.timer_running('t{n}')")
        return needs

    def tie_to_later_traits(self, n: int, needs: list[str], effects: list[str]) -> None:
        """Whatever the scale, as many puzzles need them, and as far through the game."""
        stage, remainder = divmod(n, self.scale)
        if remainder:
            return
        if "keypad" in self.traits and stage == 46:
            needs.append("Keypad.is_open")
        if "tiles" in self.traits and stage == 103:
            needs.append("Tiles.board == '12345678_'")
        if "shop" in self.traits and stage % 25 == 17:
            needs.append(f"'ware{stage // 25}' in game.inventory")
            effects.append(f"game.inventory.remove('ware{stage // 25}')")
        if "talk" in self.traits and stage % 12 == 2 and stage // 12 < TALKERS:
            needs.append(f"Talk.has_met{stage // 12}")
        if "yarn" in self.traits and stage % 7 == 3 and stage // 7 < SPEAKERS:
            needs.append(f"yarn.knows{stage // 7}")

    def puzzle(self, n: int) -> None:
        needs, item = self.needs(n), f"i{n - OPEN}" if OPEN <= n < OPEN + self.item_count else None
        effects = [f"S.p{n} = True", "await player.say('Done.')"]
        effects += [f"game.inventory.add('i{n}')"] * (n < self.item_count)
        effects += [f"game.inventory.remove('{item}')"] * (item is not None)
        effects += ["S.score += 5"] * ("score" in self.traits)
        self.tie_to_later_traits(n, needs, effects)
        target = self.hotspot(
            f"p{n}", self.all_rooms if n >= 40 * self.scale else self.unlocked_rooms
        )
        if "herrings" in self.traits:
            self.define(
                f"on.use('{target}', item='i{(n + 7) % self.item_count}')",
                "await player.say('Nearly.')",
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
        for n in range(REMARKS * self.scale):
            target = f"p{n}" if n < self.puzzle_count else self.hotspot(f"sight{n}", self.all_rooms)
            again = f"S.seen{n}" + f" or S.p{n % self.puzzle_count} or S.seen{n // 2}" * (
                "herrings" in self.traits
            )
            say = f"await player.say('Again.' if {again} else 'Oh.')"
            self.define(f"on.look('{target}')", say, f"S.seen{n} = True")
        if "zones" in self.traits:
            self.define("on.step('mat')", "if first_time('mat'):", "  await player.say('Soft.')")
        self.define("on.use()", "await player.say('No.')")

    def panel(self, room: str, buttons: list[str]) -> None:
        self.rooms[room] += buttons
        self.stands |= dict.fromkeys(buttons)

    def keypad(self) -> None:
        self.script += ["class Keypad(Variables):", "  typed: str = ''", "  is_open: bool = False"]
        self.panel("r31", [*(f"key{digit}" for digit in range(10)), "enter"])
        for digit in range(10):
            self.define(
                f"on.use('key{digit}')", "if len(Keypad.typed) < 4:", f"  Keypad.typed += '{digit}'"
            )
        self.define(
            "on.use('enter')",
            "if Keypad.typed == '2580':",
            "  Keypad.is_open = True",
            "Keypad.typed = ''",
        )

    def shop(self) -> None:
        self.script += ["class Purse(Variables):", "  coins: int = 0", f"PRICES = {PRICES}"]
        self.items += PRICES
        self.rooms["r33"].append("stall")
        self.rooms["r7"].append("job")
        self.define("on.use('job')", "Purse.coins += 5")
        self.define(
            "on.use('stall')",
            "ware = await game.choose(*PRICES)",
            "if ware not in game.inventory and Purse.coins >= PRICES[ware]:",
            "  Purse.coins -= PRICES[ware]",
            "  game.inventory.add(ware)",
        )

    def tiles(self) -> None:
        self.script += [
            "class Tiles(Variables):",
            "  board: str = '_13726548'",
            "def slide(n):",
            "  gap = Tiles.board.index('_')",
            "  if abs(gap % 3 - n % 3) + abs(gap // 3 - n // 3) == 1:",
            "    cells = list(Tiles.board)",
            "    cells[gap], cells[n] = cells[n], cells[gap]",
            "    Tiles.board = ''.join(cells)",
        ]
        self.panel("r32", [f"tile{n}" for n in range(9)])
        for n in range(9):
            self.define(f"on.use('tile{n}')", f"slide({n})")

    def talk(self) -> None:
        self.script += ["LINES = ['Fine day.', 'Looks like rain.', 'Off you go.']"]
        self.script += ["class Talk(Variables):"]
        for n in range(TALKERS):
            self.script += [f"  count{n}: int = 0", f"  has_met{n}: bool = False"]
        for n in range(TALKERS):
            self.actors[f"talker{n}"] = f"r{3 * n + 2}"
            self.define(
                f"on.talk('talker{n}')",
                f"await actor('talker{n}').say(LINES[Talk.count{n} % 3])",
                f"Talk.count{n} += 1",
                f"Talk.has_met{n} = True",
            )

    def yarn(self) -> None:
        for n in range(SPEAKERS):
            self.actors[f"speaker{n}"] = f"r{3 * (n % 13) + n // 13}"
            self.define(f"on.talk('speaker{n}')", f"await game.yarn('Hello{n}')")
            self.dialogs[f"dialogs/speaker{n}.yarn"] = conversation(n)


def conversation(n: int) -> list[str]:
    """A hundred lines and options: greetings, a hub of topics, two nested menus and a detour."""

    def talk(about: str, count: int, depth: int = 0) -> list[str]:
        speakers = ["ann", f"speaker{n}"]
        return [f"{'    ' * depth}{speakers[k % 2]}: {about}, part {k}." for k in range(count)]

    lines = [f"title: Hello{n}", "---", f"<<declare $knows{n} = false>>"]
    lines += [f"<<declare $trust{n} = 0>>", "<<once>>", *talk("A first meeting", 8, 1), "<<else>>"]
    lines += [f"    => speaker{n}: Greeting {k}." for k in range(4)]
    lines += [f'    => speaker{n}: So soon? <<if visited_count("Topics{n}") > 5>>', "<<endonce>>"]
    lines += [f"speaker{n}: News {k}. <<if $S.p{(7 * n + 11 * k) % PUZZLES}>>" for k in range(6)]
    lines += [f"<<jump Topics{n}>>", "===", f"title: Topics{n}", "---"]
    for topic in range(4):
        lines += [f"-> Topic {topic}? <<once>>", *talk(f"Topic {topic}", 8, 1)]
    lines += ["-> Yourself?", *talk("A life", 6, 1), "    -> Go on. <<once>>", *talk("More", 6, 2)]
    lines += [f"        <<set $trust{n} += 1>>", "    -> How dull.", *talk("Offence", 4, 2)]
    lines += [f"-> The secret? <<if $S.p{max(7 * n - 17, 0)}>>", f"    <<detour Secret{n}>>"]
    lines += ["-> Goodbye.", f"    speaker{n}: Come again. <<if $trust{n} > 0>>", "    <<stop>>"]
    lines += [f"<<jump Topics{n}>>", "===", f"title: Secret{n}", "---", *talk("A riddle", 8)]
    lines += ["-> A guess.", *talk("Wrong", 5, 1), "-> The answer.", *talk("Right", 8, 1)]
    return [*lines, f"    <<set $knows{n} = true>>", "===", ""]


def generate(folder: Path, seed: int, has_dead_end: bool, traits: list[str], scale: int) -> None:
    writer = Writer(seed, traits, scale)
    writer.doors()
    for n in range(4):
        dial = writer.hotspot(f"dial{n}", range(30, 31))
        writer.define(f"on.use('{dial}')", f"S.dial{n} = (S.dial{n} + 1) % 10")
    for n in range(writer.puzzle_count):
        writer.puzzle(n)
    writer.remarks()

    solved = " and ".join(f"S.p{n}" for n in range(writer.puzzle_count)[-OPEN:])
    ending = f"'best' if S.score > {700 * scale} else 'won'" if "score" in traits else "'won'"
    writer.define(
        f"on.use('{writer.hotspot('exit', writer.all_rooms)}')",
        f"if {solved}:",
        f"  game.end({ending})",
    )
    if has_dead_end:
        well = writer.hotspot("well", writer.unlocked_rooms)
        writer.define(f"on.use('{well}', item='i50')", "game.inventory.remove('i50')")

    later = {
        "keypad": writer.keypad,
        "shop": writer.shop,
        "tiles": writer.tiles,
        "talk": writer.talk,
        "yarn": writer.yarn,
    }
    for trait, add in later.items():
        if trait in traits:
            add()
    write_game(
        folder,
        writer.rooms,
        writer.items,
        writer.script,
        stands=writer.stands,
        actors=writer.actors,
    )
    for file, lines in writer.dialogs.items():
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_text("\n".join(lines))


def family_kibibytes(process: int) -> int:
    """The memory of a process and its descendants, with each shared page counted once. It is 0
    where there is no /proc.
    """
    total = 0
    # A process or a thread may end while it is being read.
    with suppress(OSError):
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
        total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(family_kibibytes(int(child)) for child in children.read_text().split())
    return total


class Meter:
    """Runs the solver, and keeps its time and peak memory apart from those of the replays."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.kibibytes = 0

    def watch(self, process: int, has_ended: threading.Event) -> None:
        """The system keeps the peak of the largest process only, so a sum has to be sampled."""
        while not has_ended.wait(0.2):
            self.kibibytes = max(self.kibibytes, family_kibibytes(process))

    def run(self, folder: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            began, has_ended = time.monotonic(), threading.Event()
            solver = subprocess.Popen(
                command, stdout=output, stderr=errors, env=environment(folder)
            )
            watcher = threading.Thread(target=self.watch, args=(solver.pid, has_ended), daemon=True)
            watcher.start()
            _, status, usage = os.wait4(solver.pid, 0)
            self.seconds = time.monotonic() - began
            solver.returncode = os.waitstatus_to_exitcode(status)
            has_ended.set()
            watcher.join()

            self.kibibytes = max(self.kibibytes, usage.ru_maxrss)
            output.seek(0)
            errors.seek(0)
            return subprocess.CompletedProcess(
                command, solver.returncode, output.read(), errors.read()
            )


def time_solver(
    footlight: str, traits: list[str], has_dead_end: bool, arguments: argparse.Namespace
) -> float:
    """Prints the figures and gives the seconds. A wrong verdict ends the benchmark."""
    meter = Meter()
    flags = ["--max-seconds", arguments.max_seconds] if arguments.max_seconds else []
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), arguments.seed, has_dead_end, traits, arguments.scale)
        report = solve(footlight, Path(folder), *flags, run_solver=meter.run)

    actions = [found["action"] for found in report["dead_ends"]]
    figures = f"{report['states']} states, {meter.seconds:.1f} s, {meter.kibibytes >> 10} MiB"
    print(f"{len(traits)} traits, {report['verdict']} {actions}: {figures}", flush=True)
    wanted = ("dead_ends", ["use well with i50"]) if has_dead_end else ("proven", [])
    if (report["verdict"], actions) != wanted or report["exceptions"]:
        sys.exit(f"wrong: {report}")
    return meter.seconds


def parse_arguments() -> argparse.Namespace:
    every_trait = RICH_TRAITS | LATER_TRAITS | YARN_TRAIT
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name}: {meaning}" for name, meaning in every_trait.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("footlight")
    parser.add_argument("seed", nargs="?", type=int, default=0)
    parser.add_argument("traits", nargs="*", metavar="TRAIT")
    parser.add_argument("--against", metavar="OLD", help="also time this engine on the rich game")
    parser.add_argument(
        "--scale",
        type=int,
        default=1,
        metavar="N",
        help="multiply the rooms, items, puzzles and remarks",
    )
    parser.add_argument("--max-seconds", metavar="S", help="the limit for each solve")
    arguments = parser.parse_intermixed_args()
    if unknown := [trait for trait in arguments.traits if trait not in every_trait]:
        parser.error(f"there is no trait {unknown[0]}")
    if arguments.scale < 1:
        parser.error("the scale is at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    games: list[list[str]] = [[], [*RICH_TRAITS], [*RICH_TRAITS, *YARN_TRAIT]]
    games.append([*RICH_TRAITS, *LATER_TRAITS])
    for traits in [arguments.traits] if arguments.traits else games:
        seconds = {
            has_dead_end: time_solver(arguments.footlight, traits, has_dead_end, arguments)
            for has_dead_end in (False, True)
        }

    if arguments.against:
        print(f"{arguments.against}:")
        for has_dead_end, new in seconds.items():
            old = time_solver(arguments.against, [*RICH_TRAITS], has_dead_end, arguments)
            print(f"  the last game above took {new / old:.2f} of that time")


if __name__ == "__main__":
    main()
