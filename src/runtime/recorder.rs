//! Writes a spell of play as a playtest, tick for tick. Each line is written at once, so a crash keeps them.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::game::Game;
use crate::save::Save;
use crate::ui::input::{Button, Input};
use crate::ui::options::Options;

pub struct Recorder {
    file: File,
    idle_ticks: u64,
    /// As the replay has them.
    options: serde_json::Value,
    failure: Option<std::io::Error>,
}

impl Recorder {
    pub fn create(path: &Path) -> std::io::Result<Self> {
        let mut recorder = Self {
            file: File::create(path)?,
            idle_ticks: 0,
            options: serde_json::json!(Options::default()),
            failure: None,
        };
        recorder.write("recording");
        Ok(recorder)
    }

    fn write(&mut self, line: &str) {
        let idle = match std::mem::take(&mut self.idle_ticks) {
            0 => String::new(),
            ticks => format!("ticks {ticks} &\n"),
        };
        if let Err(error) = self.file.write_all(format!("{idle}{line} &\n").as_bytes()) {
            self.failure.get_or_insert(error);
        }
    }

    pub(super) fn tick(&mut self, input: Option<Input>) {
        match input {
            None | Some(Input::Point(_)) => self.idle_ticks += 1,
            Some(Input::Click(at, Button::Left)) => self.write(&format!("click {} {}", at.x, at.y)),
            Some(Input::Click(at, Button::Double)) => self.write(&format!("double-click {} {}", at.x, at.y)),
            Some(Input::Click(at, Button::Right)) => self.write(&format!("right-click {} {}", at.x, at.y)),
            Some(Input::Key(key)) => self.write(&format!("key {}", key.0)),
            Some(Input::Hold(key)) => self.write(&format!("hold {}", key.0)),
            Some(Input::Release(key)) => self.write(&format!("release {}", key.0)),
            Some(Input::Pad(button)) => self.write(&format!("pad {}", button.0)),
            Some(Input::Stick(tilt)) => self.write(&format!("stick {} {}", tilt.x, tilt.y)),
            Some(Input::Rest) => self.write("release all"),
            Some(Input::Scroll(notches)) => self.write(&format!("scroll {notches}")),
            Some(Input::FilmEnded) => self.write("end-film"),
        }
    }

    /// Writes those that have changed. The speed of text and the keys change what later input does.
    pub fn options(&mut self, options: &Options) {
        let now = serde_json::json!(options);
        let before = std::mem::replace(&mut self.options, now.clone());
        for (name, value) in now
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, value)| before.get(name).is_some_and(|old| old != *value))
        {
            self.write(&format!("option {name} {}", serde_json::json!(value.to_string())));
        }
    }

    /// The save goes into the playtest itself, so that the one file is the whole report.
    pub(super) fn restore(&mut self, save: &Save) {
        self.write(&format!("restore {}", serde_json::json!(Save { thumbnail: None, ..save.clone() })));
    }

    /// Ends with what the replay should find.
    pub fn finish(mut self, game: &Game) -> std::io::Result<()> {
        let (book, story) = (&game.book, &game.story);
        self.write(&format!("expect scene {}", serde_json::json!(story.scene)));
        for item in story.inventory(&book.content) {
            self.write(&format!("expect has {}", serde_json::json!(item)));
        }
        for name in book.registry.variables.keys() {
            self.write(&format!("expect {name} {}", serde_json::json!(story.variables[name])));
        }
        self.failure.map_or(Ok(()), Err)
    }
}
