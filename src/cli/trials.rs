//! The flags of `footlight test` that only authors have.

use std::ffi::OsString;
use std::path::PathBuf;

use tempfile::TempDir;

use super::playtests::run_all;
use super::say;
use crate::content::problem::Problem;
use crate::playtest::Harness;
use crate::tools::playtest::{monkey, redraws, thorough};

#[derive(Default, clap::Args)]
pub struct TrialArgs {
    /// Also play each one skipped, and saved and loaded at every step; all must end in the same
    /// story
    #[arg(long)]
    thorough: bool,
    /// Take this many random steps, in place of the playtests
    #[arg(long, value_name = "N", conflicts_with_all = ["files", "thorough"])]
    monkey: Option<u64>,
    /// The monkey's seed
    #[arg(long, value_name = "S", default_value_t = 1, requires = "monkey")]
    seed: u64,
    /// How `--thorough` has a fresh process finish a playtest.
    #[arg(long, hide = true, requires = "files")]
    take_over_after: Option<u32>,
    /// For the engine's own tests: every so many ticks, holds partial redraws against whole ones.
    #[arg(long, hide = true)]
    check_redraws: Option<std::num::NonZeroU64>,
    /// For the engine's own tests: draws as an adapter would whose textures end at this size.
    #[arg(long, hide = true, conflicts_with = "check_redraws")]
    largest_texture: Option<u32>,
}

impl TrialArgs {
    pub fn takes_over(&self) -> bool {
        self.take_over_after.is_some()
    }

    /// Gives back the temporary folder of the output, unless what is in it has to be kept.
    pub fn run(
        &self,
        harness: &mut Harness,
        files: &[PathBuf],
        language: Option<&str>,
        mut scratch: Option<TempDir>,
    ) -> (Result<(), Vec<Problem>>, Option<TempDir>) {
        let checker = self.check_redraws.map(|period| redraws::watcher(period.get()));
        harness.watcher = checker.or(self.largest_texture.map(redraws::on_small_adapter));
        let outcome = match (self.monkey, self.take_over_after) {
            (Some(steps), _) => run_monkey(harness, steps, self.seed)
                .inspect_err(|_| drop(scratch.take().map(TempDir::keep))),
            (_, Some(line)) => thorough::take_over(harness, &files[0], line).map(say),
            _ if self.thorough => {
                let mut again: Vec<OsString> = vec!["test".into(), harness.folder.clone().into()];
                again.extend(language.map(|language| format!("--lang={language}").into()));
                run_all(harness, files, |harness, playtest| {
                    thorough::run(harness, playtest, &again)
                })
            }
            _ => run_all(harness, files, Harness::run),
        };
        (outcome, scratch)
    }
}

fn run_monkey(harness: &mut Harness, steps: u64, seed: u64) -> Result<(), Vec<Problem>> {
    let tally = monkey::run(harness, steps, seed)?;
    say(format!(
        "ok   {steps} random steps in {} games, of which {} reached an ending",
        tally.games, tally.endings
    ));
    Ok(())
}
