//! Keeps the player's options between runs, and has the game follow them.

use std::sync::Arc;

use super::{Pace, Runtime};
use crate::content::language::LanguageSettings;
use crate::content::language_tag::best_match;
use crate::content::problem::Problem;
use crate::formats;
use crate::platform::terminal;
use crate::story::Project;
use crate::ui::options::Options;

const FILE: &str = "options.json";
/// It belongs to this machine, so it is no option.
#[cfg(not(web))]
const WINDOW_FILE: &str = "window.json";

impl Runtime {
    /// Takes up the options that were kept. `language` overrides theirs; with neither, the system's
    /// is used.
    pub fn read_options(&mut self, language: Option<String>) {
        let settings = &self.platform.settings;
        let (file, text) = (settings.describe(FILE), settings.read(FILE));
        let read = text.as_ref().and_then(|text| Options::from_text(text.as_ref().ok()?));
        // The next change of an option writes the whole file anew.
        if text.is_some() && read.as_ref().is_none_or(|(_, faults)| !faults.is_empty()) {
            let extension = |number| {
                if number == 1 { "damaged".to_owned() } else { format!("damaged-{number}") }
            };
            if let Ok(copy) = settings.keep_copy(FILE, &extension) {
                terminal::note(format_args!(
                    "{file} cannot be read whole, so usual options are used; it is kept as {copy}"
                ));
            }
        }
        let (mut options, faults) = read.unwrap_or_default();
        for fault in faults.iter() {
            terminal::note(format_args!("{file}: {fault}, so it has its usual value"))
        }
        let languages = &self.game.project().content.languages;
        let wanted: Vec<_> = sys_locale::get_locales().collect();
        let spoken_here = best_match(&wanted, languages).cloned();
        options.text_language =
            language.or(options.text_language).or(spoken_here.filter(|code| *code != languages[0]));
        self.game.ui.options = options;
        self.apply_options();
    }

    /// As it was when the game was last closed.
    #[cfg(not(web))]
    pub fn window_size(&self) -> Option<glam::UVec2> {
        let size: [u32; 2] =
            serde_json::from_str(&self.platform.settings.read(WINDOW_FILE)?.ok()?).ok()?;
        Some(glam::UVec2::from(size)).filter(|size| size.min_element() >= 120)
    }

    #[cfg(not(web))]
    pub fn keep_window_size(&self, size: glam::UVec2) {
        if let Err(cause) = self.platform.settings.replace(WINDOW_FILE, &format!("{size}\n")) {
            terminal::note(format_args!("the window's size was not kept: {cause}"));
        }
    }

    /// What the options ask for, as far as the game has it.
    pub fn reading(&self) -> LanguageSettings {
        let wanted = self.game.ui.options.reading();
        let text = wanted.text.filter(|code| self.game.project().content.languages.contains(code));
        LanguageSettings { text: text.or(self.first_language.clone()), ..wanted }
    }

    pub fn apply_options(&mut self) {
        let (reading, project) = (self.reading(), self.game.project().clone());
        if std::mem::replace(&mut self.applied, reading.clone()) != reading {
            let in_language = formats::in_language(
                &self.platform.files,
                &project.content,
                &reading,
            )
            .and_then(|content| {
                for new in
                    content.warnings.iter().filter(|new| !project.content.warnings.contains(new))
                {
                    terminal::warning(new);
                }
                Ok(self
                    .game
                    .reload_with(|scripts| {
                        scripts.project = Arc::new(Project::new(content, project.registry.clone()))
                    })
                    .map_err(Problem::new)?)
            });
            self.videos.forget_film();
            for problem in in_language.err().into_iter().flatten() {
                self.game.report(problem);
            }
        }
        let project = self.game.project().clone();
        self.game.ui.restyle(&project.content);
        #[cfg(not(web))]
        if let Some(recorder) = &mut self.recorder {
            recorder.options(&self.game.ui.options);
        }
    }

    /// Takes in the text of a file of options from elsewhere.
    #[cfg(web)]
    pub fn adopt_options(&mut self, text: &str) -> bool {
        let Some((options, _)) = Options::from_text(text) else { return false };
        self.game.ui.options = options;
        self.change_options();
        true
    }

    pub fn change_options(&mut self) {
        self.apply_options();
        if self.pace == Pace::Exact {
            return;
        }
        let text = format!("{:#}\n", serde_json::json!(self.game.ui.options));
        if let Err(error) = self.platform.settings.replace(FILE, &text) {
            self.tell("The options were not saved: {cause}.", &[("cause", &error)]);
        }
    }
}
