//! Search over stories: can the game be finished from every state that a player can reach, and how?
//!
//! `model` learns each move by playing the real handlers, `rules` drops what cannot matter, and
//! `reduced` searches with `ample` picking among orders. Where the model cannot be completed,
//! `plain` searches without any of that. The work is done in small steps, so that its caller can
//! watch a clock or draw frames meanwhile.

mod ample;
#[cfg(feature = "tools")]
pub mod caveats;
mod cells;
mod detours;
pub mod facts;
#[cfg(feature = "tools")]
pub mod finder;
#[cfg(feature = "tools")]
mod findings;
mod graph;
pub mod hint;
pub mod model;
mod offers;
mod outlook;
mod plain;
pub mod play;
mod reduced;
mod rules;
mod switches;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use self::facts::FactId;
use self::graph::{Edge, Graph};
use self::model::{LearnError, MoveModel, Observation, RunId};
use self::offers::OfferLister;
use self::plain::{MOST_VALUES, too_many_values};
use self::reduced::Reduced;
use self::rules::RuleSet;
use crate::story::host::Scripts;
use crate::story::{Project, Story};

/// With more runs than this the trees are given up, and only what real states need is played.
const MOST_RUNS: usize = 400_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Proven,
    DeadEnds,
    Unwinnable,
    Inconclusive,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SearchGoal {
    /// The verdict, the exceptions, and a walkthrough.
    Proof,
    /// Which handlers, options, items and endings can be reached.
    Coverage,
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
    Plain(Graph),
}

pub struct Solver {
    pub model: MoveModel,
    lister: OfferLister,
    phase: Phase,
    aim: SearchGoal,
    /// Why no reduction is used, if none is.
    pub plain_because: Option<String>,
    /// The limit that it has stopped at.
    pub limit: Option<String>,
}

impl Solver {
    pub fn new(project: &Project, story: &Story) -> Self {
        let mut solver = Self {
            model: MoveModel::default(),
            lister: OfferLister::default(),
            phase: Phase::Learning,
            aim: SearchGoal::Proof,
            plain_because: None,
            limit: None,
        };
        solver.start_from(project, story);
        solver
    }

    /// Begins again from another story, and keeps what has been learnt.
    pub fn start_from(&mut self, project: &Project, story: &Story) {
        self.model.start_from(project, story);
        self.set_goal(SearchGoal::Proof);
    }

    pub fn set_goal(&mut self, aim: SearchGoal) {
        (self.aim, self.limit, self.phase) = (aim, None, Phase::Learning);
        if let Some(reason) = self.plain_because.take() {
            self.go_plain(reason);
        }
    }

    pub fn go_plain(&mut self, reason: String) {
        let mut graph = Graph::default();
        graph.state(&[]);
        (self.phase, self.plain_because, self.lister.is_thorough) =
            (Phase::Plain(graph), Some(reason), true);
    }

    fn graph(&self) -> Option<&Graph> {
        match &self.phase {
            Phase::Learning => None,
            Phase::Reduced(search) => Some(&search.graph),
            Phase::Plain(graph) => Some(graph),
        }
    }

    pub fn states(&self) -> usize {
        self.graph().map_or(0, Graph::count)
    }

    /// An estimate of the memory held, in bytes.
    pub fn size(&self) -> usize {
        self.graph().map_or(0, Graph::size)
            + self.model.nodes.len() * 220
            + self.model.runs.len() * 600
    }

    /// Whether every state has been looked at.
    pub fn is_complete(&self) -> bool {
        self.limit.is_none() && self.graph().is_some_and(|graph| graph.waiting.is_empty())
    }

    /// Does a little of the work. False once there is no more to do.
    pub fn step(&mut self, scripts: &mut Scripts) -> bool {
        if self.limit.is_some() || self.is_complete() {
            return false;
        }
        let outcome = match &mut self.phase {
            Phase::Learning => self.learn(scripts),
            Phase::Reduced(search) => search.step(&self.model).or_else(|fact| self.widen(fact)),
            Phase::Plain(graph) => plain::step(graph, &mut self.model, &mut self.lister, scripts),
        };
        match outcome {
            Ok(()) => {}
            Err(LearnError::Order) => {
                let story = self.model.facts.base().clone();
                (self.model, self.lister) = Default::default();
                self.model.tracks_order = true;
                self.model.start_from(&scripts.project, &story);
                self.go_plain("a script goes through an inventory in order".into());
            }
            // The trees hold stories that no player can reach, and the trouble may be in one of
            // those.
            Err(LearnError::Limit(reason)) if matches!(self.phase, Phase::Learning) => {
                self.go_plain(reason)
            }
            Err(LearnError::Limit(reason)) => self.limit = Some(reason),
        }
        true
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

    fn learn(&mut self, scripts: &mut Scripts) -> Result<(), LearnError> {
        if self.model.nodes.len() > 8 * MOST_RUNS || self.model.runs.len() > MOST_RUNS {
            return Err(LearnError::Limit(format!(
                "the handlers have more than {MOST_RUNS} ways to go"
            )));
        } else if let Some(node) = self.model.unplayed.pop_front() {
            return self.model.play(scripts, node, BTreeMap::new());
        }
        self.lister.extend(&scripts.project, &mut self.model);
        self.model.spread();
        if !self.model.unplayed.is_empty() {
            return Ok(());
        }
        let (model, observes_all) = (&self.model, self.aim == SearchGoal::Coverage);
        let mut capped: BTreeSet<_> =
            (0..model.facts.list.len()).filter(|&fact| model.is_capped(fact)).collect();
        let mut rules = RuleSet::new(model, &capped, observes_all);
        // A score that each puzzle raises once has bounds. With all between them tried, it is no
        // longer capped.
        let bounded: Vec<_> =
            capped.iter().filter_map(|&fact| Some((fact, rules.bounds(model, fact)?))).collect();
        for &(fact, (low, high)) in &bounded {
            let mut untried = (model.cap(fact)..model.facts.values[fact].len())
                .filter_map(|val| model.facts.number(fact, val as u16));
            if !untried.any(|number| (low..=high).contains(&number)) {
                capped.remove(&fact);
            } else if model.cap(fact) < MOST_VALUES {
                return self.widen(fact);
            }
        }
        if !bounded.is_empty() {
            rules = RuleSet::new(model, &capped, observes_all);
        }
        self.phase = Phase::Reduced(Box::new(Reduced::new(model, rules, capped, observes_all)));
        Ok(())
    }

    fn runs(&mut self, way: &[Edge], is_trimmed: bool) -> Option<Vec<RunId>> {
        match &self.phase {
            Phase::Reduced(search) => search.runs(&mut self.model, way, is_trimmed),
            _ => Some(way.iter().map(|edge| edge.step.0 as RunId).collect()),
        }
    }

    /// Whether a fact may affect an ending.
    pub fn matters(&self, fact: FactId) -> bool {
        if let Phase::Reduced(search) = &self.phase {
            search.index.rules.matters.get(fact) == Some(&true)
        } else {
            true
        }
    }

    pub fn verdict(&self) -> Verdict {
        let ways =
            self.graph().filter(|_| self.is_complete()).map(|graph| graph.ways_to_end(|_| true));
        match ways {
            _ if let Some(ending) = self.model.facts.base().ending() => {
                if ending.is_lost {
                    Verdict::Unwinnable
                } else {
                    Verdict::Proven
                }
            }
            None => Verdict::Inconclusive,
            Some(ways) if ways[0].is_none() => Verdict::Unwinnable,
            Some(ways) if ways.iter().any(Option::is_none) => Verdict::DeadEnds,
            Some(_) => Verdict::Proven,
        }
    }

    fn has_seen_ending(&self) -> bool {
        self.graph().is_some_and(|graph| {
            graph
                .observations
                .keys()
                .any(|observation| matches!(observation, Observation::Ending(_)))
        })
    }

    /// A way to an ending among the states found so far.
    pub fn walkthrough(&mut self, guesses: Guesses) -> Option<Vec<RunId>> {
        let way = self.graph()?.way_to_end(|edge| guesses == Guesses::Allowed || !edge.is_guess)?;
        self.runs(&way, true)
    }

    /// Searches only until it has a way to an ending, or until `is_over` says to stop.
    pub fn find_way(
        &mut self,
        scripts: &mut Scripts,
        guesses: Guesses,
        mut is_over: impl FnMut(&Self) -> bool,
    ) -> Option<Vec<RunId>> {
        // Looking for a way costs as much as there are states, so it waits until those have grown
        // by a quarter.
        let mut next_look = 0;
        while self.step(scripts) && !is_over(self) {
            if self.states() >= next_look && self.has_seen_ending() {
                next_look = self.states() + self.states() / 4;
                if let Some(way) = self.walkthrough(guesses) {
                    return Some(way);
                }
            }
        }
        self.walkthrough(guesses)
    }
}
