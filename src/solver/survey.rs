//! Sorts the symbolic variables into devices, tells each what the trees ask and do to it, and grows
//! the trees from its answers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cores::Cores;
use super::device::{Assigns, Conditions, Device, ExpressionId, MOST_STATES, Overflow};
use super::facts::FactId;
use super::model::{Branch, LearnError, MoveModel, NodeId, NodeKind};
use super::symbols::{DeviceId, OutcomeId, Symbols, Witness};
use crate::content::Value;
use crate::story::Fact;
use crate::story::expression::Expression;

/// Sets of names, which are joined as they are found to belong together.
#[derive(Default)]
struct Groups(Vec<BTreeSet<String>>);

impl Groups {
    fn join<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        let mut all: BTreeSet<_> = names.into_iter().map(str::to_owned).collect();
        let met: Vec<_> = self.0.extract_if(.., |group| !group.is_disjoint(&all)).collect();
        all.extend(met.into_iter().flatten());
        self.0.push(all);
    }
}

impl MoveModel {
    /// Tells the devices what is new in the trees. False if nothing is.
    pub fn survey_devices(&mut self) -> Result<bool, LearnError> {
        if self.symbols.questions.is_some() {
            return Ok(false);
        }
        self.survey()?;
        self.branch_on_answers();
        Ok(true)
    }

    /// Does a little towards giving every test a branch for each of its outcomes. False if there
    /// is nothing more to do until the next survey.
    pub fn explore_devices(&mut self, cores: Cores) -> Result<bool, LearnError> {
        if self.symbols.questions.is_none() {
            return Ok(false);
        }
        let Symbols { devices, expressions, .. } = &mut self.symbols;
        let Some(id) = devices.iter().position(|device| device.has_work(expressions)) else {
            return Ok(false);
        };
        match devices[id].explore(expressions, cores) {
            Ok(true) => self.branch_on_answers(),
            Ok(false) => {}
            Err(overflow) => return Err(self.overflow(id, &overflow)),
        }
        Ok(true)
    }

    /// Has every state of some devices be found. True if that is not done yet.
    pub fn need_devices(&mut self, needed: &[DeviceId]) -> Result<bool, LearnError> {
        for &id in needed {
            if self.symbols.devices[id]
                .variables
                .iter()
                .any(|name| self.symbols.loose.contains(name))
            {
                return Err(self.counted_in_a_loop(id));
            }
            self.symbols.devices[id].is_needed = true;
        }
        Ok(needed.iter().any(|&id| !self.symbols.devices[id].is_complete()))
    }

    /// The fact that stands for a variable's whole device. Any other fact stands for itself.
    pub fn carrier(&self, fact: FactId) -> FactId {
        let Fact::Variable(name) = &self.facts.list[fact] else { return fact };
        let device = self.symbols.device_of(name).map(|id| &self.symbols.devices[id]);
        device.and_then(|device| self.facts.variable(&device.variables[0])).unwrap_or(fact)
    }

    /// Sorts the variables into devices, and tells each what the trees ask and do to it.
    fn survey(&mut self) -> Result<(), LearnError> {
        let (mut tests, mut ends) =
            (std::mem::take(&mut self.symbols.tests), std::mem::take(&mut self.symbols.ends));
        tests.retain(|&node| self.is_live(node));
        ends.retain(|(node, _)| self.is_live(*node));
        (self.symbols.tests, self.symbols.ends) = (tests.clone(), ends.clone());
        let tests: Vec<_> = tests.into_iter().filter_map(|node| self.test_at(node)).collect();
        let asked: BTreeSet<_> = tests.iter().map(|(_, id)| *id).collect();
        let asked = Vec::from_iter(asked);

        let groups = self.groups(&asked);
        let plain: Vec<_> = groups
            .iter()
            .flatten()
            .filter(|name| self.symbols.may_promote(name))
            .cloned()
            .collect();
        if !plain.is_empty() {
            self.promote(&plain);
            return Ok(());
        }
        let mut earlier = std::mem::take(&mut self.symbols.devices);
        for names in groups {
            let new = self.symbols.new_device(names, &asked);
            let is_same = |old: &mut Device| {
                (&old.variables, old.fold, &old.likeness)
                    == (&new.variables, new.fold, &new.likeness)
            };
            let same = earlier.extract_if(.., is_same).next();
            let mut device = same.unwrap_or(new);
            device.add_state(&self.symbols.start);
            self.symbols.devices.push(device);
        }

        let homes: BTreeMap<_, _> =
            asked.iter().filter_map(|&id| Some((id, self.symbols.device_of_test(id)?))).collect();
        let mut questions = Vec::new();
        for (node, id) in tests {
            let conditions = self.conditions(node, &homes).remove(&homes[&id]).unwrap_or_default();
            let question = self.symbols.devices[homes[&id]].question(conditions, id);
            questions.push((node, homes[&id], question));
        }
        self.symbols.letters.clear();
        for (node, assigns) in ends {
            let mut parts: BTreeMap<DeviceId, (Conditions, Assigns)> = BTreeMap::new();
            for (device, conditions) in self.conditions(node, &homes) {
                parts.entry(device).or_default().0 = conditions;
            }
            for assign in assigns {
                let device = self.symbols.device_of(&assign.0).expect("each variable has a device");
                parts.entry(device).or_default().1.push(assign);
            }
            let letter = |(id, (conditions, assigns)): (DeviceId, _)| {
                (id, self.symbols.devices[id].letter(conditions, assigns))
            };
            let letters = parts.into_iter().map(letter).collect();
            if let NodeKind::Leaf(run) = self.nodes[node].fork {
                self.symbols.letters.insert(run, letters);
            }
        }
        self.symbols.questions = Some(questions);

        let is_loose = |name: &String| self.symbols.loose.contains(name);
        let is_entangled =
            |device: &Device| device.variables.len() > 1 && device.variables.iter().any(is_loose);
        match self.symbols.devices.iter().position(is_entangled) {
            Some(id) => Err(self.counted_in_a_loop(id)),
            None => Ok(()),
        }
    }

    fn test_at(&self, node: NodeId) -> Option<(NodeId, ExpressionId)> {
        if let NodeKind::Test(id, _) = self.nodes[node].fork { Some((node, id)) } else { None }
    }

    /// The tests on the way to a node, by device.
    fn conditions(
        &self,
        node: NodeId,
        homes: &BTreeMap<ExpressionId, DeviceId>,
    ) -> BTreeMap<DeviceId, Conditions> {
        let mut conditions: BTreeMap<_, Conditions> = BTreeMap::new();
        for turn in self.way_to(node) {
            if let Branch::Test(id, outcome) = turn {
                let outcome = self.symbols.outcomes[outcome as usize].clone();
                conditions.entry(homes[&id]).or_default().push((id, outcome));
            }
        }
        conditions
    }

    /// Variables belong together if an expression has both, or one is the other's companion.
    fn groups(&self, tests: &[ExpressionId]) -> Vec<Vec<String>> {
        let (symbols, mut groups) = (&self.symbols, Groups::default());
        for (name, _) in symbols.start.iter().filter(|(_, value)| !matches!(value, Value::Bool(_)))
        {
            groups.join([name.as_str()]);
        }
        for &id in tests {
            groups.join(symbols.expression(id).variables());
        }
        let assigns: BTreeSet<_> = symbols.ends.iter().flat_map(|(_, assigns)| assigns).collect();
        for (name, id) in assigns {
            groups.join(symbols.expression(*id).variables().into_iter().chain([name.as_str()]));
        }
        for group in groups.0.clone() {
            let companions = self.companions(&group);
            groups.join(group.iter().chain(&companions).map(String::as_str));
        }
        let mut groups: Vec<_> = groups.0.into_iter().map(Vec::from_iter).collect();
        groups.sort();
        groups
    }

    /// The numbers and texts that most moves of a mechanism read and change along with it, and not
    /// always alike: how many digits have been typed, or where the gap is. Without them it would
    /// have states that it cannot, and perhaps no end of them.
    fn companions(&self, group: &BTreeSet<String>) -> Vec<String> {
        let is_turned = |(name, id): &(String, ExpressionId)| {
            let value = self.symbols.expression(*id);
            let is_plain = matches!(value, Expression::Constant(_))
                || value.as_addition().is_some_and(|(other, _)| other == name);
            group.contains(name) && !is_plain
        };
        let (mut moves, mut changes) = (0, BTreeMap::<&String, (usize, BTreeSet<_>)>::new());
        for (node, assigns) in self
            .symbols
            .ends
            .iter()
            .filter(|end| end.1.iter().any(|assign| group.contains(&assign.0)))
        {
            let NodeKind::Leaf(run) = self.nodes[*node].fork else { continue };
            let run = &self.runs[run];
            let is_turn = assigns.iter().any(is_turned);
            moves += usize::from(is_turn);
            let read = self.facts_read(run);
            let plain = run.writes.iter().filter_map(|&(fact, write)| {
                let Fact::Variable(name) = &self.facts.list[fact] else { return None };
                let is_flag = matches!(self.facts.base().variable(name), Some(Value::Bool(_)));
                (!is_flag && self.symbols.may_promote(name)).then_some((name, Ok(write)))
            });
            for (name, change) in plain.chain(assigns.iter().map(|(name, id)| (name, Err(*id)))) {
                let (count, kinds) = changes.entry(name).or_default();
                let is_read = self.facts.variable(name).is_some_and(|fact| read.contains(&fact));
                *count += usize::from(is_turn && is_read);
                kinds.insert(change);
            }
        }
        changes.retain(|_, (count, kinds)| *count * 2 > moves && kinds.len() > 1);
        changes.into_keys().cloned().collect()
    }

    /// Gives each test a child for each new outcome.
    fn branch_on_answers(&mut self) {
        for (node, device, question) in self.symbols.questions.clone().unwrap_or_default() {
            let NodeKind::Test(id, children) = &self.nodes[node].fork else { continue };
            let (id, symbols) = (*id, &self.symbols);
            let Some(sibling) = children.values().next() else { continue };
            let mut news = Vec::new();
            for (answer, values) in symbols.devices[device].answers(question) {
                let outcome = symbols.outcomes.get_index_of(answer);
                if outcome.is_none_or(|outcome| !children.contains_key(&(outcome as OutcomeId))) {
                    let mut witness = Witness::clone(&symbols.witnesses[sibling]);
                    witness.extend(
                        symbols.devices[device]
                            .variables
                            .iter()
                            .cloned()
                            .zip(values.iter().cloned()),
                    );
                    news.push((answer.clone(), witness));
                }
            }
            for (answer, witness) in news {
                let outcome = self.symbols.outcomes.insert_full(answer).0 as OutcomeId;
                self.branch_on_test(node, id, outcome, Arc::new(witness));
            }
        }
    }

    /// The variables of a device as an author would list them, and a handler that changes one.
    pub fn describe_device(&self, id: DeviceId) -> (String, String) {
        let names = &self.symbols.devices[id].variables;
        let changes = |(name, value): &(String, ExpressionId)| {
            names.contains(name)
                && !matches!(self.symbols.expression(*value), Expression::Constant(_))
        };
        let run = self.live_runs().map(|(_, run)| run).find(|run| run.assigns.iter().any(changes));
        let listed: Vec<_> = names.iter().take(4).map(|name| format!("`{name}`")).collect();
        let more = if names.len() > 4 { " and others" } else { "" };
        (listed.join(", ") + more, run.map_or("a handler".into(), |run| run.record.handler()))
    }

    /// For a device that cannot be made small. If it was taken as bits, its states are listed.
    pub fn list_or_refuse(&mut self, id: DeviceId) -> Result<(), LearnError> {
        if self.symbols.devices[id].layout.take().is_some() {
            return Ok(());
        }
        let (names, handler) = self.describe_device(id);
        let reason = format!(
            "{handler} changes {names}, whose settings the rest of the story tells apart in too many ways; have the puzzle set a flag when it is solved, and test that"
        );
        Err(self.refuse_device(id, reason))
    }

    /// Has a device's variables be plain from now on.
    fn refuse_device(&self, id: DeviceId, reason: String) -> LearnError {
        LearnError::Refused(self.symbols.devices[id].variables.clone(), reason)
    }

    fn counted_in_a_loop(&self, id: DeviceId) -> LearnError {
        let (names, handler) = self.describe_device(id);
        let reason = format!(
            "{handler} changes {names} in a loop, and the story depends on it; give it a bound, as `min(count + 1, 3)` does"
        );
        self.refuse_device(id, reason)
    }

    fn overflow(&self, id: DeviceId, overflow: &Overflow) -> LearnError {
        let (names, handler) = self.describe_device(id);
        let is_count = self.symbols.devices[id].fold.is_some();
        let reason = match overflow {
            Overflow::Text => format!(
                "{handler} makes {names} longer without end; keep only its end, as `typed[-4:]` does"
            ),
            Overflow::Number => format!(
                "{handler} makes {names} larger without end; keep only its last digits, as `code % 10000` does"
            ),
            Overflow::Count => format!(
                "{handler} counts {names} without end, and a script needs its very value; only compare it or take its remainder, or give it a bound, as `min(count + 1, 3)` does"
            ),
            Overflow::States if is_count => format!(
                "{handler} counts {names} through too many values that scripts tell apart; use smaller numbers"
            ),
            Overflow::States => format!(
                "{handler} gives {names} more settings than can be tried (at most {MOST_STATES}); make the puzzle smaller, or give it a bound"
            ),
        };
        self.refuse_device(id, reason)
    }
}
