"""The landing: a boathook gets a herring, which buys the crank, which lowers the bridge."""

from footlight import Dialog, actor, game, on, player, routine, scene
from story import Story, gain, take

chat = Dialog("barnaby")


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
    await actor("ferryman").say("Knot's holding.")
    chat.open()


@chat.option("How do I lower the bridge?", when=lambda: not Story.crab_paid)
async def ask_bridge() -> None:
    await actor("ferryman").say("With the crank. Which is with the crab.")
    await actor("ferryman").say("He's not a bad sort. He'd drop anything for a smoked herring.")


@chat.option("Do you know the keeper?", when=lambda: not Story.knows_secret)
async def ask_keeper() -> None:
    await actor("ferryman").say("Maud? To wave to. I sail past twice a day.")
    await actor("ferryman").say(
        "She sent me a cake once. Marvellous thing. It's been my anchor ever since."
    )


@chat.option("Who patched your sail?", when=lambda: Story.bridge_down and not Story.door_open)
async def ask_sail() -> None:
    await actor("ferryman").say(
        "I did. Star, fish, moon. So a person could tell it was me, from high up."
    )
    await actor("ferryman").say("Any person.")


@chat.option(
    "How do you pass the time?", when=lambda: Story.bridge_down and not Story.got_concertina
)
async def ask_pastime() -> None:
    await actor("ferryman").say("I've a concertina. It's more wind than music, these days.")
    await actor("ferryman").play("reach")
    gain("concertina")
    Story.got_concertina = True
    await actor("ferryman").say("You take it. There's been a letter from the seals.")


@chat.option(
    "She needs you to wind the clockwork.", when=lambda: Story.briefed and not Story.knows_secret
)
async def ask_help() -> None:
    await actor("ferryman").say("She doesn't want me up there. You've seen the sign.")
    await actor("ferryman").say(
        "Thirty years with a telescope, and she's never once looked my way."
    )
    await actor("ferryman").say("Show me different, and I'll take those stairs two at a time.")


@chat.option(
    "Her telescope is pointed at your front door.", when=lambda: Story.knows_secret, ends=True
)
async def tell_secret() -> None:
    await actor("ferryman").say("It'll have slipped.")
    await player.say("It's rusted there.")
    await game.wait(1.2)
    await actor("ferryman").say("Mind the knot.")
    await actor("ferryman").walk("winch", run=True)
    actor("ferryman").place("winder", scene="lantern")
    await game.go("lantern", "hatch")


@chat.option("I'd better get on.", ends=True)
async def get_on() -> None:
    await actor("ferryman").say("Midnight, remember. It's mostly parcels.")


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
    await take("boathook")
    await player.say("I've always wanted longer arms.")


@on.use("driftwood")
async def take_driftwood() -> None:
    await take("driftwood")
    await player.say("Firewood. I never could walk past it.")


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
    await player.play("reach")
    gain("herring")
    Story.got_herring = True
    await player.say("My first catch, and it's already cooked.")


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
    await player.play("reach")
    game.sound("sounds/click.ogg")
    await player.say("Ow. He won't let go without a better offer.")


@on.use("crab", item="boathook")
@on.use("crank", item="boathook")
async def duel() -> None:
    await player.say("He has two weapons and armour. I'd rather negotiate.")


@on.use("crab", item="herring")
@on.use("crank", item="herring")
@on.use("pool", item="herring")
async def pay_crab() -> None:
    await player.play("reach")
    game.inventory.remove("herring")
    scene.hide("crank")
    scene.show("prize")
    gain("crank")
    Story.crab_paid = True
    await player.say("A pleasure doing business sideways.")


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
    game.inventory.remove("crank")
    game.sound("sounds/ratchet.ogg")
    await player.play("heave")
    await player.play("heave")
    scene.set("bridge", "down")
    scene.hide("raised")
    scene.show("span")
    Story.bridge_down = True
    await player.say("Coming, ready or not.")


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
    await player.play("reach")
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
