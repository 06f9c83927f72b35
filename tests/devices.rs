//! Adapters and keyboards that are not the usual ones.

use image::imageops::{FilterType, resize};

use crate::kit::{Fixture, footlight, mean_difference, run};
use crate::window::{Desktop, eventually};

#[test]
fn an_old_opengl_driver_draws() {
    let fixture = Fixture::scripted("");
    fixture.play("screenshot vulkan.png").passes();
    let mut command = fixture.command("screenshot gl.png");
    command
        .env("WGPU_BACKEND", "gl")
        .env("MESA_GL_VERSION_OVERRIDE", "3.3")
        .env("MESA_GLSL_VERSION_OVERRIDE", "330");
    run(&mut command).passes();
    assert!(mean_difference(&fixture.picture("vulkan.png"), &fixture.picture("gl.png")) < 0.02);
}

/// The sample's pictures, its film, the canvas and a close-up's actors all pass these limits.
#[test]
fn what_passes_the_adapters_limit_is_scaled() {
    let fixture = Fixture::sample();
    let lines = "screenshot start.png; use can; screenshot moved.png; talk ferryman; choose ask_sailing; choose ask_matches; \
        choose goodbye; use lamp with oil; use lamp with matches &; wait 3.5 &; screenshot film.png";
    let names = ["start.png", "moved.png", "film.png"];
    fixture.play(lines).passes();
    let whole = names.map(|name| resize(&fixture.picture(name), 1280, 720, FilterType::Triangle));
    run(fixture.command(lines).args(["--largest-texture", "1280"])).passes();
    for (name, whole) in names.iter().zip(whole) {
        let scaled = fixture.picture(name);
        assert!(mean_difference(&whole, &scaled) < 2.5, "{name}");
        // A shadow or an actor that is missing or misplaced would show in some small part.
        let [whole, scaled] =
            [whole, scaled].map(|picture| resize(&picture, 64, 36, FilterType::Triangle));
        assert!(whole.iter().zip(scaled.iter()).all(|(a, b)| a.abs_diff(*b) <= 6), "{name}");
    }
}

#[test]
fn keys_follow_the_layout_and_a_minimised_window_comes_back() {
    let fixture = Fixture::scripted("");
    let (mut desktop, recording) = (Desktop::new(&fixture), fixture.out("played.play"));
    let mut layout = std::process::Command::new("setxkbmap");
    run(layout.args(["us", "-option", "caps:swapescape", "-display", &desktop.display])).passes();
    desktop.launch(&fixture, footlight(["play", "--scene", "yard", "--record"]).arg(&recording));
    // That is the keypad's arrow, with Num Lock off.
    desktop.xdotool("key 80");
    eventually("the arrow", || {
        std::fs::read_to_string(&recording).ok().filter(|text| text.contains("steer 0 0.7"))
    });

    // The floor is pale there, and the menu dark.
    let corner = || desktop.look().rows().next_back().and_then(|mut row| Some(row.next()?[0]));
    eventually("the floor", || corner().filter(|level| *level > 150));
    desktop.xdotool("windowminimize --sync WINDOW sleep 0.5");
    eventually("the focus", || {
        let focus = desktop.xdotool("windowactivate WINDOW sleep 0.5 getwindowfocus");
        Some(()).filter(|()| focus == desktop.window)
    });
    desktop.xdotool("key Escape");
    eventually("the menu", || corner().filter(|level| (10..60).contains(level)));
}
