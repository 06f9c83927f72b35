//! The texts that have to shrink to fit their box or page. They are laid out by the game's own views.

use std::path::Path;

use crate::content::Content;
use crate::content::cutscene::SpeechStyle;
use crate::content::problem::Problem;
use crate::formats::source_text::{Origin, SourceText, Speaker};
use crate::game::Game;
use crate::platform::files;
use crate::tools::locale::gather::IN_A_MENU;
use crate::ui::Squeezed;
use crate::{runtime, story};

/// The longest texts of a kind are tried first, until so many in a row have fitted.
const ENOUGH: usize = 12;
/// Characters of a text that a message quotes.
const QUOTED: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Line(SpeechStyle),
    Option,
}

fn slots(text: &SourceText, content: &Content) -> Vec<Slot> {
    let style = text.spoken.as_ref().map(|spoken| match &spoken.origin {
        Origin::Cutscene(id) => {
            content.locale.cutscenes.get(id).map(|own| own.kind.style).unwrap_or_default()
        }
        _ => SpeechStyle::Subtitle,
    });
    let is_option = text.notes.iter().any(|note| note == IN_A_MENU);
    style.map(Slot::Line).into_iter().chain(is_option.then_some(Slot::Option)).collect()
}

/// Its longest form.
fn translated<'a>(text: &'a SourceText, content: &'a Content) -> &'a str {
    let forms = content.locale.translations.forms(text.context.as_deref(), &text.text);
    let forms = forms.into_iter().flatten().filter(|form| !form.is_empty());
    forms.max_by_key(|form| form.len()).unwrap_or(text.plural.as_ref().unwrap_or(&text.text))
}

fn too_long_for(place: &str) -> String {
    format!("does not fit {place}, so it is drawn smaller; shorten it, or give it more room")
}

/// `content` is in the language to check. Screens are seen as they are in a new game.
pub fn check(folder: &Path, content: Content, texts: &[SourceText]) -> Vec<Problem> {
    // What keeps the game from starting is reported by the other checks.
    let Ok(scripts) = runtime::start_scripts(&files::folder(folder), content) else {
        return Vec::new();
    };
    let project = scripts.project.clone();
    let Ok(story) = story::begin(&project, None, None) else { return Vec::new() };
    let (mut game, content) = (Game::new(scripts, story), &project.content);

    let mut warnings = Vec::new();
    let mut warn = |file: &str, line: u32, shown: &str, fault: &str| {
        let (start, language) =
            (String::from_iter(shown.chars().take(QUOTED)), &content.locale.translations.language);
        let more = if start.len() < shown.len() { "…" } else { "" };
        let message = format!("in `{language}`, {:?} {fault}", start + more);
        warnings.push(Problem::at(file, line, message));
    };

    let mut waiting = Vec::from_iter(
        texts
            .iter()
            .flat_map(|text| slots(text, content).into_iter().map(move |slot| (text, slot))),
    );
    waiting.sort_by_key(|(text, _)| std::cmp::Reverse(translated(text, content).len()));
    while let Some(&(_, slot)) = waiting.first() {
        let mut fitted = 0;
        for (text, _) in waiting.extract_if(.., |(_, own)| *own == slot) {
            let (shown, speaker) =
                (translated(text, content), text.spoken.as_ref().map(|spoken| &spoken.speaker));
            let actor = if let Some(Speaker::Actor(actor)) = speaker {
                content.cast.get(actor)
            } else {
                None
            };
            let (fits, place) = match slot {
                _ if fitted >= ENOUGH => continue,
                Slot::Line(style) => (game.line_fits(shown, actor, style), "its subtitle"),
                Slot::Option => (game.option_fits(shown), "its menu"),
            };
            fitted = if fits { fitted + 1 } else { 0 };
            if !fits {
                warn(&text.file, text.line, shown, &too_long_for(place));
            }
        }
    }

    let source_of = |shown: &str, file: Option<&str>| {
        let is_it =
            |text: &&SourceText| !text.file.is_empty() && translated(text, content) == shown;
        texts.iter().filter(is_it).find(|text| file.is_none_or(|file| text.file == file))
    };
    for (id, screen) in &project.registry.screens {
        let Squeezed { texts, is_whole } = game.squeezed_on_screen(id);
        let fault = if is_whole {
            format!(
                "is on the screen `{id}`, which does not fit its room as a whole, so all of it is drawn smaller; put less on it, or give it more room"
            )
        } else {
            too_long_for(&format!("its box on the screen `{id}`"))
        };
        for shown in texts {
            let place = source_of(&shown, None).map(|text| (&text.file, text.line));
            let (file, line) = place.unwrap_or((&screen.source.file, screen.source.line));
            warn(file, line, &shown, &fault);
        }
    }
    for page in content.locale.notebook.iter().flat_map(|book| &book.pages) {
        let file = format!("notebook/{}.toml", page.name);
        for shown in game.ui.squeezed_on_page(page) {
            warn(
                &file,
                source_of(&shown, Some(&file)).map_or(1, |text| text.line),
                &shown,
                &too_long_for("its page"),
            );
        }
    }
    warnings
}
