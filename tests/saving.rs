//! Saves: at any moment, across updates, and against damage.

use std::process::Stdio;

use serde_json::json;

use crate::kit::{Fixture, project, read_json, said, vector};

fn put_save(game: &Fixture, slot: &str, text: impl AsRef<[u8]>) {
    std::fs::create_dir_all(game.out("saves")).unwrap();
    std::fs::write(game.out(&format!("saves/{slot}.json")), text).unwrap();
}

#[test]
fn the_kept_save_of_format_1_loads_whole() {
    let game = Fixture::of("patch_v1");
    put_save(&game, "old", std::fs::read(project("tests/saves/format-1.json")).unwrap());
    let state = game.state_after("load old; expect at keeper tower; expect at ann gate");
    assert_eq!(state["variables"], json!({ "Story.open": true, "Story.has_purse": true, "Story.knocks": 1 }));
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
    let state = game.state_after("load one; expect at keeper tower; save two; load two; talk keeper");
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
    game.edit("story.py", "tea=\"Tea, please.\", rum=\"Rum.\"", "rum='Rum!', milk='Milk.', tea='Tea.'");
    assert_eq!(said(&game.state_after("load one; expect Story.die 6")), ["One rum."]);
}

#[test]
fn a_save_in_mid_walk_goes_on_to_the_action() {
    let game = Fixture::of("patch_v1");
    let saved = game.state_after("use gate &; wait 1.5 &; save one &");
    let loaded = game.state_after("load one &");
    assert!(vector(&saved["actors"]["ann"]["position"]).distance(vector(&loaded["actors"]["ann"]["position"])) < 0.001);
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
    let mut after = game.state_after("look gate &; wait 0.6 &; load one &; wait 8; screenshot after.png; save two");
    // What was said is a record of the past, and no part of the game.
    (after["said"], after["log"]) = (json!([]), json!([]));
    assert_eq!(after, untouched);
    assert_eq!(read_json(&game.out("saves/two.json"))["story"], read_json(&game.out("saves/one.json"))["story"]);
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
        (good.replace("\"format\": 1", "\"format\": 2, \"new\": []"), "newer format"),
        (good.replace("\"version\": 1", "\"version\": 2"), "version 2 of this game"),
        (good.replace("\"patch\"", "\"other\""), "another game"),
    ] {
        put_save(&game, "quick", &text);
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
    let place = json!({ "scene": "gone", "mark": "gone", "position": [1e30, 0, 0], "heading": 1e30 });
    let actor = json!({ "place": place, "inventory": ["gone"], "follows": "gone", "carries": { "gone": "gone" }, "pose": "gone" });
    let queue =
        json!([{ "use": { "target": { "actor": "gone" }, "item": "gone" } }, { "choose": "gone" }, { "step": "gone" }]);
    for (player, scene) in [("gone", "gone"), ("ann", "yard")] {
        let story = json!({ "player": player, "scene": scene, "shot": "gone", "chapter": "gone", "menus": ["gone"], "queue": queue,
            "actors": { "ann": actor, "dog": actor, "gone": actor }, "variables": { "Story.hour": "text" }, "music": { "file": "../../x.ogg", "volume": 9 } });
        let walk = json!({ "to": place, "run": true, "then": queue[0] });
        put_save(&game, "odd", json!({ "format": 1, "game": "tour", "version": 1, "story": story, "stage": { "gone": place }, "walk": walk }).to_string());
        game.play("load odd; screenshot a.png; walk gate; expect Story.hour 9; save again; load again").passes();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_keeps_the_old_save_and_says_so() {
    let game = Fixture::of("patch_v1");
    game.play("use crate; save one").passes();
    std::os::unix::fs::symlink("/dev/full", game.out("saves/one.writing")).unwrap();
    game.play("save one").fails(&["not saved", "No space left", "still there"]);
    game.play("load one; expect has key").passes();
}

#[test]
fn two_hundred_kills_during_saving_lose_no_save() {
    let game = Fixture::of("patch_v1");
    game.play("use crate; save one").passes();
    let mut saver = game.command(&format!("load one; {}", "ticks 1 &; save one &; ".repeat(3000)));
    let (draft, mut caught_writing) = (game.out("saves/one.writing"), 0);
    for round in 0..200 {
        let mut process = saver.stdout(Stdio::null()).spawn().unwrap();
        while !draft.exists() {
            assert!(process.try_wait().unwrap().is_none(), "it ended before saving");
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        std::thread::sleep(std::time::Duration::from_micros(round * 20));
        process.kill().and_then(|()| process.wait()).unwrap();
        caught_writing += u32::from(std::fs::remove_file(&draft).is_ok());
        assert_eq!(read_json(&game.out("saves/one.json"))["story"]["variables"]["Story.has_purse"], true);
    }
    assert!(caught_writing > 0);
    game.play("load one; expect has key").passes();
}

#[test]
fn a_choice_that_is_gone_is_asked_again_and_a_reworded_one_is_not() {
    let script = |options: &str| {
        format!("@on.look('gate')\nasync def look():\n    await player.say(await game.choose({options}))")
    };
    for (before, after, lines, menu) in [
        ("spare='Spare.', wait='Wait.'", "kill='Kill.', wait='Wait.'", json!([]), json!(["kill", "wait"])),
        ("'Spare.', 'Wait.'", "'Wait.', 'Kill.'", json!([]), json!(["Wait.", "Kill."])),
        ("'Spare.', 'Wait.'", "'Spare him.', 'Wait a bit.'", json!(["Spare him."]), json!([])),
    ] {
        let game = Fixture::scripted(&script(before));
        game.play("look gate; choose 1 &; save one &").passes();
        let state = game.script(&script(after)).state_after("load one");
        assert_eq!((json!(said(&state)), &state["menu"]), (lines, &menu));
    }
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
    let renames =
        "class Story(Variables):\n    new: int = 0\nrenamed('yard', 'court')\nrenamed('yard.crate', 'court.box')\n";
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
    game.write("story.py", game.read("story.py") + migration).edit("game.toml", "size", "version = 2\nsize");
    game.play("load one; expect at guard tower; expect at ann west").passes();
}
