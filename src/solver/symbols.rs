//! The variables that the trees follow by expression rather than by value.
//!
//! Every variable starts out as a plain fact. One that turns out to have many values is made
//! symbolic, and the handlers that touch it are played again. If that comes to no end either, it is
//! made plain for good, and the reason is kept for the author.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::device::{Assigns, Device, ExpressionId, LetterId, Table};
use super::fold::{Fold, greatest_divisor};
use super::likeness::Likeness;
use crate::content::Value;
use crate::story::Story;
use crate::story::expression::Expression;

/// A node of the trees, and a run at one of their leaves.
pub type NodeId = usize;
pub type RunId = usize;
pub type DeviceId = usize;
pub type OutcomeId = u32;
/// The value of each symbolic variable.
pub type Witness = BTreeMap<String, Value>;

/// How far a count is followed where some script needs its very value.
const UNFOLDED: i64 = 64;
const MOST_WIDENING: i64 = 63;

/// What has been found not to work, and is not tried again.
#[derive(Clone, Default)]
pub struct Refusals {
    /// The variables that stay plain, each with the cause and the remedy.
    pub variables: BTreeMap<String, String>,
    pub speaking_of_all_items: bool,
}

#[derive(Default)]
pub struct Symbols {
    /// Otherwise every variable stays plain, and every inventory is given as it is.
    pub is_on: bool,
    pub refusals: Refusals,
    /// The symbolic variables, with their values in the starting story.
    pub start: Witness,
    pub counts_items: bool,
    pub expressions: Table<Expression>,
    pub outcomes: Table<Value>,
    pub devices: Vec<Device>,
    /// What each run is to each device that it touches.
    pub letters: BTreeMap<RunId, Vec<(DeviceId, LetterId)>>,
    /// The variables whose changes in a loop have been left out, so that they must not matter.
    pub loose: BTreeSet<String>,
    /// How many times further than they must be, counts are followed, less one.
    widening: i64,
    /// For each child of a test, values that lead there.
    pub witnesses: BTreeMap<NodeId, Arc<Witness>>,
    /// The nodes that test an expression.
    pub(super) tests: Vec<NodeId>,
    /// The leaves and circles that assign to a symbolic variable, or lie below a test.
    pub(super) ends: Vec<(NodeId, Assigns)>,
    /// Each test, with its device and its question there. None if the trees have grown since.
    pub(super) questions: Option<Vec<(NodeId, DeviceId, usize)>>,
}

impl Symbols {
    pub fn start_from(&mut self, story: &Story) {
        for (name, value) in &mut self.start {
            if let Some(held) = story.variable(name) {
                value.clone_from(held);
            }
        }
        self.questions = None;
    }

    pub fn add_variable(&mut self, name: &str, value: Value) {
        self.start.insert(name.to_owned(), value);
        self.questions = None;
    }

    pub fn add_test(&mut self, node: NodeId) {
        self.tests.push(node);
        self.questions = None;
    }

    pub fn add_end(&mut self, node: NodeId, assigns: Assigns) {
        self.ends.push((node, assigns));
        self.questions = None;
    }

    /// Has counts be followed four times as far. False if that has been done often enough.
    pub fn widen(&mut self) -> bool {
        let may = self.widening < MOST_WIDENING;
        if may {
            (self.widening, self.questions) = (self.widening * 4 + 3, None);
        }
        may
    }

    /// Whether a variable is a symbolic number or text. A symbolic flag is still a fact.
    pub fn is_in_device(&self, name: &str) -> bool {
        self.start.get(name).is_some_and(|value| !matches!(value, Value::Bool(_)))
    }

    pub fn intern(&mut self, expression: Expression) -> ExpressionId {
        self.expressions.insert_full(expression).0 as ExpressionId
    }

    pub fn expression(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id as usize]
    }

    pub fn may_promote(&self, name: &str) -> bool {
        self.is_on && !self.refusals.variables.contains_key(name) && !self.start.contains_key(name)
    }

    pub fn device_of(&self, name: &str) -> Option<DeviceId> {
        self.devices.iter().position(|device| device.variables.iter().any(|own| own == name))
    }

    pub fn device_of_test(&self, id: ExpressionId) -> Option<DeviceId> {
        self.device_of(self.expression(id).variables().first()?)
    }

    /// A device with no states yet. `tests` has all that is asked of any.
    pub(super) fn new_device(&self, names: Vec<String>, tests: &[ExpressionId]) -> Device {
        let [name] = &names[..] else { return Device::new(names, None, None) };
        let tests = tests.iter().map(|&id| self.expression(id));
        let tests: Vec<_> = tests.filter(|test| test.variables().contains(name.as_str())).collect();
        let assigns =
            self.ends.iter().flat_map(|(_, assigns)| assigns).filter(|(own, _)| own == name);
        let assigns: BTreeSet<_> = assigns.map(|(_, id)| *id).collect();
        let assigns: Vec<_> = assigns.into_iter().map(|id| self.expression(id)).collect();

        let fold = self.fold(&self.start[name], &tests, &assigns);
        let likeness = Likeness::of(&self.start[name], &tests, &assigns).filter(|_| fold.is_none());
        Device::new(names, fold, likeness)
    }

    /// The fold for a variable, if it is a count.
    fn fold(&self, first: &Value, tests: &[&Expression], assigns: &[&Expression]) -> Option<Fold> {
        let Value::Int(first) = first else { return None };
        let (mut largest, mut stride) = (first.saturating_abs(), 0);
        for value in assigns {
            match value {
                Expression::Constant(Value::Int(set)) => {
                    largest = largest.max(set.saturating_abs())
                }
                sum => stride = greatest_divisor(stride, sum.as_addition()?.1),
            }
        }
        let mut fold =
            (stride > 0).then_some(Fold { edge: largest.saturating_add(1), period: stride })?;
        for test in tests {
            let far = Fold { edge: largest.saturating_add(UNFOLDED), period: 1 };
            fold = fold.with(Fold::of(test).unwrap_or(far));
        }
        Some(Fold { edge: fold.edge.saturating_mul(self.widening + 1), ..fold })
    }
}
