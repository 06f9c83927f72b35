"""Buttons that stay up during play, and open other screens."""

from footlight import Screen, ui


class Shortcuts(Screen):
    """Buttons at the top of the picture, which open other screens."""

    def __init__(self, id: str, *screens: Screen, shown: bool = True) -> None:
        """Each button shows its screen's `title`, and playtests press it by that screen's id."""
        super().__init__(id, hud=True, shown=shown)

        @self.view
        def view() -> ui.Widget:
            buttons = [
                ui.button(
                    getattr(screen, "title", screen.id),
                    screen.open,
                    id=screen.id,
                    style="plain",
                    size=28,
                )
                for screen in screens
            ]
            return ui.at("50%", 16, ui.row(*buttons, style="tray"), anchor=(0.5, 0))
