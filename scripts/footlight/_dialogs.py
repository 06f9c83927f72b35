"""Dialog menus."""

from collections.abc import Callable

from ._actors import player
from ._bridge import GameError, call
from ._declarations import Condition, H, Handler, check_handler, declared, source
from ._first_times import HandlerCall


class Dialog:
    """A menu of things to say. It comes back after each option until one ends it or none is
    left.
    """

    def __init__(self, id: str, *, _inside: tuple[str, ...] = ()) -> None:
        """`id` must be unique in the game, and saves know the dialog by it."""
        declared.check_open()
        if not isinstance(id, str) or not id or "." in id:
            raise GameError("a dialog's id is a name in quotes, with no dot in it")
        self._key = f"{_inside[-1]}.{id}" if _inside else id
        self._path = (*_inside, self._key)
        if self._key in declared.menus:
            raise GameError(f"there is already a dialog `{self._key}`; give this one another id")
        declared.menus[self._key] = []

    def _add(
        self,
        id: str,
        text: str,
        once: bool,
        when: Condition | None,
        run: Handler,
        line: str | None = None,
    ) -> None:
        key = f"{self._key}.{id}"
        if not isinstance(text, str):
            raise GameError('an option needs its text: `@chat.option("Hello.")`')
        if key in declared.options:
            raise GameError(
                f"`{self._key}` already has an option `{id}`; give this one another name"
            )
        option: dict[str, object] = {
            "id": id,
            "key": key,
            "text": text,
            "line": line,
            "source": source(),
            "once": bool(once),
            "when": declared.add_condition(when),
        }
        declared.menus[self._key].append(option)
        declared.options[key] = run

    def option(
        self,
        text: str,
        *,
        once: bool = False,
        when: Condition | None = None,
        silent: bool = False,
        ends: bool = False,
        id: str | None = None,
    ) -> Callable[[H], H]:
        """Adds an option, which saves and playtests know by its function's name.

        The player says `text` first, as the line `id`, unless it is `silent`. It is offered while
        `when` holds, and with `once` only until it is chosen. With `ends` it closes the whole
        dialog.
        """
        if callable(text):
            raise GameError('an option needs its text: `@chat.option("Hello.")`')

        def register(function: H) -> H:
            async def run() -> None:
                if ends:
                    self.close()
                if not silent:
                    await player.say(text, id=id)
                await HandlerCall(function)

            check_handler(function)
            declared.name_handler(
                function, "choose", f"{self._key}.{function.__name__}", None, None
            )
            self._add(function.__name__, text, once, when, run, id)
            return function

        return register

    def topic(
        self,
        id: str,
        text: str,
        *,
        once: bool = False,
        when: Condition | None = None,
        silent: bool = False,
    ) -> "Dialog":
        """Adds an option that opens a nested menu, and returns that menu. An empty one is not
        offered.
        """
        nested = Dialog(id, _inside=self._path)

        async def run() -> None:
            nested.open()
            if not silent:
                await player.say(text)

        self._add(id, text, once, when, run)
        return nested

    def open(self) -> None:
        """Shows this menu once the running handler ends."""
        call("set_menus", self._path)

    def back(self) -> None:
        """Returns from this menu to the one that it is nested in."""
        call("set_menus", self._path[:-1])

    def close(self) -> None:
        """Ends the whole dialog once the running handler ends."""
        call("set_menus", [])

    def was_chosen(self, option: str) -> bool:
        """Whether the player has ever picked an option of this menu, named by its function."""
        key = f"{self._key}.{option}"
        if key not in declared.options:
            raise GameError(
                f"`{self._key}` has no option `{option}`; use the name of the option's function"
            )
        return bool(call("was_chosen", key))
