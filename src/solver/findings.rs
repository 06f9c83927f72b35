//! What a finished search has found beside its verdict.

use std::collections::BTreeSet;

use super::graph::{END, Edge, Graph};
use super::model::{Observation, RunId};
use super::play::Move;
use super::{Phase, Solver};

/// What makes two dead ends the same one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// Its file and line, and the answers given in it.
    Handler(String, u32, BTreeSet<String>),
    /// The scene, and the zones walked into.
    Walk(String, Vec<String>),
    Move(Move),
}

impl Solver {
    /// For each handler or move that can lose the game, a way whose last run does.
    pub fn dead_ends(&mut self) -> Vec<Vec<RunId>> {
        let Some((graph, may_win)) = self.real_graph().filter(|_| self.is_complete()) else { return Vec::new() };
        let mut tried = BTreeSet::new();
        let loses = |edge: &&Edge| {
            may_win[edge.from as usize]
                && edge.to != END
                && !may_win[edge.to as usize]
                && tried.insert(edge.step.0)
        };
        let losing: Vec<_> =
            graph.edges.iter().filter(loses).map(|edge| graph.way_through(*edge)).collect();
        let (mut causes, mut found) = (BTreeSet::new(), Vec::new());
        for runs in losing.iter().filter_map(|way| self.runs(way, false)).collect::<Vec<_>>() {
            let last = &self.model.runs[runs[runs.len() - 1]];
            let cause = match (&last.record.source, &self.model.offers[last.offer].wanted) {
                (Some(source), _) => {
                    let choices = last.record.choices.iter().map(|choice| choice.id.clone());
                    Cause::Handler(source.file.clone(), source.line, choices.collect())
                }
                (None, &Move::Walk(cell)) => {
                    let cell = &self.model.facts.cells.list[cell];
                    Cause::Walk(cell.scene.clone(), cell.region.zones.clone())
                }
                (None, wanted) => Cause::Move(wanted.clone()),
            };
            if causes.insert(cause) {
                found.push(runs);
            }
        }
        found
    }

    /// For each exception, a way whose last run raises it.
    pub fn exceptions(&mut self) -> Vec<Vec<RunId>> {
        let Some((graph, _)) = self.real_graph() else { return Vec::new() };
        let ways: Vec<_> = graph
            .observations
            .iter()
            .filter(|(observation, _)| matches!(observation, Observation::Error(_)))
            .map(|(_, edge)| graph.way_through(*edge))
            .collect();
        ways.iter().filter_map(|way| self.runs(way, true)).collect()
    }

    /// All that can be reached, and if the search is not complete, also all that might be. None if
    /// that is not known.
    pub fn observations(&self) -> Option<BTreeSet<Observation>> {
        match &self.phase {
            _ if self.is_complete() => Some(self.graph()?.observations.keys().cloned().collect()),
            Phase::Reduced(search)
                if (0..self.model.facts.list.len()).all(|fact| !self.model.is_capped(fact)) =>
            {
                Some(search.conceivable())
            }
            _ => None,
        }
    }

    /// The facts that multiply the states most, each with its number of values.
    pub fn multipliers(&self) -> Vec<(String, usize)> {
        let facts = &self.model.facts;
        let mut widest: Vec<_> = (1..facts.list.len())
            .map(|fact| (fact, facts.values[fact].len()))
            .filter(|(_, count)| *count > 1)
            .collect();
        widest.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let found = self
            .graph()
            .map(Graph::multipliers)
            .filter(|found| !found.is_empty())
            .unwrap_or(widest);
        found.into_iter().map(|(fact, count)| (facts.name(fact), count)).collect()
    }
}
