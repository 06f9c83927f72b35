//! `footlight check`: finds in one run all that is wrong with a game, and goes on past whatever
//! cannot be read.

mod against;
mod cast;
mod fit;
mod languages;
mod media;
pub mod portability;
mod scenes;
mod uses;

use std::path::Path;

use super::solve::{SolveJob, steps};
use super::{include, survey};
use crate::content::problem::{Problem, in_order};
use crate::formats::{self, Findings};
use crate::platform::files;
use crate::playtest::Playtest;
use crate::runtime;

#[derive(Default)]
pub struct CheckReport {
    pub errors: Vec<Problem>,
    /// What is unfinished rather than wrong.
    pub warnings: Vec<Problem>,
    /// How many saves of an earlier version were played, if any was given.
    pub old_saves: Option<usize>,
}

/// A game with errors of its own cannot be played, so those come first.
pub fn run_against(folder: &Path, old: &Path) -> CheckReport {
    let mut report = run(folder);
    if report.errors.is_empty()
        && let Err(problems) = against::check(folder, old, &mut report)
    {
        report.errors.extend(problems);
    }
    report
}

/// Warns of each step of the solver's walkthrough that has no hint of the author's.
pub fn add_missing_hints(folder: &Path, report: &mut CheckReport) {
    if !report.errors.is_empty() {
        return;
    }
    match SolveJob::usual(folder).run() {
        Ok(solved) if solved.walkthrough.is_none() => report.errors.push(Problem::new(
            "there is no walkthrough to find the hints of; `footlight solve` says why",
        )),
        Ok(solved) => report.warnings.extend(steps::without_hints(&solved.steps)),
        Err(problems) => report.errors.extend(problems),
    }
}

pub fn run(folder: &Path) -> CheckReport {
    let (content, Findings { problems, warnings, advice, phrases, .. }) = formats::survey(
        &files::folder(folder),
        &formats::LoadOptions { checks_pictures: true, ..Default::default() },
    );
    let mut report = CheckReport { errors: [problems, advice].concat(), warnings, old_saves: None };
    if let Some(content) = &content {
        let registry = runtime::declarations(&files::folder(folder), content)
            .map_err(|problems| report.errors.extend(problems))
            .ok();
        let modules = registry.as_ref().map_or(&[][..], |registry| &registry.modules);
        let scripts = survey::scripts(folder, content, modules)
            .map_err(|problem| report.errors.push(problem))
            .unwrap_or_default();
        report.errors.extend(
            registry
                .iter()
                .flat_map(|registry| crate::story::registry_check::problems(content, registry))
                .chain(scripts.hazards.iter().cloned()),
        );
        report.errors.extend(scripts.mistakes.iter().cloned());
        if let Some(registry) = &registry {
            report.errors.extend(registry.mistakes.iter().cloned());
            report.warnings.extend(registry.warnings.iter().cloned());
        }
        report.errors.extend(include::problems(content));
        uses::check(content, registry.as_ref(), &scripts, &mut report);
        let obstacles = portability::obstacles(&content.id, &content.files, &scripts);
        for problem in obstacles.into_iter().map(|obstacle| obstacle.problem) {
            // A path in the wrong case is already an error where the engine is given it.
            let is_here =
                |error: &Problem| (&error.file, error.line) == (&problem.file, problem.line);
            if problem.line.is_none() || !report.errors.iter().any(is_here) {
                report.warnings.push(problem);
            }
        }
        cast::check(content, &mut report);
        scenes::check(content, &scripts, &mut report);
        media::check(folder, content, &scripts, &mut report);
        languages::check(folder, content, phrases, &scripts, &mut report);
        for file in content.files.iter().filter(|file| Playtest::is_a_games_own(file)) {
            let faults = Playtest::read(&folder.join(file)).err().into_iter().flatten();
            report.errors.extend(faults.map(|problem| Problem { file: file.clone(), ..problem }));
        }
    }
    CheckReport {
        errors: in_order(report.errors),
        warnings: in_order(report.warnings),
        old_saves: None,
    }
}
