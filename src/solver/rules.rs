//! The game as the reduced search sees it: rules that need some values of the facts that matter,
//! and write others.

use std::collections::{BTreeMap, BTreeSet};

use super::domain::Domain;
use super::facts::{FactId, OUTSET, PLACE, ValueId};
use super::machine::{Machine, Parts};
use super::model::{MoveModel, Observation, OfferId, Run, Write};

#[derive(Clone, Copy, PartialEq)]
pub enum SearchGoal {
    /// The verdict, the exceptions, and a walkthrough.
    Proof,
    /// Which handlers, options, items and endings can be reached.
    Coverage,
}

/// Each fact must have one of its values, which are in order.
pub type Guard = Vec<(FactId, Vec<ValueId>)>;

/// What a way through the game would rather not have in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flaws {
    pub is_guess: bool,
    pub raises: bool,
}

impl Flaws {
    pub fn of(run: &Run) -> Self {
        Self { is_guess: run.is_guess, raises: run.record.error.is_some() }
    }

    pub fn any(self) -> bool {
        self.is_guess || self.raises
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome {
    /// The place that it leads to, if it leads to another.
    pub to: Option<ValueId>,
    pub writes: Vec<(FactId, Write)>,
    pub observations: Vec<Observation>,
    /// A move that changes nothing is on no way, and has none.
    pub flaws: Flaws,
}

impl Outcome {
    /// `turns_a_device` says whether the run changes a device that matters.
    pub fn of(run: &Run, matters: &[bool], goal: SearchGoal, turns_a_device: bool) -> Self {
        let observations = run.observations.iter().filter_map(|seen| match (goal, seen) {
            // To a proof one win is as good as another, so a score that picks among them is nothing.
            (SearchGoal::Proof, Observation::Ending(_)) => Some(Observation::Ending(String::new())),
            (SearchGoal::Proof, Observation::Error(_)) => Some(seen.clone()),
            (SearchGoal::Proof, _) | (SearchGoal::Coverage, Observation::Error(_)) => None,
            (SearchGoal::Coverage, _) => Some(seen.clone()),
        });
        let mut outcome = Self { observations: observations.collect(), ..Self::default() };
        let ends = run.ending().is_some();
        for &(fact, write) in run.writes.iter().filter(|(fact, _)| matters[*fact] && !ends) {
            match (fact, write) {
                (PLACE, Write::Set(to)) => outcome.to = Some(to),
                _ => outcome.writes.push((fact, write)),
            }
        }
        let has_effect =
            ends || turns_a_device || outcome.to.is_some() || !outcome.writes.is_empty();
        if has_effect && goal == SearchGoal::Proof {
            outcome.flaws = Flaws::of(run);
        }
        outcome
    }

    pub fn write(&self, fact: FactId) -> Option<Write> {
        self.writes.iter().find(|(written, _)| *written == fact).map(|(_, write)| *write)
    }
}

/// How the player carries out a rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Means {
    /// Whichever of these is at the player's place.
    Offers(Vec<OfferId>),
    /// Any number of the own moves of one of the machines.
    Turns(usize),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub means: Means,
    pub places: Vec<ValueId>,
    pub guard: Guard,
    /// What it needs of the counts that can be earned at will, which the search leaves out.
    pub price: Guard,
    pub outcome: Outcome,
    pub ends: bool,
    /// A fact of its guard that it changes for good. Of all the rules with one such fact, only one
    /// ever fires.
    pub once_fact: Option<FactId>,
}

impl Rule {
    pub fn new(offer: OfferId, places: Vec<ValueId>, guard: Guard, outcome: Outcome) -> Self {
        let ends = outcome.observations.iter().any(|seen| matches!(seen, Observation::Ending(_)));
        let means = Means::Offers(vec![offer]);
        Self { means, places, guard, price: Guard::new(), outcome, ends, once_fact: None }
    }

    /// The values that its guard allows a fact, if it names the fact.
    pub fn needs(&self, fact: FactId) -> Option<&[ValueId]> {
        self.guard.iter().find(|(guarded, _)| *guarded == fact).map(|(_, vals)| &vals[..])
    }

    pub fn is_opening(&self) -> bool {
        self.places == [OUTSET]
    }
}

pub struct RuleSet {
    pub list: Vec<Rule>,
    pub matters: Vec<bool>,
    /// For each fact. That of one that has never mattered is empty.
    pub domains: Vec<Domain>,
    pub machines: Vec<Machine>,
    /// For each count that can be earned at will, the rules that raise it and do nothing else.
    pub jobs: BTreeMap<FactId, Vec<usize>>,
}

impl RuleSet {
    /// Makes one rule of those for one move that need and do the same, at whichever places.
    pub fn join_places(&mut self, model: &MoveModel) {
        let mut known = BTreeMap::<_, usize>::new();
        for mut rule in std::mem::take(&mut self.list) {
            rule.guard.sort();
            let means = match &rule.means {
                Means::Offers(offers) => (Some(&model.offers[offers[0]].wanted), 0),
                Means::Turns(machine) => (None, *machine),
            };
            let key = (means, rule.guard.clone(), rule.outcome.clone());
            let place = *known.entry(key).or_insert(self.list.len());
            let Some(same) = self.list.get_mut(place) else {
                self.list.push(rule);
                continue;
            };
            same.places.extend(rule.places);
            if let (Means::Offers(all), Means::Offers(more)) = (&mut same.means, rule.means) {
                all.extend(more);
            }
        }
        for rule in &mut self.list {
            rule.places.sort_unstable();
            rule.places.dedup();
        }
    }

    /// The fact that stands for the whole device or board that another is part of, else that fact.
    pub fn carrier(&self, model: &MoveModel, fact: FactId) -> FactId {
        self.board_of(fact).unwrap_or_else(|| model.carrier(fact))
    }

    /// The first flag of the board that has a flag.
    pub fn board_of(&self, fact: FactId) -> Option<FactId> {
        self.machines.iter().find_map(|machine| match &machine.parts {
            Parts::Flags(flags, _) if flags.contains(&fact) => Some(flags[0]),
            _ => None,
        })
    }

    pub fn find_once_facts(&mut self) {
        let mut written: BTreeMap<FactId, BTreeSet<Write>> = BTreeMap::new();
        for rule in self.list.iter().filter(|rule| !rule.is_opening()) {
            for &(fact, write) in &rule.outcome.writes {
                written.entry(fact).or_default().insert(write);
            }
        }
        for rule in &mut self.list {
            // With one value that it is ever given, a fact can change only once.
            let is_once_fact = |(fact, vals): &&(FactId, Vec<ValueId>)| {
                matches!(rule.outcome.write(*fact), Some(Write::Set(val)) if !vals.contains(&val))
                    && written.get(fact).is_some_and(|all| all.len() == 1)
            };
            rule.once_fact = rule.guard.iter().find(is_once_fact).map(|(fact, _)| *fact);
        }
    }

    /// The least and the most that a number can be, if all that changes it after the outset is
    /// additions that each fire once.
    pub fn bounds(&self, fact: FactId) -> Option<(i64, i64)> {
        let domain = &self.domains[fact];
        let (mut starts, mut adds) = (vec![domain.number(domain.first)?], BTreeSet::new());
        for rule in &self.list {
            match rule.outcome.write(fact) {
                None => {}
                Some(write) if rule.is_opening() => {
                    starts.push(domain.number(domain.written(domain.first, write)?)?)
                }
                Some(Write::Set(_)) => return None,
                Some(Write::Add(by)) => _ = adds.insert((rule.once_fact?, by)),
            }
        }
        let sum = |first: Option<&i64>, side: fn(i64, i64) -> i64| {
            Some(adds.iter().fold(*first?, |sum, (_, by)| sum.saturating_add(side(*by, 0))))
        };
        sum(starts.iter().min(), i64::min).zip(sum(starts.iter().max(), i64::max))
    }
}
