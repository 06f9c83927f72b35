//! `locale/LANG.po`, a gettext catalogue. The `polib` crate gives no line numbers, and panics on an
//! unclosed quote, which is a translator's likeliest slip.

use super::document::Reader;
use super::files;
use crate::content::problem::Problem;
use crate::content::voice::Translations;

/// The strings of one entry, each under its keyword.
#[derive(Default)]
struct Entry {
    fields: Vec<(String, String)>,
    is_fuzzy: bool,
}

impl Entry {
    fn field(&self, keyword: &str) -> Option<&String> {
        self.fields.iter().find(|(other, _)| other == keyword).map(|(_, text)| text)
    }
}

/// A language with no catalogue has no translations.
pub fn read(reader: &Reader, language: &str) -> Translations {
    let file = format!("locale/{language}.po");
    let text = reader.files.contains(&file).then(|| reader.open(&file, files::text)).flatten().unwrap_or_default();
    let entries =
        parse(&text).map_err(|(line, message)| reader.report(Problem::at(&file, line, message))).unwrap_or_default();
    let translation = |entry: &Entry| {
        let (source, text) = (entry.field("msgid")?, entry.field("msgstr")?);
        let key = entry.field("msgctxt").map_or_else(|| (false, source.clone()), |id| (true, id.clone()));
        (!entry.is_fuzzy && !source.is_empty() && !text.is_empty()).then(|| (key, text.clone()))
    };
    let (by_id, by_text): (Vec<_>, Vec<_>) =
        entries.iter().filter_map(translation).partition(|((has_id, _), _)| *has_id);
    let [by_id, by_text] = [by_id, by_text].map(|list| list.into_iter().map(|((_, key), text)| (key, text)).collect());
    Translations { by_id, by_text }
}

fn parse(text: &str) -> Result<Vec<Entry>, (u32, &'static str)> {
    let (mut entries, mut entry) = (Vec::new(), Entry::default());
    for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()) {
        let is_complete = entry.fields.iter().any(|(keyword, _)| keyword.starts_with("msgstr"));
        if is_complete && !line.starts_with('"') && !line.starts_with("msgstr[") {
            entries.push(std::mem::take(&mut entry));
        }
        if line.starts_with('#') {
            // An obsolete entry is all comments, and the flags before it are its own.
            entry.is_fuzzy =
                !line.starts_with("#~") && (entry.is_fuzzy || (line.starts_with("#,") && line.contains("fuzzy")));
            continue;
        }
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        // The escapes that translators use are JSON's too.
        let text: String = serde_json::from_str(&quoted.replace('\t', "\\t")).map_err(|_| {
            (number, "this needs one text in double quotes, with `\\` before any quote or backslash inside")
        })?;
        match (keyword.trim_end(), entry.fields.last_mut()) {
            ("", Some((_, before))) => before.push_str(&text),
            (keyword, _)
                if ["msgctxt", "msgid", "msgid_plural", "msgstr"].contains(&keyword)
                    || keyword.starts_with("msgstr[") =>
            {
                if entry.field(keyword).is_some() {
                    return Err((number, "the entry before this one has no `msgstr`; add it"));
                }
                entry.fields.push((keyword.to_owned(), text));
            }
            _ => return Err((number, "this must start with `msgctxt`, `msgid` or `msgstr`")),
        }
    }
    entries.push(entry);
    Ok(entries)
}
