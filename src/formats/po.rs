//! gettext's PO format, read and written. The `polib` crate gives no line numbers, and panics on an
//! unclosed quote, which is a translator's likeliest slip.

#[cfg(feature = "tools")]
use std::fmt::Write;

const BAD_QUOTES: &str =
    "this needs one text in double quotes, with `\\` before any quote or backslash inside";
const ESCAPES: [(char, char); 9] = [
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('"', '"'),
    ('\\', '\\'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('v', '\x0b'),
];

#[derive(Debug, Default, PartialEq)]
pub struct Catalogue {
    pub entries: Vec<PoEntry>,
    /// Whole comment lines after the last entry.
    pub closing_comments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PoEntry {
    /// Of its first `msgstr`.
    pub line: u32,
    /// Whole comment lines, but for those of flags.
    pub comments: Vec<String>,
    pub flags: Vec<String>,
    pub context: Option<String>,
    pub source: String,
    pub plural: Option<String>,
    /// One for each plural form.
    pub texts: Vec<String>,
    pub is_obsolete: bool,
}

impl PoEntry {
    pub fn is_header(&self) -> bool {
        self.source.is_empty() && self.context.is_none() && !self.is_obsolete
    }

    pub fn has_text(&self) -> bool {
        self.texts.first().is_some_and(|text| !text.is_empty())
    }

    pub fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == "fuzzy")
    }

    /// A line of the header.
    pub fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.texts.first()?.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }
}

/// How many entries are translated, fuzzy and untranslated, counted as `msgfmt` does.
#[cfg(feature = "tools")]
pub fn counts(entries: &[PoEntry]) -> [usize; 3] {
    let mut counts = [0; 3];
    for entry in entries.iter().filter(|entry| !entry.is_header() && !entry.is_obsolete) {
        counts[if entry.has_text() { usize::from(entry.is_fuzzy()) } else { 2 }] += 1;
    }
    counts
}

fn unquote(quoted: &str) -> Option<String> {
    let (mut letters, mut text) = (quoted.strip_prefix('"')?.chars(), String::new());
    loop {
        match letters.next()? {
            '"' => return letters.as_str().is_empty().then_some(text),
            '\\' => match letters.next()? {
                plain @ ('\'' | '?' | '/') => text.push(plain),
                'u' => {
                    // No part of gettext's own, but what a catalogue made by way of JSON has.
                    let rest = letters.as_str();
                    let decode = |length: usize| {
                        Some((
                            serde_json::from_str::<String>(&format!(
                                "\"\\u{}\"",
                                rest.get(..length)?
                            ))
                            .ok()?,
                            length,
                        ))
                    };
                    let (decoded, length) = decode(4).or_else(|| decode(10))?;
                    text += &decoded;
                    letters = rest[length..].chars();
                }
                name => text.push(ESCAPES.iter().find(|escape| escape.0 == name)?.1),
            },
            letter => text.push(letter),
        }
    }
}

#[cfg(feature = "tools")]
pub fn quote(text: &str) -> String {
    let escape = |letter| {
        ESCAPES
            .iter()
            .find(|escape| escape.1 == letter)
            .map_or([None, Some(letter)], |escape| [Some('\\'), Some(escape.0)])
    };
    format!("\"{}\"", text.chars().flat_map(escape).flatten().collect::<String>())
}

/// How far an entry has been read.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum PoField {
    Comments,
    Context,
    Source,
    Plural,
    Texts,
}

/// An error has its line.
pub fn parse(text: &str) -> Result<Catalogue, (u32, &'static str)> {
    let (mut entries, mut entry, mut part, mut last) =
        (Vec::new(), PoEntry::default(), PoField::Comments, 0);
    for (number, whole) in (1..).zip(text.lines().map(str::trim)) {
        let obsolete =
            whole.strip_prefix("#~").filter(|rest| !rest.starts_with('|')).map(str::trim_start);
        let is_entry =
            |line: &&str| line.starts_with("msg") && line.ends_with('"') || line.starts_with('"');
        let line = obsolete.filter(is_entry).unwrap_or(whole);
        if line.is_empty() {
            continue;
        }
        if part == PoField::Texts && !line.starts_with('"') && !line.starts_with("msgstr[") {
            entries.push(std::mem::take(&mut entry));
            part = PoField::Comments;
        }
        if let Some(flags) = line.strip_prefix("#,") {
            entry.flags.extend(
                flags.split(',').map(|flag| flag.trim().to_owned()).filter(|flag| !flag.is_empty()),
            );
            continue;
        } else if line.starts_with('#') {
            entry.comments.push(line.to_owned());
            continue;
        }
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        let text = unquote(quoted).ok_or((number, BAD_QUOTES))?;
        let form = keyword
            .trim_end()
            .strip_prefix("msgstr[")
            .and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok());
        (entry.is_obsolete, last) = (obsolete.is_some(), number);
        part = match (keyword.trim_end(), part) {
            ("", _) if part > PoField::Comments => {
                let before = match part {
                    PoField::Context => entry.context.as_mut(),
                    PoField::Plural => entry.plural.as_mut(),
                    PoField::Texts => entry.texts.last_mut(),
                    _ => Some(&mut entry.source),
                };
                if let Some(before) = before {
                    before.push_str(&text);
                }
                part
            }
            ("msgctxt", PoField::Comments) => (entry.context = Some(text), PoField::Context).1,
            ("msgid", PoField::Comments | PoField::Context) => {
                (entry.source = text, PoField::Source).1
            }
            ("msgid_plural", PoField::Source) => (entry.plural = Some(text), PoField::Plural).1,
            ("msgctxt" | "msgid", _) => {
                return Err((number, "the entry before this one has no `msgstr`; add it"));
            }
            (keyword, _)
                if part >= PoField::Source
                    && (keyword == "msgstr" || form == Some(entry.texts.len())) =>
            {
                entry.line = if entry.texts.is_empty() { number } else { entry.line };
                entry.texts.push(text);
                PoField::Texts
            }
            _ if form.is_some() => {
                return Err((
                    number,
                    "plural forms must follow their `msgid` in order, from `msgstr[0]`",
                ));
            }
            _ => {
                return Err((
                    number,
                    "this must start with `msgctxt`, `msgid` or `msgstr`, in that order",
                ));
            }
        };
    }
    if part > PoField::Comments {
        entry.line = if entry.texts.is_empty() { last } else { entry.line };
        entry.texts.resize(entry.texts.len().max(1), String::new());
        entries.push(std::mem::take(&mut entry));
    }
    Ok(Catalogue { entries, closing_comments: entry.comments })
}

#[cfg(feature = "tools")]
pub fn write(catalogue: &Catalogue) -> String {
    let mut file = String::new();
    for entry in &catalogue.entries {
        // gettext wants the flags after the notes and places, and before the previous source.
        let (previous, others): (Vec<_>, Vec<_>) = entry
            .comments
            .iter()
            .cloned()
            .partition(|line| line.starts_with("#|") || line.starts_with("#~|"));
        let flags = (!entry.flags.is_empty()).then(|| format!("#, {}", entry.flags.join(", ")));
        for line in others.into_iter().chain(flags).chain(previous) {
            file += &(line + "\n");
        }
        let mut field = |keyword: &str, text: &str| {
            let (prefix, rows) = (
                if entry.is_obsolete { "#~ " } else { "" },
                text.split_inclusive('\n').collect::<Vec<_>>(),
            );
            writeln!(file, "{prefix}{keyword} {}", quote(if rows.len() > 1 { "" } else { text }))
                .ok();
            rows.iter()
                .filter(|_| rows.len() > 1)
                .for_each(|row| _ = writeln!(file, "{prefix}{}", quote(row)));
        };
        if let Some(context) = &entry.context {
            field("msgctxt", context);
        }
        field("msgid", &entry.source);
        if let Some(plural) = &entry.plural {
            field("msgid_plural", plural);
        }
        for (form, text) in entry.texts.iter().enumerate() {
            field(
                &if entry.plural.is_some() || entry.texts.len() > 1 {
                    format!("msgstr[{form}]")
                } else {
                    "msgstr".into()
                },
                text,
            );
        }
        file.push('\n');
    }
    file.extend(catalogue.closing_comments.iter().flat_map(|line| [line, "\n"]));
    file
}
