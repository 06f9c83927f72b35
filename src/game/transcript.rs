//! The lines that have been said.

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
    pub fn add(&mut self, line: Said, showing: Showing) {
        if showing == Showing::Watched {
            self.said.push(line.clone());
        }
        if showing != Showing::Replayed {
            self.log.push(line);
        }
    }
}
