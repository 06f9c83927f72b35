//! Turns drafts into rules, in which each device and each tally that matters is one more fact.

use std::collections::{BTreeMap, BTreeSet};

use super::device::LetterId;
use super::domain::{Domain, Source};
use super::drafts::{Draft, Drafts};
use super::facts::{FactId, ValueId};
use super::flag_boards;
use super::machine::{Machine, Parts};
use super::model::{MoveModel, OfferId, Write};
use super::position::Position;
use super::rules::{Guard, Means, Outcome, Rule, RuleSet};
use super::symbols::DeviceId;

/// A rule that writes flags of a tally unread becomes one for each setting of at most so many.
const MOST_UNREAD: usize = 8;

/// What keeps drafts from being made into rules.
pub enum Obstacle {
    /// Its classes are too many.
    Device(DeviceId),
    /// One rule writes many of its flags unread.
    Tally(FactId),
}

/// One way that a move goes in a device: from which values, and with what write.
type Passage = (Vec<ValueId>, Option<Write>);

struct Lowering<'a> {
    model: &'a MoveModel,
    drafts: Vec<Draft>,
    rules: RuleSet,
}

/// Each device that matters must be complete.
pub fn lower(model: &MoveModel, drafts: Drafts) -> Result<RuleSet, Obstacle> {
    let devices = drafts.mattering_devices();
    let Drafts { list, matters, carriers } = drafts;
    let domain = |(fact, &matters): (FactId, &bool)| {
        if matters { Domain::of_fact(model, fact) } else { Domain::default() }
    };
    let domains = matters.iter().enumerate().map(domain).collect();
    let rules =
        RuleSet { list: Vec::new(), matters, domains, machines: Vec::new(), jobs: BTreeMap::new() };
    let mut lowering = Lowering { model, drafts: list, rules };

    for id in devices {
        lowering.merge_letters(id);
        match model.symbols.devices[id].fold {
            Some(_) => lowering.lower_count(id, carriers[id]),
            None => lowering
                .lower_machine(id, carriers[id], Parts::Device(id))
                .ok_or(Obstacle::Device(id))?,
        }
    }
    for flags in flag_boards::find(&lowering.drafts, &lowering.rules.domains) {
        lowering.try_board(&flags, carriers.len());
    }
    let Lowering { drafts, mut rules, .. } = lowering;
    rules.list = drafts.into_iter().map(|draft| draft.rule).collect();
    for fact in 0..rules.matters.len() {
        if let Some(members) = model.facts.members(fact).filter(|_| rules.matters[fact]) {
            keep_tally(model, &mut rules, fact, &members.collect())?;
        }
    }
    rules.list.retain(|rule| rule.outcome != Outcome::default());
    rules.join_places(model);
    rules.find_once_facts();
    Ok(rules)
}

impl Draft {
    fn letters_in(&self, id: DeviceId) -> Option<&[LetterId]> {
        self.letters.iter().find(|(device, _)| *device == id).map(|(_, letters)| &letters[..])
    }
}

impl Lowering<'_> {
    /// Makes one of the drafts that differ only in the way that they go in a device.
    fn merge_letters(&mut self, id: DeviceId) {
        let (mut merged, mut known) = (Vec::<Draft>::new(), BTreeMap::<_, usize>::new());
        for mut draft in std::mem::take(&mut self.drafts) {
            let Some(own) = draft.letters.extract_if(.., |(device, _)| *device == id).next() else {
                merged.push(draft);
                continue;
            };
            let place =
                *known.entry((draft.rule.clone(), draft.letters.clone())).or_insert(merged.len());
            if place == merged.len() {
                draft.letters.push((id, Vec::new()));
                merged.push(draft);
            }
            if let Some((_, all)) = merged[place].letters.last_mut() {
                all.extend(own.1);
            }
        }
        self.drafts = merged;
    }

    /// Replaces each draft that touches a device with one for each of its passages.
    fn expand(
        &mut self,
        id: DeviceId,
        carrier: FactId,
        passages: impl Fn(&[LetterId]) -> Vec<Passage>,
    ) {
        let (size, mut known) = (self.rules.domains[carrier].size, BTreeMap::new());
        for mut draft in std::mem::take(&mut self.drafts) {
            let Some((_, letters)) =
                draft.letters.extract_if(.., |(device, _)| *device == id).next()
            else {
                self.drafts.push(draft);
                continue;
            };
            for (vals, write) in
                &*known.entry(letters).or_insert_with_key(|letters| passages(letters))
            {
                let mut part = draft.clone();
                part.rule.guard.extend((vals.len() < size).then(|| (carrier, vals.clone())));
                part.rule
                    .outcome
                    .writes
                    .extend(write.filter(|_| !draft.rule.ends).map(|write| (carrier, write)));
                self.drafts.push(part);
            }
        }
    }

    fn lower_count(&mut self, id: DeviceId, carrier: FactId) {
        let (symbols, device) = (&self.model.symbols, &self.model.symbols.devices[id]);
        let first =
            device.state(&symbols.start).expect("the starting state is the first to be added");
        self.rules.domains[carrier] = Domain::of_count(id, device, first as ValueId);
        self.expand(id, carrier, |letters| {
            let mut passages = Passages::default();
            for &letter in letters {
                let value =
                    device.assigns(letter).first().map(|(_, value)| symbols.expression(*value));
                for &(from, to) in device.edges(letter) {
                    let write = value.map(|value| match value.as_addition() {
                        Some((_, by)) => Write::Add(by),
                        None => Write::Set(to as ValueId),
                    });
                    passages.add(from as ValueId, write);
                }
            }
            passages.finish()
        });

        let domain = &mut self.rules.domains[carrier];
        let outer: Vec<_> = domain.values().filter(|&val| domain.is_outer(val)).collect();
        domain.is_lossy = self.drafts.iter().any(|Draft { rule, .. }| {
            let Some(Write::Add(by)) = rule.outcome.write(carrier) else { return false };
            let mut starts = outer
                .iter()
                .filter(|val| rule.needs(carrier).is_none_or(|vals| vals.contains(val)));
            starts
                .any(|&val| domain.number(val).is_some_and(|number| number.signum() != by.signum()))
        });
    }

    /// Makes one fact of some flags if they are a board, and otherwise changes nothing. `id` is no
    /// device's.
    fn try_board(&mut self, flags: &[FactId], id: DeviceId) {
        let Some((drafts, parts)) = flag_boards::with_letters(self.model, &self.drafts, flags, id)
        else {
            return;
        };
        let before = std::mem::replace(&mut self.drafts, drafts);
        self.merge_letters(id);
        if self.lower_machine(id, flags[0], parts).is_none() {
            self.drafts = before;
            return;
        }
        for &fact in flags[1..].iter().chain(&flag_boards::tallies(self.model, flags)) {
            self.rules.matters[fact] = false;
        }
    }

    fn lower_machine(&mut self, id: DeviceId, carrier: FactId, parts: Parts) -> Option<()> {
        let (own, turns) = self.take_own_moves(id);
        let others: BTreeSet<_> =
            self.drafts.iter().filter_map(|draft| draft.letters_in(id)).collect();
        let others = Vec::from_iter(others);
        let (machine, edges) = Machine::new(self.model, parts, turns, &others)?;
        let edges: BTreeMap<_, _> = others.into_iter().map(<[_]>::to_vec).zip(edges).collect();

        let (number, first) =
            (self.rules.machines.len(), machine.class(self.model, &Position::first(self.model))?);
        self.rules.domains[carrier] =
            Domain::of_classes(Source::Machine(number), machine.quotient.reach.len(), first);
        self.expand(id, carrier, |letters| {
            let (stays, mut passages) =
                (edges[letters].iter().all(|(from, to)| from == to), Passages::default());
            for &(from, to) in &edges[letters] {
                passages.add(from, (!stays).then_some(Write::Set(to)));
            }
            passages.finish()
        });

        let mut passages = Passages::default();
        for (from, reach) in (0..).zip(&machine.quotient.reach) {
            for &to in reach.iter().filter(|&&to| to != from) {
                passages.add(from, Some(Write::Set(to)));
            }
        }
        for (vals, write) in passages.finish() {
            for mut rule in own.iter().cloned() {
                rule.means = Means::Turns(number);
                rule.guard.push((carrier, vals.clone()));
                rule.outcome.writes.extend(write.map(|write| (carrier, write)));
                self.drafts.push(Draft { rule, letters: Vec::new() });
            }
        }
        self.rules.machines.push(machine);
        Some(())
    }

    /// Takes out a set of letters that only turn a device and are open at the same times, as many
    /// and as often as can be. Gives a rule for each place and guard with which they all are, and
    /// their offers.
    fn take_own_moves(&mut self, id: DeviceId) -> (Vec<Rule>, BTreeMap<LetterId, Vec<OfferId>>) {
        let twins = self.twin_facts();
        let context = |Draft { rule, letters }: &Draft| {
            let is_turn = matches!(letters[..], [(device, _)] if device == id)
                && rule.outcome == Outcome::default();
            let guard = rule.guard.iter().map(|(fact, vals)| (twins[*fact], vals.clone()));
            (is_turn && !rule.is_opening())
                .then(|| (rule.places.clone(), BTreeSet::from_iter(guard)))
        };
        let mut contexts = BTreeMap::<_, BTreeSet<LetterId>>::new();
        for draft in &self.drafts {
            if let Some(context) = context(draft) {
                contexts.entry(context).or_default().extend(&draft.letters[0].1);
            }
        }
        let worth = |set: &&BTreeSet<LetterId>| {
            set.len() * contexts.values().filter(|other| other.is_superset(set)).count()
        };
        let best = BTreeSet::from_iter(contexts.values())
            .into_iter()
            .max_by_key(worth)
            .cloned()
            .unwrap_or_default();
        contexts.retain(|_, letters| letters.is_superset(&best));

        let (mut own, mut turns) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        self.drafts.retain_mut(|draft| {
            let context = context(draft).filter(|context| contexts.contains_key(context));
            let (Some(context), Means::Offers(offers)) = (context, &draft.rule.means) else {
                return true;
            };
            for letter in draft.letters[0].1.extract_if(.., |letter| best.contains(letter)) {
                turns.entry(letter).or_default().extend(offers);
            }
            own.insert(context, draft.rule.clone());
            !draft.letters[0].1.is_empty()
        });
        (own.into_values().collect(), turns)
    }

    /// For each fact, the first that always has the same value, as all the keys of a panel that is
    /// shown and hidden as a whole do.
    fn twin_facts(&self) -> Vec<FactId> {
        let mut histories = vec![Vec::new(); self.rules.domains.len()];
        for (number, draft) in self.drafts.iter().enumerate() {
            for &(fact, write) in &draft.rule.outcome.writes {
                histories[fact].push((number, write));
            }
        }
        let mut firsts = BTreeMap::new();
        let twin = |(fact, history): (FactId, Vec<(usize, Write)>)| {
            let domain = &self.rules.domains[fact];
            let is_simple = domain.source == Source::Fact
                && !history.is_empty()
                && history.iter().all(|(_, write)| matches!(write, Write::Set(_)));
            if is_simple { *firsts.entry((domain.first, history)).or_insert(fact) } else { fact }
        };
        histories.into_iter().enumerate().map(twin).collect()
    }
}

#[derive(Default)]
struct Passages(BTreeMap<Option<Write>, BTreeSet<ValueId>>);

impl Passages {
    fn add(&mut self, from: ValueId, write: Option<Write>) {
        self.0.entry(write).or_default().insert(from);
    }

    fn finish(self) -> Vec<Passage> {
        self.0.into_iter().map(|(write, vals)| (vals.into_iter().collect(), write)).collect()
    }
}

/// Has every rule that writes a flag of a tally change the sum to match.
fn keep_tally(
    model: &MoveModel,
    rules: &mut RuleSet,
    tally: FactId,
    weights: &BTreeMap<FactId, i64>,
) -> Result<(), Obstacle> {
    let worth = |fact: FactId, val| if model.facts.is_true(fact, val) { weights[&fact] } else { 0 };
    for mut rule in std::mem::take(&mut rules.list) {
        let written = rule.outcome.writes.iter().filter_map(|write| match *write {
            (fact, Write::Set(val)) if weights.contains_key(&fact) => Some((fact, val)),
            _ => None,
        });
        let written: Vec<_> = written.collect();
        let sum: i64 = written.iter().map(|&(fact, val)| worth(fact, val)).sum();
        if written.len() == weights.len() {
            rule.outcome
                .writes
                .extend(rules.domains[tally].value_of(sum).map(|val| (tally, Write::Set(val))));
            rules.list.push(rule);
            continue;
        }

        let olds = |fact: FactId| match rule.needs(fact) {
            Some(vals) => vals.to_vec(),
            None if rule.is_opening() => vec![rules.domains[fact].first],
            None => rules.domains[fact].values().collect(),
        };
        if written.iter().filter(|(fact, _)| olds(*fact).len() > 1).count() > MOST_UNREAD {
            return Err(Obstacle::Tally(tally));
        }
        let mut settings = vec![Guard::new()];
        for &(fact, _) in &written {
            let longer = |setting: Guard| {
                olds(fact)
                    .into_iter()
                    .map(move |old| [setting.clone(), vec![(fact, vec![old])]].concat())
            };
            settings = settings.into_iter().flat_map(longer).collect();
        }

        for setting in settings {
            let mut part = rule.clone();
            let by = sum - setting.iter().map(|(fact, old)| worth(*fact, old[0])).sum::<i64>();
            part.outcome.writes.retain(|&(fact, write)| {
                !setting.iter().any(|(own, old)| *own == fact && write == Write::Set(old[0]))
            });
            part.outcome.writes.extend((by != 0).then_some((tally, Write::Add(by))));
            part.guard.retain(|(fact, _)| setting.iter().all(|(own, _)| own != fact));
            part.guard.extend(setting);
            rules.list.push(part);
        }
    }
    Ok(())
}
