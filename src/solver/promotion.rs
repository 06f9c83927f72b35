//! Decides when a variable is no longer tried value by value, and when that was a mistake.

use std::collections::BTreeSet;

use super::facts::FactId;
use super::model::{Branch, LearnError, MoveModel, NodeKind, OfferId, Readers, RunId};
use super::play::{Move, Played};
use crate::content::Value;
use crate::story::trace::TraceEntry;
use crate::story::{Fact, Project};

/// A tree with more leaves than this is worth learning again with symbols.
const MOST_LEAVES: usize = 300;

impl MoveModel {
    /// Makes variables symbolic, and has every move that touches one be learnt again.
    pub fn promote(&mut self, names: &[String]) {
        let mut facts = BTreeSet::new();
        for name in names {
            let Some(value) = self.facts.base().variable(name).cloned() else { continue };
            self.symbols.add_variable(name, value);
            facts.extend(self.facts.variable(name));
        }
        let readers = facts
            .iter()
            .filter_map(|fact| self.readers.get(fact))
            .flat_map(|readers| &readers.nodes);
        let mut offers: BTreeSet<_> = readers.map(|&node| self.nodes[node].offer).collect();
        for (_, run) in self.live_runs() {
            if run.writes.iter().any(|(fact, _)| facts.contains(fact)) {
                offers.insert(run.offer);
            }
        }
        offers.insert(self.opening);
        self.blind_adds.retain(|fact, _| !facts.contains(fact));
        self.relearn(offers);
    }

    fn relearn(&mut self, offers: impl IntoIterator<Item = OfferId>) {
        for offer in offers {
            self.forget_tree(offer);
        }
        let (mut readers, mut loops) =
            (std::mem::take(&mut self.readers), std::mem::take(&mut self.loops));
        readers.retain(|_, Readers { nodes, done }| {
            *done = (0, 0);
            nodes.retain(|&node| self.is_live(node));
            !nodes.is_empty()
        });
        loops.retain(|&node, _| self.is_live(node));
        (self.readers, self.loops) = (readers, loops);
    }

    fn promotable(&self, fact: FactId) -> Option<String> {
        match &self.facts.list[fact] {
            Fact::Variable(name) if self.symbols.may_promote(name) => Some(name.clone()),
            _ => None,
        }
    }

    /// Promotes the variables that have outgrown their caps. False if there are none.
    pub fn promote_capped(&mut self) -> bool {
        let capped = self.readers.keys().filter(|&&fact| self.is_capped(fact));
        let names: Vec<_> = capped.filter_map(|&fact| self.promotable(fact)).collect();
        if !names.is_empty() {
            self.promote(&names);
        }
        !names.is_empty()
    }

    /// Promotes what makes a new run's tree too wide.
    pub(super) fn curb_growth(&mut self, run: RunId) {
        let (run, mut names) = (&self.runs[run], Vec::new());
        let (offer, mut counts_items) = (run.offer, false);
        if self.symbols.is_on && self.offers[offer].leaves > MOST_LEAVES {
            let read = run.branches.iter().filter_map(|turn| match *turn {
                Branch::Read(fact, _) if self.tried(fact) > 1 => Some(fact),
                _ => None,
            });
            let are_many = |facts: &[FactId]| {
                let stories =
                    facts.iter().map(|&fact| self.tried(fact)).fold(1, usize::saturating_mul);
                stories * 2 > MOST_LEAVES
            };
            let (items, mut others): (Vec<_>, Vec<_>) =
                read.partition(|&fact| matches!(self.facts.list[fact], Fact::Has(..)));
            others.retain(|&fact| self.promotable(fact).is_some());
            if are_many(&others) {
                names.extend(others.into_iter().filter_map(|fact| self.promotable(fact)));
            }
            counts_items = are_many(&items) && !self.symbols.counts_items;
        }

        if counts_items {
            self.symbols.counts_items = true;
            self.relearn(self.offers_that_read_items());
        }
        if !names.is_empty() {
            self.promote(&names);
        }
    }

    /// Any of them may have counted an inventory, and would now do so as a tally.
    fn offers_that_read_items(&self) -> BTreeSet<OfferId> {
        let is_item = |fact: FactId| matches!(self.facts.list[fact], Fact::Has(..));
        let nodes = self
            .nodes
            .iter()
            .filter(|node| matches!(node.fork, NodeKind::Read(fact, _) if is_item(fact)));
        nodes.map(|node| node.offer).collect()
    }

    /// Acts on what a trace says of symbols. True if the offer is to be learnt again.
    pub(super) fn heed_symbols(
        &mut self,
        project: &Project,
        offer: OfferId,
        played: &Played,
    ) -> Result<bool, LearnError> {
        let has = |entry| played.entries.contains(&entry);
        if has(TraceEntry::AllItems) {
            // Whether a handler speaks at all decides whether a player on their way walks on.
            let is_action = played.record.as_ref().is_some_and(|record| record.action.is_some())
                || matches!(
                    self.offers[offer].wanted,
                    Move::Choose(_) | Move::Probe(_) | Move::Press(_) | Move::Close
                );
            if has(TraceEntry::Exception) || !is_action {
                return Err(LearnError::AllItems);
            }
        }

        let (mut fetched, mut names) = (BTreeSet::new(), BTreeSet::new());
        for entry in &played.entries {
            match entry {
                TraceEntry::Symbol(name) => _ = fetched.insert(name.clone()),
                TraceEntry::Unbounded(name) => _ = names.insert(name.clone()),
                _ => {}
            }
        }
        if has(TraceEntry::Refusal) && !fetched.is_empty() {
            let is_flag = |name: &&String| matches!(self.symbols.start[*name], Value::Bool(_));
            let name = fetched.iter().find(|name| !is_flag(name)).or(fetched.first());
            let reason = format!(
                "{} hands `{}` to code that needs its very value; give it a bound, as `min(count + 1, 3)` does",
                played.handler(),
                name.map_or("", String::as_str)
            );
            return Err(LearnError::Refused(fetched.into_iter().collect(), reason));
        }

        let names: Vec<_> =
            names.into_iter().filter(|name| self.symbols.may_promote(name)).collect();
        if names.is_empty() {
            return Ok(false);
        }
        for name in &names {
            self.facts.id(project, &Fact::Variable(name.clone()));
        }
        self.promote(&names);
        self.relearn([offer]);
        Ok(true)
    }
}
