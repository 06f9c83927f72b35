//! Facts that the player can set at will and put back: dials, levers, a timer that can be started
//! again.
//!
//! All the settings of such a fact lead to one another, so a puzzle that needs one of them is as
//! good as open. Setting them and solving it is then one move, and the other settings are never
//! visited.

use std::collections::VecDeque;

use super::facts::{FactId, ValueId};
use super::outlook::{RuleId, RuleIndex, SPENT, leading_to};

/// With more than this, it is quicker to visit the settings than to look for ways among them.
const MOST_FLIPS: usize = 20_000;

/// A rule, and the values that it takes its fact from and to.
pub type Flip = (RuleId, ValueId, ValueId);

/// What the rules that change one fact and nothing else do to it. `holds` judges their guards on
/// other facts.
pub fn flips(
    index: &RuleIndex,
    state: &[ValueId],
    fact: FactId,
    holds: &dyn Fn(FactId, &[ValueId]) -> bool,
) -> Vec<Flip> {
    let (mut flips, domain) = (Vec::new(), &index.rules.domains[fact]);
    // A lossy count may come back to its value, and not to its number.
    if domain.is_lossy || domain.size * index.writers[fact].len() > MOST_FLIPS {
        return flips;
    }
    for &id in &index.writers[fact] {
        let rule = &index.rules.list[id];
        let writes: Vec<_> =
            rule.outcome.writes.iter().filter(|(other, _)| state[*other] != SPENT).collect();
        let &[&(_, write)] = &writes[..] else { continue };
        let (own, others): (Vec<_>, Vec<_>) =
            rule.guard.iter().partition(|(other, _)| *other == fact);
        if rule.outcome.to.is_none()
            && !rule.outcome.flaws.any()
            && others.iter().all(|(fact, vals)| holds(*fact, vals))
        {
            let starts =
                domain.values().filter(|val| own.iter().all(|(_, vals)| vals.contains(val)));
            flips.extend(starts.filter_map(|from| Some((id, from, domain.written(from, write)?))));
        }
    }
    flips
}

/// The flips that meet the guard of a rule, each to a value from which there is a way back. They
/// can be made in `range`.
pub fn setting(
    index: &RuleIndex,
    state: &[ValueId],
    range: &[ValueId],
    id: RuleId,
) -> Option<Vec<(FactId, Flip)>> {
    let (mut state, mut made) = (state.to_vec(), Vec::new());
    for (fact, vals) in &index.rules.list[id].guard {
        let first = Some(state[*fact]).filter(|&val| val != SPENT)?;
        if vals.contains(&first) {
            continue;
        }
        let mut flips = flips(index, &state, *fact, &|other, vals| vals.contains(&state[other]));
        flips.retain(|(id, ..)| {
            index.rules.list[*id].places.iter().any(|place| range.contains(place))
        });
        let returns = leading_to(
            index.rules.domains[*fact].size,
            &[first],
            flips.iter().map(|&(_, from, to)| (from, to)),
        );
        let (mut ways, mut waiting) = (vec![None; returns.len()], VecDeque::from([first]));
        state[*fact] = loop {
            let val = waiting.pop_front()?;
            if vals.contains(&val) {
                break val;
            }
            for &(id, from, to) in flips.iter().filter(|(_, from, to)| *from == val && *to != first)
            {
                if returns[usize::from(to)] && ways[usize::from(to)].is_none() {
                    ways[usize::from(to)] = Some((id, from, to));
                    waiting.push_back(to);
                }
            }
        };
        let back: Vec<_> =
            std::iter::successors(ways[usize::from(state[*fact])], |(_, from, _)| {
                ways[usize::from(*from)]
            })
            .collect();
        made.extend(back.into_iter().rev().map(|flip| (*fact, flip)));
    }
    Some(made)
}
