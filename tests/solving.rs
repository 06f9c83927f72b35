//! `footlight solve`, and the hints that come from it.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::kit::{Fixture, footlight, project, run, shared};

fn solve(game: &Path, flags: &[&str]) -> Json {
    let outcome = run(footlight(["solve", "--json"]).arg(game).args(flags));
    let report: Json = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    assert_eq!(outcome.status, Some(i32::from(report["verdict"] != "proven")));
    report
}

/// Without the cut to a shot that has no hotspots, which is a dead end of its own.
fn yard(script: &str) -> Fixture {
    let game = Fixture::scripted(script);
    game.edit("scenes/yard/scene.toml", "shot = \"high\"", "shot = \"main\"");
    game
}

const LEVER_AND_GATE: &str = "
class S(Variables):
    is_open: bool = False
    is_jammed: bool = False
@on.use('lever')
async def pull():
    S.is_open = not S.is_jammed
@on.use('gate')
async def leave():
    if S.is_open:
        game.end('out')
";

#[test]
fn random_games_get_the_verdict_of_a_plain_search() {
    let script = project("tests/solver/random_games.py");
    run(Command::new("python3").arg("-B").arg(script).args([env!("CARGO_BIN_EXE_footlight"), "100"])).passes();
}

#[test]
fn a_game_of_commercial_size_takes_few_states() {
    let (game, script) = (
        tempfile::tempdir().unwrap(),
        "import sys, pathlib, solver
solver.generate(pathlib.Path(sys.argv[1]), 1, True, ['props', 'levers', 'timers', 'zones'])",
    );
    run(Command::new("python3").args(["-B", "-c", script]).arg(game.path()).current_dir(project("benches"))).passes();
    let report = solve(game.path(), &["--max-states", "2000", "--max-seconds", "3000"]);
    assert_eq!(report["verdict"], "dead_ends");
    assert_eq!(report["dead_ends"][0]["action"], "use well with i50");
}

#[test]
fn the_sample_is_proven_and_raises_nothing() {
    let report = solve(&project("game_data"), &[]);
    assert_eq!(report["verdict"], "proven");
    assert_eq!(report["exceptions"], serde_json::json!([]));
}

#[test]
fn the_courtyard_is_proven() {
    assert_eq!(solve(&shared!("games/courtyard"), &[])["verdict"], "proven");
}

#[test]
fn a_dead_end_is_named_and_a_save_in_it_cannot_be_finished() {
    let game = yard(&format!("{LEVER_AND_GATE}@on.step('mat')\nasync def jam():\n    S.is_jammed = True"));
    let report = solve(&game.game(), &["--out", game.out("").to_str().unwrap()]);
    assert_eq!(report["verdict"], "dead_ends");
    assert_eq!((&report["dead_ends"][0]["file"], &report["dead_ends"][0]["line"]), (&"story.py".into(), &12.into()));
    let losing = std::fs::read_to_string(game.out("dead_end_1.play")).unwrap();
    for (lines, verdict) in [(losing.as_str(), "unwinnable"), ("use lever", "dead_ends")] {
        game.play(&format!("{lines}\nsave 1")).passes();
        assert_eq!(solve(&game.game(), &["--from", game.out("saves/1.json").to_str().unwrap()])["verdict"], verdict);
    }
}

#[test]
fn taking_the_bridge_away_strands_the_player() {
    let burn = "@on.use('chest')\nasync def burn():\n    scene.hide('bridge')";
    let report = solve(&yard(&format!("{LEVER_AND_GATE}{burn}")).game(), &[]);
    assert_eq!(report["dead_ends"][0]["action"], "use chest");
}

#[test]
fn exceptions_and_what_nobody_can_reach_are_reported() {
    let more = "
@on.look('crate')
async def look():
    if S.is_open:
        1 / 0
    if S.is_jammed:
        game.end('stuck')";
    let report = solve(&yard(&format!("{LEVER_AND_GATE}{more}")).game(), &[]);
    assert_eq!(
        (&report["exceptions"][0]["action"], &report["exceptions"][0]["line"]),
        (&"look crate".into(), &16.into())
    );
    for wanted in ["the ending `stuck`", "the item `oil`"] {
        assert!(report["unreachable"].to_string().contains(wanted), "{report}");
    }
}

#[test]
fn a_limit_is_never_a_proof() {
    let report = solve(&Fixture::of("lock").game(), &["--max-states", "50"]);
    assert_eq!(report["verdict"], "inconclusive");
    assert!(report["multipliers"][0]["name"].as_str().unwrap().contains("dial"), "{report}");
}

#[test]
fn a_timer_that_beats_the_walk_is_inconclusive() {
    let race = "    game.start_timer('shut', SECONDS)\n@on.timer('shut')\nasync def shut():\n    S.is_open = False\n@on.use('gate')";
    for (seconds, verdict) in [("60", "proven"), ("0.2", "inconclusive")] {
        let game = yard(&LEVER_AND_GATE.replace("@on.use('gate')", &race.replace("SECONDS", seconds)));
        assert_eq!(solve(&game.game(), &[])["verdict"], verdict);
    }
}

#[test]
fn hints_follow_the_story_and_never_guess() {
    let note = "@on.look('crate')\nasync def read():\n    game.hint('Read more.')\n    S.knows = True";
    let script = LEVER_AND_GATE
        .replace("    S.is_open = not", "    game.requires(S.knows)\n    S.is_open = not")
        .replace("(Variables):", "(Variables):\n    knows: bool = False");
    let game = yard(&format!("{script}{note}"));
    let hint = |lines: &str| {
        let state = game.state_after(&format!("{lines}; open hint; ticks 2"));
        crate::interface::texts(&state).join("|")
    };
    assert!(hint("wait 0").contains("Read more."), "{}", hint("wait 0"));
    assert!(hint("look crate").contains("There is more to do here."), "{}", hint("look crate"));
}
