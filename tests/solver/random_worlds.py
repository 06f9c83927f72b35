"""Holds `footlight solve` to its own plain search and to real play, on games with every feature.

Usage: random_worlds.py FOOTLIGHT COUNT [FIRST_SEED [FOLDER_FOR_FAILURES]]

A feature that changes the story gets a line in `World.statement` or `World.condition`.
"""

import base64
import json
import os
import random
import shutil
import struct
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toy import FIXTURE, solve, stripes

FLAGS, ITEMS = ["a", "b", "c"], ["key", "rope"]
HOTSPOTS = ["door", "lever", "chest", "goal"]
MARKS = {
    "start": (-4, 0),
    "west": (-3, 2),
    "middle": (-0.5, -1.5),
    "east": (3.5, 1),
    "far": (4, -2),
}
STEPS = "300"


def gltf(rectangles, cameras):
    """`rectangles` are flat meshes by name, each (left, back, right, front)."""
    nodes, meshes, accessors, data = [], [], [], b""
    for name, (left, back, right, front) in rectangles.items():
        nodes.append({"name": name, "mesh": len(meshes)})
        meshes.append({"primitives": [{"attributes": {"POSITION": len(accessors)}}]})
        accessors.append(
            {
                "bufferView": 0,
                "byteOffset": len(data),
                "componentType": 5126,
                "count": 6,
                "type": "VEC3",
                "min": [left, 0, back],
                "max": [right, 0, front],
            }
        )
        corners = [(left, back), (left, front), (right, front), (right, back)]
        data += b"".join(
            struct.pack("<3f", corners[n][0], 0, corners[n][1]) for n in (0, 1, 2, 2, 3, 0)
        )
    nodes += [{"name": name, "translation": [x, 0, z]} for name, (x, z) in MARKS.items()]
    nodes += [
        {"name": name, "camera": 0, "translation": [0, 7, 12], "rotation": [-0.2, 0, 0, 0.9798]}
        for name in cameras
    ]
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": list(range(len(nodes)))}],
            "nodes": nodes,
            "meshes": meshes,
            "accessors": accessors,
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": uri}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
        }
    )


def indented(lines):
    return [f"  {line}" for line in lines]


class World:
    """Each game takes a few of the features, so that its plain search stays short."""

    FEATURES = (
        *("bridge", "gate", "zone", "strip", "shots", "closeup", "timer", "clock", "dialog"),
        *("follower", "switch", "chapter", "states", "chance", "death"),
    )

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.has = set(self.dice.sample(self.FEATURES, 5))
        self.rooms = ["r0", "r1"][: self.dice.randint(1, 2)]
        self.props = ["chest", *sorted(self.has & {"bridge", "gate", "zone"})]

    def ground(self):
        """The floors, blocks and zones of the first room."""
        dice, shapes = self.dice, {"walk": (-5, -3, 5, 3)}
        if "bridge" in self.has:
            back = dice.uniform(-3, 1.5)
            shapes = {
                "walk": (-5, -3, 1, 3),
                "walk.001": (2, -3, 5, 3),
                "bridge.walk": (0.8, back, 2.2, back + 1.5),
            }
        if "gate" in self.has:
            left = dice.uniform(-2.5, -1.6)
            shapes["gate.block"] = (left, -4, left + 0.4, dice.choice([4, 4, 2.7, 1]))
        if "zone" in self.has:
            left, back = dice.uniform(-4.5, 3), dice.uniform(-3, 1)
            shapes["zone.zone"] = (
                left,
                back,
                left + dice.uniform(0.5, 3),
                back + dice.uniform(0.5, 3),
            )
        if "strip" in self.has:
            left = dice.uniform(-3.5, 3)
            shapes["strip.zone"] = (
                left,
                -4,
                left + dice.choice([0.01, 0.05, 0.6]),
                dice.choice([4, 4, 1]),
            )
        if "shots" in self.has:
            shapes["side.zone"] = (dice.uniform(0, 3), -4, 6, 4)
            shapes["main.zone"] = (-6, -4, dice.uniform(-3, 0), dice.choice([4, 0]))
        return shapes

    def write_room(self, folder, is_first):
        folder.mkdir(parents=True)
        has = self.has if is_first else set()
        shapes = self.ground() if is_first else {"walk": (-5, -3, 5, 3)}
        (folder / "set.gltf").write_text(gltf(shapes, ["main", "side"]))
        (folder / "all.png").write_bytes(stripes(len(HOTSPOTS), rows=60))
        (folder / "some.png").write_bytes(stripes(2, rows=60))
        lines = ["[shots.main]", "hotspots = 'all.png'"]
        if "shots" in has:
            lines += [
                "[shots.side]",
                "hotspots = 'some.png'",
                "[zones]",
                "side.shot = 'side'",
                "main.shot = 'main'",
            ]
        if "closeup" in has:
            lines += [
                "[shots.near]",
                "closeup = true",
                "background = 'all.png'",
                "hotspots = 'all.png'",
            ]
        lines.append("[hotspots]")
        for number, name in enumerate(HOTSPOTS):
            how = (
                f"stand = '{self.dice.choice(list(MARKS))}'"
                if self.dice.random() < 0.8
                else "walk = false"
            )
            lines.append(f"{name} = {{ color = [{20 * (number + 1)}, 100, 0], {how} }}")
        if is_first:
            lines += [
                "[actors]",
                f"bob = '{self.dice.choice(list(MARKS)[1:])}'",
                "[props]",
                "lever.states = ['up', 'down']",
            ]
            lines += [f"{prop}.hidden = true" for prop in self.props if self.dice.random() < 0.4]
        (folder / "scene.toml").write_text("\n".join(lines))

    def pick(self, options):
        """One of those whose feature the game has. The empty name is for every game."""
        return self.dice.choice(
            [
                option
                for feature, some in options.items()
                if not feature or feature in self.has
                for option in some
            ]
        )

    def condition(self):
        dice = self.dice
        flag, item, mark = dice.choice(FLAGS), dice.choice(ITEMS), dice.choice(list(MARKS))
        test = self.pick(
            {
                "": [f"S.{flag}"] * 3
                + [
                    f"'{item}' in game.inventory",
                    f"yard.is_shown('{dice.choice(self.props)}')",
                    f"player.can_reach('{mark}')",
                    "first_time()",
                ],
                "timer": ["game.timer_running('bell')"],
                "follower": ["bob.scene == scene.name", f"bob.scene and bob.can_reach('{mark}')"],
                "switch": ["player == 'bob'"],
                "chapter": ["game.chapter == 'two'"],
                "states": ["yard.state('lever') == 'down'"],
                "shots": ["scene.current_shot == 'side'"],
                "chance": ["game.random.chance(0.5)", "await game.choose(y='Yes', n='No') == 'y'"],
            }
        )
        return test if dice.random() < 0.75 else f"not ({test})"

    def statement(self):
        dice = self.dice
        flag, item, mark = dice.choice(FLAGS), dice.choice(ITEMS), dice.choice(list(MARKS))
        prop, room = dice.choice(self.props), dice.choice(self.rooms)
        flip = f"(yard.hide if yard.is_shown('{prop}') else yard.show)('{prop}')"
        return self.pick(
            {
                "": [f"S.{flag} = True"] * 3
                + [
                    f"S.{flag} = not S.{flag}",
                    f"game.inventory.add('{item}')",
                    f"game.inventory.discard('{item}')",
                    flip,
                    flip,
                    f"yard.{dice.choice(['show', 'hide'])}('{prop}')",
                    f"await player.walk('{mark}')",
                    f"player.place('{mark}')",
                    "await game.wait(0.2)",
                ],
                "timer": ["game.start_timer('bell', 5000)"] * 2 + ["game.stop_timer('bell')"],
                "clock": [f"game.start_timer('clock', {dice.choice([0.1, 0.5, 2])})"] * 3,
                "closeup": ["scene.name == 'r0' and scene.shot('near')"] * 2 + ["scene.shot(None)"],
                "dialog": ["chat.open()"] * 2,
                "follower": ["bob.follow('ann')"] * 2
                + [
                    "bob.follow(None)",
                    f"player != 'bob' and bob.place('{mark}', scene='{room}')",
                    f"bob.scene == scene.name and await bob.walk('{mark}')",
                ],
                "switch": ["game.switch('ann' if player == 'bob' else 'bob')"] * 2,
                "chapter": ["game.chapter == 'one' and await game.begin_chapter('two')"] * 2,
                "states": [f"yard.set('lever', '{dice.choice(['up', 'down'])}')"] * 2,
                "death": ["S.a and game.end('died', lost=True)"],
            }
        )

    def body(self):
        lines = [self.statement() for _ in range(self.dice.randint(1, 2))]
        if self.dice.random() < 0.4:
            lines = [f"if {self.condition()}:", *indented(lines), "else:", f"  {self.statement()}"]
        return lines

    def script(self):
        dice = self.dice
        goal = [f"if {self.condition()}:", "  game.end('won')"]
        door = ["await game.go('r1' if scene.name == 'r0' else 'r0')"]
        handlers = {
            "on.use('goal')": goal,
            "on.use('door')": door if len(self.rooms) > 1 else self.body(),
        }
        others = [
            "on.use('lever')",
            "on.use('chest')",
            "on.talk('bob')",
            "on.use('lever', item='key')",
        ]
        others += dice.sample(
            ["on.look('door')", "on.use('rope')", "on.use('key', item='rope')", "on.use()"], 1
        )
        for zone in sorted(self.has & {"zone", "strip"}):
            others += dice.sample(
                [f"on.step('{zone}')", f"on.step_off('{zone}')"], dice.randint(1, 2)
            )
        others += [
            f"on.timer('{name}')"
            for feature, name in [("timer", "bell"), ("clock", "clock")]
            if feature in self.has
        ]
        if "dialog" in self.has:
            others += [
                "chat.option('Once', once=True, silent=True)",
                "chat.option('If', when=lambda: S.b, silent=True)",
            ]
            handlers["chat.option('Bye', ends=True, silent=True)"] = ["pass"]
        handlers |= {decorator: self.body() for decorator in others}

        lines = [
            "from footlight import *",
            "class S(Variables):",
            *(f"  {flag}: bool = False" for flag in FLAGS),
        ]
        lines.append("yard, bob, chat = scene('r0'), actor('bob'), Dialog('chat')")
        for number, (decorator, body) in enumerate(handlers.items()):
            lines += [f"@{decorator}", f"async def h{number}():", *indented(body)]
        return "\n".join(lines) + "\n"

    def write(self, folder):
        for room in self.rooms:
            self.write_room(folder / "scenes" / room, room == "r0")
        shutil.copy(FIXTURE / "figure.gltf", folder)
        (folder / "cast.toml").write_text(
            "[ann]\nmodel = 'figure.gltf'\n[bob]\nmodel = 'figure.gltf'\n"
        )
        (folder / "items.toml").write_text("".join(f"[{item}]\n" for item in ITEMS))
        game = "id = 'toy'\nsize = [640, 360]\nplayer = 'ann'\n"
        game += "start = { scene = 'r0', mark = 'start' }\n"
        if "chapter" in self.has:
            game += "[chapters.one]\n[chapters.two]\ninventory = ['rope']\n"
            game += f"start = {{ scene = '{self.rooms[-1]}', mark = 'west' }}\n"
        (folder / "game.toml").write_text(game)
        (folder / "story.py").write_text(self.script())


def verdict(world, report):
    """A short timer may spoil the walkthrough of a game whose search says `proven`."""
    has_lost_a_race = "clock" in world.has and "at walking speed" in (report["limit"] or "")
    return "proven" if has_lost_a_race else report["verdict"]


def compare(seed):
    world = World(seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        world.write(folder)
        try:
            report = solve(sys.argv[1], folder, "--cross-check", STEPS, "--seed", str(seed))
            assert report["cross_check"]["agrees"] and not report["exceptions"], report
            plain = solve(sys.argv[1], folder, "--exhaustive", replays=False)
            assert verdict(world, report) == verdict(world, plain) != "inconclusive", (
                report,
                plain,
            )
            assert report["unreachable"] == plain["unreachable"], (report, plain)
        except AssertionError as error:
            print(f"seed {seed}: {error}", file=sys.stderr, flush=True)
            if len(sys.argv) > 4:
                shutil.copytree(folder, Path(sys.argv[4], str(seed)), dirs_exist_ok=True)
            return "wrong", 0
    return verdict(world, report), report["cross_check"]["stories"]


if __name__ == "__main__":
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(compare, range(first, first + int(sys.argv[2]))))
    tally = Counter(outcome for outcome, _ in outcomes)
    print(dict(tally), f"with {sum(stories for _, stories in outcomes):,} stories from real play")
    sys.exit(set(tally) != {"proven", "dead_ends", "unwinnable"})
