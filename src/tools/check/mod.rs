//! `footlight check`: finds in one run all that is wrong with a game, and goes on past whatever cannot be read.

mod languages;
mod media;
mod scenes;
mod uses;

use std::path::Path;

use super::playtest::Playtest;
use super::survey;
use crate::backend::load::{self, Findings};
use crate::content::problem::{Problem, in_order};
use crate::runtime;

#[derive(Default)]
pub struct Report {
    pub errors: Vec<Problem>,
    /// What is unfinished rather than wrong.
    pub warnings: Vec<Problem>,
}

pub fn run(folder: &Path) -> Report {
    let (content, Findings { problems, warnings, advice, phrases }) =
        load::survey(folder, &load::Options { checks_pictures: true, ..Default::default() });
    let mut report = Report { errors: [problems, advice].concat(), warnings };
    if let Some(content) = &content {
        let scripts =
            survey::scripts(folder, &content.files).map_err(|problem| report.errors.push(problem)).unwrap_or_default();
        let registry = runtime::declarations(folder, content).map_err(|problems| report.errors.extend(problems)).ok();
        report.errors.extend(
            registry.iter().flat_map(|registry| registry.problems(content)).chain(scripts.habits.iter().cloned()),
        );
        uses::check(content, registry.as_ref(), &scripts, &mut report);
        scenes::check(content, &scripts, &mut report);
        media::check(folder, content, &scripts, &mut report);
        languages::check(folder, content, phrases, &scripts, &mut report);
        for file in content.files.iter().filter(|file| file.starts_with("playtests/") && file.ends_with(".play")) {
            let faults = Playtest::read(&folder.join(file)).err().into_iter().flatten();
            report.errors.extend(faults.map(|problem| Problem { file: file.clone(), ..problem }));
        }
    }
    Report { errors: in_order(report.errors), warnings: in_order(report.warnings) }
}
