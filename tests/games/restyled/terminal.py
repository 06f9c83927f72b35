from footlight import interface, ui


def command(text: str, action: ui.Command, id: str | None = None) -> ui.Widget:
    face = ui.row(ui.text(">"), ui.text(text))
    return ui.button(face, action, id=id, style="command", label=text)


def page(heading: str, *rows: ui.Widget) -> ui.Widget:
    bar = ui.row(ui.text(heading, size=56, color="panel"), background="text", padding=(4, 18))
    return ui.column(bar, ui.scroll(*rows, gap=0, grow=1), style="terminal", gap=24)


def menu(heading: str, shown: interface.Menu) -> ui.Widget:
    return page(heading, *(command(entry.text, entry.command, entry.id) for entry in shown.entries))


def slots(heading: str, shown: interface.Slots) -> ui.Widget:
    rows = [
        command(f"{slot.name}  [{slot.status}]  {slot.place}", slot.command, slot.id)
        for slot in shown.slots
    ]
    return page(heading, command("Back", interface.BACK), *rows)
