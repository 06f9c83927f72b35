//! The search with nothing left out: every move, in every state. It plays only the leaves that real
//! states come to, so it also works where the trees are too large to complete.

use std::collections::BTreeMap;

use super::facts::{FactId, OUTSET, PLACE, ValueId};
use super::graph::{END, Edge, Graph};
use super::model::{LearnError, MoveModel, NodeKind};
use super::offers::OfferLister;
use super::play::Move;
use crate::story::host::Scripts;

/// Of one fact. Each value is tried with all else that can vary, so no search would get much
/// further.
pub const MOST_VALUES: usize = 4096;

/// A state is the facts that differ from the start, each followed by its value.
pub fn step(
    graph: &mut Graph,
    model: &mut MoveModel,
    lister: &mut OfferLister,
    scripts: &mut Scripts,
) -> Result<(), LearnError> {
    let Some((from, key)) = graph.waiting.pop_front() else { return Ok(()) };
    let values: BTreeMap<FactId, ValueId> =
        key.chunks(2).map(|pair| (pair[0].into(), pair[1])).collect();
    let value =
        |model: &MoveModel, fact| values.get(&fact).copied().unwrap_or(model.facts.initial[fact]);
    graph.count_values((1..model.facts.list.len()).map(|fact| (fact, value(model, fact))));
    lister.extend(&scripts.project.clone(), model);
    let (place, cells) = (value(model, PLACE), model.facts.cells.list.len());
    let listed = [Some(place), None]
        .into_iter()
        .filter_map(|place| lister.offers.get(&place))
        .flatten()
        .copied();
    let offers: Vec<_> = listed
        .chain((place == OUTSET).then_some(model.opening))
        .filter(|&offer| {
            model.is_at(offer, place) && !matches!(model.offers[offer].wanted, Move::Probe(_))
        })
        .collect();
    for offer in offers {
        let mut waiting = vec![model.offers[offer].root];
        while let Some(node) = waiting.pop() {
            model.play(scripts, node, values.clone())?;
            match &model.nodes[node].fork {
                NodeKind::Read(fact, _) => waiting.push(model.branch(node, value(model, *fact))),
                NodeKind::Pick(children) => waiting.extend(children.iter().rev()),
                &NodeKind::Leaf(run) => {
                    let mut next = values.clone();
                    model.apply(run, &mut next);
                    if let Some((fact, _)) = next
                        .iter()
                        .find(|(fact, val)| **fact != PLACE && usize::from(**val) >= MOST_VALUES)
                    {
                        return Err(too_many_values(model, *fact));
                    }
                    let key: Vec<_> =
                        next.into_iter().flat_map(|(fact, val)| [fact as ValueId, val]).collect();
                    let run = (run as u32, &model.runs[run]);
                    let to = if run.1.ending().is_some() { END } else { graph.state(&key) };
                    let edge = Edge { from, to, step: (run.0, 0), is_guess: run.1.is_guess };
                    if to != from {
                        graph.edges.push(edge);
                    }
                    for observation in run.1.observations.iter() {
                        _ = graph.observations.entry(observation.clone()).or_insert(edge)
                    }
                }
                NodeKind::Unplayed | NodeKind::Nothing => {}
            }
        }
    }
    model.unplayed.clear();
    // A move has turned up a cell that the player may walk to from here.
    if model.facts.cells.list.len() > cells {
        graph.waiting.push_front((from, key));
    }
    Ok(())
}

pub fn too_many_values(model: &MoveModel, fact: FactId) -> LearnError {
    let name = model.facts.name(fact);
    LearnError::Limit(format!(
        "{name} takes more than {MOST_VALUES} values; give it a bound, as `min(count + 1, 3)` does"
    ))
}
