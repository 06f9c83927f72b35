//! What a search has come to: its verdict, and a way to an ending.

use super::facts::FactId;
use super::graph::{Edge, Graph};
use super::model::{Observation, RunId, Write};
use super::rules::Flaws;
use super::unsure::{self, Unrolled};
use super::way::{self, Shaping};
use super::{Guesses, Phase, Solver, Verdict, replay};
use crate::content::Value;
use crate::story::Fact;
use crate::story::host::Scripts;

impl Solver {
    pub(super) fn runs(&mut self, way: &[Edge], shaping: Shaping) -> Option<Vec<RunId>> {
        let Phase::Reduced(search) = &self.phase else {
            return Some(way.iter().map(|edge| edge.step.0 as RunId).collect());
        };
        replay::runs(&search.index, &mut self.model, &way::rules(&search.index, way, shaping)?)
    }

    /// Whether a fact may affect an ending.
    pub fn matters(&self, fact: FactId) -> bool {
        let Phase::Reduced(search) = &self.phase else { return true };
        let rules = &search.index.rules;
        let fact = rules.carrier(&self.model, fact);
        rules.matters.get(fact) == Some(&true) || rules.jobs.contains_key(&fact)
    }

    /// Whether a fact is a setting, as a dial's or a keypad's is, rather than something achieved.
    pub fn is_setting(&self, fact: FactId) -> bool {
        let (model, Phase::Reduced(search)) = (&self.model, &self.phase) else { return false };
        let rules = &search.index.rules;
        let is_written = |val| {
            let mut writers = search.index.writers[fact].iter().map(|&id| &rules.list[id]);
            writers
                .any(|rule| !rule.is_opening() && rule.outcome.write(fact) == Some(Write::Set(val)))
        };
        match &model.facts.list[fact] {
            Fact::Variable(name) => {
                rules.board_of(fact).is_some()
                    || !matches!(model.facts.base().variable(name), Some(Value::Bool(_)))
            }
            Fact::State(..) => rules.domains[fact].values().all(is_written),
            _ => false,
        }
    }

    /// The graph whose ways can really be taken, and whether each of its states may lead to an
    /// ending.
    pub(super) fn real_graph(&self) -> Option<(&Graph, Vec<bool>)> {
        let graph = self.graph()?;
        let may_win: Vec<_> = graph.ways_to_end(|_| true).iter().map(Option::is_some).collect();
        Some(match &self.unrolled {
            Some(Unrolled { graph, origins }) => {
                (graph, origins.iter().map(|&origin| may_win[origin as usize]).collect())
            }
            None => (graph, may_win),
        })
    }

    pub fn verdict(&self) -> Verdict {
        if let Some(ending) = self.model.facts.base().ending() {
            return if ending.is_lost { Verdict::Unwinnable } else { Verdict::Proven };
        }
        let Some((real, may_win)) = self.real_graph().filter(|_| self.is_complete()) else {
            return Verdict::Inconclusive;
        };
        let is_sure = |folded: &Graph| {
            self.unrolled.is_none() || !unsure::surely_winning(folded).contains(&false)
        };
        if !may_win[0] {
            Verdict::Unwinnable
        } else if may_win.contains(&false) && real.way_to_end(|_| true).is_some() {
            Verdict::DeadEnds
        } else if self.graph().is_some_and(is_sure) {
            Verdict::Proven
        } else {
            Verdict::Inconclusive
        }
    }

    fn has_seen_ending(&self) -> bool {
        let mut seen = self.graph().into_iter().flat_map(|graph| graph.observations.keys());
        seen.any(|observation| matches!(observation, Observation::Ending(_)))
    }

    /// A way to an ending among the states found so far, with no exception on it if that can be.
    pub fn walkthrough(&mut self, guesses: Guesses) -> Option<Vec<RunId>> {
        let unfinished = match &self.phase {
            Phase::Reduced(search) if search.is_unsure && self.unrolled.is_none() => {
                Some(search.unroll())
            }
            _ => None,
        };
        let graph = unfinished
            .as_ref()
            .or(self.unrolled.as_ref())
            .map(|real| &real.graph)
            .or(self.graph())?;
        let is_allowed = |flaws: Flaws| guesses == Guesses::Allowed || !flaws.is_guess;
        let clean = graph.way_to_end(|edge| is_allowed(edge.flaws) && !edge.flaws.raises);
        let way = clean.or_else(|| graph.way_to_end(|edge| is_allowed(edge.flaws)))?;
        let starts = self.played.as_ref().map(|played| way::Nearness::new(&self.model, played));
        self.runs(&way, starts.as_ref().map_or(Shaping::Trimmed, Shaping::NearestFirst))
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
