//! Writes a spell of play as a playtest, tick for tick. Each line is written at once, so a kill
//! keeps them.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::game::Game;
use crate::platform::output;
use crate::save::Save;
use crate::ui::input::{Button, Input};
use crate::ui::options::Options;

/// All that has been played, which a crash on any thread can write out.
#[derive(Clone, Default)]
pub struct InputLog(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    text: String,
    idle_ticks: u64,
    /// The tick that is under way, with its line if it has an input.
    under_way: Option<Option<String>>,
}

impl InputLog {
    fn lock(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A playtest that ends with the tick that is under way, and then draws. This neither allocates
    /// nor blocks.
    pub(super) fn write_to(&self, file: &mut File) -> std::io::Result<()> {
        let attempt = |_| self.0.try_lock().inspect_err(|_| std::thread::yield_now()).ok();
        let lines = (0..1000).find_map(attempt).ok_or(std::io::ErrorKind::WouldBlock)?;
        writeln!(file, "{}ticks {} &", lines.text, lines.idle_ticks)?;
        if let Some(line) = &lines.under_way {
            writeln!(file, "{} &", line.as_deref().unwrap_or("ticks 1"))?;
        }
        writeln!(file, "screenshot crash.png")
    }
}

pub struct Recorder {
    file: Option<File>,
    input_log: InputLog,
    /// As the replay has them.
    options: serde_json::Value,
    failure: Option<std::io::Error>,
}

impl Recorder {
    /// With no file, it keeps only the trail.
    pub fn create(path: Option<&Path>) -> std::io::Result<Self> {
        let mut recorder = Self {
            file: path.map(|path| output::stream(path, "recording &")).transpose()?,
            input_log: InputLog::default(),
            options: serde_json::json!(Options::default()),
            failure: None,
        };
        recorder.write("recording");
        Ok(recorder)
    }

    pub fn input_log(&self) -> InputLog {
        self.input_log.clone()
    }

    fn write(&mut self, line: &str) {
        let text = match std::mem::take(&mut self.input_log.lock().idle_ticks) {
            0 => format!("{line} &\n"),
            ticks => format!("ticks {ticks} &\n{line} &\n"),
        };
        self.input_log.lock().text += &text;
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(text.as_bytes())) {
            self.failure.get_or_insert(error);
        }
    }

    pub(super) fn begin_tick(&mut self, input: Option<Input>) {
        // It changes what later clicks hit, so it is kept even from a menu.
        if let Some(Input::Finger(width)) = input {
            self.write(&format!("finger {width}"));
        }
        let line = input.and_then(|input| {
            Some(match input {
                Input::Point(_) | Input::Finger(_) => return None,
                Input::Click(at, Button::Left) => format!("click {} {}", at.x, at.y),
                Input::Click(at, Button::Double) => format!("double-click {} {}", at.x, at.y),
                Input::Click(at, Button::Right) => format!("right-click {} {}", at.x, at.y),
                Input::Key(key) => format!("key {}", key.0),
                Input::Hold(key) => format!("hold {}", key.0),
                Input::Release(key) => format!("release {}", key.0),
                Input::Pad(button) => format!("pad {}", button.0),
                Input::Stick(tilt) => format!("stick {} {}", tilt.x, tilt.y),
                Input::Rest => "release all".to_owned(),
                Input::Scroll(notches) => format!("scroll {notches}"),
                Input::FilmEnded => "end-film".to_owned(),
            })
        });
        self.input_log.lock().under_way = Some(line);
    }

    /// A tick that was spent in a menu is left out.
    pub(super) fn end_tick(&mut self, was_played: bool) {
        let under_way = self.input_log.lock().under_way.take();
        match under_way.filter(|_| was_played) {
            Some(Some(line)) => self.write(&line),
            Some(None) => self.input_log.lock().idle_ticks += 1,
            None => {}
        }
    }

    /// Ends a tick whose key has opened a menu. All that is done there is left out, so the replay
    /// closes it at once.
    pub(super) fn end_tick_in_new_menu(&mut self) {
        self.end_tick(true);
        self.write("key Esc");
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
        self.write(&format!(
            "restore {}",
            serde_json::json!(Save { thumbnail: None, ..save.clone() })
        ));
    }

    /// Ends with what the replay should find.
    pub fn finish(mut self, game: &Game) -> std::io::Result<()> {
        let (project, story) = (game.project(), game.story());
        self.write(&format!("expect scene {}", serde_json::json!(story.scene())));
        for item in story.items(&project.content, story.player()) {
            self.write(&format!("expect has {}", serde_json::json!(item)));
        }
        for name in project.registry.variables.keys() {
            self.write(&format!("expect {name} {}", serde_json::json!(story.variable(name))));
        }
        self.failure.map_or(Ok(()), Err)
    }
}
