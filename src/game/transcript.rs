//! The lines that have been said.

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
        self.latest(count)
            .iter()
            .cloned()
            .map(|Said { actor, text, line }| SavedLine { actor, text, line })
            .collect()
    }

    /// Puts a save's lines in place of the first so many of the log.
    pub fn restore(&mut self, count: usize, lines: &[SavedLine]) {
        self.log.splice(
            ..count,
            lines.iter().cloned().map(|SavedLine { actor, text, line }| Said { actor, text, line }),
        );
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
