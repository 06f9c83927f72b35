//! Turns a way through the rules into the runs that a player would make.

use std::collections::BTreeSet;

use super::domain::Source;
use super::earning::is_stroll;
use super::facts::{FactId, PLACE, ValueId};
use super::model::{MoveModel, OfferId, RunId, Write};
use super::outlook::{RuleId, RuleIndex, SPENT};
use super::position::Position;
use super::rules::{Means, Outcome, Rule, SearchGoal};
use crate::content::Value;

/// How often a job is done for one purchase.
const MOST_SHIFTS: usize = 20_000;

struct Replay<'a> {
    index: &'a RuleIndex,
    model: &'a mut MoveModel,
    /// The facts that the rules write or need, with the counts that can be earned.
    tracked: Vec<bool>,
    position: Position,
    runs: Vec<RunId>,
}

/// None if the trees have no run for one of the rules.
pub fn runs(index: &RuleIndex, model: &mut MoveModel, way: &[RuleId]) -> Option<Vec<RunId>> {
    let mut tracked = index.rules.matters.clone();
    for &count in index.rules.jobs.keys() {
        tracked[count] = true;
    }
    let position = Position::first(model);
    let mut replay = Replay { index, model, tracked, position, runs: Vec::new() };

    let rules = &index.rules.list;
    for leg in way.split_inclusive(|&id| !is_stroll(&rules[id])) {
        let (&last, strolls) = leg.split_last()?;
        let end =
            strolls.last().and_then(|&id| rules[id].outcome.to).unwrap_or(replay.value(PLACE)?);
        if replay.earn(&rules[last], end)? {
            replay.stroll_to(&[end])?;
        } else {
            strolls.iter().try_for_each(|&id| replay.take(&rules[id]))?;
        }
        replay.take(&rules[last])?;
    }
    Some(replay.runs)
}

impl Replay<'_> {
    fn value(&self, fact: FactId) -> Option<ValueId> {
        self.value_in(&self.position, fact)
    }

    /// As the rules number it.
    fn value_in(&self, position: &Position, fact: FactId) -> Option<ValueId> {
        let rules = &self.index.rules;
        match rules.domains[fact].source {
            Source::Fact => Some(position.value(self.model, fact)),
            Source::Count(_) => rules.domains[fact].value_of(self.number_in(position, fact)?),
            Source::Machine(number) => rules.machines[number].class(self.model, position),
        }
    }

    fn number_in(&self, position: &Position, fact: FactId) -> Option<i64> {
        let Source::Count(device) = self.index.rules.domains[fact].source else {
            return self.model.facts.number(fact, position.value(self.model, fact));
        };
        match position.symbols[&self.model.symbols.devices[device].variables[0]] {
            Value::Int(number) => Some(number),
            _ => None,
        }
    }

    /// Whether a run, which leads to `after`, does just what a rule says.
    fn fits(&self, run: RunId, after: &Position, wanted: &Outcome) -> bool {
        let run = &self.model.runs[run];
        let own = Outcome::of(run, &self.tracked, SearchGoal::Proof, true);
        let has_effect = own.to.is_some() || !wanted.writes.is_empty() || run.ending().is_some();
        if (own.to, &own.observations) != (wanted.to, &wanted.observations)
            || (has_effect && own.flaws != wanted.flaws)
        {
            return false;
        } else if run.ending().is_some() {
            return true;
        }

        let written =
            self.model.facts_written(run).map(|fact| self.index.rules.carrier(self.model, fact));
        let mut facts: BTreeSet<_> =
            written.chain(wanted.writes.iter().map(|(fact, _)| *fact)).collect();
        facts.retain(|&fact| fact != PLACE && self.tracked[fact]);
        facts.into_iter().all(|fact| {
            let numbers = self.number_in(&self.position, fact).zip(self.number_in(after, fact));
            match (wanted.write(fact), self.index.rules.domains[fact].source) {
                (Some(Write::Set(val)), _) => self.value_in(after, fact) == Some(val),
                (Some(Write::Add(by)), _) => {
                    numbers.is_some_and(|(old, new)| old.checked_add(by) == Some(new))
                }
                (None, Source::Count(_)) => numbers.is_some_and(|(old, new)| old == new),
                (None, _) => self.value_in(after, fact) == self.value(fact),
            }
        })
    }

    /// Makes the first run that `accepts` has, of the offers that are at the player's place.
    fn make(
        &mut self,
        offers: &[OfferId],
        accepts: impl Fn(&Self, RunId, &Position) -> bool,
    ) -> Option<()> {
        let place = self.value(PLACE)?;
        let here = offers.iter().filter(|&&offer| self.model.is_at(offer, place));
        for run in Vec::from_iter(here.flat_map(|&offer| self.position.leaves(self.model, offer))) {
            if let Some(after) = self.position.after(self.model, run)
                && accepts(self, run, &after)
            {
                self.position = after;
                self.runs.push(run);
                return Some(());
            }
        }
        None
    }

    fn take(&mut self, rule: &Rule) -> Option<()> {
        let machine = match &rule.means {
            Means::Offers(offers) => {
                return self
                    .make(offers, |replay, run, after| replay.fits(run, after, &rule.outcome));
            }
            Means::Turns(number) => &self.index.rules.machines[*number],
        };
        let [(carrier, Write::Set(class))] = rule.outcome.writes[..] else { return None };
        for letter in machine.way(self.model, &self.position, class)? {
            self.make(&machine.turns[&letter], |replay, run, after| {
                let turned =
                    replay.value_in(after, carrier).map(|class| (carrier, Write::Set(class)));
                let outcome =
                    Outcome { writes: turned.into_iter().collect(), ..Outcome::default() };
                machine.has_turned(replay.model, letter, run, [&replay.position, after])
                    && replay.fits(run, after, &outcome)
            })?;
        }
        Some(())
    }

    fn state(&self) -> Vec<ValueId> {
        let value = |(fact, &matters): (FactId, &bool)| {
            matters.then(|| self.value(fact)).flatten().unwrap_or(SPENT)
        };
        self.index.rules.matters.iter().enumerate().map(value).collect()
    }

    /// The strolls from the place in a state to the nearest of some others.
    fn route(&self, state: &[ValueId], goals: &[ValueId]) -> Option<(Vec<RuleId>, ValueId)> {
        self.index.route(state, goals, |id| is_stroll(&self.index.rules.list[id]))
    }

    fn stroll_to(&mut self, goals: &[ValueId]) -> Option<()> {
        let (strolls, _) = self.route(&self.state(), goals)?;
        strolls.into_iter().try_for_each(|id| self.take(&self.index.rules.list[id]))
    }

    /// Works until a rule's price can be paid at a place. False if it could be already.
    fn earn(&mut self, rule: &Rule, shop: ValueId) -> Option<bool> {
        let (index, mut has_worked) = (self.index, false);
        for (count, vals) in &rule.price {
            let is_paid =
                |replay: &Self| replay.value(*count).is_some_and(|val| vals.contains(&val));
            if is_paid(self) {
                continue;
            }
            let state = self.state();
            let leads_to_shop = |&place: &ValueId| {
                let mut there = state.clone();
                there[PLACE] = place;
                self.route(&there, &[shop]).is_some()
            };
            let open = index.rules.jobs[count].iter().filter(|&&job| index.holds(job, &state));
            let (job, (_, place)) = open
                .map(|&job| &index.rules.list[job])
                .filter_map(|job| {
                    let places: Vec<_> = job.places.iter().copied().filter(leads_to_shop).collect();
                    Some((job, self.route(&state, &places)?))
                })
                .min_by_key(|(_, (strolls, _))| strolls.len())?;

            self.stroll_to(&[place])?;
            for _ in 0..MOST_SHIFTS {
                if is_paid(self) {
                    break;
                }
                self.take(job)?;
            }
            has_worked = true;
        }
        Some(has_worked)
    }
}
