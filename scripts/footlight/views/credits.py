"""The credits."""

from footlight import interface, ui


@interface.credits
def credits(page: interface.Credits) -> ui.Widget:
    entries = []
    for section in page.sections:
        heading = ui.text(section.heading, size=25, color="accent", margin=(22, 0, 0, 0))
        for number, line in enumerate(section.lines or ("",)):
            face = ui.column(None if number else heading, ui.text(line), gap=0, width="100%")
            entries.append(ui.button(face, page.read, style="line", text_align="center"))
    return interface.page("Credits", ui.scroll(*entries, gap=0))
