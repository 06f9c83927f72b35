//! No command destroys what it did not write, and nothing runs or prints behind a user's back.

use std::path::Path;

use serde_json::json;

use crate::kit::{Fixture, footlight, read_json, run};

const WINNABLE: &str = "@on.use('gate')\nasync def leave():\n    game.end('out')\n";

/// The yard with no cut at its mat, which would hide the gate for good.
fn yard(script: &str) -> Fixture {
    let game = Fixture::scripted(script);
    game.edit("scenes/yard/scene.toml", "shot = \"high\"", "");
    game
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn solve_keeps_the_authors_playtests_and_removes_only_its_own() {
    let game =
        yard(&format!("{WINNABLE}@on.use('crate')\nasync def trap():\n    scene.hide('gate')"));
    let solve = || {
        run(footlight(["solve"]).arg(game.game()).arg("--out").arg(game.game().join("playtests")))
    };
    game.write("playtests/walkthrough.play", "# Mine.");
    assert!(solve().stderr.contains("walkthrough.kept-1.play"));
    let dead_end = game.read("playtests/dead_end_1.play");
    game.write("playtests/dead_end_2.play", &dead_end).script(WINNABLE);
    assert_eq!(solve().passes().stderr, "");
    assert!(!game.game().join("playtests/dead_end_1.play").exists());
    assert_eq!(
        [game.read("playtests/walkthrough.kept-1.play"), game.read("playtests/dead_end_2.play")],
        ["# Mine.", &dead_end]
    );
}

#[test]
fn an_output_never_takes_the_place_of_another_file() {
    let game = yard("");
    let (mine, model) =
        (game.game().join("playtests/day_and_night.play"), game.game().join("figure.gltf"));
    let before = [read(&mine), read(&model)];
    let record = |file: &Path| {
        let mut command = footlight([Path::new("play"), &game.game(), Path::new("--record"), file]);
        run(command
            .env("XDG_DATA_HOME", game.out(""))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY"))
    };
    record(&mine).fails(&["day_and_night.play", "there already"]);
    run(game.command("wait 0").arg("--audio").arg(&mine))
        .fails(&["day_and_night.play", "no .wav file"]);
    run(&mut footlight([
        Path::new("inspect"),
        Path::new("model"),
        &model,
        Path::new("--out"),
        &model,
    ]))
    .fails(&["no .png file"]);
    assert_eq!([read(&mine), read(&model)], before);

    std::fs::create_dir_all(game.out("")).unwrap();
    std::fs::write(game.out("bug.play"), "recording &\nkey L &\n").unwrap();
    record(&game.out("bug.play")).fails(&["no window"]);
    std::fs::write(game.out("a.json"), "mine").unwrap();
    game.play("state a.json; use gate; state a.json").passes();
    assert_eq!(
        [read(&game.out("bug.kept-1.play")), read(&game.out("a.kept-1.json"))],
        ["recording &\nkey L &\n", "mine"]
    );
    assert!(!game.out("a.kept-2.json").exists());
}

#[test]
fn hints_and_proofs_change_nothing_outside_the_game() {
    let game = yard("");
    let trace = json!(game.out("trace"));
    std::fs::create_dir(game.out("")).unwrap();
    let run_both = |line: &str| {
        game.script(&format!(
            "import os, pathlib, subprocess\n{}",
            WINNABLE.replace("    game", &format!("    {line}\n    game"))
        ));
        let hint = game.state_after("open hint; ticks 2")["interface"]["texts"].to_string();
        let report = run(footlight(["solve", "--json"]).arg(game.game())).stdout;
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert!(!game.out("trace").exists(), "{line}");
        assert!(
            report["notes"].to_string().contains("story.py:5: this reaches outside"),
            "{report}"
        );
        (hint, report["verdict"].as_str().unwrap().to_owned())
    };
    for line in
        [format!("open({trace}, 'w').write('won')"), format!("pathlib.Path({trace}).mkdir()")]
    {
        let (hint, verdict) = run_both(&line);
        assert!(
            hint.contains("There is more to do here.") && verdict == "proven",
            "{hint} {verdict}"
        );
    }
    for line in
        [format!("subprocess.run(['touch', {trace}])"), format!("os.open({trace}, os.O_CREAT)")]
    {
        let (hint, verdict) = run_both(&line);
        assert!(
            hint.contains("No hint could be found") && verdict == "inconclusive",
            "{hint} {verdict}"
        );
    }
    game.play("use gate").passes();
    assert!(game.out("trace").exists());
}

#[test]
fn a_hint_leaves_the_live_scripts_alone_and_outlasts_one_that_never_ends() {
    let script = "calls = []\n@on.look('gate')\nasync def look():\n    calls.append(1)\n    await player.say(str(len(calls)))\n\
                  @on.look('crate')\nasync def stuck():\n    while True:\n        pass\n";
    let game = yard(&format!("{script}{WINNABLE}"));
    game.play("open hint; ticks 2; state hint.json; key Esc; look gate; expect said 1").passes();
    assert!(
        read_json(&game.out("hint.json"))["interface"]["texts"]
            .to_string()
            .contains("There is more to do here.")
    );
}

#[test]
fn a_call_that_raises_has_changed_nothing() {
    let game = yard("");
    for call in [
        "game.music('low.ogg', fade=-1)",
        "game.ambience('low.ogg', fade=-1)",
        "game.start_timer('t', -1)",
    ] {
        let handler = format!(
            "    try:\n        {call}\n    except GameError:\n        await player.say('Refused.')"
        );
        game.script(&format!("@on.use('gate')\nasync def use():\n{handler}"));
        game.play("walk gate; save before; use gate; expect said Refused.; save after").passes();
        assert_eq!(
            read_json(&game.out("saves/after.json"))["story"],
            read_json(&game.out("saves/before.json"))["story"]
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let game = yard("");
    game.play("save one").passes();
    game.put_save(
        "one",
        read(&game.out("saves/one.json")).replace("\"tour\"", "\"\\u001b[2J\\u009b\""),
    );
    let from =
        run(footlight(["solve"]).arg(game.game()).arg("--from").arg(game.out("saves/one.json")));
    for outcome in [from, game.play("load one"), game.play("look \"\\u001b[2J\\u009b\"")] {
        assert!(!outcome.stderr.contains(['\u{1b}', '\u{9b}']), "{}", outcome.stderr);
        outcome.fails(&["\\u001b[2J\\u009b"]);
    }
}
