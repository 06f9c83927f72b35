//! What is kept beside the story: the past for rewinding, the log, the profile and achievements.

use serde_json::json;

use crate::interface::texts;
use crate::kit::{Fixture, footlight, read_json, run};

const DICE: &str = "
class Story(Variables):
    rolls: tuple[int, ...] = ()
    drink: str = ''
@on.use('lever')
async def roll():
    Story.rolls += (game.random.randint(1, 1000),)
@on.use('gate')
async def order():
    await player.say('Thirsty.')
    Story.drink = await game.choose(tea='Tea.', rum='Rum.')
@on.use('crate')
async def burn():
    game.point_of_no_return()
";

#[test]
fn rewind_goes_back_a_hundred_actions_and_gives_the_same_rolls() {
    let game = Fixture::scripted(DICE);
    let rolls = |lines: &str| {
        game.state_after(lines)["variables"]["Story.rolls"].as_array().unwrap().clone()
    };
    let (forth, back) = ("use lever; ".repeat(105), "rewind; ".repeat(99) + "key Backspace");
    let all = rolls(&format!("{forth}settle"));
    assert_eq!(rolls(&format!("{forth}{back}")), all[..5]);
    assert_eq!(rolls(&format!("{forth}{back}; use lever; use lever")), all[..7]);
    game.play_thoroughly("use lever; use gate; choose tea; rewind; rewind; use lever").passes();
}

#[test]
fn rewind_takes_back_one_choice_with_its_lines() {
    let game = Fixture::scripted(DICE);
    let state = game.state_after("use gate; choose tea; rewind");
    assert_eq!(
        (&state["menu"], &state["variables"]["Story.drink"]),
        (&json!(["tea", "rum"]), &json!(""))
    );
    assert_eq!(state["log"].as_array().unwrap().len(), 1);
    assert_eq!(game.state_after("use gate; rewind")["log"], json!([]));
    game.play("use gate; rewind; expect at ann start").passes();
}

#[test]
fn rewind_stops_at_a_point_of_no_return_or_a_load_and_can_be_turned_off() {
    let game = Fixture::scripted(DICE);
    let nothing = ["nothing to rewind to"];
    game.play("use lever; use crate; use lever; rewind; rewind")
        .fails(&["test.play:5", nothing[0]]);
    game.play("use lever; save a; load a; rewind").fails(&nothing);
    game.edit("game.toml", "player =", "rewind = false\nplayer =");
    game.play("use lever; rewind").fails(&nothing);
}

#[test]
fn the_log_is_saved() {
    let game = Fixture::scripted(DICE);
    game.play("use gate; choose tea; use gate &; ticks 20 &; save a").passes();
    let saved = game.state_after("use gate; choose tea; use gate")["log"].clone();
    assert_eq!(game.state_after("use gate; load a")["log"], saved);
}

const PROFILE: &str = "
class Seen(Profile):
    things: frozenset[str] = frozenset()
@on.use('lever')
async def pull():
    Seen.things |= {'lever'}
    game.achieve('puller')
    await player.say('Pulled.')
@on.use('crate')
async def search():
    Seen.things |= {'crate'}
@on.look('crate')
async def fail():
    Seen.things |= {'fault'}
    game.achieve('puller')
    1 / 0
@on.use('gate')
async def leave():
    if 'key' not in Seen.things:
        game.end('out')
";

fn with_profile() -> Fixture {
    let game = Fixture::plain(PROFILE);
    game.write("achievements.toml", "[puller]\nname = \"A good pull\"\n");
    game
}

#[test]
fn the_profile_outlasts_a_rewind_a_load_and_the_run() {
    let game = with_profile();
    game.play("look crate").fails(&["ZeroDivisionError"]);
    game.play("use lever &; ticks 3 &; save during &").passes();
    assert!(!game.out("profile.json").exists());

    let earned = game.state_after("save before; use lever");
    assert!(texts(&earned).contains(&"A good pull"));
    let state = game.state_after("use crate; rewind; load before; load during");
    assert_eq!(
        (&state["variables"]["Seen.things"], &state["achievements"]),
        (&json!(["crate", "lever"]), &json!(["puller"]))
    );
    assert!(!texts(&state).contains(&"A good pull"));
    with_profile().play_thoroughly("use lever; use crate").passes();
}

#[test]
fn a_damaged_profile_is_kept_and_what_the_game_no_longer_knows_stays() {
    let game = with_profile();
    game.play("settle").passes();
    std::fs::write(game.out("profile.json"), "{\"profile_format\": 1, \"achie").unwrap();
    assert!(game.play("use crate").passes().stderr.contains("profile.kept"));
    assert!(std::fs::read_to_string(game.out("profile.kept")).unwrap().ends_with("achie"));

    let old =
        json!({ "profile_format": 1, "variables": { "Seen.gone": 3 }, "achievements": ["old"] });
    std::fs::write(game.out("profile.json"), old.to_string()).unwrap();
    game.play("use lever").passes();
    let kept = read_json(&game.out("profile.json"));
    assert_eq!(
        (&kept["variables"]["Seen.gone"], &kept["achievements"]),
        (&json!(3), &json!(["old", "puller"]))
    );
}

#[test]
fn the_verdict_names_a_read_of_the_profile_that_could_change_the_story() {
    let game = with_profile();
    game.edit("story.py", "    1 / 0\n", "");
    let outcome = run(footlight(["solve"]).arg(game.game())).passes();
    let told = outcome.stdout + &outcome.stderr;
    assert_eq!(told.matches("is read from the profile").count(), 1, "{told}");
    assert!(told.contains("story.py:18: `Seen.things`"), "{told}");
}

#[test]
fn check_names_an_achievement_that_is_not_declared() {
    let game = with_profile();
    game.write("achievements.toml", "[pullers]\n");
    let outcome = run(footlight(["check"]).arg(game.game()));
    assert!(
        (outcome.stdout + &outcome.stderr)
            .contains("story.py:7: there is no achievement in achievements.toml called `puller`")
    );
}

#[test]
fn enums_tuples_and_sets_come_back_from_a_save_as_they_were() {
    let game = Fixture::scripted(
        "
from enum import Enum
class Mood(Enum):
    CALM = 1
    CROSS = 2
class Story(Variables):
    mood: Mood = Mood.CALM
    pair: tuple[Mood, int] = (Mood.CALM, 0)
    met: frozenset[tuple[str, bool]] = frozenset()
@on.use('lever')
async def change():
    Story.mood, Story.pair, Story.met = Mood.CROSS, (Mood.CROSS, 2), frozenset({('b', True), ('a', False)})
@on.look('lever')
async def look():
    assert (Story.mood, Story.pair, Story.met) == (Mood.CROSS, (Mood.CROSS, 2), {('a', False), ('b', True)})
@on.look('gate')
async def wrong():
    Story.pair = (1, 2)",
    );
    game.play("use lever; save a").passes();
    let variables = &game.state_after("load a; look lever")["variables"];
    assert_eq!(variables["Story.met"], json!([["a", false], ["b", true]]));
    game.play("look gate").fails(&["story.py:18", "Story.pair"]);
}
