//! `footlight locale`: gathers a game's texts into a catalogue and a recording script.

pub mod gather;
mod ids;
mod merge;

use std::path::Path;

use super::survey;
use crate::backend::load::{self, Phrase, catalogue, files, po};
use crate::content::Content;
use crate::content::problem::Problem;

pub struct Outcome {
    /// Translated, fuzzy and untranslated: in the catalogue as it was found, and as it is left.
    pub counts: [[usize; 3]; 2],
    pub written: Vec<String>,
    pub warnings: Vec<Problem>,
}

pub fn run(folder: &Path, language: &str, writes_ids: bool) -> Result<Outcome, Vec<Problem>> {
    let (content, findings) = load::survey(folder, &load::Options::default());
    let content = content.filter(|_| findings.problems.is_empty()).ok_or(findings.problems)?;
    // A script that cannot be parsed would lose all its translations.
    crate::runtime::start_scripts(folder, content.clone())?;
    let file = catalogue::file_of(language);
    let old = if content.files.contains(&file) { read(&folder.join(&file), &file)? } else { Vec::new() };

    let mut scripts = survey::scripts(folder, &content.files)?;
    let (mut written, mut warnings) = (Vec::new(), scripts.lost.clone());
    if writes_ids {
        written = ids::write(folder, &content, &scripts, &mut warnings)?;
        scripts = survey::scripts(folder, &content.files)?;
    }
    let phrases = gather::all(folder, &content, findings.phrases, &scripts, &mut warnings);
    let before = po::counts(&old);
    let entries = merge::merge(old, &phrases, &content, language);
    let script = format!("locale/{language}.csv");
    let recording =
        recording_script(&phrases, &entries, language).map_err(|error| Problem::in_file(&script, error.to_string()))?;
    for (file, bytes) in [(file, po::write(&entries).into_bytes()), (script, recording)] {
        files::write(&folder.join(&file), &file, &bytes)?;
        written.push(file);
    }
    if !is_offered(folder, &content, language) {
        warnings.push(Problem::in_file(
            "game.toml",
            format!("players are not offered `{language}` yet; add it to `languages`"),
        ));
    }
    Ok(Outcome { counts: [before, po::counts(&entries)], written, warnings })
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
pub fn read(path: &Path, name: &str) -> Result<Vec<po::Entry>, Problem> {
    let text = files::text(path).map_err(|cause| Problem::in_file(name, cause))?;
    po::parse(&text).map_err(|(line, message)| Problem::at(name, line, message))
}

/// A spreadsheet runs a cell that starts like a formula, and takes one that starts with `'` as text.
fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

fn recording_script(
    phrases: &[Phrase],
    entries: &[po::Entry],
    language: &str,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    // Every cell is quoted, so that a spreadsheet which parts cells at `;` cannot start one in mid-text. The
    // byte order mark is how it knows that the file is UTF-8.
    let mut table =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer("\u{feff}".as_bytes().to_vec());
    table.write_record(["id", "speaker", "text", "file"])?;
    let translated: std::collections::BTreeMap<_, _> = entries
        .iter()
        .filter(|entry| entry.has_text() && !entry.is_fuzzy() && !entry.is_obsolete)
        .map(|entry| ((&entry.context, &entry.source), &entry.texts[0]))
        .collect();
    for phrase in phrases {
        if let Some((id, speaker)) = phrase.context.as_ref().zip(phrase.speaker.as_ref()) {
            let text = translated.get(&(&phrase.context, &phrase.text)).copied().unwrap_or(&phrase.text);
            table.write_record([id, speaker, text, &format!("voice/{language}/{id}.ogg")].map(|cell| as_text(cell)))?;
        }
    }
    Ok(table.into_inner()?)
}
