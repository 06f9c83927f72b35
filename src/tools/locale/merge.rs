//! Brings a catalogue up to date. No translation or translator's comment is ever dropped: one that
//! has no text any more is kept as obsolete.

use std::collections::BTreeSet;

use super::pairing::{Pair, has_work, is_anothers, is_translators, pair};
use crate::content::language::{MENU, NAME, placeholders};
use crate::content::plural::PluralRule;
use crate::content::{Content, menus};
use crate::formats::catalogue;
use crate::formats::po::{self, HAS_PLACEHOLDERS, PoEntry, quote};
use crate::formats::source_text::SourceText;

fn header(old: Option<PoEntry>, content: &Content, language: &str, rule: &str) -> PoEntry {
    let mut header = old.unwrap_or_default();
    header.texts.resize(1, String::new());
    let fields = [
        ("Project-Id-Version", content.id.as_str()),
        ("Language", language),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
        ("Plural-Forms", rule),
    ];
    // It is written as UTF-8, whatever it was.
    if let Some(label) = po::charset_label(header.texts[0].as_bytes())
        && !label.eq_ignore_ascii_case("UTF-8")
    {
        header.texts[0] = header.texts[0].replacen(&format!("charset={label}"), "charset=UTF-8", 1);
    }
    // gettext's templates have words in place of the numbers.
    if let Some(blank) = header.field("Plural-Forms").filter(|text| text.contains("INTEGER")) {
        header.texts[0] = header.texts[0].replacen(blank, rule, 1);
    }
    for (name, value) in fields {
        if header.field(name).is_none() {
            let text = &mut header.texts[0];
            *text = format!("{}\n{name}: {value}\n", text.trim_end()).trim_start().to_owned();
        }
    }
    header
}

fn one_line(text: String) -> String {
    let is_break = |letter: char| letter.is_control() || "\u{2028}\u{2029}".contains(letter);
    text.replace(is_break, " ").trim_end().to_owned()
}

/// What a translation was made for. A fuzzy one that already says so has not been looked at since.
fn made_for(before: &PoEntry, text: &SourceText) -> Vec<String> {
    let kept = before
        .comments
        .iter()
        .filter_map(|line| line.strip_prefix("#|").or(line.strip_prefix("#~|")));
    let kept = Vec::from_iter(kept.map(|rest| format!("#|{rest}")));
    let is_same = (&before.context, &before.source, &before.plural)
        == (&text.context, &text.text, &text.plural);
    if is_same || (before.is_fuzzy() && !kept.is_empty()) {
        return kept;
    }
    // Only a line's id tells the translator where to look.
    let is_line = |context: &&String| ![MENU, NAME].contains(&context.as_str());
    let context =
        before.context.as_ref().filter(|_| before.context != text.context).filter(is_line);
    let parts = [
        ("msgctxt", context),
        ("msgid", Some(&before.source)),
        ("msgid_plural", before.plural.as_ref()),
    ];
    parts
        .into_iter()
        .filter_map(|(key, value)| Some(format!("#| {key} {}", quote(value?))))
        .collect()
}

/// `forms` is how many a plural has in the language.
fn entry_for(
    text: &SourceText,
    before: PoEntry,
    (is_borrowed, is_recast): (bool, bool),
    language: &str,
    forms: usize,
) -> PoEntry {
    let has_changed =
        is_borrowed || is_recast || before.source != text.text || before.plural != text.plural;
    let is_fuzzy = (before.has_text() && has_changed) || before.is_fuzzy();

    // A translator's comment is about the text that it was written beside.
    let own_comments = before.comments.iter().filter(|line| is_translators(line) && !is_borrowed);
    let mut comments = Vec::from_iter(own_comments.cloned());
    // gettext allows no second entry for the same words, not even an obsolete one.
    let spare_forms =
        before.texts.iter().skip(1).filter(|form| text.plural.is_none() && !form.is_empty());
    comments.extend(spare_forms.map(|form| format!("# Earlier plural form: {}", quote(form))));
    comments.extend(text.notes.iter().map(|note| one_line(format!("#. {note}"))));
    if let Some(own) =
        menus::built_in(language, &text.text).filter(|_| text.context.as_deref() == Some(MENU))
    {
        comments.push(one_line(format!("#. Left empty, it reads: {own}")));
    }
    let places = [(text.file.clone(), text.line)].into_iter().chain(text.repeats.iter().cloned());
    comments.extend(
        places
            .filter(|(file, _)| !file.is_empty())
            .map(|(file, line)| one_line(format!("#: {file}:{line}"))),
    );
    if is_fuzzy {
        comments.extend(made_for(&before, text));
    }

    let mut sources = [&text.text].into_iter().chain(&text.plural);
    let has_placeholders =
        text.has_values && sources.any(|source| !placeholders(source).is_empty());
    let own_flags = [("fuzzy", is_fuzzy), (HAS_PLACEHOLDERS, has_placeholders)];
    let mut flags = Vec::from_iter(
        own_flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| (*flag).to_owned()),
    );
    flags.extend(
        before.flags.into_iter().filter(|flag| own_flags.iter().all(|(own, _)| own != flag)),
    );
    let mut texts = before.texts;
    texts.resize(if text.plural.is_some() { forms.max(texts.len()) } else { 1 }, String::new());
    PoEntry {
        comments,
        flags,
        context: text.context.clone(),
        source: text.text.clone(),
        plural: text.plural.clone(),
        texts,
        ..PoEntry::default()
    }
}

pub fn merge(
    mut old: Vec<PoEntry>,
    phrases: &[SourceText],
    content: &Content,
    language: &str,
) -> Vec<PoEntry> {
    let rule = catalogue::usual_rule(language, &old);
    let header = header(
        old.iter().position(PoEntry::is_header).map(|index| old.remove(index)),
        content,
        language,
        &rule,
    );
    let forms = header.field("Plural-Forms").and_then(PluralRule::parse).unwrap_or_default().forms;
    let (mut entries, mut used) = (vec![header], BTreeSet::new());
    for (text, pair) in phrases.iter().zip(pair(&old, phrases, content)) {
        let (before, is_borrowed) = match pair {
            Some(Pair::Own(index)) => {
                used.insert(index);
                (old[index].clone(), false)
            }
            Some(Pair::Borrowed(index)) => (old[index].clone(), true),
            None => (PoEntry::default(), false),
        };
        let is_recast = is_anothers(&before, text, content);
        entries.push(entry_for(text, before, (is_borrowed, is_recast), language, forms));
    }
    for (index, entry) in
        old.iter().enumerate().filter(|(index, entry)| !used.contains(index) && has_work(entry))
    {
        // One with no place was written by its translator, for a text that cannot be gathered, and
        // stays in use.
        let is_obsolete = entry.is_obsolete
            || entry.comments.iter().any(|line| line.starts_with("#:"))
            || entry.context.as_deref() == Some(MENU);
        let mut comments = entry.comments.clone();
        if is_obsolete {
            for line in comments.iter_mut().filter(|line| line.starts_with("#|")) {
                line.insert(1, '~');
            }
            comments.retain(|line| is_translators(line) || line.starts_with("#~|"));
        }
        entries.push(PoEntry { is_obsolete, comments, ..old[index].clone() });
    }
    entries.sort_by_key(|entry| entry.is_obsolete);
    entries
}
