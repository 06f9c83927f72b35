//! Solves a device once, so that the search sees a few classes of its states in place of them all.
//!
//! Some moves are the device's own: they change nothing else, and are all open at the same times,
//! as a keypad's keys are. Two states are in one class if each other move is open in both or in
//! neither and leads to one class, and if the device's own moves can lead from both to the same
//! classes. Whatever can follow from one can then follow from the other, whenever and for however
//! long the player can get at the device. A sliding puzzle has two classes: solved, and not yet.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::device::{StateId, Table};
use super::facts::ValueId;

/// Each is tried with all else that can vary.
const MOST_CLASSES: usize = 4096;

pub struct Quotient {
    pub class_of: Vec<ValueId>,
    /// For each class, those that the device's own moves can lead to, itself among them.
    pub reach: Vec<Vec<ValueId>>,
}

/// The states of a device, and the edges between them.
pub struct Transitions {
    pub count: usize,
    pub own: Vec<(StateId, StateId)>,
    /// Those of each other move.
    pub others: Vec<Vec<(StateId, StateId)>>,
}

/// None if there are too many classes.
pub fn find(device: &Transitions) -> Option<Quotient> {
    let mut graph = DiGraph::<(), ()>::with_capacity(device.count, device.own.len());
    for _ in 0..device.count {
        graph.add_node(());
    }
    graph.extend_with_edges(device.own.iter().filter(|(from, to)| from != to));
    // Each comes after all that it leads to.
    let components = kosaraju_scc(&graph);
    let mut component_of = vec![0; device.count];
    for (number, component) in components.iter().enumerate() {
        for state in component {
            component_of[state.index()] = number;
        }
    }
    let mut below = vec![BTreeSet::new(); components.len()];
    for &(from, to) in &device.own {
        let (from, to) = (component_of[from as usize], component_of[to as usize]);
        if from != to {
            below[from].insert(to);
        }
    }

    let (mut class_of, mut count) = (vec![0_u32; device.count], 1);
    loop {
        let mut reaches = Table::<Vec<u32>>::default();
        let mut reached = Vec::<u32>::new();
        for (component, below) in components.iter().zip(&below) {
            let mut classes: BTreeSet<_> =
                component.iter().map(|state| class_of[state.index()]).collect();
            for reach in BTreeSet::from_iter(below.iter().map(|&next| reached[next])) {
                classes.extend(&reaches[reach as usize]);
            }
            reached.push(reaches.insert_full(classes.into_iter().collect()).0 as u32);
        }
        let reach_of: Vec<_> = component_of.iter().map(|&component| reached[component]).collect();

        // Each step of a signature is numbered, with the number of the steps before it.
        let mut steps = Table::<(u32, u32, u32)>::default();
        let first = |(&class, &reach)| steps.insert_full((u32::MAX, class, reach)).0 as u32;
        let mut signatures: Vec<u32> = class_of.iter().zip(&reach_of).map(first).collect();
        for (number, edges) in (0..).zip(&device.others) {
            for &(from, to) in edges {
                let step = (number, signatures[from as usize], class_of[to as usize]);
                signatures[from as usize] = steps.insert_full(step).0 as u32;
            }
        }
        let mut classes = Table::<u32>::default();
        let refined =
            signatures.into_iter().map(|each| classes.insert_full(each).0 as u32).collect();
        if classes.len() > MOST_CLASSES {
            return None;
        } else if classes.len() > count {
            (class_of, count) = (refined, classes.len());
            continue;
        }

        let narrow = |classes: &[u32]| classes.iter().map(|&class| class as ValueId).collect();
        let mut reach = vec![Vec::new(); count];
        for (&class, &own) in class_of.iter().zip(&reach_of) {
            if reach[class as usize].is_empty() {
                reach[class as usize] = narrow(&reaches[own as usize]);
            }
        }
        return Some(Quotient { class_of: narrow(&class_of), reach });
    }
}
