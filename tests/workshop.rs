//! New games and scenes, scenes in many files, and live editing in the real window.

use std::path::Path;
use std::process::Command;

use crate::kit::{Fixture, footlight, run, said};
use crate::window::{Desktop, eventually};

fn check(game: &Fixture) -> String {
    run(footlight(["check", "--strict"]).arg(game.game())).stdout
}

fn new_scene(game: &Fixture, name: &str) -> crate::kit::Outcome {
    run(footlight(["new", "scene"]).arg(game.game()).arg(name))
}

#[test]
fn a_new_game_plays_checks_and_has_types() {
    let game = Fixture::starter();
    run(footlight(["test", "--thorough"]).arg(game.game())).passes();
    new_scene(&game, "cellar").passes();
    assert_eq!(check(&game), "no problems\n");
    assert_eq!(
        said(&game.state_after("click 400 740; use door with key")),
        ["A key!", "It opens."]
    );
    run(footlight(["new", "game"]).arg(game.game())).fails(&["there is something here already"]);
    new_scene(&game, "Cellar").fails(&["a scene of this name already"]);
    assert_eq!(new_scene(&game, "../up").status, Some(2));

    let python = std::env::var_os("TOOLS_PYTHON").expect("`make test` sets TOOLS_PYTHON");
    let types = || {
        run(Command::new(&python)
            .args(["-m", "mypy", "--strict", "--cache-dir", "../cache", "."])
            .current_dir(game.game()))
    };
    types().passes();
    game.edit("scenes/room/script.py", "player.play", "player.plya");
    assert!(types().stdout.contains("\"Actor\" has no attribute \"plya\""));
}

const NOMENCLATURE: &str = r#"
[nomenclature]
"{scene}.layout.toml" = ["actors", "hotspots"]
"art.toml" = ["shots"]
"sound.toml" = ["music", "ambience"]
"set.glb" = []
"set.blockout.glb" = []
"extras.gltf" = []
"#;

#[test]
fn a_nomenclature_makes_scenes_and_check_holds_them_to_it() {
    let game = Fixture::starter();
    game.write("game.toml", game.read("game.toml") + NOMENCLATURE);
    new_scene(&game, "yard").passes();
    assert!(
        game.read("scenes/yard/yard.layout.toml").contains("[hotspots]")
            && game.read("scenes/yard/art.toml").contains("[shots.main]")
    );
    let found = check(&game);
    assert!(
        found.contains("scenes/room/art.toml: this file is missing")
            && found.contains("scenes/room/scene.toml: this file is stray"),
        "{found}"
    );
    assert!(!found.contains("scenes/yard/"), "{found}");
    new_scene(&game, "room").passes();
    assert!(!check(&game).contains("missing"));

    game.write("scenes/room/yard.layout.toml", "").write(
        "scenes/yard/art.toml",
        "music = ''\n".to_owned() + &game.read("scenes/yard/art.toml"),
    );
    let found = check(&game);
    assert!(
        found.contains("room/yard.layout.toml: this file is misplaced; move it to scenes/yard/"),
        "{found}"
    );
    assert!(
        found.contains("yard/art.toml:1: `music` is misplaced; move it to scenes/yard/sound.toml"),
        "{found}"
    );
}

#[test]
fn a_set_in_several_files_is_one_and_a_clash_names_both() {
    let game = Fixture::scripted("");
    let extra = |mark: &str| {
        format!(
            r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"name":"{mark}","translation":[0,0,1]}}]}}"#
        )
    };
    game.write("scenes/yard/more.toml", "set = ['set.gltf', 'marks.gltf']")
        .write("scenes/yard/marks.gltf", extra("well"));
    game.play("walk well; expect at ann well").passes();
    game.write("scenes/yard/marks.gltf", extra("gate"))
        .play("wait 0")
        .fails(&["marks.gltf: the mark `gate` is also in scenes/yard/set.gltf"]);
}

#[test]
fn f4_swaps_the_art_for_the_blockout_and_keeps_the_story() {
    let game =
        Fixture::scripted("@on.look('gate')\nasync def look():\n    game.inventory.add('oil')");
    game.write(
        "scenes/yard/set.blockout.gltf",
        game.read("scenes/yard/set.gltf").replace("\"tower\"", "\"folly\""),
    );
    image::RgbImage::from_pixel(640, 360, [0, 200, 0].into())
        .save(game.game().join("scenes/yard/back.png"))
        .unwrap();
    image::RgbImage::from_pixel(640, 360, [0, 0, 200].into())
        .save(game.game().join("scenes/yard/back.blockout.png"))
        .unwrap();
    game.edit("scenes/yard/scene.toml", "[shots.main]", "[shots.main]\nbackground = 'back.png'");
    game.play("look gate; key F4; screenshot a.png; walk folly; expect has oil; key F4; screenshot b.png; walk tower")
        .passes();
    assert_eq!(
        ["a.png", "b.png"].map(|file| game.picture(file).get_pixel(5, 5).0),
        [[0, 0, 200], [0, 200, 0]]
    );
    game.play("walk folly").fails(&["no mark, actor or hotspot `folly`"]);
    let outcome =
        game.write("scenes/yard/set.blockout.gltf", "{").play("key F4; walk tower").passes();
    assert!(
        outcome.stderr.contains("warning: scenes/yard/set.blockout.gltf: in the blockout"),
        "{}",
        outcome.stderr
    );
}

fn paint(file: &Path, color: [u8; 3]) {
    image::RgbImage::from_pixel(640, 360, color.into()).save(file).unwrap();
}

#[test]
fn saved_files_show_in_the_running_game_and_a_broken_one_does_not_stop_it() {
    let script = |step: &str| {
        format!(
            "import helper\nclass Story(Variables):\n    n: int = 0\n@on.look()\nasync def look():\n    Story.n += helper.STEP * {step}"
        )
    };
    let game = Fixture::scripted(&script("1"));
    let background = game.game().join("scenes/yard/back.png");
    paint(&background, [230, 0, 0]);
    game.write("helper.py", "STEP = 1").edit(
        "scenes/yard/scene.toml",
        "[shots.main]",
        "[shots.main]\nbackground = 'back.png'",
    );
    let mut desktop = Desktop::new(&game);
    desktop.launch(&game, &mut footlight(["play", "--dev"]));
    let looks_give = |sum: i64| {
        desktop.xdotool("mousemove --window WINDOW 300 200 click 3");
        desktop.save_until("the sum", |save| save["story"]["variables"]["Story.n"] == sum);
    };
    let logs = |text: &str| eventually(text, || desktop.log().contains(text).then_some(()));
    looks_give(1);
    game.write("helper.py", "STEP = 10");
    logs("reloaded helper.py");
    looks_give(11);

    let notice = || desktop.look().get_pixel(640, 22).0[0] < 100;
    game.script(&script("nothing(")).write("helper.py", "STEP = 100");
    logs("error: story.py:7: SyntaxError");
    eventually("the error on screen", || notice().then_some(()));
    looks_give(21);
    game.script(&script("2"));
    logs("reloaded helper.py, story.py");
    looks_give(221);
    eventually("the error gone", || (!notice()).then_some(()));

    std::fs::write(&background, &std::fs::read(&background).unwrap()[..200]).unwrap();
    logs("error: scenes/yard/back.png");
    assert_eq!(desktop.look().get_pixel(5, 700).0, [230, 0, 0]);
    paint(&background, [0, 0, 230]);
    eventually("the new picture", || {
        (desktop.look().get_pixel(5, 700).0 == [0, 0, 230]).then_some(())
    });
}

#[test]
fn a_drag_on_a_painting_is_written_back_with_the_comments_kept() {
    let (game, file) = (Fixture::of("works"), "scenes/garden/scene.toml");
    game.edit("game.toml", "Floors that cross", "Chapters");
    let mut desktop = Desktop::new(&game);
    desktop.launch(&game, &mut footlight(["play", "--dev", "--scene", "garden"]));
    desktop.xdotool("windowsize --sync WINDOW 1280 720 key F12");
    let drag = |[x, y]: [u32; 2], [to_x, to_y]: [u32; 2]| {
        desktop.xdotool(&format!(
            "mousemove --window WINDOW {x} {y} sleep 0.3 mousedown 1 sleep 0.3 mousemove --window WINDOW {to_x} {to_y} sleep 0.3 mouseup 1"
        ));
    };
    // The mark `start` has a green handle once the tab is open.
    eventually("the tab", || {
        desktop.xdotool("mousemove --window WINDOW 335 62 sleep 0.2 click 1");
        desktop
            .look()
            .get_pixel_checked(200, 600)
            .filter(|pixel| pixel.0 == [110, 255, 130])
            .map(drop)
    });
    for (from, to, written) in [
        ([200, 600], [240, 640], "start = [120, 320]\n"),
        ([580, 540], [580, 520], "at = [290, 50], baseline = 260 }"),
        ([640, 260], [640, 240], "{ horizon = 120, foot = 300, height = 150 }  # by the pillar"),
        ([960, 300], [960, 320], "height = 140 }  # by the pillar"),
    ] {
        let reloads = desktop.log().matches("reloaded").count();
        drag(from, to);
        eventually(written, || game.read(file).contains(written).then_some(()));
        eventually("a reload", || {
            (desktop.log().matches("reloaded").count() > reloads).then_some(())
        });
    }
}
