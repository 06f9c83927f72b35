//! Playtests: games played from a list of commands, with no window or sound device.

mod controls;
#[cfg(not(web))]
mod harness;
mod runner;
pub mod script;
pub mod state;
#[cfg(feature = "tools")]
pub mod trial;

use std::path::{Path, PathBuf};

#[cfg(not(web))]
pub use self::harness::{Harness, scratch_folder};
#[cfg(web)]
pub use self::runner::Output;
pub use self::runner::Runner;
use self::script::{PlaytestCommand, PlaytestLine};
use crate::content::problem::Problem;

pub struct Playtest {
    pub file: PathBuf,
    pub lines: Vec<PlaytestLine>,
}

impl Playtest {
    pub fn parse(file: &Path, text: &str) -> Result<Self, Vec<Problem>> {
        Ok(Self { file: file.to_owned(), lines: script::parse(&file.display().to_string(), text)? })
    }

    pub fn is_recording(&self) -> bool {
        self.lines.first().is_some_and(|line| matches!(line.command, PlaytestCommand::Recording))
    }

    /// Makes ready for the lines after line `after`, and runs until the game waits for the player.
    pub fn begin(&self, runner: &mut Runner, after: u32) -> Result<(), Problem> {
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
        #[cfg(feature = "tools")]
        for line in self.lines.iter().filter(|line| line.command.may_rewind()) {
            runner.trial.last_rewind = line.number;
        }
        let is_start = |line: &PlaytestLine| matches!(line.command, PlaytestCommand::Start);
        let starts_itself = self.lines.iter().any(|line| line.number > after && is_start(line));
        if !self.is_recording() && !starts_itself {
            runner.settle().map_err(|cause| Problem::in_file(self.file.display(), cause))?;
        }
        Ok(())
    }

    pub fn run_line(&self, runner: &mut Runner, line: &PlaytestLine) -> Result<(), Problem> {
        runner.run(line).map_err(|cause| Problem::at(self.file.display(), line.number, cause))
    }
}

#[cfg(not(web))]
impl Playtest {
    /// `file` is a path within a game's folder.
    pub fn is_a_games_own(file: &str) -> bool {
        file.starts_with("playtests/") && file.ends_with(".play")
    }

    pub fn read(file: &Path) -> Result<Self, Vec<Problem>> {
        let text = crate::platform::files::text(file);
        Self::parse(file, &text.map_err(|cause| Problem::in_file(file.display(), cause))?)
    }

    /// Runs the lines after line `after`.
    pub fn run_on(&self, runner: &mut Runner, after: u32) -> Result<(), Problem> {
        self.begin(runner, after)?;
        let mut lines = self.lines.iter().filter(|line| line.number > after);
        lines.try_for_each(|line| self.run_line(runner, line))
    }
}
