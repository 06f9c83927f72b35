//! The index never changes what a game is, and the files' types give carets and schemas.

use crate::kit::{Fixture, footlight, read_json, run};

fn marks(game: &Fixture) -> String {
    let mut command = footlight(["inspect", "scene"]);
    run(command.arg(game.game()).arg("yard").env("XDG_CACHE_HOME", game.out("cache")))
        .passes()
        .stdout
}

#[test]
fn a_change_that_keeps_a_files_size_and_time_is_noticed() {
    let game = Fixture::of("tour");
    let set = game.game().join("scenes/yard/set.gltf");
    // Until a file has settled, it is hashed at every opening.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let (before, time) = (marks(&game), set.metadata().unwrap().modified().unwrap());
    assert_eq!(marks(&game), before);

    game.edit("scenes/yard/set.gltf", "\"tower\"", "\"towel\"");
    std::fs::File::options().write(true).open(&set).unwrap().set_modified(time).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2100));
    assert!(before.contains("tower") && marks(&game).contains("towel"));
}

#[test]
fn a_damaged_index_is_made_again() {
    let game = Fixture::of("tour");
    let before = marks(&game);
    let index = std::fs::read_dir(game.out("cache/footlight/indexes"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut bytes = std::fs::read(&index).unwrap();
    let name = bytes.windows(5).rposition(|window| window == b"tower").unwrap();
    bytes[name] = b'p';
    for damaged in [&bytes[..], &bytes[..bytes.len() / 2], b""] {
        std::fs::write(&index, damaged).unwrap();
        assert_eq!(marks(&game), before);
    }
}

#[test]
fn an_edited_script_is_not_taken_from_the_index() {
    let game = Fixture::scripted("@on.use('lever')\nasync def pull():\n    game.end('one')");
    game.play("use lever; expect ending one").passes();
    game.edit("story.py", "one", "two").play("use lever; expect ending two").passes();
}

#[test]
fn each_wrong_value_of_a_file_is_shown_with_a_caret() {
    let game = Fixture::of("tour");
    game.edit("scenes/yard/scene.toml", "walk = false", "walk = 'nö', exti = true");
    let line = "    lever = { color = \"#00ff00\", walk = 'nö', exti = true }";
    game.play("wait 0").fails(&[
        &format!("`walk` must be true or false\n{line}\n{}^^^^\n", " ".repeat(40)),
        &format!("did you mean `exit`?\n{line}\n{}^^^^\n", " ".repeat(46)),
    ]);
}

#[test]
fn a_new_game_has_schemas_that_take_good_files_and_refuse_bad_ones() {
    let game = Fixture::starter();
    assert_eq!(
        read_json(&game.game().join(".schemas/cast.json"))["additionalProperties"]["properties"]["speed"]
            ["maximum"],
        100.0
    );
    let validate = |folder: std::path::PathBuf| {
        let python = std::env::var_os("TOOLS_PYTHON").expect("run this with `make test`");
        let script = crate::kit::project("tests/validate_schemas.py");
        run(std::process::Command::new(python).arg("-B").arg(script).arg(game.game()).arg(folder))
    };
    for folder in ["game_data", "tests/games/cuts", "tests/games/lock", "tests/games/tour"] {
        validate(crate::kit::project(folder)).passes();
    }
    validate(game.game()).passes();
    game.edit("scenes/room/scene.toml", "name = \"Door\"", "walk = 3");
    validate(game.game()).fails(&["scene.toml", "3 is not of type 'boolean'"]);
}
