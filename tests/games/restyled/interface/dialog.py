import terminal
from footlight import interface, ui


@interface.dialog
def dialog(menu: interface.Dialog) -> ui.Widget:
    rows = [terminal.command(option.text, option.command) for option in menu.options]
    return ui.at(0, "100%", ui.column(*rows, style="strip"), anchor=(0, 1))


@interface.subtitles
def subtitles(line: interface.Subtitle) -> ui.Widget:
    text = ui.text(f"{line.speaker}: {line.text}", size=44)
    return ui.at(0, "100%", ui.column(text, style="strip"), anchor=(0, 1))
