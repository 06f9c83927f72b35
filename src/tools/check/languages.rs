//! What has yet to be translated, recorded or shortened, in each of a game's languages.

use std::path::Path;

use super::{CheckReport, fit};
use crate::content::language::{LanguageSettings, MENU, NAME, check_placeholders};
use crate::content::problem::Problem;
use crate::content::{Content, menus};
use crate::formats::source_text::SourceText;
use crate::formats::{self, catalogue};
use crate::platform::files;
use crate::tools::locale::takes::{Take, Takes};
use crate::tools::locale::{gather, rows};
use crate::tools::survey::Survey;

pub fn check(
    folder: &Path,
    content: &Content,
    texts: Vec<SourceText>,
    survey: &Survey,
    report: &mut CheckReport,
) {
    let texts = gather::all(folder, content, texts, survey, &mut report.errors);
    let voiced = content.voice_languages();
    if content.languages.len() > 1 || !voiced.is_empty() {
        report.warnings.extend(survey.lost.iter().cloned());
    }
    for (index, language) in content.languages.iter().enumerate() {
        let reading = LanguageSettings { text: Some(language.clone()), ..Default::default() };
        let (told, findings) = formats::survey_language(&files::folder(folder), content, &reading);
        report.errors.extend(findings.problems);
        if index > 0 {
            report.warnings.extend(untranslated(&told, &texts, &findings.warnings));
        }
        report.warnings.extend(findings.warnings);
        if voiced.contains(&language.as_str()) {
            report.warnings.extend(unrecorded(folder, &told, &texts, survey));
        }
        if report.errors.is_empty() {
            report.warnings.extend(fit::check(folder, told, &texts));
        }
    }
}

/// `known` is what reading the catalogue has warned of.
fn untranslated(told: &Content, texts: &[SourceText], known: &[Problem]) -> Vec<Problem> {
    let (translations, language) = (&told.locale.translations, &told.locale.translations.language);
    let (file, command) =
        (catalogue::file_of(language), format!("`footlight locale GAME {language}`"));
    if !told.files.contains(&file) {
        let message = format!(
            "the language `{language}` has no translations, since there is no {file}; run {command}"
        );
        return vec![Problem::in_file("game.toml", message)];
    }

    let mut warnings = Vec::new();
    for text in texts {
        let context = text.context.as_deref().unwrap_or_default();
        let whole = |context: &str| {
            translations
                .exact(context, &text.text)
                .filter(|forms| forms.iter().all(|form| !form.is_empty()))
        };
        let sources =
            Vec::from_iter([text.text.as_str()].into_iter().chain(text.plural.as_deref()));
        let message = match whole(context).or(whole("")) {
            None if context == MENU && menus::built_in(language, &text.text).is_some() => continue,
            None => {
                let kind = if context == NAME { "the name " } else { "" };
                format!(
                    "{kind}{:?} has no translation in {file}, or a fuzzy one; run {command}, and fill it in",
                    text.text
                )
            }
            Some(forms) => {
                let fault = forms.iter().find_map(|form| check_placeholders(&sources, form).err());
                let is_news =
                    |fault: &String| known.iter().all(|other| !other.message.starts_with(fault));
                let Some(fault) = fault.filter(|fault| text.has_values && is_news(fault)) else {
                    continue;
                };
                format!("in {file} {fault}, so the source is shown; copy each placeholder as it is")
            }
        };
        warnings.push(match text.file.as_str() {
            "" => Problem::in_file(&file, message),
            place => Problem::at(place, text.line, message),
        });
    }
    warnings
}

fn unrecorded(
    folder: &Path,
    told: &Content,
    texts: &[SourceText],
    survey: &Survey,
) -> Vec<Problem> {
    let (takes, language) = (Takes::read(folder, told), &told.locale.translations.language);
    let mut warnings = Vec::new();
    for row in rows::all(texts, told, survey).iter().filter(|row| !row.id.is_empty()) {
        let message = match takes.of(row) {
            Take::Recorded => continue,
            Take::Missing => {
                format!("{:?} has no voice; record voice/{language}/{}.ogg", row.text, row.id)
            }
            Take::Stale(path, old) => format!(
                "{path} was recorded for {old:?}, and the line is now {:?}; record it again, or if the line has moved run `footlight locale GAME {language}`",
                row.text
            ),
        };
        warnings.push(Problem::at(&row.source.file, row.source.line, message));
    }
    warnings
}
