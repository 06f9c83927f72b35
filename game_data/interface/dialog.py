"""The things that Wren might say, jotted on a leaf of her notebook."""

from footlight import interface, ui


def row(number: int, option: interface.Option) -> ui.Widget:
    face = ui.row(
        ui.text(str(number), size=28, color="#a8402c", text_align="center", min_width=40),
        ui.text(option.text, text_align="start", max_height=330),
        opacity=0.55 if option.is_asked else 1,
        width="100%",
        gap=10,
    )
    return ui.button(face, option.command, style="inked", padding=(0, 12), label=option.text)


@interface.dialog
def dialog(menu: interface.Dialog) -> ui.Widget:
    rows = [row(number, option) for number, option in enumerate(menu.options, 1)]
    options = ui.scroll(*rows, gap=0, max_height=400, min_width=620, max_width=1400)
    return ui.at("50%", "99%", ui.column(options, style="note", padding=(22, 26)), anchor=(0.5, 1))
