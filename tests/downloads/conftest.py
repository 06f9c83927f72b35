"""The packed games, and a browser, for the tests of the downloads."""

import os
import shutil
import sys

import pytest
import untidy
from browser import Site
from kit import ENGINE, LIT_PLAYTEST, ROOT, SAMPLE, SHARED, Desktop, run
from PIL import Image
from playwright.sync_api import sync_playwright

# Chromium's own software drivers. With the second, it has WebGPU as well.
SOFTWARE = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"]
WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"]


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    """Packs a game once for each target, and gives its folder."""
    made = {}

    def folder_of(game, target):
        if (game, target) not in made:
            out = tmp_path_factory.mktemp(f"packed-{target}")
            run(ENGINE, "pack", game, "--out", out, "--target", target)
            made[game, target] = next(path for path in out.iterdir() if path.is_dir())
        return made[game, target]

    return folder_of


@pytest.fixture(scope="session")
def linux(pack, tmp_path_factory):
    """The packed sample, which the other targets are held against."""
    return Desktop([pack(SAMPLE, "linux") / "lamplighter"], tmp_path_factory.mktemp("linux"))


@pytest.fixture(scope="session")
def courtyard():
    if not SHARED.is_dir() and "CI" not in os.environ:
        pytest.skip("there is no ../shared")
    return SHARED / "games/courtyard"


@pytest.fixture(scope="session")
def lit_game(courtyard, tmp_path_factory):
    """The frame benchmark's baked scene, with one of each effect that has a shader of its own."""
    game = tmp_path_factory.mktemp("lit") / "game"
    model = SHARED / "data/gltf/CesiumMan/CesiumMan.glb"
    run(sys.executable, "-B", ROOT / "benches/frame_scene.py", game, model, "3")
    scene = game / "scenes/yard"
    Image.new("RGBA", (700, 400), (255, 160, 60, 120)).save(scene / "lamp.png")
    Image.new("RGB", (120, 200), (30, 60, 160)).save(scene / "post.png")
    Image.new("L", (120, 200), 50).save(scene / "post.depth.png")
    keys = (scene / "look.toml").read_text().replace("0.526", "12")
    (scene / "look.toml").write_text(
        keys
        + """mirrors.floor.reflectance = 0.3
        particles.smoke = { kind = "smoke", at = [2, 0, 0] }
        shots.main.fog = { color = "#8090a0", density = 0.02 }
        shots.main.lamps.lamp = { image = "lamp.png", at = [100, 100] }
        [shots.main.underlays.post]
        image = "post.png"
        at = [900, 400]
        depth = { image = "post.depth.png", near = 0, far = 20 }"""
    )
    with (game / "cast.toml").open("a") as cast:
        cast.write("light = { intensity = 1500, color = '#ff4020', at = [0, 0.6, 0.5] }\n")
    return game


@pytest.fixture(scope="session")
def lit_picture(pack, lit_game, tmp_path_factory):
    """As Linux draws it."""
    engine = pack(lit_game, "linux") / "frame-benchmark"
    linux = Desktop([engine], tmp_path_factory.mktemp("lit-linux"))
    linux.play(LIT_PLAYTEST)
    return linux.picture("lit.png")


@pytest.fixture(scope="session")
def odd_game(tmp_path_factory):
    """A small game whose script and title try what differs between the targets."""
    game = tmp_path_factory.mktemp("odd") / "game"
    shutil.copytree(ROOT / "tests/games/tour", game)
    settings = (game / "game.toml").read_text().partition("[chapters")[0]
    title = 'title = "L\'été <b>{{engine}}</script> & co"'
    lines = [title if line.startswith("title") else line for line in settings.splitlines()]
    (game / "game.toml").write_text("\n".join(["version = 7", *lines]))
    (game / "scenes/yard/script.py").write_text("")
    (game / "words.txt").write_text("né à Noël " * 100)
    shutil.rmtree(game / "playtests")
    shutil.copy(ROOT / "tests/downloads/odd_story.py", game / "story.py")
    return game


@pytest.fixture(scope="session")
def untidy_game(odd_game, tmp_path_factory):
    game = tmp_path_factory.mktemp("untidy") / "game"
    shutil.copytree(odd_game, game)
    untidy.add_files(game)
    return game


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture
def visit(playwright, tmp_path):
    """Serves a folder, and gives it with a new profile of a browser."""
    sites = []

    def site(folder, has_webgpu=False, **device):
        profile = tmp_path / f"profile-{len(sites)}"

        def launch():
            return playwright.chromium.launch_persistent_context(
                profile,
                executable_path=shutil.which("chromium"),
                args=SOFTWARE + (WEBGPU if has_webgpu else []),
                **{"viewport": {"width": 1280, "height": 720}, "locale": "en-GB", **device},
            )

        sites.append(Site(folder, launch, tmp_path))
        return sites[-1]

    yield site
    for opened in sites:
        opened.close()
