//! The pause menu's hints, and `check --hints`.

use crate::interface::texts;
use crate::kit::{Fixture, footlight, project, read_json, run};
use crate::solving::{LEVER_AND_GATE, yard};

const ASK: &str = "open hint; ticks 2; key Enter; key Enter";

fn hint(game: &Fixture, lines: &str) -> String {
    texts(&game.state_after(&format!("{lines}; {ASK}"))).join("|")
}

#[test]
fn hints_follow_the_story_and_never_guess() {
    let note = "@on.look('crate')\nasync def read():\n    game.hint('Read more.', 'A crate.', 'Look.')\n    S.knows = True";
    let script = LEVER_AND_GATE
        .replace("    S.is_open = not", "    game.requires(S.knows)\n    S.is_open = not")
        .replace("(Variables):", "(Variables):\n    knows: bool = False");
    let game = yard(&format!("{script}{note}"));
    assert!(hint(&game, "wait 0").contains("Read more.|A crate.|Look."));
    let told = hint(&game, "look crate");
    assert!(
        told.contains(
            "“Gate” must wait until something else is done.|Take a closer look at: Lever|Use Lever"
        ),
        "{told}"
    );

    let said = run(footlight(["check", "--hints"]).arg(game.game())).stdout;
    let missing: Vec<_> = said.lines().filter(|line| line.contains("no hint of yours")).collect();
    assert!(
        matches!(missing[..], [lever, gate] if lever.contains("story.py:6") && gate.contains("Use Gate")),
        "{said}"
    );
}

#[test]
fn a_step_with_no_hint_takes_its_goal_from_the_authors_hint_for_the_next() {
    let game = yard(&LEVER_AND_GATE.replace(
        "        game.end",
        "        game.hint('Get out.', 'The gate.')\n        game.end",
    ));
    let told = hint(&game, "wait 0");
    assert!(told.contains("Get out.|Take a closer look at: Lever|Use Lever"), "{told}");
}

#[test]
fn a_count_is_one_hint_from_wherever_it_stands() {
    let script = LEVER_AND_GATE
        .replace("is_open: bool = False", "is_open: int = 0")
        .replace("= not S.is_jammed", "+= 1");
    let game = yard(&script.replace("if S.is_open", "if S.is_open >= 30"));
    let told = hint(&game, &format!("{ASK}; key Esc; use lever; use lever"));
    assert!(told.contains("Use Lever ×28"), "{told}");
}

/// The concertina is left at the landing, so there is always something to go back for.
#[test]
fn the_samples_hints_stay_near_and_word_exits_as_going() {
    let route = "use can; use lamp with oil; use boat; talk ferryman; choose ask_matches; choose goodbye; use lamp with matches
        talk ferryman; use boathook; use rack with boathook; use crab with herring; use winch with crank; use driftwood; use steps; use door";
    let inside = "use top_wheel; use top_wheel; use top_wheel; use middle_wheel; use bottom_wheel; use bottom_wheel; use latch";
    let errands = "use stove with driftwood; use cosy; use cake; use door; use marrow with cosy; use door; use candle with jar";
    let text = format!(
        "{route}; {ASK}; state lock.json; key Esc; {inside}; {ASK}; state stove.json; key Esc; {errands}; {ASK}; state stairs.json"
    );
    let out = tempfile::tempdir().unwrap();
    let playtest = out.path().join("hints.play");
    std::fs::write(&playtest, text.replace("; ", "\n")).unwrap();
    // As first released, the sample has no hints of its own, so these are the engine's words.
    let sample = project("tests/releases/0.1.0/games/sample");
    run(footlight(["test"]).arg(sample).arg(playtest).arg("--out").arg(out.path())).passes();

    let told = |name: &str| texts(&read_json(&out.path().join(name))).join("|");
    assert!(told("lock.json").contains("Use Top wheel ×3"), "{}", told("lock.json"));
    assert!(
        told("stairs.json").contains("Go to: The Lamp Room|The way there is “Up the tower”"),
        "{}",
        told("stairs.json")
    );
    assert!(told("stove.json").contains("Use Driftwood on Stove"), "{}", told("stove.json"));
}
