//! Every text that a player can read, each once, with notes for its translator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::content::language::{MENU, placeholders};
use crate::content::problem::Problem;
use crate::content::voice::line_id;
use crate::content::{Content, menus};
use crate::formats::captions;
use crate::formats::source_text::{Origin, SourceText, Speaker, Spoken};
use crate::platform::files;
use crate::tools::source;
use crate::tools::survey::{ScriptPhrase, Survey};

/// Starts the note that names a line's speaker, which ends with their id in brackets.
pub const SPOKEN_BY: &str = "Spoken by ";
/// The note on a text that is shown in a menu of things to say.
pub const IN_A_MENU: &str = "An option in a menu";

fn notes_on(phrase: &ScriptPhrase) -> Vec<String> {
    let what = match phrase.kind.as_str() {
        "option" | "topic" | "choose" => Some(IN_A_MENU),
        "hint" => Some("A hint"),
        "screen" => Some("On a screen"),
        "narrate" => Some("Narration"),
        _ => None,
    };
    let mut notes = Vec::from_iter(what.map(str::to_owned));
    if let Some((scene, _)) =
        phrase.place.file.strip_prefix("scenes/").and_then(|rest| rest.split_once('/'))
    {
        notes.push(format!("In the scene `{scene}`"));
    }
    notes.extend(phrase.function.as_ref().map(|function| format!("In `{function}`")));
    notes
}

/// One for each actor who may say it.
fn of_script(
    folder: &Path,
    phrase: &ScriptPhrase,
    content: &Content,
    survey: &Survey,
) -> Vec<SourceText> {
    let (mut file, mut line) = (phrase.place.file.clone(), phrase.place.line);
    if let Some(table) =
        phrase.table.as_ref().and_then(|name| content.file(&format!("data/{name}.toml")).ok())
    {
        (line, file) = (source::line_of(&folder.join(&table), &phrase.address).unwrap_or(1), table);
    }
    let plain = SourceText {
        context: phrase.id.clone(),
        text: phrase.text.clone(),
        plural: phrase.plural.clone(),
        has_values: phrase.has_values,
        notes: notes_on(phrase),
        file,
        line,
        ..SourceText::default()
    };
    let origin = match (&phrase.tag, &phrase.function) {
        (Some(_), Some(node)) => Origin::Node(node.clone()),
        _ => Origin::Script(phrase.place.clone()),
    };
    let spoken = |speaker: Speaker| {
        let usual_id = match &speaker {
            Speaker::Actor(actor) => Some(line_id(actor, &phrase.text)),
            Speaker::Narrator => Some(line_id("", &phrase.text)),
            Speaker::Unknown => None,
        };
        let spoken = Spoken {
            speaker,
            direction: phrase.direction.clone(),
            before: phrase.before.clone(),
            after: phrase.after.clone(),
            is_draft: phrase.is_draft,
            origin: origin.clone(),
        };
        SourceText {
            context: phrase.id.clone().or(usual_id),
            spoken: Some(spoken),
            ..plain.clone()
        }
    };

    let actors = survey.actors(phrase.speakers.as_deref(), content);
    match phrase.kind.as_str() {
        "narrate" => vec![spoken(Speaker::Narrator)],
        "say" if actors.is_empty() => vec![spoken(Speaker::Unknown)],
        _ if actors.is_empty() => {
            let notes = phrase.before.iter().map(|text| format!("Line before: {text}"));
            vec![SourceText { notes: plain.notes.iter().cloned().chain(notes).collect(), ..plain }]
        }
        _ => actors.into_iter().map(|actor| spoken(Speaker::Actor(actor.clone()))).collect(),
    }
}

fn of_films(folder: &Path, content: &Content) -> Vec<SourceText> {
    let is_source =
        |stem: &str| !content.languages.iter().any(|code| stem.ends_with(&format!(".{code}")));
    let mut texts = Vec::new();
    for file in content.files.iter().filter(|file| captions::stem(file).is_some_and(is_source)) {
        let cues = captions::parse(&files::text(&folder.join(file)).unwrap_or_default(), |_, _| {});
        texts.extend(cues.into_iter().map(|cue| SourceText {
            text: cue.text,
            notes: vec!["A subtitle in a film".into()],
            file: file.clone(),
            line: cue.line,
            ..SourceText::default()
        }));
    }
    texts
}

/// Makes one text stand for another place too. Only what is true of both is kept of its neighbours.
fn add_repeat(first: &mut SourceText, other: SourceText) {
    let place = (other.file, other.line);
    if (&first.file, first.line) != (&place.0, place.1) && !first.repeats.contains(&place) {
        first.repeats.push(place);
    }
    first.has_values |= other.has_values;
    for note in other.notes {
        if !first.notes.contains(&note) {
            first.notes.push(note);
        }
    }
    match (&mut first.spoken, other.spoken) {
        (Some(own), Some(other)) => {
            own.before.take_if(|text| other.before.as_ref() != Some(text));
            own.after.take_if(|text| other.after.as_ref() != Some(text));
            own.direction = own.direction.take().or(other.direction);
        }
        (own @ None, other) => *own = other,
        _ => {}
    }
}

fn describe_line(text: &mut SourceText, content: &Content) {
    let Some(spoken) = &text.spoken else { return };
    if let Speaker::Actor(actor) = &spoken.speaker
        && let Some(role) = content.cast.get(actor)
    {
        text.notes.insert(0, format!("{SPOKEN_BY}{} ({actor})", role.name));
    }
    for (label, note) in [
        ("Direction", &spoken.direction),
        ("Line before", &spoken.before),
        ("Line after", &spoken.after),
    ] {
        text.notes.extend(note.as_ref().map(|note| format!("{label}: {note}")));
    }
}

/// `texts` are those of the game's files, apart from its scripts.
pub fn all(
    folder: &Path,
    content: &Content,
    mut texts: Vec<SourceText>,
    survey: &Survey,
    problems: &mut Vec<Problem>,
) -> Vec<SourceText> {
    let scripted = Vec::from_iter(
        survey.phrases.iter().flat_map(|phrase| of_script(folder, phrase, content, survey)),
    );
    // A table's text that a script says is that line, and no text of its own.
    let said = BTreeSet::from_iter(scripted.iter().map(|text| (&text.file, text.line, &text.text)));
    texts.retain(|text| !said.contains(&(&text.file, text.line, &text.text)));
    for text in texts.iter_mut().filter(|text| text.file.starts_with("data/")) {
        text.has_values = !placeholders(&text.text).is_empty();
    }
    texts.extend(scripted);
    texts.extend(of_films(folder, content));
    texts.retain(|text| !text.text.is_empty());
    texts.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));

    let mut gathered: Vec<SourceText> = Vec::new();
    let (mut places, mut ids) = (BTreeMap::new(), BTreeMap::new());
    for text in texts {
        let place =
            *places.entry((text.context.clone(), text.text.clone())).or_insert(gathered.len());
        if let Some(first) = gathered.get_mut(place) {
            add_repeat(first, text);
            continue;
        }
        if let Some(id) = text.context.clone().filter(|_| text.spoken.is_some())
            && let Some(first) = ids.insert(id, format!("{}:{}", text.file, text.line))
        {
            let message = format!(
                "the line at {first} has this id and another text; give one of them a new id"
            );
            problems.push(Problem::at(&text.file, text.line, message));
        }
        gathered.push(text);
    }
    for text in &mut gathered {
        describe_line(text, content);
    }
    let own = |text: &str| SourceText {
        context: Some(MENU.into()),
        text: text.into(),
        has_values: true,
        notes: vec!["In the engine's own menus".into()],
        ..SourceText::default()
    };
    gathered.extend(menus::sources().map(own));
    gathered
}
