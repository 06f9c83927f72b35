"""The buttons in the corner, which give a mouse or a finger what keys would."""

from footlight import interface, ui


@interface.buttons
def buttons(corner: interface.Buttons) -> ui.Widget:
    row = [
        ui.button(ui.icon(button.icon), button.command, style="plain corner", label=button.text)
        for button in reversed(corner.buttons)
    ]
    back = None
    if corner.back:
        back = ui.button("Back", corner.back, style="panel", padding=(8, 28), min_width=190)
    return ui.stack(
        ui.at(20, 20, back),
        ui.at("99%", 20, ui.row(*row, gap=8), anchor=(1, 0)),
        width="100%",
        height="100%",
        mirror=False,
    )
