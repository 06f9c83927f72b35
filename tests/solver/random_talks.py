"""Holds `footlight solve` on random Yarn against a search that shares no code with it.

Usage: random_talks.py FOOTLIGHT COUNT [FIRST_SEED]

A conversation is a table of nodes. It is written out as Yarn for the engine, and read directly by
the search. Much of it is talk that the solver passes over, beside talk that sets a flag.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from toy import solve, write_game

FLAGS, NODES, TARGETS = "abc", ["N0", "N1", "N2", "N3"], ["h0", "h1"]


def invent(seed):
    """Gives the nodes, what follows each conversation in its handler, and what the exit needs."""
    dice, ids = random.Random(seed), count()

    def condition():
        name = dice.choice([*FLAGS, *FLAGS, "visited N2"])
        return name, dice.random() < 0.6

    def maybe():
        return condition() if dice.random() < 0.4 else None

    def statement(node, depth):
        kinds = ["say", "say", "set", "set", "stop"][: 4 + (depth > 0)]
        kinds += ["detour", "jump"] if node < 3 else []
        kinds += ["if", "once", "menu", "menu", "group"] if depth < 2 else []
        match kind := dice.choice(kinds):
            case "set":
                return kind, dice.choice(FLAGS), dice.random() < (0.7 if seed % 2 else 1)
            case "detour" | "jump":
                return kind, NODES[dice.randint(node + 1, 3)]
            case "if":
                return kind, condition(), body(node, depth + 1), body(node, depth + 1)
            case "once":
                return kind, next(ids), body(node, depth + 1), body(node, depth + 1)
            case "menu" | "group":
                items = [
                    (next(ids), maybe(), dice.random() < 0.3, body(node, depth + 1)[:1])
                    for _ in range(2)
                ]
                return kind, tuple(items)
        return (kind,)

    def body(node, depth):
        return tuple(statement(node, depth) for _ in range(dice.randint(1, 3 - depth // 2 * 2)))

    nodes = {name: body(number, 0) for number, name in enumerate(NODES)}
    endings = [(condition(), dice.choice(FLAGS)) for _ in TARGETS]
    return nodes, endings, dice.sample(FLAGS, 2)


def written(condition):
    name, is_wanted = condition
    return "not " * (not is_wanted) + (f"$S.{name}" if name in FLAGS else 'visited("N2")')


def yarn(body, indent=""):
    for kind, *rest in body:
        match kind:
            case "say":
                yield f"{indent}Hm."
            case "stop":
                yield f"{indent}<<stop>>"
            case "set":
                yield f"{indent}<<set $S.{rest[0]} = {str(rest[1]).lower()}>>"
            case "detour" | "jump":
                yield f"{indent}<<{kind} {rest[0]}>>"
            case "if" | "once":
                yield f"{indent}<<if {written(rest[0])}>>" if kind == "if" else f"{indent}<<once>>"
                yield from yarn(rest[1], indent + "  ")
                yield f"{indent}<<else>>"
                yield from yarn(rest[2], indent + "  ")
                yield f"{indent}<<end{kind}>>"
            case _:
                for id, condition, is_once, inner in rest[0]:
                    test = " ".join(
                        ["once"] * is_once + ([f"if {written(condition)}"] if condition else [])
                    )
                    arrow = "->" if kind == "menu" else "=>"
                    yield f"{indent}{arrow} Item {id}." + f" <<{test}>>" * bool(test)
                    yield from yarn(inner, indent + "  ")
                yield ""


def script(endings, needs, is_inline):
    lines = ["class S(Variables):", *(f"  {flag}: bool = False" for flag in FLAGS)]
    for number, ((name, is_wanted), flag) in enumerate(endings):
        lines += [f"@on.use('h{number}')", f"async def h{number}():"]
        lines += [f"  before = S.{name}" if name in FLAGS else "  before = True"]
        lines += [f"  {'for _ in [0]: ' * is_inline}await game.yarn('N{number}')"]
        lines += [f"  if before == {is_wanted}: S.{flag} = not S.{flag}"]
    return [
        *lines,
        "@on.use('exit')",
        "async def leave():",
        f"  if S.{needs[0]} and S.{needs[1]}: game.end('out')",
    ]


def holds(condition, facts):
    return condition is None or (condition[0] in facts) == condition[1]


def outcomes(nodes, body, facts):
    """The facts that a conversation may end with. Each node's end is a statement of its own."""
    if not body:
        return {facts}
    (kind, *rest), after = body[0], body[1:]
    ends = frozenset(f"visited {one[1]}" for one in after if one[0] == "end")
    match kind:
        case "end":
            facts |= {f"visited {rest[0]}"}
        case "set":
            facts = facts | {rest[0]} if rest[1] else facts - {rest[0]}
        case "stop":
            return {facts | ends}
        case "jump":
            return outcomes(nodes, (*nodes[rest[0]], ("end", rest[0])), facts | ends)
        case "detour":
            after = (*nodes[rest[0]], ("end", rest[0]), *after)
        case "if":
            after = rest[1 if holds(rest[0], facts) else 2] + after
        case "once":
            after, facts = rest[2 if rest[0] in facts else 1] + after, facts | {rest[0]}
        case "menu" | "group":
            items = [
                one for one in rest[0] if holds(one[1], facts) and not (one[2] and one[0] in facts)
            ]
            if items and kind == "group":
                items.sort(key=lambda one: -bool(one[1]) - one[2])
                fresh = [one for one in items if one[0] not in facts]
                facts -= {one[0] for one in items if not fresh}
                items = (fresh or items)[:1]
            if items:
                ways = (outcomes(nodes, one[3] + after, facts | {one[0]}) for one in items)
                return set().union(*ways)
    return outcomes(nodes, after, facts)


def verdict(nodes, endings, needs):
    edges, waiting = {}, [frozenset()]
    while waiting:
        if (facts := waiting.pop()) in edges:
            continue
        edges[facts] = set()
        for node, ((name, is_wanted), flag) in zip(NODES, endings, strict=False):
            toggles = (name not in FLAGS or name in facts) == is_wanted
            for after in outcomes(nodes, (*nodes[node], ("end", node)), facts):
                edges[facts].add(after ^ {flag} if toggles else after)
        waiting += edges[facts]
    winning = {facts for facts in edges if facts.issuperset(needs)}
    while more := {facts for facts, ways in edges.items() if ways & winning} - winning:
        winning |= more
    return "proven" if len(winning) == len(edges) else "dead_ends" if winning else "unwinnable"


def try_seed(footlight, seed):
    nodes, endings, needs = invent(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_game(folder, {"yard": [*TARGETS, "exit"]}, [], script(endings, needs, seed % 5 == 4))
        text = (
            line
            for title, body in nodes.items()
            for line in (f"title: {title}", "---", *yarn(body), "===")
        )
        (folder / "dialogs").mkdir()
        (folder / "dialogs/a.yarn").write_text("\n".join(text))
        report = solve(footlight, folder, *["--cross-check", "150"] * (seed % 4 == 0))
    wanted = verdict(nodes, endings, needs)
    assert not report["exceptions"], (seed, report)
    assert report["verdict"] == wanted, (seed, wanted, report)
    return wanted


def main():
    footlight, total, first = sys.argv[1], int(sys.argv[2]), int([*sys.argv, 0][3])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        seeds = range(first, first + total)
        verdicts = Counter(pool.map(lambda seed: try_seed(footlight, seed), seeds))
    print(dict(verdicts))
    assert len(verdicts) == 3, "these games are too much alike to test anything"


if __name__ == "__main__":
    main()
