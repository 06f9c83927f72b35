"""An item seen large, while the player looks at it."""

from footlight import interface, ui


@interface.item
def item(item: interface.Item) -> ui.Widget:
    card = ui.column(
        ui.item(item.id, large=True, width=320, height=320),
        ui.text(item.text, font="title", size=38, text_align="center", max_width=360),
        style="panel",
        padding=28,
    )
    return ui.at(20, "86%", card, anchor=(0, 1))
