//! What each move does, as far as `learning` has found out.
//!
//! A handler depends on the facts that it reads and on nothing else. So each move is a tree: a
//! branch for each value of each fact read, for each outcome of a test on symbolic variables, and
//! for each outcome of a roll or a choice, with what it writes at the leaves. A leaf is played
//! once, and then serves every story that agrees on its branches.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::device::{Assigns, ExpressionId};
use super::facts::{FactId, Facts, OUTSET, PLACE, ValueId};
use super::play::{Move, MoveRecord};
pub use super::symbols::{NodeId, RunId};
use super::symbols::{OutcomeId, Symbols, Witness};
use crate::story::registry::{FunctionId, Source};
use crate::story::trace::Remark;
use crate::story::{Fact, Project, Story};

pub type OfferId = usize;

/// How many values of a variable are tried at first. A count that nothing bounds would go on for
/// ever.
const FIRST_CAP: usize = 16;

/// A move at one place or, with none, wherever the player is.
pub struct Offer {
    pub place: Option<ValueId>,
    pub wanted: Move,
    pub root: NodeId,
    /// How many leaves have been played.
    pub leaves: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Branch {
    Read(FactId, ValueId),
    Test(ExpressionId, OutcomeId),
    Roll(i64),
    Choice(usize),
}

impl Branch {
    pub fn is_pick(&self) -> bool {
        matches!(self, Self::Roll(_) | Self::Choice(_))
    }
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
    Test(ExpressionId, BTreeMap<OutcomeId, NodeId>),
    Pick(Vec<NodeId>),
}

pub struct TreeNode {
    pub fork: NodeKind,
    pub offer: OfferId,
    parent: Option<(NodeId, Branch)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Write {
    Set(ValueId),
    Add(i64),
}

/// Something that an author would want a player to be able to reach.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[derive(Default)]
pub struct Run {
    pub offer: OfferId,
    pub leaf: NodeId,
    pub record: MoveRecord,
    pub branches: Vec<Branch>,
    pub writes: Vec<(FactId, Write)>,
    /// The last expression that each symbolic variable is given.
    pub assigns: Assigns,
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
    /// This handler has looked at the order of an inventory, which is not kept track of yet.
    Order(String),
    /// These variables cannot be symbolic, for this reason.
    Refused(Vec<String>, String),
    /// A loop that seemed only to speak of an inventory does more.
    AllItems,
    Limit(String),
}

impl LearnError {
    pub fn reason(self) -> String {
        match self {
            Self::Order(handler) => format!("{handler} goes through an inventory in order"),
            Self::AllItems => "a loop over an inventory does more than speak".into(),
            Self::Refused(_, reason) | Self::Limit(reason) => reason,
        }
    }
}

/// The nodes that read one fact.
#[derive(Default)]
pub struct Readers {
    pub nodes: Vec<NodeId>,
    /// How many of the nodes have branches for how many of the fact's values.
    pub done: (usize, usize),
}

#[derive(Default)]
pub struct MoveModel {
    /// What scripts have done that no proof covers, each with its file and line.
    pub remarks: BTreeSet<(Remark, String, u32)>,
    pub facts: Facts,
    pub offers: Vec<Offer>,
    pub nodes: Vec<TreeNode>,
    pub runs: Vec<Run>,
    pub symbols: Symbols,
    /// The offer that opens the present starting story.
    pub opening: OfferId,
    pub tracks_order: bool,
    pub unplayed: VecDeque<NodeId>,
    /// Each roll or choice that a handler comes back to, and where it is written.
    pub loops: BTreeMap<NodeId, Source>,
    pub(super) readers: BTreeMap<FactId, Readers>,
    caps: BTreeMap<FactId, usize>,
    /// What is added to each fact by handlers that do not look at it.
    pub(super) blind_adds: BTreeMap<FactId, BTreeSet<i64>>,
    known: BTreeMap<(Option<ValueId>, Move), OfferId>,
}

impl MoveModel {
    pub fn start_from(&mut self, project: &Project, story: &Story) {
        self.facts.start_from(project, story);
        self.symbols.start_from(story);
        self.opening = self.offer(Some(OUTSET), Move::Open);
        self.forget_tree(self.opening);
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
        self.offers.push(Offer { place, wanted, root, leaves: 0 });
        offer
    }

    /// Has an offer be learnt again. Its old nodes and runs keep their numbers.
    pub fn forget_tree(&mut self, offer: OfferId) {
        let root = self.add_node(offer, None);
        (self.offers[offer].root, self.offers[offer].leaves) = (root, 0);
    }

    pub fn is_live(&self, node: NodeId) -> bool {
        node >= self.offers[self.nodes[node].offer].root
    }

    pub fn live_runs(&self) -> impl Iterator<Item = (RunId, &Run)> {
        self.runs.iter().enumerate().filter(|(_, run)| self.is_live(run.leaf))
    }

    /// Each node above one, with the branch taken there, from the nearest up.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = (NodeId, Branch)> {
        std::iter::successors(self.nodes[node].parent, |(parent, _)| self.nodes[*parent].parent)
    }

    pub fn way_to(&self, node: NodeId) -> Vec<Branch> {
        let mut way: Vec<_> = self.ancestors(node).map(|(_, turn)| turn).collect();
        way.reverse();
        way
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

    /// Whether something reads a fact, and it may have a value that nothing has been tried with.
    pub fn is_capped(&self, fact: FactId) -> bool {
        self.readers.contains_key(&fact) && self.facts.values[fact].len() > self.cap(fact)
    }

    /// Whether an offer can be taken at a place.
    pub fn is_at(&self, offer: OfferId, place: ValueId) -> bool {
        let Offer { place: own, wanted, .. } = &self.offers[offer];
        let is_free = || {
            self.facts.place(place).is_some_and(|place| {
                (place.menu_key().is_none() && place.screens.is_empty() && place.pending.is_none())
                    || (matches!(wanted, Move::Fire(_)) && place.conversation.is_none())
            })
        };
        own.map_or_else(is_free, |own| own == place)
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

    /// `witness` has values that lead to the new child.
    pub fn branch_on_test(
        &mut self,
        node: NodeId,
        asked: ExpressionId,
        outcome: OutcomeId,
        witness: Arc<Witness>,
    ) -> NodeId {
        let child =
            self.add_node(self.nodes[node].offer, Some((node, Branch::Test(asked, outcome))));
        if let NodeKind::Test(_, children) = &mut self.nodes[node].fork {
            children.insert(outcome, child);
        }
        self.symbols.witnesses.insert(child, witness);
        child
    }

    /// Gives every node a branch for every value that its fact is known to take.
    pub fn spread(&mut self) {
        for (fact, Readers { nodes, done }) in std::mem::take(&mut self.readers) {
            let mut val = 0;
            while val < self.tried(fact) {
                for &by in self.blind_adds.get(&fact).into_iter().flatten() {
                    self.facts.sum(fact, val as ValueId, by);
                }
                val += 1;
            }
            for (number, &node) in
                nodes.iter().enumerate().skip(if done.1 == val { done.0 } else { 0 })
            {
                for val in if number < done.0 { done.1 } else { 0 }..val {
                    self.branch(node, val as ValueId);
                }
            }
            self.readers.insert(fact, Readers { done: (nodes.len(), val), nodes });
        }
    }

    /// Makes a node a fork, and gives the child that the turn leads to.
    pub(super) fn fork(
        &mut self,
        node: NodeId,
        turn: Branch,
        alternatives: &[Branch],
        witness: &Arc<Witness>,
    ) -> NodeId {
        if let Branch::Read(fact, val) = turn {
            self.nodes[node].fork = NodeKind::Read(fact, BTreeMap::new());
            self.readers.entry(fact).or_default().nodes.push(node);
            return self.branch(node, val);
        } else if let Branch::Test(asked, outcome) = turn {
            self.nodes[node].fork = NodeKind::Test(asked, BTreeMap::new());
            self.symbols.add_test(node);
            return self.branch_on_test(node, asked, outcome, witness.clone());
        }
        let offer = self.nodes[node].offer;
        let children: Vec<_> =
            alternatives.iter().map(|&other| self.add_node(offer, Some((node, other)))).collect();
        let taken = children[alternatives.iter().position(|other| *other == turn).unwrap_or(0)];
        self.nodes[node].fork = NodeKind::Pick(children);
        taken
    }

    /// The facts that a run depends on. A tally stands for its flags, and a test for its variables.
    pub fn facts_read(&self, run: &Run) -> BTreeSet<FactId> {
        let mut read = BTreeSet::new();
        for branch in &run.branches {
            match *branch {
                Branch::Read(fact, _) => match self.facts.members(fact) {
                    Some(members) => read.extend(members.map(|(member, _)| member)),
                    None => _ = read.insert(fact),
                },
                Branch::Test(asked, _) => read.extend(self.facts_in(asked)),
                Branch::Roll(_) | Branch::Choice(_) => {}
            }
        }
        read
    }

    pub fn facts_written<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = FactId> {
        let assigned = run.assigns.iter().filter_map(|(name, _)| self.facts.variable(name));
        run.writes.iter().map(|(fact, _)| *fact).chain(assigned)
    }

    pub fn facts_in(&self, expression: ExpressionId) -> impl Iterator<Item = FactId> {
        let names = self.symbols.expression(expression).variables();
        names.into_iter().filter_map(|name| self.facts.variable(name))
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
