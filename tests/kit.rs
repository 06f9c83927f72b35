//! Runs the command on throwaway copies of the fixture games.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in `../shared`. Without that folder the test is skipped, except in CI.
macro_rules! shared {
    ($path:expr) => {{
        let folder = $crate::kit::project("../shared");
        if !folder.is_dir() {
            assert!(std::env::var_os("CI").is_none(), "CI needs ../shared");
            let note = format!("skipped {}:{}: there is no ../shared\n", file!(), line!());
            return std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        }
        folder.join($path)
    }};
}
pub(crate) use shared;

pub fn footlight<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_footlight"));
    // The indexes of throwaway games stay out of the user's own cache.
    command.args(arguments).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Outcome {
    let output =
        command.output().unwrap_or_else(|error| panic!("{command:?} would not start: {error}"));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        status: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Outcome {
    #[track_caller]
    pub fn passes(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// It ends with status 1, and its message holds each of the pieces.
    #[track_caller]
    pub fn fails(self, pieces: &[&str]) {
        assert_eq!(self.status, Some(1), "{}{}", self.stdout, self.stderr);
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
        for piece in pieces {
            assert!(self.stderr.contains(piece), "no `{piece}` in: {}", self.stderr);
        }
    }

    /// The same for `check`, which prints what it finds.
    #[track_caller]
    pub fn finds(self, pieces: &[&str]) {
        Self { stderr: self.stdout + &self.stderr, stdout: String::new(), ..self }.fails(pieces)
    }

    #[track_caller]
    pub fn json_lines(self) -> Vec<Json> {
        self.passes().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn ffmpeg(arguments: &str, out: &Path) {
    run(Command::new("ffmpeg").args(["-y", "-v", "error"]).args(arguments.split(' ')).arg(out))
        .passes();
}

pub fn inspect(what: &str, file: &Path) -> Json {
    run(footlight(["inspect", what]).arg(file)).json_lines().remove(0)
}

/// Of the values of two pictures of one size, from 0 to 255.
pub fn mean_difference(first: &image::RgbImage, second: &image::RgbImage) -> f64 {
    assert_eq!(first.dimensions(), second.dimensions());
    let gaps = first.iter().zip(second.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    gaps.sum::<f64>() / first.len() as f64
}

pub fn read_json(path: &Path) -> Json {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn vector(json: &Json) -> glam::Vec3 {
    serde_json::from_value::<[f32; 3]>(json.clone()).unwrap().into()
}

pub fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::write(to.join(entry.file_name()), std::fs::read(entry.path()).unwrap())
                .unwrap();
        }
    }
}

/// A copy of a game in `tests/games`, with an output folder that lasts from one run to the next.
pub struct Fixture(TempDir);

impl Fixture {
    pub fn of(name: &str) -> Self {
        let fixture = Self(TempDir::new().unwrap());
        fixture.update_to(name);
        fixture
    }

    /// The tour's files with these scripts alone. Their first line is line 2.
    pub fn scripted(script: &str) -> Self {
        let fixture = Self::of("tour");
        let game = fixture.read("game.toml");
        fixture
            .write("game.toml", game.split("[chapters").next().unwrap())
            .write("scenes/yard/script.py", "")
            .script(script);
        fixture
    }

    /// The same in a yard with one shot, where a walk can spoil nothing.
    pub fn plain(script: &str) -> Self {
        let fixture = Self::of("keypad");
        fixture.script(script);
        fixture
    }

    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of the sample game, whose characters have faces.
    pub fn sample() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        copy(&project("game_data"), &fixture.game());
        fixture
    }

    /// What `footlight new game` writes.
    pub fn starter() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        run(footlight(["new", "game"]).arg(fixture.game()).current_dir(fixture.0.path())).passes();
        fixture
    }

    pub fn script(&self, script: &str) -> &Self {
        self.write(
            "story.py",
            format!("from footlight import *\n{}", script.trim_start_matches('\n')),
        )
    }

    pub fn update_to(&self, name: &str) {
        copy(&project("tests/games").join(name), &self.game());
    }

    pub fn game(&self) -> PathBuf {
        self.0.path().join("the gäme")
    }

    pub fn out(&self, file: &str) -> PathBuf {
        self.0.path().join("out").join(file)
    }

    pub fn put_save(&self, slot: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.out("saves")).unwrap();
        std::fs::write(self.out(&format!("saves/{slot}.json")), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.game().join(file)).unwrap()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.game().join(file).parent().unwrap()).unwrap();
        std::fs::write(self.game().join(file), contents).unwrap();
        self
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(file).contains(old), "no `{old}` in {file}");
        self.write(file, self.read(file).replace(old, new))
    }

    /// The command that runs a playtest, whose lines may be parted by `; `.
    pub fn command(&self, lines: &str) -> Command {
        let playtest = self.0.path().join("test.play");
        std::fs::write(&playtest, lines.replace("; ", "\n")).unwrap();
        footlight([Path::new("test"), &self.game(), &playtest, Path::new("--out"), &self.out("")])
    }

    pub fn play(&self, lines: &str) -> Outcome {
        run(&mut self.command(lines))
    }

    pub fn play_thoroughly(&self, lines: &str) -> Outcome {
        run(self.command(lines).arg("--thorough"))
    }

    #[track_caller]
    pub fn state_after(&self, lines: &str) -> Json {
        self.play(&format!("{lines}; state end.json")).passes();
        read_json(&self.out("end.json"))
    }

    /// An actor's position on each of some ticks that follow the lines.
    #[track_caller]
    pub fn trace(
        &self,
        lines: &str,
        actor: &str,
        count: usize,
        ticks_apart: u32,
    ) -> Vec<glam::Vec3> {
        let looks: Vec<_> =
            (0..count).map(|index| format!("ticks {ticks_apart} &; state {index}.json")).collect();
        self.play(&format!("{lines}; {}", looks.join("; "))).passes();
        (0..count)
            .map(|index| {
                vector(&read_json(&self.out(&format!("{index}.json")))["actors"][actor]["position"])
            })
            .collect()
    }

    pub fn picture(&self, file: &str) -> image::RgbImage {
        image::open(self.out(file)).unwrap().into_rgb8()
    }
}

pub fn said(state: &Json) -> Vec<&str> {
    state["said"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap()).collect()
}
