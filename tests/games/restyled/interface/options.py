import terminal
from footlight import interface, ui


@interface.options
def options(page: interface.Options) -> ui.Widget:
    tabs = [
        ui.button(tab.text, tab.command, style="command", selected=tab.is_open) for tab in page.tabs
    ]
    rows = [
        ui.button(
            f"{setting.text} = {setting.value}",
            setting.command,
            less=setting.less,
            more=setting.more,
            style="command",
        )
        for setting in page.settings
    ]
    return terminal.page("SET UP", ui.row(*tabs), *rows, terminal.command("Back", interface.BACK))
