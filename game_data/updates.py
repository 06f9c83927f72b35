"""What a save from the game's first version needs."""

from acting import carry_flame
from footlight import actor, game, migration, player, removed, scene
from progress import Story

# The conversations that are now in Yarn.
removed("ferryman", "barnaby", "keeper")


@migration(to=2)
def show_what_has_been_done() -> None:
    if "flame" in game.inventory:
        carry_flame()
    if Story.got_herring:
        scene("landing").hide("catch")
    if Story.bridge_down:
        scene("landing").show("handle")
    if Story.wood_in and not Story.stove_lit:
        actor("held_driftwood").place("grate", scene="kitchen")
    if Story.tea_served or "tea" in game.inventory:
        scene("kitchen").hide("mug")
    if Story.weight_hung:
        for prop in "dish", "weight":
            scene("lantern").set(prop, "wound" if Story.reunited else "sunk")
    if Story.weight_hung and Story.reunited:
        scene("lantern").set("cogs", "wound")
    Story.great_lamp_lit = Story.has_waved = player.scene == "gallery"
