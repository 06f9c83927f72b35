//! The search for a hint, and what passes between it and the game. It runs in a host of its own:
//! another process, or in a browser a worker.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::formats::source::GameFiles;
use crate::formats::{self, LoadOptions};
use crate::runtime::{confinement, start_scripts};
use crate::save::Save;
use crate::save::read::read_story;
use crate::solver::{Guesses, Solver, Verdict, hint};
use crate::story::host::Scripts;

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

/// It keeps what it has learnt from one hint to the next.
pub struct Searcher {
    scripts: Scripts,
    solver: Option<Solver>,
}

impl Searcher {
    /// From now on, no script in this host can reach outside its game.
    pub fn open(files: &Arc<dyn GameFiles>, setup: Setup) -> Result<Self, Vec<Problem>> {
        confinement::confine_scripts()?;
        let reading = LanguageSettings { text: setup.language, ..LanguageSettings::default() };
        let content = formats::game(files, &LoadOptions { reading, ..LoadOptions::default() })?;
        let scripts = start_scripts(files, content.with_blockouts(setup.is_blockout))?;
        confinement::share_fuel(SHARE_OF_FUEL)?;
        Ok(Self { scripts, solver: None })
    }

    pub fn steps(&mut self, save: &Save, mut is_called_off: impl FnMut() -> bool) -> Vec<String> {
        let (story, scripts) = (&read_story(&self.scripts.project, save), &mut self.scripts);
        let solver = self.solver.get_or_insert_with(|| Solver::new(&scripts.project, story));
        solver.start_from(&scripts.project, story);
        solver.played = Some(story.history().touched.clone());

        let (project, deadline) = (scripts.project.clone(), Instant::now() + MOST_TIME);
        let way = solver.find_way(scripts, Guesses::Forbidden, |solver| {
            is_called_off() || solver.size() > MOST_BYTES || Instant::now() > deadline
        });
        if let Some(way) = way {
            return hint::journal_goal(scripts, solver, &way)
                .into_iter()
                .chain(hint::steps(&project, solver, &way))
                .collect();
        }
        let is_lost = solver.verdict() == Verdict::Unwinnable && confinement::cut_short().is_none();
        let message = if is_lost {
            "The game cannot be finished from here. Load an earlier save."
        } else {
            NO_HINT
        };
        vec![project.content.locale.translations.menu(message).to_owned()]
    }
}
