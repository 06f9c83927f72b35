"""Stage business that every scene shares: things in hands, doors and faces."""

from footlight import Actor, actor, command, game, player, scene


def gain(item: str) -> None:
    game.sound("sounds/pick_up.ogg")
    game.inventory.add(item)


def hold(item: str | None) -> None:
    """Puts an item in Wren's hand, as the engine does with the one that is being used."""
    player.carry(item and f"held_{item}", joint="handslot.R")


def hold_left(item: str | None) -> None:
    player.carry(item and f"held_{item}", joint="handslot.L")


async def put_away(clip: str = "stow") -> None:
    """What Wren holds goes into the bag at her back. A pole takes `stow_pole`."""
    player.pose(None)
    await player.play(clip, until="hidden")
    if clip == "stow_left":
        hold_left(None)
    else:
        hold(None)
    await game.wait(0.3)


async def draw_boathook() -> None:
    """She faces the player, so that her body hides where so long a pole comes from."""
    await player.face("audience")
    await player.play("draw_pole", until="found")
    hold("boathook")
    player.pose("show")
    await game.wait(0.85)


async def show_off(item: str, remark: str, pose: str = "show", stow: str = "stow") -> None:
    """Wren has just got an item, and turns round with it to say so."""
    hold(item)
    gain(item)
    player.pose(pose)
    # She straightens up before she turns.
    await game.wait(0.35)
    await player.face("audience")
    await player.say(remark)
    await put_away(stow)


async def hand_to_wren(item: str) -> None:
    """`give` would announce the item as his arm sets out, so the two play a clip instead."""
    ferryman = actor("ferryman")
    await game.together(ferryman.face(player), player.face(ferryman))
    ferryman.carry(f"held_{item}", joint="handslot.R")
    await game.together(ferryman.play("reach", until="touch"), player.play("reach", until="touch"))
    ferryman.carry(None, joint="handslot.R")
    hold(item)
    gain(item)
    player.pose("show")
    await game.wait(0.7)
    await put_away()


def carry_flame() -> None:
    """The storm lantern, if Wren has it, goes in her left hand."""
    player.carry(None, joint="belt")
    if "flame" in game.inventory:
        player.carry("storm_lantern", joint="handslot.L")


def free_both_hands() -> None:
    """The storm lantern hangs from her belt until `carry_flame`."""
    if "flame" in game.inventory:
        hold_left(None)
        player.carry("storm_lantern", joint="belt")


async def go_through_door(to: str, mark: str) -> None:
    """The cottage door, which Wren pushes from the kitchen and pulls from the garden."""
    here = scene(str(player.scene))
    is_leaving = to == "garden"
    await player.walk("inside_door" if is_leaving else "door")
    if is_leaving:
        await player.play("reach", until="touch")
    else:
        await player.play("haul", until="gripped")
    game.sound("sounds/clunk.ogg", volume=0.5, at="door")
    game.sound("sounds/creak.ogg", at="door")
    if is_leaving:
        here.set("leaf", "open")
        await player.glide("threshold", seconds=1.1, clip="walk")
    else:
        await here.play("leaf", "open")
        await player.walk("threshold")
    scene(to).set("leaf", "open")
    await game.go(to, mark)
    here.set("leaf", "shut")
    game.sound("sounds/creak.ogg", volume=0.6, at="door")
    scene(to).set("leaf", "shut")


@command
def mood(who: Actor, expression: str = "") -> None:
    who.express(expression or None)
