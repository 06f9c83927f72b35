//! Boils the trees down to drafts of rules, without the facts that cannot affect an ending.
//!
//! A fact matters if some move's effect on the place, the ending, an exception or another fact that
//! matters differs with its value. Branches that differ only in facts that do not matter are one.
//! A device matters in the same way, and goes by the fact of its first variable: its carrier.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::device::{Device, LetterId, Table};
use super::facts::{FactId, PLACE, ValueId};
use super::model::{MoveModel, NodeId, NodeKind, Observation, OfferId, RunId};
use super::play::Move;
use super::rules::{Guard, Outcome, Rule, SearchGoal};
use super::symbols::DeviceId;

/// A rule that does not yet say what it needs of the devices, or does to them.
#[derive(Clone)]
pub struct Draft {
    pub rule: Rule,
    /// For each device that it touches, the ways that it may go there.
    pub letters: Vec<(DeviceId, Vec<LetterId>)>,
}

pub struct Drafts {
    pub list: Vec<Draft>,
    pub matters: Vec<bool>,
    /// For each device.
    pub carriers: Vec<FactId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape {
    Leaf(Outcome, Vec<(DeviceId, LetterId)>),
    Read(FactId, Vec<(usize, Vec<ValueId>)>),
    Any(Vec<usize>),
}

/// The shape of a move that does nothing.
const IDLE: usize = 0;

struct Shaper<'a> {
    model: &'a MoveModel,
    goal: SearchGoal,
    drafts: Drafts,
    shapes: Table<Shape>,
    /// The facts that have been found to matter, whose writers have yet to be shaped again.
    news: Vec<FactId>,
    /// What can be observed from a node on, whatever is read below it. Only coverage has any.
    sure: FxHashMap<NodeId, Vec<&'a Observation>>,
}

impl Drafts {
    /// The facts in `kept` matter whatever reads them.
    pub fn new(model: &MoveModel, kept: &BTreeSet<FactId>, goal: SearchGoal) -> Self {
        let carrier = |device: &Device| {
            model
                .facts
                .variable(&device.variables[0])
                .expect("a variable is a fact before it is a symbol")
        };
        let drafts = Self {
            list: Vec::new(),
            matters: (0..model.facts.list.len())
                .map(|fact| fact == PLACE || kept.contains(&fact))
                .collect(),
            carriers: model.symbols.devices.iter().map(carrier).collect(),
        };
        let shapes = Table::from_iter([Shape::Any(Vec::new())]);
        let mut shaper =
            Shaper { model, goal, drafts, shapes, news: Vec::new(), sure: FxHashMap::default() };
        for (offer, root) in shaper.shape_all().into_iter().filter(|(_, root)| *root != IDLE) {
            let places = 0..model.facts.values[PLACE].len() as ValueId;
            let places = places.filter(|&place| model.is_at(offer, place)).collect();
            shaper.flatten(offer, root, places, &mut Vec::new());
        }
        shaper.drafts
    }

    pub fn mattering_devices(&self) -> Vec<DeviceId> {
        (0..self.carriers.len()).filter(|&device| self.matters[self.carriers[device]]).collect()
    }
}

impl<'a> Shaper<'a> {
    fn shape_all(&mut self) -> BTreeMap<OfferId, usize> {
        let model = self.model;
        let is_real = |offer: &OfferId| !matches!(model.offers[*offer].wanted, Move::Probe(_));
        let mut touchers = vec![BTreeSet::new(); model.facts.list.len()];
        for (id, run) in model.live_runs().filter(|(_, run)| is_real(&run.offer)) {
            let letters = model.symbols.letters.get(&id).into_iter().flatten();
            let carriers = letters.map(|(device, _)| self.drafts.carriers[*device]);
            for fact in run.writes.iter().map(|(fact, _)| *fact).chain(carriers) {
                touchers[fact].insert(run.offer);
            }
        }

        let mut stale: BTreeSet<_> = (0..model.offers.len()).filter(is_real).collect();
        if self.goal == SearchGoal::Coverage {
            for &offer in &stale {
                self.find_sure(model.offers[offer].root, false);
            }
        }
        let mut roots = BTreeMap::new();
        while let Some(offer) = stale.pop_last() {
            roots.insert(offer, self.shape(model.offers[offer].root, &[]));
            for fact in self.news.drain(..) {
                stale.extend(&touchers[fact]);
            }
        }
        roots
    }

    /// A handler is entered before it reads anything, so to see that needs none of its guards.
    fn find_sure(&mut self, node: NodeId, is_below_test: bool) -> Vec<&'a Observation> {
        let model = self.model;
        let mut common = |children: &mut dyn Iterator<Item = &NodeId>, is_below_test| {
            let each: Vec<_> =
                children.map(|&child| self.find_sure(child, is_below_test)).collect();
            let first = each.first().into_iter().flatten().copied();
            Vec::from_iter(first.filter(|seen| each.iter().all(|other| other.contains(seen))))
        };
        let sure = match &model.nodes[node].fork {
            NodeKind::Leaf(run) => {
                let is_plain = |seen: &&Observation| {
                    !matches!(seen, Observation::Ending(_) | Observation::Error(_))
                };
                model.runs[*run].observations.iter().filter(is_plain).collect()
            }
            NodeKind::Read(_, children) => common(&mut children.values(), is_below_test),
            NodeKind::Test(_, children) => common(&mut children.values(), true),
            NodeKind::Pick(children) => {
                let all = children.iter().flat_map(|&child| self.find_sure(child, is_below_test));
                Vec::from_iter(BTreeSet::from_iter(all))
            }
            NodeKind::Unplayed | NodeKind::Nothing | NodeKind::Circle(_) => Vec::new(),
        };
        if !is_below_test && !sure.is_empty() {
            self.sure.insert(node, sure.clone());
        }
        sure
    }

    fn make_matter(&mut self, fact: FactId) {
        if !std::mem::replace(&mut self.drafts.matters[fact], true) {
            self.news.push(fact);
            for (member, _) in self.model.facts.members(fact).into_iter().flatten() {
                self.make_matter(member);
            }
        }
    }

    fn intern(&mut self, shape: Shape) -> usize {
        self.shapes.insert_full(shape).0
    }

    fn any(&mut self, mut shapes: BTreeSet<usize>) -> usize {
        shapes.remove(&IDLE);
        if shapes.len() <= 1 {
            return shapes.first().copied().unwrap_or(IDLE);
        }
        self.intern(Shape::Any(shapes.into_iter().collect()))
    }

    /// `seen` has what has been given a rule of its own further up.
    fn shape(&mut self, node: NodeId, seen: &[&'a Observation]) -> usize {
        let sure = self.sure.get(&node).into_iter().flatten().copied();
        let new: Vec<_> = sure.filter(|observation| !seen.contains(observation)).collect();
        if new.is_empty() {
            return self.shape_fork(node, seen);
        }
        let observations = new.iter().copied().cloned().collect();
        let sight =
            self.intern(Shape::Leaf(Outcome { observations, ..Outcome::default() }, Vec::new()));
        let rest = self.shape_fork(node, &[seen, &new].concat());
        self.any([sight, rest].into())
    }

    fn shape_fork(&mut self, mut node: NodeId, seen: &[&'a Observation]) -> usize {
        let model = self.model;
        // Most facts that are read only ever have one value.
        while let NodeKind::Read(_, children) = &model.nodes[node].fork
            && let (1, Some((_, only))) = (children.len(), children.first_key_value())
        {
            node = *only;
        }
        match &model.nodes[node].fork {
            NodeKind::Unplayed | NodeKind::Nothing | NodeKind::Circle(_) => IDLE,
            NodeKind::Leaf(run) => self.shape_leaf(*run, seen),
            NodeKind::Read(fact, children) => {
                let mut groups: BTreeMap<usize, Vec<ValueId>> = BTreeMap::new();
                for (&val, &child) in children {
                    groups.entry(self.shape(child, seen)).or_default().push(val)
                }
                if groups.len() == 1 {
                    return groups.into_keys().next().unwrap_or(IDLE);
                }
                self.make_matter(*fact);
                self.intern(Shape::Read(*fact, groups.into_iter().collect()))
            }
            // Once its device matters, the leaves' letters tell the outcomes apart.
            NodeKind::Test(asked, children) => {
                let shapes: BTreeSet<_> =
                    children.values().map(|&child| self.shape(child, seen)).collect();
                if shapes.len() > 1 {
                    let device =
                        model.symbols.device_of_test(*asked).expect("each test has a device");
                    self.make_matter(self.drafts.carriers[device]);
                }
                self.any(shapes)
            }
            NodeKind::Pick(children) => {
                let shapes = children.iter().map(|&child| self.shape(child, seen)).collect();
                self.any(shapes)
            }
        }
    }

    fn shape_leaf(&mut self, run: RunId, seen: &[&Observation]) -> usize {
        let (symbols, Drafts { matters, carriers, .. }) = (&self.model.symbols, &self.drafts);
        let letters = symbols.letters.get(&run).into_iter().flatten().copied();
        let letters: Vec<_> = letters.filter(|(device, _)| matters[carriers[*device]]).collect();
        let turns_a_device = letters
            .iter()
            .any(|&(device, letter)| !symbols.devices[device].assigns(letter).is_empty());

        let mut outcome = Outcome::of(&self.model.runs[run], matters, self.goal, turns_a_device);
        outcome.observations.retain(|observation| !seen.contains(&observation));
        if outcome == Outcome::default() && !turns_a_device {
            return IDLE;
        }
        self.intern(Shape::Leaf(outcome, letters))
    }

    fn flatten(&mut self, offer: OfferId, shape: usize, places: Vec<ValueId>, guard: &mut Guard) {
        match self.shapes[shape].clone() {
            _ if places.is_empty() => {}
            Shape::Leaf(outcome, letters) => self.drafts.list.push(Draft {
                rule: Rule::new(offer, places, guard.clone(), outcome),
                letters: letters
                    .into_iter()
                    .map(|(device, letter)| (device, vec![letter]))
                    .collect(),
            }),
            Shape::Any(shapes) => {
                for shape in shapes {
                    self.flatten(offer, shape, places.clone(), guard);
                }
            }
            Shape::Read(PLACE, groups) => {
                for (shape, vals) in groups {
                    let within =
                        places.iter().copied().filter(|place| vals.binary_search(place).is_ok());
                    self.flatten(offer, shape, within.collect(), guard)
                }
            }
            Shape::Read(fact, groups) => {
                for (shape, vals) in groups {
                    guard.push((fact, vals));
                    self.flatten(offer, shape, places.clone(), guard);
                    guard.pop();
                }
            }
        }
    }
}
