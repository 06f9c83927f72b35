"""A hint, a step at a time."""

from footlight import interface, ui


@interface.hint
def hint(page: interface.Hint) -> ui.Widget:
    steps = [
        ui.text(step, size=36, color="text" if number == len(page.steps) else "faint", height=132)
        for number, step in enumerate(page.steps, 1)
    ]
    more = ui.button("Tell me more", page.more, width=480, height=68) if page.more else None
    body = ui.column(ui.column(*steps, gap=0), more, justify="between", grow=1, text_align="center")
    return interface.page("Hint", body, width=1200, height=780)
