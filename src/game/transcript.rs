//! The lines that have been said.

use crate::content::language::{Translations, Wording};
use crate::content::voice::line_id;
use crate::save::SavedLine;

/// The lines that the player can read back, and that a save holds.
const LOG_LENGTH: usize = 300;

/// How steps are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Watched,
    /// At once. No line is presented and no effect is heard, but lines reach the log.
    Skipped,
    /// At once, by a load, leaving no trace.
    Replayed,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Said {
    pub actor: String,
    pub text: String,
    pub line: Option<String>,
    #[serde(skip)]
    pub wording: Wording,
}

#[derive(Default)]
pub struct Transcript {
    /// Every line that has been presented.
    pub said: Vec<Said>,
    /// Those, and the ones that went unheard.
    pub log: Vec<Said>,
}

impl Transcript {
    /// The latest of the first so many lines of the log.
    pub fn latest(&self, count: usize) -> &[Said] {
        &self.log[count.saturating_sub(LOG_LENGTH)..count]
    }

    pub fn saved(&self, count: usize) -> Vec<SavedLine> {
        let saved = |Said { actor, line, wording: Wording { text, plural, values }, .. }| {
            SavedLine { actor, text, line, plural, values }
        };
        self.latest(count).iter().cloned().map(saved).collect()
    }

    /// Puts a save's lines in place of the first so many of the log. They have yet to be translated.
    pub fn restore(&mut self, count: usize, lines: &[SavedLine]) {
        let said = |SavedLine { actor, text, line, plural, values }| Said {
            actor,
            text: String::new(),
            line,
            wording: Wording { text, plural, values },
        };
        self.log.splice(..count, lines.iter().cloned().map(said));
    }

    /// Words all that the player can read back in their language.
    pub fn translate(&mut self, translations: &Translations) {
        for said in &mut self.log {
            let id = said.line.clone().unwrap_or_else(|| line_id(&said.actor, &said.wording.text));
            said.text = said.wording.shown(&id, translations);
        }
    }

    pub fn add(&mut self, line: Said, showing: Showing) {
        if showing == Showing::Watched {
            self.said.push(line.clone());
        }
        if showing != Showing::Replayed {
            self.log.push(line);
        }
    }
}
