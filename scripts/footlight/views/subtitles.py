"""One spoken line. The engine puts it near its speaker, and clear of faces."""

from footlight import interface, ui


def portrait(line: interface.Subtitle) -> ui.Widget:
    speaker = line.speaker or ""
    if line.portrait:
        face = ui.image(line.portrait, width=158, height=158)
    else:
        face = ui.text(speaker[:1], font="title", size=96, color=line.color)
    frame = ui.row(face, width=170, height=170, justify="center", border_color=line.color)
    words = ui.column(
        ui.text(speaker, size=26, color="accent"),
        ui.text(line.text, size=32, color=line.color, max_height=520),
        align="start",
        width=680,
        gap=0,
    )
    return ui.row(frame, words, style="panel", padding=18, align="start")


@interface.subtitles
def subtitles(line: interface.Subtitle) -> ui.Widget:
    if line.style == "portrait":
        return portrait(line)
    if line.style == "bubble" and line.is_over_speaker:
        return ui.column(ui.text(line.text, max_width=560, max_height=560), style="bubble")
    # A bubble with nobody to point at says whose it is.
    name = ui.text(line.speaker, size=24) if line.style == "bubble" and line.speaker else None
    width = 860 if line.is_over_speaker and len(line.text) <= 160 else 1500
    words = ui.text(line.text, max_width=width, max_height=400)
    return ui.column(name, words, style="speech", color=line.color)
