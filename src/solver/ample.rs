//! Picks a few of a state's moves that can stand for all, so that twenty open puzzles are tried in one order.
//!
//! Take a set of moves that are open now, with one among them, the key, that can never be undone. Look at all that
//! may happen while none of the set is taken. The set will do if, in all of that:
//!
//! 1. no member spoils anything: each other move can still be taken after it, to the same effect;
//! 2. the key stays open, and the player can always stroll back to it.
//!
//! Then any way on from here either has a member in it, which by 1 can be taken first, or has none, and by 1 and 2
//! comes to the same with the key before it as after. So an ending, an exception or a dead end that can be reached
//! at all can be reached through the set. The key cannot be undone, so no move is put off for ever.

use std::collections::BTreeSet;

use super::facts::{FactId, PLACE, Val};
use super::model::Write;
use super::outlook::{Index, Outlook, RuleId, SPENT, leading_to};
use super::rules::Rule;

/// A larger set saves too little to be worth the looking.
const LARGEST: usize = 6;

pub struct Situation<'a> {
    pub index: &'a Index,
    pub state: &'a [Val],
    pub outlook: &'a Outlook,
    /// The rules that can be taken now and do more than stroll, each with a place at which it can.
    pub open: &'a [(RuleId, Val)],
    /// Numbers that may pass the values tried, so that even the order of additions to them matters.
    pub capped: &'a BTreeSet<FactId>,
    pub is_watched: &'a dyn Fn(RuleId) -> bool,
    pub after: &'a dyn Fn(RuleId, Val) -> Option<Vec<Val>>,
}

impl Situation<'_> {
    fn rule(&self, id: RuleId) -> &Rule {
        &self.index.rules.list[id]
    }

    fn writes(&self, id: RuleId) -> impl Iterator<Item = (FactId, Write)> {
        self.rule(id).outcome.writes.iter().copied().filter(|(fact, _)| self.state[*fact] != SPENT)
    }

    /// None if all must be tried.
    pub fn ample(&self) -> Option<Vec<(RuleId, Val)>> {
        let mut best: Option<Vec<_>> = None;
        for &key in self.open.iter().filter(|_| self.open.len() > 1).filter(|(rule, _)| self.is_for_good(*rule)) {
            best =
                self.grow(key, best.as_ref().map_or(LARGEST.min(self.open.len() - 1), |best| best.len() - 1)).or(best);
            if best.as_ref().is_some_and(|best| best.len() == 1) {
                break;
            }
        }
        best
    }

    fn is_for_good(&self, id: RuleId) -> bool {
        let is_restored = |fact| {
            self.outlook.rules.iter().flat_map(|&other| self.writes(other)).any(|(other, write)| {
                other == fact && (write == Write::Set(self.state[fact]) || matches!(write, Write::Add(_)))
            })
        };
        !self.rule(id).outcome.is_guess
            && self.writes(id).any(|(fact, write)| write != Write::Set(self.state[fact]) && !is_restored(fact))
    }

    fn grow(&self, key: (RuleId, Val), most: usize) -> Option<Vec<(RuleId, Val)>> {
        let (mut members, mut barred, mut joining) = (Vec::new(), vec![false; self.index.rules.list.len()], key);
        loop {
            // Taking a member must leave the player able to stroll back to where they are.
            let after = (self.after)(joining.0, joining.1).filter(|_| members.len() < most)?;
            self.index.strolls(&after)[usize::from(self.state[PLACE])]?;
            members.push(joining);
            self.outlook
                .rules
                .iter()
                .filter(|&&other| self.is_twin(joining.0, other))
                .for_each(|&twin| barred[twin] = true);
            let outlook = self.index.outlook(self.state, &barred);
            let counts = |&&other: &&RuleId| {
                self.rule(other).outcome.to.is_some()
                    || (self.is_watched)(other)
                    || self.writes(other).any(|write| self.index.may_change(&outlook, write))
            };
            let is_in_the_way = |&&other: &&RuleId| {
                self.blocks(other, key.0, &outlook)
                    || members
                        .iter()
                        .any(|&(member, _)| self.blocks(member, other, &outlook) || self.clash(member, other))
            };
            let trouble = outlook
                .rules
                .iter()
                .filter(counts)
                .find(is_in_the_way)
                .copied()
                .or_else(|| self.strands(key.0, &outlook));
            match trouble {
                Some(other) => joining = self.opener(other, &outlook).filter(|(rule, _)| !barred[*rule])?,
                None => {
                    let mut taken = (0..barred.len()).filter(|&id| barred[id]);
                    return taken.all(|id| self.may_repeat_its_walk(id, &outlook)).then_some(members);
                }
            }
        }
    }

    /// Whether two rules do the same but for their walks, as one handler does from each cell of a scene.
    fn is_twin(&self, id: RuleId, other: RuleId) -> bool {
        let (a, b) = (&self.rule(id).outcome, &self.rule(other).outcome);
        id == other
            || ((a.to.or(b.to).is_none() || self.writes(id).next().is_some())
                && a.is_guess == b.is_guess
                && !(self.is_watched)(other)
                && self.writes(id).eq(self.writes(other)))
    }

    /// Whether one rule may keep another from being taken.
    fn blocks(&self, id: RuleId, other: RuleId, outlook: &Outlook) -> bool {
        let spoils = |vals: &[Val], write| !matches!(write, Write::Set(val) if vals.contains(&val));
        self.writes(id).any(|(fact, write)| {
            self.rule(other).guard.iter().any(|(guarded, vals)| {
                *guarded == fact && spoils(vals, write) && self.index.may_change(outlook, (fact, write))
            })
        })
    }

    /// Whether the order of two rules shows in what they write.
    fn clash(&self, id: RuleId, other: RuleId) -> bool {
        let commute = |fact, a, b| {
            if let (Write::Add(_), Write::Add(_)) = (a, b) { !self.capped.contains(&fact) } else { a == b }
        };
        self.writes(id).any(|(fact, a)| self.writes(other).any(|(same, b)| same == fact && !commute(fact, a, b)))
    }

    /// The strolls that are open in every state of the outlook, with `fixed` written over it.
    fn sure_strolls(&self, outlook: &Outlook, fixed: &[(FactId, Write)]) -> Vec<(Val, Val)> {
        let mut links = Vec::new();
        for place in self.index.values(outlook, PLACE).chain(
            fixed
                .iter()
                .filter_map(|&(fact, write)| if let (PLACE, Write::Set(to)) = (fact, write) { Some(to) } else { None }),
        ) {
            let is_always =
                |fact: FactId, accepts: &dyn Fn(Val) -> bool| match fixed.iter().find(|(other, _)| *other == fact) {
                    Some((_, write)) => matches!(write, Write::Set(val) if accepts(*val)),
                    None if fixed.is_empty() => {
                        self.state[fact] != SPENT && self.index.values_at(outlook, fact, place).all(accepts)
                    }
                    None => self.state[fact] != SPENT && self.index.values(outlook, fact).all(accepts),
                };
            for &id in &self.index.at[usize::from(place)] {
                let rule = self.rule(id);
                let is_sure = || {
                    rule.guard.iter().all(|(fact, vals)| is_always(*fact, &|val| vals.contains(&val)))
                        && self.writes(id).all(|(fact, write)| is_always(fact, &|val| write == Write::Set(val)))
                };
                links.extend(rule.outcome.to.filter(|_| !rule.outcome.is_guess && is_sure()).map(|to| (place, to)));
            }
        }
        links
    }

    /// A rule that may take the player where they cannot surely get back to the key.
    fn strands(&self, key: RuleId, outlook: &Outlook) -> Option<RuleId> {
        let returns =
            leading_to(self.index.at.len(), &self.rule(key).places, self.sure_strolls(outlook, &[]).into_iter());
        let lost = self.index.values(outlook, PLACE).find(|&place| !returns[usize::from(place)])?;
        // If the player may be stranded where they stand, nothing that is barred can help, so the key itself is named.
        self.index.giver(outlook, PLACE, &[lost]).filter(|_| returns[usize::from(self.state[PLACE])]).or(Some(key))
    }

    /// A member that moves the player has done so too early, so the player must be able to make that way again later.
    fn may_repeat_its_walk(&self, id: RuleId, outlook: &Outlook) -> bool {
        let Some(to) = self.rule(id).outcome.to else { return true };
        let fixed: Vec<_> = self.writes(id).chain([(PLACE, Write::Set(to))]).collect();
        let leads = leading_to(self.index.at.len(), &[to], self.sure_strolls(outlook, &fixed).into_iter());
        self.index
            .values(outlook, PLACE)
            .filter(|place| self.rule(id).places.contains(place))
            .all(|place| leads[usize::from(place)])
    }

    /// An open rule on the way to one that may not be open yet.
    fn opener(&self, mut id: RuleId, outlook: &Outlook) -> Option<(RuleId, Val)> {
        for _ in 0..outlook.rules.len() {
            if let Some(open) = self.open.iter().find(|(rule, _)| *rule == id) {
                return Some(*open);
            }
            let rule = self.rule(id);
            let (fact, vals) = rule
                .guard
                .iter()
                .find(|(fact, vals)| !vals.contains(&self.state[*fact]))
                .map_or((PLACE, &rule.places), |(fact, vals)| (*fact, vals));
            id = self.index.giver(outlook, fact, vals)?;
        }
        None
    }
}
