//! The steps of a way that later ones depend on, as a player or a designer would count them.

use std::collections::{BTreeMap, BTreeSet};

use super::Solver;
use super::facts::{FactId, PLACE};
use super::model::{MoveModel, Run, RunId, Write};
use super::play::Move;
use crate::story::Action;

pub struct Milestone<'a> {
    pub run: &'a Run,
    /// Where it is done.
    pub scene: &'a str,
    /// Where it leaves the player.
    pub next_scene: &'a str,
    /// What is clicked on: for a dialog's option or a modal screen whatever opened it, and for a walk what
    /// the player is making for.
    pub action: Option<&'a Action>,
    /// The facts that it changes, of those that matter and are read later.
    pub changes: Vec<FactId>,
    /// The earlier milestones that it depends on, with those that it took to get there.
    pub needs: BTreeSet<usize>,
}

/// The last run of a way is always one.
pub fn find<'a>(solver: &'a Solver, way: &[RunId]) -> Vec<Milestone<'a>> {
    let model = &solver.model;
    let runs: Vec<_> = way.iter().map(|&run| &model.runs[run]).collect();
    let (mut milestones, mut writers) = (Vec::new(), BTreeMap::<FactId, Vec<usize>>::new());
    // What it took to get into each scene the first time.
    let mut access = BTreeMap::<&str, BTreeSet<usize>>::new();
    let (mut scene, mut needs) = (model.facts.base().state().scene.as_str(), BTreeSet::new());

    let reads: Vec<_> = runs.iter().map(|run| all_read(model, run)).collect();
    let mut last_read = BTreeMap::new();
    for (index, read) in reads.iter().enumerate() {
        last_read.extend(read.iter().map(|&fact| (fact, index)));
    }

    for (index, &run) in runs.iter().enumerate() {
        let read = &reads[index];
        needs.extend(read.iter().filter_map(|fact| writers.get(fact)).flatten());
        needs.extend(access.get(scene).into_iter().flatten());

        let changes: Vec<_> = model
            .facts_written(run)
            .filter(|&fact| {
                fact != PLACE && solver.matters(fact) && last_read.get(&fact) > Some(&index)
            })
            .collect();
        let next_scene = destination(model, run).unwrap_or(scene);
        let has_opened_a_way = next_scene != scene && is_more_than_an_exit(solver, run, read);
        let (number, is_milestone) =
            (milestones.len(), !changes.is_empty() || has_opened_a_way || index + 1 == way.len());
        access
            .entry(next_scene)
            .or_insert_with(|| if is_milestone { [number].into() } else { needs.clone() });
        if is_milestone {
            for &fact in &changes {
                let earlier = writers.entry(fact).or_default();
                earlier.retain(|_| is_added_to(model, run, fact));
                earlier.push(number);
            }
            let action = match model.offers[run.offer].wanted {
                Move::Press(_)
                    if model.offers[run.offer]
                        .place
                        .and_then(|place| model.facts.place(place)?.top_screen())
                        .is_none() =>
                {
                    None
                }
                Move::Choose(_) | Move::Press(_) | Move::Close => {
                    runs[..index].iter().rev().find_map(|run| run.record.action.as_ref())
                }
                Move::Open | Move::Fire(_) | Move::LeaveCloseup => None,
                _ => runs[index..]
                    .iter()
                    .find_map(|run| run.record.action.as_ref())
                    .filter(|_| run.record.action.is_some() || run.record.pending.is_some()),
            };
            milestones.push(Milestone {
                run,
                scene,
                next_scene,
                action,
                changes,
                needs: std::mem::take(&mut needs),
            });
        }
        scene = next_scene;
    }
    milestones
}

/// Whether a run that leads to another scene is an option, takes an item, or changes what it has
/// asked about, as a lock does.
fn is_more_than_an_exit(solver: &Solver, run: &Run, read: &BTreeSet<FactId>) -> bool {
    let is_solved = |fact| fact != PLACE && solver.matters(fact) && read.contains(&fact);
    matches!(
        solver.model.offers[run.offer].wanted,
        Move::Choose(_) | Move::Press(_) | Move::Click(_, Some(_)) | Move::Fire(_)
    ) || solver.model.facts_written(run).any(is_solved)
}

/// With the variables that it works a new value out of.
fn all_read(model: &MoveModel, run: &Run) -> BTreeSet<FactId> {
    let mut read = model.facts_read(run);
    read.extend(run.assigns.iter().flat_map(|(_, value)| model.facts_in(*value)));
    read
}

fn is_added_to(model: &MoveModel, run: &Run, fact: FactId) -> bool {
    let is_own = |name: &str| model.facts.variable(name) == Some(fact);
    run.writes.iter().any(|write| matches!(*write, (own, Write::Add(_)) if own == fact))
        || run.assigns.iter().any(|(name, value)| {
            is_own(name) && model.symbols.expression(*value).as_addition().is_some()
        })
}

/// A move that can be made anywhere need not have been learnt where it is made, so only this says
/// where the player is.
fn destination<'a>(model: &'a MoveModel, run: &Run) -> Option<&'a str> {
    run.writes.iter().find_map(|write| match *write {
        (PLACE, Write::Set(place)) => Some(model.facts.place(place)?.scene.as_str()),
        _ => None,
    })
}

/// Groups the milestones that the player has a hand in. The turns of a dial, the keys of a code or
/// a walk are one task with the click that they lead up to.
pub fn tasks(solver: &Solver, milestones: &[Milestone]) -> Vec<Vec<usize>> {
    let is_asked = |&number: &usize| {
        let run = milestones[number].run;
        solver.model.offers[run.offer].wanted != Move::Open || !run.record.choices.is_empty()
    };
    let is_setting = |milestone: &Milestone| {
        !milestone.changes.is_empty()
            && milestone.changes.iter().all(|&fact| solver.is_setting(fact))
    };
    let go_together = |&first: &usize, &second: &usize| {
        let (before, after) = (&milestones[first], &milestones[second]);
        let is_walk = before.run.record.walk_to.is_some() && before.run.record.choices.is_empty();
        let leads_up = (is_setting(before) && is_setting(after))
            || ((is_setting(before) || is_walk) && after.needs.contains(&first));
        leads_up && before.scene == after.scene
    };
    Vec::from_iter((0..milestones.len()).filter(is_asked))
        .chunk_by(go_together)
        .map(<[_]>::to_vec)
        .collect()
}
