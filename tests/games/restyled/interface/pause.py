import terminal
from footlight import interface, ui


@interface.pause
def pause(menu: interface.Menu) -> ui.Widget:
    return terminal.menu("HALTED", menu)


@interface.ending
def ending(menu: interface.Menu) -> ui.Widget:
    return terminal.menu("END OF TAPE", menu)
