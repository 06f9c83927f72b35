//! Learns what each move does, by playing it.
//!
//! A handler depends on the facts that it reads and on nothing else. So each move is a tree: a
//! branch for each value of each fact read, and for each outcome of a roll or a choice, with what
//! it writes at the leaves. A leaf is played once, and then serves every story that agrees on its
//! branches.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::facts::{FactId, FactValue, Facts, OUTSET, PLACE, ValueId};
use super::play::{Move, MoveRecord, Picks, play};
use crate::content::Value;
use crate::content::problem::Problem;
use crate::story::host::Scripts;
use crate::story::registry::{FunctionId, Source};
use crate::story::trace::{MOST_PICKS, TraceEntry};
use crate::story::{Ending, Fact, Project, Story};

pub type NodeId = usize;
pub type RunId = usize;
pub type OfferId = usize;

/// How many values of a variable are tried at first. A count that nothing bounds would go on for
/// ever.
const FIRST_CAP: usize = 16;

/// A move at one place or, with none, wherever the player is.
pub struct Offer {
    pub place: Option<ValueId>,
    pub wanted: Move,
    pub root: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Branch {
    Read(FactId, ValueId),
    Roll(i64),
    Choice(usize),
}

#[derive(Default)]
pub enum NodeKind {
    #[default]
    Unplayed,
    /// The move is not on offer.
    Nothing,
    /// The handler is back at the roll or choice of this node above, with nothing changed.
    Circle(
        #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read it"))]
        NodeId,
    ),
    Leaf(RunId),
    Read(FactId, BTreeMap<ValueId, NodeId>),
    Pick(Vec<NodeId>),
}

pub struct TreeNode {
    pub fork: NodeKind,
    offer: OfferId,
    parent: Option<(NodeId, Branch)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Write {
    Set(ValueId),
    Add(i64),
}

/// Something that an author would want a player to be able to reach.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observation {
    Handler(FunctionId),
    Option(String),
    Item(String),
    Ending(String),
    /// An ending that is no win. Its run changes nothing, since the player can only load and try
    /// something else.
    Loss(String),
    /// An exception, by its file, line and message.
    Error(String),
}

pub struct Run {
    pub offer: OfferId,
    pub record: MoveRecord,
    pub branches: Vec<Branch>,
    pub writes: Vec<(FactId, Write)>,
    pub observations: Vec<Observation>,
    pub is_guess: bool,
    pub hint: Vec<String>,
    /// Whether it looked at what it was used on.
    pub reads_subject: bool,
}

impl Run {
    pub fn ending(&self) -> Option<&String> {
        self.observations.iter().find_map(|observation| {
            if let Observation::Ending(name) = observation { Some(name) } else { None }
        })
    }
}

/// Why the trees cannot be completed.
pub enum LearnError {
    /// A script has looked at the order of an inventory, which is not kept track of yet.
    Order,
    Limit(String),
}

#[derive(Default)]
pub struct MoveModel {
    pub facts: Facts,
    pub offers: Vec<Offer>,
    pub nodes: Vec<TreeNode>,
    pub runs: Vec<Run>,
    /// The offer that opens the present starting story.
    pub opening: OfferId,
    pub tracks_order: bool,
    pub unplayed: VecDeque<NodeId>,
    /// Each roll or choice that a handler comes back to, and where it is written.
    pub loops: BTreeMap<NodeId, Source>,
    /// For each fact that is read: the nodes that read it, and how many of its values they all have
    /// branches for.
    readers: BTreeMap<FactId, (Vec<NodeId>, usize)>,
    caps: BTreeMap<FactId, usize>,
    /// What is added to each fact by handlers that do not look at it.
    blind_adds: BTreeMap<FactId, BTreeSet<i64>>,
    known: BTreeMap<(Option<ValueId>, Move), OfferId>,
}

impl MoveModel {
    pub fn start_from(&mut self, project: &Project, story: &Story) {
        self.facts.start_from(project, story);
        self.known.remove(&(Some(OUTSET), Move::Open));
        self.opening = self.offer(Some(OUTSET), Move::Open);
        for (fact, val) in self.facts.initial.iter().enumerate() {
            self.caps.insert(fact, self.cap(fact).max(usize::from(*val) + 1));
        }
    }

    pub fn offer(&mut self, place: Option<ValueId>, wanted: Move) -> OfferId {
        if let Some(&known) = self.known.get(&(place, wanted.clone())) {
            return known;
        }
        let (offer, root) = (self.offers.len(), self.add_node(self.offers.len(), None));
        self.known.insert((place, wanted.clone()), offer);
        self.offers.push(Offer { place, wanted, root });
        offer
    }

    fn add_node(&mut self, offer: OfferId, parent: Option<(NodeId, Branch)>) -> NodeId {
        self.nodes.push(TreeNode { fork: NodeKind::Unplayed, offer, parent });
        self.unplayed.push_back(self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    pub fn cap(&self, fact: FactId) -> usize {
        let usual = if matches!(self.facts.list[fact], Fact::Variable(_)) {
            FIRST_CAP
        } else {
            usize::from(ValueId::MAX - 1)
        };
        self.caps.get(&fact).copied().unwrap_or(usual)
    }

    pub fn raise_cap(&mut self, fact: FactId) {
        self.caps.insert(fact, self.cap(fact) * 4);
    }

    /// How many of a fact's values the trees have branches for.
    pub fn tried(&self, fact: FactId) -> usize {
        self.facts.values[fact].len().min(self.cap(fact))
    }

    /// What a write makes of a value. None if that has not been tried.
    pub fn written(&self, fact: FactId, val: ValueId, write: Write) -> Option<ValueId> {
        let val = match write {
            Write::Set(val) => Some(val),
            Write::Add(by) => self.facts.known_sum(fact, val, by),
        };
        val.filter(|&val| usize::from(val) < self.tried(fact))
    }

    /// Whether something reads a fact, and it may have a value that nothing has been tried with.
    pub fn is_capped(&self, fact: FactId) -> bool {
        self.readers.contains_key(&fact) && self.facts.values[fact].len() > self.cap(fact)
    }

    /// Whether an offer can be taken at a place.
    pub fn is_at(&self, offer: OfferId, place: ValueId) -> bool {
        let Offer { place: own, wanted, .. } = &self.offers[offer];
        let is_free = || {
            self.facts.place(place).is_some_and(|place| {
                (place.menus.is_empty() && place.pending.is_none())
                    || matches!(wanted, Move::Fire(_))
            })
        };
        own.map_or_else(is_free, |own| own == place && (own != OUTSET || offer == self.opening))
    }

    pub fn branch(&mut self, node: NodeId, val: ValueId) -> NodeId {
        let NodeKind::Read(fact, children) = &self.nodes[node].fork else { return node };
        if let Some(&child) = children.get(&val) {
            return child;
        }
        let (fact, offer) = (*fact, self.nodes[node].offer);
        let child = self.add_node(offer, Some((node, Branch::Read(fact, val))));
        if fact == PLACE && !self.is_at(offer, val) {
            self.nodes[child].fork = NodeKind::Nothing;
        }
        if let NodeKind::Read(_, children) = &mut self.nodes[node].fork {
            children.insert(val, child);
        }
        child
    }

    /// Gives every node a branch for every value that its fact is known to take.
    pub fn spread(&mut self) {
        for (fact, (nodes, done)) in std::mem::take(&mut self.readers) {
            let mut val = 0;
            while val < self.tried(fact) {
                for &by in self.blind_adds.get(&fact).into_iter().flatten() {
                    self.facts.sum(fact, val as ValueId, by);
                }
                val += 1;
            }
            for &node in &nodes {
                let has_all = matches!(&self.nodes[node].fork, NodeKind::Read(_, children) if children.len() >= val && done == val);
                (0..if has_all { 0 } else { val })
                    .for_each(|val| _ = self.branch(node, val as ValueId));
            }
            self.readers.insert(fact, (nodes, val));
        }
    }

    /// Plays a node that has not been. What is not on the way to it has its value in `values`, else
    /// its first.
    pub fn play(
        &mut self,
        scripts: &mut Scripts,
        node: NodeId,
        mut values: BTreeMap<FactId, ValueId>,
    ) -> Result<(), LearnError> {
        let (project, offer) = (scripts.project.clone(), self.nodes[node].offer);
        if !matches!(self.nodes[node].fork, NodeKind::Unplayed) {
            return Ok(());
        }
        let mut way: Vec<_> = std::iter::successors(self.nodes[node].parent, |(parent, _)| {
            self.nodes[*parent].parent
        })
        .map(|(_, turn)| turn)
        .collect();
        way.reverse();
        let mut picks = Picks::default();
        for turn in &way {
            match *turn {
                Branch::Read(fact, val) => drop(values.insert(fact, val)),
                Branch::Roll(outcome) => picks.rolls.push(outcome),
                Branch::Choice(index) => picks.choices.push(index),
            }
        }
        let (place, wanted) = (self.offers[offer].place, self.offers[offer].wanted.clone());
        values.extend(place.map(|place| (PLACE, place)));
        let before = self.facts.story(&project, &values);
        let mut story = before.clone();
        let pending =
            values.get(&PLACE).and_then(|&place| self.facts.place(place)?.pending.clone());
        let played = play(scripts, &mut self.facts.cells, &mut story, pending, &wanted, &picks);
        let whose = || {
            played
                .record
                .as_ref()
                .and_then(|record| record.source.as_ref())
                .map_or("a handler".into(), |source| {
                    format!("the handler at {}:{}", source.file, source.line)
                })
        };

        let mut run = Run {
            offer,
            record: MoveRecord::default(),
            branches: Vec::new(),
            writes: Vec::new(),
            observations: Vec::new(),
            is_guess: false,
            hint: Vec::new(),
            reads_subject: false,
        };
        let (mut read, mut set, mut added) = (
            BTreeMap::from_iter(place.map(|place| (PLACE, place))),
            BTreeSet::new(),
            BTreeSet::new(),
        );
        let (mut rolls, mut choices, mut alternatives) =
            (picks.rolls.into_iter(), picks.choices.into_iter(), Vec::new());

        let mut circle = None;
        for touch in self.with_order(played.entries.clone())? {
            match touch {
                TraceEntry::Read(fact) => {
                    let fact = self.facts.id(&project, &fact);
                    if !set.contains(&fact) && !read.contains_key(&fact) {
                        let val = values
                            .get(&fact)
                            .copied()
                            .unwrap_or_else(|| self.facts.value_in(&project, &before, fact));
                        // At the outset every fact is known, so there is nothing to branch on.
                        read.insert(fact, val);
                        if place != Some(OUTSET) {
                            run.branches.push(Branch::Read(fact, val));
                        }
                        alternatives.resize(run.branches.len(), Vec::new());
                    }
                }
                TraceEntry::Set(fact) => drop(set.insert(self.facts.id(&project, &fact))),
                TraceEntry::Add(fact) => drop(added.insert(self.facts.id(&project, &fact))),
                TraceEntry::Circle(picks_back) => {
                    circle = Some(picks_back);
                    break;
                }
                TraceEntry::Roll(outcomes) if outcomes.is_empty() => {
                    return Err(LearnError::Limit(format!(
                        "{} rolls more than 10,000 outcomes",
                        whose()
                    )));
                }
                TraceEntry::Roll(outcomes) => {
                    run.branches.push(Branch::Roll(rolls.next().unwrap_or(outcomes[0])));
                    alternatives.push(outcomes.into_iter().map(Branch::Roll).collect());
                }
                TraceEntry::Choice(count) => {
                    run.branches.push(Branch::Choice(choices.next().unwrap_or(0)));
                    alternatives.push((0..count).map(Branch::Choice).collect());
                }
                TraceEntry::Subject => run.reads_subject = true,
                TraceEntry::Handler(function) => {
                    run.observations.push(Observation::Handler(function))
                }
                TraceEntry::Guess => run.is_guess = true,
                TraceEntry::Hint(steps) => run.hint = steps,
            }
        }
        if run.branches.iter().filter(|turn| !matches!(turn, Branch::Read(..))).count() > MOST_PICKS
        {
            return Err(LearnError::Limit(format!(
                "{} goes on past {MOST_PICKS} choices and rolls; give its loop a bound, or use a `Dialog`",
                whose()
            )));
        } else if !run.branches.starts_with(&way) {
            return Err(LearnError::Limit(format!(
                "{} does different things in the same story; `footlight check` finds the usual causes",
                whose()
            )));
        }

        let leaf = (way.len()..run.branches.len())
            .fold(node, |node, index| self.fork(node, run.branches[index], &alternatives[index]));
        self.nodes[leaf].fork = NodeKind::Nothing;
        let Some(record) = played.record else { return Ok(()) };
        if let Some(picks_back) = circle {
            self.close_circle(leaf, picks_back, record);
            return Ok(());
        }
        let has_read_party = played.entries.contains(&TraceEntry::Read(Fact::Party));
        for &fact in read.keys().chain(&set).chain(&added).collect::<BTreeSet<_>>() {
            // Whether an actor counts as beside the player depends on who follows whom. A run that
            // has not asked that has moved nobody, and was played with any party at all.
            if matches!(self.facts.list[fact], Fact::Whereabouts(_))
                && !has_read_party
                && !set.contains(&fact)
            {
                continue;
            }
            let (old, new) = (
                read.get(&fact).copied(),
                self.facts.value_after(&project, &story, record.pending.as_ref(), fact),
            );
            let was = old.unwrap_or_else(|| self.facts.value_in(&project, &before, fact));
            let gain = self
                .facts
                .number(fact, new)
                .zip(self.facts.number(fact, was))
                .and_then(|(new, was)| new.checked_sub(was));
            let write = match gain {
                _ if old == Some(new) => continue,
                Some(0) if !set.contains(&fact) => continue,
                Some(by) if (old.is_some() || !set.contains(&fact)) && place != Some(OUTSET) => {
                    Write::Add(by)
                }
                _ => Write::Set(new),
            };
            if let (Write::Add(by), None) = (write, old) {
                self.blind_adds.entry(fact).or_default().insert(by);
            }
            if let (Fact::Has(_, item), FactValue::Plain(Value::Bool(true))) =
                (&self.facts.list[fact], &self.facts.values[fact][usize::from(new)])
            {
                run.observations.push(Observation::Item(item.clone()));
            }
            run.writes.push((fact, write));
        }
        if let (Move::Choose(key), Some(_)) = (wanted, &record.source) {
            run.observations.push(Observation::Option(key));
        }
        let ending = story.ending().cloned().map(|Ending { name, is_lost }| {
            if is_lost { Observation::Loss(name) } else { Observation::Ending(name) }
        });
        run.writes.retain(|_| !matches!(ending, Some(Observation::Loss(_))));
        run.observations.extend(
            ending
                .into_iter()
                .chain(record.error.as_ref().map(|error| Observation::Error(error.to_string()))),
        );
        self.nodes[leaf].fork = NodeKind::Leaf(self.runs.len());
        self.runs.push(Run { record, ..run });
        Ok(())
    }

    fn close_circle(&mut self, leaf: NodeId, picks_back: usize, record: MoveRecord) {
        let above = std::iter::successors(self.nodes[leaf].parent, |(parent, _)| {
            self.nodes[*parent].parent
        });
        let mut picks = above.filter(|(_, turn)| !matches!(turn, Branch::Read(..)));
        let Some((start, _)) = picks.nth(picks_back) else { return };
        self.nodes[leaf].fork = NodeKind::Circle(start);
        // The handler was stopped by an error, which is at the line that came round.
        if let Some(Problem { file, line: Some(line), .. }) = record.error {
            self.loops.insert(start, Source { file, line });
        }
    }

    /// Any change to an inventory depends on its order, once that is kept track of.
    fn with_order(&self, entries: Vec<TraceEntry>) -> Result<Vec<TraceEntry>, LearnError> {
        if !self.tracks_order {
            return if entries.iter().any(|touch| matches!(touch, TraceEntry::Read(Fact::Order(_))))
            {
                Err(LearnError::Order)
            } else {
                Ok(entries)
            };
        }
        let order = |touch: &TraceEntry| {
            if let TraceEntry::Set(Fact::Has(actor, _)) = touch {
                Some(TraceEntry::Read(Fact::Order(actor.clone())))
            } else {
                None
            }
        };
        Ok(entries.into_iter().flat_map(|touch| order(&touch).into_iter().chain([touch])).collect())
    }

    /// Makes a node a fork, and gives the child that the turn leads to.
    fn fork(&mut self, node: NodeId, turn: Branch, alternatives: &[Branch]) -> NodeId {
        if let Branch::Read(fact, val) = turn {
            self.nodes[node].fork = NodeKind::Read(fact, BTreeMap::new());
            self.readers.entry(fact).or_default().0.push(node);
            return self.branch(node, val);
        }
        let offer = self.nodes[node].offer;
        let children: Vec<_> =
            alternatives.iter().map(|&other| self.add_node(offer, Some((node, other)))).collect();
        let taken = children[alternatives.iter().position(|other| *other == turn).unwrap_or(0)];
        self.nodes[node].fork = NodeKind::Pick(children);
        taken
    }

    /// The leaves of an offer in a story, as far as they have been played.
    pub fn leaves(&self, offer: OfferId, value: &dyn Fn(FactId) -> ValueId) -> Vec<RunId> {
        let (mut waiting, mut runs) = (vec![self.offers[offer].root], Vec::new());
        while let Some(node) = waiting.pop() {
            match &self.nodes[node].fork {
                NodeKind::Leaf(run) => runs.push(*run),
                NodeKind::Read(fact, children) => waiting.extend(children.get(&value(*fact))),
                NodeKind::Pick(children) => waiting.extend(children.iter().rev()),
                NodeKind::Unplayed | NodeKind::Nothing | NodeKind::Circle(_) => {}
            }
        }
        runs
    }

    pub fn apply(&mut self, run: RunId, values: &mut BTreeMap<FactId, ValueId>) {
        for &(fact, write) in &self.runs[run].writes {
            let val = match write {
                Write::Set(val) => val,
                Write::Add(by) => self.facts.sum(
                    fact,
                    values.get(&fact).copied().unwrap_or(self.facts.initial[fact]),
                    by,
                ),
            };
            values.insert(fact, val);
            values.retain(|other, val| *other != fact || *val != self.facts.initial[fact]);
        }
    }
}
