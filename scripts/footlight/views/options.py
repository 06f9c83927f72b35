"""The player's options. Each row has a height of its own, so that none moves as text grows."""

from footlight import interface, ui


def heading(page: interface.Options, tab: interface.Tab) -> ui.Widget:
    # The open tab has one id whichever it is, and so keeps the focus as left and right turn them.
    button = ui.button(
        tab.text,
        tab.command,
        id="tab" if tab.is_open else tab.id,
        focusable=tab.is_open,
        less=page.previous_tab,
        more=page.next_tab,
        style="plain tab",
        selected=tab.is_open,
        height=68,
    )
    line = ui.space(
        height=4 if tab.is_open else 1, background="accent" if tab.is_open else "text/0.2"
    )
    return ui.column(button, line, align="stretch", gap=4, height=78)


def arrow(name: str, command: ui.Command | None) -> ui.Widget:
    if command is None:
        return ui.space(width=60)
    return ui.button(ui.icon(name), command, focusable=False, style="plain", width=60, padding=0)


def row(setting: interface.Setting) -> ui.Widget:
    if setting.level is None:
        value = ui.text(setting.value, color="accent", text_align="center", width=380)
    else:
        value = ui.slider(setting.level, setting.set_level, focusable=False, width=380)
    name = ui.row(ui.text(setting.text, text_align="start"), width="55%", height="100%")
    button = ui.button(
        name,
        setting.command,
        id=setting.id,
        less=setting.less,
        more=setting.more,
        label=f"{setting.text}: {setting.value}" if setting.value else setting.text,
        style="plain",
        justify="start",
        padding=(0, 28),
        height=70,
    )
    controls = ui.row(
        arrow("left", setting.less), value, arrow("right", setting.more), height=68, gap=8
    )
    return ui.stack(button, ui.at("99%", "50%", controls, anchor=(1, 0.5)), align="stretch")


@interface.options
def options(page: interface.Options) -> ui.Widget:
    tabs = ui.grid(*(heading(page, tab) for tab in page.tabs), columns=len(page.tabs), gap=0)
    return interface.page("Options", tabs, ui.scroll(*map(row, page.settings), gap=3))
