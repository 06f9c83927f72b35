//! Writes a spell of play as a playtest of what the player meant, with the ticks between. Each line
//! is written at once, so a kill keeps them.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec2;
use serde_json::json;

use crate::game::{Game, PlayerMove};
use crate::platform::output;
use crate::save::{Profile, Save};
use crate::ui::options::Options;

/// All that has been played, which a crash on any thread can write out.
#[derive(Clone, Default)]
pub struct InputLog(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    text: String,
    idle_ticks: u64,
    /// The tick that is under way, with its line if it has a move.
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
    steering: Vec2,
    /// Whether the player was walking after the last tick.
    is_walking: bool,
    failure: Option<std::io::Error>,
}

impl Recorder {
    /// With no file, it keeps only the trail.
    pub fn create(path: Option<&Path>) -> std::io::Result<Self> {
        let mut recorder = Self {
            file: path.map(|path| output::stream(path, "recording &")).transpose()?,
            input_log: InputLog::default(),
            options: json!(Options::default()),
            steering: Vec2::ZERO,
            is_walking: false,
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

    /// A tick that is spent in a menu is left out.
    pub(super) fn begin_tick(&mut self, player_move: Option<&PlayerMove>, game: &Game) {
        let way = game.ui.steering();
        if std::mem::replace(&mut self.steering, way) != way {
            self.write(&format!("steer {} {}", way.x, way.y));
        }
        let mut line = player_move.map(|made| game.line_for(made));
        // In a playtest this takes no tick of its own.
        if let Some(walk) = line.take_if(|_| matches!(player_move, Some(PlayerMove::Walk(..)))) {
            self.write(&walk);
        }
        self.begin_line(line);
    }

    pub(super) fn begin_line(&mut self, line: Option<String>) {
        self.input_log.lock().under_way = Some(line);
    }

    pub(super) fn end_tick(&mut self, is_walking: bool) {
        let line = self.input_log.lock().under_way.take().flatten();
        if let Some(line) = line {
            self.write(&line);
        } else if self.is_walking && !is_walking && self.steering == Vec2::ZERO {
            // However long the walk takes in a replay, what follows is timed from its end.
            self.input_log.lock().idle_ticks = 0;
            self.write("arrive");
        } else {
            self.input_log.lock().idle_ticks += 1;
        }
        self.is_walking = is_walking;
    }

    pub(super) fn save(&mut self, slot: &str) {
        self.write(&format!("save {}", json!(slot)));
    }

    pub(super) fn profile(&mut self, profile: &Profile) {
        self.write(&format!("profile {}", json!(profile)));
    }

    /// Writes those that have changed. The speed of text changes how long a line takes.
    pub fn options(&mut self, options: &Options) {
        let now = json!(options);
        let before = std::mem::replace(&mut self.options, now.clone());
        for (name, value) in now
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, value)| before.get(name).is_some_and(|old| old != *value))
        {
            self.write(&format!("option {name} {}", json!(value.to_string())));
        }
    }

    /// The save goes into the playtest itself, so that the one file is the whole report.
    pub(super) fn restore(&mut self, save: &Save) {
        (self.steering, self.is_walking) = (Vec2::ZERO, false);
        self.write(&format!(
            "restore {}",
            json!(Save { thumbnail: None, log: Vec::new(), ..save.clone() })
        ));
    }

    /// Ends with what the replay should find.
    pub fn finish(mut self, game: &Game) -> std::io::Result<()> {
        let (project, story) = (game.project(), game.story());
        self.write(&format!("expect scene {}", json!(story.scene())));
        for item in story.items(&project.content, story.player()) {
            self.write(&format!("expect has {}", json!(item)));
        }
        for name in project.registry.variables.keys() {
            let value = match story.variable(name) {
                list @ Some(crate::content::Value::List(_)) => json!(json!(list).to_string()),
                value => json!(value),
            };
            self.write(&format!("expect {name} {value}"));
        }
        self.failure.map_or(Ok(()), Err)
    }
}
