//! Leaves out of the search the counts that the player can raise at will: money, where there is a
//! job that can be repeated.
//!
//! Say that every rule which needs something of a count is content with a great deal of it, and
//! that from wherever such a rule is open the player can surely stroll to a job and back. Then the
//! count never keeps a rule from being taken, whatever it is, and only the walkthrough has to mind
//! it.

use super::domain::Source;
use super::facts::{FactId, ValueId};
use super::model::Write;
use super::outlook::{RuleId, RuleIndex, leading_to};
use super::rules::Rule;

/// Moves each such count from the rules' guards to their prices.
pub fn leave_out(mut index: RuleIndex) -> RuleIndex {
    for fact in 0..index.rules.domains.len() {
        let Some(jobs) = jobs(&index, fact) else { continue };
        index = index.change(|rules| {
            for rule in &mut rules.list {
                rule.price.extend(rule.guard.extract_if(.., |(guarded, _)| *guarded == fact));
            }
            rules.matters[fact] = false;
            rules.jobs.insert(fact, jobs);
        });
    }
    index
}

/// Whether a rule does nothing but move the player, and costs nothing.
pub fn is_stroll(rule: &Rule) -> bool {
    rule.outcome.to.is_some()
        && rule.outcome.writes.is_empty()
        && rule.price.is_empty()
        && !rule.outcome.flaws.any()
}

/// The rules that raise a count, if they make it one that can be left out.
fn jobs(index: &RuleIndex, fact: FactId) -> Option<Vec<RuleId>> {
    let (rules, domain) = (&index.rules.list, &index.rules.domains[fact]);
    if !matches!(domain.source, Source::Count(_)) {
        return None;
    }
    let is_job = |&id: &RuleId| {
        let Rule { outcome, price, .. } = &rules[id];
        matches!(outcome.writes[..], [(_, Write::Add(1..))])
            && (outcome.to.is_none() && !outcome.flaws.any())
            && (price.is_empty() && rules[id].needs(fact).is_none())
    };
    let jobs: Vec<_> = index.writers[fact].iter().copied().filter(is_job).collect();
    let is_plenty = |&val: &ValueId| domain.is_outer(val) && domain.number(val) > Some(0);
    let plenty: Vec<_> = domain.values().filter(is_plenty).collect();

    let can_be_paid = |rule: &Rule| {
        rule.needs(fact).is_none_or(|vals| {
            plenty.iter().all(|val| vals.contains(val))
                && rule.places.iter().all(|&place| has_way_to_work(index, rule, place, fact, &jobs))
        })
    };
    (!jobs.is_empty() && rules.iter().all(can_be_paid)).then_some(jobs)
}

/// Whether there is a way to a job and back in every story in which a rule is open at a place, but
/// for the count.
fn has_way_to_work(
    index: &RuleIndex,
    rule: &Rule,
    place: ValueId,
    count: FactId,
    jobs: &[RuleId],
) -> bool {
    let is_sure = |other: &Rule| {
        other.guard.iter().all(|(fact, vals)| {
            let is_allowed = |val: &ValueId| rule.needs(*fact).is_none_or(|own| own.contains(val));
            *fact != count
                && index.seen_with(place, *fact).filter(is_allowed).all(|val| vals.contains(&val))
        })
    };
    let strolls = index.rules.list.iter().filter(|other| is_stroll(other) && is_sure(other));
    let links: Vec<_> = strolls
        .flat_map(|other| other.places.iter().copied().zip(other.outcome.to.into_iter().cycle()))
        .collect();
    let returns = leading_to(index.at.len(), &[place], links.iter().copied());
    let reached = leading_to(index.at.len(), &[place], links.iter().map(|&(from, to)| (to, from)));

    let sure_jobs = jobs.iter().map(|&job| &index.rules.list[job]).filter(|job| is_sure(job));
    sure_jobs
        .flat_map(|job| &job.places)
        .any(|&work| returns[usize::from(work)] && reached[usize::from(work)])
}
