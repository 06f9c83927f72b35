"""The keyboard on screen, for a gamepad or a finger."""

from footlight import interface, ui


@interface.keyboard
def keyboard(keys: interface.Keyboard) -> ui.Widget:
    rows = [
        ui.row(*(ui.button(key.text, key.command, id=key.id, style="key") for key in row), gap=6)
        for row in keys.rows
    ]
    last = ui.row(
        ui.button(ui.icon("up"), keys.shift, style="key", width=150, label="Capitals"),
        ui.button(None, keys.space, style="key", width=420, label="Space"),
        ui.button(ui.icon("erase"), keys.erase, style="key", width=150, label="Erase"),
        ui.button(ui.icon("check"), keys.done, style="key", width=150, label="Done"),
        gap=6,
    )
    panel = ui.column(*rows, last, style="panel", padding=14, gap=6)
    return ui.at("50%", "99%", panel, anchor=(0.5, 1), mirror=False)
