//! `locale/LANG.po`: the translations that a game can use.

use super::document::Reader;
use super::po;
use crate::content::language::{Translations, check_placeholders};
use crate::content::plural::PluralRule;
use crate::content::problem::Problem;
use crate::content::{composed, plural_forms};

pub fn file_of(language: &str) -> String {
    format!("locale/{language}.po")
}

/// The rule for a catalogue whose header has none: its language's, unless its entries have another
/// number of forms and gettext's own default fits them.
pub fn usual_rule(language: &str, entries: &[po::PoEntry]) -> String {
    let usual = plural_forms::of(language);
    let written = entries.iter().find(|entry| entry.plural.is_some() && entry.has_text());
    let has_two_forms = written.is_some_and(|entry| entry.texts.len() == 2);
    if has_two_forms && PluralRule::parse(&usual).is_some_and(|rule| rule.forms > 2) {
        plural_forms::TWO_FORMS.to_owned()
    } else {
        usual
    }
}

/// A language with no catalogue has no translations.
pub fn read(reader: &Reader, language: &str) -> Translations {
    let file = file_of(language);
    let bytes = reader.files.contains(&file).then(|| reader.open(&file, Ok)).flatten();
    let entries = po::parse(&bytes.unwrap_or_default())
        .map_err(|(line, message)| reader.report(Problem::at(&file, line, message)))
        .unwrap_or_default()
        .entries;
    let rule = PluralRule::parse(&usual_rule(language, &entries)).unwrap_or_default();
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
            // Where `locale` has written an entry, its flag says whether its braces are only braces.
            let is_filled = entry.flags.iter().any(|flag| flag == po::HAS_PLACEHOLDERS);
            let is_by_hand = !entry.comments.iter().any(|line| line.starts_with("#:"));
            match texts.find_map(|text| check_placeholders(&sources, text).err()) {
                Some(fault) if is_filled => {
                    warn(format!(
                        "{fault}, so the source is shown; copy each placeholder as it is"
                    ));
                    if entry.plural.is_none() {
                        continue;
                    }
                }
                Some(fault) if is_by_hand => warn(format!(
                    "{fault}, so this is not used where values are filled in; copy each placeholder as it is"
                )),
                _ => {}
            }
            translations
                .entries
                .entry(composed(&entry.context.unwrap_or_default()))
                .or_default()
                .insert(composed(&entry.source), entry.texts);
        }
    }
    if !translations.entries.is_empty() {
        let has_lines = |file: &&String| {
            file.ends_with(".py")
                || file.ends_with(".yarn")
                || file.starts_with("cutscenes/") && file.ends_with(".toml")
        };
        let texts = reader.files.iter().filter(has_lines).filter_map(|file| reader.text(file).ok());
        translations.written = composed(&texts.collect::<String>());
    }
    translations
}
