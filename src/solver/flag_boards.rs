//! Finds the boards that are kept as one flag a lamp, and gives their drafts letters as if each
//! were a device.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::bits::{BitMove, Bits, Cube};
use super::device::Table;
use super::domain::{Domain, Source};
use super::drafts::Draft;
use super::facts::{FactId, ValueId};
use super::machine::Parts;
use super::model::{MoveModel, Write};
use super::symbols::DeviceId;

/// Fewer flags are quicker to search as they are.
const FEWEST_FLAGS: usize = 6;

/// The sets of flags that moves turn over together, both ways.
pub fn find(drafts: &[Draft], domains: &[Domain]) -> Vec<Vec<FactId>> {
    let (mut sets, mut turned) = (UnionFind::new(domains.len()), BTreeSet::new());
    for Draft { rule, .. } in drafts {
        let is_turned = |&(fact, write): &(FactId, Write)| {
            (domains[fact].source, domains[fact].size) == (Source::Fact, 2)
                && matches!((rule.needs(fact), write), (Some([old]), Write::Set(new)) if *old != new)
        };
        if rule.outcome.to.is_none() && rule.outcome.writes.iter().all(is_turned) {
            for &(fact, write) in &rule.outcome.writes {
                sets.union(fact, rule.outcome.writes[0].0);
                turned.insert((fact, write));
            }
        }
    }
    let mut boards = vec![Vec::new(); domains.len()];
    for fact in (0..domains.len())
        .filter(|&fact| [0, 1].iter().all(|&val| turned.contains(&(fact, Write::Set(val)))))
    {
        boards[sets.find(fact)].push(fact);
    }
    boards.retain(|flags| (FEWEST_FLAGS..=Bits::BITS as usize).contains(&flags.len()));
    boards
}

/// The tallies that have some of the flags.
pub fn tallies(model: &MoveModel, flags: &[FactId]) -> Vec<FactId> {
    let has_flag = |&fact: &FactId| {
        model
            .facts
            .members(fact)
            .is_some_and(|mut members| members.any(|(member, _)| flags.contains(&member)))
    };
    (0..model.facts.list.len()).filter(has_flag).collect()
}

/// The drafts with letters of the device `id` in place of all that they say of the flags.
pub fn with_letters(
    model: &MoveModel,
    drafts: &[Draft],
    flags: &[FactId],
    id: DeviceId,
) -> Option<(Vec<Draft>, Parts)> {
    let bit = |fact: FactId| flags.iter().position(|&flag| flag == fact).map(|bit| bit as u32);
    let (tallies, mut letters, mut drafts) =
        (tallies(model, flags), Table::default(), drafts.to_vec());
    for Draft { rule, letters: own } in &mut drafts {
        let mut guard: Vec<_> = rule
            .guard
            .extract_if(.., |(fact, _)| bit(*fact).is_some() || tallies.contains(fact))
            .collect();
        let writes: Vec<_> =
            rule.outcome.writes.extract_if(.., |(fact, _)| bit(*fact).is_some()).collect();
        if guard.is_empty() && writes.is_empty() {
            continue;
        } else if rule.is_opening() {
            guard.extend(flags.iter().map(|&flag| (flag, vec![model.facts.initial[flag]])));
        }

        let mut cubes = vec![Cube::default()];
        for (fact, vals) in guard {
            let allowed = match bit(fact) {
                Some(bit) => vals.iter().map(|&val| Cube::default().with(bit, val == 1)).collect(),
                None => sums(model, fact, &vals, &bit)?,
            };
            cubes = cubes
                .iter()
                .flat_map(|cube| allowed.iter().filter_map(|other| cube.within(*other)))
                .collect();
        }
        let (mut kept, mut flipped) = (Bits::MAX >> (Bits::BITS as usize - flags.len()), 0);
        for (fact, write) in writes {
            kept &= !(1 << bit(fact)?);
            flipped |= Bits::from(write == Write::Set(1)) << bit(fact)?;
        }
        let moves: Vec<_> = cubes.into_iter().map(|from| BitMove { from, kept, flipped }).collect();
        own.push((id, vec![letters.insert_full(moves).0]));
    }
    Some((drafts, Parts::Flags(flags.to_vec(), letters.into_iter().collect())))
}

/// The settings in which a tally has one of some values, if that asks only whether all its flags
/// are alike.
fn sums(
    model: &MoveModel,
    tally: FactId,
    vals: &[ValueId],
    bit: &dyn Fn(FactId) -> Option<u32>,
) -> Option<Vec<Cube>> {
    let (facts, count) = (&model.facts, model.tried(tally));
    let members: Vec<_> = facts
        .members(tally)?
        .map(|(member, weight)| Some((member, bit(member).filter(|_| weight > 0)?, weight)))
        .collect::<Option<_>>()?;
    let all_are = |is_true: bool| {
        let sum = members.iter().map(|(.., weight)| weight * i64::from(is_true)).sum();
        let settings =
            members.iter().map(move |&(member, bit, _)| (bit, facts.is_true(member, 1) == is_true));
        Some((facts.find_number(tally, sum)?, settings))
    };
    for (val, settings) in [false, true].into_iter().filter_map(all_are) {
        if vals == [val] {
            return Some(vec![
                settings.fold(Cube::default(), |cube, (bit, is_set)| cube.with(bit, is_set)),
            ]);
        } else if vals.len() + 1 == count && !vals.contains(&val) {
            return Some(
                settings.map(|(bit, is_set)| Cube::default().with(bit, !is_set)).collect(),
            );
        }
    }
    None
}
