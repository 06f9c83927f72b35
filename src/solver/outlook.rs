//! What may still happen from a state, if a fact could have all of its future values at once. That
//! is more than really can, so whatever is ruled out here is ruled out.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;

use super::facts::{FactId, OUTSET, PLACE, ValueId};
use super::model::Write;
use super::rules::{Rule, RuleSet};

pub type RuleId = usize;
/// The value of a fact that no longer matters. No guard accepts it, and nothing changes it.
pub const SPENT: ValueId = ValueId::MAX;
/// The true numbers of the counts that a state may not know.
pub type Counts = Vec<(FactId, i64)>;
/// The states that one move may lead to.
pub type Landings = Vec<Vec<ValueId>>;

/// The rules, laid out for quick questions.
pub struct RuleIndex {
    pub rules: RuleSet,
    /// The rules that can be taken at each place.
    pub at: Vec<Vec<RuleId>>,
    /// The rules that write each fact.
    pub writers: Vec<Vec<RuleId>>,
    /// Where each fact's values start in a list of all values, and last where that list ends.
    offsets: Vec<usize>,
    /// For each value, the conditions that it meets. Each rule has one for its place and one for
    /// each guard.
    meets: Vec<Vec<(u32, u32)>>,
    conditions: usize,
    /// For each fact, whether it is a number that only additions which fire once ever change.
    is_score: Vec<bool>,
    /// For each place and each value, whether the two can go together.
    seen_at: Vec<FixedBitSet>,
    /// For each rule, whether it takes the player where no free move that is always open does.
    opens_a_way: Vec<bool>,
}

pub struct Outlook {
    values: Vec<bool>,
    /// For each value, the rule that first gave it.
    givers: Vec<Option<RuleId>>,
    /// The rules that may fire, in an order in which they could.
    pub rules: Vec<RuleId>,
}

impl RuleIndex {
    pub fn new(rules: RuleSet) -> Self {
        let mut index = Self::lay_out(rules, Vec::new());
        index.seen_at = index.values_by_place(&index.first_state());
        index
    }

    /// For a change to the rules after which the same stories can be reached.
    pub fn change(mut self, change: impl FnOnce(&mut RuleSet)) -> Self {
        change(&mut self.rules);
        Self::lay_out(self.rules, self.seen_at)
    }

    fn lay_out(rules: RuleSet, seen_at: Vec<FixedBitSet>) -> Self {
        let mut offsets = vec![0];
        for (fact, domain) in rules.domains.iter().enumerate() {
            offsets.push(offsets[fact] + domain.size)
        }
        let (mut at, mut meets, mut conditions) =
            (vec![Vec::new(); offsets[1]], vec![Vec::new(); offsets[offsets.len() - 1]], 0);
        let mut writers = vec![Vec::new(); rules.matters.len()];
        for (id, rule) in rules.list.iter().enumerate() {
            for &(fact, _) in rule.outcome.writes.iter() {
                writers[fact].push(id);
            }
            for &place in rule.places.iter() {
                at[usize::from(place)].push(id);
            }
            for (fact, vals) in [(PLACE, &rule.places)]
                .into_iter()
                .chain(rule.guard.iter().map(|(fact, vals)| (*fact, vals)))
            {
                for &val in vals.iter() {
                    meets[offsets[fact] + usize::from(val)].push((id as u32, conditions as u32))
                }
                conditions += 1;
            }
        }
        let is_score = |fact: FactId| {
            let domain = &rules.domains[fact];
            let is_in_order = domain.values().filter(|&val| domain.is_outer(val)).count() < 2;
            rules.matters[fact] && is_in_order && !domain.is_lossy && rules.bounds(fact).is_some()
        };
        let is_score = (0..rules.matters.len()).map(is_score).collect();
        let opens_a_way = opens_a_way(&rules, at.len());
        Self { rules, at, writers, offsets, meets, conditions, is_score, seen_at, opens_a_way }
    }

    /// How many values the rules' conditions name, which is what an outlook has to go through.
    pub fn size(&self) -> usize {
        self.meets.iter().map(Vec::len).sum()
    }

    pub fn first_state(&self) -> Vec<ValueId> {
        let facts = self.rules.domains.iter().zip(&self.rules.matters);
        facts.map(|(domain, &matters)| if matters { domain.first } else { SPENT }).collect()
    }

    pub fn first_counts(&self) -> Counts {
        let domains = self.rules.domains.iter().enumerate();
        let lossy = domains.filter(|(fact, domain)| domain.is_lossy && self.rules.matters[*fact]);
        lossy.filter_map(|(fact, domain)| Some((fact, domain.number(domain.first)?))).collect()
    }

    pub fn counts_after(&self, counts: &Counts, id: RuleId) -> Counts {
        let after = |&(fact, number): &(FactId, i64)| match self.rules.list[id].outcome.write(fact)
        {
            Some(Write::Set(val)) => (fact, self.rules.domains[fact].numbers[usize::from(val)]),
            Some(Write::Add(by)) => (fact, number.saturating_add(by)),
            None => (fact, number),
        };
        counts.iter().map(after).collect()
    }

    fn slots(&self, fact: FactId) -> std::ops::Range<usize> {
        self.offsets[fact]..self.offsets[fact + 1]
    }

    /// None for a value that is spent or has not been tried.
    fn slot(&self, fact: FactId, val: ValueId) -> Option<usize> {
        self.slots(fact).nth(val.into())
    }

    /// So it is known, for one, that a door is open whenever the player is behind it.
    fn values_by_place(&self, first: &[ValueId]) -> Vec<FixedBitSet> {
        let mut after = FixedBitSet::with_capacity(self.meets.len());
        let mut seen = vec![after.clone(); self.at.len()];
        seen[usize::from(OUTSET)]
            .extend(first.iter().enumerate().filter_map(|(fact, &val)| self.slot(fact, val)));

        let (mut stale, mut is_stale) =
            (VecDeque::from([usize::from(OUTSET)]), vec![false; self.at.len()]);
        while let Some(place) = stale.pop_front() {
            is_stale[place] = false;
            for rule in self.at[place].iter().map(|&rule| &self.rules.list[rule]) {
                let may_hold = |(fact, vals): &(FactId, Vec<ValueId>)| {
                    vals.iter().any(|&val| seen[place][self.offsets[*fact] + usize::from(val)])
                };
                if !rule.guard.iter().all(may_hold) {
                    continue;
                }
                after.clone_from(&seen[place]);
                for (fact, vals) in &rule.guard {
                    for (slot, _) in self
                        .slots(*fact)
                        .zip(0..)
                        .filter(|(_, val)| vals.binary_search(val).is_err())
                    {
                        after.remove(slot);
                    }
                }
                for &(fact, write) in &rule.outcome.writes {
                    after.set_range(self.slots(fact), matches!(write, Write::Add(_)));
                    if let Write::Set(val) = write {
                        after.extend(self.slot(fact, val));
                    }
                }
                let to = rule.outcome.to.map_or(place, usize::from);
                if !after.is_subset(&seen[to]) {
                    seen[to].union_with(&after);
                    stale.extend((!std::mem::replace(&mut is_stale[to], true)).then_some(to));
                }
            }
        }
        seen
    }

    /// The rules in `barred` are left out.
    pub fn outlook(&self, state: &[ValueId], barred: &[bool]) -> Outlook {
        let mut outlook = Outlook {
            values: vec![false; self.meets.len()],
            givers: vec![None; self.meets.len()],
            rules: Vec::new(),
        };
        let (mut is_met, mut met) = (vec![false; self.conditions], vec![0; self.rules.list.len()]);
        let mut waiting: VecDeque<_> = state
            .iter()
            .enumerate()
            .filter_map(|(fact, &val)| Some((self.slot(fact, val)?, None)))
            .collect();
        let (mut burnt, mut ranges) = (BTreeSet::new(), BTreeMap::new());
        while let Some((slot, giver)) = waiting.pop_front() {
            if std::mem::replace(&mut outlook.values[slot], true) {
                continue;
            }
            outlook.givers[slot] = giver;
            for &(id, condition) in &self.meets[slot] {
                let (id, rule) = (id as usize, &self.rules.list[id as usize]);
                met[id] += usize::from(!std::mem::replace(&mut is_met[condition as usize], true));
                if met[id] != rule.guard.len() + 1 || barred.get(id) == Some(&true) {
                    continue;
                }
                met[id] += 1;
                outlook.rules.push(id);
                waiting.extend(rule.outcome.to.map(|to| (usize::from(to), Some(id))));
                for &(fact, write) in
                    rule.outcome.writes.iter().filter(|(fact, _)| state[*fact] != SPENT)
                {
                    match (write, self.is_score[fact]) {
                        (Write::Set(val), _) => {
                            waiting.extend(self.slot(fact, val).map(|slot| (slot, Some(id))))
                        }
                        (Write::Add(by), true) if state[PLACE] != OUTSET => {
                            let numbers = &self.rules.domains[fact].numbers;
                            let now = numbers[usize::from(state[fact])];
                            let (low, high) = ranges.entry(fact).or_insert((now, now));
                            if burnt.insert((fact, rule.once_fact, by)) {
                                (*low, *high) =
                                    (low.saturating_add(by.min(0)), high.saturating_add(by.max(0)));
                            }
                            let within = self.slots(fact).zip(numbers).filter(|(slot, number)| {
                                (*low..=*high).contains(*number) && !outlook.values[*slot]
                            });
                            waiting.extend(within.map(|(slot, _)| (slot, Some(id))));
                        }
                        (Write::Add(_), _) => {
                            waiting.extend(self.slots(fact).map(|slot| (slot, Some(id))))
                        }
                    }
                }
            }
        }
        outlook
    }

    pub fn values<'a>(
        &self,
        outlook: &'a Outlook,
        fact: FactId,
    ) -> impl Iterator<Item = ValueId> + 'a {
        self.slots(fact).zip(0..).filter(|(slot, _)| outlook.values[*slot]).map(|(_, val)| val)
    }

    /// The values that a fact may have while the player is at a place.
    pub fn values_at<'a>(
        &'a self,
        outlook: &'a Outlook,
        fact: FactId,
        place: ValueId,
    ) -> impl Iterator<Item = ValueId> + 'a {
        self.values(outlook, fact).filter(move |&val| {
            self.seen_at[usize::from(place)][self.offsets[fact] + usize::from(val)]
        })
    }

    /// The same in any state at all.
    pub fn seen_with(&self, place: ValueId, fact: FactId) -> impl Iterator<Item = ValueId> {
        let seen = &self.seen_at[usize::from(place)];
        self.slots(fact).zip(0..).filter(|(slot, _)| seen[*slot]).map(|(_, val)| val)
    }

    /// The rule that first gave a fact one of some values.
    pub fn giver(&self, outlook: &Outlook, fact: FactId, vals: &[ValueId]) -> Option<RuleId> {
        vals.iter().find_map(|&val| outlook.givers[self.slot(fact, val)?])
    }

    /// Whether a write may ever change anything.
    pub fn may_change(&self, outlook: &Outlook, (fact, write): (FactId, Write)) -> bool {
        self.values(outlook, fact).any(|val| write != Write::Set(val))
    }

    /// Makes every fact spent that no rule which may still do something depends on. This is what
    /// joins the many histories of a finished chapter into one state.
    pub fn forget(&self, state: &mut [ValueId], is_watched: &dyn Fn(RuleId) -> bool) {
        let outlook = self.outlook(state, &[]);
        let mut matters: Vec<_> =
            self.rules.domains.iter().map(|domain| domain.is_capped).collect();
        matters[PLACE] = true;
        let mut idle = outlook.rules.clone();
        loop {
            let before = idle.len();
            // A rule tends to come after those that it needs, so going backwards settles most in
            // one pass.
            idle.reverse();
            idle.retain(|&id| {
                let rule = &self.rules.list[id];
                let counts = self.opens_a_way[id]
                    || is_watched(id)
                    || rule
                        .outcome
                        .writes
                        .iter()
                        .any(|&write| matters[write.0] && self.may_change(&outlook, write));
                for (fact, _) in rule.guard.iter() {
                    matters[*fact] |= counts;
                }
                !counts
            });
            if idle.len() == before {
                break;
            }
        }
        for (val, _) in state.iter_mut().zip(matters).filter(|(_, matters)| !matters) {
            *val = SPENT;
        }
    }

    /// The states that a rule may lead to: one, unless it counts back out of a fold's window. An
    /// error is a fact that has come to a value that has not been tried.
    pub fn landings(
        &self,
        state: &[ValueId],
        id: RuleId,
        place: ValueId,
    ) -> Result<Landings, FactId> {
        let (outcome, mut landings) = (&self.rules.list[id].outcome, vec![state.to_vec()]);
        landings[0][PLACE] = outcome.to.unwrap_or(place);
        for &(fact, write) in outcome.writes.iter().filter(|(fact, _)| state[*fact] != SPENT) {
            let vals = self.rules.domains[fact].landings(state[fact], write);
            let count = landings.len();
            for _ in 1..vals.len() {
                landings.extend_from_within(..count);
            }
            for (number, landing) in landings.iter_mut().enumerate() {
                landing[fact] = *vals.get(number / count).ok_or(fact)?;
            }
        }
        Ok(landings)
    }

    pub fn holds(&self, rule: RuleId, state: &[ValueId]) -> bool {
        self.rules.list[rule]
            .guard
            .iter()
            .all(|(fact, vals)| vals.binary_search(&state[*fact]).is_ok())
    }

    /// A free move changes no fact but the place, so the player may make it at no risk to the rest.
    pub fn is_free_move(&self, rule: RuleId, state: &[ValueId]) -> bool {
        let rule = &self.rules.list[rule];
        !rule.ends
            && !rule.outcome.flaws.any()
            && rule
                .outcome
                .writes
                .iter()
                .all(|&(fact, write)| state[fact] == SPENT || write == Write::Set(state[fact]))
    }

    /// For each place that the player can move freely to, the place and the rule that lead there
    /// soonest.
    fn free_moves(
        &self,
        state: &[ValueId],
        allows: impl Fn(RuleId) -> bool,
    ) -> Vec<Option<(ValueId, RuleId)>> {
        let (mut ways, mut waiting) = (vec![None; self.at.len()], VecDeque::from([state[PLACE]]));
        ways[usize::from(state[PLACE])] = Some((state[PLACE], 0));
        while let Some(from) = waiting.pop_front() {
            for (to, rule) in self.free_moves_from(from, state) {
                if ways[usize::from(to)].is_none() && allows(rule) {
                    ways[usize::from(to)] = Some((from, rule));
                    waiting.push_back(to);
                }
            }
        }
        ways
    }

    /// The fewest free moves that `allows` accepts and that lead to one of the goals, and that goal.
    pub fn route(
        &self,
        state: &[ValueId],
        goals: &[ValueId],
        allows: impl Fn(RuleId) -> bool,
    ) -> Option<(Vec<RuleId>, ValueId)> {
        if goals.contains(&state[PLACE]) {
            return Some((Vec::new(), state[PLACE]));
        }
        let ways = self.free_moves(state, allows);
        let route = |&goal: &ValueId| {
            let (mut place, mut moves) = (goal, Vec::new());
            while place != state[PLACE] {
                let (before, rule) = ways[usize::from(place)]?;
                moves.push(rule);
                place = before;
            }
            moves.reverse();
            Some((moves, goal))
        };
        goals.iter().filter_map(route).min_by_key(|(moves, _)| moves.len())
    }

    fn free_moves_from<'a>(
        &'a self,
        place: ValueId,
        state: &'a [ValueId],
    ) -> impl Iterator<Item = (ValueId, RuleId)> + 'a {
        let moving = self.at[usize::from(place)]
            .iter()
            .filter_map(|&rule| Some((self.rules.list[rule].outcome.to?, rule)));
        moving.filter(|&(_, rule)| self.holds(rule, state) && self.is_free_move(rule, state))
    }

    /// The places that the player can move freely to and back from. They are all one state.
    pub fn range(&self, state: &[ValueId]) -> Vec<ValueId> {
        let there: Vec<ValueId> = (0..)
            .zip(self.free_moves(state, |_| true))
            .filter(|(_, way)| way.is_some())
            .map(|(place, _)| place)
            .collect();
        let links = there
            .iter()
            .flat_map(|&from| self.free_moves_from(from, state).map(move |(to, _)| (from, to)));
        let returns = leading_to(self.at.len(), &[state[PLACE]], links);
        there.into_iter().filter(|&place| returns[usize::from(place)]).collect()
    }
}

fn opens_a_way(rules: &RuleSet, places: usize) -> Vec<bool> {
    let is_always_open = |rule: &&Rule| {
        rule.guard.is_empty() && rule.outcome.writes.is_empty() && !rule.outcome.flaws.any()
    };
    let links = |rule: &Rule| {
        Vec::from_iter(rule.places.iter().filter_map(|&from| Some((from, rule.outcome.to?))))
    };
    let (free_moves, mut leads) =
        (Vec::from_iter(rules.list.iter().filter(is_always_open).flat_map(links)), BTreeMap::new());
    let mut opens = |rule: &Rule, to| {
        let leads = leads
            .entry(to)
            .or_insert_with(|| leading_to(places, &[to], free_moves.iter().copied()));
        rule.places.iter().any(|&from| !leads[usize::from(from)])
    };
    rules
        .list
        .iter()
        .map(|rule| !is_always_open(&rule) && rule.outcome.to.is_some_and(|to| opens(rule, to)))
        .collect()
}

/// For each place, whether some links lead from it to one of the goals.
pub fn leading_to(
    count: usize,
    goals: &[ValueId],
    links: impl Iterator<Item = (ValueId, ValueId)>,
) -> Vec<bool> {
    // The links into each place, as a list that runs through `earlier`.
    let (mut last, mut earlier) = (vec![usize::MAX; count], Vec::new());
    for (from, to) in links {
        earlier.push((from, std::mem::replace(&mut last[usize::from(to)], earlier.len())));
    }
    let (mut leads, mut waiting) = (vec![false; count], goals.to_vec());
    while let Some(place) = waiting.pop() {
        if !std::mem::replace(&mut leads[usize::from(place)], true) {
            let inward =
                std::iter::successors(earlier.get(last[usize::from(place)]), |(_, next)| {
                    earlier.get(*next)
                });
            waiting.extend(inward.map(|(from, _)| *from));
        }
    }
    leads
}
