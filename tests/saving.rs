//! Saves: at any moment, across updates, and against damage.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::kit::{Fixture, project, read_json, run, said, vector};

#[test]
fn the_kept_save_of_format_1_loads_whole() {
    let game = Fixture::of("patch_v1");
    game.put_save("old", std::fs::read(project("tests/saves/format-1.json")).unwrap());
    let state = game.state_after("load old; expect at keeper tower; expect at ann gate");
    assert_eq!(
        state["variables"],
        json!({ "Story.open": true, "Story.has_purse": true, "Story.knocks": 1 })
    );
    assert_eq!(
        json!([state["inventory"], state["hidden"], state["timers"]]),
        json!([["key", "map"], ["yard.crate"], ["dusk"]])
    );
    assert_eq!(said(&state), ["It swings open."]);
}

#[test]
fn a_patch_renames_migrates_and_moves_a_mark() {
    let game = Fixture::of("patch_v1");
    game.play("use crate; talk keeper; choose who; use gate; save one").passes();
    game.update_to("patch_v2");
    let state =
        game.state_after("load one; expect at keeper tower; save two; load two; talk keeper");
    assert_eq!(
        state["variables"],
        json!({ "Story.gate_open": true, "Story.knocks": 1, "Story.coins": 5, "Story.weather": "fair" })
    );
    assert_eq!((&state["inventory"], &state["menu"]), (&json!(["brass_key"]), &json!(["weather"])));
    assert_eq!(state["actors"]["keeper"]["position"], json!([-3.0, 0.0, 1.0]));
    let kept = &read_json(&game.out("saves/two.json"))["story"];
    assert_eq!(
        (&kept["variables"]["Story.has_purse"], &kept["actors"]["ann"]["inventory"][1]),
        (&json!(true), &json!("map")),
        "unknown names"
    );
}

#[test]
fn a_handler_goes_on_if_reworded_restarts_if_changed_and_is_dropped_if_gone() {
    let resumed = |old: &str, new: &str| {
        let game = Fixture::of("patch_v1");
        game.play("place ann gate; use gate &; wait 2 &; save one &").passes();
        game.edit("story.py", old, new).edit(
            "story.py",
            "@on.talk",
            "@on.use()\nasync def no():\n    await player.say('No.')\n@on.talk",
        );
        let state = game.state_after("load one");
        (said(&state).join(" "), state["variables"]["Story.knocks"].as_i64().unwrap())
    };
    assert_eq!(resumed("Hello?", "Ahoy?"), ("It swings open.".into(), 1));
    assert_eq!(
        resumed("await player.say(\"Hello?\")", "await game.wait(1)\n    await player.say('New.')"),
        ("New. It swings open.".into(), 1)
    );
    assert_eq!(resumed("@on.use(\"gate\")", ""), (String::new(), 0));
}

#[test]
fn choices_and_rolls_are_replayed_even_if_options_are_reordered() {
    let game = Fixture::of("topics");
    game.play("talk keeper; choose who; roll 6; choose drink; choose rum &; save one &").passes();
    game.edit(
        "story.py",
        "tea=\"Tea, please.\", rum=\"Rum.\"",
        "rum='Rum!', milk='Milk.', tea='Tea.'",
    );
    assert_eq!(said(&game.state_after("load one; expect Story.die 6")), ["One rum."]);
}

#[test]
fn a_save_in_mid_walk_goes_on_to_the_action() {
    let game = Fixture::of("patch_v1");
    let saved = game.state_after("use gate &; wait 1.5 &; save one &");
    let loaded = game.state_after("load one &");
    assert!(
        vector(&saved["actors"]["ann"]["position"])
            .distance(vector(&loaded["actors"]["ann"]["position"]))
            < 0.001
    );
    game.play("load one; expect Story.open true").passes();
}

#[test]
fn loading_during_another_handler_leaves_nothing_of_it() {
    let game = Fixture::scripted(
        "
class Story(Variables):
    touched: bool = False
@on.look('gate')
async def look():
    try:
        Story.touched = True
        game.music('low.ogg')
        game.start_timer('late', 1)
        await game.fade_out(0.1)
        await game.together(player.say('A long line, this one.'), actor('dog').walk('far'), game.video('film.ogv'))
    finally:
        game.inventory.add('oil')",
    );
    let untouched = game.state_after("save one; screenshot before.png");
    let mut after = game
        .state_after("look gate &; wait 0.6 &; load one &; wait 8; screenshot after.png; save two");
    // What was said is a record of the past, and no part of the game.
    (after["said"], after["log"]) = (json!([]), json!([]));
    assert_eq!(after, untouched);
    assert_eq!(
        read_json(&game.out("saves/two.json"))["story"],
        read_json(&game.out("saves/one.json"))["story"]
    );
    assert!(game.picture("before.png") == game.picture("after.png"));
}

#[test]
fn bad_saves_are_refused_with_the_reason_and_kept() {
    let game = Fixture::of("patch_v1");
    let good = std::fs::read_to_string(project("tests/saves/format-1.json")).unwrap();
    for (text, reason) in [
        (good[..good.len() / 2].to_owned(), "damaged"),
        (String::new(), "damaged"),
        ("[".repeat(100_000), "the limit is 64"),
        (good.replace("\"inventory\"", "\"inventroy\""), "damaged"),
        (good.replace("\"format\": 1", "\"format\": 99, \"new\": []"), "newer format"),
        (good.replace("\"version\": 1", "\"version\": 2"), "version 2 of this game"),
        (good.replace("\"patch\"", "\"other\""), "another game"),
    ] {
        game.put_save("quick", &text);
        game.play("load quick").fails(&["`quick` was not loaded", reason]);
        game.play("use crate; key F9; expect has key").passes();
        assert_eq!(std::fs::read_to_string(game.out("saves/quick.json")).unwrap(), text);
        game.play("key F5; load quick").passes();
        assert_eq!(std::fs::read_to_string(game.out("saves/quick.refused-1")).unwrap(), text);
        std::fs::remove_file(game.out("saves/quick.refused-1")).unwrap();
    }
}

#[test]
fn a_save_full_of_unknown_names_still_plays() {
    let game = Fixture::of("tour");
    let place =
        json!({ "scene": "gone", "mark": "gone", "position": [1e30, 0, 0], "heading": 1e30 });
    let actor = json!({ "place": place, "inventory": ["gone"], "follows": "gone", "carries": { "gone": "gone" }, "pose": "gone" });
    let queue = json!([{ "use": { "target": { "actor": "gone" }, "item": "gone" } }, { "choose": "gone" }, { "step": "gone" }]);
    for (player, scene) in [("gone", "gone"), ("ann", "yard")] {
        let story = json!({ "player": player, "scene": scene, "shot": "gone", "chapter": "gone", "menus": ["gone"], "queue": queue,
            "actors": { "ann": actor, "dog": actor, "gone": actor }, "variables": { "Story.hour": "text" }, "music": { "file": "../../x.ogg", "volume": 9 } });
        let walk = json!({ "to": place, "run": true, "then": queue[0] });
        game.put_save("odd", json!({ "format": 1, "game": "tour", "version": 1, "story": story, "stage": { "gone": place }, "walk": walk }).to_string());
        game.play(
            "load odd; screenshot a.png; walk gate; expect Story.hour 9; save again; load again",
        )
        .passes();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_keeps_the_old_save_and_says_so() {
    let game = Fixture::of("patch_v1");
    game.play("use crate; save one").passes();
    let engine = game.command("save one");
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
        .arg(engine.get_program())
        .args(engine.get_args());
    run(&mut limited).fails(&["not saved", "File too large", "still there"]);
    assert_eq!(std::fs::read_dir(game.out("saves")).unwrap().count(), 1);
    game.play("load one; expect has key").passes();
}

#[test]
fn two_hundred_kills_during_saving_lose_no_save() {
    let game = Fixture::of("patch_v1");
    game.play("use crate; save one").passes();
    let mut saver = game.command(&format!("load one; {}", "ticks 1 &; save one &; ".repeat(3000)));
    let draft = || {
        let mut paths =
            std::fs::read_dir(game.out("saves")).unwrap().map(|entry| entry.unwrap().path());
        paths.find(|path| path.extension().is_some_and(|kind| kind == "writing"))
    };
    let mut caught_writing = 0;
    for round in 0..200 {
        let mut process = saver.stdout(Stdio::null()).spawn().unwrap();
        while draft().is_none() {
            assert!(process.try_wait().unwrap().is_none(), "it ended before saving");
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        std::thread::sleep(std::time::Duration::from_micros(round * 20));
        process.kill().and_then(|()| process.wait()).unwrap();
        caught_writing +=
            u32::from(draft().is_some_and(|draft| std::fs::remove_file(draft).is_ok()));
        assert_eq!(
            read_json(&game.out("saves/one.json"))["story"]["variables"]["Story.has_purse"],
            true
        );
    }
    assert!(caught_writing > 0);
    game.play("load one; expect has key").passes();
}

#[test]
fn renames_reach_into_a_renamed_scene() {
    let game = Fixture::scripted("class Story(Variables):\n    old: int = 0");
    let script = "from footlight import *\nfrom story import Story\n@on.look('gate')\nasync def look():\n    scene.hide('crate')\n    Story.old += first_time()";
    game.write("scenes/yard/script.py", script).play("look gate; save one").passes();
    for file in ["scenes/yard/script.py", "scenes/yard/scene.toml", "scenes/yard/set.gltf"] {
        game.edit(file, "crate", "box");
    }
    game.edit("scenes/yard/script.py", "Story.old", "Story.new").edit("game.toml", "yard", "court");
    std::fs::rename(game.game().join("scenes/yard"), game.game().join("scenes/court")).unwrap();
    let renames = "class Story(Variables):\n    new: int = 0\nrenamed('yard', 'court')\nrenamed('yard.crate', 'court.box')\n";
    let state = game.script(&format!("{renames}renamed('old', 'new')")).state_after("load one");
    assert_eq!((&state["scene"], &state["hidden"]), (&json!("court"), &json!(["court.box"])));
    game.play("load one; look gate; expect Story.new 1").passes();
    game.script(&format!("{renames}renamed('Story.old', 'Story.nwe')"))
        .play("settle")
        .fails(&["story.py:6:", "did you mean `Story.new`"]);
}

#[test]
fn a_migration_overrides_where_actors_stood_and_were_going() {
    let game = Fixture::of("guard");
    game.play("walk far &; wait 1 &; save one &").passes();
    let migration = "from footlight import migration\n@migration(to=2)\ndef move():\n    guard.place('tower')\n    player.place('west')\n    Story.distracted = True";
    game.write("story.py", game.read("story.py") + migration).edit(
        "game.toml",
        "size",
        "version = 2\nsize",
    );
    game.play("load one; expect at guard tower; expect at ann west").passes();
}

#[test]
fn two_games_can_save_to_one_slot_at_once() {
    let game = Fixture::of("patch_v1");
    let mut saver = game.command(&"save one; ".repeat(300));
    let processes = [(); 2].map(|()| saver.stdout(Stdio::null()).spawn().unwrap());
    assert_eq!(processes.map(|mut process| process.wait().unwrap().success()), [true; 2]);
    assert_eq!(std::fs::read_dir(game.out("saves")).unwrap().count(), 1);
}

#[test]
fn continue_takes_the_newest_save_whatever_the_times_of_the_files() {
    let game = Fixture::of("patch_v1");
    game.play("save 1; use crate; save 2").passes();
    game.put_save("1", std::fs::read(game.out("saves/1.json")).unwrap());
    game.play("open title; key Enter; expect has key").passes();
}
