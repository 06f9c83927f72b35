//! The manual's snippets and its site, whose tests are in `tests/manual/`, and the example game.

use std::process::Command;

use crate::kit::{Fixture, copy, footlight, project, run};

#[test]
fn every_snippet_of_the_manual_runs_and_every_link_leads_somewhere() {
    let python = std::env::var_os("TOOLS_PYTHON").expect("`make test` sets TOOLS_PYTHON");
    run(Command::new(python)
        .args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"])
        .arg(project("tests/manual"))
        .env("FOOTLIGHT", env!("CARGO_BIN_EXE_footlight")))
    .passes();
}

#[test]
fn the_painted_example_is_checked_played_and_proven() {
    let game = Fixture::empty();
    copy(&project("examples/moon"), &game.game());
    let output = |arguments: &[&str]| run(footlight(arguments).arg(game.game())).passes().stdout;
    assert_eq!(output(&["check", "--strict"]), "no problems\n");
    assert!(output(&["test", "--thorough"]).contains("1 passed, 0 failed"));
    assert!(output(&["solve"]).starts_with("proven: "));

    let walkthrough = game.read("playtests/walkthrough.play");
    game.play(&format!("ui off; screenshot dusk.png; {walkthrough}screenshot night.png")).passes();
    let red_of_the_moon = |file: &str| game.picture(file).get_pixel(1290, 180).0[0];
    assert!(red_of_the_moon("dusk.png") < 120 && red_of_the_moon("night.png") > 220);
}
