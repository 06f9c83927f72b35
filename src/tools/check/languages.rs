//! What has yet to be translated or recorded, in each of a game's languages.

use std::path::Path;

use super::CheckReport;
use crate::content::language::{LanguageSettings, MENU, NAME};
use crate::content::problem::Problem;
use crate::content::{Content, menus};
use crate::formats::{self, SourceText, catalogue};
use crate::tools::locale::gather;
use crate::tools::survey::Survey;

pub fn check(
    folder: &Path,
    content: &Content,
    phrases: Vec<SourceText>,
    survey: &Survey,
    report: &mut CheckReport,
) {
    let phrases = gather::all(folder, content, phrases, survey, &mut report.errors);
    let voiced = content.voice_languages();
    if content.languages.len() > 1 || !voiced.is_empty() {
        report.warnings.extend(survey.lost.iter().cloned());
    }
    for (index, language) in content.languages.iter().enumerate() {
        let (told, findings) = formats::survey_language(
            &crate::platform::files::folder(folder),
            content,
            &LanguageSettings { text: Some(language.clone()), ..LanguageSettings::default() },
        );
        report.errors.extend(findings.problems);
        report.warnings.extend(findings.warnings);
        let (file, command) =
            (catalogue::file_of(language), format!("`footlight locale GAME {language}`"));
        if index > 0 && !content.files.contains(&file) {
            report.warnings.push(Problem::in_file(
                "game.toml",
                format!("the language `{language}` has no translations, since there is no {file}; run {command}"),
            ));
        }
        for phrase in &phrases {
            let mut warn = |message: String| match phrase.file.as_str() {
                "" => report.warnings.push(Problem::in_file(&file, message)),
                place => report.warnings.push(Problem::at(place, phrase.line, message)),
            };
            let context = phrase.context.as_deref().unwrap_or_default();
            let has = |context: &str| {
                told.locale
                    .translations
                    .exact(context, &phrase.text)
                    .is_some_and(|forms| forms.iter().all(|form| !form.is_empty()))
            };
            let is_translated = has(context)
                || has("")
                || (context == MENU && menus::built_in(language, &phrase.text).is_some());
            if index > 0 && content.files.contains(&file) && !is_translated {
                let kind = if context == NAME { "the name " } else { "" };
                warn(format!(
                    "{kind}{:?} has no translation in {file}, or a fuzzy one; run {command}, and fill it in",
                    phrase.text
                ));
            }
            if phrase.speaker.is_some()
                && voiced.contains(&language.as_str())
                && told.voice(context).is_none()
            {
                warn(format!(
                    "{:?} has no voice; record voice/{language}/{context}.ogg",
                    phrase.text
                ));
            }
        }
    }
}
