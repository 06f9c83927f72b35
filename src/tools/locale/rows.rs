//! What there is to record in a language: a row for each form of each line.

use super::order;
use crate::content::Content;
use crate::content::language::{COUNT, placeholders};
use crate::content::voice::take_id;
use crate::formats::source_text::{SourceText, Speaker};
use crate::tools::survey::Survey;

pub struct Row<'a> {
    /// The name of its recording. It is empty if that depends on who turns out to say it.
    pub id: String,
    pub speaker: &'a str,
    pub text: &'a str,
    pub is_translated: bool,
    pub scene: Option<&'a str>,
    pub source: &'a SourceText,
    /// Why it should not be recorded yet.
    pub obstacle: Option<String>,
}

fn obstacle(source: &SourceText, text: &str, is_translated: bool) -> Option<String> {
    let spoken = source.spoken.as_ref()?;
    let value = placeholders(text).into_iter().find(|name| source.has_values && *name != COUNT);
    Some(if spoken.is_draft {
        "it is a draft".to_owned()
    } else if source.context.is_none() {
        "its speaker is worked out in play; give it an `id=`".to_owned()
    } else if !is_translated {
        "it has no translation, or a fuzzy one".to_owned()
    } else if let Some(name) = value {
        format!("`{{{name}}}` is filled in during play")
    } else {
        let (file, line) = source.repeats.first()?;
        format!("the line at {file}:{line} shares its take; `--write-ids` parts them")
    })
}

/// `content` is in the language to record.
pub fn all<'a>(texts: &'a [SourceText], content: &'a Content, survey: &'a Survey) -> Vec<Row<'a>> {
    let translations = &content.locale.translations;
    let is_source = translations.language == content.languages[0];
    let mut rows = Vec::new();
    for (source, scene) in order::of_play(texts, content, survey) {
        let speaker = match source.spoken.as_ref().map(|spoken| &spoken.speaker) {
            Some(Speaker::Actor(actor)) => actor,
            Some(Speaker::Narrator) => "(narrator)",
            _ => "",
        };
        let id = source.context.as_deref();
        let translated = id
            .and_then(|id| translations.exact(id, &source.text))
            .or(translations.exact("", &source.text));
        let forms = match &source.plural {
            None => 1,
            Some(_) if is_source => 2,
            Some(_) => translations.rule.forms,
        };
        for form in 0..forms {
            let own = translated.and_then(|texts| texts.get(form)).filter(|text| !text.is_empty());
            let written = source.plural.as_ref().filter(|_| form > 0).unwrap_or(&source.text);
            let (text, is_translated) = (own.unwrap_or(written), is_source || own.is_some());
            let id = id.map(|id| take_id(id, form)).unwrap_or_default();
            let obstacle = obstacle(source, text, is_translated);
            rows.push(Row { id, speaker, text, is_translated, scene, source, obstacle });
        }
    }
    rows
}
