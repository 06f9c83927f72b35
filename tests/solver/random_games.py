"""Compares `footlight solve` with a plain search that shares no code with it.

Usage: random_games.py FOOTLIGHT COUNT [FIRST_SEED]

A game is a table of handlers. It is written out as Python for the engine, and read directly by the
search.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toy import solve, write_game

FLAGS, ITEMS, END = ["a", "b", "c", "d", "e"], ["key", "rope", "coin"], "end"


def invent(seed):
    """Gives rooms and handlers. A handler is (verb, target, item) and a list of statements."""
    dice = random.Random(seed)
    rooms = {f"r{r}": [f"h{r}{h}" for h in range(5)] for r in range(dice.randint(1, 3))}
    things = [thing for room in rooms.values() for thing in room[1:]]
    is_cruel = seed % 2 == 1

    def condition():
        kind = dice.choice(["flag", "flag", "flag", "has", "count"])
        if kind == "count":
            return ("count", dice.randint(0, 2), dice.random() < 0.7)
        return (kind, dice.choice(FLAGS if kind == "flag" else ITEMS), dice.random() < 0.75)

    def statement(depth):
        kinds = ["set"] * 5 + ["give"] * 3 + ["count", "timer", "show", "once"]
        kinds += ["if"] * 6 + ["roll", "choose"] if depth < 2 else []
        kinds += ["clear", "clear", "take", "take", "hide", "go"] if is_cruel else []
        match kind := dice.choice(kinds):
            case "if":
                return (
                    kind,
                    condition(),
                    body(depth + 1),
                    body(depth + 1) if dice.random() < 0.3 else [],
                )
            case "roll" | "choose":
                return (kind, None, body(depth + 1), body(depth + 1))
            case "once":
                return (kind, dice.choice("xy"), body(2), [])
            case "set" | "clear":
                return (kind, dice.choice(FLAGS))
            case "give" | "take":
                return (kind, dice.choice(ITEMS))
            case "show" | "hide":
                return (kind, dice.choice(things[:3]))
            case "go":
                return (kind, dice.choice(list(rooms)))
        return (kind, None)

    def body(depth):
        return [statement(depth) for _ in range(dice.randint(1, 2))]

    def behind(count, statements):
        return behind(count - 1, [("if", condition(), statements, [])]) if count else statements

    handlers = {("timer", "bell", None): body(1), ("use", "key", "rope"): body(1)}
    for index, room in enumerate(rooms.values()):
        handlers["use", room[0], None] = behind(
            dice.randint(0, 1), [("go", f"r{(index + 1) % len(rooms)}")]
        )
    for thing in things:
        handlers["use", thing, None] = body(0)
        handlers["look", thing, None] = body(1) if dice.random() < 0.2 else []
        handlers["use", thing, dice.choice(ITEMS)] = body(0) if dice.random() < 0.4 else []
    if seed % 3 == 0:
        flag, lever, dial = dice.choice(FLAGS), *dice.sample(things[:-1], 2)
        flip = ("if", ("flag", flag, True), [("clear", flag)], [("set", flag)])
        handlers["use", lever, None] = behind(dice.randint(0, 1), [flip])
        handlers["use", dial, None] = behind(dice.randint(0, 1), [("count", None)])
    handlers["use", things[-1], None] = behind(dice.randint(1, 3), [(END, None)])
    return rooms, handlers


def python(body, indent):
    lines = []
    for kind, what, *branches in body:
        if kind == "if":
            test = {"flag": "S.{}", "has": "'{}' in game.inventory", "count": "S.count == {}"}[
                what[0]
            ]
            lines.append(f"{indent}if {'' if what[2] else 'not '}({test.format(what[1])}):")
        else:
            form = {
                "roll": "if game.random(2) == 0:",
                "choose": "if await game.choose(yes='Yes', no='No') == 'yes':",
                "once": "if first_time('{0}'):",
                "set": "S.{0} = True",
                "clear": "S.{0} = False",
                "give": "game.inventory.add('{0}')",
                "take": "game.inventory.discard('{0}')",
                "count": "S.count = (S.count + 1) % 3",
                "timer": "game.start_timer('bell', 5000)",
                "show": "scene('r0').show('{0}')",
                "hide": "scene('r0').hide('{0}')",
                "go": "await game.go('{0}')",
                END: "game.end('won')",
            }[kind]
            lines.append(indent + form.format(what))
        if branches:
            lines += [
                *python(branches[0], indent + "  "),
                f"{indent}else:",
                *python(branches[1], indent + "  "),
            ]
    return lines or [f"{indent}pass"]


def script(handlers):
    lines = [
        "class S(Variables):",
        "  count: int = 0",
        *(f"  {flag}: bool = False" for flag in FLAGS),
    ]
    for number, ((verb, target, item), body) in enumerate(handlers.items()):
        lines += [
            f"@on.{verb}('{target}'{f', item={item!r}' if item else ''})",
            f"async def h{number}():",
        ]
        lines += python(body, "  ")
    return lines


def outcomes(body, state):
    """A state is the room, the count, and the set of all that is true."""
    if not body:
        return {state}
    (kind, what, *branches), rest = body[0], body[1:]
    room, count, facts = state
    match kind:
        case "if":
            holds = count == what[1] if what[0] == "count" else what[1] in facts
            return outcomes(branches[holds != what[2]] + rest, state)
        case "roll" | "choose":
            return outcomes(branches[0] + rest, state) | outcomes(branches[1] + rest, state)
        case "once":
            return outcomes(branches[what in facts] + rest, (room, count, facts | {what}))
        case "set" | "give" | "hide" | "timer" | "end":
            facts |= {what or kind}
        case "clear" | "take" | "show":
            facts -= {what}
    return outcomes(rest, (what if kind == "go" else room, (count + (kind == "count")) % 3, facts))


def verdict(rooms, handlers):
    first = ("r0", 0, frozenset())
    sources, waiting = {first: set()}, [first]
    while waiting:
        room, count, facts = state = waiting.pop()
        for (verb, target, item), body in handlers.items() if END not in facts else ():
            if verb == "timer":
                found = outcomes(body, (room, count, facts - {verb})) if verb in facts else ()
            else:
                is_there = (
                    target in facts
                    if target in ITEMS
                    else target in rooms[room] and target not in facts
                )
                found = (
                    outcomes(body, state) if is_there and (item is None or item in facts) else ()
                )
            for after in found:
                waiting += [after] * (after not in sources)
                sources.setdefault(after, set()).add(state)
    waiting = [state for state in sources if END in state[2]]
    alive = set(waiting)
    while waiting:
        new = sources[waiting.pop()] - alive
        alive |= new
        waiting += new
    return "proven" if len(alive) == len(sources) else "dead_ends" if alive else "unwinnable"


def compare(seed):
    rooms, handlers = invent(seed)
    with tempfile.TemporaryDirectory() as folder:
        write_game(Path(folder), rooms, ITEMS, script(handlers))
        try:
            report = solve(sys.argv[1], Path(folder), "--cross-check", "100")
            wanted = verdict(rooms, handlers)
            assert report["verdict"] == wanted and not report["exceptions"], (wanted, report)
            assert bool(report["dead_ends"]) == (wanted == "dead_ends"), report
        except AssertionError as error:
            print(f"seed {seed}: {error}", file=sys.stderr)
            return "wrong"
    return wanted


if __name__ == "__main__":
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tally = Counter(pool.map(compare, range(first, first + int(sys.argv[2]))))
    print(dict(tally))
    sys.exit(set(tally) != {"proven", "dead_ends", "unwinnable"})
