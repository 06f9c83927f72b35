//! `footlight solve`: runs the solver within its limits, and replays what it finds in the full
//! engine.

mod chart;
mod cross_check;
mod markup;
pub mod page;
mod route;
mod search;
pub mod steps;
mod unreachable;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use self::cross_check::CrossCheck;
use self::cross_check::CrossCheckReport;
use self::route::Routes;
use self::search::Search;
pub use self::search::SearchOptions;
use self::steps::Step;
use super::survey::{self, Survey};
use crate::content::problem::Problem;
use crate::formats;
use crate::game::Game;
use crate::platform::files;
use crate::platform::terminal;
use crate::playtest::{Harness, scratch_folder};
use crate::runtime::confinement;
use crate::save::Save;
use crate::solver::facts::PLACE;
use crate::solver::finder::StoryFinder;
use crate::solver::model::RunId;
use crate::solver::play::Move;
use crate::solver::{Guesses, SearchGoal, Solver, Verdict, caveats};
use crate::story::host::Scripts;
use crate::story::registry::Source;
use crate::story::{self, Story};

pub const MOST_STATES: usize = 1_000_000;
pub const MOST_SECONDS: u32 = 120;
pub const MOST_MEGABYTES: usize = 800;

pub struct SolveJob {
    pub folder: PathBuf,
    pub from: Option<PathBuf>,
    pub options: SearchOptions,
    pub cross_check: Option<CrossCheck>,
}

/// A playtest, and what its last line comes to.
pub struct Finding {
    pub action: String,
    pub problem: Problem,
    pub playtest: String,
    /// The handler that the last line runs.
    pub handler: Option<Source>,
    /// For a dead end, the walkthrough's handlers that read what it changes.
    pub needed_by: Vec<Source>,
}

pub struct SolveReport {
    pub title: String,
    pub verdict: Verdict,
    pub states: usize,
    /// Why it is inconclusive, and the facts that multiply the states.
    pub limit: Option<String>,
    pub multipliers: Vec<(String, usize, Option<Source>)>,
    pub walkthrough: Option<String>,
    pub steps: Vec<Step>,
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
            options: SearchOptions {
                most_states: MOST_STATES,
                most_time: Duration::from_secs(MOST_SECONDS.into()),
                most_megabytes: MOST_MEGABYTES,
                is_exhaustive: false,
            },
            cross_check: None,
        }
    }

    /// The story that the search starts from, and the save that holds it, if any.
    fn start(
        &self,
        scripts: Scripts,
        new_game: &Story,
    ) -> Result<(Scripts, Story, Option<Save>), Problem> {
        let Some(file) = &self.from else { return Ok((scripts, new_game.clone(), None)) };
        let refused =
            |cause| Problem::in_file(file.display(), format!("this save is refused: {cause}"));
        let mut game = Game::new(scripts, new_game.clone());
        for loss in files::text(file)
            .and_then(|text| game.load(&Save::from_text(&text)?))
            .map_err(refused)?
        {
            terminal::warning(Problem::in_file(file.display(), loss.to_string()));
        }
        // A save in the middle of a handler counts from that handler's start.
        let save = Save {
            handler: None,
            walk: None,
            stage: Default::default(),
            log: Vec::new(),
            ..game.save()
        };
        let story = game.checkpoint().clone();
        Ok((game.into_scripts(), story, Some(save)))
    }

    pub fn run(&self) -> Result<SolveReport, Vec<Problem>> {
        confinement::confine_scripts()?;
        let mut search = Search::new(self.options);
        let scripts =
            crate::runtime::open(&files::folder(&self.folder), &formats::LoadOptions::default())?;
        let project = scripts.project.clone();
        let new_game = story::begin(&project, None, None).map_err(Problem::new)?;
        let (mut scripts, story, save) = self.start(scripts, &new_game)?;
        let mut solver = search.prove(&mut scripts, &story);

        let mut report = SolveReport::new(&project.content.title, &solver);
        let Survey { uses, hazards, .. } =
            survey::rules(&self.folder, &project.content, &project.registry.modules)
                .unwrap_or_default();
        if !hazards.is_empty() {
            report.give_up("a script depends on something that is no part of the story".into());
        }
        report.leaves_out.extend(hazards);
        // Another text might lead out of a dead end, as well as into one.
        let typed_text = caveats::typed_text(&solver);
        if typed_text.is_some() {
            (report.verdict, report.limit) = (Verdict::Inconclusive, typed_text.clone());
        }

        let fair = solver.walkthrough(Guesses::Forbidden);
        let guesses = fair.is_none();
        let (way, dead_ends, exceptions) = (
            fair.or_else(|| solver.walkthrough(Guesses::Allowed)),
            if typed_text.is_some() { Vec::new() } else { solver.dead_ends() },
            if typed_text.is_some() { Vec::new() } else { solver.exceptions() },
        );
        if guesses && way.is_some() {
            report.notes.push("every way to an ending guesses at a step whose `game.requires` is not met, so the walkthrough does too".into());
        }
        report.steps =
            way.as_ref().map(|way| steps::list(&project, &solver, way)).unwrap_or_default();
        report.chart = (!report.steps.is_empty()).then(|| chart::svg(&project, &report.steps));
        let needed_by: Vec<_> = dead_ends
            .iter()
            .map(|lost| needed_by(&solver, lost, way.as_deref().unwrap_or_default()))
            .collect();
        if solver.limit.is_none() && self.from.is_none() && typed_text.is_none() {
            if solver.plain_because.is_none() {
                solver.set_goal(SearchGoal::Coverage);
                search.deadline = search.deadline.min(Instant::now() + self.options.most_time / 8);
                search.finish(&mut solver, &mut scripts);
            }
            if solver.limit.is_some() {
                report.notes.push(
                    "a limit cut short the search for what nobody can reach, so there may be more"
                        .into(),
                );
            }
            report.unreachable = solver
                .observations()
                .map(|observations| unreachable::find(uses, &project, &observations))
                .unwrap_or_default();
        }

        search.progress.set_message("replaying");
        let scratch = scratch_folder()?;
        let mut routes = Routes {
            harness: Harness::new(&self.folder, scratch.path(), scripts, new_game),
            registry: &project.registry,
            model: &solver.model,
            save,
        };
        report.dead_ends = dead_ends
            .iter()
            .zip(needed_by)
            .map(|(way, needed_by)| Finding {
                needed_by,
                ..finding(&routes, way, "after this the game cannot be finished")
            })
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
        search.progress.finish_and_clear();
        Ok(report)
    }
}

impl SolveReport {
    /// With what a solver knows as its search ends.
    fn new(title: &str, solver: &Solver) -> Self {
        let plain =
            solver.plain_because.iter().filter(|&reason| Some(reason) != solver.limit.as_ref());
        let multipliers = solver.limit.as_ref().map(|_| solver.multipliers()).unwrap_or_default();
        // A variable that had to be tried value by value is the likely cause of any other limit.
        let cause = multipliers
            .iter()
            .find_map(|(name, ..)| solver.model.symbols.refusals.variables.get(name));
        let with_cause = |limit: &String| match cause {
            Some(cause) if cause != limit => format!("{limit}: {cause}"),
            _ => limit.clone(),
        };
        Self {
            title: title.to_owned(),
            verdict: solver.verdict(),
            states: solver.states(),
            limit: solver.limit.as_ref().map(with_cause),
            multipliers,
            walkthrough: None,
            steps: Vec::new(),
            chart: None,
            dead_ends: Vec::new(),
            exceptions: Vec::new(),
            unreachable: Vec::new(),
            leaves_out: caveats::find(solver),
            cross_check: None,
            notes: plain
                .map(|reason| format!("every state was tried, with no reduction, because {reason}"))
                .collect(),
        }
    }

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
    let action = Some(route::moves(routes.registry, routes.model, last).join(", "))
        .filter(|moves| !moves.is_empty());
    Finding {
        action: action.unwrap_or_else(|| match &routes.model.offers[last.offer].wanted {
            Move::Press(screen) => format!("the view of {screen}"),
            _ => "the opening".into(),
        }),
        playtest: routes.leading_to(way, &problem),
        problem,
        handler: last.record.source.clone(),
        needed_by: Vec::new(),
    }
}

/// The first few handlers of a walkthrough that read what the last run of a losing way changes.
fn needed_by(solver: &Solver, lost: &[RunId], walkthrough: &[RunId]) -> Vec<Source> {
    let (model, last) = (&solver.model, &solver.model.runs[lost[lost.len() - 1]]);
    let changes: BTreeSet<_> =
        model.facts_written(last).filter(|&fact| fact != PLACE && solver.matters(fact)).collect();
    let mut listed =
        BTreeSet::from_iter(last.record.source.iter().map(|source| (&source.file, source.line)));
    let later = walkthrough.iter().filter(|run| !lost.contains(run)).map(|&run| &model.runs[run]);
    let readers = later.filter(|run| !model.facts_read(run).is_disjoint(&changes));
    let sources = readers.filter_map(|run| run.record.source.as_ref());
    sources.filter(|source| listed.insert((&source.file, source.line))).take(3).cloned().collect()
}
