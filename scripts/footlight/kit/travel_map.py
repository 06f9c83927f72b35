"""A map on which the player picks where to go."""

from collections.abc import Callable
from typing import NamedTuple

from footlight import Screen, game, scene, ui


class Destination(NamedTuple):
    """A place on a `TravelMap`."""

    text: str
    scene: str
    at: tuple[float, float]
    """Across and down the map, each from 0 to 100."""
    mark: str | None = None
    when: Callable[[], object] | None = None


class TravelMap(Screen):
    """A map on which the player picks a scene to go to."""

    def __init__(
        self, id: str, *destinations: Destination, picture: str | None = None, title: str = "Map"
    ) -> None:
        """A destination is on it while its `when` holds."""
        super().__init__(id)
        self.title = title

        @self.action
        async def travel(to: str, mark: str | None) -> None:
            self.close()
            if to != scene.name:
                await game.go(to, mark)

        @self.view
        def view() -> ui.Widget:
            sheet = (
                ui.image(picture, max_width=1500, max_height=860)
                if picture
                else ui.space(style="paper", width=1300, height=780)
            )
            pins = [
                ui.at(
                    f"{place.at[0]}%",
                    f"{place.at[1]}%",
                    ui.button(
                        place.text,
                        travel,
                        place.scene,
                        place.mark,
                        id=place.scene,
                        style="pin",
                        selected=place.scene == scene.name,
                    ),
                    anchor=(0.5, 0.5),
                )
                for place in destinations
                if place.when is None or place.when()
            ]
            heading = ui.text(title, style="heading", size=44)
            return ui.column(
                heading, ui.stack(sheet, *pins, mirror=False), padding=(16, 24, 24, 24)
            )
