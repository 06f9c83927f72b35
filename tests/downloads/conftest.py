"""The packed games, and a browser, for the tests of the downloads."""

import os
import shutil

import pytest
import untidy
from browser import Site
from kit import ENGINE, ROOT, SAMPLE, SHARED, Desktop, run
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
