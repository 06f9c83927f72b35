//! Runs a solver within its limits, and shows how far it has got.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::platform::{jobs, terminal};
use crate::solver::Solver;
use crate::solver::cores::Cores;
use crate::story::Story;
use crate::story::host::Scripts;

/// The effort that the reductions get to themselves: about two seconds.
const HEAD_START: usize = 10_000;
/// A plain search beside them is given up at this size, in bytes.
const LARGEST_RIVAL: usize = 200 << 20;

#[derive(Clone, Copy)]
pub struct SearchOptions {
    pub most_states: usize,
    pub most_time: Duration,
    pub most_megabytes: usize,
    pub is_exhaustive: bool,
}

pub struct Search {
    options: SearchOptions,
    pub deadline: Instant,
    pub progress: ProgressBar,
    told: Instant,
}

impl Search {
    pub fn new(options: SearchOptions) -> Self {
        let now = Instant::now();
        Self {
            options,
            deadline: now + options.most_time,
            progress: ProgressBar::new_spinner(),
            told: now,
        }
    }

    /// Some small games give the reductions more work than they save. So if those are slow, the
    /// plain search takes turns with them, and the first to finish is given back. The turns go by
    /// effort and not by the clock, so every machine gives the same result.
    pub fn prove(&mut self, scripts: &mut Scripts, story: &Story) -> Solver {
        let project = scripts.project.clone();
        let plain = |reason: &str| {
            let mut solver = Solver::new(&project, story);
            solver.go_plain(&project, reason.into());
            solver
        };
        let mut solver = if self.options.is_exhaustive {
            plain("--exhaustive was given")
        } else {
            Solver::new(&project, story)
        };
        solver.cores = Cores(jobs::for_each);
        while solver.effort < HEAD_START && self.step(&mut solver, scripts) {}

        let mut rival = plain("that was quicker for this game");
        let is_racing = |solver: &Solver, rival: &Solver| {
            solver.plain_because.is_none()
                && rival.limit.is_none()
                && rival.size() < LARGEST_RIVAL
                && solver.is_small()
        };
        while is_racing(&solver, &rival) && self.step(&mut solver, scripts) {
            while rival.effort + HEAD_START < solver.effort
                && !solver.is_complete()
                && self.step(&mut rival, scripts)
            {}
            if rival.is_complete() {
                return rival;
            }
        }
        drop(rival);
        self.finish(&mut solver, scripts);
        solver
    }

    pub fn finish(&mut self, solver: &mut Solver, scripts: &mut Scripts) {
        while self.step(solver, scripts) {}
    }

    fn step(&mut self, solver: &mut Solver, scripts: &mut Scripts) -> bool {
        if !solver.step(scripts) {
            return false;
        }
        if solver.limit.is_none() && !solver.is_complete() {
            solver.limit =
                self.passed_limit(solver).map(|limit| format!("the limit of {limit} came first"));
        }
        // A log gets a line now and then, where a terminal gets a spinner.
        let is_log = self.progress.is_hidden();
        if self.told.elapsed() > Duration::from_millis(if is_log { 5000 } else { 100 }) {
            self.told = Instant::now();
            if is_log {
                terminal::log(solver.news())
            } else {
                self.progress.set_message(solver.news())
            }
        }
        true
    }

    fn passed_limit(&self, solver: &Solver) -> Option<String> {
        let SearchOptions { most_states, most_megabytes, most_time, .. } = self.options;
        if solver.states() > most_states {
            Some(format!("{most_states} states"))
        } else if solver.size() >> 20 > most_megabytes {
            Some(format!("{most_megabytes} MB"))
        } else {
            (Instant::now() > self.deadline).then(|| format!("{} seconds", most_time.as_secs()))
        }
    }
}
