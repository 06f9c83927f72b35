//! `footlight locale`: gathers a game's texts into a catalogue and a recording script.

mod cells;
pub mod gather;
mod ids;
mod merge;
mod order;
mod pairing;
mod pseudo;
mod recordings;
pub mod rows;
pub mod takes;

use std::path::Path;

use self::takes::Takes;
use super::survey::{self, Survey};
use crate::content::Content;
use crate::content::language::{LanguageSettings, PSEUDO};
use crate::content::problem::Problem;
use crate::formats::source_text::SourceText;
use crate::formats::{self, catalogue, po};
use crate::platform::files;
use crate::platform::output;

pub struct LocaleReport {
    /// Translated, fuzzy and untranslated: in the catalogue as it was found, and as it is left.
    pub counts: [[usize; 3]; 2],
    pub written: Vec<String>,
    /// Each take that has followed its line to another id, as `OLD to NEW`.
    pub renamed: Vec<String>,
    pub recordings: Option<recordings::Tally>,
    pub warnings: Vec<Problem>,
}

pub fn run(folder: &Path, language: &str, writes_ids: bool) -> Result<LocaleReport, Vec<Problem>> {
    let (content, findings) =
        formats::survey(&files::folder(folder), &formats::LoadOptions::default());
    let content = content.filter(|_| findings.problems.is_empty()).ok_or(findings.problems)?;
    // A script that cannot be parsed would lose all its translations.
    let loaded = crate::runtime::start_scripts(&files::folder(folder), content.clone())?
        .project
        .registry
        .modules
        .clone();
    let file = catalogue::file_of(language);
    let path = folder.join(&file);
    let on_disk = path
        .exists()
        .then(|| files::bytes(&path))
        .transpose()
        .map_err(|cause| Problem::in_file(&file, cause))?;
    let old = if on_disk.is_some() { read(&path, &file)? } else { po::Catalogue::default() };

    let mut scripts = survey::scripts(folder, &content, &loaded)?;
    let (mut written, mut warnings) = (Vec::new(), scripts.lost.clone());
    if writes_ids {
        (written, scripts) = ids::write(folder, &content, &scripts, &mut warnings)?;
    }
    let phrases = gather::all(folder, &content, findings.phrases, &scripts, &mut warnings);
    let before = po::counts(&old.entries);
    let old = if language == PSEUDO {
        po::Catalogue { entries: pseudo::entries(&phrases), ..old }
    } else {
        old
    };
    let new =
        po::Catalogue { entries: merge::merge(old.entries, &phrases, &content, language), ..old };
    let text = po::write(&new);
    match on_disk {
        Some(bytes) => output::edit(&path, &bytes, text.as_bytes()),
        None => output::create(&path, text.as_bytes()),
    }
    .map_err(|error| output::unwritable(&path, error))?;

    let counts = [before, po::counts(&new.entries)];
    written.push(file);
    let mut report =
        LocaleReport { counts, written, renamed: Vec::new(), recordings: None, warnings };
    if language == PSEUDO {
        return Ok(report);
    }
    write_script(folder, &content, language, &phrases, &scripts, &mut report)?;
    if !is_offered(folder, &content, language) {
        report.warnings.push(Problem::in_file(
            "game.toml",
            format!("players are not offered `{language}` yet; add it to `languages`"),
        ));
    }
    Ok(report)
}

/// Brings the takes up to date, and then the recording script.
fn write_script(
    folder: &Path,
    content: &Content,
    language: &str,
    texts: &[SourceText],
    survey: &Survey,
    report: &mut LocaleReport,
) -> Result<(), Problem> {
    let as_it_is_now = || {
        let reading = LanguageSettings { text: Some(language.to_owned()), ..Default::default() };
        let content = Content { files: files::list(folder), ..content.clone() };
        formats::survey_language(&files::folder(folder), &content, &reading).0
    };
    let mut told = as_it_is_now();
    report.renamed = Takes::read(folder, &told).update(&rows::all(texts, &told, survey))?;
    if !report.renamed.is_empty() {
        told = as_it_is_now();
    }

    let file = cells::file_of(language);
    let (path, rows) = (folder.join(&file), rows::all(texts, &told, survey));
    let earlier = files::text(&path).unwrap_or_default();
    let write = || {
        let (bytes, tally) =
            recordings::script(&rows, &Takes::read(folder, &told), language, &earlier)?;
        output::generate(&path, &bytes).map(|()| tally)
    };
    report.recordings = Some(write().map_err(|error| output::unwritable(&path, error))?);
    report.written.push(file);
    Ok(())
}

fn is_offered(folder: &Path, content: &Content, language: &str) -> bool {
    let has_list = || {
        files::text(&folder.join("game.toml"))
            .ok()
            .and_then(|text| text.parse::<toml::Table>().ok())
            .is_some_and(|table| table.contains_key("languages"))
    };
    content.languages.iter().any(|code| code == language) || !has_list()
}

/// `name` is what problems call the file.
pub fn read(path: &Path, name: &str) -> Result<po::Catalogue, Problem> {
    let bytes = files::bytes(path).map_err(|cause| Problem::in_file(name, cause))?;
    po::parse(&bytes).map_err(|(line, message)| Problem::at(name, line, message))
}
