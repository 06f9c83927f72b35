//! The search with nothing left out: every move, in every state. It plays only the leaves that real
//! states come to, so it also works where the trees are too large to complete.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{FactId, FactValue, PLACE, ValueId};
use super::graph::{END, Edge, Graph};
use super::model::{LearnError, MoveModel, NodeKind, OfferId, RunId};
use super::offers::OfferLister;
use super::play::Move;
use super::rules::Flaws;
use crate::content::Value;
use crate::story::Fact;
use crate::story::host::Scripts;

/// Of one fact: enough for a keypad of four digits. Each value is tried with all else that can
/// vary, so no search would get much further.
const MOST_VALUES: usize = 20_000;

/// The facts that differ from the start.
pub type Values = BTreeMap<FactId, ValueId>;

/// Looks at the next waiting state. Its key is each of its facts, followed by the value.
pub fn step(
    graph: &mut Graph,
    model: &mut MoveModel,
    lister: &mut OfferLister,
    scripts: &mut Scripts,
) -> Result<(), LearnError> {
    let Some(from) = graph.take_waiting(1).next() else { return Ok(()) };
    let values: Values = graph.key(from).chunks(2).map(|pair| (pair[0].into(), pair[1])).collect();
    graph.count_values((1..model.facts.list.len()).map(|fact| (fact, value(model, &values, fact))));

    for (id, next) in successors(model, lister, scripts, &values)? {
        let key: Vec<_> = next.into_iter().flat_map(|(fact, val)| [fact as ValueId, val]).collect();
        let run = &model.runs[id];
        let to = if run.ending().is_some() { END } else { graph.state(&key) };
        let edge =
            Edge { from, to, step: (id as u32, 0), flaws: Flaws::of(run), goes_outwards: false };
        if to != from {
            graph.edges.push(edge);
        }
        for observation in &run.observations {
            graph.observations.entry(observation.clone()).or_insert(edge);
        }
    }
    Ok(())
}

fn value(model: &MoveModel, values: &Values, fact: FactId) -> ValueId {
    values.get(&fact).copied().unwrap_or(model.facts.initial[fact])
}

/// Every run that can be made from a state, with the state that it leads to.
pub fn successors(
    model: &mut MoveModel,
    lister: &mut OfferLister,
    scripts: &mut Scripts,
    values: &Values,
) -> Result<Vec<(RunId, Values)>, LearnError> {
    let place = value(model, values, PLACE);
    let (mut found, mut tried) = (Vec::new(), BTreeSet::new());
    // A move may turn up a cell, which the player could also walk to from here.
    loop {
        lister.extend(&scripts.project.clone(), model);
        let listed = [Some(place), None].into_iter().filter_map(|place| lister.offers.get(&place));
        let mut offers: Vec<_> = listed.flatten().copied().chain([model.opening]).collect();
        offers.retain(|&offer| {
            let is_probe = matches!(model.offers[offer].wanted, Move::Probe(_));
            model.is_at(offer, place) && !is_probe && tried.insert(offer)
        });
        let cells = model.facts.cells.list.len();
        for offer in offers {
            play_offer(model, scripts, offer, values, &mut found)?;
        }
        model.unplayed.clear();
        if model.facts.cells.list.len() == cells {
            return Ok(found);
        }
    }
}

fn play_offer(
    model: &mut MoveModel,
    scripts: &mut Scripts,
    offer: OfferId,
    values: &Values,
    found: &mut Vec<(RunId, Values)>,
) -> Result<(), LearnError> {
    let mut waiting = vec![model.offers[offer].root];
    while let Some(node) = waiting.pop() {
        if matches!(model.nodes[node].fork, NodeKind::Unplayed) {
            model.play(scripts, node, values.clone())?;
        }
        match &model.nodes[node].fork {
            NodeKind::Read(fact, _) => {
                waiting.push(model.branch(node, value(model, values, *fact)))
            }
            NodeKind::Pick(children) => waiting.extend(children.iter().rev()),
            &NodeKind::Leaf(run) => {
                let mut next = values.clone();
                model.apply(run, &mut next);
                for (&fact, &val) in &next {
                    if fact != PLACE && usize::from(val) >= MOST_VALUES {
                        return Err(too_many_values(model, fact));
                    }
                }
                found.push((run, next));
            }
            // This search has no symbols, and so no tests.
            NodeKind::Unplayed | NodeKind::Nothing | NodeKind::Circle(_) | NodeKind::Test(..) => {}
        }
    }
    Ok(())
}

/// Names the handler that gives a fact its values, and a remedy that fits their kind.
pub fn too_many_values(model: &MoveModel, fact: FactId) -> LearnError {
    if let Fact::Variable(name) = &model.facts.list[fact]
        && let Some(reason) = model.symbols.refusals.variables.get(name)
    {
        return LearnError::Limit(reason.clone());
    }
    let writers = model
        .runs
        .iter()
        .rev()
        .filter(|run| run.writes.iter().any(|(written, _)| *written == fact));
    let handler = writers.map(|run| run.record.handler()).next().unwrap_or_default();
    let (name, values) = (model.facts.name(fact), &model.facts.values[fact]);
    let remedy = match values.last() {
        Some(FactValue::Plain(Value::Int(_))) => "give it a bound, as `min(count + 1, 3)` does",
        Some(FactValue::Plain(Value::Text(_))) => {
            "keep only as much of the text as the puzzle needs"
        }
        Some(FactValue::Plain(Value::List(_))) => {
            "keep only as many of its members as the puzzle needs"
        }
        Some(FactValue::Names(_)) => {
            "ask `item in game.inventory` of the items that count, in place of going through them in order"
        }
        _ => "have it take fewer",
    };
    LearnError::Limit(format!(
        "{handler} gives {name} more than {} values; {remedy}",
        values.len() - 1
    ))
}
