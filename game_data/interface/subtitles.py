"""Spoken lines. They keep to the foot of the picture, since a close shot is all face."""

from footlight import interface, ui


def speaking_tube(line: interface.Subtitle) -> ui.Widget:
    face = ui.image(line.portrait, width=158, height=158) if line.portrait else None
    words = ui.column(
        ui.text(line.speaker or "", font="title", size=26, color="accent"),
        ui.text(line.text, size=36, color=line.color, max_height=520),
        align="start",
        width=680,
        gap=0,
    )
    return ui.row(face, words, style="panel", padding=26, align="start", gap=24)


@interface.subtitles
def subtitles(line: interface.Subtitle) -> ui.Widget:
    if line.style == "portrait":
        return speaking_tube(line)
    if line.style == "bubble" and line.is_over_speaker:
        return ui.column(ui.text(line.text, max_width=560, max_height=560), style="bubble")
    # Someone who is overheard from out of sight is named.
    name = ui.text(line.speaker or "", size=28) if line.style == "bubble" else None
    words = ui.column(
        name, ui.text(line.text, max_width=1040, max_height=400), style="speech", color=line.color
    )
    return ui.at("50%", "97%", words, anchor=(0.5, 1))
