//! Runs some playtests in turn, and says how each went.

use std::path::{Path, PathBuf};

use super::{report, say};
use crate::content::problem::Problem;
use crate::playtest::{Harness, Playtest};

pub(super) fn run_all(
    harness: &mut Harness,
    files: &[PathBuf],
    play: impl Fn(&mut Harness, &Playtest) -> Result<(), Problem>,
) -> Result<(), Vec<Problem>> {
    if files.is_empty() {
        return Err(Problem::in_file(
            harness.folder.display(),
            "this game loads, but has no playtests; write one in playtests/NAME.play",
        )
        .into());
    }
    let mut run = |file: &Path| Ok::<_, Vec<Problem>>(play(harness, &Playtest::read(file)?)?);
    let mut failed = 0;
    for file in files {
        let outcome = run(file).inspect_err(|problems| report(problems));
        say(format!("{} {}", if outcome.is_ok() { "ok  " } else { "FAIL" }, file.display()));
        failed += usize::from(outcome.is_err());
    }
    say(format!("{} passed, {failed} failed", files.len() - failed));
    if failed == 0 { Ok(()) } else { Err(Vec::new()) }
}
