//! Every game in the project passes its playtests thoroughly, and survives the monkey.

use crate::kit::{Fixture, footlight, project, run};

fn check(game: &str) {
    run(footlight(["test", "--thorough"]).arg(project(game))).passes();
    run(footlight(["test", "--monkey", "4000", "--seed", "2"]).arg(project(game))).passes();
}

macro_rules! fixtures {
    ($($name:ident),*) => {
        $(#[test] fn $name() { check(concat!("tests/games/", stringify!($name))) })*
        const FIXTURES: &[&str] = &[$(stringify!($name)),*];
    };
}
fixtures!(
    cuts, guard, journal, keypad, lever, lock, papers, patch_v1, patch_v2, phone, restyled, talk,
    tiles, topics, tour, travel, troupe, verbs, widgets, works
);

#[test]
fn sample() {
    check("game_data");
}

#[test]
fn no_fixture_is_left_out() {
    let entries =
        std::fs::read_dir(project("tests/games")).unwrap().map(|entry| entry.unwrap().path());
    let mut games: Vec<_> = entries
        .filter(|path| path.join("game.toml").exists())
        .map(|path| path.file_name().unwrap().to_owned())
        .collect();
    games.sort();
    assert_eq!(games, FIXTURES);
}

#[test]
fn thorough_catches_state_that_is_kept_in_python() {
    let game = Fixture::scripted(
        "
class Story(Variables):
    count: int = 0
calls = []
@on.look('gate')
async def look():
    calls.append(1)
    Story.count = len(calls)
    await player.say('Hm.')",
    );
    game.play("look gate").passes();
    game.play_thoroughly("look gate").fails(&["ends differently", "Story.count"]);
}

#[test]
fn the_monkey_writes_its_failure_as_a_playtest() {
    let game = Fixture::scripted("@on.use('gate')\nasync def use():\n    1 / 0");
    run(footlight(["test", "--monkey", "5000", "--seed", "7", "--out"])
        .arg(game.out(""))
        .arg(game.game()))
    .fails(&["monkey-7.play", "story.py:4"]);
    game.play(&std::fs::read_to_string(game.out("monkey-7.play")).unwrap())
        .fails(&["story.py:4: ZeroDivisionError"]);
}

#[test]
fn start_lets_a_playtest_watch_the_opening() {
    let game = Fixture::scripted(
        "
class Story(Variables):
    is_over: bool = False
@on.enter()
async def enter():
    await player.say('At last.')
    Story.is_over = True",
    );
    game.play("expect Story.is_over true").passes();
    game.play("start; expect Story.is_over true").passes();
    let watching = "opening-roll 1; start &; ticks 5 &; expect Story.is_over false; settle; expect Story.is_over true";
    game.play(watching).passes();
    game.play_thoroughly(watching).passes();
    game.play("wait 1; start &").fails(&["test.play:2", "move `start` to the top"]);
}

#[test]
fn an_option_is_switched_with_on_and_off() {
    let game = Fixture::scripted("");
    for (word, value) in [("on", true), ("off", false)] {
        let lines = format!("option reduced_motion {}; option reduced_motion {word}", !value);
        let state = game.state_after(&lines);
        assert_eq!(state["interface"]["options"]["reduced_motion"], value);
    }
}

#[test]
fn each_expectation_can_fail() {
    let game = Fixture::of("tour");
    for wrong in [
        "scene street",
        "shot high",
        "chapter night",
        "ending out",
        "has lamp",
        "lacks oil",
        "Story.hour 8",
        "said \"No.\"",
        "at ann gate",
    ] {
        game.play(&format!("wait 0; expect {wrong}")).fails(&["test.play:2: expected"]);
    }
}

#[test]
fn testing_writes_nothing_in_the_game_folder() {
    let game = Fixture::of("tour");
    let listing = || run(std::process::Command::new("find").arg(game.game())).passes().stdout;
    let before = listing();
    game.play("use gate; save one; state a.json").passes();
    assert_eq!(listing(), before);
}
