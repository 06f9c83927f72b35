"""Puts the snippets of the pages about files into games, and plays or checks those."""

import json
import re
import shutil
import struct
import subprocess
from pathlib import Path

from games import Game, engine, handler, shell, supply
from PIL import Image
from snippets import ROOT, runs

SCENE = "scenes/room/scene.toml"
YARD = "scenes/yard/scene.toml"


def rename(game: Game, file: str, **names: str) -> None:
    """Gives a fixture's nodes, props or actors the names that a snippet has for such things."""
    for old, new in names.items():
        game.write(file, re.sub(rf"\b{old}\b", new, game.read(file)))


def as_glb(source: Path, file: Path) -> None:
    """The fixtures are .gltf files with their data in them."""
    text = source.read_bytes()
    text += b" " * (-len(text) % 4)
    file.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, len(text) + 20, len(text), b"JSON") + text)


@runs("README", "footlight new game", "make play")
def test_readme_commands(footlight: str, make: str) -> None:
    assert "proven" in shell(footlight + make)


@runs("shipping", "footlight pack", "include =")
def test_packing(command: str, include: str) -> None:
    Game().add("game.toml", include).write("levels/1.json", "{}").write("extras/notes.txt", "")
    shell(command)


@runs("workshop", "--scene cellar", "[nomenclature]")
def test_workshop(commands: str, nomenclature: str) -> None:
    game = Game()
    assert "no problems" in shell(commands)
    engine("new", "scene", str(game.add("game.toml", nomenclature).folder), "yard")
    assert "[hotspots]" in game.read("scenes/yard/yard.layout.toml")


@runs("painting", "--picture", "perspective =", "examples/moon")
def test_painting(commands: str, scene: str, example: str) -> None:
    game = Game()
    supply(Path("garden.png"))
    shutil.copytree(ROOT / "examples", "examples")
    shell(commands + example)
    game.write("scenes/garden/scene.toml", scene)
    Image.new("RGB", (320, 180), "white").save(game.folder / "scenes/garden/floor.png")
    game.play("walk door; expect at hero door", "--scene", "garden")


@runs("characters", "animations =", "inspect model", "costumes.uniform", "player.reach")
def test_characters(cast: str, inspect: str, costumes: str, script: str) -> None:
    game = Game("troupe")
    models = {"tall": "ann", "uniform": "ann_uniform", "Walking": "Walking", "gestures": "gestures"}
    for source, name in models.items():
        as_glb(game.folder / f"{source}.gltf", game.folder / f"{name}.glb")
    model = game.folder / "ann.gltf"
    text = game.read("tall.gltf").replace('"grin"', '"mouthSmileLeft"').replace('"lips"', '"Hat"')
    model.write_text(text.replace('"viseme_aa"', '"mouthSmileRight"'))
    as_glb(model, game.folder / "ann.glb")
    more = 'events.Salute = { highest = 1.0 }\n[keeper]\nmodel = "short.gltf"'
    game.write("cast.toml", cast + costumes.removeprefix("[ann]\n") + more)
    rename(game, "game.toml", tall="ann")
    rename(game, "scenes/stage/scene.toml", short="keeper")
    dress = 'game.inventory.add("key")\nplayer.express("glad")\nplayer.wear("uniform")'
    ann = game.script(script, handler("enter()", dress)).play("use post with key; expect lacks key")
    assert [ann["actors"]["ann"][key] for key in ("seat", "costume")] == ["seat", "uniform"]
    shell(inspect)
    assert Path("ann.png").is_file()


@runs("places", "[links.ladder]", "[props.lift]", '"lift", "up"')
def test_links_and_lifts(link: str, lift: str, script: str) -> None:
    game = Game("works").add("cast.toml", 'clips = { climb = "Climb" }')
    as_glb(game.folder / "scenes/yard/lift.gltf", game.folder / "scenes/yard/lift.glb")
    game.write(YARD, f"[shots.main]\n{link}{lift}").script(handler('timer("go")', script))
    game.add("story.py", handler("enter()", 'game.start_timer("go", 100)'))
    assert game.play("walk top")["actors"]["ann"]["position"][1] > 2
    assert game.play("fire go")["actors"]["ann"]["position"][1] > 2


@runs("places", "[props.mill.states]", "reverb =", "loops =")
def test_frames_and_sounds(mill: str, sounds: str, loops: str) -> None:
    game = Game("works").add("game.toml", loops)
    rename(game, "scenes/yard/set.gltf", heap="fountain", over="mill")
    game.write(YARD, f"{sounds}[shots.main]\n{mill}")
    game.script(handler("enter()", 'await scene.play("mill", "turned")'))
    assert "turned" in str(game.play("walk under")["states"])


@runs(
    "cutscenes", 'kind = "quest"', "THINK_GATE", "[[timelines]]", "[flashback]", "[layers.", "--dev"
)
def test_cutscenes(
    quest: str, script: str, timeline: str, kinds: str, page: str, editor: str
) -> None:
    game = Game("cuts").write("kinds.toml", kinds).write("notebook/dusk.toml", page)
    rename(game, "cast.toml", ann="wren", bob="keeper", BOB="KEEP")
    game.edit("cast.toml", '"KEEP"', '"KEEP"\nclips = { Cheer = "Idle" }')
    rename(game, "game.toml", ann="wren")
    rename(game, "scenes/yard/set.gltf", tower="door", high="close", main="wide", lever="lamp")
    rename(game, YARD, bob="keeper", high="close", main="wide", lever="lamp")

    def line(cutscene: str, number: int) -> str:
        return f'[[lines]]\nid = "{cutscene}_KEEP_L{number}"\ntext = "Line {number}."\n'

    more = line("QUEST_Z1_01", 2) + line("QUEST_Z1_01", 3)
    game.write("cutscenes/QUEST_Z1_01.toml", quest + more + timeline)
    game.write("cutscenes/THINK_GATE.toml", f'kind = "flashback"\n{line("THINK_GATE", 1)}')
    state = game.script(handler('look("gate")', script)).play("look gate; settle")
    assert [it["text"] for it in state["said"]] == [
        "The lamp is out.",
        "Line 2.",
        "Line 3.",
        "Line 1.",
    ]
    shell(editor)


@runs("playing", "[cursors]", "[[sections]]")
def test_theme_and_credits(theme: str, credits: str) -> None:
    game = Game().write("theme.toml", theme).write("credits.toml", credits)
    assert "The Harbour Band" in str(game.play("open credits")["interface"])


@runs("game-files", "[chapters.night]")
def test_chapters(chapter: str) -> None:
    game = Game().add("game.toml", f"[chapters.day]\n{chapter}").add("items.toml", "[matches]")
    game.edit("game.toml", '"room"', '"quay"').edit("game.toml", '"hero"', '"wren"')
    game.edit("cast.toml", "[hero]", "[wren]").edit(SCENE, "middle", "lamp")
    game.script("class Story(Variables):\n    lamp_filled: bool = False")
    (game.folder / "scenes/room").rename(game.folder / "scenes/quay")
    game.play(
        "expect has matches; expect Story.lamp_filled true; expect at wren lamp",
        "--chapter",
        "night",
    )


@runs("game-files", 'name = "The Quay"')
def test_every_key_of_a_scene(scene: str) -> None:
    game = Game("tour").script()
    folder = game.folder / "scenes/yard"
    rename(game, "scenes/yard/set.gltf", west="pier", mat="meeting", tower="by_well", high="other")
    document = json.loads(game.read("scenes/yard/set.gltf"))
    nodes = document["nodes"]
    floor = next(node for node in nodes if node.get("name") == "walk")
    light = {"name": "sun", "extensions": {"KHR_lights_punctual": {"light": 0}}}
    document["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
    nodes[:] = [it for it in nodes if it.get("name") != "sun"] + [
        light,
        floor | {"name": "stairs.zone"},
    ]
    document["scenes"][0]["nodes"] = list(range(len(nodes)))
    game.write("scenes/yard/set.gltf", json.dumps(document).replace('"other"', '"high"'))
    as_glb(folder / "set.gltf", folder / "set.glb")
    game.write("scenes/yard/walk.obj", "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n")
    game.add("cast.toml", '[ferryman]\nmodel = "figure.gltf"')
    game.write("game.toml", game.read("game.toml").partition("[chapters")[0])
    game.write(YARD, f"{scene}[shots.high]")
    state = game.play("expect at ferryman pier")
    assert "key" in str(state["hidden"]) and "dial" in str(state["states"])


@runs(
    "look",
    "flicker_rate",
    "lamps.candle = { image",
    "[lantern]",
    "[particles]",
    "ffmpeg",
    "light.bake",
    '"origin"',
)
def test_the_look(
    flicker: str, lamps: str, lantern: str, weather: str, ffmpeg: str, film: str, header: str
) -> None:
    game = Game("cuts").add("cast.toml", lantern)
    folder = game.folder / "scenes/yard"
    clear = "color=red@0.5:size=64x36:duration=0.2,format=rgba"
    subprocess.run(["ffmpeg", "-f", "lavfi", "-i", clear, "-c:v", "png", "ghost.mov"], check=True)
    shell(ffmpeg)
    shutil.copy("ghost.webm", folder)

    bake = json.loads(header)
    probes = bake["counts"][0] * bake["counts"][1] * bake["counts"][2] * (1 + len(bake["lamps"]))
    floats = 27 * probes + 18 * bake["reflection"]["side"] ** 2
    start = b"FOOTBAKE" + struct.pack("<I", len(header)) + header.encode()
    (folder / "light.bake").write_bytes(start + struct.pack("<f", 0.1) * floats)
    Image.new("RGB", (16, 4), "grey").save(folder / "film.png")
    rename(game, "scenes/yard/set.gltf", crate="puddle")

    # A table can be opened only once in a file, so each has its own, which the engine merges.
    game.write(YARD, '[shots.main]\nbackground = "background.png"\n')
    for index, text in enumerate([flicker, lamps, weather, film]):
        game.write(f"scenes/yard/{index}.toml", text)
    game.script("").play("ui off; screenshot look.png")
    assert Image.open("out/look.png").convert("L").getextrema() != (255, 255)
