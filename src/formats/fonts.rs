//! Font files, and the system's fonts for letters that the game's own lack.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cosmic_text::skrifa::{FontRef, MetadataProvider};

use super::document::Reader;
use super::{captions, catalogue};
use crate::content::language_tag::{self, base_code, own_name};
use crate::content::menus;
use crate::content::problem::Problem;
use crate::content::theme::{Coverage, Font, Fonts};

/// Each is read whole, and one for Chinese takes 20 MB.
const MOST_BORROWED: usize = 8;

pub fn read(bytes: Vec<u8>) -> Result<Font, String> {
    let mut faces = fontdb::Database::new();
    faces.load_font_data(bytes.clone());
    if faces.is_empty() || FontRef::from_index(&bytes, 0).is_err() {
        return Err("this is no font that can be read; use a .ttf, .otf or .ttc file".into());
    }
    Ok(Font { bytes: Arc::new(bytes), index: 0 })
}

fn covered(bytes: &[u8], index: u32, letters: impl Iterator<Item = char>) -> BTreeSet<char> {
    let map = FontRef::from_index(bytes, index).map(|font| font.charmap());
    map.map(|map| letters.filter(|&letter| map.map(letter).is_some()).collect()).unwrap_or_default()
}

/// Every letter beyond ASCII that may be shown in a language, with the first place that has it.
fn letters(
    reader: &Reader,
    language: &str,
    languages: &[String],
) -> BTreeMap<char, (String, Option<u32>)> {
    let mut letters = BTreeMap::new();
    let mut add = |text: &str, file: &str, line| {
        // Joiners, marks of direction and variation selectors need no glyph.
        let is_unseen = |letter: &char| matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{61c}');
        for letter in text
            .chars()
            .filter(|letter| !letter.is_ascii() && !letter.is_control() && !is_unseen(letter))
        {
            letters.entry(letter).or_insert_with(|| (file.to_owned(), line));
        }
    };
    let is_in_language = |stem: &str| {
        !languages.iter().any(|other| other != language && stem.ends_with(&format!(".{other}")))
    };
    let may_show = |file: &&String| {
        file.ends_with(".py")
            || file.ends_with(".toml")
            || captions::stem(file).is_some_and(is_in_language)
            || **file == catalogue::file_of(language)
    };
    for file in reader.files.iter().filter(may_show) {
        let text = reader.text(file).unwrap_or_default();
        let rows = (1..)
            .zip(text.lines())
            .filter(|(_, row)| !row.is_ascii() && !row.trim_start().starts_with('#'));
        for (number, row) in rows {
            add(row, file, Some(number));
        }
    }
    for text in menus::column(base_code(language)) {
        add(text, "game.toml", None);
    }
    // A name that cannot be drawn gives way to its code, which is no fault.
    for code in languages.iter() {
        add(&own_name(code), "", None);
    }
    letters
}

/// The system is asked only if a letter is lacking, so most games never pay for listing its fonts.
pub fn cover(reader: &Reader, fonts: &Fonts, language: &str, languages: &[String]) -> Coverage {
    let mut lacking = letters(reader, language, languages);
    for [font, _] in &fonts.fallbacks {
        let found = covered((*font.bytes).as_ref(), font.index, lacking.keys().copied());
        lacking.retain(|letter, _| !found.contains(letter));
    }
    let mut borrowed = Vec::new();
    if !lacking.is_empty() {
        let system = reader.index.files.system_fonts();
        let offer = |face| {
            Some((
                face,
                system.with_face_data(fontdb::FaceInfo::clone(face).id, |bytes, index| {
                    covered(bytes, index, lacking.keys().copied())
                })?,
            ))
        };
        let mut offers: Vec<_> =
            system.faces().filter_map(offer).filter(|(_, letters)| !letters.is_empty()).collect();
        offers.sort_by_key(|(face, _)| &face.post_script_name);
        while borrowed.len() < MOST_BORROWED {
            for (_, letters) in offers.iter_mut() {
                letters.retain(|letter| lacking.contains_key(letter));
            }
            let best = offers
                .iter()
                .filter(|(_, letters)| !letters.is_empty())
                .max_by_key(|(face, letters)| (letters.len(), preference(face, language)));
            let Some((face, letters)) = best else { break };
            borrowed.extend(system.with_face_data(face.id, |bytes, index| Font {
                bytes: Arc::new(bytes.to_vec()),
                index,
            }));
            lacking.retain(|letter, _| !letters.contains(letter));
        }
    }
    let mut files: BTreeMap<&String, Vec<_>> = BTreeMap::new();
    for (letter, (file, line)) in lacking.iter() {
        files.entry(file).or_default().push((*line, *letter));
    }
    for (file, mut places) in files.into_iter().filter(|(file, _)| !file.is_empty()) {
        places.sort();
        let ((line, letter), others) = (places[0], places.len() - 1);
        let others = if others > 0 { format!(", or for {others} more") } else { String::new() };
        let message = format!(
            "no font has a glyph for `{letter}` (U+{:04X}){others}; add one that does to `fonts.fallbacks` in theme.toml",
            letter as u32
        );
        reader.warn(Problem { line, ..Problem::in_file(file, message) });
    }
    Coverage { borrowed, missing: lacking.into_keys().collect() }
}

/// Among fonts that have the letters: a plain upright one, drawn as the language draws Han
/// characters.
fn preference(face: &fontdb::FaceInfo, language: &str) -> impl Ord {
    let family = face.families.first().map_or("", |(name, _)| name);
    let script = language_tag::in_full(language).script;
    let region = match script.as_ref().map_or("", |script| script.as_str()) {
        "Kore" => "KR",
        "Hant" => "TC",
        "Hans" => "SC",
        _ => "JP",
    };
    let is_plain = face.style == fontdb::Style::Normal
        && !face.monospaced
        && !family.contains("Mono")
        && !family.contains("Serif");
    (is_plain, family.ends_with(region), std::cmp::Reverse(face.weight.0.abs_diff(400)))
}
