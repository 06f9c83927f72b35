import terminal
from footlight import interface, ui


@interface.save
def save(slots: interface.Slots) -> ui.Widget:
    return terminal.slots("WRITE TAPE", slots)


@interface.load
def load(slots: interface.Slots) -> ui.Widget:
    return terminal.slots("READ TAPE", slots)
