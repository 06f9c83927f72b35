"""The packed page, in Chromium. `make test-web` runs these."""

import json
import time
import zipfile
import zlib

import pytest
from clicking import control, middle, place_of, play_through, shows
from kit import (
    HALFWAY,
    LIT_PLAYTEST,
    ROOT,
    SAMPLE,
    THE_REST,
    WALKTHROUGH,
    Desktop,
    check_modules,
    compare_frames,
    difference,
    eventually,
    title_difference,
    unlike_share,
)
from PIL import Image
from untidy import UNTIDY_PICTURES, UNTIDY_PLAYTEST

PHONE = {
    "viewport": {"width": 844, "height": 390},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}


@pytest.fixture
def sample(pack):
    return pack(SAMPLE, "web")


def catalogue_of(folder):
    settings = (folder / "index.html").read_text().partition('type="application/json">')[2]
    address, _ = json.loads(settings.partition("</script>")[0])["catalogue"]
    return json.loads(zlib.decompress((folder / address).read_bytes()))


def address_of(folder, file):
    catalogue = catalogue_of(folder)
    return catalogue["bundles"][catalogue["files"][file][0]][0]


def start(site):
    site.click(*middle(site.state(), "New game"))
    eventually("the game", lambda: not shows(site.state(), "New game"))


def test_the_walkthrough_ends_as_on_linux(visit, sample, linux):
    for text in (HALFWAY, WALKTHROUGH, "option text_language fr\ntalk ferryman"):
        site = visit(sample).open_tests()
        assert site.play(text) == linux.play(text)
    assert site.play(WALKTHROUGH)["ending"]

    failed = site.test("use can\nexpect has crank")
    assert (
        not failed["ok"]
        and "playtest:2" in failed["message"]
        and failed["state"]["inventory"] == ["oil"]
    )
    assert "playtest:1" in site.test("jump")["message"]
    assert not site.errors


@pytest.mark.parametrize("name", ["troupe", "works", "talk"])
def test_characters_places_and_yarn_play_and_look_as_on_linux(visit, pack, tmp_path, name):
    game = ROOT / "tests/games" / name
    moves = (game / "playtests/win.play").read_text().splitlines()
    text = "\n".join([*moves[:-2], "ui off", "screenshot end.png"])
    (tmp_path / "linux").mkdir()
    linux = Desktop([pack(game, "linux") / name], tmp_path / "linux")
    assert visit(pack(game, "web")).open_tests().play(text) == linux.play(text)
    assert unlike_share(Image.open(tmp_path / "end.png"), linux.picture("end.png")) < 0.003


def test_a_hint_comes_from_a_worker_as_on_linux(visit, sample, linux):
    site = visit(sample).open_tests()
    text = "use can\nopen hint"
    assert site.play(text)["interface"] == linux.play(text)["interface"]
    assert len(site.page.workers) == 1


@pytest.mark.parametrize("has_webgpu", [False, True])
def test_the_courtyard_matches_its_truth(visit, pack, courtyard, tmp_path, has_webgpu):
    site = visit(pack(courtyard, "web"), has_webgpu).open_tests()
    site.play((courtyard / "playtests/frames.play").read_text())
    compare_frames(tmp_path)
    assert difference(site.look("page"), Image.open(tmp_path / "terrace.png")) < 1
    context = "webgpu" if has_webgpu else "webgl2"
    assert site.page.evaluate(f"Boolean(document.querySelector('canvas').getContext('{context}'))")


@pytest.mark.parametrize("has_webgpu", [False, True])
def test_a_baked_scene_looks_as_on_linux(visit, pack, lit_game, lit_picture, tmp_path, has_webgpu):
    visit(pack(lit_game, "web"), has_webgpu).open_tests().play(LIT_PLAYTEST)
    assert unlike_share(Image.open(tmp_path / "lit.png"), lit_picture) < 0.003


def test_a_film_has_the_desktops_colours(visit, sample, linux, tmp_path):
    text = (
        WALKTHROUGH.partition("expect Story.lamp_filled")[0]
        + "use lamp with matches &\nwait 3.5 &\nscreenshot film.png"
    )
    site = visit(sample).open_tests()
    assert site.play(text) == linux.play(text)
    assert difference(Image.open(tmp_path / "film.png"), linux.picture("film.png")) < 1.5


def test_a_player_clicks_through_a_film_saves_and_continues(visit, sample, linux):
    site = visit(sample).open()
    play_through(site, linux)
    assert not site.errors and not site.refused
    assert all(
        url.removeprefix("blob:").startswith(site.address.partition("/games")[0])
        for url in site.requests
    )


def test_saves_pass_both_ways_with_linux(visit, sample, linux):
    linux.play(HALFWAY + "save half &")
    wanted = linux.play("load half &\n" + THE_REST)
    site = visit(sample).open_tests()
    assert (
        site.play(f"restore {json.dumps(json.loads(linux.save('half')))} &\n{THE_REST}") == wanted
    )
    site.play(HALFWAY + "save half &")
    ended = site.open_tests().play("load half &\n" + THE_REST)
    # The browser's profile has the first half's achievements too.
    assert set(ended["achievements"]) > set(wanted["achievements"])
    assert ended | {"achievements": wanted["achievements"]} == wanted

    # A player's saves are apart from a playtest's, and go in and out by the dialog.
    assert not shows(site.open().state(), "Continue")
    assert "no save of this game" in site.upload("notes.json", "{}")
    assert "half.json" in site.upload("half.json", linux.save("half"))
    linux.play("save other")
    assert "half-2.json" in site.upload("half.json", linux.save("other"))
    site.upload("options.json", '{"text_language": "fr"}')
    assert shows(site.state(), "Continuer") and site.page.inner_text("#open-saves") == "Sauvegardes"
    linux.put_save("back", site.download("half.json"))
    assert linux.play("load back &\n" + THE_REST) == wanted


def test_the_title_comes_early_and_the_rest_when_it_is_near(visit, sample):
    site = visit(sample)
    # What is fetched once the title is up may already be on its way, and is not counted.
    catalogue = catalogue_of(sample)
    later = {
        address
        for number, (address, _) in enumerate(catalogue["bundles"])
        if number not in catalogue["start"]
    }
    site.refuses = later.__contains__
    site.open()
    assert title_difference(site.look("title"), Image.open(SAMPLE / "title.jpg")) < 25
    site.click(*middle(site.state(), "Options"))
    eventually("the options", lambda: not shows(site.state(), "New game"))
    total = sum(size for _, size in site.served)
    print(f"{total} bytes came before the title")
    assert total <= 12_000_000

    site.refuses = lambda path: False
    site.page.evaluate("dispatchEvent(new Event('online'))")
    near = [
        address_of(sample, "scenes/quay/main.jpg"),
        catalogue["bundles"][catalogue["heard"]["quay"]["en"][0]][0],
    ]
    eventually("the first scene", lambda: set(near) <= {path for path, _ in site.served})
    far = {address_of(sample, file) for file in ("scenes/lantern/main.jpg", "videos/beacon.ogv")}
    far |= {catalogue["bundles"][number][0] for number in catalogue["heard"]["kitchen"]["en"]}
    assert not far & {path for path, _ in site.served}

    with zipfile.ZipFile(sample.with_suffix(".zip")) as archive:
        assert archive.testzip() is None and "index.html" in archive.namelist()
        assert len(archive.namelist()) <= 1000 and max(map(len, archive.namelist())) <= 240


def test_a_failed_fetch_is_retried_and_then_offered(visit, sample, linux):
    site = visit(sample)
    site.refuses = lambda path: path.endswith(".zlib") and path not in site.refused
    site.page.goto(site.address)
    site.page.wait_for_function("document.querySelector('progress').value > 0")
    site.look("loading")
    site.wait_for_game()
    assert len(site.refused) == 5

    linux.play(WALKTHROUGH.partition("use steps")[0] + "use steps &\nsave steps &")
    garden = address_of(sample, "scenes/garden/main.jpg")
    site.refuses = garden.__eq__
    site.upload("steps.json", linux.save("steps"))
    site.click(*middle(site.state(), "Continue"))
    site.page.wait_for_selector("#status button:visible")
    site.look("offer")
    assert site.refused.count(garden) >= 4 and "could not be fetched" in site.page.inner_text(
        "#status"
    )
    waiting = site.state()
    time.sleep(2)
    assert site.state() == waiting and waiting["variables"]["Story.bridge_down"]

    site.refuses = lambda path: False
    site.page.click("#status button")
    site.wait_for_game()
    linux.play("load steps\nscreenshot garden.png")
    eventually(
        "the garden", lambda: difference(site.look("garden"), linux.picture("garden.png")) < 3
    )


def test_a_film_whose_stream_fails_is_fetched_again(visit, sample, linux):
    linux.play(
        WALKTHROUGH.partition("expect Story.lamp_filled")[0]
        + "use lamp with matches &\nwait 3.5 &\nsave film &"
    )
    site = visit(sample).open()
    site.refuses = address_of(sample, "videos/lamp.ogv").__eq__
    site.upload("film.json", linux.save("film"))
    site.click(*middle(site.state(), "Continue"))
    site.page.wait_for_selector("#status button:visible")
    assert not site.state()["variables"]["Story.lamp_lit"]
    site.refuses = lambda path: False
    site.page.click("#status button")
    eventually("the film's end", lambda: site.state()["variables"]["Story.lamp_lit"])
    assert not any(line.startswith("error") for line in site.console)


def test_closing_the_tab_loses_nothing(visit, sample, linux):
    linux.play("save begun")
    site = visit(sample).open()
    site.upload("begun.json", linux.save("begun"))
    site.click(*middle(site.state(), "Continue"))
    eventually("the game", lambda: not shows(site.state(), "Continue"))
    eventually(
        "the oil", lambda: site.state()["inventory"] or site.click(*place_of(linux, "", "Oil can"))
    )
    site.page.close(run_before_unload=True)
    site.new_tab()
    site.open().click(*middle(site.state(), "Continue"))
    eventually("the oil again", lambda: site.state()["inventory"] == ["oil"])


def test_sound_starts_at_the_first_click(visit, sample):
    site = visit(sample)
    site.page.add_init_script("""
        window.loudest = null;
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (...rest) {
            if (this.context.state == "running")
                loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
            return start.apply(this, rest);
        };
        // Playwright's own calls count as the player's, so the browser is not asked.
        Object.defineProperty(navigator, "userActivation", { value: undefined });
    """)
    site.open()
    time.sleep(2)
    assert site.page.evaluate("loudest") is None
    site.click(1800, 900)
    site.page.wait_for_function("loudest > 0.01")


def test_it_follows_its_frame_goes_full_screen_and_outlives_its_device(visit, sample, linux):
    site = visit(sample)
    site.page.goto(
        site.address.partition("/games")[0].replace("127.0.0.1", "localhost") + "/host.html"
    )
    frame = site.page.wait_for_selector("iframe").content_frame()

    def has_size(width, height):
        size = "(c => [c?.width, c?.height])(document.querySelector('canvas'))"
        eventually(
            f"a canvas of {width} by {height}", lambda: frame.evaluate(size) == [width, height]
        )

    has_size(800, 450)
    site.page.evaluate("document.querySelector('iframe').height = 600")
    has_size(800, 600)
    site.look("framed")
    frame.click("#full-screen")
    has_size(1280, 720)
    assert frame.evaluate("footlight.state().interface.options.full_screen")

    linux.play("open title\nscreenshot title.png")
    frame.evaluate("""() => {
        window.lost = document.querySelector('canvas');
        lost.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext();
    }""")
    frame.wait_for_function("document.querySelector('canvas') != lost")
    eventually(
        "the title again",
        lambda: title_difference(site.look("recovered"), linux.picture("title.png")) < 2,
    )


def test_a_phone_taps_to_use_and_holds_to_look(visit, sample, linux):
    site = visit(sample, **PHONE).open()
    finger = site.browser.new_cdp_session(site.page)

    def press(place, is_done=None):
        x, y = site.point_of(*place)
        if not is_done:
            return site.page.touchscreen.tap(x, y)
        finger.send(
            "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
        )
        eventually("the hold's answer", is_done)
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def rows_are_large(first, second):
        top, bottom = (site.point_of(*middle(site.state(), text))[1] for text in (first, second))
        return bottom - top >= 40

    eventually("large buttons", lambda: rows_are_large("New game", "Load"))
    site.look("phone-title")
    assert site.page.evaluate("document.querySelector('canvas').width") == 2 * 844
    press(middle(site.state(), "New game"))
    opening = len(linux.play("")["said"])
    eventually(
        "the opening's end",
        lambda: len((now := site.state())["said"]) >= opening and shows(now, "Tap"),
    )

    can = place_of(linux, "", "Oil can")
    looked = linux.play(f"right-click {can[0]} {can[1]}")["said"]
    press(can, lambda: site.state()["said"][-1]["text"] == looked[-1]["text"])
    eventually("the line's end", lambda: shows(site.state(), "Tap"))
    assert not site.state()["inventory"]
    press(can)
    eventually("the oil", lambda: site.state()["inventory"] == ["oil"])
    ferryman = place_of(linux, "use can", "Ferryman")
    eventually("the talk", lambda: site.state()["menu"] or (press(ferryman), time.sleep(2))[1])
    site.look("phone-talk")
    assert rows_are_large("1", "2")


def test_a_player_drags_and_types_on_a_screen_and_the_profile_is_kept(visit, pack):
    game = ROOT / "tests/games/widgets"
    site = visit(pack(game, "web")).open()

    def click(x, y):
        site.click(3 * x, 3 * y)

    def press(id):
        click(*control(site.state(), id))

    def becomes(name, value):
        eventually(name, lambda: site.state()["variables"][name] == value)

    press("new_game")
    eventually("the game", lambda: shows(site.state(), "Click"))
    click(267, 110)
    eventually("the panel", lambda: site.state()["screen"] == "panel")
    start, end = (site.point_of(*control(site.state(), id), (640, 360)) for id in ("red", "socket"))
    for place, button in ((start, site.page.mouse.down), (end, site.page.mouse.up)):
        site.page.mouse.move(*place)
        time.sleep(0.3)
        button()
    becomes("Story.fitted", ["RED"])

    press("name")
    eventually("the field", lambda: site.page.evaluate("document.activeElement.tagName") == "INPUT")
    site.page.keyboard.type("Plv x", delay=60)
    site.page.keyboard.press("Backspace")
    method = site.browser.new_cdp_session(site.page)
    method.send("Input.imeSetComposition", {"text": "é", "selectionStart": 1, "selectionEnd": 1})
    site.page.keyboard.insert_text("éa")
    site.look("typing")
    site.page.keyboard.press("Enter")
    becomes("Story.name", "Plv éa")

    site.open_tests().play((game / "playtests/win.play").read_text())
    assert site.open_tests().play("settle")["achievements"] == ["fired"]


def test_scripts_read_files_and_a_runaway_is_stopped(visit, pack, odd_game, tmp_path):
    site = visit(pack(odd_game, "web")).open_tests()
    assert site.page.title() == site.page.text_content("h1") == "L'été <b>{{engine}}</script> & co"
    stopped = site.test("use lever")
    assert (
        not stopped["ok"]
        and "story.py" in stopped["message"]
        and "never ends" in stopped["message"]
    )
    assert stopped["state"]["variables"]["Story.number"] == 0

    linux = Desktop([pack(odd_game, "linux") / "tour"], tmp_path)
    state = site.play("use gate")
    assert state == linux.play("use gate") and state["variables"]["Story.text"] == "né à Noël"
    check_modules("web", site.play("use chest")["variables"]["Story.text"])
    check_modules("linux", linux.play("use chest")["variables"]["Story.text"])


def test_untidy_files_give_what_they_do_on_linux(visit, pack, untidy_game, tmp_path):
    site = visit(pack(untidy_game, "web")).open_tests()
    (tmp_path / "linux").mkdir()
    linux = Desktop([pack(untidy_game, "linux") / "tour"], tmp_path / "linux")
    assert site.play(UNTIDY_PLAYTEST) == linux.play(UNTIDY_PLAYTEST)
    for name in UNTIDY_PICTURES:
        assert difference(Image.open(tmp_path / name), linux.picture(name)) < 2, name


@pytest.mark.parametrize(
    ("script", "lack"),
    [
        ("delete window.WebAssembly", "WebAssembly"),
        ("HTMLCanvasElement.prototype.getContext = () => null", "WebGL 2"),
        ("WebAssembly.validate = () => false", "WebAssembly 3"),
    ],
)
def test_a_browser_that_cannot_run_it_is_told_why(visit, sample, script, lack):
    site = visit(sample)
    site.page.add_init_script(script)
    site.page.goto(site.address)
    site.page.wait_for_function("footlight.hasStopped")
    site.look("unsupported")
    assert f"since it lacks {lack}." in site.page.inner_text("#status")


def test_a_browser_that_stores_nothing_plays_and_warns(visit, sample):
    site = visit(sample)
    site.page.add_init_script("IDBFactory.prototype.open = () => { throw new Error('denied'); }")
    site.open().look("no-storage")
    assert "not keeping the saves" in site.page.inner_text("#warning")
    start(site)
