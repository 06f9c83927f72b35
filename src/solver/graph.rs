//! The states that a search has found and the moves between them, whatever a state and a move are
//! to it.

use std::collections::{BTreeMap, VecDeque};

use super::device::Table;
use super::facts::{FactId, ValueId};
use super::model::Observation;
use super::rules::Flaws;

/// Where a move that ends the game leads.
pub const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    /// A rule and its place, or a run.
    pub step: (u32, ValueId),
    pub flaws: Flaws,
    /// Whether it may take a count further past the edge of its fold.
    pub goes_outwards: bool,
}

#[derive(Default)]
pub struct Graph {
    /// In the order of the states that they leave.
    pub edges: Vec<Edge>,
    /// Each observation, and the move at which it was first seen.
    pub observations: BTreeMap<Observation, Edge>,
    /// In the order found.
    keys: Table<Box<[ValueId]>>,
    /// How many of them have been looked at.
    done: usize,
    /// For each state but the first, the edge that found it.
    parents: Vec<u32>,
    values: usize,
    /// How many states have each value of each fact.
    tally: Vec<Vec<u32>>,
}

impl Graph {
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    pub fn is_complete(&self) -> bool {
        self.done == self.count()
    }

    pub fn key(&self, state: u32) -> &[ValueId] {
        &self.keys[state as usize]
    }

    /// Takes up to so many of the states that have yet to be looked at.
    pub fn take_waiting(&mut self, most: usize) -> std::ops::Range<u32> {
        let first = self.done;
        self.done = self.count().min(first + most);
        first as u32..self.done as u32
    }

    pub fn edges_from(&self, state: u32) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|edge| edge.from < state);
        self.edges[first..].iter().take_while(move |edge| edge.from == state)
    }

    /// An estimate, in bytes.
    pub fn size(&self) -> usize {
        let key = self.values / self.count().max(1) * size_of::<ValueId>() + 64;
        self.count() * key + self.edges.len() * (size_of::<Edge>() + 8)
    }

    /// Gives a state's number. A new one is put among the waiting, as found by the next edge to be
    /// added.
    pub fn state(&mut self, key: &[ValueId]) -> u32 {
        if let Some(id) = self.keys.get_index_of(key) {
            return id as u32;
        }
        let id = self.keys.insert_full(key.into()).0 as u32;
        self.parents.push(self.edges.len() as u32);
        self.values += key.len();
        id
    }

    pub fn count_values(&mut self, values: impl Iterator<Item = (FactId, ValueId)>) {
        for (fact, val) in values {
            self.tally.resize(self.tally.len().max(fact + 1), Vec::new());
            let counts = &mut self.tally[fact];
            counts.resize(counts.len().max(usize::from(val) + 1), 0);
            counts[usize::from(val)] += 1;
        }
    }

    /// The facts whose values are most evenly spread over the states, each with how many it has.
    #[cfg(feature = "tools")]
    pub fn multipliers(&self) -> Vec<(FactId, usize)> {
        let entropy = |counts: &Vec<u32>| {
            let all: f64 = counts.iter().copied().map(f64::from).sum();
            counts
                .iter()
                .filter(|&&count| count > 0)
                .map(|&count| f64::from(count) * libm::log(all / f64::from(count)))
                .sum::<f64>()
        };
        let mut facts: Vec<_> =
            self.tally.iter().enumerate().filter(|(_, counts)| entropy(counts) > 0.0).collect();
        facts.sort_by(|a, b| entropy(b.1).total_cmp(&entropy(a.1)));
        facts
            .into_iter()
            .map(|(fact, counts)| (fact, counts.iter().filter(|&&count| count > 0).count()))
            .collect()
    }

    /// A shortest way from the first state that ends with an edge.
    #[cfg(feature = "tools")]
    pub fn way_through(&self, last: Edge) -> Vec<Edge> {
        let before = |edge: &Edge| {
            (edge.from != 0).then(|| self.edges[self.parents[edge.from as usize] as usize])
        };
        let mut way: Vec<_> = std::iter::successors(Some(last), before).collect();
        way.reverse();
        way
    }

    /// For each state from which an ending can be reached by edges that `allows` accepts, the first
    /// edge of a shortest way.
    pub fn ways_to_end(&self, allows: impl Fn(&Edge) -> bool) -> Vec<Option<Edge>> {
        let mut inward: Vec<u32> = (0..self.edges.len() as u32)
            .filter(|&edge| allows(&self.edges[edge as usize]))
            .collect();
        inward.sort_by_key(|&edge| self.edges[edge as usize].to);
        let (mut ways, mut waiting) = (vec![None; self.count()], VecDeque::from([END]));
        while let Some(state) = waiting.pop_front() {
            let first = inward.partition_point(|&edge| self.edges[edge as usize].to < state);
            for edge in inward[first..]
                .iter()
                .map(|&edge| self.edges[edge as usize])
                .take_while(|edge| edge.to == state)
            {
                if ways[edge.from as usize].is_none() {
                    ways[edge.from as usize] = Some(edge);
                    waiting.push_back(edge.from);
                }
            }
        }
        ways
    }

    pub fn way_to_end(&self, allows: impl Fn(&Edge) -> bool) -> Option<Vec<Edge>> {
        let ways = self.ways_to_end(allows);
        Some(
            std::iter::successors(Some((*ways.first()?)?), |edge| *ways.get(edge.to as usize)?)
                .collect(),
        )
    }
}
