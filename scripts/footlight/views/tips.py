"""Teaches the controls as a new game begins. Each tip goes once the player has used it."""

from footlight import interface, ui


@interface.tips
def tips(lesson: interface.Tips) -> ui.Widget:
    cells = []
    for tip in lesson.tips:
        control = ui.text(tip.control, size=22, color="accent")
        cap = ui.row(control, border_color="accent/0.6", corner=8, padding=(0, 12))
        cells.append(ui.row(cap, ui.text(tip.text, size=26), gap=12))
    return ui.at(
        "99%",
        "98%",
        ui.column(*cells, style="tray", align="start", padding=16, gap=8),
        anchor=(1, 1),
    )
