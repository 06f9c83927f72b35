"""The first controls, on a leaf of the notebook. The engine names them for the device in use."""

from footlight import interface, ui


@interface.tips
def tips(lesson: interface.Tips) -> ui.Widget:
    rows = [
        ui.row(ui.text(tip.control, color="#a8402c"), ui.text(tip.text), gap=12)
        for tip in lesson.tips
    ]
    note = ui.column(*rows, style="note", align="start", size=26, gap=0)
    return ui.at("99%", "99%", note, anchor=(1, 1))
