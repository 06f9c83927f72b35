//! Settles a search in which some moves have more than one landing.
//!
//! Past a fold's edge the search does not know a count's true number, so to count back may lead to
//! any of several states. The graph then has more than can really happen. A proof must hold for all
//! the landings, and a way that is shown to the author must be followed with the true numbers.

use std::collections::VecDeque;

use super::device::Table;
use super::graph::{END, Edge, Graph};
use super::outlook::{Counts, RuleIndex, SPENT};

/// The fewest states that may be unrolled. A larger graph may have four times its own.
const LEAST_UNROLLED: usize = 50_000;

/// For each state, whether an ending can be reached from it, whichever numbers it stands for.
///
/// A move will do if all its landings are such states. So will any plan that never counts outwards
/// and keeps counting back, since no number can be counted back for ever.
pub fn surely_winning(graph: &Graph) -> Vec<bool> {
    let moves: Vec<_> = graph.edges.chunk_by(|a, b| (a.from, a.step) == (b.from, b.step)).collect();
    let mut inward = vec![Vec::new(); graph.count()];
    for (number, edges) in moves.iter().enumerate() {
        for edge in edges.iter().filter(|edge| edge.to != END) {
            inward[edge.to as usize].push(number);
        }
    }
    let lands_in = |edges: &[Edge], set: &[bool]| {
        edges.iter().all(|edge| edge.to == END || set[edge.to as usize])
    };
    // Grows a set by the states that have a move which `will_do`.
    let grow = |mut set: Vec<bool>, will_do: &dyn Fn(&[Edge], &[bool]) -> bool| {
        let mut waiting = VecDeque::from_iter(0..moves.len());
        while let Some(number) = waiting.pop_front() {
            let from = moves[number][0].from as usize;
            if !set[from] && will_do(moves[number], &set) {
                set[from] = true;
                waiting.extend(&inward[from]);
            }
        }
        set
    };

    let mut winning = vec![false; graph.count()];
    loop {
        winning = grow(winning, &lands_in);
        let mut hoped = vec![true; graph.count()];
        loop {
            let kept = grow(winning.clone(), &|edges, set| {
                !edges[0].goes_outwards
                    && lands_in(edges, if edges.len() > 1 { &hoped } else { set })
            });
            if kept == hoped {
                break;
            }
            hoped = kept;
        }
        if hoped == winning {
            return winning;
        }
        winning = hoped;
    }
}

/// The start of the same graph, with the true numbers in its states.
pub struct Unrolled {
    pub graph: Graph,
    /// For each state, the one that stands for it in the folded graph.
    pub origins: Vec<u32>,
}

pub fn unroll(folded: &Graph, index: &RuleIndex) -> Unrolled {
    let mut states = Table::<(u32, Counts)>::from_iter([(0, index.first_counts())]);
    let (mut graph, most) = (Graph::default(), LEAST_UNROLLED.max(4 * folded.count()));
    let key = |state: usize| [state as u16, (state >> 16) as u16];
    graph.state(&key(0));

    let mut from = 0;
    while let Some((origin, counts)) = states.get_index(from).filter(|_| from < most).cloned() {
        for edge in folded.edges_from(origin) {
            let mut edge = Edge { from: from as u32, ..*edge };
            if edge.to != END {
                let (landing, mut next) =
                    (folded.key(edge.to), index.counts_after(&counts, edge.step.0 as usize));
                next.retain(|(fact, _)| landing[*fact] != SPENT);
                if !next.iter().all(|&(fact, number)| {
                    index.rules.domains[fact].value_of(number) == Some(landing[fact])
                }) {
                    continue;
                }
                edge.to = graph.state(&key(states.insert_full((edge.to, next)).0));
            }
            graph.edges.push(edge);
        }
        from += 1;
    }
    Unrolled { graph, origins: states.into_iter().map(|(origin, _)| origin).collect() }
}
