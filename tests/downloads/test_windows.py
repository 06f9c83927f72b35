"""The packed game and the authors' archive, under Wine. `make test-windows` runs these."""

import contextlib
import io
import json
import os
import pty
import subprocess
import zipfile

import pefile
import pytest
from clicking import play_through
from kit import (
    HALFWAY,
    LIT_PLAYTEST,
    ROOT,
    SAMPLE,
    TARGET,
    THE_REST,
    WALKTHROUGH,
    Desktop,
    check_modules,
    compare_frames,
    difference,
    eventually,
    run,
    unlike_share,
)
from PIL import Image
from untidy import UNTIDY_PICTURES, UNTIDY_PLAYTEST
from wine import Window, Wine

AWKWARD = "Mes jeux/l'été à Noël 日本"


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    started = Wine(tmp_path_factory.mktemp("wine"))
    yield started
    started.close()


def unpack(archive, place):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(place)
    return next(place.iterdir())


@pytest.fixture(scope="session")
def installed(pack, tmp_path_factory):
    """The sample's executable, from its archive, in a read-only folder with an awkward path."""
    folder = unpack(
        pack(SAMPLE, "windows").with_suffix(".zip"), tmp_path_factory.mktemp("installed") / AWKWARD
    )
    run("chmod", "-R", "a-w", folder)
    yield folder / "lamplighter.exe"
    run("chmod", "-R", "u+w", folder)


@pytest.fixture
def windows(wine, installed, tmp_path):
    return Desktop([*wine.command, installed], tmp_path, env=wine.environment)


def test_the_walkthrough_ends_as_on_linux(windows, linux, wine, installed):
    for text in (
        HALFWAY,
        WALKTHROUGH,
        "option text_language fr\ntalk ferryman",
        "use can\nopen hint",
    ):
        assert windows.play(text) == linux.play(text)
    assert "1 passed" in wine.run(installed, "test")
    subprocess.run(
        [*wine.command, "cmd", "/c", "echo a > a.txt"], cwd=installed.parent, env=wine.environment
    )
    assert not (installed.parent / "a.txt").exists()


def test_it_prints_to_the_console_that_started_it(wine, installed):
    ours, theirs = pty.openpty()
    command = [*wine.command, "cmd", "/c", "start /wait /b lamplighter.exe test"]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen(command, cwd=installed.parent, env=wine.environment, **streams)
    os.set_blocking(ours, False)
    said = bytearray()

    def has_printed():
        with contextlib.suppress(BlockingIOError):
            said.extend(os.read(ours, 65536))
        return b"passed" in said

    eventually("the result", has_printed)
    assert process.wait(60) == 0


@pytest.mark.parametrize("backend", ["", "gl"])
def test_the_courtyard_matches_its_truth(wine, pack, courtyard, tmp_path, backend):
    environment = wine.environment | ({"WGPU_BACKEND": backend} if backend else {})
    game = Desktop(
        [*wine.command, pack(courtyard, "windows") / "courtyard.exe"], tmp_path, env=environment
    )
    game.play((courtyard / "playtests/frames.play").read_text())
    compare_frames(tmp_path)


def test_a_baked_scene_looks_as_on_linux(wine, pack, lit_game, lit_picture, tmp_path):
    engine = pack(lit_game, "windows") / "frame-benchmark.exe"
    game = Desktop([*wine.command, engine], tmp_path, env=wine.environment)
    game.play(LIT_PLAYTEST)
    assert unlike_share(game.picture("lit.png"), lit_picture) < 0.003


def test_a_player_clicks_through_a_film_saves_and_continues(wine, installed, linux, tmp_path):
    window = Window(wine, [installed], "Lamplighter", "lamplighter", tmp_path)
    play_through(window, linux)
    window.close()
    assert not any(line.startswith("error") for line in window.log.read_text().splitlines())


def test_saves_pass_between_all_three(windows, linux, visit, pack):
    linux.play(HALFWAY + "save half &")
    wanted = linux.play("load half &\n" + THE_REST)
    windows.put_save("linux", linux.save("half"))
    assert windows.play("load linux &\n" + THE_REST) == wanted
    windows.play(HALFWAY + "save half &")
    linux.put_save("windows", windows.save("half"))
    assert linux.play("load windows &\n" + THE_REST) == wanted

    site = visit(pack(SAMPLE, "web")).open_tests()
    assert (
        site.play(f"restore {json.dumps(json.loads(windows.save('half')))} &\n{THE_REST}") == wanted
    )
    site.play(HALFWAY + "save half &")
    windows.put_save("web", json.dumps(site.stored("half", "/test")))
    assert windows.play("load web &\n" + THE_REST) == wanted


def test_the_executable_is_the_games_own(installed, pack, odd_game):
    executable = pefile.PE(pack(odd_game, "windows") / "tour.exe")
    assert (
        executable.OPTIONAL_HEADER.Subsystem == pefile.SUBSYSTEM_TYPE["IMAGE_SUBSYSTEM_WINDOWS_GUI"]
    )
    texts = executable.FileInfo[0][0].StringTable[0].entries
    assert texts[b"ProductName"].decode() == "L'été <b>{{engine}}</script> & co"
    assert texts[b"FileVersion"] == b"7" and executable.VS_FIXEDFILEINFO[0].FileVersionMS == 7 << 16

    executable = pefile.PE(installed)
    (icons,) = (kind for kind in executable.DIRECTORY_ENTRY_RESOURCE.entries if kind.id == 3)
    largest = icons.directory.entries[0].directory.entries[0].data.struct
    icon = Image.open(io.BytesIO(executable.get_data(largest.OffsetToData, largest.Size)))
    assert icon.size == (256, 256) and difference(icon, Image.open(SAMPLE / "icon.png")) < 3
    for tool in (b"egui", b"--thorough", b"Write the folder and the archive"):
        assert tool not in installed.read_bytes()


@pytest.mark.parametrize("name", ["widgets", "troupe", "works", "talk"])
def test_screens_characters_places_and_yarn_play_as_on_linux(wine, pack, tmp_path_factory, name):
    game = ROOT / "tests/games" / name
    playtest = (game / "playtests/win.play").read_text()
    command = [*wine.command, pack(game, "windows") / f"{name}.exe"]
    windows = Desktop(command, tmp_path_factory.mktemp("screens"), env=wine.environment)
    linux = Desktop([pack(game, "linux") / name], tmp_path_factory.mktemp("screens"))
    assert windows.play(playtest) == linux.play(playtest)


def test_scripts_read_files_and_a_runaway_is_stopped(wine, pack, odd_game, tmp_path):
    game = Desktop(
        [*wine.command, pack(odd_game, "windows") / "tour.exe"], tmp_path, env=wine.environment
    )
    assert game.play("use gate")["variables"]["Story.text"] == "né à Noël"
    assert "a script has printed été" in game.said
    check_modules("windows", game.play("use chest")["variables"]["Story.text"])
    with pytest.raises(AssertionError, match="never ends"):
        game.play("use lever")


def test_the_authors_archive_makes_a_game_and_packs_it_for_all_three(
    wine, visit, untidy_game, tmp_path
):
    (archive,) = (TARGET / "dist").glob("footlight-*-windows.zip")
    engine = unpack(archive, tmp_path / AWKWARD) / "footlight.exe"
    assert (engine.parent / "docs/tutorial.md").is_file() and (
        engine.parent / "footlight_export.zip"
    ).is_file()
    work = tmp_path / "mon été"
    work.mkdir()

    def footlight(*arguments):
        return wine.run(engine, *arguments, cwd=work)

    footlight("new", "game", "my_game")
    footlight("check", "my_game")
    assert "0 failed" in footlight("test", "my_game", "--thorough")
    assert "an ending can be reached from every state" in footlight("solve", "my_game")
    footlight("locale", "my_game", "fr")
    assert "msgid" in (work / "my_game/locale/fr.po").read_text()

    window = Window(
        wine, [engine, "play", work / "my_game", "--dev"], "y.[gG]ame", "my_game", tmp_path
    )
    eventually("a picture", lambda: max(window.look("dev").resize((1, 1)).getpixel((0, 0))) > 40)
    story = work / "my_game/story.py"
    before = story.read_text()
    story.write_text(before + "print('reloaded')\n")
    eventually("the edit", lambda: "reloaded" in window.log.read_text())
    window.close()
    story.write_text(before)

    targets = [word for target in ("linux", "windows", "web") for word in ("--target", target)]
    footlight("pack", "my_game", "--out", "dist", *targets)
    footlight("pack", "my_game", "--out", "dist", *targets)
    run("tar", "-xf", work / "dist/my_game-linux-x86_64.tar.gz", "-C", tmp_path)
    playtest = next((work / "my_game/playtests").glob("*.play")).read_text()
    wanted = Desktop([tmp_path / "my_game/my_game"], tmp_path).play(playtest)
    packed = Desktop(
        [*wine.command, work / "dist/my_game-windows/my_game.exe"], tmp_path, env=wine.environment
    )
    assert wanted["ending"] and packed.play(playtest) == wanted
    assert visit(work / "dist/my_game-web").open_tests().play(playtest) == wanted

    # The archive has its own decoders, and its own encoder for the web.
    targets = ["--target", "windows", "--target", "web"]
    assert "encoding turned.mp4" in footlight("pack", untidy_game, "--out", "dist", *targets)
    packed.command[-1] = work / "dist/tour-windows/tour.exe"
    site = visit(work / "dist/tour-web").open_tests()
    wanted = packed.play(UNTIDY_PLAYTEST)
    pictures = {name: packed.picture(name) for name in UNTIDY_PICTURES}
    assert site.play(UNTIDY_PLAYTEST) == wanted
    for name, picture in pictures.items():
        assert difference(Image.open(tmp_path / name), picture) < 2, name
