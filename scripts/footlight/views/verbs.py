"""The verbs for what was clicked on, in a game that has verbs of its own."""

from footlight import interface, ui


@interface.verbs
def verbs(menu: interface.Verbs) -> ui.Widget:
    return ui.column(
        ui.text(menu.target, size=26, color="accent", text_align="center"),
        *(ui.button(verb.text, verb.command, id=verb.id, style="plain") for verb in menu.verbs),
        style="panel",
        align="stretch",
        padding=12,
        gap=2,
    )
