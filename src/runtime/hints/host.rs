//! The process that searches for hints. It reads a `Setup` and then `Question`s, and writes
//! `Answer`s, each as one line of JSON.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use super::search::{Answer, Question, Searcher, Setup};
use crate::content::problem::Problem;
use crate::platform::files;

/// The hidden subcommand that makes the executable a host.
pub const COMMAND: &str = "hint-host";
pub fn run(folder: &Path) -> Result<(), Vec<Problem>> {
    let (setup, questions) =
        listen().map_err(|error| Problem::new(format!("only a game starts this: {error}")))?;
    #[cfg(unix)]
    // SAFETY: this only lets the game's own frames come first.
    unsafe {
        libc::nice(10)
    };
    let mut searcher = Searcher::open(&files::folder(folder), setup)?;
    let mut next = None;
    while let Some(Question { number, save }) = next.take().or_else(|| questions.recv().ok()) {
        let Some(save) = save else { continue };
        let is_called_off = || {
            next = questions.try_recv().ok();
            next.is_some()
        };
        let steps = searcher.steps(&save, is_called_off);
        if next.is_none() {
            writeln!(std::io::stdout(), "\n{}", serde_json::json!(Answer { number, steps })).ok();
        }
    }
    Ok(())
}

/// The process ends with its input, even in the middle of a script, so it never outlives the game.
fn listen() -> std::io::Result<(Setup, Receiver<Question>)> {
    let setup =
        serde_json::from_str(&std::io::stdin().lines().next().transpose()?.unwrap_or_default())?;
    let (sender, questions) = channel();
    std::thread::Builder::new().name("questions".into()).spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            if let Ok(question) = serde_json::from_str(&line) {
                sender.send(question).ok();
            }
        }
        std::process::exit(0);
    })?;
    Ok((setup, questions))
}
