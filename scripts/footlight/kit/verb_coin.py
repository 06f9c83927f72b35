"""A ring of verbs round what the player has clicked on."""

import math

from footlight import interface, ui


def verb_coin(*, radius: float = 130) -> None:
    """Has every click on a target offer its verbs in a ring, in place of picking one."""

    def spoke(verb: interface.Button, turn: float, reach: float) -> ui.Widget:
        face = ui.column(ui.icon(verb.icon, size=52), ui.text(verb.text, size=22), gap=0)
        x, y = 50 + reach * math.sin(turn * math.tau), 50 - reach * math.cos(turn * math.tau)
        button = ui.button(face, verb.command, id=verb.id, style="coin", label=verb.text)
        return ui.at(f"{x:.1f}%", f"{y:.1f}%", button, anchor=(0.5, 0.5))

    @interface.verbs
    def view(menu: interface.Verbs) -> ui.Widget:
        count = len(menu.verbs)
        ring = max(radius, 24 * count)
        side = 2 * ring + 150
        spokes = [spoke(verb, n / count, 100 * ring / side) for n, verb in enumerate(menu.verbs)]
        name = ui.row(ui.text(menu.target), style="pin")
        coin = ui.stack(
            *spokes, width=side, height=side, corner=side, background="panel/0.5", soft=12
        )
        # The empty box keeps the coin's middle under the pointer.
        return ui.column(ui.row(name, height=60), coin, ui.space(height=60), gap=0)
