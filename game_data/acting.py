"""Stage business that every scene shares: things in hands, doors and faces."""

from footlight import Actor, actor, command, game, player, scene


def gain(item: str) -> None:
    game.sound("sounds/pick_up.ogg")
    game.inventory.add(item)


def hold(item: str | None) -> None:
    """Puts an item in Wren's hand, as the engine does with the one that is being used."""
    player.carry(item and f"held_{item}", joint="handslot.R")


async def show_off(item: str, remark: str, pose: str = "show") -> None:
    """Wren has just got an item, and turns round with it to say so."""
    hold(item)
    gain(item)
    player.pose(pose)
    await player.face("audience")
    await player.say(remark)
    player.pose(None)
    hold(None)


async def hand_to_wren(item: str) -> None:
    actor("ferryman").inventory.add(item)
    await actor("ferryman").give(item, player)
    game.sound("sounds/pick_up.ogg")


def carry_flame() -> None:
    player.carry("storm_lantern", joint="handslot.L")


async def go_through_door(to: str, mark: str) -> None:
    """The cottage door, from either side."""
    here = scene(str(player.scene))
    await player.reach("door_ring")
    game.sound("sounds/clunk.ogg", volume=0.5, at="door")
    game.sound("sounds/creak.ogg", at="door")
    await game.together(player.walk("beside_door"), here.play("leaf", "open"))
    await player.walk("threshold")
    scene(to).set("leaf", "open")
    await game.go(to, mark)
    here.set("leaf", "shut")
    game.sound("sounds/creak.ogg", volume=0.6, at="door")
    scene(to).set("leaf", "shut")


@command
def mood(who: Actor, expression: str = "") -> None:
    who.express(expression or None)
