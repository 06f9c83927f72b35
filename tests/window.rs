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
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "never saw {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub struct Desktop {
    game: Option<Process>,
    _others: [Process; 2],
    pub display: String,
    pub window: String,
    saves: PathBuf,
    log: PathBuf,
}

impl Desktop {
    pub fn new(fixture: &Fixture) -> Self {
        let xvfb = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1600x1000x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut xvfb = Process(xvfb.expect("Xvfb is installed"));
        let display = format!(
            ":{}",
            BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        std::fs::create_dir_all(fixture.out("")).unwrap();
        let mut manager = Command::new("openbox");
        manager
            .arg("--startup")
            .arg(format!("touch {}", fixture.out("managed").display()))
            .env("DISPLAY", &display)
            .stderr(Stdio::null());
        let manager = Process(manager.spawn().expect("Openbox is installed"));
        eventually("the window manager", || fixture.out("managed").exists().then_some(()));
        let saves = fixture.out("no/such/folder/footlight/tour/saves");
        Self {
            game: None,
            _others: [manager, xvfb],
            display,
            window: String::new(),
            saves,
            log: fixture.out("log"),
        }
    }

    /// Returns once something is drawn.
    pub fn launch(&mut self, fixture: &Fixture, command: &mut Command) {
        command.arg(fixture.game()).stderr(std::fs::File::create(&self.log).unwrap());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("LANGUAGE", "en");
        command
            .env("XDG_DATA_HOME", fixture.out("no/such/folder"))
            .env("ALSA_CONFIG_PATH", "/dev/null");
        self.game = Some(Process(command.spawn().unwrap()));
        self.window = eventually("the window", || {
            Some(self.xdotool("search --onlyvisible --name Chapters")).filter(|id| !id.is_empty())
        });
        eventually("a picture", || self.look().pixels().any(|pixel| pixel[0] > 200).then_some(()));
    }

    /// Starts a new game from the title screen.
    fn play(fixture: &Fixture, scale: &str) -> Self {
        let mut desktop = Self::new(fixture);
        desktop.launch(
            fixture,
            footlight(["play", "--record"])
                .arg(fixture.out("played.play"))
                .env("WINIT_X11_SCALE_FACTOR", scale),
        );
        desktop.xdotool("key Return");
        eventually("the game", || {
            desktop.look().get_pixel_checked(4, 4).filter(|pixel| pixel[2] > 65).map(drop)
        });
        desktop
    }

    fn quits(&mut self) {
        assert!(eventually("it quit", || self.game.as_mut()?.0.try_wait().unwrap()).success());
    }

    pub fn xdotool(&self, words: &str) -> String {
        run(Command::new("xdotool")
            .args(words.replace("WINDOW", &self.window).split(' '))
            .env("DISPLAY", &self.display))
        .stdout
        .trim()
        .to_owned()
    }

    pub fn look(&self) -> RgbImage {
        self.grab(false)
    }

    fn grab(&self, has_mouse: bool) -> RgbImage {
        let grab = [
            "-f",
            "x11grab",
            "-draw_mouse",
            if has_mouse { "1" } else { "0" },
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
        image::load_from_memory(&output.stdout)
            .map_or(RgbImage::new(1, 1), |picture| picture.into_rgb8())
    }

    /// Quick-saves until the save holds what is wanted.
    #[track_caller]
    pub fn save_until(&self, what: &str, holds: impl Fn(&Json) -> bool) -> Json {
        let file = self.saves.join("quick.json");
        std::fs::remove_file(&file).ok();
        eventually(what, || {
            self.xdotool("key F5");
            file.exists().then(|| read_json(&file)).filter(&holds)
        })
    }

    pub fn log(&self) -> String {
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
    let planes = |picture: RgbImage| {
        picture.pixels().filter(|pixel| pixel[0] < 60 && pixel[1] > 220 && pixel[2] > 220).count()
    };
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
    // The system draws the cursor, so the window's own picture lacks its gold.
    desktop.xdotool("mousemove --window WINDOW 160 262");
    eventually("the game's own cursor", || {
        let [bare, whole] = [false, true].map(|has_mouse| desktop.grab(has_mouse));
        let is_gold = |pixel: &image::Rgb<u8>| pixel[0] > 220 && pixel[1] > 160 && pixel[2] < 150;
        let near = (150..170).flat_map(|x| (252..272).map(move |y| (x, y)));
        let added =
            near.filter(|&(x, y)| is_gold(whole.get_pixel(x, y)) && !is_gold(bare.get_pixel(x, y)));
        (added.count() > 10).then_some(())
    });
    desktop.xdotool("mousemove --window WINDOW 170 270 click 1");
    let save = desktop.save_until("her at the gate, after the film", |save| {
        mark(save) == "gate" && save["story"]["variables"].is_object()
    });
    assert!(save["thumbnail"].as_str().unwrap().len() > 1000 && save["saved_at"].is_string());
    let is_her = |(x, y, pixel): (u32, u32, &image::Rgb<u8>)| {
        (150..190).contains(&x)
            && (230..280).contains(&y)
            && pixel[0] > pixel[2].saturating_add(60)
            && pixel[1] < 80
    };
    eventually("her drawn there", || desktop.look().enumerate_pixels().any(is_her).then_some(()));

    desktop.xdotool("key F11");
    eventually("full screen", || (desktop.look().dimensions() == (1600, 1000)).then_some(()));
    desktop.xdotool("mousemove 1312 525 click --repeat 2 --delay 20 1");
    desktop.save_until("her at the tower", |save| mark(save) == "tower");
    assert!(desktop.saves.join("auto-1.json").exists());
    let last = desktop.save_until("the last save", |_| true);
    desktop.xdotool("key Escape sleep 0.3 key Up Return");
    desktop.quits();
    assert!(
        desktop.log().lines().count() == 1 && desktop.log().contains("without sound"),
        "{}",
        desktop.log()
    );

    let recording = std::fs::read_to_string(fixture.out("played.play")).unwrap();
    assert!(
        ["use gate", "arrive", "run use chest"].iter().all(|line| recording.contains(line))
            && recording.contains("end-film")
            && !recording.contains("click"),
        "{recording}"
    );
    fixture.play(&format!("{recording}save replayed &")).passes();
    assert_eq!(read_json(&fixture.out("saves/replayed.json"))["story"], last["story"]);

    // It still plays with a slower walk, and with the hotspots painted elsewhere.
    fixture.edit("cast.toml", "[dog]", "speed = 0.6\n[dog]");
    let hotspots = fixture.game().join("scenes/yard/hotspots.png");
    image::open(&hotspots).unwrap().fliph().save(&hotspots).unwrap();
    fixture.play(&recording).passes();

    desktop.launch(&fixture, &mut footlight(["play"]));
    desktop.xdotool("key F11");
    eventually("the size that it had", || {
        (desktop.look().dimensions() == (640, 640)).then_some(())
    });
}

#[test]
fn a_player_drags_types_and_earns_an_achievement_and_the_recording_replays() {
    let fixture = Fixture::of("widgets");
    fixture.edit("game.toml", "id = \"widgets\"", "id = \"tour\"").edit(
        "game.toml",
        "One of every widget",
        "Chapters",
    );
    fixture.edit("story.py", "    game.inventory.add(\"key\")", "    panel.open()");
    fixture.edit(
        "story.py",
        "    Story.name = name",
        "    Story.name = name\n    game.achieve('fired')",
    );
    fixture.write("story.py", fixture.read("story.py") + "import footlight\n@footlight.achievement_hook\ndef tell(id):\n    print('told', id)\n");
    let state = fixture.state_after("settle");
    let mut desktop = Desktop::new(&fixture);
    desktop.launch(
        &fixture,
        footlight(["play", "--scene", "yard", "--record"]).arg(fixture.out("played.play")),
    );
    let scale = f64::from(desktop.look().width()) / 640.0;
    let to = |id| {
        let (x, y) = crate::screens::middle(&state, id);
        format!("mousemove --window WINDOW {:.0} {:.0} sleep 0.1", x * scale, y * scale)
    };
    desktop.save_until("the panel", |save| save["story"]["screens"][0] == "panel");
    desktop.xdotool(&format!(
        "{} mousedown 1 {} mouseup 1 {} click 1 sleep 0.3",
        to("red"),
        to("socket"),
        to("name")
    ));
    desktop.xdotool("key --delay 60 P l v o o BackSpace space 7 Return");
    let story = &desktop
        .save_until("the name", |save| save["story"]["variables"]["Story.name"].is_string())["story"];
    assert_eq!(
        story["variables"],
        serde_json::json!({ "Story.fitted": ["RED"], "Story.name": "Plvo 7" })
    );
    eventually("the hook", || desktop.log().contains("told fired").then_some(()));
    assert_eq!(
        read_json(&desktop.saves.with_file_name("profile.json"))["achievements"][0],
        "fired"
    );
    desktop.xdotool("key alt+F4");
    desktop.quits();

    let recording = std::fs::read_to_string(fixture.out("played.play")).unwrap();
    assert!(
        recording.contains("drag red socket") && recording.contains("type \"Plvo 7\" in name"),
        "{recording}"
    );
    assert!(!fixture.play(&recording).passes().stderr.contains("told"));
}

#[test]
fn a_player_goes_through_title_save_quit_restart_and_continue() {
    let fixture = Fixture::scripted(
        "
class Story(Variables):
    looks: int = 0
@on.look()
async def look():
    Story.looks += 1",
    );
    // Stands in for the system's speech command, and writes down what it is asked to say.
    let mut desktop = Desktop::new(&fixture);
    std::fs::write(fixture.out("spd-say"), "#!/bin/sh\nshift 5\necho \"$1\" >> \"$0.heard\"\n")
        .unwrap();
    run(Command::new("chmod").arg("+x").arg(fixture.out("spd-say"))).passes();
    let hears = |text: &str| {
        eventually(text, || {
            std::fs::read_to_string(fixture.out("spd-say.heard"))
                .ok()
                .filter(|heard| heard.contains(text))
        });
        std::fs::remove_file(fixture.out("spd-say.heard")).unwrap();
    };
    desktop.launch(&fixture, footlight(["play"]).env("PATH", fixture.out("")));
    desktop.xdotool("key v");
    hears("\nNew game");
    desktop.xdotool("key Down Down Return Down Left Left");
    hears("Music: 80%");
    desktop.xdotool(
        "key Escape Up Up Return sleep 0.2 key Tab l sleep 0.2 key Escape Down Return Return",
    );
    hears("Saved.");
    assert_eq!(read_json(&desktop.saves.join("1.json"))["story"]["variables"]["Story.looks"], 1);
    desktop.xdotool("key l sleep 0.2 key Escape Up Return");
    desktop.quits();

    // An option that is wrong costs no other, and one from a later version is kept.
    let file = desktop.saves.with_file_name("options.json");
    let mut options = read_json(&file);
    (options["effects"], options["smell"]) = ("loud".into(), 3.into());
    std::fs::write(&file, options.to_string()).unwrap();
    desktop.launch(&fixture, footlight(["play"]).env("PATH", fixture.out("")));
    hears("Continue");
    desktop.xdotool("key Return v");
    assert_eq!(desktop.save_until("a save", |_| true)["story"]["variables"]["Story.looks"], 2);
    let options = read_json(&file);
    assert_eq!(["music", "effects", "smell"].map(|name| options[name].clone()), [80, 100, 3]);
}

#[test]
fn a_player_is_told_before_quitting_that_the_game_was_not_saved() {
    let fixture = Fixture::of("tour");
    let mut desktop = Desktop::play(&fixture, "1");
    std::fs::remove_dir_all(&desktop.saves).ok();
    std::fs::write(&desktop.saves, "no folder").unwrap();
    desktop.xdotool("key alt+F4");
    eventually("the warning", || {
        desktop.log().contains("Choose again to leave without saving.").then_some(())
    });
    assert!(desktop.game.as_mut().unwrap().0.try_wait().unwrap().is_none());
    desktop.xdotool("key alt+F4");
    desktop.quits();
}

#[test]
fn only_asking_for_a_hint_starts_its_search() {
    let fixture = Fixture::of("tour");
    let desktop = Desktop::play(&fixture, "1");
    let game = desktop.game.as_ref().unwrap().0.id();
    let has_host = || {
        !std::fs::read_to_string(format!("/proc/{game}/task/{game}/children")).unwrap().is_empty()
    };
    let before = desktop.look();
    desktop.xdotool("key p");
    eventually("the menu", || {
        (desktop.look().get_pixel(4, 4) != before.get_pixel(4, 4)).then_some(())
    });
    assert!(!has_host());
    desktop.xdotool("key Down Down Down Down Return");
    eventually("the host", || has_host().then_some(()));
}
