//! Every text that a player can read, each once, with notes for its translator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::content::language::MENU;
use crate::content::problem::Problem;
use crate::content::voice::line_id;
use crate::content::{Content, menus};
use crate::formats::{SourceText, captions};
use crate::platform::files;
use crate::tools::survey::{ScriptPhrase, Survey};

fn of_script(phrase: &ScriptPhrase, content: &Content, survey: &Survey) -> Vec<SourceText> {
    let what = match phrase.kind.as_str() {
        "option" | "topic" | "choose" => Some("An option in a menu".to_owned()),
        "hint" => Some("A hint".to_owned()),
        "screen" => Some("On a screen".to_owned()),
        _ => None,
    };
    let scene = phrase
        .file
        .strip_prefix("scenes/")
        .and_then(|rest| rest.split_once('/'))
        .map(|(scene, _)| format!("In the scene `{scene}`"));
    let notes = what
        .into_iter()
        .chain(scene)
        .chain(phrase.function.as_ref().map(|function| format!("In `{function}`")))
        .collect();
    let plain = SourceText {
        context: phrase.id.clone(),
        text: phrase.text.clone(),
        plural: phrase.plural.clone(),
        notes,
        file: phrase.file.clone(),
        line: phrase.line,
        speaker: None,
    };
    let spoken = |speaker: &String| SourceText {
        context: Some(phrase.id.clone().unwrap_or_else(|| line_id(speaker, &phrase.text))),
        speaker: Some(speaker.clone()),
        ..plain.clone()
    };
    let lines: Vec<_> =
        survey.actors(phrase.speakers.as_deref(), content).into_iter().map(spoken).collect();
    // With an id, a line can be recorded even where its speaker is not known.
    if lines.is_empty() {
        vec![SourceText { speaker: phrase.id.as_ref().map(|_| String::new()), ..plain }]
    } else {
        lines
    }
}

pub fn all(
    folder: &Path,
    content: &Content,
    mut phrases: Vec<SourceText>,
    survey: &Survey,
    warnings: &mut Vec<Problem>,
) -> Vec<SourceText> {
    phrases.extend(survey.phrases.iter().flat_map(|phrase| of_script(phrase, content, survey)));
    let is_source =
        |stem: &str| !content.languages.iter().any(|code| stem.ends_with(&format!(".{code}")));
    for file in content.files.iter().filter(|file| captions::stem(file).is_some_and(is_source)) {
        let cues = captions::parse(&files::text(&folder.join(file)).unwrap_or_default(), |_, _| {})
            .into_iter();
        phrases.extend(cues.map(|cue| SourceText {
            text: cue.text,
            notes: vec!["A subtitle in a film".into()],
            file: file.clone(),
            line: cue.line,
            ..SourceText::default()
        }));
    }
    phrases.retain(|phrase| !phrase.text.is_empty());
    phrases.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));

    let mut gathered: Vec<SourceText> = Vec::new();
    let (mut known, mut ids) = (BTreeSet::new(), BTreeMap::new());
    for (index, phrase) in phrases
        .iter()
        .enumerate()
        .filter(|(_, phrase)| known.insert((&phrase.context, &phrase.text)))
    {
        let mut notes = Vec::new();
        if let Some(speaker) = &phrase.speaker {
            notes.extend(
                content
                    .cast
                    .get(speaker)
                    .map(|role| format!("Spoken by {} ({speaker})", role.name)),
            );
            if let Some(first) = ids.insert(&phrase.context, phrase) {
                let message = format!(
                    "the line at {}:{} has this id and another text; give one of them a new id",
                    first.file, first.line
                );
                warnings.push(Problem::at(&phrase.file, phrase.line, message));
            }
        }
        notes.extend(phrase.notes.iter().cloned());
        let is_neighbour = |other: &&SourceText| {
            phrase.speaker.is_some()
                && other.speaker.is_some()
                && other.file == phrase.file
                && other.text != phrase.text
                && other.notes.last() == phrase.notes.last()
        };
        let (before, after) = (
            phrases[..index].iter().rev().take(8).find(is_neighbour),
            phrases[index..].iter().take(8).find(is_neighbour),
        );
        notes.extend(
            [("Line before", before), ("Line after", after)]
                .into_iter()
                .filter_map(|(which, other)| Some(format!("{which}: {}", other?.text))),
        );
        gathered.push(SourceText { notes, ..phrase.clone() });
    }
    let own = |text: &str| SourceText {
        context: Some(MENU.into()),
        text: text.into(),
        notes: vec!["In the engine's own menus".into()],
        ..SourceText::default()
    };
    gathered.extend(menus::sources().map(own));
    gathered
}
