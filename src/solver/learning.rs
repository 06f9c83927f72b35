//! Plays a node of a move's tree, and grows the tree from the trace.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::device::Assigns;
use super::facts::{FactId, OUTSET, PLACE, ValueId};
use super::model::{Branch, LearnError, MoveModel, NodeId, NodeKind, Observation, Run, Write};
use super::play::{Move, MoveRecord, Picks, Played, play};
use super::symbols::{OutcomeId, Witness};
use crate::content::Value;
use crate::content::problem::Problem;
use crate::story::expression::Expression;
use crate::story::host::Scripts;
use crate::story::registry::Source;
use crate::story::trace::{Abstraction, MOST_PICKS, TraceEntry};
use crate::story::{Ending, Fact, Project, Story};

/// A move as it was played.
struct Trial<'a> {
    project: &'a Project,
    place: Option<ValueId>,
    /// The facts that were given values.
    values: BTreeMap<FactId, ValueId>,
    picks: Picks,
    before: Story,
    after: Story,
}

impl Trial<'_> {
    /// At the outset every fact is known, so there is nothing to branch on.
    fn is_opening(&self) -> bool {
        self.place == Some(OUTSET)
    }
}

/// What a trace comes to.
#[derive(Default)]
struct Footprint {
    run: Run,
    /// For each branch that is a roll or a choice, all the ways that it can go.
    alternatives: Vec<Vec<Branch>>,
    read: BTreeMap<FactId, ValueId>,
    set: BTreeSet<FactId>,
    added: BTreeSet<FactId>,
    assigned: BTreeMap<String, Expression>,
    /// As `TraceEntry::Circle` has it.
    circle: Option<(usize, Vec<(String, Expression)>)>,
}

impl Footprint {
    fn branch(&mut self, turn: Branch, alternatives: Vec<Branch>) {
        self.run.branches.push(turn);
        self.alternatives.push(alternatives);
    }
}

impl MoveModel {
    /// Plays a node that has not been. What is not on the way to it has its value in `values`, else
    /// its first.
    pub fn play(
        &mut self,
        scripts: &mut Scripts,
        node: NodeId,
        mut values: BTreeMap<FactId, ValueId>,
    ) -> Result<(), LearnError> {
        if !matches!(self.nodes[node].fork, NodeKind::Unplayed) || !self.is_live(node) {
            return Ok(());
        }
        let (project, offer, way) =
            (scripts.project.clone(), self.nodes[node].offer, self.way_to(node));
        let mut picks = Picks::default();
        for turn in &way {
            match *turn {
                Branch::Read(fact, val) => _ = values.insert(fact, val),
                Branch::Roll(outcome) => picks.rolls.push(outcome),
                Branch::Choice(index) => picks.choices.push(index),
                Branch::Test(..) => {}
            }
        }
        let (place, wanted) = (self.offers[offer].place, self.offers[offer].wanted.clone());
        values.extend(place.map(|place| (PLACE, place)));

        let before = self.facts.story(&project, &values);
        let abstraction = self.abstraction(node, &before, &values);
        let witness = Arc::new(abstraction.values.clone());
        let pending =
            values.get(&PLACE).and_then(|&place| self.facts.place(place)?.pending.clone());
        let (mut after, cells) = (before.clone(), &mut self.facts.cells);
        let played = play(scripts, cells, &mut after, pending, &wanted, &picks, abstraction);
        if self.heed_symbols(&project, offer, &played)? {
            return Ok(());
        }

        let trial = Trial { project: &project, place, values, picks, before, after };
        let mut footprint = self.footprint(&trial, &played)?;
        check_branches(&footprint.run.branches, &way, &played)?;
        let mut leaf = node;
        for (turn, others) in
            footprint.run.branches.iter().zip(&footprint.alternatives).skip(way.len())
        {
            leaf = self.fork(leaf, *turn, others, &witness);
        }
        self.nodes[leaf].fork = NodeKind::Nothing;

        let Played { record: Some(record), entries } = played else { return Ok(()) };
        if let Some((picks_back, starts)) = footprint.circle.take() {
            self.close_circle(leaf, picks_back, starts, record);
            return Ok(());
        }
        (footprint.run.offer, footprint.run.leaf, footprint.run.record) = (offer, leaf, record);
        self.add_writes(&trial, &mut footprint, entries.contains(&TraceEntry::Read(Fact::Party)));
        self.add_run(&trial, footprint);
        Ok(())
    }

    fn abstraction(
        &self,
        node: NodeId,
        story: &Story,
        values: &BTreeMap<FactId, ValueId>,
    ) -> Abstraction {
        let (symbols, offer) = (&self.symbols, &self.offers[self.nodes[node].offer]);
        if !symbols.is_on || offer.place == Some(OUTSET) {
            return Abstraction { keeps_order: self.tracks_order, ..Abstraction::default() };
        }
        let mut upwards = [node].into_iter().chain(self.ancestors(node).map(|(above, _)| above));
        let witness = upwards.find_map(|node| symbols.witnesses.get(&node));
        let held = |(name, first): (&String, &Value)| {
            let value = match first {
                Value::Bool(_) => story.variable(name),
                _ => witness.and_then(|witness| witness.get(name)),
            };
            (name.clone(), value.unwrap_or(first).clone())
        };
        let tally = |(&fact, &val): (&FactId, &ValueId)| {
            let tally =
                Some(&self.facts.list[fact]).filter(|fact| matches!(fact, Fact::Tally(_)))?;
            Some((tally.clone(), self.facts.number(fact, val)?))
        };
        Abstraction {
            values: symbols.start.iter().map(held).collect::<Witness>(),
            tallies: values.iter().filter_map(tally).collect(),
            counts_items: symbols.counts_items,
            keeps_order: self.tracks_order,
            speaks_of_all_items: !symbols.refusals.speaking_of_all_items,
            skips_talk: true,
        }
    }

    fn footprint(&mut self, trial: &Trial, played: &Played) -> Result<Footprint, LearnError> {
        let mut found = Footprint::default();
        found.read.extend(trial.place.map(|place| (PLACE, place)));
        let (mut rolls, mut choices) = (trial.picks.rolls.iter(), trial.picks.choices.iter());
        for entry in self.with_order(played)? {
            match entry {
                TraceEntry::Read(fact) => {
                    let fact = self.facts.id(trial.project, &fact);
                    if !found.set.contains(&fact) {
                        self.note_read(trial, &mut found, fact);
                    }
                }
                // This is of the flag as the move began, whatever has been written since.
                TraceEntry::Test(Expression::Variable(flag), Value::Bool(_)) => {
                    let fact = self.facts.id(trial.project, &Fact::Variable(flag));
                    self.note_read(trial, &mut found, fact);
                }
                TraceEntry::Test(asked, answer) => {
                    let outcome = self.symbols.outcomes.insert_full(answer).0 as OutcomeId;
                    found.branch(Branch::Test(self.symbols.intern(asked), outcome), Vec::new());
                }
                TraceEntry::Set(fact) => _ = found.set.insert(self.facts.id(trial.project, &fact)),
                TraceEntry::Add(fact) => {
                    _ = found.added.insert(self.facts.id(trial.project, &fact))
                }
                TraceEntry::Assign(name, value) => _ = found.assigned.insert(name, value),
                TraceEntry::Circle(picks_back, starts) => {
                    found.circle = Some((picks_back, starts));
                    break;
                }
                TraceEntry::Roll(outcomes) => {
                    let Some(first) = outcomes.first() else {
                        let reason =
                            format!("{} rolls more than 10,000 outcomes", played.handler());
                        return Err(LearnError::Limit(reason));
                    };
                    let turn = Branch::Roll(*rolls.next().unwrap_or(first));
                    found.branch(turn, outcomes.into_iter().map(Branch::Roll).collect());
                }
                TraceEntry::Choice(count) => {
                    let turn = Branch::Choice(choices.next().copied().unwrap_or(0));
                    found.branch(turn, (0..count).map(Branch::Choice).collect());
                }
                TraceEntry::Subject => found.run.reads_subject = true,
                TraceEntry::Handler(function) => {
                    found.run.observations.push(Observation::Handler(function))
                }
                TraceEntry::Guess => found.run.is_guess = true,
                TraceEntry::Hint(steps) => found.run.hint = steps,
                TraceEntry::Remark(remark, file, line) => {
                    _ = self.remarks.insert((remark, file, line))
                }
                // `heed_symbols` has dealt with these.
                TraceEntry::Symbol(_)
                | TraceEntry::Unbounded(_)
                | TraceEntry::Refusal
                | TraceEntry::AllItems
                | TraceEntry::Exception => {}
            }
        }
        Ok(found)
    }

    fn note_read(&mut self, trial: &Trial, found: &mut Footprint, fact: FactId) {
        if found.read.contains_key(&fact) {
            return;
        }
        let given = trial.values.get(&fact).copied();
        let val = given.unwrap_or_else(|| self.facts.value_in(trial.project, &trial.before, fact));
        found.read.insert(fact, val);
        if !trial.is_opening() {
            found.branch(Branch::Read(fact, val), Vec::new());
        }
    }

    fn add_writes(&mut self, trial: &Trial, found: &mut Footprint, has_read_party: bool) {
        let Footprint { run, read, set, added, .. } = found;
        for &fact in read.keys().chain(&*set).chain(&*added).collect::<BTreeSet<_>>() {
            let is_left_out = match &self.facts.list[fact] {
                // Whether an actor counts as beside the player depends on who follows whom. A run
                // that has not asked that has moved nobody, and was played with any party at all.
                Fact::Whereabouts(_) => !has_read_party && !set.contains(&fact),
                Fact::Variable(name) => self.symbols.is_in_device(name),
                Fact::Tally(_) => true,
                _ => false,
            };
            if is_left_out {
                continue;
            }

            let (old, pending) = (read.get(&fact).copied(), run.record.pending.as_ref());
            let new = self.facts.value_after(trial.project, &trial.after, pending, fact);
            let was =
                old.unwrap_or_else(|| self.facts.value_in(trial.project, &trial.before, fact));
            let numbers = self.facts.number(fact, new).zip(self.facts.number(fact, was));
            let write = match numbers.and_then(|(new, was)| new.checked_sub(was)) {
                _ if old == Some(new) => continue,
                Some(0) if !set.contains(&fact) => continue,
                Some(by) if (old.is_some() || !set.contains(&fact)) && !trial.is_opening() => {
                    Write::Add(by)
                }
                _ => Write::Set(new),
            };
            if let (Write::Add(by), None) = (write, old) {
                self.blind_adds.entry(fact).or_default().insert(by);
            }
            if let Fact::Has(_, item) = &self.facts.list[fact]
                && self.facts.is_true(fact, new)
            {
                run.observations.push(Observation::Item(item.clone()));
            }
            run.writes.push((fact, write));
        }
    }

    fn add_run(&mut self, trial: &Trial, Footprint { mut run, mut assigned, .. }: Footprint) {
        if trial.is_opening() {
            for name in self.symbols.start.keys().filter(|name| self.symbols.is_in_device(name)) {
                let value = trial.after.variable(name).cloned().map(Expression::Constant);
                assigned.extend(value.map(|value| (name.clone(), value)));
            }
        }
        run.assigns = self.assigns(assigned);

        if let (Move::Choose(key), Some(_)) = (&self.offers[run.offer].wanted, &run.record.source) {
            run.observations.push(Observation::Option(key.clone()));
        }
        match trial.after.ending().cloned() {
            Some(Ending { name, is_lost: true }) => {
                run.observations.push(Observation::Loss(name));
                run.writes.clear();
                run.assigns.clear();
            }
            Some(Ending { name, .. }) => run.observations.push(Observation::Ending(name)),
            None => {}
        }
        let error = run.record.error.as_ref();
        run.observations.extend(error.map(|error| Observation::Error(error.to_string())));

        if !run.assigns.is_empty()
            || run.branches.iter().any(|turn| matches!(turn, Branch::Test(..)))
        {
            self.symbols.add_end(run.leaf, run.assigns.clone());
        }
        self.nodes[run.leaf].fork = NodeKind::Leaf(self.runs.len());
        self.offers[run.offer].leaves += 1;
        self.runs.push(run);
        self.curb_growth(self.runs.len() - 1);
    }

    /// Leaves out those that change nothing.
    fn assigns(&mut self, assigned: impl IntoIterator<Item = (String, Expression)>) -> Assigns {
        let changes =
            assigned.into_iter().filter(|(name, value)| value.as_addition() != Some((name, 0)));
        changes.map(|(name, value)| (name, self.symbols.intern(value))).collect()
    }

    fn close_circle(
        &mut self,
        leaf: NodeId,
        picks_back: usize,
        starts: Vec<(String, Expression)>,
        record: MoveRecord,
    ) {
        let picks = self.ancestors(leaf).filter(|(_, turn)| turn.is_pick());
        let Some((start, _)) = picks.into_iter().nth(picks_back) else { return };
        self.nodes[leaf].fork = NodeKind::Circle(start);
        let starts = self.assigns(starts);
        if !starts.is_empty() {
            self.symbols.loose.extend(starts.iter().map(|(name, _)| name.clone()));
            self.symbols.add_end(leaf, starts);
        }
        // The handler was stopped by an error, which is at the line that came round.
        if let Some(Problem { file, line: Some(line), .. }) = record.error {
            self.loops.insert(start, Source { file, line });
        }
    }

    /// Any change to an inventory depends on its order, once that is kept track of.
    fn with_order(&self, played: &Played) -> Result<Vec<TraceEntry>, LearnError> {
        let entries = played.entries.clone();
        if !self.tracks_order {
            let is_order = |entry: &TraceEntry| matches!(entry, TraceEntry::Read(Fact::Order(_)));
            return match entries.iter().any(is_order) {
                true => Err(LearnError::Order(played.handler())),
                false => Ok(entries),
            };
        }
        let order = |entry: &TraceEntry| match entry {
            TraceEntry::Set(Fact::Has(actor, _)) => {
                Some(TraceEntry::Read(Fact::Order(actor.clone())))
            }
            _ => None,
        };
        Ok(entries.into_iter().flat_map(|entry| order(&entry).into_iter().chain([entry])).collect())
    }
}

/// `way` has the branches that the move was played to take.
fn check_branches(branches: &[Branch], way: &[Branch], played: &Played) -> Result<(), LearnError> {
    let fault = if branches.iter().filter(|turn| turn.is_pick()).count() > MOST_PICKS {
        format!(
            "goes on past {MOST_PICKS} choices and rolls; give its loop a bound, or use a `Dialog`"
        )
    } else if !branches.starts_with(way) {
        "does different things in the same story; `footlight check` finds the usual causes".into()
    } else {
        return Ok(());
    };
    Err(LearnError::Limit(format!("{} {fault}", played.handler())))
}
