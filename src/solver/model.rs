//! Learns what each move does, by playing it.
//!
//! A handler depends on the facts that it reads and on nothing else. So each move is a tree: a branch for each
//! value of each fact read, and for each outcome of a roll or a choice, with what it writes at the leaves. A leaf
//! is played once, and then serves every story that agrees on its branches.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::facts::{FactId, Facts, Held, OUTSET, PLACE, Val};
use super::play::{Deed, Move, play};
use crate::content::Value;
use crate::story::host::Scripts;
use crate::story::registry::FunctionId;
use crate::story::trace::{Fact, MOST_PICKS, Touch};
use crate::story::{Book, Story};

pub type NodeId = usize;
pub type RunId = usize;
pub type OfferId = usize;

/// How many values of a variable are tried at first. A count that nothing bounds would go on for ever.
const FIRST_CAP: usize = 16;

/// A move at one place or, with none, wherever the player is.
pub struct Offer {
    pub place: Option<Val>,
    pub wanted: Move,
    pub root: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Read(FactId, Val),
    Roll(i64),
    Choice(usize),
}

#[derive(Default)]
pub enum Fork {
    #[default]
    Unplayed,
    /// The move is not on offer, or only goes round in a circle.
    Nothing,
    Leaf(RunId),
    Read(FactId, BTreeMap<Val, NodeId>),
    Pick(Vec<NodeId>),
}

pub struct Node {
    pub fork: Fork,
    offer: OfferId,
    parent: Option<(NodeId, Turn)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Write {
    Set(Val),
    Add(i64),
}

/// Something that an author would want a player to be able to reach.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Handler(FunctionId),
    Option(String),
    Item(String),
    Ending(String),
    /// An ending that is no win. Its run changes nothing, since the player can only load and try something else.
    Loss(String),
    /// An exception, by its file, line and message.
    Error(String),
}

pub struct Run {
    pub offer: OfferId,
    pub deed: Deed,
    pub turns: Vec<Turn>,
    pub writes: Vec<(FactId, Write)>,
    pub sights: Vec<Sight>,
    pub is_guess: bool,
    pub hint: Vec<String>,
    /// Whether it looked at what it was used on.
    pub reads_subject: bool,
}

impl Run {
    pub fn ending(&self) -> Option<&String> {
        self.sights
            .iter()
            .find_map(|sight| if let Sight::Ending(name) = sight { Some(name) } else { None })
    }
}

/// Why the trees cannot be completed.
pub enum Snag {
    /// A script has looked at the order of an inventory, which is not kept track of yet.
    Order,
    Limit(String),
}

#[derive(Default)]
pub struct Model {
    pub facts: Facts,
    pub offers: Vec<Offer>,
    pub nodes: Vec<Node>,
    pub runs: Vec<Run>,
    /// The offer that opens the present starting story.
    pub opening: OfferId,
    pub tracks_order: bool,
    pub unplayed: VecDeque<NodeId>,
    /// For each fact that is read: the nodes that read it, and how many of its values they all have branches for.
    readers: BTreeMap<FactId, (Vec<NodeId>, usize)>,
    caps: BTreeMap<FactId, usize>,
    /// What is added to each fact by handlers that do not look at it.
    blind_adds: BTreeMap<FactId, BTreeSet<i64>>,
    known: BTreeMap<(Option<Val>, Move), OfferId>,
}

impl Model {
    pub fn start_from(&mut self, book: &Book, story: &Story) {
        self.facts.start_from(book, story);
        self.known.remove(&(Some(OUTSET), Move::Open));
        self.opening = self.offer(Some(OUTSET), Move::Open);
        for (fact, val) in self.facts.initial.iter().enumerate() {
            self.caps.insert(fact, self.cap(fact).max(usize::from(*val) + 1));
        }
    }

    pub fn offer(&mut self, place: Option<Val>, wanted: Move) -> OfferId {
        if let Some(&known) = self.known.get(&(place, wanted.clone())) {
            return known;
        }
        let (offer, root) = (self.offers.len(), self.add_node(self.offers.len(), None));
        self.known.insert((place, wanted.clone()), offer);
        self.offers.push(Offer { place, wanted, root });
        offer
    }

    fn add_node(&mut self, offer: OfferId, parent: Option<(NodeId, Turn)>) -> NodeId {
        self.nodes.push(Node { fork: Fork::Unplayed, offer, parent });
        self.unplayed.push_back(self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    pub fn cap(&self, fact: FactId) -> usize {
        let usual = if matches!(self.facts.list[fact], Fact::Variable(_)) {
            FIRST_CAP
        } else {
            usize::from(Val::MAX - 1)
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
    pub fn written(&self, fact: FactId, val: Val, write: Write) -> Option<Val> {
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
    pub fn is_at(&self, offer: OfferId, place: Val) -> bool {
        let Offer { place: own, wanted, .. } = &self.offers[offer];
        let is_free = || {
            self.facts
                .place(place)
                .is_some_and(|place| place.menus.is_empty() || matches!(wanted, Move::Fire(_)))
        };
        own.map_or_else(is_free, |own| own == place && (own != OUTSET || offer == self.opening))
    }

    pub fn branch(&mut self, node: NodeId, val: Val) -> NodeId {
        let Fork::Read(fact, children) = &self.nodes[node].fork else { return node };
        if let Some(&child) = children.get(&val) {
            return child;
        }
        let (fact, offer) = (*fact, self.nodes[node].offer);
        let child = self.add_node(offer, Some((node, Turn::Read(fact, val))));
        if fact == PLACE && !self.is_at(offer, val) {
            self.nodes[child].fork = Fork::Nothing;
        }
        if let Fork::Read(_, children) = &mut self.nodes[node].fork {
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
                    self.facts.sum(fact, val as Val, by);
                }
                val += 1;
            }
            for &node in &nodes {
                let has_all = matches!(&self.nodes[node].fork, Fork::Read(_, children) if children.len() >= val && done == val);
                (0..if has_all { 0 } else { val })
                    .for_each(|val| _ = self.branch(node, val as Val));
            }
            self.readers.insert(fact, (nodes, val));
        }
    }

    /// Plays a node that has not been. What is not on the way to it has its value in `values`, else its first.
    pub fn play(
        &mut self,
        scripts: &mut Scripts,
        node: NodeId,
        mut values: BTreeMap<FactId, Val>,
    ) -> Result<(), Snag> {
        let (book, offer) = (scripts.book.clone(), self.nodes[node].offer);
        if !matches!(self.nodes[node].fork, Fork::Unplayed) {
            return Ok(());
        }
        let mut way: Vec<_> = std::iter::successors(self.nodes[node].parent, |(parent, _)| {
            self.nodes[*parent].parent
        })
        .map(|(_, turn)| turn)
        .collect();
        way.reverse();
        let (mut rolls, mut choices) = (Vec::new(), Vec::new());
        for turn in &way {
            match *turn {
                Turn::Read(fact, val) => drop(values.insert(fact, val)),
                Turn::Roll(outcome) => rolls.push(outcome),
                Turn::Choice(index) => choices.push(index),
            }
        }
        let (place, wanted) = (self.offers[offer].place, self.offers[offer].wanted.clone());
        values.extend(place.map(|place| (PLACE, place)));
        let before = self.facts.story(&book, &values);
        let mut story = before.clone();
        let played = play(scripts, &mut self.facts.cells, &mut story, &wanted, &rolls, &choices);
        let whose = || {
            played
                .deed
                .as_ref()
                .and_then(|deed| deed.source.as_ref())
                .map_or("a handler".into(), |source| {
                    format!("the handler at {}:{}", source.file, source.line)
                })
        };

        let mut run = Run {
            offer,
            deed: Deed::default(),
            turns: Vec::new(),
            writes: Vec::new(),
            sights: Vec::new(),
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
            (rolls.into_iter(), choices.into_iter(), Vec::new());
        let mut ending: fn(String) -> Sight = Sight::Ending;
        for touch in self.with_order(played.touches.clone())? {
            match touch {
                Touch::Read(fact) => {
                    let fact = self.facts.id(&book, &fact);
                    if !set.contains(&fact) && !read.contains_key(&fact) {
                        let val = values
                            .get(&fact)
                            .copied()
                            .unwrap_or_else(|| self.facts.value_in(&book, &before, fact));
                        // At the outset every fact is known, so there is nothing to branch on.
                        read.insert(fact, val);
                        run.turns.extend((place != Some(OUTSET)).then_some(Turn::Read(fact, val)));
                        alternatives.resize(run.turns.len(), Vec::new());
                    }
                }
                Touch::Set(fact) => drop(set.insert(self.facts.id(&book, &fact))),
                Touch::Add(fact) => drop(added.insert(self.facts.id(&book, &fact))),
                Touch::Circle => break,
                Touch::Roll(outcomes) if outcomes.is_empty() => {
                    return Err(Snag::Limit(format!(
                        "{} rolls more than 10,000 outcomes",
                        whose()
                    )));
                }
                Touch::Roll(outcomes) => {
                    run.turns.push(Turn::Roll(rolls.next().unwrap_or(outcomes[0])));
                    alternatives.push(outcomes.into_iter().map(Turn::Roll).collect());
                }
                Touch::Choice(count) => {
                    run.turns.push(Turn::Choice(choices.next().unwrap_or(0)));
                    alternatives.push((0..count).map(Turn::Choice).collect());
                }
                Touch::Subject => run.reads_subject = true,
                Touch::Handler(function) => run.sights.push(Sight::Handler(function)),
                Touch::Guess => run.is_guess = true,
                Touch::Hint(steps) => run.hint = steps,
                Touch::End { is_lost } => {
                    ending = if is_lost { Sight::Loss } else { Sight::Ending }
                }
            }
        }
        if run.turns.iter().filter(|turn| !matches!(turn, Turn::Read(..))).count() > MOST_PICKS {
            return Err(Snag::Limit(format!(
                "{} goes on past {MOST_PICKS} choices and rolls; give its loop a bound, or use a `Dialog`",
                whose()
            )));
        } else if !run.turns.starts_with(&way) {
            return Err(Snag::Limit(format!(
                "{} does different things in the same story; `footlight check` finds the usual causes",
                whose()
            )));
        }

        let leaf = (way.len()..run.turns.len())
            .fold(node, |node, index| self.fork(node, run.turns[index], &alternatives[index]));
        self.nodes[leaf].fork = Fork::Nothing;
        let Some(deed) = played.deed.filter(|_| !played.touches.contains(&Touch::Circle)) else {
            return Ok(());
        };
        for &fact in read.keys().chain(&set).chain(&added).collect::<BTreeSet<_>>() {
            let (old, new) = (read.get(&fact).copied(), self.facts.value_in(&book, &story, fact));
            let was = old.unwrap_or_else(|| self.facts.value_in(&book, &before, fact));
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
            if let (Fact::Has(_, item), Held::Plain(Value::Bool(true))) =
                (&self.facts.list[fact], &self.facts.values[fact][usize::from(new)])
            {
                run.sights.push(Sight::Item(item.clone()));
            }
            run.writes.push((fact, write));
        }
        if let (Move::Choose(key), Some(_)) = (wanted, &deed.source) {
            run.sights.push(Sight::Option(key));
        }
        let ending = story.ending.map(ending);
        run.writes.retain(|_| !matches!(ending, Some(Sight::Loss(_))));
        run.sights.extend(
            ending
                .into_iter()
                .chain(deed.error.as_ref().map(|error| Sight::Error(error.to_string()))),
        );
        self.nodes[leaf].fork = Fork::Leaf(self.runs.len());
        self.runs.push(Run { deed, ..run });
        Ok(())
    }

    /// Any change to an inventory depends on its order, once that is kept track of.
    fn with_order(&self, touches: Vec<Touch>) -> Result<Vec<Touch>, Snag> {
        if !self.tracks_order {
            return if touches.iter().any(|touch| matches!(touch, Touch::Read(Fact::Order(_)))) {
                Err(Snag::Order)
            } else {
                Ok(touches)
            };
        }
        let order = |touch: &Touch| {
            if let Touch::Set(Fact::Has(actor, _)) = touch {
                Some(Touch::Read(Fact::Order(actor.clone())))
            } else {
                None
            }
        };
        Ok(touches.into_iter().flat_map(|touch| order(&touch).into_iter().chain([touch])).collect())
    }

    /// Makes a node a fork, and gives the child that the turn leads to.
    fn fork(&mut self, node: NodeId, turn: Turn, alternatives: &[Turn]) -> NodeId {
        if let Turn::Read(fact, val) = turn {
            self.nodes[node].fork = Fork::Read(fact, BTreeMap::new());
            self.readers.entry(fact).or_default().0.push(node);
            return self.branch(node, val);
        }
        let offer = self.nodes[node].offer;
        let children: Vec<_> =
            alternatives.iter().map(|&other| self.add_node(offer, Some((node, other)))).collect();
        let taken = children[alternatives.iter().position(|other| *other == turn).unwrap_or(0)];
        self.nodes[node].fork = Fork::Pick(children);
        taken
    }

    /// The leaves of an offer in a story, as far as they have been played.
    pub fn leaves(&self, offer: OfferId, value: &dyn Fn(FactId) -> Val) -> Vec<RunId> {
        let (mut waiting, mut runs) = (vec![self.offers[offer].root], Vec::new());
        while let Some(node) = waiting.pop() {
            match &self.nodes[node].fork {
                Fork::Leaf(run) => runs.push(*run),
                Fork::Read(fact, children) => waiting.extend(children.get(&value(*fact))),
                Fork::Pick(children) => waiting.extend(children.iter().rev()),
                Fork::Unplayed | Fork::Nothing => {}
            }
        }
        runs
    }

    pub fn apply(&mut self, run: RunId, values: &mut BTreeMap<FactId, Val>) {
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
