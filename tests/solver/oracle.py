"""The verdict on a small game, from every state of its script run as ordinary Python.

It shares nothing with the engine, and has only the calls that `random_puzzles.py` writes. A count
or a text with no bound is followed far past all that the script compares it with, and only the
states well short of that are judged.
"""

from types import SimpleNamespace

FAR = {int: 90, str: 9}
MOST_PICKS = 4


class Undecided(BaseException):
    """The handler has come to a choice that has no answer yet."""


def size(value):
    return len(value) if type(value) is str else abs(value)


class World:
    def __init__(self, script, rooms):
        self.rooms, self.handlers = rooms, {}
        self.room, self.items, self.hidden = next(iter(rooms)), [], set()
        self.answers, self.has_ended = [], False
        names = {"Variables": object, "on": self, "game": self, "scene": self, "player": self}
        exec(script, names)
        self.story = names["Story"]
        self.names = list(self.story.__annotations__)
        self.random = SimpleNamespace(randint=lambda low, high: self.pick(range(low, high + 1)))

    def use(self, target):
        return lambda handler: self.handlers.setdefault(target, handler)

    @property
    def inventory(self):
        return Inventory(self.items)

    def pick(self, options):
        if not self.answers:
            raise Undecided(len(options))
        return options[self.answers.pop(0)]

    async def choose(self, *options):
        return self.pick(options)

    async def say(self, text, **values):
        pass

    async def go(self, room):
        self.room = room

    def end(self, name):
        self.has_ended = True

    def hide(self, hotspot):
        self.hidden.add(hotspot)

    def show(self, hotspot):
        self.hidden.discard(hotspot)

    def state(self):
        values = tuple(getattr(self.story, name) for name in self.names)
        return values, self.room, frozenset(self.items), frozenset(self.hidden)

    def restore(self, state):
        values, self.room, items, hidden = state
        self.items, self.hidden, self.has_ended = sorted(items), set(hidden), False
        for name, value in zip(self.names, values, strict=True):
            setattr(self.story, name, value)

    def outcomes(self, state, hotspot, answers=()):
        """Each is a state, "end" or "error"."""
        self.restore(state)
        self.answers = list(answers)
        try:
            self.handlers[hotspot]().send(None)
        except StopIteration:
            yield "end" if self.has_ended else self.state()
        except Undecided as choice:
            for answer in range(choice.args[0] if len(answers) < MOST_PICKS else 0):
                yield from self.outcomes(state, hotspot, (*answers, answer))
        except (IndexError, ValueError):
            yield "error"


class Inventory:
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(list(self.items))

    def __len__(self):
        return len(self.items)

    def add(self, item):
        if item not in self.items:
            self.items.append(item)

    def remove(self, item):
        self.items.remove(item)


def judge(script, rooms, unbounded):
    """Gives the verdict, and whether some handler can raise. `unbounded` names variables."""
    world = World(script, rooms)
    places = [world.names.index(name) for name in unbounded]

    def is_within(state, share):
        return all(size(state[0][n]) <= FAR[type(state[0][n])] * share for n in places)

    first = world.state()
    sources, waiting, raises = {first: [], "end": []}, [first], False
    for state in waiting:
        for hotspot in set(rooms[state[1]]) - state[3]:
            for after in world.outcomes(state, hotspot):
                raises |= after == "error"
                if after == "error" or (after != "end" and not is_within(after, 1)):
                    continue
                if after not in sources:
                    waiting.append(after)
                sources.setdefault(after, []).append(state)

    winning, growing = {"end"}, ["end"]
    for state in growing:
        growing += set(sources[state]) - winning
        winning.update(sources[state])
    if first not in winning:
        return "unwinnable", raises
    is_lost = any(state not in winning and is_within(state, 0.5) for state in waiting)
    return "dead_ends" if is_lost else "proven", raises
