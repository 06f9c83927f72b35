import terminal
from footlight import interface, ui


@interface.title
def title(menu: interface.Menu) -> ui.Widget:
    return terminal.menu(menu.title, menu)
