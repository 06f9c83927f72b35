//! `footlight solve`: runs the solver within its limits, and replays what it finds in the full
//! engine.

mod chart;
mod cross_check;
mod route;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

pub use self::cross_check::CrossCheck;
use self::cross_check::CrossCheckReport;
use self::route::Routes;
use super::survey::{self, Survey, Use};
use crate::content::problem::Problem;
use crate::formats;
use crate::game::Game;
use crate::platform::files;
use crate::platform::terminal;
use crate::playtest::{Harness, scratch_folder};
use crate::runtime::confinement;
use crate::save::Save;
use crate::solver::finder::StoryFinder;
use crate::solver::model::{Observation, RunId};
use crate::solver::{Guesses, SearchGoal, Solver, Verdict, caveats};
use crate::story::host::Scripts;
use crate::story::registry::Trigger;
use crate::story::{self, Project};

pub const MOST_STATES: usize = 1_000_000;
pub const MOST_SECONDS: u32 = 120;
pub const MOST_MEGABYTES: usize = 800;

pub struct SolveJob {
    pub folder: PathBuf,
    pub from: Option<PathBuf>,
    pub most_states: usize,
    pub most_time: Duration,
    pub most_megabytes: usize,
    pub is_exhaustive: bool,
    pub cross_check: Option<CrossCheck>,
}

/// A playtest, and what its last line comes to.
pub struct Finding {
    pub action: String,
    pub problem: Problem,
    pub playtest: String,
}

pub struct SolveReport {
    pub verdict: Verdict,
    pub states: usize,
    /// Why it is inconclusive, and the facts that multiply the states.
    pub limit: Option<String>,
    pub multipliers: Vec<(String, usize)>,
    pub walkthrough: Option<String>,
    pub chart: Option<String>,
    pub dead_ends: Vec<Finding>,
    pub exceptions: Vec<Finding>,
    pub unreachable: Vec<Problem>,
    /// What the verdict does not cover in this game.
    pub leaves_out: Vec<Problem>,
    pub cross_check: Option<CrossCheckReport>,
    pub notes: Vec<String>,
}

impl SolveJob {
    /// From a new game, within the usual limits.
    pub fn usual(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            from: None,
            most_states: MOST_STATES,
            most_time: Duration::from_secs(MOST_SECONDS.into()),
            most_megabytes: MOST_MEGABYTES,
            is_exhaustive: false,
            cross_check: None,
        }
    }

    fn work(
        &self,
        solver: &mut Solver,
        scripts: &mut Scripts,
        deadline: Instant,
        progress: &ProgressBar,
    ) {
        let mut told = Instant::now();
        while solver.step(scripts) {
            solver.limit = solver.limit.take().or(if solver.is_complete() {
                None
            } else if solver.states() > self.most_states {
                Some(format!("the limit of {} states came first", self.most_states))
            } else if solver.size() >> 20 > self.most_megabytes {
                Some(format!("the limit of {} MB came first", self.most_megabytes))
            } else if Instant::now() > deadline {
                Some(format!("the limit of {} seconds came first", self.most_time.as_secs()))
            } else {
                None
            });
            // A log gets a line now and then, where a terminal gets a spinner.
            if told.elapsed() > Duration::from_millis(if progress.is_hidden() { 5000 } else { 100 })
            {
                let news =
                    format!("{} handler runs, {} states", solver.model.runs.len(), solver.states());
                if progress.is_hidden() {
                    terminal::log(news)
                } else {
                    progress.set_message(news)
                }
                told = Instant::now();
            }
        }
    }

    pub fn run(&self) -> Result<SolveReport, Vec<Problem>> {
        confinement::confine_scripts()?;
        let (deadline, mut scripts) = (
            Instant::now() + self.most_time,
            crate::runtime::open(&files::folder(&self.folder), &formats::LoadOptions::default())?,
        );
        let project = scripts.project.clone();
        let new_game = story::begin(&project, None, None).map_err(Problem::new)?;
        let (mut story, mut save) = (new_game.clone(), None);
        if let Some(file) = &self.from {
            let (refused, mut game) = (
                |cause| Problem::in_file(file.display(), format!("this save is refused: {cause}")),
                Game::new(scripts, story),
            );
            for loss in files::text(file)
                .and_then(|text| game.load(&Save::from_text(&text)?))
                .map_err(refused)?
            {
                terminal::warning(Problem::in_file(file.display(), loss.to_string()));
            }
            // A save in the middle of a handler counts from that handler's start.
            (story, save) = (
                game.checkpoint().clone(),
                Some(Save { handler: None, walk: None, stage: Default::default(), ..game.save() }),
            );
            scripts = game.into_scripts();
        }
        if std::env::var_os("FL_DEBUG").is_some() { eprintln!("{:?} let (mut solve", std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() % 1000000); } // DEBUG
        let (mut solver, progress) = (Solver::new(&project, &story), ProgressBar::new_spinner());
        solver.cores = crate::solver::cores::Cores(crate::platform::jobs::for_each);
        if self.is_exhaustive {
            solver.go_plain(&project, "--exhaustive was given".into());
        }
        self.work(&mut solver, &mut scripts, deadline, &progress);

        if std::env::var_os("FL_DEBUG").is_some() { eprintln!("{:?} let mut report", std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() % 1000000); } // DEBUG
        let mut report = SolveReport {
            verdict: solver.verdict(),
            states: solver.states(),
            limit: solver.limit.clone(),
            multipliers: solver
                .multipliers()
                .into_iter()
                .take(if solver.limit.is_some() { 8 } else { 0 })
                .collect(),
            walkthrough: None,
            chart: None,
            dead_ends: Vec::new(),
            exceptions: Vec::new(),
            unreachable: Vec::new(),
            leaves_out: caveats::find(&solver),
            cross_check: None,
            notes: solver
                .plain_because
                .iter()
                .map(|reason| format!("every state was tried, with no reduction, because {reason}"))
                .collect(),
        };
        let Survey { uses, hazards, .. } =
            survey::scripts(&self.folder, &project.content, &project.registry.modules)
                .unwrap_or_default();
        if !hazards.is_empty() {
            report.give_up("a script depends on something that is no part of the story".into());
        }
        report.leaves_out.extend(hazards);

        let fair = solver.walkthrough(Guesses::Forbidden);
        let guesses = fair.is_none();
        let (way, dead_ends, exceptions) = (
            fair.or_else(|| solver.walkthrough(Guesses::Allowed)),
            solver.dead_ends(),
            solver.exceptions(),
        );
        if guesses && way.is_some() {
            report.notes.push("every way to an ending guesses at a step whose `game.requires` is not met, so the walkthrough does too".into());
        }
        if std::env::var_os("FL_DEBUG").is_some() { eprintln!("{:?} report.chart =", std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() % 1000000); } // DEBUG
        report.chart = way.as_ref().map(|way| chart::svg(&project, &solver, way));
        if solver.limit.is_none() && self.from.is_none() {
            let complete = solver.plain_because.is_some().then(|| solver.observations()).flatten();
            let observations =
                complete.or_else(|| {
                    solver.set_goal(SearchGoal::Coverage);
                    self.work(&mut solver, &mut scripts, deadline.min(Instant::now() + self.most_time / 8), &progress);
                    report.notes.extend(solver.limit.as_ref().map(|_| {
                        "a limit cut short the search for what nobody can reach, so there may be more".into()
                    }));
                    solver.observations()
                });
            report.unreachable = observations
                .map(|observations| unreachable(uses, &project, &observations))
                .unwrap_or_default();
        }

        if std::env::var_os("FL_DEBUG").is_some() { eprintln!("{:?} progress.set_m", std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() % 1000000); } // DEBUG
        progress.set_message("replaying");
        let scratch = scratch_folder()?;
        let mut routes = Routes {
            harness: Harness::new(&self.folder, scratch.path(), scripts, new_game),
            model: &solver.model,
            save,
        };
        report.dead_ends = dead_ends
            .iter()
            .map(|way| finding(&routes, way, "after this the game cannot be finished"))
            .collect();
        report.exceptions = exceptions.iter().map(|way| finding(&routes, way, "")).collect();
        match way.map(|way| routes.walkthrough(&way)) {
            Some(Ok(text)) => report.walkthrough = Some(text),
            Some(Err(cause)) => report.give_up(format!(
                "the way that was found does not finish the game at walking speed: {cause}"
            )),
            None if matches!(report.verdict, Verdict::Proven | Verdict::DeadEnds) => {
                report.give_up("the way to the ending could not be written out".into())
            }
            None => {}
        }
        if let Some(check) = self.cross_check {
            let finder = StoryFinder::new(&project, &story, solver.model.tracks_order);
            report.add_cross_check(check.run(&mut routes.harness, finder)?);
        }
        report.notes.extend(confinement::escapes().iter().map(|escape| escape.problem.to_string()));
        if let Some(Problem { file, line, .. }) = confinement::cut_short() {
            let place = format!("{file}:{}", line.unwrap_or_default());
            report.verdict = Verdict::Inconclusive;
            report.limit = Some(format!(
                "nothing past {place} could be played; put that line in `try` with `except OSError`"
            ));
            report.dead_ends.clear();
            report.unreachable.clear();
        }
        if std::env::var_os("FL_DEBUG").is_some() { eprintln!("{:?} progress.finis", std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() % 1000000); } // DEBUG
        progress.finish_and_clear();
        Ok(report)
    }
}

impl SolveReport {
    fn add_cross_check(&mut self, checked: CrossCheckReport) {
        if let Some(mismatch) = &checked.mismatch {
            self.verdict = Verdict::Inconclusive;
            self.limit = Some(format!(
                "real play has come to a story that the solver did not find ({}); `--out` writes the way there as mismatch.play",
                mismatch.reason
            ));
        }
        self.cross_check = Some(checked);
    }

    /// A dead end that has been found is no less real for it.
    fn give_up(&mut self, reason: String) {
        match self.verdict {
            Verdict::Proven => (self.verdict, self.limit) = (Verdict::Inconclusive, Some(reason)),
            _ => self.notes.push(reason),
        }
    }
}

fn finding(routes: &Routes, way: &[RunId], message: &str) -> Finding {
    let last = &routes.model.runs[way[way.len() - 1]];
    let here = last
        .record
        .source
        .as_ref()
        .map_or(Problem::new(message), |source| source.problem(message.into()));
    let problem = last.record.error.clone().filter(|_| message.is_empty()).unwrap_or(here);
    let action =
        Some(route::moves(routes.model, last).join(", ")).filter(|moves| !moves.is_empty());
    Finding {
        action: action.unwrap_or("the opening".into()),
        playtest: routes.leading_to(way, &problem),
        problem,
    }
}

fn unreachable(
    uses: Vec<Use>,
    Project { content, registry }: &Project,
    observations: &BTreeSet<Observation>,
) -> Vec<Problem> {
    // A fallback is there for whatever may come, so one that nothing needs is no fault.
    let own = registry.bindings.iter().filter(|binding| {
        binding.target.is_some()
            || !matches!(binding.trigger, Trigger::Look | Trigger::Use | Trigger::Talk)
    });
    let handlers =
        own.filter(|binding| !observations.contains(&Observation::Handler(binding.function)));
    let mut problems: Vec<_> = handlers
        .map(|binding| {
            binding.source.problem(format!(
                "nobody can reach this handler{}",
                binding
                    .target
                    .as_ref()
                    .map(|target| format!(" for `{target}`"))
                    .unwrap_or_default()
            ))
        })
        .collect();
    let options = registry
        .menus
        .values()
        .flatten()
        .filter(|option| !observations.contains(&Observation::Option(option.key.clone())));
    problems.extend(options.map(|option| {
        option.source.problem(format!("nobody can choose the option `{}`", option.key))
    }));
    let given = |item: &&String| {
        observations.contains(&Observation::Item((*item).clone()))
            || content
                .chapters
                .first()
                .and_then(|first| first.inventory.as_ref())
                .is_some_and(|items| items.contains(item))
    };
    problems.extend(
        content.items.keys().filter(|item| !given(item)).map(|item| {
            Problem::in_file("items.toml", format!("nobody can get the item `{item}`"))
        }),
    );
    let endings = uses.into_iter().filter(|used| used.kind == "ending");
    problems.extend(
        endings
            .filter(|used| {
                ![Observation::Ending, Observation::Loss]
                    .iter()
                    .any(|kind| observations.contains(&kind(used.name.clone())))
            })
            .map(|used| {
                Problem::at(
                    used.file,
                    used.line,
                    format!("nobody can reach the ending `{}`", used.name),
                )
            }),
    );
    crate::content::problem::in_order(problems)
}
