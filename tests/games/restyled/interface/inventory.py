from footlight import interface, ui


@interface.inventory
def inventory(bag: interface.Inventory) -> ui.Widget:
    items = [
        ui.button(item.text, item.command, style="command", selected=item.is_held)
        for item in bag.items
    ]
    return ui.at(
        0, "100%", ui.row(ui.text("CARGO:"), *items, style="strip", align="center"), anchor=(0, 1)
    )
