//! Looks for a hint a little in each tick, while the game is paused. What the solver learns is kept for the next.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Pace, Runtime};
use crate::solver::{Solver, Verdict, hint};
use crate::story::{Book, Story};

/// Of each tick.
const SHARE: Duration = Duration::from_millis(10);
/// A player's machine is no place for a search of any size.
const MOST_BYTES: usize = 200 << 20;
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Hints {
    solver: Solver,
    /// What the solver has learnt holds for this book alone.
    book: Arc<Book>,
    story: Story,
    spent: Duration,
    /// How many states there were when a way was last looked for among them.
    looked_at: usize,
    found: Option<Vec<String>>,
}

impl Runtime {
    /// Begins as the pause menu opens, so that it is often done before it is asked for.
    pub(super) fn think(&mut self) {
        let (is_asked, game) = (self.game.ui.awaits_hint(), &mut self.game);
        if !game.book.content.has_hints
            || !(is_asked || (self.pace == Pace::Live && game.ui.is_paused() && !game.ui.is_on_title()))
        {
            return;
        }
        let (book, story) = (game.book.clone(), game.checkpoint());
        let hints = match self.hints.take().filter(|hints| Arc::ptr_eq(&hints.book, &book)) {
            Some(hints) if hints.story == *story => hints,
            earlier => {
                let solver = match earlier {
                    Some(Hints { mut solver, .. }) => {
                        solver.start_from(&book, story);
                        solver
                    }
                    None => Solver::new(&book, story),
                };
                Hints { solver, book, story: story.clone(), spent: Duration::ZERO, looked_at: 0, found: None }
            }
        };
        let (hints, began) = (self.hints.insert(hints), Instant::now());
        while hints.found.is_none() && (self.pace == Pace::Exact || began.elapsed() < SHARE) {
            let is_over = !hints.solver.step(&mut game.scripts)
                || hints.solver.size() > MOST_BYTES
                || hints.spent + began.elapsed() > PATIENCE;
            hints.found = hints.conclude(is_over);
        }
        hints.spent += began.elapsed();
        game.ui.hint = hints.found.clone();
    }
}

impl Hints {
    fn conclude(&mut self, is_over: bool) -> Option<Vec<String>> {
        let (solver, words) = (&mut self.solver, &self.book.content.translations);
        if !is_over && (!solver.has_seen_ending() || solver.states() < self.looked_at + self.looked_at / 4) {
            return None;
        }
        self.looked_at = solver.states();
        match solver.walkthrough(false) {
            Some(way) => Some(hint::steps(&self.book, &solver.model, &self.story, &way, &|fact| solver.matters(fact))),
            None if solver.verdict() == Verdict::Unwinnable => {
                Some(vec![words.menu("The game cannot be finished from here. Load an earlier save.").into()])
            }
            None => is_over.then(|| vec![words.menu("No hint could be found from here.").into()]),
        }
    }
}
