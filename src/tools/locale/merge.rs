//! Brings a catalogue up to date. No translation or translator's comment is ever dropped: one that
//! has no text any more is kept as obsolete.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::content::language::{MENU, NAME, placeholders};
use crate::content::plural::PluralRule;
use crate::content::{Content, menus};
use crate::formats::po::{self, PoEntry, quote};
use crate::formats::{SourceText, catalogue};

/// From 0 to 1: how like an old text a new one must be to count as its rewording.
const ALIKE: f64 = 0.5;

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

fn is_line(context: &Option<String>) -> bool {
    context.as_deref().is_some_and(|context| ![MENU, NAME].contains(&context))
}

/// The engine writes the other comments, anew each time.
fn is_translators(comment: &str) -> bool {
    !["#.", "#:", "#|", "#~|"].iter().any(|mark| comment.starts_with(mark))
}

fn has_work(entry: &PoEntry) -> bool {
    entry.texts.iter().any(|text| !text.is_empty())
        || entry.comments.iter().any(|line| is_translators(line))
}

/// The old entry for each phrase, by the first of these that has one: the same id and text; the
/// same text, whose own id has gone or now belongs to another line; the same id; the same text
/// anywhere; the most alike.
fn pair(old: &[PoEntry], phrases: &[SourceText]) -> Vec<Option<usize>> {
    let exact: BTreeMap<_, _> = old
        .iter()
        .enumerate()
        .rev()
        .map(|(index, entry)| ((&entry.context, &entry.source), index))
        .collect();
    let mut pairs: Vec<_> =
        phrases.iter().map(|phrase| exact.get(&(&phrase.context, &phrase.text)).copied()).collect();
    let usable = || old.iter().enumerate().filter(|(_, entry)| has_work(entry));
    // Those that no phrase has yet, in the order of the file, which ends with the obsolete ones.
    let free = |pairs: &[Option<usize>]| {
        let taken: BTreeSet<_> = pairs.iter().flatten().copied().collect();
        usable().filter(move |(index, _)| !taken.contains(index))
    };

    let mut moved = BTreeMap::<_, VecDeque<_>>::new();
    for (index, entry) in free(&pairs) {
        moved.entry((is_line(&entry.context), &entry.source)).or_default().push_back(index);
    }
    for (pair, phrase) in pairs.iter_mut().zip(phrases).filter(|(pair, _)| pair.is_none()) {
        *pair =
            moved.get_mut(&(is_line(&phrase.context), &phrase.text)).and_then(VecDeque::pop_front);
    }

    let by_id: BTreeMap<_, _> = free(&pairs)
        .rev()
        .filter(|(_, entry)| is_line(&entry.context))
        .map(|(index, entry)| (&entry.context, index))
        .collect();
    let translated = usable().rev().filter(|(_, entry)| entry.has_text());
    let by_text: BTreeMap<_, _> = translated.map(|(index, entry)| (&entry.source, index)).collect();
    for (pair, phrase) in pairs.iter_mut().zip(phrases).filter(|(pair, _)| pair.is_none()) {
        *pair = by_id.get(&phrase.context).or(by_text.get(&phrase.text)).copied();
    }

    let orphans: Vec<_> = free(&pairs).rev().filter(|(_, entry)| !entry.is_obsolete).collect();
    for (pair, phrase) in pairs.iter_mut().zip(phrases).filter(|(pair, _)| pair.is_none()) {
        let is_of_kind = |entry: &PoEntry| {
            is_line(&entry.context) == is_line(&phrase.context)
                && (entry.context.as_deref() == Some(MENU))
                    == (phrase.context.as_deref() == Some(MENU))
        };
        let likeness =
            |text: &str| strsim::sorensen_dice(&text.to_lowercase(), &phrase.text.to_lowercase());
        let scored = orphans
            .iter()
            .filter(|(_, entry)| is_of_kind(entry))
            .map(|(index, entry)| (likeness(&entry.source), *index));
        *pair = scored
            .filter(|(score, _)| *score >= ALIKE)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index);
    }
    pairs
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
    let pairs = pair(&old, phrases);
    let entry = |(phrase, pair): (&SourceText, &Option<usize>)| {
        let before = pair.map(|index| old[index].clone()).unwrap_or_default();
        let has_changed =
            before.has_text() && (before.source != phrase.text || before.plural != phrase.plural);
        let is_fuzzy = has_changed || before.is_fuzzy();
        let mut comments: Vec<_> =
            before.comments.iter().filter(|line| is_translators(line)).cloned().collect();
        // gettext allows no second entry for the same words, not even an obsolete one.
        let spare_forms =
            before.texts.iter().skip(1).filter(|text| phrase.plural.is_none() && !text.is_empty());
        comments.extend(spare_forms.map(|text| format!("# Earlier plural form: {}", quote(text))));
        let own = menus::built_in(language, &phrase.text)
            .filter(|_| phrase.context.as_deref() == Some(MENU));
        let notes = phrase
            .notes
            .iter()
            .cloned()
            .chain(own.map(|text| format!("Left empty, it reads: {text}")));
        let one_line = |text: String| {
            text.replace(
                |letter: char| letter.is_control() || "\u{2028}\u{2029}".contains(letter),
                " ",
            )
            .trim_end()
            .to_owned()
        };
        comments.extend(notes.map(|note| one_line(format!("#. {note}"))));
        if !phrase.file.is_empty() {
            comments.push(one_line(format!("#: {}:{}", phrase.file, phrase.line)));
        }
        if has_changed {
            comments.push(format!("#| msgid {}", quote(&before.source)))
        } else {
            comments.extend(
                before.comments.iter().filter(|line| is_fuzzy && line.starts_with("#|")).cloned(),
            )
        }
        let has_placeholders = [Some(&phrase.text), phrase.plural.as_ref()]
            .into_iter()
            .flatten()
            .any(|text| !placeholders(text).is_empty());
        let mut flags: Vec<_> = [("fuzzy", is_fuzzy), ("python-brace-format", has_placeholders)]
            .iter()
            .filter(|flag| flag.1)
            .map(|flag| flag.0.to_owned())
            .collect();
        flags.extend(
            before
                .flags
                .iter()
                .filter(|flag| !["fuzzy", "python-brace-format"].contains(&flag.as_str()))
                .cloned(),
        );
        let mut texts = before.texts;
        texts.resize(
            if phrase.plural.is_some() { forms.max(texts.len()) } else { 1 },
            String::new(),
        );
        PoEntry {
            comments,
            flags,
            context: phrase.context.clone(),
            source: phrase.text.clone(),
            plural: phrase.plural.clone(),
            texts,
            ..PoEntry::default()
        }
    };
    let mut entries: Vec<_> =
        [header].into_iter().chain(phrases.iter().zip(&pairs).map(entry)).collect();
    let used: BTreeSet<_> = pairs.iter().flatten().collect();
    for (index, entry) in
        old.iter().enumerate().filter(|(index, entry)| !used.contains(index) && has_work(entry))
    {
        // One with no place was written by its translator, for a text that cannot be gathered, and
        // stays in use.
        let is_obsolete = entry.is_obsolete
            || entry.comments.iter().any(|line| line.starts_with("#:"))
            || entry.context.as_deref() == Some(MENU);
        let comments = entry
            .comments
            .iter()
            .filter(|line| !is_obsolete || is_translators(line) || line.starts_with("#~|"));
        entries.push(PoEntry {
            is_obsolete,
            comments: comments.cloned().collect(),
            ..old[index].clone()
        });
    }
    entries.sort_by_key(|entry| entry.is_obsolete);
    entries
}
