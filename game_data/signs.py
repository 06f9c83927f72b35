"""The boards on the landing. They are blank in the picture, so that their words are translated."""

from footlight import Screen, ui

name_board = Screen("name_board", scene="landing", at=(1170, 395, 206, 40))
gate_board = Screen("gate_board", scene="landing", at=(2364, 468, 148, 84))


def board(words: ui.Widget) -> ui.Widget:
    return ui.column(words, justify="center", width="100%", height="100%")


@name_board.view
def boat_name() -> ui.Widget:
    return board(ui.text("UNSINKABLE II", style="name_board"))


@gate_board.view
def no_callers() -> ui.Widget:
    return board(ui.text("NO CALLERS", style="gate_board"))
