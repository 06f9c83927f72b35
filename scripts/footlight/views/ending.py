"""What follows `game.end`."""

from footlight import interface, ui


@interface.ending
def ending(menu: interface.Menu) -> ui.Widget:
    entries = [
        ui.button(entry.text, entry.command, style="plain", width=520) for entry in menu.entries
    ]
    return ui.column(
        ui.text(menu.title, color="faint", text_align="center"),
        ui.text("The End", font="title", size=120, text_align="center"),
        interface.rule(),
        ui.space(height=24),
        *entries,
        style="veil",
        background="panel/0.82",
        gap=10,
    )
