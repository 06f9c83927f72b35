"""The title screen."""

from footlight import interface, ui


@interface.title
def title(menu: interface.Menu) -> ui.Widget:
    if menu.logo:
        heading = ui.image(menu.logo, max_width=620, max_height=330, label=menu.title)
    else:
        heading = ui.text(menu.title, font="title", size=80, max_width=700, max_height=340)
    entries = [ui.button(entry.text, entry.command, style="entry") for entry in menu.entries]
    return ui.row(
        ui.column(
            ui.column(heading, interface.rule(), align="start", gap=4, margin=(0, 24, 20, 24)),
            *entries,
            style="side",
        ),
        width="100%",
        height="100%",
        # An author's picture has its calm side where it is, whatever the language.
        mirror=not menu.has_background,
    )
