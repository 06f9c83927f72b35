"""A keypad."""

from collections.abc import Awaitable, Callable

from footlight import GameError, Screen, Variables, game, ui


class Keypad(Screen):
    """A lock that takes a code of digits."""

    def __init__(
        self,
        id: str,
        code: str,
        on_right: Callable[[], Awaitable[object]],
        *,
        title: str = "Enter the code",
        on_wrong: Callable[[], Awaitable[object]] | None = None,
        clue: Callable[[], object] | None = None,
    ) -> None:
        """The right code closes it and runs `on_right`. No hint gives it until `clue` holds."""
        super().__init__(id)
        if not isinstance(code, str) or not code or not set(code) <= set("0123456789"):
            raise GameError('a keypad\'s code is digits in quotes, as in "1907"')
        self.title = title

        class State(Variables, name=id):
            typed: str = ""

        @self.action
        async def press(digit: str) -> None:
            State.typed = (State.typed + digit)[-len(code) :]

        @self.action
        async def clear() -> None:
            State.typed = ""

        @self.action
        async def enter() -> None:
            is_right = State.typed == code
            State.typed = ""
            if is_right:
                game.requires(clue is None or clue())
                self.close()
                await on_right()
            elif on_wrong:
                await on_wrong()

        @self.view
        def view() -> ui.Widget:
            places = State.typed.ljust(len(code), "·")
            keys = ui.grid(
                *(ui.button(n, press, n, id=f"key{n}", style="digit") for n in "123456789"),
                ui.button(ui.icon("erase"), clear, id="clear", style="digit", label="Erase"),
                ui.button("0", press, "0", id="key0", style="digit"),
                ui.button(ui.icon("check"), enter, id="enter", style="digit", label="Done"),
                columns=3,
            )
            display = ui.row(ui.text(" ".join(places)), style="display")
            heading = ui.text(title, style="heading", size=42)
            return ui.column(heading, display, keys, align="stretch", gap=22, mirror=False)
