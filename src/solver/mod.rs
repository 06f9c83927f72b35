//! Search over stories: can the game be finished from every state that a player can reach, and how?
//!
//! `learning` plays the real handlers, and `model` keeps what each move does. A variable with too
//! many values goes by `symbols`, and is solved as a `device`. `drafts` drops what cannot matter,
//! `lowering` makes `rules` of the rest, and `reduced` searches those with `ample` picking among
//! orders. Where the model cannot be completed, `plain` searches without any of that. The work is
//! done in small steps, so that its caller can watch a clock or draw frames meanwhile.

mod ample;
mod bits;
mod board;
#[cfg(feature = "tools")]
pub mod caveats;
mod cells;
pub mod cores;
mod coverage;
mod detours;
mod device;
mod domain;
mod drafts;
mod earning;
pub mod facts;
#[cfg(feature = "tools")]
pub mod finder;
#[cfg(feature = "tools")]
mod findings;
mod flag_boards;
mod fold;
mod graph;
pub mod hint;
mod learning;
mod likeness;
mod lowering;
mod machine;
pub mod milestones;
pub mod model;
mod offers;
mod outlook;
mod plain;
pub mod play;
mod position;
pub mod presses;
mod promotion;
mod quotient;
mod reduced;
mod replay;
mod rules;
mod survey;
mod switches;
mod symbols;
#[cfg(test)]
mod tests;
mod unsure;
mod verdict;
mod way;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use self::cores::Cores;
use self::coverage::Coverage;
use self::drafts::Drafts;
use self::facts::FactId;
use self::graph::Graph;
use self::lowering::Obstacle;
use self::model::{LearnError, MoveModel};
use self::offers::OfferLister;
use self::outlook::RuleIndex;
use self::plain::too_many_values;
use self::reduced::{Focus, Reduced};
use self::rules::RuleSet;
pub use self::rules::SearchGoal;
use self::unsure::Unrolled;
use crate::story::host::Scripts;
use crate::story::{Fact, Project, Story};

/// With more runs than this the trees are given up, and only what real states need is played.
const MOST_RUNS: usize = 400_000;
/// Of a plain fact. The trees have a branch for each.
const MOST_VALUES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Proven,
    DeadEnds,
    Unwinnable,
    Inconclusive,
}

/// Whether a way may take a step whose `game.requires` is not met.
#[derive(Clone, Copy, PartialEq)]
pub enum Guesses {
    Allowed,
    Forbidden,
}

enum Phase {
    Learning,
    Reduced(Box<Reduced>),
    Coverage(Box<Coverage>),
    Plain(Graph),
}

pub struct Solver {
    pub model: MoveModel,
    lister: OfferLister,
    phase: Phase,
    aim: SearchGoal,
    /// The same graph with the true numbers, once a search with unsure moves is complete.
    unrolled: Option<Unrolled>,
    /// Why no reduction is used, if none is.
    pub plain_because: Option<String>,
    /// The limit that it has stopped at.
    pub limit: Option<String>,
    /// The work done so far, in units of about one handler run. No clock goes into it.
    pub effort: usize,
    pub cores: Cores,
    /// For a hint, the facts that the player has changed. A way then starts with what is near and begun.
    pub played: Option<BTreeSet<Fact>>,
}

impl Solver {
    pub fn new(project: &Project, story: &Story) -> Self {
        let mut solver = Self {
            model: MoveModel::default(),
            lister: OfferLister::default(),
            phase: Phase::Learning,
            aim: SearchGoal::Proof,
            unrolled: None,
            plain_because: None,
            limit: None,
            effort: 0,
            played: None,
            cores: Cores::default(),
        };
        solver.model.symbols.is_on = true;
        solver.start_from(project, story);
        solver
    }

    /// Begins again from another story, and keeps what has been learnt.
    pub fn start_from(&mut self, project: &Project, story: &Story) {
        self.model.start_from(project, story);
        self.set_goal(SearchGoal::Proof);
    }

    pub fn set_goal(&mut self, aim: SearchGoal) {
        (self.aim, self.limit, self.unrolled, self.phase) = (aim, None, None, Phase::Learning);
        if self.plain_because.is_some() {
            let mut graph = Graph::default();
            graph.state(&[]);
            (self.phase, self.lister.is_thorough) = (Phase::Plain(graph), true);
        }
    }

    pub fn go_plain(&mut self, project: &Project, reason: String) {
        (self.plain_because, self.model.symbols.is_on) = (Some(reason), false);
        self.start_afresh(project);
    }

    /// Keeps only what has been found not to work.
    fn start_afresh(&mut self, project: &Project) {
        let old = std::mem::take(&mut self.model);
        (self.model.tracks_order, self.lister) = (old.tracks_order, OfferLister::default());
        (self.model.symbols.is_on, self.model.symbols.refusals) =
            (old.symbols.is_on, old.symbols.refusals);
        self.start_from(project, old.facts.base());
    }

    fn graph(&self) -> Option<&Graph> {
        match &self.phase {
            Phase::Learning | Phase::Coverage(_) => None,
            Phase::Reduced(search) => Some(&search.graph),
            Phase::Plain(graph) => Some(graph),
        }
    }

    pub fn states(&self) -> usize {
        self.graph().map_or(0, Graph::count)
    }

    /// An estimate of the memory held, in bytes.
    pub fn size(&self) -> usize {
        let coverage =
            if let Phase::Coverage(coverage) = &self.phase { coverage.size() } else { 0 };
        self.graph().map_or(coverage, Graph::size)
            + self.model.symbols.devices.iter().map(device::Device::size).sum::<usize>()
            + self.model.nodes.len() * 220
            + self.model.runs.len() * 600
    }

    /// Whether the plain search could be done with so few facts.
    pub fn is_small(&self) -> bool {
        let mut counts = self.model.facts.values.iter().map(|values| values.len() as u64);
        counts.try_fold(1, u64::checked_mul).is_some_and(|stories| stories < 1 << 48)
    }

    /// Whether every state has been looked at.
    pub fn is_complete(&self) -> bool {
        let is_covered = matches!(&self.phase, Phase::Coverage(coverage) if coverage.is_complete());
        self.limit.is_none() && (is_covered || self.graph().is_some_and(Graph::is_complete))
    }

    /// Does a little of the work. False once there is no more to do.
    pub fn step(&mut self, scripts: &mut Scripts) -> bool {
        if self.limit.is_some() || self.is_complete() {
            return false;
        }
        let runs = self.model.runs.len();
        let outcome = match &mut self.phase {
            Phase::Learning => self.learn(scripts),
            Phase::Reduced(search) => match search.step(self.cores) {
                Ok(effort) => {
                    self.effort += effort;
                    self.settle()
                }
                Err(fact) => self.widen(fact),
            },
            Phase::Coverage(coverage) => coverage.step(self.cores).or_else(|fact| self.widen(fact)),
            Phase::Plain(graph) => plain::step(graph, &mut self.model, &mut self.lister, scripts),
        };
        self.effort += 1 + self.model.runs.len() - runs;
        if let Err(error) = outcome {
            self.recover(&scripts.project, error);
        }
        true
    }

    fn recover(&mut self, project: &Project, error: LearnError) {
        let may_go_plain = match &self.phase {
            Phase::Learning => true,
            Phase::Reduced(search) => !search.is_unsure && self.is_small(),
            _ => false,
        };
        let refusals = &mut self.model.symbols.refusals;
        match error {
            // The proof's ways are runs of this model, so it must stay.
            _ if self.aim == SearchGoal::Coverage => self.limit = Some(error.reason()),
            LearnError::Order(_) => {
                self.model.tracks_order = true;
                self.go_plain(project, error.reason());
            }
            LearnError::AllItems => {
                refusals.speaking_of_all_items = true;
                self.start_afresh(project);
            }
            LearnError::Refused(names, reason) => {
                refusals.variables.extend(names.into_iter().map(|name| (name, reason.clone())));
                self.start_afresh(project);
            }
            // The trees hold stories that no player can reach, and the trouble may be in one of
            // those. The plain search also takes more values of one fact, if there are few others.
            LearnError::Limit(reason) if may_go_plain => self.go_plain(project, reason),
            LearnError::Limit(reason) => self.limit = Some(reason),
        }
    }

    /// Tries more values of a fact, and starts the search again.
    fn widen(&mut self, fact: FactId) -> Result<(), LearnError> {
        if self.model.cap(fact) >= MOST_VALUES {
            return Err(too_many_values(&self.model, fact));
        }
        self.model.raise_cap(fact);
        self.phase = Phase::Learning;
        Ok(())
    }

    /// If a search is complete and its unsure moves leave the verdict open, starts it again with
    /// the counts followed further.
    fn settle(&mut self) -> Result<(), LearnError> {
        let Phase::Reduced(search) = &self.phase else { return Ok(()) };
        if !search.is_unsure || !search.graph.is_complete() {
            return Ok(());
        }
        self.unrolled = Some(search.unroll());
        if self.verdict() != Verdict::Inconclusive {
            return Ok(());
        } else if self.model.symbols.widen() {
            self.set_goal(self.aim);
            return Ok(());
        }
        let counts = search.index.first_counts();
        let name = counts.first().map(|(fact, _)| self.model.facts.name(*fact)).unwrap_or_default();
        let (_, handler) = self
            .model
            .symbols
            .device_of(&name)
            .map(|id| self.model.describe_device(id))
            .unwrap_or_default();
        Err(LearnError::Limit(format!(
            "{handler} counts `{name}` without end, and whether the game can be finished may depend on how far; give it a bound, as `min(coins + 5, 100)` does"
        )))
    }

    fn learn(&mut self, scripts: &mut Scripts) -> Result<(), LearnError> {
        let model = &mut self.model;
        if model.nodes.len() > 8 * MOST_RUNS || model.runs.len() > MOST_RUNS {
            let widest = (0..model.offers.len()).max_by_key(|&offer| model.offers[offer].leaves);
            let run = model.runs.iter().rfind(|run| Some(run.offer) == widest);
            let handler = run.map(|run| run.record.handler()).unwrap_or_default();
            return Err(LearnError::Limit(format!(
                "the handlers have more than {MOST_RUNS} ways to go, and {handler} has the most"
            )));
        } else if let Some(node) = model.unplayed.pop_front() {
            return model.play(scripts, node, BTreeMap::new());
        } else if model.explore_devices(self.cores)? {
            return Ok(());
        }
        self.lister.extend(&scripts.project, model);
        model.spread();
        if model.promote_capped() || !model.unplayed.is_empty() || model.survey_devices()? {
            return Ok(());
        }
        if let Some(rules) = self.rules()? {
            let index = Arc::new(earning::leave_out(RuleIndex::new(rules)));
            self.phase = match self.aim {
                SearchGoal::Proof => Phase::Reduced(Box::new(Reduced::new(index, Focus::Proof))),
                SearchGoal::Coverage => Phase::Coverage(Box::new(Coverage::new(index))),
            };
        }
        Ok(())
    }

    /// None if there turns out to be more to learn.
    fn rules(&mut self) -> Result<Option<RuleSet>, LearnError> {
        let facts = 0..self.model.facts.list.len();
        let mut capped: BTreeSet<_> = facts.filter(|&fact| self.model.is_capped(fact)).collect();
        loop {
            let drafts = Drafts::new(&self.model, &capped, self.aim);
            if self.model.need_devices(&drafts.mattering_devices())? {
                return Ok(None);
            }
            let (mut rules, model) = match lowering::lower(&self.model, drafts) {
                Ok(rules) => (rules, &self.model),
                Err(Obstacle::Device(id)) => return self.model.list_or_refuse(id).map(|()| None),
                Err(Obstacle::Tally(fact)) => {
                    let name = self.model.facts.name(fact);
                    return Err(LearnError::Limit(format!(
                        "one handler sets many of the flags in {name}"
                    )));
                }
            };

            // A score that each puzzle raises once has bounds. With all between them tried, it is
            // no longer capped.
            let before = capped.len();
            for (fact, (low, high)) in
                Vec::from_iter(capped.iter().filter_map(|&fact| Some((fact, rules.bounds(fact)?))))
            {
                let untried = model.cap(fact)..model.facts.values[fact].len();
                if !untried
                    .filter_map(|val| model.facts.number(fact, val as u16))
                    .any(|number| (low..=high).contains(&number))
                {
                    capped.remove(&fact);
                } else if model.cap(fact) < MOST_VALUES {
                    return self.widen(fact).map(|()| None);
                }
            }
            if capped.len() == before {
                for fact in capped {
                    rules.domains[fact].is_capped = true;
                }
                return Ok(Some(rules));
            }
        }
    }
}
