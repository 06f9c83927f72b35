"""The page for loading."""

from footlight import interface, ui


def card(slot: interface.Slot) -> ui.Widget:
    picture = ui.image(slot.thumbnail, width="100%", height="100%") if slot.thumbnail else None
    face = ui.column(
        ui.row(picture, width="100%", height=184, background="text/0.07", corner=6),
        ui.text(slot.name, size=26, height=44),
        ui.text(slot.place, size=22, height=36, color="faint"),
        ui.text(slot.status, size=22, height=36, color="accent" if slot.is_armed else "faint"),
        width="100%",
        gap=0,
    )
    return ui.button(face, slot.command, style="plain", padding=12)


@interface.load
def load(page: interface.Slots) -> ui.Widget:
    if not page.slots:
        return interface.page("Load", ui.text("Nothing is saved yet.", style="empty"), width=1680)
    cards = ui.grid(*map(card, page.slots), columns=4, gap=10)
    return interface.page("Load", ui.scroll(cards), width=1680)
