"""The last menu. It keeps to the open sea, and leaves the balcony in view."""

from footlight import interface, ui


@interface.ending
def ending(menu: interface.Menu) -> ui.Widget:
    entries = [ui.button(entry.text, entry.command, style="plain") for entry in menu.entries]
    card = ui.column(
        ui.text(menu.title, color="accent", text_align="center"),
        ui.text("The End", font="title", size=96, text_align="center"),
        interface.rule(),
        *entries,
        style="panel",
        padding=(36, 64),
        gap=10,
    )
    return ui.at("2.5%", "95%", card, anchor=(0, 1))
