//! The search over rules. A state is the facts that still matter, with the player anywhere that
//! they can move freely to and back from.

use std::collections::{BTreeMap, BTreeSet};

use super::ample::Situation;
use super::facts::{FactId, PLACE, ValueId};
use super::graph::{END, Edge, Graph};
use super::model::{MoveModel, RunId};
use super::outlook::{RuleId, RuleIndex, SPENT};
use super::rules::RuleSet;
use super::switches::setting;

pub struct Reduced {
    pub graph: Graph,
    pub index: RuleIndex,
    /// The facts that may take a value that has not been tried.
    capped: BTreeSet<FactId>,
    /// Whether it only looks for observations that it has not seen, so that endings are no goal.
    is_for_coverage: bool,
}

impl Reduced {
    pub fn new(
        model: &MoveModel,
        rules: RuleSet,
        capped: BTreeSet<FactId>,
        is_for_coverage: bool,
    ) -> Self {
        let mut search = Self {
            graph: Graph::default(),
            index: RuleIndex::new(model, rules),
            capped,
            is_for_coverage,
        };
        search.graph.state(&search.index.first_state(model));
        search
    }

    /// Whether a rule counts even if it changes nothing.
    fn is_watched(&self, id: RuleId) -> bool {
        let rule = &self.index.rules.list[id];
        (rule.ends && !self.is_for_coverage)
            || rule
                .outcome
                .observations
                .iter()
                .any(|observation| !self.graph.observations.contains_key(observation))
    }

    /// Looks at the next waiting state.
    pub fn step(&mut self, model: &MoveModel) -> Result<(), FactId> {
        let Some((from, state)) = self.graph.waiting.pop_front() else { return Ok(()) };
        self.graph.count_values(
            state.iter().copied().enumerate().filter(|(fact, val)| *fact != PLACE && *val != SPENT),
        );
        let (range, mut all) = (self.index.range(&state), Vec::new());
        for (id, place) in range
            .iter()
            .flat_map(|&place| self.index.at[usize::from(place)].iter().map(move |&id| (id, place)))
        {
            let rule = &self.index.rules.list[id];
            if !self.index.holds(id, &state) {
                continue;
            }
            let edge =
                Edge { from, to: END, step: (id as u32, place), is_guess: rule.outcome.is_guess };
            for observation in rule.outcome.observations.iter() {
                _ = self.graph.observations.entry(observation.clone()).or_insert(edge)
            }
            if rule.ends {
                self.graph.edges.push(edge);
            } else if !self.index.is_free_move(id, &state)
                || rule.outcome.to.is_some_and(|to| !range.contains(&to))
            {
                all.push((id, place));
            }
        }
        all.sort_unstable();
        let mut open = all.clone();
        open.dedup_by_key(|(id, _)| *id);

        let (outlook, is_watched) = (self.index.outlook(&state, &[]), |id| self.is_watched(id));
        if self.is_for_coverage && !outlook.rules.iter().any(|&id| is_watched(id)) {
            return Ok(());
        }
        let situation = Situation {
            index: &self.index,
            model,
            state: &state,
            outlook: &outlook,
            open: &open,
            capped: &self.capped,
            is_watched: &is_watched,
        };
        let few = situation.ample();
        let key_after_switches = few
            .as_ref()
            .is_none_or(|few| few.len() > 1)
            .then(|| situation.key_after_switches(&range))
            .flatten();
        let (state, moves) = key_after_switches
            .map_or((state.into(), few.unwrap_or(all)), |(ready, key)| (ready, vec![key]));
        let mut covered = (usize::MAX, Vec::new());
        for (id, place) in moves {
            let rule = &self.index.rules.list[id];
            // Taken at any place that it leaves within reach of free moves, a rule leads to the
            // same state.
            if covered.0 == id && covered.1.contains(&rule.outcome.to.unwrap_or(place)) {
                continue;
            }
            let (is_guess, mut next) =
                (rule.outcome.is_guess, self.index.after(model, &state, id, place)?);
            self.index.forget(&mut next, &self.capped, &|id| self.is_watched(id));
            covered = (id, self.index.range(&next));
            next[PLACE] = covered.1[0];
            let to = self.graph.state(&next);
            self.graph.edges.push(Edge { from, to, step: (id as u32, place), is_guess });
        }
        Ok(())
    }

    /// The observations that some rule might still bring.
    #[cfg(feature = "tools")]
    pub fn conceivable(&self, model: &MoveModel) -> BTreeSet<super::model::Observation> {
        let rules = self.index.outlook(&self.index.first_state(model), &[]).rules;
        rules
            .into_iter()
            .flat_map(|id| self.index.rules.list[id].outcome.observations.iter().cloned())
            .collect()
    }

    /// Moves to the nearest of some places, and takes a rule there. Gives the rules taken.
    fn take(
        &self,
        model: &MoveModel,
        state: &mut Vec<ValueId>,
        id: RuleId,
        places: &[ValueId],
    ) -> Option<Vec<RuleId>> {
        let ways = self.index.free_moves(state);
        let route = |goal: ValueId| {
            let back = std::iter::successors(Some((goal, 0)), |&(place, _)| {
                ways[usize::from(place)].filter(|_| place != state[PLACE])
            });
            ways[usize::from(goal)]
                .map(|_| (back.skip(1).map(|(_, rule)| rule).collect::<Vec<_>>(), goal))
        };
        let nearest = places
            .iter()
            .filter_map(|&goal| route(goal))
            .min_by_key(|(free_moves, _)| free_moves.len());
        let (free_moves, place) = nearest.filter(|_| self.index.holds(id, state))?;
        *state = self.index.after(model, state, id, place).ok()?;
        Some(free_moves.into_iter().rev().chain([id]).collect())
    }

    /// Takes the steps from a state, with the free moves and switches between them, on the way to
    /// the rule `goal`. None if one cannot be taken. With `is_loose`, a step may be taken at
    /// whichever of its places is nearest.
    fn follow(
        &self,
        model: &MoveModel,
        state: &mut Vec<ValueId>,
        steps: &[(u32, ValueId)],
        goal: u32,
        is_loose: bool,
    ) -> Option<Vec<RuleId>> {
        let mut taken = Vec::new();
        for &(id, place) in steps {
            // It was taken only for the sake of some other exception.
            if self.index.rules.list[id as usize]
                .guard
                .iter()
                .any(|(fact, _)| state[*fact] == SPENT)
                && id != goal
            {
                continue;
            }
            let (id, places) = (id as usize, |id: RuleId| &self.index.rules.list[id].places[..]);
            if !self.index.holds(id, state) {
                let range = self.index.range(state);
                for (_, (flip, ..)) in setting(&self.index, model, state, &range, id)? {
                    let near: Vec<_> = places(flip)
                        .iter()
                        .copied()
                        .filter(|place| range.contains(place))
                        .collect();
                    taken.extend(self.take(model, state, flip, &near)?);
                }
            }
            taken.extend(self.take(
                model,
                state,
                id,
                if is_loose { places(id) } else { std::slice::from_ref(&place) },
            )?);
            self.index.forget(state, &self.capped, &|id| {
                self.index.rules.list[id].ends || id == goal as usize
            });
        }
        Some(taken)
    }

    /// The runs that a way comes to. With `is_trimmed`, the steps that its last one can do without
    /// are left out.
    pub fn runs(
        &self,
        model: &mut MoveModel,
        way: &[Edge],
        is_trimmed: bool,
    ) -> Option<Vec<RunId>> {
        let (mut steps, first): (Vec<_>, _) =
            (way.iter().map(|edge| edge.step).collect(), self.index.first_state(model));
        let goal = way.last()?.step.0;
        let is_loose =
            is_trimmed && self.follow(model, &mut first.clone(), &steps, goal, true).is_some();
        if is_trimmed {
            let mut states = vec![first.clone()];
            for step in &steps {
                let mut state = states[states.len() - 1].clone();
                self.follow(model, &mut state, &[*step], goal, is_loose)?;
                states.push(state);
            }
            for index in (0..steps.len() - 1).rev() {
                if self
                    .follow(model, &mut states[index], &steps[index + 1..], goal, is_loose)
                    .is_some()
                {
                    steps.remove(index);
                }
            }
        }
        let (mut values, mut runs) = (BTreeMap::new(), Vec::new());
        for id in self.follow(model, &mut first.clone(), &steps, goal, is_loose)? {
            let rule = &self.index.rules.list[id];
            let leaves = model.leaves(rule.offer, &|fact| {
                values.get(&fact).copied().unwrap_or(model.facts.initial[fact])
            });
            let run = leaves
                .into_iter()
                .find(|&run| self.index.rules.outcome(&model.runs[run]) == rule.outcome)?;
            model.apply(run, &mut values);
            runs.push(run);
        }
        Some(runs)
    }
}
