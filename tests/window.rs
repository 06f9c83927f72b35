//! The real window, under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;
use serde_json::Value as Json;

use crate::kit::{Fixture, footlight, read_json, run};

/// Killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// The limit is only there to end a test that has failed.
#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "never saw {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

struct Desktop {
    game: Process,
    _others: [Process; 2],
    display: String,
    window: String,
    saves: PathBuf,
    log: PathBuf,
}

impl Desktop {
    fn play(fixture: &Fixture, scale: &str) -> Self {
        let xvfb = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1600x1000x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut xvfb = Process(xvfb.expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        std::fs::create_dir_all(fixture.out("")).unwrap();
        let mut manager = Command::new("openbox");
        manager
            .arg("--startup")
            .arg(format!("touch {}", fixture.out("managed").display()))
            .env("DISPLAY", &display)
            .stderr(Stdio::null());
        let manager = Process(manager.spawn().expect("Openbox is installed"));
        eventually("the window manager", || fixture.out("managed").exists().then_some(()));

        let log = fixture.out("log");
        let mut command = footlight(["play", "--record"]);
        command.arg(fixture.out("played.play")).arg(fixture.game()).stderr(std::fs::File::create(&log).unwrap());
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", scale);
        command.env("XDG_DATA_HOME", fixture.out("no/such/folder")).env("ALSA_CONFIG_PATH", "/dev/null");
        let (game, saves) = (Process(command.spawn().unwrap()), fixture.out("no/such/folder/footlight/tour/saves"));
        let mut desktop = Self { game, _others: [manager, xvfb], display, window: String::new(), saves, log };
        desktop.window = eventually("the window", || {
            Some(desktop.xdotool("search --onlyvisible --name Chapters")).filter(|id| !id.is_empty())
        });
        eventually("the scene", || desktop.look().pixels().any(|pixel| pixel[0] > 200 && pixel[2] < 80).then_some(()));
        desktop
    }

    fn xdotool(&self, words: &str) -> String {
        run(Command::new("xdotool")
            .args(words.replace("WINDOW", &self.window).split(' '))
            .env("DISPLAY", &self.display))
        .stdout
        .trim()
        .to_owned()
    }

    fn look(&self) -> RgbImage {
        let grab = [
            "-f",
            "x11grab",
            "-draw_mouse",
            "0",
            "-window_id",
            &self.window,
            "-i",
            &self.display,
            "-frames:v",
            "1",
            "-c:v",
            "png",
            "-f",
            "image2pipe",
            "-",
        ];
        let output = Command::new("ffmpeg").args(grab).output().unwrap();
        image::load_from_memory(&output.stdout).map_or(RgbImage::new(1, 1), |picture| picture.into_rgb8())
    }

    /// Quick-saves until the save holds what is wanted.
    #[track_caller]
    fn save_until(&self, what: &str, holds: impl Fn(&Json) -> bool) -> Json {
        let file = self.saves.join("quick.json");
        std::fs::remove_file(&file).ok();
        eventually(what, || {
            self.xdotool("key F5");
            file.exists().then(|| read_json(&file)).filter(&holds)
        })
    }

    fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}

/// Looks at something whose handler raises, and gives the story that the game goes on with.
pub fn save_after_error(fixture: &Fixture, [x, y]: [u32; 2]) -> Json {
    let desktop = Desktop::play(fixture, "1");
    let scale = desktop.look().width() / 640;
    desktop.xdotool(&format!("mousemove --window WINDOW {} {} click 3", x * scale, y * scale));
    eventually("the error", || desktop.log().contains("error: story.py").then_some(()));
    desktop.save_until("a save", |_| true)["story"].clone()
}

fn mark(save: &Json) -> &Json {
    &save["story"]["actors"]["ann"]["place"]["mark"]
}

#[test]
fn a_player_clicks_resizes_saves_and_quits_and_the_recording_replays() {
    let fixture = Fixture::scripted(
        "
class Story(Variables):
    die: int = 0
@on.use('gate')
async def gate():
    Story.die = game.random(10**9)
    await game.video('film.ogv')
@on.use('chest')
async def chest():
    await game.go('yard', mark='tower')",
    );
    // At this scale the window would be larger than the screen, so it is cut down to fit.
    let mut desktop = Desktop::play(&fixture, "2");
    assert_eq!(desktop.look().dimensions(), (1360, 765));
    let planes =
        |picture: RgbImage| picture.pixels().filter(|pixel| pixel[0] < 60 && pixel[1] > 220 && pixel[2] > 220).count();
    assert_eq!(planes(desktop.look()), 0);
    desktop.xdotool("key F1");
    eventually("F1's planes", || (planes(desktop.look()) > 1000).then_some(()));

    // A square window has bars above and below. The gate's hotspot ends at (170, 130).
    desktop.xdotool("windowsize --sync WINDOW 640 640");
    let is_boxed = |picture: RgbImage| {
        picture.dimensions() == (640, 640)
            && picture.get_pixel(320, 139).0 == [0; 3]
            && picture.get_pixel(320, 140).0 != [0; 3]
    };
    eventually("the letterbox", || is_boxed(desktop.look()).then_some(()));
    desktop.xdotool("mousemove --window WINDOW 170 270 click 1");
    let save = desktop.save_until("her at the gate, after the film", |save| {
        mark(save) == "gate" && save["story"]["variables"].is_object()
    });
    assert!(save["thumbnail"].as_str().unwrap().len() > 1000 && save["saved_at"].is_string());
    let is_her = |(x, y, pixel): (u32, u32, &image::Rgb<u8>)| {
        (150..190).contains(&x) && (230..280).contains(&y) && pixel[0] > pixel[2].saturating_add(60) && pixel[1] < 80
    };
    eventually("her drawn there", || desktop.look().enumerate_pixels().any(is_her).then_some(()));

    desktop.xdotool("key F11");
    eventually("full screen", || (desktop.look().dimensions() == (1600, 1000)).then_some(()));
    desktop.xdotool("mousemove 1312 525 click --repeat 2 --delay 20 1");
    desktop.save_until("her at the tower", |save| mark(save) == "tower");
    assert!(desktop.saves.join("auto-1.json").exists());
    let last = desktop.save_until("the last save", |_| true);
    desktop.xdotool("key Escape mousemove 800 600 click 1");
    assert!(eventually("it quit", || desktop.game.0.try_wait().unwrap()).success());
    assert!(desktop.log().lines().count() == 1 && desktop.log().contains("without sound"), "{}", desktop.log());

    let recording = std::fs::read_to_string(fixture.out("played.play")).unwrap();
    assert!(recording.contains("click 170.5 130.5") && recording.contains("end-film"), "{recording}");
    fixture.play(&format!("{recording}save replayed &")).passes();
    assert_eq!(read_json(&fixture.out("saves/replayed.json"))["story"], last["story"]);
}
