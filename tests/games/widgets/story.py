from enum import Enum

from footlight import Profile, Screen, Variables, game, on, player, ui


class Fuse(Enum):
    RED = 1
    BLUE = 2


class Story(Variables):
    pressure: int = 0
    is_armed: bool = False
    fitted: frozenset[Fuse] = frozenset()
    code: tuple[int, ...] = ()
    name: str = ""
    has_word: bool = False


class Seen(Profile):
    endings: frozenset[str] = frozenset()


panel = Screen("panel")
dial = Screen("dial", scene="yard", at=(330, 50, 130, 60))
badge = Screen("badge", hud=True)


@panel.action
async def set_pressure(level: int) -> None:
    Story.pressure = level


@panel.action
async def arm(is_on: bool) -> None:
    Story.is_armed = is_on


@panel.action
async def fit(fuse: Fuse) -> None:
    Story.fitted |= {fuse}


@panel.action
async def sign(name: str) -> None:
    Story.name = name


@panel.action
async def whisper(word: str | None) -> None:
    Story.has_word = word is not None


@panel.action
async def fire() -> None:
    panel.close()
    game.achieve("fired")
    Seen.endings |= {"fired"}
    await player.say("Signed, {name}.", name=Story.name)
    game.end("fired")


@panel.view
def panel_view() -> ui.Widget:
    fuses = [
        ui.draggable(ui.text(fuse.name.title()), fuse, id=fuse.name.lower())
        for fuse in Fuse
        if fuse not in Story.fitted
    ]
    is_ready = (
        Story.has_word
        and Story.is_armed
        and Story.pressure == 6
        and Fuse.BLUE in Story.fitted
        and Story.code == (2, 1)
    )
    controls = ui.column(
        ui.rich_text("Set the *pressure* to **six**."),
        ui.slider(Story.pressure, set_pressure, high=8, step=2, id="pressure", label="Pressure"),
        ui.toggle("Armed", Story.is_armed, arm, id="arm"),
        ui.row(*fuses, ui.drop(ui.text("Socket"), fit, id="socket", width=220)),
        ui.field(sign, prompt="Your name", id="name"),
        ui.field(whisper, prompt="The word", answers=("ember",), id="word"),
        ui.button("Fire", fire, id="fire", enabled=is_ready),
        align="stretch",
    )
    return ui.row(ui.column(ui.model("ann"), ui.item("key")), controls, gap=40)


@dial.action
async def punch(digit: int) -> None:
    Story.code = (*Story.code, digit)[-2:]


@dial.view
def dial_view() -> ui.Widget:
    keys = [ui.button(str(n), punch, n, id=f"key{n}", size=16, padding=(0, 10)) for n in (1, 2, 3)]
    shown = ui.text(" ".join(map(str, Story.code)), size=16, color="accent", height=22)
    return ui.column(shown, ui.row(*keys, gap=4), gap=2, background="#101820", justify="center")


@badge.view
def badge_view() -> ui.Widget:
    text = ui.text("Pressure: {level}", values={"level": Story.pressure}, size=28)
    return ui.at(20, 20, ui.row(text, style="tray", padding=(6, 18)))


@on.enter("yard")
async def begin() -> None:
    game.inventory.add("key")


@on.use("lever")
async def use_lever() -> None:
    panel.open()
