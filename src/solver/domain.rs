//! The values of a fact as the rules see it, and what a write makes of each.

use rustc_hash::FxHashMap;

use super::device::Device;
use super::facts::{FactId, ValueId};
use super::fold::Fold;
use super::model::{MoveModel, Write};
use super::symbols::DeviceId;

/// What a fact's values are.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    /// Those of the story's fact.
    #[default]
    Fact,
    /// The states of a device that is a count.
    Count(DeviceId),
    /// The classes of one of the rules' machines.
    Machine(usize),
}

#[derive(Default)]
pub struct Domain {
    pub source: Source,
    pub size: usize,
    pub first: ValueId,
    /// Each value's, if they are numbers.
    pub numbers: Vec<i64>,
    pub fold: Option<Fold>,
    /// Whether some rule counts back out of a fold's window, where the true number is not known.
    pub is_lossy: bool,
    /// Whether it may take a value that has not been tried.
    pub is_capped: bool,
    places: FxHashMap<i64, ValueId>,
}

impl Domain {
    pub fn of_fact(model: &MoveModel, fact: FactId) -> Self {
        let size = model.tried(fact);
        let numbers = (0..size).map_while(|val| model.facts.number(fact, val as ValueId));
        Self { size, first: model.facts.initial[fact], ..Self::of_numbers(numbers.collect()) }
    }

    pub fn of_count(id: DeviceId, device: &Device, first: ValueId) -> Self {
        let numbers = (0..device.count()).map_while(|state| device.number(state as u32)).collect();
        Self { source: Source::Count(id), first, fold: device.fold, ..Self::of_numbers(numbers) }
    }

    pub fn of_classes(source: Source, size: usize, first: ValueId) -> Self {
        Self { source, size, first, ..Self::default() }
    }

    fn of_numbers(numbers: Vec<i64>) -> Self {
        let places = numbers.iter().copied().zip(0..).collect();
        Self { size: numbers.len(), numbers, places, ..Self::default() }
    }

    pub fn values(&self) -> impl Iterator<Item = ValueId> + use<> {
        0..self.size as ValueId
    }

    pub fn number(&self, val: ValueId) -> Option<i64> {
        self.numbers.get(usize::from(val)).copied()
    }

    /// The value that stands for a number.
    pub fn value_of(&self, number: i64) -> Option<ValueId> {
        self.places.get(&self.fold.map_or(number, |fold| fold.apply(number))).copied()
    }

    /// Whether a value stands for many numbers.
    pub fn is_outer(&self, val: ValueId) -> bool {
        self.fold.zip(self.number(val)).is_some_and(|(fold, number)| fold.is_outer(number))
    }

    /// What a write makes of a value. None if that has not been tried.
    pub fn written(&self, val: ValueId, write: Write) -> Option<ValueId> {
        match write {
            Write::Set(val) => Some(val).filter(|&val| usize::from(val) < self.size),
            Write::Add(by) => self.value_of(self.number(val)?.checked_add(by)?),
        }
    }

    /// All that it may make of the numbers that the value stands for.
    pub fn landings(&self, val: ValueId, write: Write) -> Vec<ValueId> {
        match (write, self.fold.zip(self.number(val))) {
            (Write::Add(by), Some((fold, number))) => {
                fold.landings(number, by).into_iter().filter_map(|sum| self.value_of(sum)).collect()
            }
            _ => self.written(val, write).into_iter().collect(),
        }
    }

    /// Whether a write leaves each of some values among them.
    pub fn keeps(&self, vals: &[ValueId], write: Write) -> bool {
        let is_among = |val: &ValueId| vals.binary_search(val).is_ok();
        match write {
            Write::Set(val) => is_among(&val),
            Write::Add(_) => {
                !self.is_capped
                    && vals.iter().all(|&val| self.landings(val, write).iter().all(is_among))
            }
        }
    }

    /// Whether a write may take a folded count further from zero than the fold can tell.
    pub fn goes_outwards(&self, val: ValueId, write: Write) -> bool {
        let (Write::Add(by), Some(landing)) = (write, self.written(val, write)) else {
            return false;
        };
        self.is_outer(landing)
            && self.number(landing).is_some_and(|sum| sum.signum() == by.signum())
    }
}
