"""Tells of an item or an achievement that has just been gained."""

from footlight import interface, ui


@interface.toast
def toast(news: interface.Toast) -> ui.Widget:
    if news.item:
        picture = ui.item(news.item, width=84, height=84)
    elif news.icon:
        picture = ui.image(news.icon, width=84, height=84)
    else:
        picture = ui.icon("star", size=84, color="accent")
    words = ui.column(
        ui.text(news.heading, size=23, color="accent"),
        ui.text(news.text, size=32),
        align="start",
        max_width=420,
        gap=0,
    )
    card = ui.row(picture, words, style="panel", padding=(12, 28, 12, 16))
    return ui.at(20, "86%", card, anchor=(0, 1))
