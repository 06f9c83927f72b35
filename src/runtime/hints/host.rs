//! The process that searches for hints. It reads a `Setup` and then `Question`s, and writes
//! `Answer`s, each as one line of JSON.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::formats;
use crate::runtime::{confinement, start_scripts};
use crate::save::Save;
use crate::save::read::read_story;
use crate::solver::{Guesses, Solver, Verdict, hint};
use crate::story::Story;
use crate::story::host::Scripts;

/// The hidden subcommand that makes the executable a host.
pub const COMMAND: &str = "hint-host";
pub const NO_HINT: &str = "No hint could be found from here.";

/// A player's machine is no place for a search of any size.
const MOST_BYTES: usize = 200 << 20;
const MOST_TIME: Duration = Duration::from_secs(20);
/// Of the fuel that a handler gets in play. The player waits while one that never ends uses it up.
const SHARE_OF_FUEL: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub language: Option<String>,
    pub is_blockout: bool,
}

/// Each one calls off the one before. One with no save does no more than that.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub number: u64,
    pub save: Option<Save>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub number: u64,
    pub steps: Vec<String>,
}

pub fn run(folder: &Path) -> Result<(), Vec<Problem>> {
    let (setup, questions) =
        listen().map_err(|error| Problem::new(format!("only a game starts this: {error}")))?;
    #[cfg(unix)]
    // SAFETY: this only lets the game's own frames come first.
    unsafe {
        libc::nice(10)
    };
    confinement::confine_scripts()?;
    let reading = LanguageSettings { text: setup.language, ..LanguageSettings::default() };
    let content = formats::game(
        &crate::platform::files::folder(folder),
        &formats::LoadOptions { reading, ..Default::default() },
    )?;
    let mut scripts = start_scripts(folder, content.with_blockouts(setup.is_blockout))?;
    confinement::share_fuel(SHARE_OF_FUEL)?;

    let (project, mut solver, mut next) = (scripts.project.clone(), None::<Solver>, None);
    while let Some(Question { number, save }) = next.take().or_else(|| questions.recv().ok()) {
        let Some(save) = save else { continue };
        let story = read_story(&project, &save);
        let solver = solver.get_or_insert_with(|| Solver::new(&project, &story));
        solver.start_from(&project, &story);
        let is_called_off = || {
            next = questions.try_recv().ok();
            next.is_some()
        };
        let steps = search(solver, &mut scripts, &story, is_called_off);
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

fn search(
    solver: &mut Solver,
    scripts: &mut Scripts,
    story: &Story,
    mut is_called_off: impl FnMut() -> bool,
) -> Vec<String> {
    let (project, deadline) = (scripts.project.clone(), Instant::now() + MOST_TIME);
    let way = solver.find_way(scripts, Guesses::Forbidden, |solver| {
        is_called_off() || solver.size() > MOST_BYTES || Instant::now() > deadline
    });
    if let Some(way) = way {
        return hint::steps(&project, &solver.model, story, &way, &|fact| solver.matters(fact));
    }
    let is_lost = solver.verdict() == Verdict::Unwinnable && confinement::cut_short().is_none();
    let message = if is_lost {
        "The game cannot be finished from here. Load an earlier save."
    } else {
        NO_HINT
    };
    vec![project.content.locale.translations.menu(message).to_owned()]
}
