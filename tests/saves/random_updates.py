"""Applies seeded random updates to a game, and requires that every old save still means what its
player did.

Usage: random_updates.py FOOTLIGHT COUNT [FIRST_SEED]

Each thing in a game is an object here, whatever it is called in one version or the next. A
playthrough is followed on those objects, by rules that share no code with the engine, and the
engine's story must match.
"""

import copy
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "solver"))
from toy import write_game

VERSIONS, ACTIONS = 5, 9


class Thing:
    def __init__(self, name, **details):
        self.name = name
        vars(self).update(details)

    def __deepcopy__(self, memo):
        return self


@dataclass
class Story:
    """Only what the player has done."""

    room: Thing
    chapters: list = field(default_factory=list)
    facts: dict = field(default_factory=dict)
    held: list = field(default_factory=list)
    seen: set = field(default_factory=set)
    # A question and the answer to it, in a save made before its handler has ended.
    answered: tuple | None = None


class Game:
    def __init__(self, dice):
        self.dice, self.numbers, self.version = dice, itertools.count(), 1
        self.declarations, self.refuses = [], False
        self.variables = [self.variable() for _ in range(4)]
        self.items = [self.thing("item") for _ in range(4)]
        self.rooms = [self.room() for _ in range(3)]
        self.actors = [self.thing("actor", home=dice.choice([None, *self.rooms])) for _ in range(2)]
        self.chapters = [self.chapter(room) for room in self.rooms]
        self.question, self.options = "Guilty?", ["Spare him.", "Walk away."]
        for room in self.rooms:
            for button in room.buttons:
                button.body = [self.statement() for _ in range(4)]

    def thing(self, kind, **details):
        return Thing(f"{kind}{next(self.numbers)}", kind=kind, **details)

    def variable(self):
        return self.thing("variable", default=self.dice.randint(0, 1), is_text=False)

    def prop(self):
        return self.thing(
            "prop", is_hidden=self.dice.random() < 0.5, states=[self.thing("state") for _ in "abc"]
        )

    def room(self):
        buttons = [self.thing("button", body=[]) for _ in range(4)]
        return self.thing("room", buttons=buttons, props=[self.prop(), self.prop()])

    def chapter(self, start):
        inventory = self.dice.choice([None, self.dice.sample(self.items, 2)])
        sets = {self.dice.choice(self.variables): self.dice.randint(0, 2)}
        return self.thing("chapter", start=start, sets=sets, inventory=inventory)

    def statement(self):
        pick, room = self.dice.choice, self.dice.choice(self.rooms)
        prop = pick(room.props)
        return pick(
            [
                ("set", pick(self.variables), self.dice.randint(0, 1)),
                ("once", pick(self.variables)),
                (pick(["give", "take"]), pick(self.items)),
                (pick(["hide", "show"]), room, prop),
                ("state", room, prop, pick(prop.states)),
                ("place", pick(self.actors), room),
                pick(
                    [
                        ("go", room),
                        ("go", room),
                        ("chapter", pick(self.chapters)),
                        ("remove", pick(self.actors)),
                    ]
                ),
            ]
        )

    def things(self):
        inner = [thing for room in self.rooms for thing in room.props + room.buttons]
        states = [state for room in self.rooms for prop in room.props for state in prop.states]
        return [
            *self.variables,
            *self.items,
            *self.rooms,
            *self.actors,
            *self.chapters,
            *inner,
            *states,
        ]

    def body(self, button):
        """Less what refers to things that have been removed."""
        there = self.things()
        return [
            line
            for line in button.body
            if all(part in there for part in line if isinstance(part, Thing))
        ]

    def write(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        names = {
            room.name: [t.name for t in room.buttons + room.props] + ["judge"]
            for room in self.rooms
        }
        write_game(folder, names, [item.name for item in self.items], self.script())
        for room in self.rooms:
            lines = ["", "[actors]"] + [
                f"{a.name}.mark = 'west'" for a in self.actors if a.home is room
            ]
            for prop in room.props:
                lines += [f"[props.{prop.name}]", f"hidden = {json.dumps(prop.is_hidden)}"]
                lines += [f"states.{state.name} = {{}}" for state in prop.states]
            append(folder / "scenes" / room.name / "scene.toml", lines)
        append(folder / "cast.toml", [f"[{actor.name}]" for actor in self.actors])
        lines = ["id = 'toy'", "size = [640, 360]", "player = 'ann'", f"version = {self.version}"]
        for chapter in self.chapters:
            lines += [f"[chapters.{chapter.name}]", f"start.scene = '{chapter.start.name}'"]
            lines += [f"variables.S.{v.name} = {value(v, n)!r}" for v, n in chapter.sets.items()]
            if chapter.inventory is not None:
                lines.append(f"inventory = {[item.name for item in chapter.inventory]}")
        (folder / "game.toml").write_text("\n".join(lines))

    def script(self):
        lines = ["class S(Variables):", "    verdict: str = ''"]
        lines += [
            f"    {v.name}: {'str' if v.is_text else 'int'} = {value(v, v.default)!r}"
            for v in self.variables
        ]
        lines += self.declarations
        if self.refuses:
            lines += [f"@migration(to={self.version})", "def broken():", "    1 / 0"]
        buttons = [button for room in self.rooms for button in room.buttons]
        # Every handler has the same name, and their order changes with each version.
        for button in self.dice.sample(buttons, len(buttons)):
            lines += [f"@on.look('{button.name}')", "async def _():", "    is_first = first_time()"]
            lines += [f"    {python(line)}" for line in self.body(button)]
        places = ", ".join(f"actor('{actor.name}').scene" for actor in self.actors)
        lines += [
            "@on.look('judge')",
            "async def report():",
            f"    await player.say(str([{places}]))",
        ]
        lines += [
            "@on.talk('judge')",
            "async def judge():",
            f"    await player.say({self.question!r})",
        ]
        lines += [
            f"    answer = await game.choose({self.options})",
            "    await player.say('So be it.')",
        ]
        return [*lines, "    S.verdict = answer"]


def value(variable, number):
    return str(number) if variable.is_text else number


def append(file, lines):
    file.write_text(file.read_text() + "\n".join(lines) + "\n")


def python(line):
    match line:
        case "set", variable, number:
            return f"S.{variable.name} = {value(variable, number)!r}"
        case "once", variable:
            return f"if is_first: S.{variable.name} = {value(variable, 7)!r}"
        case "give" | "take" as verb, item:
            return f"game.inventory.{'add' if verb == 'give' else 'discard'}('{item.name}')"
        case "hide" | "show" as verb, room, prop:
            return f"scene('{room.name}').{verb}('{prop.name}')"
        case "state", room, prop, state:
            return f"scene('{room.name}').set('{prop.name}', '{state.name}')"
        case "place", actor, room:
            return f"actor('{actor.name}').place('west', scene='{room.name}')"
        case "remove", actor:
            return f"actor('{actor.name}').remove()"
        case "go", room:
            return f"await game.go('{room.name}')"
        case "chapter", chapter:
            return f"await game.begin_chapter('{chapter.name}')"


def begin_chapter(story, chapter):
    story.chapters = [other for other in story.chapters if other is not chapter] + [chapter]
    story.facts |= {
        (variable, variable.is_text): number for variable, number in chapter.sets.items()
    }
    story.room = chapter.start
    if chapter.inventory is not None:
        story.facts |= dict.fromkeys(story.held + chapter.inventory, "touched")
        story.held = list(chapter.inventory)


def act(game, story, button):
    for line in game.body(button):
        match line:
            case "set", variable, number:
                story.facts[variable, variable.is_text] = number
            case "once", variable if button not in story.seen:
                story.facts[variable, variable.is_text] = 7
            case "give" | "take" as verb, item:
                story.facts[item] = "touched"
                story.held = [other for other in story.held if other is not item] + [item] * (
                    verb == "give"
                )
            case "hide" | "show" as verb, _, prop:
                story.facts[prop, "hidden"] = verb == "hide"
            case "state", _, prop, state:
                story.facts[prop, "state"] = state
            case "place", actor, room:
                story.facts[actor] = room
            case "remove", actor:
                story.facts[actor] = None
            case "go", room:
                story.room = room
            case "chapter", chapter:
                begin_chapter(story, chapter)
    story.seen.add(button)


def load(game, saved):
    """What a save should come to in this version. Gives the story, and whether it is to be asked
    again.
    """
    story = copy.deepcopy(saved)
    story.chapters = [chapter for chapter in story.chapters if chapter in game.chapters]
    start, is_moved = story.chapters[-1].start, story.room not in game.rooms
    story.room = start if is_moved else story.room
    for actor in game.actors:
        if story.facts.get(actor) not in [None, *game.rooms]:
            story.facts[actor] = start
            if actor.home is not None:
                del story.facts[actor]
    inventories = [chapter.inventory for chapter in story.chapters if chapter.inventory is not None]
    added = [
        item for inventory in inventories[-1:] for item in inventory if item not in story.facts
    ]
    story.held += added
    story.facts |= dict.fromkeys(added, "touched")
    answered, story.answered = story.answered, None
    if answered is None or is_moved:
        return story, False
    is_sure = answered[0] == game.question and answered[1] in game.options
    story.facts |= {"verdict": answered[1]} if is_sure else {}
    return story, not is_sure


def expected(game, story):
    variables = {"S.verdict": story.facts.get("verdict", "")}
    for variable in game.variables:
        untouched = [variable.default] + [
            c.sets[variable] for c in story.chapters if variable in c.sets
        ]
        number = story.facts.get((variable, variable.is_text), untouched[-1])
        variables[f"S.{variable.name}"] = value(variable, number)
    props = {f"{room.name}.{prop.name}": prop for room in game.rooms for prop in room.props}
    places = [story.facts.get(actor, actor.home) for actor in game.actors]
    return {
        "scene": story.room.name,
        "chapter": story.chapters[-1].name,
        "variables": variables,
        "inventory": sorted(item.name for item in story.held if item in game.items),
        "hidden": sorted(
            name
            for name, prop in props.items()
            if story.facts.get((prop, "hidden"), prop.is_hidden)
        ),
        "states": {
            name: story.facts.get((prop, "state"), prop.states[0]).name
            for name, prop in props.items()
        },
        "places": str([place and place.name for place in places]),
    }


def groups(game):
    """Each list of things that share a scope, with that scope as a rename writes it."""
    found = [("S.", game.variables)] + [
        ("", things) for things in (game.items, game.rooms, game.actors, game.chapters)
    ]
    for room in game.rooms:
        found += [(f"{room.name}.", game.dice.choice([room.props, room.buttons]))]
    room = game.dice.choice(game.rooms)
    return [*found, (f"{room.name}.{room.props[0].name}.", room.props[0].states)]


def rename(game, scope, thing, name):
    game.declarations.append(f"renamed('{scope}{thing.name}', '{scope}{name}')")
    thing.name = name


def remove(game, things, thing, scope=""):
    things.remove(thing)
    game.declarations.append(f"removed('{scope}{thing.name}')")


def update(game, kind):
    dice = game.dice
    scope, things = dice.choice([group for group in groups(game) if len(group[1]) > 1])
    first, second = dice.sample(things, 2)
    variable, item, chapter = (
        dice.choice(game.variables),
        dice.choice(game.items),
        dice.choice(game.chapters),
    )
    prop, old_name = dice.choice(dice.choice(game.rooms).props), first.name
    match kind:
        case "rename":
            rename(game, scope, first, game.thing(first.kind).name)
        case "swap":
            rename(game, scope, first, second.name)
            rename(game, scope, second, old_name)
        case "shift":
            names = [(first, second.name), (second, game.thing(second.kind).name)]
            for thing, name in dice.sample(names, 2):
                rename(game, scope, thing, name)
        case "reuse":
            scope, things, old, new = dice.choice(
                [
                    ("S.", game.variables, variable, game.variable()),
                    ("", game.items, item, game.thing("item")),
                ]
            )
            new.name = old.name
            rename(game, scope, old, game.thing(old.kind).name)
            things.append(new)
            dice.choice(dice.choice(game.rooms).buttons).body.append(
                ("set", new, 5) if scope else ("give", new)
            )
        case "defaults":
            variable.default += 2
            prop.is_hidden = not prop.is_hidden
            prop.states.append(prop.states.pop(0))
            dice.choice(game.actors).home = dice.choice(game.rooms)
        case "chapter":
            chapter.sets[variable] = 9
            if chapter.inventory is not None and item not in chapter.inventory:
                chapter.inventory.append(item)
        case "prologue":
            game.chapters.insert(0, game.chapter(dice.choice(game.rooms)))
        case "retype":
            variable.is_text = True
        case "remove variable" if len(game.variables) > 2:
            remove(game, game.variables, variable, "S.")
            for chapter in game.chapters:
                chapter.sets.pop(variable, None)
        case "remove item" if len(game.items) > 2:
            remove(game, game.items, item)
            for chapter in game.chapters:
                chapter.inventory = chapter.inventory and [
                    other for other in chapter.inventory if other is not item
                ]
        case "remove room" if len(game.rooms) > 2:
            remove(game, game.rooms, room := dice.choice(game.rooms))
            for thing, key in [(c, "start") for c in game.chapters] + [
                (a, "home") for a in game.actors
            ]:
                if getattr(thing, key) is room:
                    setattr(thing, key, game.rooms[0])
        # Every save has begun the chapter that was first, which is therefore left.
        case "remove chapter" if not hasattr(chapter, "was_first"):
            remove(game, game.chapters, chapter)
        case "choice":
            game.question = dice.choice([game.question, game.question, "Innocent?"])
            game.options = dice.choice(
                [game.options[::-1], [f"Kill him {game.version}.", game.options[1]]]
            )


UPDATES = [
    "rename",
    "swap",
    "shift",
    "reuse",
    "defaults",
    "chapter",
    "prologue",
    "retype",
    "choice",
] * 2
UPDATES += ["remove variable", "remove item", "remove room", "remove room", "remove chapter"]


def run(footlight, folder, lines):
    (folder / "run.play").write_text("\n".join(lines))
    command = [footlight, "test", folder / "game", folder / "run.play", "--out", folder / "out"]
    return subprocess.run(command, capture_output=True, text=True)


def check_refusal(footlight, folder, game, slot):
    game.version, game.refuses = game.version + 1, True
    game.write(folder / "game")
    file = folder / f"out/saves/{slot}.json"
    before, done = file.read_bytes(), run(footlight, folder, [f"load {slot}"])
    assert done.returncode == 1 and "a migration failed" in done.stderr, done.stderr
    assert file.read_bytes() == before and run(footlight, folder, [f"save {slot}"]).returncode == 0
    assert file.with_suffix(".refused-1").read_bytes() == before


def check(footlight, seed):
    """Gives how many saves were loaded after each kind of update."""
    dice, saves, tally, kinds = random.Random(seed), {}, Counter(), []
    game = Game(dice)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for version in range(VERSIONS):
            game.chapters[0].was_first = True
            game.write(folder / "game")
            lines, wanted = [], []

            def look(story, lines=lines, wanted=wanted):
                lines += ["look judge", f"state {len(wanted)}.json"]
                wanted.append((lines[-3], expected(game, story)))

            story = Story(game.rooms[0])
            begin_chapter(story, game.chapters[0])
            # The playthrough goes on from whichever save is loaded last.
            for slot in dice.sample(list(saves), len(saves)):
                story, is_asked_again = load(game, saves[slot])
                lines.append(f"load {slot}")
                if is_asked_again:
                    lines.append("choose 1")
                    story.facts["verdict"] = game.options[0]
                look(story)
                tally.update(kinds)
            for count in range(ACTIONS):
                button = dice.choice(story.room.buttons)
                act(game, story, button)
                lines.append(f"look {button.name}")
                look(story)
                if count % 4 == 0:
                    lines.append(f"save {version}-{count}")
                    saves[f"{version}-{count}"] = copy.deepcopy(story)
            story.answered = (game.question, game.options[0])
            lines += ["talk judge", "choose 1 &", "wait 0.5 &", f"save {version}-choice &"]
            saves[f"{version}-choice"] = story

            done = run(footlight, folder, lines)
            assert done.returncode == 0, f"seed {seed}, version {version}: {done.stderr}"
            for index, (line, story) in enumerate(wanted):
                state = json.loads((folder / f"out/{index}.json").read_text())
                state |= {key: sorted(state[key]) for key in ("inventory", "hidden")}
                state["places"] = state["said"][-1]["text"]
                for key, right in story.items():
                    where = (
                        f"seed {seed}, version {version}, after `{line}`, with {game.declarations}"
                    )
                    assert state[key] == right, f"{where}: {key} is {state[key]}, not {right}"
            kinds = dice.choices(UPDATES, k=3)
            for kind in kinds:
                update(game, kind)
            game.version += dice.randint(0, 1)
        check_refusal(footlight, folder, game, dice.choice(list(saves)))
    return tally


def main(footlight, count, first_seed="0"):
    seeds = range(int(first_seed), int(first_seed) + int(count))
    with ThreadPoolExecutor(2) as pool:
        tally = sum(pool.map(lambda seed: check(footlight, seed), seeds), Counter())
    print("old saves loaded after each kind of update:", dict(tally))
    assert len(seeds) < 20 or set(tally) == set(UPDATES)


if __name__ == "__main__":
    main(*sys.argv[1:])
