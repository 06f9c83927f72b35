//! What a crash leaves behind. `runtime/crash.rs` has the test of a panic.

use std::path::PathBuf;

use crate::kit::{Fixture, footlight, run};
use crate::window::{Desktop, eventually};

#[test]
fn a_fault_in_native_code_leaves_a_log_and_a_playtest_that_faults_again() {
    let fixture = Fixture::scripted(
        "
import ctypes
class Story(Variables):
    looks: int = 0
@on.look()
async def look():
    Story.looks += 1
    print('looked', Story.looks)
    if Story.looks == 2:
        ctypes.string_at(0)",
    );
    let mut desktop = Desktop::new(&fixture);
    desktop.launch(&fixture, footlight(["play"]).current_dir(fixture.out("")));
    desktop.xdotool("key Return sleep 0.2 key Tab l");
    desktop.save_until("the first look", |save| save["story"]["variables"]["Story.looks"] == 1);
    let beside_saves = fixture.out("no/such/folder/footlight/tour");
    let left = |kind: &str| -> Vec<PathBuf> {
        let files = std::fs::read_dir(&beside_saves).unwrap().map(|entry| entry.unwrap().path());
        files.filter(|file| file.extension().is_some_and(|own| own == kind)).collect()
    };
    assert!(left("log").is_empty() && left("play").is_empty());

    desktop.xdotool("key l");
    eventually("the crash", || desktop.log().contains("the game cannot go on").then_some(()));
    let (log, playtest) = (left("log").remove(0), left("play").remove(0));
    assert!(desktop.log().contains(playtest.to_str().unwrap()), "{}", desktop.log());
    let log = std::fs::read_to_string(log).unwrap();
    assert!(log.contains("(tour, version 1)") && log.contains("SIGSEGV"), "{log}");

    let replay =
        run(footlight(["test"]).arg(fixture.game()).arg(&playtest).current_dir(fixture.out("")));
    assert_eq!((replay.status, replay.stderr.as_str()), (None, "looked 1\nlooked 2\n"));
    fixture.edit("story.py", "ctypes.string_at(0)", "pass");
    run(footlight(["test"]).arg(fixture.game()).arg(&playtest)).passes();
}

#[test]
#[cfg(target_os = "linux")]
fn a_desktop_without_xkbcommon_is_told_what_to_install() {
    let fixture = Fixture::scripted("");
    let desktop = Desktop::new(&fixture);
    fixture.write("libxkbcommon-x11.so.0", "").write("libxkbcommon-x11.so", "");
    let mut command = footlight(["play"]);
    command
        .arg(fixture.game())
        .env("LD_LIBRARY_PATH", fixture.game())
        .env("XDG_DATA_HOME", fixture.out(""));
    run(command.env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY"))
        .fails(&["libxkbcommon-x11; install"]);
}
