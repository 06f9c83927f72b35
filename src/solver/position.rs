//! A story as the trees see it, with every variable's true value.

use std::collections::BTreeMap;

use super::facts::{FactId, ValueId};
use super::model::{MoveModel, NodeKind, OfferId, RunId};
use super::symbols::{OutcomeId, Witness};

#[derive(Clone)]
pub struct Position {
    /// The facts that differ from the start.
    values: BTreeMap<FactId, ValueId>,
    pub symbols: Witness,
}

impl Position {
    pub fn first(model: &MoveModel) -> Self {
        let mut symbols = model.symbols.start.clone();
        symbols.retain(|name, _| model.symbols.is_in_device(name));
        Self { values: BTreeMap::new(), symbols }
    }

    pub fn value(&self, model: &MoveModel, fact: FactId) -> ValueId {
        let facts = &model.facts;
        let sum = facts.members(fact).map(|members| {
            let set =
                members.filter(|&(member, _)| facts.is_true(member, self.value(model, member)));
            set.map(|(_, weight)| weight).sum()
        });
        let held = sum.map_or(self.values.get(&fact).copied(), |sum| facts.find_number(fact, sum));
        held.unwrap_or(facts.initial[fact])
    }

    /// The runs that an offer may come to here, as far as they have been played.
    pub fn leaves(&self, model: &MoveModel, offer: OfferId) -> Vec<RunId> {
        let (mut waiting, mut runs) = (vec![model.offers[offer].root], Vec::new());
        while let Some(node) = waiting.pop() {
            match &model.nodes[node].fork {
                NodeKind::Leaf(run) => runs.push(*run),
                NodeKind::Read(fact, children) => {
                    waiting.extend(children.get(&self.value(model, *fact)))
                }
                NodeKind::Test(asked, children) => {
                    let answer =
                        model.symbols.expression(*asked).evaluate(&|name| self.symbols.get(name));
                    let outcome =
                        answer.and_then(|answer| model.symbols.outcomes.get_index_of(&answer));
                    waiting
                        .extend(outcome.and_then(|outcome| children.get(&(outcome as OutcomeId))));
                }
                NodeKind::Pick(children) => waiting.extend(children.iter().rev()),
                NodeKind::Unplayed | NodeKind::Nothing | NodeKind::Circle(_) => {}
            }
        }
        runs
    }

    /// None if a number grows too large.
    pub fn after(&self, model: &mut MoveModel, run: RunId) -> Option<Self> {
        let mut next = self.clone();
        model.apply(run, &mut next.values);
        for (name, value) in &model.runs[run].assigns {
            let value =
                model.symbols.expression(*value).evaluate(&|name| self.symbols.get(name))?;
            next.symbols.insert(name.clone(), value);
        }
        Some(next)
    }
}
