//! Bad input gets a message with the file, the line and the cause, and never a panic.

use serde_json::json;

use crate::kit::{Fixture, footlight, read_json, run};

const SCENE: &str = "scenes/yard/scene.toml";

#[test]
fn mistakes_in_toml_are_all_reported_at_once() {
    let game = Fixture::of("tour");
    game.edit("game.toml", "title = \"Ch", "titel = \"Ch").edit(
        "cast.toml",
        "scale = 0.4",
        "scale = 'big'",
    );
    game.edit(SCENE, "stand = \"far\"", "stand = \"fra\"").edit(
        "scenes/street/scene.toml",
        "wide.png",
        "wid.png",
    );
    game.play("settle").fails(&[
        "game.toml:2: there is no key `titel`; did you mean `title`?",
        "cast.toml:7: `scale` must be a number",
        "scene.toml:9: there is no mark `fra`; did you mean `far`?",
        "street/scene.toml:4: there is no file `scenes/street/wid.png`; did you mean `scenes/street/wide.png`?",
    ]);
}

#[test]
fn each_kind_of_file_fault_is_named() {
    for (file, old, new, message) in [
        ("game.toml", "id =", "format = 2\nid =", "game.toml:1: this game is of a newer format"),
        ("game.toml", "\"tour\"", "\"../tour\"", "game.toml:1: the id names the folder"),
        ("game.toml", "player = \"ann\"", "player = ann", "game.toml:4: this is not valid TOML"),
        (
            "game.toml",
            "Story.hour = 22",
            "Story.hour = true",
            "game.toml:13: `Story.hour` is declared as int",
        ),
        (
            "cast.toml",
            "[dog]",
            "clips.idle = 'Idel'\n[dog]",
            "cast.toml:4: there is no clip `Idel`; did you mean `Idle`?",
        ),
        (
            SCENE,
            "\"hotspots.png\"",
            "\"../../../x.png\"",
            "scene.toml:2: the path `../../../x.png` leaves the game folder",
        ),
        (SCENE, "[shots.high]", "[shots.low]", "scene.toml:4: this shot needs a camera"),
        (SCENE, "#ff0000", "red", "scene.toml:7: `color` must be a colour"),
        (SCENE, "#00ff00", "#ff0000", "scene.toml:8: `gate` has this colour too"),
        (
            "story.py",
            "on.look(\"lamp\")",
            "on.look(\"lamb\")",
            "story.py:23: there is no hotspot, actor or item `lamb`",
        ),
        (
            "story.py",
            "async def morning",
            "def morning",
            "story.py:9: `morning` must be written `async def",
        ),
        (
            "story.py",
            "hour: int = 9",
            "hour: float = 9.5",
            "story.py:4: `Story.hour` must be a bool, an int, a str, an `Enum`",
        ),
        (
            "story.py",
            "class Story(Variables):",
            "class Story(Variables)",
            "story.py:4: SyntaxError",
        ),
    ] {
        Fixture::of("tour").edit(file, old, new).play("settle").fails(&[message]);
    }
    Fixture::of("tour")
        .write("scenes/yard/more.toml", "\nactors.dog = 'gate'")
        .play("settle")
        .fails(&["more.toml:2: `dog` is also set at scenes/yard/scene.toml:16"]);
}

#[test]
fn missing_and_broken_files_are_named() {
    for (file, cause) in [
        ("scenes/street/wide.png", "this picture cannot be read"),
        ("scenes/yard/hotspots.png", "this picture cannot be read"),
        ("figure.gltf", "this is not a valid glTF file"),
        ("scenes/yard/set.gltf", "this is not a valid glTF file"),
        ("film.ogv", "this video cannot be played"),
        ("low.ogg", "this sound cannot be read"),
    ] {
        let game = Fixture::scripted(
            "@on.look()\nasync def look():\n    game.sound('low.ogg')\n    await game.video('film.ogv')",
        );
        let whole = std::fs::read(game.game().join(file)).unwrap();
        for broken in [&whole[..100], b"not what it claims to be", b""] {
            game.write(file, broken).play("look gate").fails(&[&format!("{file}: {cause}")]);
        }
        std::fs::remove_file(game.game().join(file)).unwrap();
        game.play("look gate").fails(&[file.trim_end_matches(".gltf")]);
    }
    run(&mut footlight(["test", "no-such-folder"])).fails(&["no-such-folder: this is no game"]);
}

#[test]
fn mistakes_in_handlers_are_reported_at_their_line() {
    for (line, message) in [
        ("Story.cuont = 1", "there is no variable `Story.cuont`; did you mean `Story.count`?"),
        ("Story.count = 'one'", "`Story.count` is declared as int"),
        ("Story.count = True", "`Story.count` is declared as int"),
        ("player.say('Hi.')", "`say` is never awaited"),
        ("helper()", "`helper` is never awaited"),
        ("await player.say(3)", "an argument is of the wrong type"),
        ("await player.walk('gaet')", "did you mean `gate`?"),
        ("await actor('cat').say('Mew.')", "there is no actor `cat`"),
        ("await game.go('street', mark='nowhere')", "there is no mark `nowhere`"),
        ("await game.wait(float('nan'))", "finite numbers"),
        ("await __import__('asyncio').sleep(0)", "only Footlight's steps can be awaited"),
        ("game.inventory.remove('oil')", "does not have `oil`"),
        ("game.sound('/etc/passwd')", "leaves the game folder"),
        ("raise SystemExit(3)", "SystemExit"),
        ("while True: await game.wait(0)", "10000 steps"),
        ("while True: pass", "too long without an `await`"),
    ] {
        let script = format!(
            "class Story(Variables):\n    count: int = 0\nasync def helper(): pass\n@on.look()\nasync def look():\n    {line}"
        );
        Fixture::scripted(&script).play("look gate").fails(&["test.play:1: story.py:7: ", message]);
    }
}

#[test]
fn routines_conditions_and_tables_cannot_change_anything() {
    Fixture::scripted("@routine('dog')\nasync def roam():\n    scene.hide('crate')")
        .play("wait 1")
        .fails(&["story.py:4: a routine may read"]);
    Fixture::scripted("@routine('dog', when=first_time)\nasync def roam(): pass")
        .play("wait 1")
        .fails(&["condition may only read"]);
    let game = Fixture::of("lock");
    game.edit("scenes/yard/script.py", "scene.shot(\"lock\")", "data('lock')['combination'] = []")
        .play("use gate")
        .fails(&["script.py:8: TypeError"]);
}

#[test]
fn a_machine_with_no_graphics_adapter_is_told_so() {
    let game = Fixture::of("lock");
    let without = |lines| {
        run(game
            .command(lines)
            .env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", "/none")
            .env("VK_DRIVER_FILES", "/none"))
    };
    without("use gate").passes();
    without("screenshot a.png").fails(&["no graphics adapter was found"]);
}

#[test]
fn a_machine_with_no_display_is_told_so() {
    run(footlight([Fixture::of("lock").game()])
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY"))
    .fails(&["no window could be opened"]);
}

#[test]
fn wrong_usage_has_status_2_and_playtests_name_their_line() {
    assert_eq!(
        run(&mut footlight(["inspect", "boundary", "a.obj", "--radius", "wide"])).status,
        Some(2)
    );
    let lines = "clik 1 2; click 1; key F13; expect said \"open; screenshot";
    Fixture::of("lock").play(lines).fails(&[
        ":1: there is no command `clik`; did you mean `click`?",
        ":2: this is written `click X Y`",
        ":3: there is no key",
        ":4: a quote",
        ":5: ",
    ]);
    Fixture::of("lock").play("state ../a.json").fails(&["leaves the output folder"]);
}

#[test]
fn text_files_may_have_a_byte_order_mark_crlf_and_backslashes() {
    let game = Fixture::of("tour");
    game.edit("scenes/street/scene.toml", "\"../../high.ogg\"", r"'..\..\high.ogg'");
    for file in ["game.toml", "cast.toml", SCENE, "story.py", "playtests/day_and_night.play"] {
        game.write(file, format!("\u{feff}{}", game.read(file).replace('\n', "\r\n")));
    }
    run(footlight(["test"]).arg(game.game())).passes();
}

/// The pointer of every number in a JSON value.
fn numbers(json: &serde_json::Value, at: String) -> Vec<String> {
    match json {
        serde_json::Value::Array(list) => list
            .iter()
            .enumerate()
            .flat_map(|(index, item)| numbers(item, format!("{at}/{index}")))
            .collect(),
        serde_json::Value::Object(map) => {
            map.iter().flat_map(|(key, item)| numbers(item, format!("{at}/{key}"))).collect()
        }
        _ => Vec::from_iter(json.is_number().then_some(at)),
    }
}

#[test]
fn no_wrong_number_in_a_model_causes_a_panic() {
    let game = Fixture::of("lock");
    let model = read_json(&game.game().join("figure.gltf"));
    for pointer in numbers(&model, String::new())
        .iter()
        .filter(|pointer| !pointer.contains("/min/") && !pointer.contains("/max/"))
    {
        for wrong in [json!(0), json!(5121), json!(4_000_000_000u32)] {
            let mut changed = model.clone();
            *changed.pointer_mut(pointer).unwrap() = wrong;
            let outcome = run(footlight(["inspect", "model"])
                .arg(game.write("figure.gltf", changed.to_string()).game().join("figure.gltf")));
            assert!(matches!(outcome.status, Some(0 | 1)), "{pointer}: {}", outcome.stderr);
        }
    }
}

#[test]
fn a_table_of_routes_is_read_by_its_heading_and_no_cell_is_guessed() {
    let game = Fixture::of("lock");
    let routes = |table: &str| {
        game.write("routes.tsv", table);
        run(footlight(["inspect", "boundary", "scenes/yard/set.gltf", "--routes", "routes.tsv"])
            .current_dir(game.game()))
    };
    assert_eq!(
        routes("goal_x\tstart_x\tgoal_z\tstart_z\r\"-1\"\t-4\t2\t2").json_lines()[0]["length"],
        3.0
    );
    assert_eq!(routes("-4\t2\t40\t2").json_lines()[0]["length"], json!(null));
    routes("\t-4\t2\t-1\t2").fails(&["routes.tsv:1: a row needs four numbers"]);
}
