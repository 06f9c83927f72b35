//! Finds each text's entry in the catalogue as it was.

use std::collections::{BTreeMap, BTreeSet};

use super::gather::SPOKEN_BY;
use crate::content::Content;
use crate::content::language::{MENU, NAME};
use crate::formats::po::PoEntry;
use crate::formats::source_text::{SourceText, Speaker};

/// From 0 to 1: how like an old text a new one must be to count as its rewording.
const ALIKE: f64 = 0.5;

/// Each has the entry's place.
#[derive(Clone, Copy)]
pub enum Pair {
    /// The text's own, perhaps from before it was moved or reworded.
    Own(usize),
    /// That of another text with the same words.
    Borrowed(usize),
}

/// The engine writes the other comments, anew each time.
pub fn is_translators(comment: &str) -> bool {
    !["#.", "#:", "#|", "#~|"].iter().any(|mark| comment.starts_with(mark))
}

pub fn has_work(entry: &PoEntry) -> bool {
    entry.texts.iter().any(|text| !text.is_empty())
        || entry.comments.iter().any(|line| is_translators(line))
}

/// The context itself, but the same for all lines.
fn kind_of(context: &Option<String>) -> Option<&str> {
    context.as_deref().map(|context| if [MENU, NAME].contains(&context) { context } else { "" })
}

/// Whether an entry was made for another speaker. One who is no longer in the cast may have been
/// renamed.
pub fn is_anothers(entry: &PoEntry, text: &SourceText, content: &Content) -> bool {
    let mut speakers = entry.comments.iter().filter_map(|line| {
        line.strip_prefix("#. ")?.strip_prefix(SPOKEN_BY)?.strip_suffix(')')?.rsplit('(').next()
    });
    let own = text.spoken.as_ref().map(|spoken| &spoken.speaker);
    speakers.any(|old| {
        content.cast.contains_key(old) && matches!(own, Some(Speaker::Actor(new)) if new != old)
    })
}

fn has_same_cue(entry: &PoEntry, text: &SourceText) -> bool {
    let cue = text.spoken.as_ref().and_then(|spoken| spoken.before.as_deref());
    cue.is_some() && entry.comments.iter().any(|line| line.strip_prefix("#. Line before: ") == cue)
}

/// Whether an entry with a text's words may have been made for that very text.
fn may_have_moved(entry: &PoEntry, text: &SourceText, content: &Content) -> bool {
    // A text may have been given an id where it stands.
    let place = format!("#: {}:", text.file);
    let has_gained_id = entry.context.is_none()
        && text.spoken.is_some()
        && entry.comments.iter().any(|line| line.starts_with(&place));
    has_gained_id
        || (kind_of(&entry.context) == kind_of(&text.context) && !is_anothers(entry, text, content))
}

/// By the first of these that has one: the same id and text; the same text, whose own id has gone or
/// now belongs to another line; the same id; the same text anywhere; the most alike.
pub fn pair(old: &[PoEntry], texts: &[SourceText], content: &Content) -> Vec<Option<Pair>> {
    let places = || old.iter().enumerate();
    let exact = BTreeMap::from_iter(
        places().rev().map(|(index, entry)| ((&entry.context, &entry.source), index)),
    );
    let mut pairs = Vec::from_iter(
        texts.iter().map(|text| exact.get(&(&text.context, &text.text)).copied().map(Pair::Own)),
    );
    // In the order of the file, which ends with the obsolete ones.
    let mut free =
        BTreeSet::from_iter(places().filter(|(_, entry)| has_work(entry)).map(|(index, _)| index));
    let mut by_text = BTreeMap::<_, Vec<_>>::new();
    for &index in &free {
        by_text.entry(&old[index].source).or_default().push(index);
    }
    for pair in pairs.iter().flatten() {
        let (Pair::Own(index) | Pair::Borrowed(index)) = pair;
        free.remove(index);
    }
    let namesakes = |text: &SourceText| by_text.get(&text.text).into_iter().flatten().copied();

    // Of several with the same words, those that follow the same line belong together.
    for needs_cue in [true, false] {
        for (pair, text) in pairs.iter_mut().zip(texts).filter(|(pair, _)| pair.is_none()) {
            let moved = namesakes(text).find(|index| {
                free.contains(index)
                    && may_have_moved(&old[*index], text, content)
                    && (!needs_cue || has_same_cue(&old[*index], text))
            });
            *pair = moved.and_then(|index| free.take(&index)).map(Pair::Own);
        }
    }

    let lines = free.iter().rev().filter(|&&index| kind_of(&old[index].context) == Some(""));
    let by_id = BTreeMap::from_iter(lines.map(|&index| (&old[index].context, index)));
    for (pair, text) in pairs.iter_mut().zip(texts).filter(|(pair, _)| pair.is_none()) {
        let reworded = by_id.get(&text.context).and_then(|index| free.take(index)).map(Pair::Own);
        *pair = reworded
            .or_else(|| namesakes(text).find(|&index| old[index].has_text()).map(Pair::Borrowed));
    }

    for (pair, text) in pairs.iter_mut().zip(texts).filter(|(pair, _)| pair.is_none()) {
        let (kind, words) = (kind_of(&text.context), text.text.to_lowercase());
        let orphans = free
            .iter()
            .rev()
            .filter(|&&index| !old[index].is_obsolete && kind_of(&old[index].context) == kind);
        let scored = orphans.map(|&index| {
            (strsim::sorensen_dice(&old[index].source.to_lowercase(), &words), index)
        });
        let best = scored.filter(|(score, _)| *score >= ALIKE).max_by(|a, b| a.0.total_cmp(&b.0));
        *pair = best.and_then(|(_, index)| free.take(&index)).map(Pair::Own);
    }
    pairs
}
