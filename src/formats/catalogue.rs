//! `locale/LANG.po`: the translations that a game can use.

use super::document::Reader;
use super::po;
use super::source::decode_text;
use crate::content::language::{LANGUAGES, Translations, base_code, check_placeholders};
use crate::content::plural::PluralRule;
use crate::content::problem::Problem;

pub fn file_of(language: &str) -> String {
    format!("locale/{language}.po")
}

/// The rule that a catalogue in this language should have.
pub fn usual_rule(language: &str) -> Option<&'static str> {
    LANGUAGES.iter().find(|known| known.0 == base_code(language)).map(|known| known.2)
}

/// A language with no catalogue has no translations.
pub fn read(reader: &Reader, language: &str) -> Translations {
    let file = file_of(language);
    let text = reader
        .files
        .contains(&file)
        .then(|| reader.open(&file, decode_text))
        .flatten()
        .unwrap_or_default();
    let entries = po::parse(&text)
        .map_err(|(line, message)| reader.report(Problem::at(&file, line, message)))
        .unwrap_or_default()
        .entries;
    let rule = usual_rule(language).and_then(PluralRule::parse).unwrap_or_default();
    let mut translations =
        Translations { language: language.to_owned(), rule, ..Translations::default() };
    for entry in entries.into_iter().filter(|entry| entry.has_text() && !entry.is_obsolete) {
        let warn = |message: String| reader.warn(Problem::at(&file, entry.line, message));
        if entry.is_header() {
            match entry.field("Plural-Forms").map(PluralRule::parse) {
                Some(Some(rule)) => translations.rule = rule,
                Some(None) => warn("`Plural-Forms` cannot be read, so the language's usual rule is used; write it as `nplurals=2; plural=(n != 1);`".into()),
                None => {}
            }
        } else if !entry.is_fuzzy() {
            let sources: Vec<&str> =
                [entry.source.as_str()].into_iter().chain(entry.plural.as_deref()).collect();
            let mut texts = entry.texts.iter().filter(|text| !text.is_empty());
            if let Some(fault) = texts.find_map(|text| check_placeholders(&sources, text).err()) {
                warn(format!("{fault}, so the source is shown; copy each placeholder as it is"));
            }
            translations
                .entries
                .entry(entry.context.unwrap_or_default())
                .or_default()
                .insert(entry.source, entry.texts);
        }
    }
    if !translations.entries.is_empty() {
        let has_lines = |file: &&String| {
            file.ends_with(".py") || file.starts_with("cutscenes/") && file.ends_with(".toml")
        };
        let texts = reader.files.iter().filter(has_lines).filter_map(|file| reader.text(file).ok());
        translations.written = texts.collect();
    }
    translations
}
