//! The Blender add-on. Blender is large, so these run only with `make test-blender`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::kit::{Fixture, Outcome, footlight, project, read_json, run, shared};

fn blender(script: &str, arguments: &[&std::ffi::OsStr]) -> Outcome {
    let python =
        std::env::var_os("BLENDER_PYTHON").expect("`make test-blender` sets BLENDER_PYTHON");
    run(Command::new(python).arg("-B").arg(project(script)).args(arguments))
}

#[test]
#[ignore = "needs Blender: `make test-blender`"]
fn a_blend_becomes_a_scene_that_lines_up_and_hand_edits_are_kept() {
    let game = Fixture::starter();
    let (blend, folder) = (game.out("yard.blend"), game.game().join("scenes/yard"));
    std::fs::create_dir_all(game.out("")).unwrap();
    blender("tests/blender/build_blend.py", &[game.out("").as_os_str()]).passes();
    let export = |flags: &str| {
        let flags = flags.split(' ').map(std::ffi::OsStr::new);
        blender(
            "scripts/blender/export.py",
            &[blend.as_os_str(), folder.as_os_str()].into_iter().chain(flags).collect::<Vec<_>>(),
        )
        .passes()
    };
    let said = export("--draft").stderr;
    assert!(said.contains("[2/39] main: hotspots") && !said.contains("note:"), "{said}");
    // The starter's room is painted for its own size.
    std::fs::remove_dir_all(game.game().join("scenes/room")).unwrap();
    game.edit("game.toml", "[1920, 1080]", "[640, 360]").edit("game.toml", "\"room\"", "\"yard\"");
    game.write(
        "scenes/yard/script.py",
        "from footlight import *\n@on.use('box')\nasync def take():\n    scene.hide('box')",
    );
    assert_eq!(run(footlight(["check", "--strict"]).arg(game.game())).stdout, "no problems\n");

    let found =
        run(footlight(["inspect", "scene"]).arg(game.game()).arg("yard")).json_lines().remove(0);
    let mut worst = 0.0f64;
    for (shot, marks) in read_json(&game.out("marks.json")).as_object().unwrap() {
        for (mark, pixel) in marks.as_object().unwrap() {
            let gap = |axis: usize| {
                found["shots"][shot]["marks"][mark][axis].as_f64().unwrap()
                    - pixel[axis].as_f64().unwrap()
            };
            worst = worst.max(gap(0).hypot(gap(1)));
        }
    }
    eprintln!("marks land within {worst:.4} px of Blender's");
    assert!(worst < 1.0 && found["triangles"].as_u64().unwrap() <= 600, "{worst}: {found}");

    let state = game.state_after(
        "ui off; screenshot with.png; click 200 182; walk right; screenshot without.png",
    );
    assert!(
        crate::kit::vector(&state["actors"]["hero"]["facing"]).abs_diff_eq(glam::Vec3::X, 1e-3)
    );
    let is_red = |file: &str| game.picture(file).get_pixel(200, 182).0[1] < 130;
    assert!(is_red("with.png") && !is_red("without.png"));

    let edited = game.read("scenes/yard/export.toml").replace("Way out", "Lane");
    game.write("scenes/yard/main.hotspots.png", "touched up")
        .write("scenes/yard/scene.toml", "hotspots.box.name = 'Crate'");
    assert!(
        export("--only hotspots --shot main").passes().status == Some(0)
            && game.read("scenes/yard/main.hotspots.png") == "touched up"
    );
    assert!(
        !game.read("scenes/yard/export.toml").contains("\"Box\"")
            && game.read("scenes/yard/export.toml").contains("main.box.underlay.png")
    );
    game.write("scenes/yard/export.toml", &edited).write("scenes/yard/scene.toml", "");
    assert!(export("--only set").stderr.contains("export.toml was edited by hand"));
    assert_eq!(game.read("scenes/yard/export.toml"), edited);

    blender("tests/blender/press_button.py", &[blend.as_os_str(), game.out("pressed").as_os_str()])
        .passes();
    assert!(
        std::fs::read_to_string(game.out("pressed/export.toml"))
            .unwrap()
            .contains("Tagged in the panel")
    );
}

#[test]
#[ignore = "needs Blender: `make test-blender`"]
fn the_add_ons_own_tests_pass() {
    blender("tests/blender/run_tests.py", &[]).passes();
}

/// Sets the engine's actors beside Cycles', at the two qualities that should match it.
fn compare_light(room: &std::path::Path) {
    let script = shared!("games/compare_light.py");
    let work = tempfile::TempDir::new().unwrap();
    for quality in ["medium", "high"] {
        let engine = work.path().join(quality);
        let wrapper = format!(
            "#!/bin/sh\nexec '{}' \"$@\" --quality {quality}",
            env!("CARGO_BIN_EXE_footlight")
        );
        std::fs::write(&engine, wrapper).unwrap();
        std::fs::set_permissions(&engine, std::fs::Permissions::from_mode(0o755)).unwrap();
        let python =
            std::env::var_os("BLENDER_PYTHON").expect("`make test-blender` sets BLENDER_PYTHON");
        let mut command = Command::new(&python);
        command.arg("-B").arg(&script).arg(engine).arg(&python).arg(room).arg(work.path());
        eprintln!("{quality}:\n{}", run(command.current_dir(project(""))).passes().stdout);
    }
}

#[test]
#[ignore = "needs Blender: `make test-blender`"]
fn actors_in_the_parlour_look_as_cycles_draws_them() {
    compare_light(&shared!("games/parlour"));
}

#[test]
#[ignore = "needs Blender: `make test-blender`"]
fn actors_on_the_porch_look_as_cycles_draws_them() {
    let room = tempfile::TempDir::new().unwrap();
    let _ = shared!("games/courtyard");
    blender("tests/blender/build_room.py", &[room.path().as_os_str()]).passes();
    compare_light(room.path());
}
