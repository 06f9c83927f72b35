//! A save means what the player did, whatever the update, and `check --against` says when it would
//! not.

use std::process::Command;

use serde_json::json;

use crate::kit::{Fixture, Outcome, footlight, project, read_json, run, said};

#[test]
fn old_saves_keep_their_stories_through_random_updates() {
    let script = project("tests/saves/random_updates.py");
    run(Command::new("python3")
        .arg("-B")
        .arg(script)
        .args([env!("CARGO_BIN_EXE_footlight"), "40"]))
    .passes();
}

#[test]
fn an_answer_is_kept_only_if_it_is_surely_the_same() {
    let script = |question: &str, options: &str| {
        let choice = format!("await player.say(await game.choose({options}))");
        format!(
            "@on.look('gate')\nasync def look():\n    await player.say({question})\n    {choice}"
        )
    };
    let (spare, kill, keywords) = ("'Spare him?'", "'Kill him?'", "yes='Yes.', no='No.'");
    for (before, after, answer) in [
        ((spare, "spare='Spare.', wait='Wait.'"), (spare, "kill='Kill.', wait='Wait.'"), None),
        ((spare, "'Spare.', 'Wait.'"), (spare, "'Kill.', 'Go.'"), None),
        ((spare, "'Spare.', 'Wait.'"), (spare, "'Wait.', 'Spare.'"), Some("Spare.")),
        ((spare, keywords), (spare, "no='Never.', yes='Gladly.'"), Some("yes")),
        ((spare, keywords), (kill, keywords), None),
        (("'Spare him?', id='q'", keywords), ("'Shall he live?', id='q'", keywords), Some("yes")),
    ] {
        let game = Fixture::scripted(&script(before.0, before.1));
        game.play("look gate; choose 1 &; save one &").passes();
        let state = game.script(&script(after.0, after.1)).state_after("load one");
        assert_eq!(
            state["menu"].as_array().unwrap().len(),
            if answer.is_some() { 0 } else { 2 },
            "{after:?}"
        );
        assert!(answer.is_none_or(|answer| said(&state) == [answer]), "{state}");
    }
}

#[test]
fn a_value_of_another_type_is_reported_and_kept_for_a_later_migration() {
    let script = |declaration: &str| {
        format!("class S(Variables):\n    door: {declaration}\n    lamp: int = 0\n")
    };
    let handler = "@on.look('gate')\nasync def look():\n    S.door, S.lamp = True, True";
    let game =
        Fixture::scripted(&(script("bool = False").replace("int = 0", "bool = False") + handler));
    game.play("look gate; save one").passes();
    let outcome = game
        .script(&script("str = 'shut'"))
        .play("load one; expect S.door shut; expect S.lamp 1; save one");
    assert!(outcome.passes().stderr.contains("`S.door` was bool and is now str"));
    assert_eq!(read_json(&game.out("saves/one.kept-1"))["story"]["variables"]["S.door"], true);

    let migration = "@migration(to=2)\ndef mend(old):\n    if old.get('S.door') is True:\n        S.door = 'open'";
    game.script(&(script("str = 'shut'") + migration)).edit(
        "game.toml",
        "size",
        "version = 2\nsize",
    );
    assert_eq!(game.play("load one; expect S.door open; save one").passes().stderr, "");
    assert!(!game.out("saves/one.kept-2").exists());
}

#[test]
fn a_handler_of_a_removed_scene_is_not_taken_for_anothers() {
    let script = "@on.look('crate')\nasync def go():\n    await game.go('copy')";
    let game = Fixture::scripted(script);
    crate::kit::copy(&game.game().join("scenes/yard"), &game.game().join("scenes/copy"));
    let says = |text: &str| {
        format!(
            "from footlight import *\n@on.look('gate')\nasync def look():\n    await player.say('{text}')"
        )
    };
    game.write(
        "scenes/copy/scene.toml",
        game.read("scenes/yard/scene.toml").split("[actors").next().unwrap(),
    );
    game.write("scenes/copy/script.py", says("Copy."))
        .write("scenes/yard/script.py", says("Yard."));
    game.play("look crate; look gate &; wait 0.5 &; save one &").passes();
    std::fs::remove_dir_all(game.game().join("scenes/copy")).unwrap();
    let state = game.script("").state_after("load one");
    assert_eq!((&state["scene"], said(&state)), (&json!("yard"), vec![]));
}

#[test]
fn first_time_belongs_to_one_handler_and_follows_it() {
    let handler = |name: &str, target: &str| {
        format!(
            "@on.look('{target}')\nasync def {name}():\n    await player.say('{target} ' + str(first_time()))\n"
        )
    };
    let both = "look gate; look crate";
    let in_a_loop = "for name in ('gate', 'crate'):\n    @on.look(name)\n    async def look():\n        \
                     await player.say(game.target + ' ' + str(first_time()))";
    assert_eq!(said(&Fixture::scripted(in_a_loop).state_after(both)), ["gate True", "crate True"]);

    let game = Fixture::scripted(&handler("look", "gate"));
    game.play("look gate; save one").passes();
    for script in [
        handler("look", "crate") + &handler("look", "gate"),
        handler("a", "crate") + &handler("b", "gate"),
    ] {
        assert_eq!(
            said(&game.script(&script).state_after(&format!("load one; {both}"))),
            ["gate False", "crate True"]
        );
    }
    assert_eq!(
        said(&game.script(&handler("look", "crate")).state_after("load one; look crate")),
        ["crate False"]
    );
}

#[test]
fn a_rename_leaves_another_kind_that_has_always_had_both_names() {
    let game = Fixture::scripted(
        "@on.look('gate')\nasync def look():\n    scene.hide('crate')\n    game.inventory.add('crate')",
    );
    game.write("items.toml", "[crate]").play("look gate; save one").passes();
    let state = game
        .write("items.toml", "[gate]")
        .script("renamed('crate', 'gate')")
        .state_after("load one");
    assert_eq!((&state["inventory"], &state["hidden"]), (&json!(["gate"]), &json!(["yard.crate"])));
    game.script("renamed('crate', 'gate', kind='itme')")
        .play("settle")
        .fails(&["story.py:2", "no kind `itme`"]);
}

#[test]
fn a_name_that_is_used_again_is_renamed_in_a_save_of_format_1() {
    let game = Fixture::of("patch_v1");
    game.put_save("old", std::fs::read(project("tests/saves/format-1.json")).unwrap());
    game.write("items.toml", game.read("items.toml") + "[brass_key]").edit(
        "game.toml",
        "size",
        "version = 2\nsize",
    );
    game.write(
        "story.py",
        game.read("story.py") + "from footlight import renamed\nrenamed('key', 'brass_key')",
    );
    assert_eq!(game.state_after("load old")["inventory"], json!(["brass_key", "map"]));
}

#[test]
fn a_migration_may_take_the_player_elsewhere_but_not_ask_them() {
    let game =
        Fixture::scripted("@on.look('gate')\nasync def look():\n    await player.say('Hm.')");
    game.play("look gate &; wait 0.5 &; save one &").passes();
    game.edit("game.toml", "size", "version = 2\nsize");
    game.script("@migration(to=2)\nasync def move():\n    await game.go('street')")
        .play("load one; expect scene street")
        .passes();
    game.script("@migration(to=2)\nasync def ask():\n    await game.choose('A')")
        .play("load one")
        .fails(&["a migration cannot `choose`"]);
}

const LOCKED_GATE: &str = "
class S(Variables):
    unlocked: bool = False
@on.use('crate')
async def search():
    scene.hide('crate')
    S.unlocked = True
    await player.say('A latch.')
@on.use('gate')
async def leave():
    if S.unlocked:
        game.end('out')
";

/// Checks an edit of the script against the script as it was.
fn against(playtest: Option<&str>, edit: impl FnOnce(String) -> String) -> Outcome {
    let (old, new) =
        (Fixture::scripted(LOCKED_GATE), Fixture::scripted(&edit(LOCKED_GATE.to_owned())));
    for game in [&old, &new] {
        std::fs::remove_dir_all(game.game().join("playtests")).unwrap();
    }
    if let Some(playtest) = playtest {
        old.write("playtests/way.play", playtest);
    }
    new.edit("game.toml", "size", "version = 2\nsize");
    run(footlight(["check"]).arg(new.game()).arg("--against").arg(old.game()))
}

#[test]
fn check_against_names_each_save_that_would_suffer_with_its_remedy() {
    let way = Some("look gate\nuse crate\nuse gate");
    let faults = |outcome: Outcome, pieces: &[&str]| {
        assert_eq!(outcome.status, Some(1), "{}{}", outcome.stdout, outcome.stderr);
        assert!(
            pieces.iter().all(|piece| outcome.stdout.contains(piece)),
            "{pieces:?} in {}",
            outcome.stdout
        );
    };
    assert!(
        against(way, |script| script.replace("latch", "bolt"))
            .passes()
            .stdout
            .contains("saves of the old version")
    );

    let renamed = |script: String| script.replace("unlocked", "is_open");
    faults(against(way, renamed), &["way.play:2: ", "`renamed(\"S.unlocked\", \"S.is_open\")`"]);
    faults(
        against(None, renamed),
        &["solved walkthrough", "`renamed(\"S.unlocked\", \"S.is_open\")`"],
    );
    against(way, |script| renamed(script) + "renamed('S.unlocked', 'S.is_open')").passes();

    let needs_oil = |script: String| {
        let script = script.replace(
            "    S.unlocked = True",
            "    S.unlocked = True\n    game.inventory.add('oil')",
        );
        script.replace("if S.unlocked", "if 'oil' in game.inventory")
            + "@migration(to=2)\ndef mend(old):\n    "
    };
    let unwinnable = ["way.play:2: ", "can no longer be finished", "`game.inventory.add(\"oil\")`"];
    faults(against(way, |script| needs_oil(script) + "pass"), &unwinnable);
    faults(
        against(way, |script| needs_oil(script) + "old['S.unlocked']"),
        &["refuses it", "KeyError"],
    );
    against(way, |script| {
        needs_oil(script) + "if old.get('S.unlocked'): game.inventory.add('oil')"
    })
    .passes();
}
