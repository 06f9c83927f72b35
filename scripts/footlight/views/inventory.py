"""What the player carries."""

from footlight import interface, ui


@interface.inventory
def inventory(bag: interface.Inventory) -> ui.Widget | None:
    if not bag.items:
        return None
    clasp = ui.button(
        ui.icon("bag"), bag.toggle, focusable=False, style="plain pocket", label="Inventory"
    )
    items = [
        ui.button(
            ui.item(item.id),
            item.command,
            style="plain pocket",
            label=item.text,
            selected=item.is_held,
        )
        for item in bag.items
    ]
    # Folded away, the items have no room, and keys still find them.
    shelf = ui.scroll(*items, across=True, gap=4, max_width=760 if bag.is_open else 0)
    return ui.at(20, "98%", ui.row(clasp, shelf, style="tray"), anchor=(0, 1))
