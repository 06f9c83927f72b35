//! What a finished search has found beside its verdict.

use std::collections::BTreeSet;

use super::device::Device;
use super::graph::{END, Edge, Graph};
use super::model::{Observation, RunId};
use super::play::Move;
use super::way::Shaping;
use super::{Phase, Solver, Verdict};
use crate::story::registry::Source;

/// What makes two dead ends the same one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// Its file and line, and the answers given in it.
    Handler(String, u32, BTreeSet<String>),
    /// The scene, and the zones walked into.
    Walk(String, Vec<String>),
    Move(Move),
}

impl Verdict {
    /// Its name, and what it means.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Proven => ("proven", "an ending can be reached from every state"),
            Self::DeadEnds => ("dead_ends", "from some states no ending can be reached"),
            Self::Unwinnable => ("unwinnable", "no ending can be reached"),
            Self::Inconclusive => ("inconclusive", "this is no proof"),
        }
    }
}

impl Solver {
    /// For each handler or move that can lose the game, a way whose last run does.
    pub fn dead_ends(&mut self) -> Vec<Vec<RunId>> {
        let Some((graph, may_win)) = self.real_graph().filter(|_| self.is_complete()) else {
            return Vec::new();
        };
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
        for runs in
            losing.iter().filter_map(|way| self.runs(way, Shaping::AsFound)).collect::<Vec<_>>()
        {
            let last = &self.model.runs[runs[runs.len() - 1]];
            let cause = match (&last.record.source, &self.model.offers[last.offer].wanted) {
                (Some(source), _) => {
                    let choices = last.record.choices.iter().map(|choice| choice.id.clone());
                    let control = last.record.press.iter().map(|press| press.id.clone());
                    Cause::Handler(
                        source.file.clone(),
                        source.line,
                        control.chain(choices).collect(),
                    )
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
        ways.iter().filter_map(|way| self.runs(way, Shaping::Trimmed)).collect()
    }

    /// All that can be reached, and if the search is not complete, also all that might be. None if
    /// that is not known.
    pub fn observations(&self) -> Option<BTreeSet<Observation>> {
        match &self.phase {
            Phase::Coverage(coverage) => {
                let is_capped =
                    (0..self.model.facts.list.len()).any(|fact| self.model.is_capped(fact));
                (coverage.is_complete() || !is_capped).then(|| coverage.conceivable.clone())
            }
            Phase::Plain(graph) if self.is_complete() => {
                Some(graph.observations.keys().cloned().collect())
            }
            _ => None,
        }
    }

    /// How far it has got.
    pub fn news(&self) -> String {
        let (runs, settings) = (
            self.model.runs.len(),
            self.model.symbols.devices.iter().map(Device::count).sum::<usize>(),
        );
        match &self.phase {
            Phase::Learning if self.model.unplayed.is_empty() && settings > 0 => {
                format!("solving devices: {settings} settings")
            }
            Phase::Learning => format!("playing handlers: {runs} runs"),
            Phase::Coverage(coverage) => {
                format!("looking for what nobody can reach: {} to go", coverage.left())
            }
            _ => format!("searching: {} states, {runs} handler runs", self.states()),
        }
    }

    /// The facts that multiply the states most, each with its number of values and a handler that
    /// changes it.
    pub fn multipliers(&self) -> Vec<(String, usize, Option<Source>)> {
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
        let source = |fact| {
            let mut writers = self.model.live_runs().filter(|(_, run)| {
                run.offer != self.model.opening
                    && self.model.facts_written(run).any(|own| own == fact)
            });
            writers.find_map(|(_, run)| run.record.source.clone())
        };
        found
            .into_iter()
            .take(8)
            .map(|(fact, count)| (facts.name(fact), count, source(fact)))
            .collect()
    }
}
