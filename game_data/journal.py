"""Wren's notebook: what she has to do, the papers that she keeps in it, and the first lessons."""

from footlight import Goal, Screen, game, kit, player, scene, translatable, ui
from progress import Story

letter = kit.Document(
    "letter",
    "Mum's letter",
    "Dear Wren,\n\nA year is too long, and the ship's cook agrees. I am coming home on Friday's"
    " mail boat. We round Gannet Rock at midnight.\n\nThey tell me that you have the whole harbour"
    " to light now. A hundred lamps! You used to be afraid of the cellar.",
    "I shall be on the top deck in my red scarf, and I shall count every one.\n\nWear yours.\n\nAll"
    " my love,\nMum\n\nP.S. Take *spare* matches.",
)
logbook = kit.Document(
    "logbook",
    "The keeper's log",
    "Monday. Ferry passed.\n\nTuesday. Ferry passed.\n\nWednesday. Ferry passed. *New hat.* Also a"
    " hurricane.\n\nThursday. Ferry passed, four minutes late. Did not worry. Baked.",
    "Friday. Cake came out at forty pounds. Very light, for me.\n\nWeight fell off clockwork. Lamp"
    " out. No tea since four.\n\nFerry has **stopped**.",
)


def is_ashore() -> bool:
    return game.chapter == "rock"


def is_alight() -> bool:
    return Story.great_lamp_lit


GOALS = (
    Goal("Light the hundredth lamp.", done=lambda: Story.lamp_lit),
    Goal("Catch the last ferry.", when=lambda: Story.lamp_lit, done=is_ashore),
    Goal("Lower the drawbridge.", when=is_ashore, done=lambda: Story.bridge_down),
    Goal("Get into the cottage.", when=lambda: Story.bridge_down, done=lambda: Story.door_open),
    Goal(
        "Find a flame that can climb stairs.",
        when=lambda: Story.briefed,
        done=lambda: "flame" in game.inventory or is_alight(),
    ),
    Goal("Find a forty-pound weight.", when=lambda: Story.briefed, done=lambda: Story.weight_hung),
    Goal("Get the ferryman up the tower.", when=lambda: Story.briefed, done=lambda: Story.reunited),
    Goal("Light the lighthouse, for Mum.", when=is_ashore, done=is_alight),
    Goal("Go home and meet her.", when=is_alight, done=lambda: False),
)

notebook = Screen("notebook")
cover = Screen("cover", hud=True)
tutor = Screen("tutor", hud=True)


@notebook.view
def pages() -> ui.Widget:
    # These are written out in place, so that the solver can see that they hold no control.
    entries = [
        ui.row(
            ui.icon("check", size=44, color="#3c7a4c", label="Ticked off")
            if goal.is_done
            else ui.icon("diamond", size=44, color="#a8402c"),
            ui.text(goal.text, grow=1, opacity=0.55 if goal.is_done else 1),
            align="start",
            gap=10,
        )
        if goal.is_known
        else None
        for goal in GOALS
    ]
    tasks = ui.column(
        ui.text("Tonight", style="page_heading"), ui.scroll(*entries, grow=1, gap=12), style="page"
    )
    papers = ui.column(
        ui.text("Tucked inside", style="page_heading"),
        ui.button("Mum's letter", letter.open, id="letter", style="inked"),
        ui.button("The keeper's log", logbook.open, id="logbook", style="inked")
        if logbook.is_found
        else None,
        ui.space(grow=1),
        ui.row(ui.image("interface/sketch.webp", height=470), justify="center"),
        style="page",
    )
    return ui.row(tasks, papers, style="spread", mirror=False)


def is_in_play() -> bool:
    """Any other shot is part of a scene that the player only watches."""
    return scene.current_shot == "main" and player.scene != "crossing"


def lesson() -> str | None:
    """The quay teaches one control at a time. The words suit a mouse, a pad and a finger."""
    if Story.has_waved and not Story.going_home:
        return translatable("When you are ready, ask the ferryman to take you home.")
    if is_ashore():
        return None
    if Story.lamp_lit:
        return translatable("Tell the ferryman. If you are ever stuck, the menu has hints.")
    if "oil" in game.inventory:
        return translatable("Choose the oil can in your bag, and then the lamp.")
    if not Story.got_matches:
        return translatable("Wren is out of matches. Talk to the ferryman.")
    if not Story.lamp_filled:
        return translatable("The lamp needs oil. Look around for some, and take it.")
    return translatable("Now the matches: first in your bag, and then the lamp.")


@cover.view
def tab() -> ui.Widget | None:
    button = ui.button("Notebook", notebook.open, id="notebook", style="note bookmark")
    return ui.at(14, 12, button) if is_in_play() else None


@tutor.view
def advice() -> ui.Widget | None:
    note = lesson() if is_in_play() else None
    return ui.at("50%", 12, ui.row(ui.text(note), style="note"), anchor=(0.5, 0)) if note else None
