//! Picks a few of a state's moves that can stand for all, so that twenty open puzzles are tried in
//! one order.
//!
//! Take a set of moves that are open now, with one among them, the key, that can never be undone.
//! Look at all that may happen while none of the set is taken. The set will do if, in all of that:
//!
//! 1. no member spoils anything: each other move can still be taken after it, to the same effect;
//! 2. the key stays open, and the player can always walk back to it.
//!
//! Then any way on from here either has a member in it, which by 1 can be taken first, or has none,
//! and by 1 and 2 comes to the same with the key before it as after. So an ending, an exception or
//! a dead end that can be reached at all can be reached through the set. The key cannot be undone,
//! so no move is put off for ever.
//!
//! A key that stands alone may depend on switches, and may move them, if in all of that the player
//! can set them at will.

use std::cell::LazyCell;

use super::facts::{FactId, PLACE, ValueId};
use super::model::Write;
use super::outlook::{Outlook, RuleId, RuleIndex, SPENT, leading_to};
use super::rules::Rule;
use super::switches::{flips, setting};

/// A larger set saves too little to be worth the looking.
const LARGEST: usize = 6;

pub struct Situation<'a> {
    pub index: &'a RuleIndex,
    pub state: &'a [ValueId],
    pub outlook: &'a Outlook,
    /// The rules that can be taken now and do more than move the player, each with a place at which
    /// it can.
    pub open: &'a [(RuleId, ValueId)],
    pub is_watched: &'a dyn Fn(RuleId) -> bool,
}

impl Situation<'_> {
    fn rule(&self, id: RuleId) -> &Rule {
        &self.index.rules.list[id]
    }

    fn writes(&self, id: RuleId) -> impl Iterator<Item = (FactId, Write)> {
        self.rule(id).outcome.writes.iter().copied().filter(|(fact, _)| self.state[*fact] != SPENT)
    }

    /// None if all must be tried.
    pub fn ample(&self) -> Option<Vec<(RuleId, ValueId)>> {
        if self.open.len() < 2 {
            return None;
        }
        let (mut best, restorable) = (None::<Vec<_>>, self.restorable());
        for &key in self.open.iter().filter(|(rule, _)| self.is_irreversible(*rule, &restorable)) {
            best = self
                .grow(
                    key,
                    best.as_ref().map_or(LARGEST.min(self.open.len() - 1), |best| best.len() - 1),
                )
                .or(best);
            if best.as_ref().is_some_and(|best| best.len() == 1) {
                break;
            }
        }
        best
    }

    /// A key that can stand for all once some switches are set, and the state in which they are.
    pub fn key_after_switches(
        &self,
        range: &[ValueId],
    ) -> Option<(Vec<ValueId>, (RuleId, ValueId))> {
        let restorable = self.restorable();
        self.outlook
            .rules
            .iter()
            .filter(|&&id| !self.rule(id).ends && self.is_irreversible(id, &restorable))
            .find_map(|&id| {
                let mut ready = self.state.to_vec();
                ready[PLACE] = *self.rule(id).places.iter().find(|place| range.contains(place))?;
                for &(fact, (.., to)) in setting(self.index, self.state, range, id)?.iter() {
                    ready[fact] = to;
                }
                let barred = self.with_twins(id, vec![false; self.index.rules.list.len()]);
                let outlook = self.index.outlook(self.state, &barred);
                let guarded = self.rule(id).guard.iter().map(|(fact, _)| *fact);
                let free: Vec<_> = guarded.filter(|&fact| self.is_free(fact, &outlook)).collect();
                let is_set = (1..ready.len())
                    .all(|fact| ready[fact] == self.state[fact] || free.contains(&fact));
                let there = Situation { state: &ready, ..*self };
                let key = (id, ready[PLACE]);
                let is_alone = is_set
                    && there.is_irreversible(id, &there.restorable())
                    && there.leaves_a_way_back(key)
                    && there.conflict(&[key], &outlook, &free).is_none()
                    && there.may_repeat_their_walks(&barred, &outlook);
                is_alone.then_some((ready, key))
            })
    }

    /// Whether in all of an outlook the player can give a fact any of its values, and change
    /// nothing else.
    fn is_free(&self, fact: FactId, outlook: &Outlook) -> bool {
        let values: Vec<_> = self.index.values(outlook, fact).collect();
        if values.len() < 2 || self.index.rules.domains[fact].is_capped {
            return false;
        }
        let is_sure = |other: FactId, vals: &[ValueId]| {
            self.state[other] != SPENT
                && self.index.values(outlook, other).all(|val| vals.contains(&val))
        };
        let mut flips = flips(self.index, self.state, fact, &is_sure);
        let free_moves = self.sure_free_moves(outlook, &[], &|_| true);
        flips.retain(|&(id, ..)| {
            outlook.rules.contains(&id) && self.lost(id, outlook, &free_moves).is_none()
        });
        let joins = |links: &mut dyn Iterator<Item = (ValueId, ValueId)>| {
            let leads = leading_to(self.index.rules.domains[fact].size, &values[..1], links);
            values.iter().all(|&val| leads[usize::from(val)])
        };
        joins(&mut flips.iter().map(|&(_, from, to)| (from, to)))
            && joins(&mut flips.iter().map(|&(_, from, to)| (to, from)))
    }

    /// For each fact, whether a way that leads back to this state may give it its present value. A
    /// rule that changes something for good is on no such way.
    fn restorable(&self) -> Vec<bool> {
        let mut rules = self.outlook.rules.clone();
        loop {
            let mut restorable = vec![false; self.state.len()];
            for (fact, write) in rules.iter().flat_map(|&id| self.writes(id)) {
                restorable[fact] |=
                    write == Write::Set(self.state[fact]) || matches!(write, Write::Add(_));
            }
            let before = rules.len();
            rules.retain(|&id| !self.changes_for_good(id, &restorable));
            if rules.len() == before {
                return restorable;
            }
        }
    }

    fn changes_for_good(&self, id: RuleId, restorable: &[bool]) -> bool {
        self.writes(id)
            .any(|(fact, write)| write != Write::Set(self.state[fact]) && !restorable[fact])
    }

    fn is_irreversible(&self, id: RuleId, restorable: &[bool]) -> bool {
        !self.rule(id).outcome.flaws.any() && self.changes_for_good(id, restorable)
    }

    fn grow(&self, key: (RuleId, ValueId), most: usize) -> Option<Vec<(RuleId, ValueId)>> {
        let (mut members, mut barred, mut joining) =
            (Vec::new(), vec![false; self.index.rules.list.len()], key);
        while members.len() < most && self.leaves_a_way_back(joining) {
            members.push(joining);
            barred = self.with_twins(joining.0, barred);
            let outlook = self.index.outlook(self.state, &barred);
            match self.conflict(&members, &outlook, &[]) {
                Some(other) => {
                    joining = self.opener(other, &outlook).filter(|(rule, _)| !barred[*rule])?
                }
                None => return self.may_repeat_their_walks(&barred, &outlook).then_some(members),
            }
        }
        None
    }

    /// Taking a member must leave the player able to walk back to where they are.
    fn leaves_a_way_back(&self, (id, place): (RuleId, ValueId)) -> bool {
        let leads_back = |after: &Vec<ValueId>| {
            self.index.route(after, &self.state[..=PLACE], |_| true).is_some()
        };
        self.index
            .landings(self.state, id, place)
            .is_ok_and(|landings| landings.iter().all(leads_back))
    }

    fn with_twins(&self, id: RuleId, mut barred: Vec<bool>) -> Vec<bool> {
        for &twin in self.outlook.rules.iter().filter(|&&other| self.is_twin(id, other)) {
            barred[twin] = true;
        }
        barred
    }

    /// A rule of the outlook that keeps the members, of which the first is the key, from standing
    /// for all.
    fn conflict(
        &self,
        members: &[(RuleId, ValueId)],
        outlook: &Outlook,
        free: &[FactId],
    ) -> Option<RuleId> {
        let does_more = |other: RuleId| {
            (self.is_watched)(other)
                || self.writes(other).any(|write| self.index.may_change(outlook, write))
        };
        let is_spoilt = |other: RuleId| {
            members.iter().any(|&(id, _)| {
                self.blocks(id, other, outlook, free) || self.clash(id, other, free)
            })
        };
        // A free move that is spoilt, such as the walk to a puzzle with the wrong item, is no loss
        // if there is another way.
        let free_moves = LazyCell::new(|| self.sure_free_moves(outlook, &[], &|id| !is_spoilt(id)));
        let is_in_the_way = |&&other: &&RuleId| match self.rule(other).outcome.to {
            _ if does_more(other) => {
                self.blocks(other, members[0].0, outlook, free) || is_spoilt(other)
            }
            Some(to) => is_spoilt(other) && !self.has_other_way(other, to, outlook, &free_moves),
            None => false,
        };
        let found = outlook.rules.iter().find(is_in_the_way);
        found.copied().or_else(|| self.strands(members[0].0, outlook))
    }

    fn may_repeat_their_walks(&self, barred: &[bool], outlook: &Outlook) -> bool {
        (0..barred.len()).filter(|&id| barred[id]).all(|id| self.may_repeat_its_walk(id, outlook))
    }

    /// Whether two rules do the same but for their walks, as one handler does from each cell of a
    /// scene.
    fn is_twin(&self, id: RuleId, other: RuleId) -> bool {
        let (a, b) = (&self.rule(id).outcome, &self.rule(other).outcome);
        id == other
            || ((a.to.or(b.to).is_none() || self.writes(id).next().is_some())
                && a.flaws == b.flaws
                && !(self.is_watched)(other)
                && self.writes(id).eq(self.writes(other)))
    }

    /// Whether one rule may keep another from being taken.
    fn blocks(&self, id: RuleId, other: RuleId, outlook: &Outlook, free: &[FactId]) -> bool {
        self.writes(id).filter(|(fact, _)| !free.contains(fact)).any(|(fact, write)| {
            self.rule(other).guard.iter().any(|(guarded, vals)| {
                *guarded == fact
                    && !self.index.rules.domains[fact].keeps(vals, write)
                    && self.index.may_change(outlook, (fact, write))
            })
        })
    }

    /// Whether the order of two rules shows in what they write.
    fn clash(&self, id: RuleId, other: RuleId, free: &[FactId]) -> bool {
        let commute = |fact: FactId, a, b| {
            if let (Write::Add(_), Write::Add(_)) = (a, b) {
                // Past the values tried, even the order of additions matters.
                !self.index.rules.domains[fact].is_capped
            } else {
                a == b
            }
        };
        self.writes(id).any(|(fact, a)| {
            self.writes(other)
                .any(|(same, b)| same == fact && !free.contains(&fact) && !commute(fact, a, b))
        })
    }

    /// The free moves that are open in every state of the outlook, with `fixed` written over it.
    fn sure_free_moves(
        &self,
        outlook: &Outlook,
        fixed: &[(FactId, Write)],
        allows: &dyn Fn(RuleId) -> bool,
    ) -> Vec<(ValueId, ValueId)> {
        let mut links = Vec::new();
        for place in
            self.index.values(outlook, PLACE).chain(fixed.iter().filter_map(|&(fact, write)| {
                if let (PLACE, Write::Set(to)) = (fact, write) { Some(to) } else { None }
            }))
        {
            let is_always = |fact: FactId, accepts: &dyn Fn(ValueId) -> bool| match fixed
                .iter()
                .find(|(other, _)| *other == fact)
            {
                Some((_, write)) => matches!(write, Write::Set(val) if accepts(*val)),
                None if fixed.is_empty() => {
                    self.state[fact] != SPENT
                        && self.index.values_at(outlook, fact, place).all(accepts)
                }
                None => self.state[fact] != SPENT && self.index.values(outlook, fact).all(accepts),
            };
            for &id in &self.index.at[usize::from(place)] {
                let rule = self.rule(id);
                let is_sure = || {
                    rule.guard
                        .iter()
                        .all(|(fact, vals)| is_always(*fact, &|val| vals.contains(&val)))
                        && self
                            .writes(id)
                            .all(|(fact, write)| is_always(fact, &|val| write == Write::Set(val)))
                };
                links.extend(
                    rule.outcome
                        .to
                        .filter(|_| !rule.outcome.flaws.any() && is_sure() && allows(id))
                        .map(|to| (place, to)),
                );
            }
        }
        links
    }

    /// A place of the outlook from which these free moves do not lead to a rule.
    fn lost(
        &self,
        id: RuleId,
        outlook: &Outlook,
        free_moves: &[(ValueId, ValueId)],
    ) -> Option<ValueId> {
        let returns =
            leading_to(self.index.at.len(), &self.rule(id).places, free_moves.iter().copied());
        let mut places = [self.state[PLACE]].into_iter().chain(self.index.values(outlook, PLACE));
        places.find(|&place| !returns[usize::from(place)])
    }

    /// A rule that may take the player where they cannot surely get back to the key.
    fn strands(&self, key: RuleId, outlook: &Outlook) -> Option<RuleId> {
        let lost = self.lost(key, outlook, &self.sure_free_moves(outlook, &[], &|_| true))?;
        // If the player may be stranded where they stand, nothing that is barred can help, so the
        // key itself is named.
        self.index
            .giver(outlook, PLACE, &[lost])
            .filter(|_| lost != self.state[PLACE])
            .or(Some(key))
    }

    /// A member that moves the player has done so too early, so the player must be able to make
    /// that way again later.
    fn may_repeat_its_walk(&self, id: RuleId, outlook: &Outlook) -> bool {
        let Some(to) = self.rule(id).outcome.to else { return true };
        let fixed: Vec<_> = self.writes(id).chain([(PLACE, Write::Set(to))]).collect();
        self.has_other_way(id, to, outlook, &self.sure_free_moves(outlook, &fixed, &|_| true))
    }

    /// Whether these free moves lead to a place from everywhere that a rule may be taken.
    fn has_other_way(
        &self,
        id: RuleId,
        to: ValueId,
        outlook: &Outlook,
        free_moves: &[(ValueId, ValueId)],
    ) -> bool {
        let leads = leading_to(self.index.at.len(), &[to], free_moves.iter().copied());
        let mut starts =
            self.index.values(outlook, PLACE).filter(|place| self.rule(id).places.contains(place));
        starts.all(|place| leads[usize::from(place)])
    }

    /// An open rule on the way to one that may not be open yet.
    fn opener(&self, mut id: RuleId, outlook: &Outlook) -> Option<(RuleId, ValueId)> {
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
