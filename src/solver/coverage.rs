//! Finds which handlers, options, items and endings can be reached.
//!
//! One pass through the game comes by most of them. Most of the rest are reached by going straight
//! for them. Each that is left gets a search of its own, which is small, since it forgets every
//! fact that has no bearing on that one thing.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::cores::Cores;
use super::facts::FactId;
use super::model::Observation;
use super::outlook::{Outlook, RuleIndex};
use super::reduced::{Focus, Reduced};
use super::way::is_plainly_reached;

/// Searches that go on side by side, and the steps that each takes in a turn.
const SEARCHES: usize = 16;
const STEPS: usize = 8;

pub struct Coverage {
    index: Arc<RuleIndex>,
    /// That of the first state.
    outlook: Outlook,
    glance: Option<Reduced>,
    /// What has been neither seen nor looked for yet.
    waiting: Vec<Observation>,
    searches: Vec<(Observation, Mutex<Reduced>)>,
    /// All that has not been shown to be out of reach.
    pub conceivable: BTreeSet<Observation>,
}

impl Coverage {
    pub fn new(index: Arc<RuleIndex>) -> Self {
        let outlook = index.outlook(&index.first_state(), &[]);
        let conceivable = outlook
            .rules
            .iter()
            .flat_map(|&id| &index.rules.list[id].outcome.observations)
            .cloned()
            .collect();
        let glance = Some(Reduced::new(index.clone(), Focus::Glance));
        Self { index, outlook, glance, waiting: Vec::new(), searches: Vec::new(), conceivable }
    }

    pub fn is_complete(&self) -> bool {
        self.glance.is_none() && self.waiting.is_empty() && self.searches.is_empty()
    }

    /// How many things are still to be looked for.
    #[cfg(feature = "tools")]
    pub fn left(&self) -> usize {
        if self.glance.is_some() {
            self.conceivable.len()
        } else {
            self.waiting.len() + self.searches.len()
        }
    }

    /// An estimate, in bytes.
    pub fn size(&self) -> usize {
        self.searches.iter().map(|(_, search)| lock(search).graph.size()).sum()
    }

    /// An error is a fact that has come to a value that has not been tried.
    pub fn step(&mut self, cores: Cores) -> Result<(), FactId> {
        if let Some(glance) = &mut self.glance {
            glance.step(cores)?;
            // With more states than rules, it is no longer going through the game in one order.
            if glance.graph.is_complete() || glance.graph.count() > self.index.rules.list.len() {
                let unseen = self
                    .conceivable
                    .iter()
                    .filter(|sight| !glance.graph.observations.contains_key(sight));
                (self.waiting, self.glance) = (unseen.cloned().collect(), None);
            }
            return Ok(());
        }

        let next = self
            .waiting
            .split_off(self.waiting.len().saturating_sub(SEARCHES - self.searches.len()));
        let are_reached = cores.map(&next, |sight| {
            let shows =
                |&&id: &&usize| self.index.rules.list[id].outcome.observations.contains(sight);
            self.outlook
                .rules
                .iter()
                .find(shows)
                .is_some_and(|&id| is_plainly_reached(&self.index, &self.outlook, id))
        });
        for (sight, _) in next.into_iter().zip(are_reached).filter(|(_, is_reached)| !is_reached) {
            let search = Reduced::new(self.index.clone(), Focus::Sight(sight.clone()));
            self.searches.push((sight, Mutex::new(search)));
        }
        let turns = cores.map(&self.searches, |(_, search)| {
            let mut search = lock(search);
            (0..STEPS).try_for_each(|_| search.step(Cores::default()).map(drop))
        });
        self.searches.retain(|(sight, search)| {
            let graph = &lock(search).graph;
            let is_seen = graph.observations.contains_key(sight);
            if graph.is_complete() && !is_seen {
                self.conceivable.remove(sight);
            }
            !is_seen && !graph.is_complete()
        });
        turns.into_iter().collect()
    }
}

fn lock(search: &Mutex<Reduced>) -> std::sync::MutexGuard<'_, Reduced> {
    search.lock().unwrap_or_else(PoisonError::into_inner)
}
