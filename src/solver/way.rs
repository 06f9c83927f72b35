//! Fills in a way through the reduced graph: the free moves and switches between its steps.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cores::Cores;
use super::earning::is_stroll;
use super::facts::{FactId, PLACE, ValueId};
use super::graph::Edge;
use super::model::{MoveModel, Write};
use super::outlook::{Counts, Outlook, RuleId, RuleIndex, SPENT};
use super::play::Move;
use super::reduced::{Focus, Reduced};
use super::rules::Means;
use super::switches::setting;
use crate::story::Fact;

/// Of the steps that are nearer than a way's first, how many may get a search of their own, and how
/// many states each may take for each step of the way.
const MOST_SEARCHES: usize = 3;
const STATES_A_STEP: usize = 20;

#[derive(Clone, Copy)]
pub enum Shaping<'a> {
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools ask for it"))]
    AsFound,
    /// The steps that the last one can do without are left out.
    Trimmed,
    /// The same, and of the steps that could come first, the nearest does.
    NearestFirst(&'a Nearness),
}

/// What makes one step a better hint than another.
pub struct Nearness {
    /// That of each place.
    scenes: Vec<Option<String>>,
    /// For each offer, whether it is a click with no item in hand.
    is_bare_click: Vec<bool>,
    /// The facts that the player has changed.
    played: BTreeSet<FactId>,
}

impl Nearness {
    pub fn new(model: &MoveModel, played: &BTreeSet<Fact>) -> Self {
        let places = 0..model.facts.values[PLACE].len() as ValueId;
        let facts =
            (0..model.facts.list.len()).filter(|&fact| played.contains(&model.facts.list[fact]));
        Self {
            scenes: places
                .map(|place| model.facts.place(place).map(|place| place.scene.clone()))
                .collect(),
            is_bare_click: model
                .offers
                .iter()
                .map(|offer| matches!(offer.wanted, Move::Click(_, None) | Move::WalkOn))
                .collect(),
            played: facts.map(|fact| model.carrier(fact)).collect(),
        }
    }

    /// Of some rules that are taken from a place: the scenes that they pass through, whether the
    /// last builds on nothing that the player has done, and how many they are.
    fn cost(
        &self,
        index: &RuleIndex,
        place: ValueId,
        taken: &[RuleId],
    ) -> Option<(usize, bool, usize)> {
        let (&last, before) = taken.split_last()?;
        // A puzzle that ends by taking the player somewhere is still at hand, and an exit is not.
        let rules = &index.rules.list;
        let is_bare =
            matches!(&rules[last].means, Means::Offers(offers) if self.is_bare_click[offers[0]]);
        let is_puzzle = !is_bare || before.iter().any(|&id| rules[id].outcome.to.is_none());
        let moves = if is_puzzle { before } else { taken };
        let places = [place]
            .into_iter()
            .chain(moves.iter().filter_map(|&id| index.rules.list[id].outcome.to));
        let mut scenes: Vec<_> =
            places.flat_map(|place| &self.scenes[usize::from(place)]).collect();
        scenes.dedup();
        let is_begun =
            index.rules.list[last].guard.iter().any(|(fact, _)| self.played.contains(fact));
        Some((scenes.len(), !is_begun, taken.len()))
    }
}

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

/// Every rule that a way comes to.
pub fn rules(index: &Arc<RuleIndex>, way: &[Edge], shaping: Shaping) -> Option<Vec<RuleId>> {
    let mut steps: Vec<_> = way.iter().map(|edge| edge.step).collect();
    let (state, counts, goal) =
        (index.first_state(), index.first_counts(), way.last()?.step.0 as RuleId);
    let mut first = Walker { index, state, counts, goal, is_loose: false };
    if !matches!(shaping, Shaping::AsFound) {
        first.is_loose = Walker { is_loose: true, ..first.clone() }.follow(&steps).is_some();
        trim(&first, &mut steps)?;
    }
    if let Shaping::NearestFirst(nearness) = shaping {
        steps = nearest_first(index, first.clone(), &steps, nearness).unwrap_or(steps);
        first.goal = steps.last()?.0 as RuleId;
    }
    first.follow(&steps)
}

/// Whether a rule is reached by just taking those that gave it what it needs in the outlook of the
/// first state. That is often so, and far quicker than a search. If not, nothing is known.
pub fn is_plainly_reached(index: &RuleIndex, outlook: &Outlook, goal: RuleId) -> bool {
    let (mut needed, mut waiting) = (BTreeSet::from([goal]), vec![goal]);
    let (state, counts) = (index.first_state(), index.first_counts());
    while let Some(id) = waiting.pop() {
        let rule = &index.rules.list[id];
        let conditions =
            rule.guard.iter().map(|(fact, vals)| (*fact, vals)).chain([(PLACE, &rule.places)]);
        let unmet = conditions.filter(|(fact, vals)| !vals.contains(&state[*fact]));
        waiting.extend(
            unmet
                .filter_map(|(fact, vals)| index.giver(outlook, fact, vals))
                .filter(|&giver| needed.insert(giver)),
        );
    }

    let mut walker = Walker { index, state, counts, goal, is_loose: true };
    let is_step = |id: RuleId| {
        id != goal
            && needed.contains(&id)
            && (index.rules.list[id].is_opening() || !is_stroll(&index.rules.list[id]))
    };
    // A step that fails has only taken moves that could be taken, and may not have been needed.
    for &id in outlook.rules.iter().filter(|&&id| is_step(id) && !index.rules.list[id].ends) {
        walker.step(id, &index.rules.list[id].places);
    }
    walker.step(goal, &index.rules.list[goal].places).is_some()
}

fn trim(first: &Walker, steps: &mut Vec<Step>) -> Option<()> {
    let (rules, mut walkers) = (&first.index.rules.list, vec![first.clone()]);
    for step in steps.iter() {
        let mut walker = walkers[walkers.len() - 1].clone();
        walker.follow(&[*step])?;
        walkers.push(walker);
    }
    for place in (0..steps.len() - 1).rev() {
        let (walker, later) = (&mut walkers[place], &steps[place + 1..]);
        // Most steps plainly give what a later one needs, which is quicker to see than to try.
        let is_needed = |&(fact, _): &(FactId, Write)| {
            let mut later = later.iter().map(|step| &rules[step.0 as usize]);
            let next =
                later.find(|rule| rule.needs(fact).is_some() || rule.outcome.write(fact).is_some());
            let held = walker.state[fact];
            held != SPENT
                && next.and_then(|rule| rule.needs(fact)).is_some_and(|vals| !vals.contains(&held))
        };
        let sets = rules[steps[place].0 as usize]
            .outcome
            .writes
            .iter()
            .filter(|(_, write)| matches!(write, Write::Set(_)));
        if !sets.into_iter().any(is_needed) && walker.follow(later).is_some() {
            steps.remove(place);
        }
    }
    Some(())
}

/// A way that has the best step for a hint straight after the opening.
fn nearest_first(
    index: &Arc<RuleIndex>,
    mut opened: Walker,
    steps: &[Step],
    nearness: &Nearness,
) -> Option<Vec<Step>> {
    // An opening that only puts the player in place is a free move, and no step.
    let is_opening = index.rules.list[steps[0].0 as usize].is_opening();
    let (opening, steps) = steps.split_at(usize::from(is_opening));
    opened.follow(opening)?;
    let cost = |place: usize| {
        let taken = opened.clone().follow(&steps[place..=place])?;
        Some((nearness.cost(index, opened.state[PLACE], &taken)?, place))
    };
    let candidates: BTreeSet<_> = (0..steps.len().checked_sub(1)?).filter_map(cost).collect();
    candidates.into_iter().enumerate().find_map(|(rank, (_, place))| {
        let mut after = opened.clone();
        after.follow(&steps[place..=place])?;
        let mut rest = [&steps[..place], &steps[place + 1..]].concat();
        // The others may need another way back, or other doors on it.
        if after.clone().follow(&rest).is_none() {
            (rank < MOST_SEARCHES).then_some(())?;
            rest = way_on(index, after, steps.len() * STATES_A_STEP)?;
        }
        Some([opening, &[steps[place]], &rest[..]].concat())
    })
}

/// The steps of a way to an ending that has no flaw, if one is found among so many states.
fn way_on(index: &Arc<RuleIndex>, mut walker: Walker, most_states: usize) -> Option<Vec<Step>> {
    let mut search = Reduced::starting_at(&walker.state, index.clone(), Focus::Proof);
    while !search.graph.is_complete() && search.graph.count() < most_states {
        search.step(Cores::default()).ok()?;
    }
    let way = search.graph.way_to_end(|edge| !edge.flaws.any())?;
    let mut steps: Vec<_> = way.iter().map(|edge| edge.step).collect();
    walker.goal = steps.last()?.0 as RuleId;
    trim(&walker, &mut steps)?;
    Some(steps)
}

impl Walker<'_> {
    /// Moves to the nearest of some places, and takes a rule there. Gives the rules taken.
    fn take(&mut self, id: RuleId, places: &[ValueId]) -> Option<Vec<RuleId>> {
        let index = self.index;
        let (mut taken, place) =
            index.route(&self.state, places, |_| true).filter(|_| index.holds(id, &self.state))?;
        let counts = index.counts_after(&self.counts, id);
        let is_true = |landing: &Vec<ValueId>| {
            let mut counts = counts.iter().filter(|(fact, _)| landing[*fact] != SPENT);
            counts.all(|&(fact, number)| {
                index.rules.domains[fact].value_of(number) == Some(landing[fact])
            })
        };
        self.state = index.landings(&self.state, id, place).ok()?.into_iter().find(is_true)?;
        self.counts = counts;
        taken.push(id);
        Some(taken)
    }

    /// The same, after setting the switches that the rule needs.
    fn step(&mut self, id: RuleId, places: &[ValueId]) -> Option<Vec<RuleId>> {
        let (index, mut taken) = (self.index, Vec::new());
        if !index.holds(id, &self.state) {
            let range = index.range(&self.state);
            for (_, (flip, ..)) in setting(index, &self.state, &range, id)? {
                let near = index.rules.list[flip]
                    .places
                    .iter()
                    .copied()
                    .filter(|place| range.contains(place));
                taken.extend(self.take(flip, &Vec::from_iter(near))?);
            }
        }
        taken.extend(self.take(id, places)?);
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
            taken.extend(self.step(
                id,
                if self.is_loose { &rule.places } else { std::slice::from_ref(&place) },
            )?);
            index.forget(&mut self.state, &|id| index.rules.list[id].ends || id == goal);
        }
        Some(taken)
    }
}
