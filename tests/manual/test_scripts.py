"""Plays the snippets of the pages about scripts, each in a game that has what it names."""

import re
from pathlib import Path

from games import Game, engine, handler, shell
from snippets import assert_shows, runs

SCENE = "scenes/room/scene.toml"


def variables(*fields: str) -> str:
    return "\n    ".join(["class Story(Variables):", *fields]) + "\n"


def with_actor(name: str, *marks: str) -> Game:
    game = Game().add("cast.toml", f'[{name}]\nmodel = "characters/hero.glb"')
    game.add(SCENE, f'[actors]\n{name} = "middle"')
    places = "".join(f"{mark} = [{700 + 300 * n}, 850]\n" for n, mark in enumerate(marks))
    return game.edit(SCENE, "[marks]\n", f"[marks]\n{places}")


def with_hotspot(name: str) -> Game:
    return Game().edit(SCENE, "window", name)


@runs("README", "async def unlock")
def test_readme(unlock: str) -> None:
    key = handler("enter()", 'game.inventory.add("key")')
    game = Game().script(variables("door_open: bool = False"), key, unlock)
    game.play('use door with key; expect Story.door_open true; expect said "It opens."')


@runs("scripting", "async def open_chest")
def test_first_handler(script: str) -> None:
    Game().write("scenes/room/script.py", script).play("use chest; expect has key")


@runs("scripting", "class Story")
def test_variables(script: str) -> None:
    declaration, use = script.split("\n\n\n")
    game = Game().script(declaration, handler('look("door")', use))
    game.play("look door; look door; expect Story.wishes 2")


@runs("scripting", "chat = Dialog")
def test_dialog(script: str) -> None:
    game = with_actor("keeper").script(script)
    game.play(
        'talk keeper; choose ship; choose enough; choose who; expect said "I keep the light."'
    )


@runs("scripting", "@routine")
def test_routine(script: str) -> None:
    game = with_actor("guard", "gate", "tower").script(
        variables("distracted: bool = False"), script
    )
    start, later = (game.play(lines)["actors"]["guard"]["position"] for lines in ("", "wait 3"))
    assert later[0] < start[0] - 1


@runs("writing", "title: Keeper", "@command")
def test_yarn(conversation: str, script: str) -> None:
    game = with_actor("keeper").add("items.toml", "[oil]").write("dialogs/a.yarn", conversation)
    game.script(script, handler("enter()", 'game.inventory.add("oil")'))
    game.play(
        'talk keeper; choose 1; expect said "The wind, then."; '
        'talk keeper; expect said "You again."; choose "I have brought oil."; expect lacks oil'
    )


@runs("screens", "safe = Screen", "[styles.brass]", 'style="brass"')
def test_a_screen_and_its_style(script: str, theme: str, button: str) -> None:
    styled = script.replace("columns=5)", f"columns=5), {button}")
    game = with_hotspot("safe").write("theme.toml", theme).script(styled)
    game.play(
        "use safe; press press:1; press key9; press key0; expect screen safe; press key7; "
        "expect screen none"
    )


@runs("screens", "kit.Document")
def test_ready_made_screens(script: str) -> None:
    names = "unlock", "ring_aunt", "spring_open"
    endings = [f'async def {name}() -> None:\n    game.end("{name}")\n' for name in names]
    story = variables("tried_gate: bool = True", "is_oiled: bool = False")
    game = Game().script(story, *endings, script, handler('look("door")', "phone.open()"))
    engine("new", "scene", "my_game", "mill")
    assert "Oil the gate." in str(game.play("press journal")["interface"])
    game.play("press map; press mill; expect scene mill; look door; press ring_aunt")


@runs("screens", "kit.verb_coin()")
def test_verbs(script: str) -> None:
    body = script.replace(": ...", ': game.end("pushed")')
    game = with_hotspot("gate").script("from footlight import kit", body)
    game.play("do push gate; expect ending pushed")


@runs("screens", "new screen")
def test_new_screen(command: str) -> None:
    game = Game()
    shell(command)
    assert "@interface.title" in game.read("interface/title.py")


@runs("screens", "The password?")
def test_typing(body: str) -> None:
    game = Game().script(variables('name: str = ""'), handler('look("door")', body))
    game.play('look door; type "Swordfish"; type "Ann"; expect Story.name Ann')


@runs("screens", "press volume 7")
def test_a_playtest_of_a_screen(playtest: str) -> None:
    script = """
safe = Screen("safe")
@safe.action
async def note(value: object) -> None:
    Story.notes += f"{value} "
@safe.view
def view() -> ui.Widget:
    return ui.column(
        ui.button("1", note, 1, id="key1"),
        ui.slider(0, note, id="volume"),
        ui.draggable(ui.text("Fuse"), "fuse"),
        ui.drop(ui.text("Socket"), note, id="socket"),
        ui.field(note, answers=("swordfish",)),
    )
"""
    game = with_hotspot("safe")
    game.script(variables('notes: str = ""'), script, handler('use("safe")', "safe.open()"))
    assert game.play(playtest)["variables"]["Story.notes"] == "1 7 fuse swordfish "


@runs("localization", "not believing it", "{who} has it", "my_game fr", "my_game pseudo")
def test_languages(direction: str, placeholders: str, french: str, pseudo: str) -> None:
    game = with_actor("keeper").script(
        variables("coins: int = 3"),
        'keeper = actor("keeper")',
        handler("enter()", direction + placeholders),
    )
    shell(french + pseudo)
    assert "not believing it" in game.read("locale/fr.csv")
    game.play('expect said "Ann has it."; expect said "3 coins."')
    assert game.play("", "--lang", "pseudo")["said"][0]["text"].startswith("[")


@runs("hints", "Take a closer look", "--hints")
def test_the_engines_hints(hints: str, check: str) -> None:
    state = Game().play("open hint; press more_hint; press more_hint")
    assert_shows(str(state["interface"]), hints)
    assert_shows(shell(check.splitlines()[0]), check)


@runs("hints", "game.requires")
def test_own_hints(script: str) -> None:
    body = script.replace("    ...", '    game.end("rich")')
    game = with_hotspot("safe").script(variables("has_read_diary: bool = True"), body)
    assert "That safe must hold the deeds." in str(game.play("open hint")["interface"])


@runs("saves", "--against", "@migration")
def test_migration(command: str, migration: str) -> None:
    purse = handler("enter()", "Story.has_purse = True")
    ending = handler('use("door")', 'game.end("out")')
    old = Game(name="released/my_game").script(variables("has_purse: bool = False"), purse, ending)
    old.write("playtests/start.play", "use door").play("save 1")
    game = Game().write("playtests/start.play", "use door").add("game.toml", "version = 2")
    game.script(variables("coins: int = 0"), 'removed("Story.has_purse")', migration, ending)
    shell(command)
    game.play("load 1; expect Story.coins 5")


@runs("saves", 'renamed("yard"')
def test_renames(renames: str) -> None:
    def version(name: str, scene: str, prop: str, state: str, option: str, *script: str) -> Game:
        game = Game(name=name).edit("game.toml", '"room"', f'"{scene}"')
        game.edit("game.toml", f'"{name}"', '"same"').edit(SCENE, "door", prop)
        game.edit(SCENE, "shut = {}\nopen", f"ajar = {{}}\n{state}")
        dialog = f'chat = Dialog("keeper")\n@chat.option("Who?")\nasync def {option}(): ...'
        game.script(dialog, *script)
        (game.folder / "scenes/room").rename(game.folder / "scenes" / scene)
        return game

    change = 'Story.open = Story.has_purse = first_time("greeted")\nscene.set("gate", "shut")'
    story = variables("open: bool = False", "has_purse: bool = False")
    version("old", "yard", "gate", "shut", "who", story, handler("enter()", change)).play("save 1")
    story = variables("door_open: bool = False")
    greeting = handler('look("arch")', 'if first_time("welcomed"): game.end("twice")')
    new = version("new", "courtyard", "arch", "closed", "ask_name", story, renames, greeting)
    state = new.play("load 1; expect Story.door_open true; look arch; expect ending none")
    assert "closed" in str(state["states"])


@runs("saves", "class Seen", "[first_light]", "@achievement_hook")
def test_profile_and_achievements(profile: str, achievements: str, hook: str) -> None:
    declaration, use = profile.split("\n\n\n")
    game = Game().write("achievements.toml", achievements)
    # Only live play calls a hook, so the handler does.
    steam = "class steam:\n    set_achievement = game.end\n"
    earn = f'{use}game.achieve("first_light")\ntell_steam("told")'
    game.script(declaration, steam, hook, handler('look("door")', earn))
    assert game.play("look door; expect ending told")["achievements"] == ["first_light"]
    assert "storm" in Path("out/profile.json").read_text("utf-8")


@runs("solver", "--out solved", "--cross-check")
def test_solver_commands(report: str, cross_check: str) -> None:
    Game()
    shell(report)
    assert Path("solved/report.html").is_file()
    assert_shows(shell(cross_check.splitlines()[0].replace("3000", "100")), cross_check)


@runs("solver", "LINES[")
def test_a_count_with_no_bound(script: str) -> None:
    names = 'keeper, LINES = actor("keeper"), ("One.", "Two.", "Three.")'
    ending = handler('use("door")', 'game.end("out")')
    with_actor("keeper").script(variables("talks: int = 0"), names, script, ending)
    assert "proven: " in engine("solve", "my_game")


@runs("solver", "left out:", "longer without end")
def test_what_the_solver_says(left_out: str, endless: str) -> None:
    fuse = handler("enter()", 'game.start_timer("fuse", 60)')
    bang = handler('timer("fuse")', 'game.end("bang", lost=True)')
    game = Game().script(fuse, bang, handler('use("door")', 'game.end("out")'))
    assert_shows(engine("solve", "my_game"), left_out)

    grow = handler('use("chest")', 'Story.word = "a" + Story.word + "b"')
    ending = handler('use("door")', 'if Story.word.count("a") % 3 == 2: game.end("out")')
    game.script(variables('word: str = ""'), grow, ending)
    assert_shows(engine("solve", "my_game", "--max-states", "200", status=1), endless)


@runs("commands", "--record", "screenshot chest.png")
def test_playtest(commands: str, playtest: str) -> None:
    Game().write("playtests/chest.play", playtest)
    assert "ok   my_game/playtests/chest.play" in shell(commands)


@runs("shipping", "footlight.test(")
def test_the_playtest_for_a_browser(call: str) -> None:
    """`make test-web` makes the same call in Chromium."""
    (playtest,) = re.findall(r'"(.+)"', call)
    assert Game().play(playtest.replace("\\n", "\n"))["inventory"] == ["key"]
