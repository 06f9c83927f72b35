//! Playtests: games played from a list of commands, with no window or sound device.

pub mod monkey;
pub mod player;
pub mod redraws;
mod runner;
pub mod script;
mod state;
pub mod thorough;

use std::path::{Path, PathBuf};

use self::runner::{RunMode, Runner};
use self::script::{PlaytestCommand, PlaytestLine};
use crate::backend::audio::Audio;
use crate::content::problem::Problem;
use crate::game::Game;
use crate::platform::Platform;
use crate::platform::files;
use crate::runtime::{Pace, Runtime};
use crate::save::Save;
use crate::story::Story;
use crate::story::host::Scripts;

pub struct Playtest {
    pub file: PathBuf,
    lines: Vec<PlaytestLine>,
}

impl Playtest {
    /// `file` is a path within a game's folder.
    pub fn is_a_games_own(file: &str) -> bool {
        file.starts_with("playtests/") && file.ends_with(".play")
    }

    pub fn read(file: &Path) -> Result<Self, Vec<Problem>> {
        let text = files::text(file).map_err(|cause| Problem::in_file(file.display(), cause))?;
        Self::parse(file, &text)
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self, Vec<Problem>> {
        Ok(Self { file: file.to_owned(), lines: script::parse(&file.display().to_string(), text)? })
    }

    fn is_recording(&self) -> bool {
        self.lines.first().is_some_and(|line| matches!(line.command, PlaytestCommand::Recording))
    }

    /// Runs the lines after line `after`, once the game waits for the player.
    fn run_on(&self, runner: &mut Runner, after: u32) -> Result<(), Problem> {
        let opening = self.lines.iter().filter(|_| after == 0).map_while(|line| {
            if let PlaytestCommand::OpeningRoll(outcome) = line.command {
                Some(outcome)
            } else {
                None
            }
        });
        runner.game().scripts_mut().fixed_rolls.extend(opening);
        let mut told = self.lines.iter().take_while(|line| {
            line.number <= after
                || matches!(
                    line.command,
                    PlaytestCommand::OpeningRoll(_) | PlaytestCommand::Timers(_)
                )
        });
        runner.game().holds_timers =
            told.any(|line| matches!(line.command, PlaytestCommand::Timers(false)));
        if !self.is_recording() {
            runner.settle().map_err(|cause| Problem::in_file(self.file.display(), cause))?;
        }
        let mut lines = self.lines.iter().filter(|line| line.number > after);
        lines.try_for_each(|line| {
            runner.run(line).map_err(|cause| Problem::at(self.file.display(), line.number, cause))
        })
    }
}

/// Called after each tick. An error fails the playtest.
pub type Watcher = Box<dyn FnMut(&mut Runtime) -> Result<(), String>>;

/// A loaded game that playtests are run on, one after another.
pub struct Harness {
    pub folder: PathBuf,
    /// Where screenshots, states and saves go.
    pub out: PathBuf,
    /// All that has been heard, if it is being kept.
    pub tape: Option<Vec<f32>>,
    pub pace: Pace,
    pub watcher: Option<Watcher>,
    /// The lines of the last run whose walk a timer called off.
    pub interrupted: Vec<u32>,
    pub new_game: Story,
    /// None only while a run has them.
    scripts: Option<Scripts>,
}

impl Harness {
    pub fn new(folder: &Path, out: &Path, scripts: Scripts, new_game: Story) -> Self {
        Self {
            folder: folder.to_owned(),
            out: out.to_owned(),
            tape: None,
            pace: Pace::Exact,
            watcher: None,
            interrupted: Vec::new(),
            new_game,
            scripts: Some(scripts),
        }
    }

    /// Gives `play` a new game whose saves go in `saves`.
    fn session<T>(
        &mut self,
        mode: RunMode,
        saves: &Path,
        play: impl FnOnce(&mut Runner) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let scripts = self.take_scripts()?;
        let project = scripts.project.clone();
        let is_heard = self.tape.is_some() && mode == RunMode::Watched;
        let platform = Platform::desktop(&self.folder, saves);
        let audio =
            if is_heard { Audio::on_tape(&platform.files) } else { Audio::silent(&platform.files) };
        let runtime =
            Runtime::new(platform, Game::new(scripts, self.new_game.clone()), audio, self.pace);
        let mut runner = Runner::new(runtime, mode, &self.out);
        runner.watcher = self.watcher.take();
        let outcome = play(&mut runner);
        (self.watcher, self.interrupted) =
            (runner.watcher.take(), std::mem::take(&mut runner.interrupted));
        if let Some(tape) = &mut self.tape {
            tape.extend(runner.runtime.audio.take_tape());
        }
        // The run may have changed the language.
        self.scripts.insert(runner.runtime.game.into_scripts()).project = project;
        outcome
    }

    /// No playtest can be run until they are given back.
    pub fn take_scripts(&mut self) -> Result<Scripts, Problem> {
        self.scripts.take().ok_or_else(|| Problem::new("an earlier run has crashed"))
    }

    pub fn give_scripts(&mut self, scripts: Scripts) {
        self.scripts = Some(scripts);
    }

    /// Adds a save from each step of a playtest, with its line, for as far as the playtest goes.
    pub fn collect_saves(
        &mut self,
        playtest: &Playtest,
        slots: &Path,
        saves: &mut Vec<(u32, Save)>,
    ) -> Result<(), Problem> {
        self.session(RunMode::Saved, slots, |runner| {
            let outcome = playtest.run_on(runner, 0);
            saves.append(&mut runner.saves);
            outcome
        })
    }

    fn saves(&self) -> PathBuf {
        self.out.join("saves")
    }

    pub fn run(&mut self, playtest: &Playtest) -> Result<(), Problem> {
        self.session(RunMode::Watched, &self.saves(), |runner| playtest.run_on(runner, 0))
    }
}

pub fn scratch_folder() -> Result<tempfile::TempDir, Problem> {
    tempfile::Builder::new()
        .prefix("footlight-")
        .tempdir()
        .map_err(|error| Problem::new(format!("no temporary folder could be made: {error}")))
}
