//! Fills in a way through the reduced graph: the free moves and switches between its steps.

use super::facts::ValueId;
use super::graph::Edge;
use super::outlook::{Counts, RuleId, RuleIndex, SPENT};
use super::switches::setting;

/// A rule, and the place at which the search took it.
type Step = (u32, ValueId);

#[derive(Clone)]
struct Walker<'a> {
    index: &'a RuleIndex,
    state: Vec<ValueId>,
    counts: Counts,
    /// The rule that the way is for.
    goal: RuleId,
    /// Whether a step may be taken at whichever of its places is nearest.
    is_loose: bool,
}

/// Every rule that a way comes to. With `is_trimmed`, the steps that its last one can do without
/// are left out.
pub fn rules(index: &RuleIndex, way: &[Edge], is_trimmed: bool) -> Option<Vec<RuleId>> {
    let mut steps: Vec<_> = way.iter().map(|edge| edge.step).collect();
    let (state, counts, goal) = (index.first_state(), index.first_counts(), way.last()?.step.0 as RuleId);
    let mut first = Walker { index, state, counts, goal, is_loose: is_trimmed };
    if is_trimmed {
        first.is_loose = first.clone().follow(&steps).is_some();
        let mut walkers = vec![first.clone()];
        for step in &steps {
            let mut walker = walkers[walkers.len() - 1].clone();
            walker.follow(&[*step])?;
            walkers.push(walker);
        }
        for place in (0..steps.len() - 1).rev() {
            if walkers[place].follow(&steps[place + 1..]).is_some() {
                steps.remove(place);
            }
        }
    }
    first.follow(&steps)
}

impl Walker<'_> {
    /// Moves to the nearest of some places, and takes a rule there. Gives the rules taken.
    fn take(&mut self, id: RuleId, places: &[ValueId]) -> Option<Vec<RuleId>> {
        let index = self.index;
        let (mut taken, place) = index.route(&self.state, places, |_| true).filter(|_| index.holds(id, &self.state))?;
        self.counts = index.counts_after(&self.counts, id);
        let is_true = |landing: &Vec<ValueId>| {
            let mut counts = self.counts.iter().filter(|(fact, _)| landing[*fact] != SPENT);
            counts.all(|&(fact, number)| index.rules.domains[fact].value_of(number) == Some(landing[fact]))
        };
        self.state = index.landings(&self.state, id, place).ok()?.into_iter().find(is_true)?;
        taken.push(id);
        Some(taken)
    }

    /// None if one of the steps cannot be taken.
    fn follow(&mut self, steps: &[Step]) -> Option<Vec<RuleId>> {
        let (index, goal, mut taken) = (self.index, self.goal, Vec::new());
        for &(id, place) in steps {
            let (id, rule) = (id as RuleId, &index.rules.list[id as usize]);
            // It was taken only for the sake of some other exception.
            if id != goal && rule.guard.iter().any(|(fact, _)| self.state[*fact] == SPENT) {
                continue;
            }
            if !index.holds(id, &self.state) {
                let range = index.range(&self.state);
                for (_, (flip, ..)) in setting(index, &self.state, &range, id)? {
                    let places = index.rules.list[flip].places.iter().copied();
                    taken.extend(self.take(flip, &Vec::from_iter(places.filter(|place| range.contains(place))))?);
                }
            }
            taken.extend(self.take(id, if self.is_loose { &rule.places } else { std::slice::from_ref(&place) })?);
            index.forget(&mut self.state, &|id| index.rules.list[id].ends || id == goal);
        }
        Some(taken)
    }
}
