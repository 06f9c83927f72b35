//! Writes a spell of play as a playtest, tick for tick. Each line is written at once, so a crash keeps them.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::game::Game;
use crate::save::Save;
use crate::ui::{Button, Input, Key};

pub struct Recorder {
    file: File,
    idle_ticks: u64,
    failure: Option<std::io::Error>,
}

impl Recorder {
    pub fn create(path: &Path) -> std::io::Result<Self> {
        let mut recorder = Self { file: File::create(path)?, idle_ticks: 0, failure: None };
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
            Some(Input::Key(key)) => {
                Key::all().filter(|(known, _)| *known == key).for_each(|(_, name)| self.write(&format!("key {name}")))
            }
            Some(Input::Scroll(notches)) => self.write(&format!("scroll {notches}")),
            Some(Input::FilmEnded) => self.write("end-film"),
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
