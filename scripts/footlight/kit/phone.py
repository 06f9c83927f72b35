"""A phone, or any other list of people to call on."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from footlight import GameError, Screen, ui


class Contact(NamedTuple):
    """An entry of a `Phone`."""

    text: str
    on_call: Callable[[], Awaitable[object]]
    """Playtests press the contact by this function's name."""
    when: Callable[[], object] | None = None


class Phone(Screen):
    """A list of people to call."""

    def __init__(self, id: str, *contacts: Contact, title: str = "Contacts") -> None:
        """A contact is listed while its `when` holds. Picking one puts the phone away."""
        super().__init__(id)
        self.title = title
        by_name = {contact.on_call.__name__: contact for contact in contacts}
        if len(by_name) < len(contacts):
            raise GameError("two contacts have functions of one name; give each its own")

        @self.action
        async def call(name: str) -> None:
            self.close()
            await by_name[name].on_call()

        @self.view
        def view() -> ui.Widget:
            rows = [
                ui.button(contact.text, call, name, id=name, justify="start", corner=20)
                for name, contact in by_name.items()
                if contact.when is None or contact.when()
            ]
            return ui.column(
                ui.row(
                    ui.space(width=110, height=10, corner=5, background="text/0.25"),
                    justify="center",
                ),
                ui.text(title, style="heading", size=44),
                ui.scroll(*rows, gap=10, grow=1),
                style="panel phone",
            )
