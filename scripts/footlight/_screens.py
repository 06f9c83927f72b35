"""Screens: views of the story whose actions are handlers."""

import inspect
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from ._bridge import GameError, call
from ._declarations import H, check_handler, declared, source
from ._kinds import SceneName, ShotName
from ._widget import Widget

A = TypeVar("A", bound=Callable[..., Coroutine[Any, Any, object]])
V = TypeVar("V", bound=Callable[[], Widget | None])

# The name of each action, which is its screen's id, a dot and its own.
actions: dict[object, str] = {}


class Screen:
    """An interface of the game's own.

    By default it is modal: it takes all input while it is open. With `hud=True` it stays up during
    play. With `scene=` and `at=` it is drawn on that scene's background, behind the actors.
    """

    def __init__(
        self,
        id: str,
        *,
        closable: bool = True,
        hud: bool = False,
        scene: SceneName | None = None,
        shot: ShotName | None = None,
        at: tuple[float, float, float, float] | None = None,
        shown: bool = True,
    ) -> None:
        """`id` must be unique in the game, and saves know the screen by it.

        Esc closes a modal screen if it is `closable`. The other kinds are open in a new game if
        they are `shown`. `at` is the left, top, width and height in the background's pixels, and
        `shot` is by default the scene's first.
        """
        declared.check_open()
        if not isinstance(id, str) or not id or "." in id:
            raise GameError("a screen's id is a name in quotes, with no dot in it")
        if id in declared.screens:
            raise GameError(f"there is already a screen `{id}`; give this one another id")
        placement: object = "hud" if hud else "modal"
        if (scene, shot, at) != (None, None, None):
            if hud or not isinstance(scene, str) or not _is_place(at):
                raise GameError(
                    'a screen on the background needs `scene="name"` and '
                    "`at=(left, top, width, height)`, and no `hud=`"
                )
            placement = {"scene": {"scene": scene, "shot": shot, "at": at}}
        self.id = id
        self._declared: dict[str, object] = {
            "placement": placement,
            "is_closable": bool(closable),
            "starts_shown": bool(shown),
            "view": None,
            "source": source(),
        }
        declared.screens[id] = self._declared
        actions[self.open], actions[self.close] = f"{id}.(open)", f"{id}.(close)"

    def _bind(self, function: Callable[..., Any], name: str) -> None:
        declared.name_handler(function, "press", name, None, None)
        names = {"trigger": "press", "target": name, "item": None, "chapter": None}
        place = {"scene": None, "source": source(), "goes": False}
        declared.bindings.append({"function": declared.add(function), **names, **place})

    def action(self, function: A) -> A:
        """Makes an `async def` a handler that this screen's widgets can call."""
        name = getattr(function, "__name__", "this")
        if not inspect.iscoroutinefunction(function):
            raise GameError(f"`{name}` must be written `async def {name}(...)`")
        if f"{self.id}.{name}" in actions.values():
            raise GameError(f"`{self.id}` already has an action `{name}`; give it another name")
        actions[function] = f"{self.id}.{name}"
        self._bind(function, actions[function])
        return function

    def on_close(self, function: H) -> H:
        """Runs a handler once the player has closed the screen. `close()` does not run it."""
        check_handler(function)
        self._bind(function, actions[self.close])
        return function

    def view(self, function: V) -> V:
        """Makes a plain function the screen's picture. It may read the story and not change it, and
        is called again when what it has read changes.
        """
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise GameError("a view takes no time; write `def view()`, with no `async`")
        if self._declared["view"] is not None:
            raise GameError(f"`{self.id}` already has a view; merge the two")
        self._declared["view"], self._declared["source"] = declared.add(function), source()
        return function

    def open(self) -> None:
        """Shows the screen once the running handler ends. It can also be a button's action."""
        call("set_screen", self.id, True)

    def close(self) -> None:
        """Takes the screen away. It can also be a button's action."""
        call("set_screen", self.id, False)

    @property
    def is_open(self) -> bool:
        """Whether the screen is up, or will be once the running handler ends."""
        return bool(call("is_screen_open", self.id))


def _is_place(at: object) -> bool:
    if not isinstance(at, tuple | list) or len(at) != 4:
        return False
    are_numbers = all(type(part) in (int, float) and abs(part) <= 16_384 for part in at)
    return are_numbers and at[2] >= 1 and at[3] >= 1
