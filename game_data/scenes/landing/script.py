"""The landing: a boathook gets a herring, which buys the crank, which lowers the bridge."""

import signs  # noqa: F401 (it declares what the boards say)
from acting import draw_boathook, gain, hand_to_wren, hold, put_away, show_off
from footlight import actor, command, game, on, player, routine, scene
from progress import Story


@on.chapter("rock")
async def come_ashore() -> None:
    actor("ferryman").place("ferryman", scene="landing")
    await actor("ferryman").say("Gannet Rock. Up you go. I'll mind the boat.")
    await player.say("It's tied up.")
    await actor("ferryman").say("Then I'll mind the knot.")


@routine("ferryman", when=lambda: actor("ferryman").scene == "landing")
async def pace() -> None:
    await game.wait(5)
    await actor("ferryman").walk("jetty_root")
    await actor("ferryman").face("lighthouse")
    await game.wait(4)
    await actor("ferryman").walk("jetty_end")


@on.step("earshot")
async def overhear() -> None:
    scene.hide("earshot")
    if actor("ferryman").scene == "landing":
        game.start_cutscene("REHEARSAL")


# The ferryman


@on.look("ferryman")
async def look_at_ferryman() -> None:
    await player.say("He's combed the beard. I'm almost sure of it.")


@on.talk("ferryman")
async def talk_to_ferryman() -> None:
    await game.together(actor("ferryman").walk("speaker"), player.walk("listener"))
    await game.yarn("Landing")


@command
async def give_concertina() -> None:
    game.hint(
        "The stove needs air, and there are no bellows on the Rock.",
        "Somebody brought an instrument that is mostly wind.",
        "Ask the ferryman how he passes the time.",
    )
    await hand_to_wren("concertina")
    Story.got_concertina = True


@command
async def run_up_the_tower() -> None:
    game.hint(
        "The clockwork needs a strong arm.",
        "The ferryman thinks that she never looks his way.",
        "Tell him where her telescope points.",
    )
    await actor("ferryman").walk("winch", run=True)
    actor("ferryman").place("caller", scene="lantern")
    actor("keeper").place("hostess", scene="lantern")
    actor("keeper").carry(None, joint="hand.R")
    actor("keeper").pose(None)
    await game.go("lantern", "aside")


@on.use("ferryman", item="cake")
async def offer_cake() -> None:
    await actor("ferryman").say("She's made another? Forty pounds, that'll be. She's very exact.")


@on.use("ferryman", item="tea")
async def offer_tea() -> None:
    await actor("ferryman").say("That's her mug. Take it up while it's hot.")


@on.use("ferryman", item="candle")
@on.use("ferryman", item="storm_jar")
async def ask_for_light() -> None:
    await actor("ferryman").say("You had my last match. Try her stove.")


@on.use("ferryman", item="*")
async def offer_anything() -> None:
    await actor("ferryman").say("I can't take cargo. I'm minding a knot.")


# The herring, the crab and the bridge


@on.use("boathook")
async def take_boathook() -> None:
    game.hint(
        "The crab has the crank, and would swap it for a herring.",
        "The herring hang too high. Something long would help.",
        "Pick up the boathook, beside the hut.",
    )
    await player.reach("pole")
    scene.hide("boathook")
    await show_off("boathook", "I've always wanted longer arms.", stow="stow_pole")


@on.use("driftwood")
async def take_driftwood() -> None:
    game.hint(
        "The keeper's stove will need fuel.",
        "The sea leaves some on the shore.",
        "Pick up the driftwood, by the jetty.",
    )
    await player.reach("woodpile")
    scene.hide("driftwood")
    await show_off("driftwood", "Firewood. I never could walk past it.")


@on.look("rack")
async def look_at_rack() -> None:
    await player.say("Smoked herring, hung well above crab height. And lamplighter height.")


@on.use("rack")
async def reach_for_herring() -> None:
    if Story.got_herring:
        await player.say("One is borrowing. Two is piracy.")
    else:
        await player.say("I can't reach. I left my ladder at lamp ninety-nine.")


@on.use("rack", item="boathook")
async def hook_herring() -> None:
    if Story.got_herring:
        await reach_for_herring()
        return
    game.hint(
        "The crab has the crank, and would swap it for a herring.",
        "Wren has longer arms now.",
        "Use the boathook on the herring.",
    )
    await player.walk("fishing")
    await draw_boathook()
    await player.walk("fishing")
    await player.play("hook", until="caught")
    scene.hide("catch")
    hold("pole_with_herring")
    await game.wait(0.9)
    Story.got_herring = True
    gain("herring")
    await player.face("audience")
    await player.say("My first catch, and it's already cooked.")
    await put_away("stow_pole")


@on.look("crab")
async def look_at_crab() -> None:
    if Story.crab_paid:
        await player.say("He's holding it up so the other crabs can see.")
    else:
        await player.say("He has a crank he can't use, and one eye on the herring.")


@on.use("crab")
@on.use("crank")
async def grab_crank() -> None:
    if Story.crab_paid:
        await player.say("Our business is concluded.")
        return
    await player.reach("claw")
    game.sound("sounds/click.ogg", at="crab")
    player.express("surprised")
    await player.play("flinch")
    await player.say("Ow. He won't let go without a better offer.")
    player.express(None)


@on.use("crab", item="boathook")
@on.use("crank", item="boathook")
async def duel() -> None:
    await player.say("He has two weapons and armour. I'd rather negotiate.")


@on.use("crab", item="herring")
@on.use("crank", item="herring")
@on.use("pool", item="herring")
async def pay_crab() -> None:
    game.hint(
        "The winch needs the crank that the crab is holding.",
        "Make him a better offer.",
        "Give the herring to the crab.",
    )
    await player.reach("claw")
    game.inventory.remove("herring")
    scene.show("prize")
    game.sound("sounds/click.ogg", at="crab")
    await game.wait(1)
    await player.reach("claw")
    scene.hide("crank")
    Story.crab_paid = True
    game.achieve("sideways")
    await show_off("crank", "A pleasure doing business sideways.")


@on.look("winch")
async def look_at_winch() -> None:
    if Story.bridge_down:
        await player.say("It's done its one thing.")
    else:
        await player.say("The winch for the bridge. There's a square hole where the crank goes.")


@on.use("winch", item="boathook")
@on.use("winch", item="driftwood")
@on.use("winch", item="herring")
async def wrong_handle() -> None:
    await player.say("Square hole. I've been warned about this sort of thing.")


@on.use("winch", item="crank")
async def lower_bridge() -> None:
    game.hint(
        "The drawbridge is up.",
        "The winch has a square hole.",
        "Use the crank on the winch.",
    )
    await player.walk("cranking")
    game.inventory.remove("crank")
    scene.show("handle")
    game.sound("sounds/ratchet.ogg", at="winch")
    player.express("stern")
    await game.together(
        player.play("crank"), scene.play("handle", "down"), scene.play("bridge", "down")
    )
    game.shake(0.3, strength=0.5)
    player.express("glad")
    scene.hide("raised")
    scene.show("span")
    Story.bridge_down = True
    await player.face("audience")
    await player.say("Coming, ready or not.")
    player.express(None)


@on.look("raised")
async def look_at_bridge() -> None:
    await player.say("A drawbridge, drawn. The rope runs down to that winch.")


@on.use("raised", item="boathook")
async def hook_bridge() -> None:
    await player.say("The winch is holding it up. I'd only be hanging from a stick.")


@on.look("steps")
async def look_at_steps() -> None:
    await player.say("The way up. It's always up, in this job.")


@on.use("steps")
async def climb() -> None:
    await player.walk("arch")
    await game.go("garden", "gate")


# The rest of the landing


@on.look("boat")
async def look_at_boat() -> None:
    await player.say("Three patches on the sail. From the top: a star, a fish and a moon.")


@on.use("boat")
async def board_boat() -> None:
    await player.say("Not with a lamp out. I'd never sleep.")


@on.look("hut")
async def look_at_hut() -> None:
    await player.say("The Unsinkable Two. Well, that half was.")


@on.use("hut")
async def try_hut() -> None:
    await player.reach("hut_latch")
    await player.say("Full of nets. Or one net, with a great deal to say.")


@on.look("pots")
async def look_at_pots() -> None:
    await player.say("Lobster pots. All vacant, sea view.")


@on.look("pool")
async def look_at_pool() -> None:
    await player.say("A small sea, for beginners.")


@on.look("sign")
async def look_at_sign() -> None:
    await player.say("'No callers.' I'll try not to call.")


@on.look("town")
async def look_at_town() -> None:
    await player.say("A hundred lamps. Number forty's smoking again.")


@on.look("lighthouse")
async def look_at_lighthouse() -> None:
    await player.say("With the light out, it's just a very tall sock.")
