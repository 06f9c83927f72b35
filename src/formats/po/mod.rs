//! gettext's PO format, read and written. The `polib` crate gives no line numbers, and panics on an
//! unclosed quote, which is a translator's likeliest slip.

mod tokens;

#[cfg(feature = "tools")]
use std::fmt::Write;

use self::tokens::Token;
#[cfg(feature = "tools")]
pub use self::tokens::{charset_label, quote};

/// The flag of an entry whose braces are filled in.
pub const HAS_PLACEHOLDERS: &str = "python-brace-format";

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
pub fn parse(bytes: &[u8]) -> Result<Catalogue, (u32, String)> {
    let (mut entries, mut entry, mut part, mut last) =
        (Vec::new(), PoEntry::default(), PoField::Comments, 0);
    let mut tokens = tokens::read(bytes)?.into_iter().peekable();
    while let Some((line, token)) = tokens.next() {
        let fail = |message: &str| Err((line, message.to_owned()));
        let is_form = matches!(&token, Token::Keyword(word, _) if word.starts_with("msgstr["));
        if part == PoField::Texts && !is_form {
            entries.push(std::mem::take(&mut entry));
            part = PoField::Comments;
        }
        let (keyword, is_obsolete) = match token {
            Token::Keyword(keyword, is_obsolete) => (keyword, is_obsolete),
            Token::Text(_) => (String::new(), false),
            Token::Comment(comment) => {
                match comment.strip_prefix("#,").or(comment.strip_prefix("#!")) {
                    Some(flags) => {
                        let flags = flags.split(',').map(str::trim).filter(|flag| !flag.is_empty());
                        entry.flags.extend(flags.map(str::to_owned));
                    }
                    None => entry.comments.push(comment),
                }
                continue;
            }
        };
        let mut pieces = Vec::new();
        while let Some((_, Token::Text(piece))) =
            tokens.next_if(|(_, token)| matches!(token, Token::Text(_)))
        {
            pieces.push(piece);
        }
        let (text, next_form) = (pieces.concat(), format!("msgstr[{}]", entry.texts.len()));

        match (keyword.as_str(), part) {
            // It says which of several compiled files the entries after it are for.
            ("domain", PoField::Comments) => continue,
            ("msgctxt", PoField::Comments) => {
                (entry.context, part) = (Some(text), PoField::Context)
            }
            ("msgid", PoField::Comments | PoField::Context) => {
                (entry.source, part) = (text, PoField::Source)
            }
            ("msgid_plural", PoField::Source) => {
                (entry.plural, part) = (Some(text), PoField::Plural)
            }
            ("msgctxt" | "msgid", _) => {
                return fail("the entry before this one has no `msgstr`; add it");
            }
            _ if part >= PoField::Source && (keyword == "msgstr" || keyword == next_form) => {
                entry.line = if entry.texts.is_empty() { line } else { entry.line };
                entry.texts.push(text);
                part = PoField::Texts;
            }
            _ if is_form => {
                return fail("plural forms must follow their `msgid` in order, from `msgstr[0]`");
            }
            _ => return fail("this must start with `msgctxt`, `msgid` or `msgstr`, in that order"),
        }
        if pieces.is_empty() {
            return fail(tokens::BAD_QUOTES);
        }
        (entry.is_obsolete, last) = (is_obsolete, line);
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
