"""Plays the sample with real clicks: from the title through a film and a save, and after a restart
on from there. The packed game on Linux says where each click belongs, and what it should lead to.
"""

import json
from itertools import dropwhile, takewhile

from kit import difference, eventually, title_difference
from PIL import Image

# What is clicked, by the text that the game shows for it.
ROUTE = [
    "Ferryman",
    "When does the ferry sail?",
    "Have you got a light?",
    "I'll be back.",
    "Oil can",
    "item:oil",
    "Quay lamp",
    "item:matches",
    "Quay lamp",
]
MENU_BUTTON = (1872, 48)
TIMED = ("actors", "random", "timers", "shot")


def middle_of(found):
    return tuple(
        round(start + size / 2) for start, size in zip(found["at"], found["size"], strict=True)
    )


def middle(state, text):
    (found,) = (shown for shown in state["interface"]["texts"] if shown["text"] == text)
    return middle_of(found)


def control(state, id):
    (found,) = (shown for shown in state["interface"]["controls"] if shown["id"] == id)
    return middle_of(found)


def shows(state, text):
    return any(shown["text"] == text for shown in state["interface"]["texts"])


def place_of(linux, played, name):
    state = linux.play(played)
    if name.startswith("item:"):
        return control(state, name)
    if state["menu"]:
        return middle(state, name)
    # A hotspot is just under its label.
    x, label = middle(linux.play(f"{played}\nkey Space"), name)
    for y in (label + 34, label + 60, label + 10):
        texts = linux.play(f"{played}\nhover {x} {y}")["interface"]["texts"]
        if any(shown["text"].endswith(name) for shown in texts):
            return x, y
    raise AssertionError(f"`{name}` is nowhere")


def progress(save):
    """All of a save that does not depend on when it was made."""
    story = {key: value for key, value in save["story"].items() if key not in TIMED}
    wren = {key: value for key, value in save["story"]["actors"]["wren"].items() if key != "place"}
    return story, wren, "handler" in save, "walk" in save


def film_frames(linux, played, click):
    """Frames from the whole of the film that a click starts, made small."""
    moments = "".join(f"wait 0.25 &\nscreenshot film-{n}.png\n" for n in range(48))
    linux.play(f"{played}\nscreenshot scene.png\n{click} &\n{moments}")
    frames = [linux.picture(f"film-{n}.png").resize((320, 180), Image.BOX) for n in range(48)]
    scene = linux.picture("scene.png")
    begun = dropwhile(lambda frame: difference(frame, scene) <= 15, frames)
    return list(takewhile(lambda frame: difference(frame, scene) > 15, begun))


def press(window, linux, opening, text):
    """Clicks a button of a menu once that is shown. `opening` brings Linux to the same menu."""
    state = linux.play(f"{opening}\nscreenshot menu.png")

    def is_shown():
        picture = window.look(text)
        if opening.endswith("title"):
            return title_difference(picture, linux.picture("menu.png")) < 2
        return difference(picture, linux.picture("menu.png")) < 6

    eventually(f"the menu with `{text}`", is_shown)
    # A page's buttons lie elsewhere, since it has no Quit.
    window.click(*middle(window.state() if hasattr(window, "state") else state, text))


def play_through(window, linux):
    """`window` takes places in the game's pixels."""
    press(window, linux, "open title", "New game")

    def catch_up(played):
        linux.play(f"{played}\nsave step")
        wanted = progress(json.loads(linux.save("step")))
        eventually(
            f"the end of `{played}`",
            lambda: (save := window.quick_save()) and progress(save) == wanted,
        )

    played = "timers off"
    for name in ROUTE[:-1]:
        x, y = place_of(linux, played, name)
        catch_up(played)
        window.click(x, y)
        played += f"\nclick {x} {y}"

    # The film is short, so all is made ready before the click that starts it.
    x, y = place_of(linux, played, ROUTE[-1])
    frames = film_frames(linux, played, f"click {x} {y}")
    window.click(x, y)
    played += f"\nclick {x} {y}"
    seen = set()

    def has_seen_it_move():
        picture = window.look(f"film-{len(seen)}").resize(frames[0].size, Image.BOX)
        gap, number = min((difference(picture, frame), n) for n, frame in enumerate(frames))
        seen.update([number] if gap < 4 else [])
        return len(seen) > 1

    eventually("two frames of the film", has_seen_it_move, seconds=60)
    catch_up(played)

    window.click(*MENU_BUTTON)
    press(window, linux, f"{played}\nopen pause", "Save")
    press(window, linux, f"{played}\nopen save", "Slot 1")
    saved = eventually("the save", lambda: window.stored("1"))
    assert saved["story"]["variables"]["Story.lamp_lit"] is True
    assert saved["thumbnail"]

    window.restart()
    press(window, linux, "open title", "Continue")
    linux.play(f"{played}\nscreenshot lit.png")
    eventually(
        "the lit lamp", lambda: difference(window.look("continued"), linux.picture("lit.png")) < 3
    )
    catch_up(played)
