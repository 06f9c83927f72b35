//! Today's engine plays the games of each release, and what that release's engine stored, to the same stories.
//! `make add-release` writes the folders in `tests/releases`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::kit::{copy, footlight, project, read_json, run};

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = paths.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty(), "{} is empty", folder.display());
    folders
}

/// Gives the kinds of moment that the game's saves were made in.
fn play_game(game: &Path, stored: &Path) -> BTreeSet<String> {
    let out = TempDir::new().unwrap();
    let expected = read_json(&stored.join("expected.json"));
    if stored.join("saves").is_dir() {
        copy(&stored.join("saves"), &out.path().join("saves"));
    }
    let mut command = footlight([Path::new("test"), game, Path::new("--out"), out.path()]);
    let mut add_playtest = |name: &str, text: String| {
        let file = out.path().join(format!("{name}.play"));
        std::fs::write(&file, text).unwrap();
        command.arg(file);
    };
    let mut stories = Vec::new();
    let mut moments = BTreeSet::new();
    for (name, story) in expected["playtests"].as_object().unwrap() {
        let text = std::fs::read_to_string(game.join("playtests").join(name)).unwrap();
        add_playtest(name, format!("{text}\nstate {name}.json"));
        stories.push((format!("{name}.json"), story));
    }
    for (slot, case) in expected["saves"].as_object().unwrap() {
        let rest = serde_json::from_value::<Vec<String>>(case["then"].clone()).unwrap().join("\n");
        // It is saved and loaded once more, so that today's format is held to the same story.
        let again = format!("load {slot} &\nsave again &\nload again\nstate {slot}.again.json");
        add_playtest(
            slot,
            format!("load {slot}\nstate {slot}.json\n{rest}\nstate {slot}.end.json"),
        );
        add_playtest(&format!("{slot}.again"), again);
        stories.push((format!("{slot}.json"), &case["loaded"]));
        stories.push((format!("{slot}.again.json"), &case["loaded"]));
        stories.push((format!("{slot}.end.json"), &case["end"]));
        moments.insert(case["moment"].as_str().unwrap().to_owned());
    }
    assert_eq!(run(&mut command).passes().stderr, "", "{}", game.display());
    for (file, story) in stories {
        let state = read_json(&out.path().join(&file));
        for (key, value) in story.as_object().unwrap() {
            assert_eq!(&state[key], value, "`{key}` in {file} of {}", game.display());
        }
    }
    moments
}

#[test]
fn released_playtests_and_saves_lead_to_the_same_stories() {
    for release in folders_in(&project("tests/releases")) {
        let mut moments = BTreeSet::new();
        for game in folders_in(&release.join("games")) {
            moments
                .extend(play_game(&game, &release.join("stored").join(game.file_name().unwrap())));
        }
        for moment in ["walk", "line", "dialog", "choice", "cutscene", "film", "rest"] {
            assert!(
                moments.contains(moment),
                "{} has no save made during a {moment}",
                release.display()
            );
        }
    }
}

#[test]
fn released_games_still_pass_their_check() {
    for release in folders_in(&project("tests/releases")) {
        for game in ["sample", "starter"] {
            run(footlight(["check", "--strict"]).arg(release.join("games").join(game))).passes();
        }
    }
}

#[test]
fn what_a_released_window_stored_still_opens() {
    for release in folders_in(&project("tests/releases")) {
        let (game, stored) = (release.join("games/starter"), release.join("window"));
        let data = TempDir::new().unwrap();
        let home = data.path().join("footlight/starter");
        copy(&stored, &home);
        let test = |playtest: &Path| {
            run(&mut footlight([Path::new("test"), &game, playtest, Path::new("--out"), &home]))
        };
        test(&stored.join("game.play")).passes();

        // The options are read before the window fails to open, and a recording starts with those in force.
        let recording = data.path().join("options.play");
        let mut command = footlight([Path::new("play"), &game, Path::new("--record"), &recording]);
        command
            .env("XDG_DATA_HOME", data.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        run(&mut command).fails(&["no window"]);
        let lines = std::fs::read_to_string(&recording).unwrap()
            + "load quick\nload auto-1\nstate end.json";
        std::fs::write(&recording, lines).unwrap();
        test(&recording).passes();
        let options: Json = read_json(&home.join("end.json"))["interface"]["options"].take();
        for (name, value) in read_json(&stored.join("options.json")).as_object().unwrap() {
            assert_eq!(&options[name], value, "the option `{name}`");
        }
    }
}
