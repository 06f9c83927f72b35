"""The menu that stops play."""

from footlight import interface, ui


@interface.pause
def pause(menu: interface.Menu) -> ui.Widget:
    heading = ui.text("Paused", font="title", size=68, max_height=120)
    entries = [ui.button(entry.text, entry.command, style="entry") for entry in menu.entries]
    return ui.row(
        ui.column(
            ui.column(heading, interface.rule(), align="start", gap=4, margin=(0, 24, 20, 24)),
            *entries,
            style="side",
        ),
        width="100%",
        height="100%",
        background="panel/0.45",
    )
