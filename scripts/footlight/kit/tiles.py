"""Sliding tiles, three by three."""

from collections.abc import Awaitable, Callable
from itertools import combinations

from footlight import GameError, Screen, Variables, ui

SOLVED = "12345678_"
SIDE = 200


def face(tile: str, picture: str | None) -> ui.Widget:
    if tile == "_":
        return ui.space()
    if picture is None:
        return ui.text(tile, font="title", size=84)
    row, column = divmod(int(tile) - 1, 3)
    part = (column / 3, row / 3, 1 / 3, 1 / 3)
    return ui.image(picture, part=part, width=SIDE - 8, height=SIDE - 8, label=tile)


class Tiles(Screen):
    """A puzzle of sliding tiles, three by three."""

    def __init__(
        self,
        id: str,
        on_solved: Callable[[], Awaitable[object]],
        *,
        start: str = "413726_58",
        picture: str | None = None,
        title: str = "",
    ) -> None:
        """`start` lists the tiles row by row, with `_` for the gap. Once they are in order the
        screen closes, and `on_solved` runs.
        """
        super().__init__(id)
        if sorted(start) != sorted(SOLVED) or start == SOLVED:
            raise GameError(f'`start=` is "{SOLVED}" in another order')
        if sum(first > second for first, second in combinations(start.replace("_", ""), 2)) % 2:
            raise GameError(
                "no moves lead from this `start=` to the picture; swap two of its digits"
            )
        self.title = title

        class State(Variables, name=id):
            board: str = start
            is_solved: bool = False

        @self.action
        async def slide(place: int) -> None:
            gap = State.board.index("_")
            if abs(gap // 3 - place // 3) + abs(gap % 3 - place % 3) != 1:
                return
            tiles = list(State.board)
            tiles[place], tiles[int(gap)] = "_", tiles[place]
            State.board = "".join(tiles)
            if State.board == SOLVED:
                State.is_solved = True
                self.close()
                await on_solved()

        @self.view
        def view() -> ui.Widget:
            tiles = [
                ui.button(
                    face(State.board[place], picture),
                    slide,
                    place,
                    id=f"tile{place}",
                    enabled=not State.is_solved,
                    style="plain" if State.board[place] == "_" else "tile",
                    width=SIDE,
                    height=SIDE,
                )
                for place in range(9)
            ]
            heading = ui.text(title, style="heading", size=42) if title else None
            return ui.column(heading, ui.grid(*tiles, columns=3, gap=6, mirror=False))
