"""The lines that have been said."""

import re

from footlight import interface, ui

# Keys go from row to row, so a line that could be taller than the page takes several.
ROW = re.compile(r".{1,400}(?:(?<=[.!?])\s+|$)|.{1,400}\s+|.{1,400}", re.DOTALL)


@interface.log
def log(page: interface.Log) -> ui.Widget:
    if not page.lines:
        return interface.page("Log", ui.text("Nothing has been said yet.", style="empty"))
    entries = []
    for before, line in zip((None, *page.lines), page.lines, strict=False):
        is_new = before is None or before.speaker != line.speaker
        name = ui.text(line.speaker, size=25, color=line.color) if line.speaker and is_new else None
        for text in map(str.rstrip, ROW.findall(line.text)):
            face = ui.column(name, ui.text(text), align="start", gap=0)
            label = f"{line.speaker}: {text}" if name else text
            entries.append(ui.button(face, page.read, style="line", label=label))
            name = None
    return interface.page("Log", ui.scroll(*entries, from_end=True, gap=2))
