"""Scenes, and their props and shots."""

from collections.abc import Generator

from ._bridge import GameError, call
from ._kinds import HiddenPropName, PropName, SceneName, ShotName, StateName
from ._steps import Step, begin

# What `scene` means in a handler that runs while the player is elsewhere: the scene whose script it
# is in.
home: str | None = None


class Scene:
    """A scene. `scene` is the current one, and `scene("yard")` any other."""

    __slots__ = ("_name",)

    def __init__(self, name: str | None) -> None:
        self._name = name

    def __call__(self, name: SceneName) -> "Scene":
        """Another scene, by the name of its folder."""
        return Scene(name)

    @property
    def name(self) -> str:
        """The name of the scene's folder."""
        return self._name or home or str(call("scene"))

    @property
    def current_shot(self) -> str:
        """The shot on screen."""
        return str(call("shot"))

    def hide(self, prop: HiddenPropName) -> None:
        """Takes away a prop's picture, hotspot, hidden geometry, blocks, zones and walk area."""
        call("set_hidden", self._name or home, prop, True)

    def show(self, prop: PropName) -> None:
        """Brings back all that `hide` takes away."""
        call("set_hidden", self._name or home, prop, False)

    def set(self, prop: PropName, state: StateName) -> None:
        """Puts a prop in one of its named states."""
        call("set_state", self._name or home, prop, str(state))

    def play(self, prop: PropName, state: StateName) -> Step[None]:
        """Puts a prop in a state, and waits while that state's clip or frames play once."""
        name = self._name or home

        def run() -> Generator[object, None, None]:
            call("set_state", name, prop, str(state))
            yield from begin("play_prop", name, prop)

        return Step("play", run)

    def is_shown(self, prop: PropName) -> bool:
        """Whether a prop is there."""
        return bool(call("is_shown", self._name or home, prop))

    def state(self, prop: PropName) -> str:
        """The state that a prop is in."""
        state = call("prop_state", self._name or home, prop)
        if state is None:
            raise GameError(f"`{prop}` has no states; list them under [props.{prop}] in scene.toml")
        return str(state)

    def shot(self, name: ShotName | None) -> None:
        """Cuts to a shot or a close-up of the current scene. None leaves a close-up."""
        if self.name != call("scene"):
            raise GameError(f"the player is not in `{self.name}`, so its shot cannot change")
        if name is None:
            call("leave_closeup")
        else:
            call("cut_to", name)


scene = Scene(None)
"""The scene that the player is in."""
