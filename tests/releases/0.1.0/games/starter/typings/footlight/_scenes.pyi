"""Scenes, and their props and shots."""

from typing import Any

from ._bridge import GameError, ask, change

# What `scene` means in a handler that runs while the player is elsewhere: the scene whose script it is in.
home: str | None = None


class Scene:
    """A scene. `scene` is the current one, and `scene("yard")` any other."""

    __slots__ = ("_name",)

    def __init__(self, name: str | None) -> None:
        self._name = name

    def __call__(self, name: str) -> "Scene":
        """Another scene, by the name of its folder."""
        return Scene(name)

    @property
    def name(self) -> str:
        """The name of the scene's folder."""
        return self._name or home or str(ask("scene"))

    @property
    def current_shot(self) -> str:
        """The shot on screen."""
        return str(ask("shot"))

    def hide(self, prop: str) -> None:
        """Takes away a prop's picture, hotspot, hidden geometry, blocks, zones and walk area."""
        change("prop", scene=self._name or home, prop=prop, hidden=True)

    def show(self, prop: str) -> None:
        """Brings back all that `hide` takes away."""
        change("prop", scene=self._name or home, prop=prop, hidden=False)

    def set(self, prop: str, state: str | int) -> None:
        """Puts a prop in one of its named states."""
        change("prop", scene=self._name or home, prop=prop, state=str(state))

    def _prop(self, prop: str) -> Any:
        return ask("prop", scene=self._name or home, prop=prop)

    def is_shown(self, prop: str) -> bool:
        """Whether a prop is there."""
        return bool(self._prop(prop)["shown"])

    def state(self, prop: str) -> str:
        """The state that a prop is in."""
        state = self._prop(prop)["state"]
        if state is None:
            raise GameError(f"`{prop}` has no states; list them under [props.{prop}] in scene.toml")
        return str(state)

    def shot(self, name: str | None) -> None:
        """Cuts to a shot or a close-up of the current scene. None leaves a close-up."""
        if self.name != ask("scene"):
            raise GameError(f"the player is not in `{self.name}`, so its shot cannot change")
        change("shot", name=name)


scene = Scene(None)
"""The scene that the player is in."""
