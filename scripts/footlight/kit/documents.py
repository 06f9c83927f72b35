"""Documents of several pages, and the folder in which the player keeps them."""

from footlight import GameError, Screen, Variables, ui


class Document(Screen):
    """A letter or a book, whose pages the player turns."""

    def __init__(self, id: str, title: str, *pages: str) -> None:
        """A page may have `*emphasis*` and `**strong emphasis**`."""
        super().__init__(id)
        if not pages:
            raise GameError('a document needs a page: `Document("note", "A note", "Gone out.")`')
        self.title = title

        class State(Variables, name=id):
            is_found: bool = False
            page: int = 0

        self._state = State

        async def turn(by: int) -> None:
            State.page = max(0, min(State.page + by, len(pages) - 1))

        if len(pages) > 1:
            self.action(turn)

        @self.on_close
        async def put_away() -> None:
            State.page = 0

        @self.view
        def view() -> ui.Widget:
            # An update may have taken pages away.
            page = min(State.page, len(pages) - 1)
            sheet = ui.scroll(ui.rich_text(pages[page]), grow=1)
            return ui.column(
                ui.text(title, style="heading", size=48),
                sheet,
                ui.row(
                    ui.button(
                        ui.icon("left"),
                        turn,
                        -1,
                        id="previous",
                        style="plain turn",
                        label="Previous",
                        opacity=1 if page else 0.25,
                    ),
                    ui.text(f"{page + 1} / {len(pages)}", size=26),
                    ui.button(
                        ui.icon("right"),
                        turn,
                        1,
                        id="next",
                        style="plain turn",
                        label="Next",
                        opacity=1 if page + 1 < len(pages) else 0.25,
                    ),
                    justify="between",
                )
                if len(pages) > 1
                else None,
                style="paper",
            )

    def read(self) -> None:
        """Shows it once the handler ends, and from then on it is among the player's papers."""
        self._state.is_found = True
        self.open()

    @property
    def is_found(self) -> bool:
        """Whether `read` has been called in this playthrough."""
        return self._state.is_found


class Papers(Screen):
    """A folder, from which the player opens documents again."""

    def __init__(self, id: str, *documents: Document, title: str = "Papers") -> None:
        """Lists those of the documents that have been read."""
        super().__init__(id)
        self.title = title

        @self.view
        def view() -> ui.Widget:
            rows = [
                ui.button(document.title, document.open, id=document.id, justify="start")
                for document in documents
                if document.is_found
            ]
            is_empty = not any(document.is_found for document in documents)
            return ui.column(
                ui.text(title, style="heading"),
                ui.text("There is nothing here yet.", color="faint", text_align="center")
                if is_empty
                else None,
                ui.scroll(*rows, gap=10),
                align="stretch",
                width=820,
            )
