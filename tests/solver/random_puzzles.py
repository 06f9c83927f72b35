"""Holds `footlight solve` to `oracle.py` on seeded games of counts, shops, keypads, tiles, lamps,
scores and inventories, each with things about it that may spoil it.

Usage: random_puzzles.py FOOTLIGHT COUNT [FIRST_SEED]
"""

import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cases.case import function, story, use
from oracle import judge
from toy import solve, write_game


class Writer:
    """Each puzzle gives tests of its variables, and changes that the rest of the game may make."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.variables = {"is_open": False, "has_tried": False}
        self.helpers, self.handlers, self.items, self.unbounded = [], {}, [], []
        self.goals, self.tests, self.changes = [], [], []

    def one(self, *options):
        return self.dice.choice(options)

    def number(self, low, high):
        return self.dice.randint(low, high)

    def keys(self, bodies, goal):
        """Keys that may try their puzzle at each press, and may go dead once it is solved."""
        before = self.one("pass", "pass", "if Story.is_open:\n    return")
        after = self.one("pass", "pass", f"if {goal}:\n    Story.is_open = True")
        self.handlers |= {f"key{n}": [before, body, after] for n, body in enumerate(bodies)}
        self.goals.append(goal if after == "pass" else "Story.is_open")
        self.tests.append(goal)

    def count(self):
        self.variables["count"] = self.one(0, 0, 3, -2)
        self.unbounded.append("count")
        for _ in range(3):
            term = self.one("Story.count", "Story.count", "Story.count // 2", "(Story.count - 3)")
            self.tests += [
                f"{term} % {self.number(2, 4)} == {self.number(0, 2)}",
                f"{term} {self.one('>=', '>=', '==', '<', '!=')} {self.number(0, 11)}",
            ]
        remark = self.one("Story.count % 3", "min(Story.count, 2)", "0", "Story.count % 4")
        step = f"Story.count += {self.one(1, 1, 2, 3, 'game.random.randint(1, 2)')}"
        self.handlers["knock"] = [f'await player.say(["A.", "B.", "C."][{remark}])', step]
        self.goals.append(self.one(*self.tests))
        self.changes += ["Story.count = 0", f"Story.count += {self.number(1, 4)}"]
        self.changes.append(f"if Story.count > 4:\n    Story.count -= {self.number(1, 5)}")

    def riddle(self):
        self.variables["tries"] = 0
        self.unbounded.append("tries")
        wrong = self.one("pass", 'await player.say(["A.", "B."][Story.tries % 2])')
        loop = function('while await game.choose("a", "b") != "b":', wrong, "Story.tries += 1")
        self.handlers["sphinx"] = [loop, "Story.is_open = True"]
        self.goals.append("Story.is_open")
        self.tests.append("Story.is_open")
        self.changes.append("Story.tries = 0")

    def shop(self):
        self.variables["coins"] = self.one(0, 0, 9)
        self.unbounded.append("coins")
        prices = {ware: self.number(2, 11) for ware in ("oar", "sail", "bun")}
        self.items += prices
        self.helpers.append(f"PRICES = {prices}")
        self.handlers["job"] = [f"Story.coins += {self.number(1, 6)}"]
        self.handlers["stall"] = [
            "ware = await game.choose(*PRICES)",
            function(
                "if ware not in game.inventory and Story.coins >= PRICES[ware]:",
                "Story.coins -= PRICES[ware]",
                "game.inventory.add(ware)",
            ),
        ]
        self.goals.append('"oar" in game.inventory and "sail" in game.inventory')
        self.tests += [f"Story.coins {sign} {self.number(1, 22)}" for sign in (">=", ">=", "<")]
        self.tests += ["Story.coins % 2 == 1", '"oar" in game.inventory']
        self.changes += ["Story.coins = 0", 'game.inventory.remove("bun")']
        self.changes += ['game.inventory.remove("oar")\nStory.coins += 2', "Story.coins += 7"]

    def keypad(self):
        code = "".join(self.one(*"012") for _ in range(3))
        storage = self.one("short", "last", "long", "int", "long int", "slots")
        if "int" in storage:
            self.variables |= {"typed": 0, "digits": 0}
            press = "Story.typed = Story.typed * 3 + {n}"
            goal, clear = f"Story.typed == {int(code, 3)}", "Story.typed = Story.digits = 0"
            if storage == "int":
                press = function("if Story.digits < 3:", press, "Story.digits += 1")
        elif storage == "slots":
            self.variables |= {"a": 0, "b": 0, "c": 0, "d": 0, "e": 0, "f": 0}
            slots = ", ".join(f"Story.{slot}" for slot in "abcdef")
            press = f"{slots} = {slots.partition(', ')[2]}, {{n}}"
            goal = f"[{slots}] == {[int(digit) for digit in code * 2]}"
            clear = "Story.a = Story.f = 0"
        else:
            self.variables["typed"] = ""
            press = {
                "short": 'if len(Story.typed) < 3:\n    Story.typed += "{n}"',
                "last": 'Story.typed = (Story.typed + "{n}")[-3:]',
                "long": 'Story.typed += "{n}"',
            }[storage]
            forms = ['Story.typed == "{}"', 'Story.typed.endswith("{}")', '"{}" in Story.typed']
            goal, clear = self.one(*forms).format(code), 'Story.typed = ""'
            self.tests += [f'Story.typed.startswith("{code[0]}")', "len(Story.typed) == 2"]
        self.unbounded += ["typed"] * ("long" in storage)
        self.keys([press.format(n=n) for n in range(2 if storage == "long" else 3)], goal)
        if self.one(True, True, False):
            latch = self.one(f"Story.is_open = {goal}", f"if {goal}:\n    Story.is_open = True")
            self.handlers["enter"] = [latch, clear]
            self.goals[-1] = "Story.is_open"
        self.changes.append(clear)

    def tiles(self):
        start = "".join(self.dice.sample("aabbc_", 6))
        self.variables["board"] = start
        self.helpers.append(
            """
            def slide(n):
                gap = Story.board.index("_")
                if abs(gap % 3 - n % 3) + abs(gap // 3 - n // 3) == 1:
                    cells = list(Story.board)
                    cells[gap], cells[n] = cells[n], cells[gap]
                    Story.board = "".join(cells)
            """
        )
        self.keys([f"slide({n})" for n in range(6)], 'Story.board == "aabbc_"')
        self.tests += ['Story.board[0] == "_"', 'Story.board.startswith("ab")']
        self.changes += [f'Story.board = "{start}"', 'Story.board = Story.board.replace("c", "a")']

    def lamps(self):
        masks = [self.number(1, 511) for _ in range(self.one(7, 9, 10))]
        lit = self.one(masks[0] ^ masks[3] ^ masks[4], masks[1] ^ masks[2], self.number(1, 511))
        storage = self.one("flags", "mask", "text")
        if storage == "flags":
            self.variables |= {f"lit{n}": bool(lit >> n & 1) for n in range(9)}
            flip = 'setattr(Story, f"lit{n}", not getattr(Story, f"lit{n}"))'
            goal = self.one("not any({})", "sum({}) == 0")
            goal = goal.format('getattr(Story, f"lit{n}") for n in range(9)')
            reset = f'for n in range(9):\n    setattr(Story, f"lit{{n}}", bool({lit} >> n & 1))'
            self.tests.append("Story.lit2")
        elif storage == "mask":
            self.variables["lamps"] = lit
            flip, goal, reset = "Story.lamps ^= 1 << n", "Story.lamps == 0", f"Story.lamps = {lit}"
            self.tests += ["Story.lamps == 511", "Story.lamps & 4 == 4"]
        else:
            self.variables["lamps"] = text = "".join(".*"[lit >> n & 1] for n in range(9))
            turned = '("." if Story.lamps[n] == "*" else "*")'
            flip = f"Story.lamps = Story.lamps[:n] + {turned} + Story.lamps[n + 1 :]"
            goal, reset = '"*" not in Story.lamps', f'Story.lamps = "{text}"'
        self.helpers.append(function("def flip(*lamps):", function("for n in lamps:", flip)))
        lamps = [[n for n in range(9) if mask >> n & 1][:4] for mask in masks]
        self.keys([f"flip(*{some})" for some in lamps], goal)
        self.changes += [reset, "flip(0)", "flip(1, 5)"]

    def score(self):
        weights = [self.one(1, 1, 2) for _ in range(9)]
        self.variables |= {f"seen{n}": False for n in range(9)}
        self.handlers |= {f"key{n}": [f"Story.seen{n} = True"] for n in range(9)}
        total = " + ".join(f"Story.seen{n} * {weight}" for n, weight in enumerate(weights))
        self.helpers.append(f"def score():\n    return {total}")
        self.tests += [f"score() {sign} {self.number(1, 12)}" for sign in (">=", ">=", "==", "<")]
        self.goals.append(self.one(*self.tests))
        self.changes += ["Story.seen0 = Story.seen4 = False", "Story.seen1 = not Story.seen1"]

    def inventory(self):
        self.items += [f"thing{n}" for n in range(9)]
        for n in range(9):
            self.handlers[f"key{n}"] = [f'scene.hide("key{n}")', f'game.inventory.add("thing{n}")']
        self.tests += [f"len(game.inventory) {sign} {self.number(1, 9)}" for sign in (">=", "<")]
        self.tests.append('any(item.endswith("3") for item in game.inventory)')
        self.goals.append(self.one(*self.tests))
        loop = "for item in list(game.inventory):"
        self.changes += [
            function(loop, 'await player.say("One {item}.", item=item)'),
            function(loop, 'if item != "thing3":\n    game.inventory.remove(item)'),
            'game.inventory.remove("thing1")\nscene.show("key1")',
        ]

    def stranger(self):
        hotspot = self.one(*(name for name in self.handlers if name != "stall"))
        others = [f'scene.hide("{hotspot}")', "Story.is_open = not Story.is_open"]
        deed = self.one(*self.changes, *self.changes, *others, "Story.has_tried = True")
        match self.number(0, 4):
            case 0:
                return [function("if not Story.has_tried:", "Story.has_tried = True", deed)]
            case 1 | 2:
                return [function(f"if {self.one(*self.tests)}:", deed)]
        return [deed]

    def write(self):
        kinds = [self.count, self.shop, self.keypad] * 3 + [self.lamps] * 2
        self.one(*kinds, self.riddle, self.tiles, self.score, self.inventory)()
        strangers = {f"stranger{n}": self.stranger() for n in range(self.number(0, 2))}
        self.handlers |= strangers
        extra = self.one([], [], [self.one(*self.tests)], ["Story.has_tried"] * len(strangers))
        goal = " and ".join(f"({test})" for test in self.goals + extra)
        self.handlers["door"] = [function(f"if {goal}:", 'game.end("out")')]

        rooms = {"hall": list(self.handlers)}
        if self.one(True, False, False):
            far = [name for name in ("stall", "door") if name in self.handlers]
            rooms = {
                "hall": [*sorted(set(self.handlers) - set(far)), "down"],
                "cellar": [*far, "up"],
            }
            self.handlers["down"] = ['await game.go("cellar")']
            way_back = self.one("True", "True", "False", self.one(*self.tests))
            self.handlers["up"] = [function(f"if {way_back}:", 'await game.go("hall")')]
        helpers = [function("if True:", helper) for helper in self.helpers]
        handlers = [use(name, *body) for name, body in self.handlers.items()]
        return "\n\n".join([story(**self.variables), *helpers, *handlers]), rooms


def check(footlight, seed):
    """Gives the solver's verdict, which is the true one or `inconclusive`."""
    writer = Writer(seed)
    script, rooms = writer.write()
    stands = {name: None for name in writer.handlers if writer.one(True, False)}
    wanted = judge(script, rooms, writer.unbounded)
    with tempfile.TemporaryDirectory() as folder:
        write_game(Path(folder), rooms, writer.items, [script], stands=stands)
        report = solve(footlight, Path(folder), "--max-states", "20000")
    found = report["verdict"], bool(report["exceptions"])
    if found[0] == "inconclusive":
        print(f"seed {seed} is {wanted[0]}, and the solver gave up: {report['limit']}", flush=True)
    else:
        assert found == wanted, f"seed {seed}: {found}, not {wanted}\n{rooms}\n{script}"
    return found[0]


def main():
    footlight, count, first = sys.argv[1], int(sys.argv[2]), int((sys.argv[3:] or [0])[0])
    with ProcessPoolExecutor() as pool:
        verdicts = Counter(pool.map(check, [footlight] * count, range(first, first + count)))
    print(dict(verdicts))
    if verdicts["inconclusive"] * 50 > count:
        sys.exit("the solver gave up on more than one game in fifty")


if __name__ == "__main__":
    main()
