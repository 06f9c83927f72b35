"""Follows the tutorial and the how-tos as a reader would, and plays what comes of them."""

from pathlib import Path

import pytest
from games import Game, engine, shell, supply
from PIL import Image, ImageDraw
from snippets import claim_all

TUTORIAL, HOW_TOS = claim_all("tutorial"), claim_all("how-to")


def paint_hotspot(game: Game, scene: str, color: str) -> None:
    file = game.folder / "scenes" / scene / "hotspots.png"
    picture = Image.open(file).convert("RGB")
    ImageDraw.Draw(picture).rectangle((100, 100, 160, 160), color)
    picture.save(file)


def is_white(screenshot: str, x: int, y: int) -> bool:
    patch = Image.open(f"out/{screenshot}").convert("RGB").crop((x, y, x + 8, y + 8))
    return min(patch.tobytes()) > 230


def test_the_tutorial_leads_to_a_game_that_can_be_finished() -> None:
    Path("cottage").mkdir()
    game, output = Game(name="cottage"), ""
    # What the reader is told to try, once each part is done.
    tries = {
        "2.": 'look window; expect said "That boat has not moved all week."',
        "3.": "use chest; use door with key; use door; expect scene shed; expect at hero start",
        "4.": "use chest; use door with key; use door; click 1420 630; use door; use window; "
        "use door; use chest with candle; expect ending cake; rewind; expect ending none",
    }
    for snippet, after in zip(TUTORIAL, [*TUTORIAL[1:], None], strict=True):
        output += game.follow(snippet)
        # The game is running, so it has to load after every edit.
        is_last = after is None or after.heading != snippet.heading
        game.play(tries.pop(snippet.heading[:2], "") if is_last else "")
    assert not tries
    assert all(words in output for words in ("no problems", "1 passed, 0 failed", "proven: "))

    paint_hotspot(game, "garden", "#ff0000")
    game.play("use gate; expect scene room", "--scene", "garden")


# What shows that each how-to has done as it says.
PLAYTESTS = {
    "Make something clickable": 'click 130 130; expect said "Tide tables, all of them."',
    "Pick something up": "click 130 130; expect has coin",
    "Use or combine items": "use chest; use window with key; use key with ribbon; "
    "expect has necklace; expect lacks key",
    "Change how something looks": "use window",
    "Walk behind something": "walk window; screenshot a.png; click 880 1040; screenshot b.png",
    "Add a character": 'talk ann; expect said "It is nearly noon."',
    "Write a conversation": 'use chest; talk ann; choose 2; expect said "Then be home for tea."',
    "Have someone move about": "wait 4",
    "Open with a cutscene": 'expect said "And I am locked in."; expect at hero window',
    "Give a line a voice": "use window",
    "Remember what happened": 'look door; save 1; load 1; look door; expect said "Still red."',
    "Lock something with a code": "look window; expect screen note; back; look door; "
    "press key1; press key9; press key0; press key7; press enter",
    "Set a time limit": "wait 59; expect ending none; wait 2; expect ending too_late",
    "Show a close-up": "look door; expect shot keyhole; key Esc; expect shot main",
    "Play music and sounds": "look door; save 1",
    "Add a room": "use window; expect scene beach",
    "Change the title screen": "open title; screenshot a.png",
    "Translate the game": "option text_language fr; open pause",
    "Find where players get stuck": "",
    "Give the game to others": "",
}


def test_the_how_tos_start_from_a_new_game_and_each_has_a_playtest() -> None:
    shell(HOW_TOS[0].text)
    assert {snippet.heading for snippet in HOW_TOS} == {"", *PLAYTESTS}


@pytest.mark.parametrize("heading", PLAYTESTS)
def test_how_to(heading: str) -> None:
    game = Game()
    own = [snippet for snippet in HOW_TOS if snippet.heading == heading]
    is_sequel = "#add-a-character" in own[0].lead
    for snippet in [it for it in HOW_TOS if is_sequel and it.heading == "Add a character"] + own:
        game.follow(snippet)
    if "hotspots.png" in own[0].lead:
        paint_hotspot(game, "room", "#ffff00")
    if "voice/en/FINE_DAY.ogg" in own[0].lead:
        supply(game.folder / "voice/en/FINE_DAY.ogg")
    if "post.png" in own[0].text:
        Image.new("RGB", (400, 700), "white").save(game.folder / "scenes/room/post.png")

    engine("check", "my_game")
    state = game.play(PLAYTESTS[heading])
    match heading:
        case "Pick something up":
            assert "coin" in str(state["hidden"])
        case "Change how something looks":
            assert "shuttered" in str(state["states"])
        case "Walk behind something":
            assert is_white("a.png", 880, 700) and not is_white("b.png", 880, 850)
        case "Change the title screen":
            assert is_white("a.png", 1700, 540)
        case "Have someone move about":
            assert state["actors"]["ann"]["position"] != game.play("")["actors"]["ann"]["position"]
        case "Give a line a voice":
            assert state["said"][-1]["line"] == "FINE_DAY"
        case "Lock something with a code":
            assert "open" in str(state["states"])
        case "Play music and sounds":
            assert "waltz.ogg" in Path("out/saves/1.json").read_text("utf-8")
        case "Translate the game":
            assert "Reprendre" in str(state["interface"])
        case "Find where players get stuck":
            assert "Use Key on Door" in Path("solved/report.html").read_text("utf-8")
