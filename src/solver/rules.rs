//! Boils the trees down to rules, without the facts that cannot affect an ending.
//!
//! A fact matters if some move's effect on the place, the ending, an exception or another fact that
//! matters differs with its value. Branches that differ only in facts that do not matter are one.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{FactId, OUTSET, PLACE, ValueId};
use super::model::{MoveModel, NodeId, NodeKind, Observation, OfferId, Run, Write};
use super::play::Move;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    /// The place that it leads to, if it leads to another.
    pub to: Option<ValueId>,
    pub writes: Vec<(FactId, Write)>,
    pub observations: Vec<Observation>,
    pub is_guess: bool,
}

pub struct Rule {
    pub offer: OfferId,
    pub places: Vec<ValueId>,
    /// Each fact must have one of its values, which are in order.
    pub guard: Vec<(FactId, Vec<ValueId>)>,
    pub outcome: Outcome,
    pub ends: bool,
    /// A fact of its guard that it changes for good. Of all the rules with one such fact, only one
    /// ever fires.
    pub once_fact: Option<FactId>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum TreeShape {
    Leaf(Outcome),
    Read(FactId, Vec<(usize, Vec<ValueId>)>),
    Any(Vec<usize>),
}

/// The shape of a move that does nothing.
const IDLE: usize = 0;

pub struct RuleSet {
    pub list: Vec<Rule>,
    pub matters: Vec<bool>,
    /// Whether handlers, options and items are among the observations, beside endings and
    /// exceptions.
    observes_all: bool,
    shapes: Vec<TreeShape>,
    known: BTreeMap<TreeShape, usize>,
}

impl RuleSet {
    /// The facts in `kept` matter whatever reads them.
    pub fn new(model: &MoveModel, kept: &BTreeSet<FactId>, observes_all: bool) -> Self {
        let matters =
            (0..model.facts.list.len()).map(|fact| fact == PLACE || kept.contains(&fact)).collect();
        let mut rules = Self {
            list: Vec::new(),
            matters,
            observes_all,
            shapes: Vec::new(),
            known: BTreeMap::new(),
        };
        rules.intern(TreeShape::Any(Vec::new()));
        let mut writers: BTreeMap<FactId, BTreeSet<OfferId>> = BTreeMap::new();
        for run in model.runs.iter() {
            run.writes
                .iter()
                .for_each(|(fact, _)| _ = writers.entry(*fact).or_default().insert(run.offer))
        }
        let is_real = |offer: &OfferId| !matches!(model.offers[*offer].wanted, Move::Probe(_));
        let (mut stale, mut roots): (BTreeSet<_>, _) =
            ((0..model.offers.len()).filter(is_real).collect(), BTreeMap::new());
        while let Some(offer) = stale.pop_last() {
            let first_new = rules.shapes.len();
            roots.insert(offer, rules.shape(model, model.offers[offer].root));
            for shape in &rules.shapes[first_new..] {
                if let TreeShape::Read(fact, _) = shape
                    && !std::mem::replace(&mut rules.matters[*fact], true)
                {
                    stale.extend(writers.get(fact).into_iter().flatten().copied().filter(is_real));
                }
            }
        }
        for (offer, root) in roots.into_iter().filter(|(_, root)| *root != IDLE) {
            let places = (0..model.facts.values[PLACE].len() as ValueId)
                .filter(|&place| model.is_at(offer, place))
                .collect();
            rules.flatten(offer, root, places, &mut Vec::new());
        }
        rules.find_once_facts();
        (rules.shapes, rules.known) = Default::default();
        rules
    }

    pub fn outcome(&self, run: &Run) -> Outcome {
        let mut writes: Vec<_> =
            run.writes.iter().copied().filter(|(fact, _)| self.matters[*fact]).collect();
        let to = writes
            .extract_if(.., |(fact, _)| *fact == PLACE)
            .find_map(|(_, write)| if let Write::Set(to) = write { Some(to) } else { None });
        let observations: Vec<_> = run
            .observations
            .iter()
            .filter(|observation| {
                self.observes_all
                    || matches!(observation, Observation::Ending(_) | Observation::Error(_))
            })
            .cloned()
            .collect();
        match run.ending() {
            Some(_) => Outcome { observations, is_guess: run.is_guess, ..Outcome::default() },
            None => Outcome {
                is_guess: run.is_guess && (to.is_some() || !writes.is_empty()),
                to,
                writes,
                observations,
            },
        }
    }

    fn intern(&mut self, shape: TreeShape) -> usize {
        *self.known.entry(shape).or_insert_with_key(|shape| {
            self.shapes.push(shape.clone());
            self.shapes.len() - 1
        })
    }

    fn shape(&mut self, model: &MoveModel, mut node: NodeId) -> usize {
        // Most facts that are read only ever have one value.
        while let NodeKind::Read(_, children) = &model.nodes[node].fork
            && let [only] = Vec::from_iter(children.values().take(2))[..]
        {
            node = *only;
        }
        let shape = match &model.nodes[node].fork {
            NodeKind::Unplayed | NodeKind::Nothing | NodeKind::Circle(_) => return IDLE,
            NodeKind::Leaf(run) => match self.outcome(&model.runs[*run]) {
                idle if idle == Outcome::default() => return IDLE,
                outcome => TreeShape::Leaf(outcome),
            },
            NodeKind::Read(fact, children) => {
                let mut groups: BTreeMap<usize, Vec<ValueId>> = BTreeMap::new();
                for (&val, &child) in children.iter() {
                    groups.entry(self.shape(model, child)).or_default().push(val)
                }
                if groups.len() == 1 {
                    return groups.into_keys().next().unwrap_or(IDLE);
                }
                TreeShape::Read(*fact, groups.into_iter().collect())
            }
            NodeKind::Pick(children) => {
                let shapes: BTreeSet<_> = children
                    .iter()
                    .map(|&child| self.shape(model, child))
                    .filter(|&shape| shape != IDLE)
                    .collect();
                if shapes.len() <= 1 {
                    return shapes.first().copied().unwrap_or(IDLE);
                }
                TreeShape::Any(shapes.into_iter().collect())
            }
        };
        self.intern(shape)
    }

    fn flatten(
        &mut self,
        offer: OfferId,
        shape: usize,
        places: Vec<ValueId>,
        guard: &mut Vec<(FactId, Vec<ValueId>)>,
    ) {
        match self.shapes[shape].clone() {
            _ if places.is_empty() => {}
            TreeShape::Leaf(outcome) => {
                let ends = outcome
                    .observations
                    .iter()
                    .any(|observation| matches!(observation, Observation::Ending(_)));
                self.list.push(Rule {
                    offer,
                    places,
                    guard: guard.clone(),
                    outcome,
                    ends,
                    once_fact: None,
                });
            }
            TreeShape::Any(shapes) => {
                for shape in shapes {
                    self.flatten(offer, shape, places.clone(), guard);
                }
            }
            TreeShape::Read(PLACE, groups) => {
                for (shape, vals) in groups {
                    self.flatten(
                        offer,
                        shape,
                        places.iter().copied().filter(|place| vals.contains(place)).collect(),
                        guard,
                    )
                }
            }
            TreeShape::Read(fact, groups) => {
                for (shape, vals) in groups {
                    guard.push((fact, vals));
                    self.flatten(offer, shape, places.clone(), guard);
                    guard.pop();
                }
            }
        }
    }

    fn find_once_facts(&mut self) {
        let mut written: BTreeMap<FactId, BTreeSet<Write>> = BTreeMap::new();
        for rule in self.list.iter().filter(|rule| rule.places != [OUTSET]) {
            rule.outcome
                .writes
                .iter()
                .for_each(|(fact, write)| _ = written.entry(*fact).or_default().insert(*write));
        }
        for rule in &mut self.list {
            // With one value that it is ever given, a fact can change only once.
            let is_once_fact = |(fact, vals): &&(FactId, Vec<ValueId>)| {
                let is_only = |write: &Write| {
                    matches!(write, Write::Set(val) if !vals.contains(val))
                        && written.get(fact).is_some_and(|all| all.len() == 1)
                };
                rule.outcome.writes.iter().any(|(other, write)| other == fact && is_only(write))
            };
            rule.once_fact = rule.guard.iter().find(is_once_fact).map(|(fact, _)| *fact);
        }
    }

    /// The least and the most that a number can be, if all that changes it after the outset is
    /// additions that each fire once.
    pub fn bounds(&self, model: &MoveModel, fact: FactId) -> Option<(i64, i64)> {
        let (mut starts, mut adds) =
            (vec![model.facts.number(fact, model.facts.initial[fact])?], BTreeSet::new());
        for (rule, write) in self.list.iter().filter_map(|rule| {
            Some((rule, rule.outcome.writes.iter().find(|(other, _)| *other == fact)?.1))
        }) {
            match write {
                Write::Set(val) if rule.places == [OUTSET] => {
                    starts.push(model.facts.number(fact, val)?)
                }
                Write::Set(_) => return None,
                Write::Add(by) => drop(adds.insert((rule.once_fact?, by))),
            }
        }
        let sum = |first: Option<&i64>, side: fn(i64, i64) -> i64| {
            Some(adds.iter().fold(*first?, |sum, (_, by)| sum.saturating_add(side(*by, 0))))
        };
        sum(starts.iter().min(), i64::min).zip(sum(starts.iter().max(), i64::max))
    }
}
