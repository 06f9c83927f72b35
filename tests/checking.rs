//! `footlight check`.

use std::path::Path;

use serde_json::Value as Json;

use crate::kit::{Fixture, footlight, project, run, shared};

/// Each problem as `severity file:line message`.
fn problems(game: &Path) -> Vec<String> {
    let outcome = run(footlight(["check", "--json"]).arg(game));
    let report: Json = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    assert_eq!(outcome.status, Some((report["errors"] != 0).into()));
    let text = |value: &Json| value.as_str().map_or(value.to_string(), str::to_owned);
    let describe = |problem: &Json| {
        format!(
            "{} {}:{} {}",
            text(&problem["severity"]),
            text(&problem["file"]),
            problem["line"],
            text(&problem["message"])
        )
    };
    report["problems"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
pub fn finds_exactly(game: &Fixture, wanted: &[(&str, &str)]) {
    let found = problems(&game.game());
    for (place, words) in wanted {
        assert!(
            found.iter().any(|problem| problem.contains(place) && problem.contains(words)),
            "no {place} {words} in {found:#?}"
        );
    }
    assert_eq!(found.len(), wanted.len(), "{found:#?}");
}

#[test]
fn the_sample_and_the_courtyard_have_no_problems() {
    assert_eq!(problems(&project("game_data")), [""; 0]);
    assert_eq!(problems(&shared!("games/courtyard")), [""; 0]);
}

#[test]
fn every_slip_in_a_script_is_found_in_one_run() {
    let game = Fixture::scripted("class Story(Variables):\n    n: int = 0");
    std::fs::remove_dir_all(game.game().join("voice")).unwrap();
    let slips = [
        ("await player.walk('gaet')", "no mark, actor or hotspot `gaet`; did you mean `gate`?"),
        ("await actor('ann').play('dance')", "no clip `dance`"),
        ("await actor('anne').say('Hi.')", "no actor `anne`"),
        ("game.inventory.add('oyl')", "no item `oyl`"),
        ("print('lump' in game.inventory)", "no item `lump`"),
        ("scene.shot('low')", "no shot `low`"),
        ("scene.hide('brige')", "no prop `brige`"),
        ("scene('street').show('bridges')", "in the scene `street` there is no prop"),
        ("game.sound('Low.ogg')", "the case of `Low.ogg` differs"),
        ("await game.video('gone.ogv')", "no file `gone.ogv`"),
        ("await game.cutscene('INTRO')", "no cutscene `INTRO`"),
        ("Story.m = 1", "no variable `Story.m`"),
        ("player.say('Hi.')", "`say` is never awaited"),
        ("answer = game.choose('A', 'B')", "`choose` is never awaited"),
        ("helper()", "`helper` is never awaited"),
        ("global count", "`count` is kept in Python"),
        ("seen.append(1)", "`seen` is kept in Python"),
        ("print(time.time())", "use `game.wait`"),
        ("print(pick([1]))", "use `game.random`"),
        ("game.start_timer('alarm', 5)", "nothing happens when this timer runs out"),
        ("await game.go('street', mark='nowhere')", "no mark `nowhere`"),
    ];
    let head = "import time\nfrom random import choice as pick\nfrom footlight import *\nfrom story import Story\nseen = []\nTABLE = {}\nTABLE['a'] = 1\n\
        async def helper():\n    own = []\n    own.append(1)\n    step = player.say('A.')\n    await game.together(step, player.walk('gate'))\n@on.look('gate')\nasync def look():\n";
    game.write(
        "scenes/yard/script.py",
        head.to_owned() + &slips.map(|(line, _)| format!("    {line}\n")).concat(),
    );
    let places: Vec<_> =
        (0..slips.len()).map(|index| format!("scenes/yard/script.py:{} ", index + 15)).collect();
    finds_exactly(
        &game,
        &places
            .iter()
            .zip(slips)
            .map(|(place, (_, words))| (place.as_str(), words))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn broken_files_do_not_hide_each_other_or_the_scripts() {
    let game = Fixture::scripted(
        "@on.look('gate')\nasync def look():\n    await player.play('anything')\n    game.inventory.add('oyl')",
    );
    game.write("figure.gltf", "{")
        .write("scenes/street/scene.toml", "[shots")
        .write("Items.toml", "")
        .write("playtests/a.play", "clik");
    game.edit("scenes/yard/scene.toml", "#ffff00", "#ff00ff").edit("game.toml", "title", "titel");
    let wanted = [
        ("figure.gltf", "not a valid glTF"),
        ("scenes/street/scene.toml:1 ", "not valid TOML"),
        ("game.toml:2 ", "no key `titel`"),
        ("Items.toml", "rename it to items.toml"),
        ("items.toml", "only case tells"),
        ("playtests/a.play:1 ", "no command `clik`"),
        ("scenes/yard/scene.toml", "has the colour #ffff00 at"),
        ("scenes/yard/scene.toml", "`crate` is painted in no shot"),
        ("story.py:5 ", "no item `oyl`"),
    ];
    finds_exactly(&game, &wanted);
}

#[test]
fn marks_cameras_and_boundaries_are_held_against_each_other() {
    let game = Fixture::scripted("");
    let mut set: Json = serde_json::from_str(&game.read("scenes/yard/set.gltf")).unwrap();
    for node in set["nodes"].as_array_mut().unwrap() {
        match node["name"].as_str().unwrap() {
            "gate" => node["translation"][0] = (-9).into(),
            "bridge.walk" => node["name"] = "bridge".into(),
            _ => {}
        }
    }
    set["cameras"][0]["perspective"]["aspectRatio"] = 1.333.into();
    image::RgbImage::new(640, 360).save(game.game().join("scenes/yard/back.png")).unwrap();
    game.write("scenes/yard/set.gltf", set.to_string()).edit(
        "scenes/yard/scene.toml",
        "[shots.main]",
        "[shots.main]\nbackground = 'back.png'",
    );
    let scene = "scenes/yard/scene.toml:";
    finds_exactly(
        &game,
        &[
            (scene, "`gate` is used, lies outside"),
            (scene, "`chest` is used, is cut off"),
            (scene, "1.33 times as wide"),
        ],
    );

    let game = Fixture::scripted("");
    game.write("scenes/yard/more.toml", "boundary = 'walk.obj'");
    for (faces, fault) in [
        ("l 1 2 3 4", "not closed at"),
        ("l 1 3 2 4 1", "crosses itself"),
        ("f 1 3 2 4", "crosses itself"),
    ] {
        finds_exactly(
            game.write(
                "scenes/yard/walk.obj",
                format!("v 0 0 0\nv 5 0 0\nv 5 0 5\nv 0 0 5\n{faces}"),
            ),
            &[("walk.obj", fault)],
        );
    }
}

#[test]
fn missing_translations_and_voices_are_warnings() {
    let game = Fixture::scripted(
        "@on.look('gate')\nasync def look():\n    await player.say('Hello.', id='HELLO')\n    await player.say('Bye.', id='BYE')",
    );
    run(footlight(["locale"]).arg(game.game()).arg("fr")).passes();
    let filled = |entry: &str| {
        if entry.contains("\"Bye.\"")
            || entry.contains("\"menu\"")
            || entry.starts_with("msgid \"\"")
        {
            entry.to_owned()
        } else {
            entry.replace("msgstr \"\"", "msgstr \"x\"")
        }
    };
    game.write(
        "locale/fr.po",
        game.read("locale/fr.po").split("\n\n").map(filled).collect::<Vec<_>>().join("\n\n"),
    );
    finds_exactly(
        &game,
        &[
            ("warning story.py:5 ", "no translation in locale/fr.po"),
            ("warning story.py:5 ", "record voice/en/BYE.ogg"),
        ],
    );
    assert_eq!(run(footlight(["check", "--strict"]).arg(game.game())).status, Some(1));
}

#[test]
fn a_scene_that_is_kept_in_a_variable_has_its_names_checked() {
    let game = Fixture::scripted(
        "yard = scene('yard')\n@on.use('lever')\nasync def pull():\n    yard.hide('lever')\n    yard.hide('brigde')",
    );
    let said = run(footlight(["check"]).arg(game.game())).stdout;
    assert!(
        said.contains("story.py:6: in the scene `yard` there is no prop `brigde`")
            && !said.contains("story.py:5"),
        "{said}"
    );
}
