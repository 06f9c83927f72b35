//! Plays a playtest watched, skipped, and saved and loaded at every step, and holds that all end in
//! one story.

use std::path::Path;

use serde_json::Value as Json;

use crate::content::problem::Problem;
use crate::platform::output;
use crate::playtest::trial::{Handover, RunMode};
use crate::playtest::{Harness, Playtest, Runner, scratch_folder, state};
use crate::runtime::store::{EarlierSave, Store};

/// The slot through which a run passes to a fresh process.
const HANDOVER_SLOT: &str = "thorough-handover";

fn play_out(playtest: &Playtest, runner: &mut Runner, after: u32) -> Result<Json, Problem> {
    playtest.run_on(runner, after)?;
    runner.settle().map_err(|cause| Problem::in_file(playtest.file.display(), cause))?;
    Ok(state::facts(runner.game()))
}

/// Writes saves into the `saves` of a new folder, for a run that must not touch the others'.
fn folder_with(
    slots: &[(String, crate::save::Save)],
) -> Result<(tempfile::TempDir, std::path::PathBuf), Problem> {
    let folder = scratch_folder()?;
    let saves = folder.path().join("saves");
    let store = Store::in_folder(saves.clone());
    slots
        .iter()
        .try_for_each(|(slot, save)| store.write(slot, save, |_| EarlierSave::Replace))
        .map_err(Problem::new)?;
    Ok((folder, saves))
}

/// `arguments` are those with which this program, run again, opens the same game.
pub fn run(
    harness: &mut Harness,
    playtest: &Playtest,
    arguments: &[std::ffi::OsString],
) -> Result<(), Problem> {
    if playtest.is_recording() {
        // Its clicks are timed to the tick, so they mean nothing in a run that goes at another
        // pace.
        return harness.run(playtest);
    }
    let slots = Store::in_folder(harness.saves()).readable();
    let watched = harness
        .session(RunMode::Watched, &harness.saves(), |runner| play_out(playtest, runner, 0))?;
    let compare = |how: &str, outcome: Result<Json, Problem>| {
        let other = outcome.map_err(|problem| Problem {
            message: format!("when {how}: {}", problem.message),
            ..problem
        })?;
        let advice = "a handler may depend only on the story, so keep no state in Python's own variables and use `game.random`";
        difference("", &watched, &other).map_or(Ok(()), |found| {
            Err(Problem::in_file(
                playtest.file.display(),
                format!("the story ends differently when {how}: {found}; {advice}"),
            ))
        })
    };
    let mut handover = None;
    for (mode, how) in
        [(RunMode::Skipped, "skipped"), (RunMode::Reloaded, "saved and loaded at every step")]
    {
        let (_folder, saves) = folder_with(&slots)?;
        let play = |runner: &mut Runner| {
            play_out(playtest, runner, 0).inspect(|_| handover = runner.trial.handover.take())
        };
        compare(how, harness.session(mode, &saves, play))?;
    }
    handover.map_or(Ok(()), |handover| {
        compare("loaded in a fresh process", in_fresh_process(playtest, handover, arguments))
    })
}

fn in_fresh_process(
    playtest: &Playtest,
    mut handover: Handover,
    arguments: &[std::ffi::OsString],
) -> Result<Json, Problem> {
    handover.slots.push((HANDOVER_SLOT.to_owned(), handover.save));
    let (folder, _) = folder_with(&handover.slots)?;
    let profile = folder.path().join(crate::runtime::PROFILE_FILE);
    output::replace(&profile, handover.profile.to_text().as_bytes())
        .map_err(|error| output::unwritable(&profile, error))?;
    let start = |program| {
        let mut command = std::process::Command::new(program);
        command.args(arguments).arg(&playtest.file).arg("--out").arg(folder.path());
        command.args(["--take-over-after", &handover.line.to_string()]).output()
    };
    let output = std::env::current_exe()
        .and_then(start)
        .map_err(|error| Problem::new(format!("it would not start: {error}")))?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| Problem::new(String::from_utf8_lossy(&output.stderr).trim()))
}

/// The fresh process's side: loads the handover, plays the rest, and gives the story that it ends
/// in.
pub fn take_over(harness: &mut Harness, file: &Path, after: u32) -> Result<Json, Vec<Problem>> {
    let playtest = Playtest::read(file)?;
    Ok(harness.session(RunMode::Reloaded, &harness.saves(), |runner| {
        runner.runtime.load(HANDOVER_SLOT).map_err(Problem::new)?;
        play_out(&playtest, runner, after)
    })?)
}

/// The first place at which two stories differ.
fn difference(path: &str, watched: &Json, other: &Json) -> Option<String> {
    let keys =
        [watched, other].into_iter().filter_map(Json::as_object).flat_map(|object| object.keys());
    let inner = keys
        .into_iter()
        .find_map(|key| difference(&format!("{path}/{key}"), &watched[key], &other[key]));
    let shown = |value: &Json| {
        if value.is_null() { "as in a new game".to_owned() } else { value.to_string() }
    };
    inner.or_else(|| {
        (watched != other).then(|| {
            format!("{} is {}, but watched it is {}", &path[1..], shown(other), shown(watched))
        })
    })
}
