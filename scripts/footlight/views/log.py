"""The lines that have been said."""

from footlight import interface, ui


@interface.log
def log(page: interface.Log) -> ui.Widget:
    if not page.lines:
        return interface.page("Log", ui.text("Nothing has been said yet.", style="empty"))
    entries = []
    for before, line in zip((None, *page.lines), page.lines, strict=False):
        is_new = before is None or before.speaker != line.speaker
        name = ui.text(line.speaker, size=25, color=line.color) if line.speaker and is_new else None
        face = ui.column(name, ui.text(line.text), align="start", gap=0)
        label = f"{line.speaker}: {line.text}" if name else line.text
        entries.append(ui.button(face, page.read, style="line", label=label))
    return interface.page("Log", ui.scroll(*entries, from_end=True, gap=2))
