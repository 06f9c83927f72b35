//! The states of a device: some symbolic variables that depend on one another, as a keypad's or a
//! sliding puzzle's do, taken apart from the rest of the story.
//!
//! No script runs here. Each way through a handler has been boiled down to what it tests and
//! assigns among these variables, and is taken to be open whatever else it needs. So a device has
//! every state that play can bring about, and perhaps more.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bits::{BitMove, Cube, Layout};
use super::cores::Cores;
use super::fold::Fold;
use super::likeness::Likeness;
use crate::content::Value;
use crate::story::expression::Expression;

pub type Table<T> = IndexSet<T, FxBuildHasher>;
pub type ExpressionId = u32;
pub type StateId = u32;
pub type LetterId = usize;
/// Each expression must have its value.
pub type Conditions = Vec<(ExpressionId, Value)>;
pub type Assigns = Vec<(String, ExpressionId)>;

/// Enough for a keypad of six digits.
pub const MOST_STATES: usize = 1_500_000;
/// Of a count, and of the answers to one question, each of which is a run of a handler.
pub const MOST_NUMBERS: usize = 20_000;
/// In bytes.
const LONGEST_TEXT: usize = 200;
/// States that a core looks at in one go. With more than this, a device is tried as a row of bits.
const STRIDE: usize = 256;
/// How many such goes make one step.
const STRIDES: usize = 16;

/// Why a device has no end of states.
pub enum Overflow {
    States,
    Text,
    Number,
    /// A script needs the very value of a count that has no bound.
    Count,
}

enum Task {
    /// Finds a state for each value of an expression.
    Ask(ExpressionId, BTreeMap<Value, Box<[Value]>>),
    /// Finds where the assignments lead from each state.
    Move(Assigns, Vec<(StateId, StateId)>),
}

struct Probe {
    conditions: Conditions,
    task: Task,
    /// How many states it has been tried in.
    done: usize,
    /// What it does to rows of bits, once that has been worked out.
    on_bits: Option<Vec<BitMove>>,
}

pub struct Device {
    pub variables: Vec<String>,
    /// It has one if it is a count: one number that is only set, raised and lowered.
    pub fold: Option<Fold>,
    pub likeness: Option<Likeness>,
    /// It has one while it is taken as a row of bits, and its states are not listed.
    pub layout: Option<Layout>,
    /// Whether that is still to be tried.
    may_be_bits: bool,
    /// Whether it may affect an ending, so that all its states are needed.
    pub is_needed: bool,
    states: Table<Box<[Value]>>,
    /// For each state, if it has a likeness.
    signatures: Table<Vec<i64>>,
    probes: Vec<Probe>,
    known: BTreeMap<(Conditions, Option<ExpressionId>, Assigns), usize>,
}

impl Device {
    pub fn new(variables: Vec<String>, fold: Option<Fold>, likeness: Option<Likeness>) -> Self {
        let (states, signatures, probes, known) = Default::default();
        let may_be_bits = variables.len() == 1 && fold.is_none() && likeness.is_none();
        Self {
            variables,
            fold,
            likeness,
            layout: None,
            may_be_bits,
            is_needed: false,
            states,
            signatures,
            probes,
            known,
        }
    }

    pub fn count(&self) -> usize {
        self.states.len()
    }

    /// An estimate, in bytes.
    pub fn size(&self) -> usize {
        let edges: usize = (0..self.probes.len()).map(|letter| self.edges(letter).len()).sum();
        self.count() * (48 + 40 * self.variables.len()) + edges * 12
    }

    /// The value of a count.
    pub fn number(&self, state: StateId) -> Option<i64> {
        if let [Value::Int(number)] = *self.states[state as usize] { Some(number) } else { None }
    }

    fn key(&self, values: &BTreeMap<String, Value>) -> Box<[Value]> {
        let fold = |name| match (&values[name], self.fold) {
            (Value::Int(number), Some(fold)) => Value::Int(fold.apply(*number)),
            (value, _) => value.clone(),
        };
        self.variables.iter().map(fold).collect()
    }

    pub fn add_state(&mut self, values: &BTreeMap<String, Value>) {
        self.insert(self.key(values));
        if self
            .layout
            .as_ref()
            .is_some_and(|layout| layout.bits(&values[&self.variables[0]]).is_none())
        {
            self.layout = None;
        }
    }

    fn insert(&mut self, values: Box<[Value]>) -> StateId {
        if let Some(likeness) = &self.likeness
            && let (known, false) = self.signatures.insert_full(likeness.signature(&values[0]))
        {
            return known as StateId;
        }
        self.states.insert_full(values).0 as StateId
    }

    pub fn state(&self, values: &BTreeMap<String, Value>) -> Option<StateId> {
        let (key, likeness) = (self.key(values), self.likeness.as_ref());
        let state = match likeness {
            Some(likeness) => self.signatures.get_index_of(&likeness.signature(&key[0])),
            None => self.states.get_index_of(&key),
        };
        state.map(|state| state as StateId)
    }

    /// Gives the number of a question: which values has an expression under these conditions?
    pub fn question(&mut self, conditions: Conditions, asked: ExpressionId) -> usize {
        self.probe((conditions, Some(asked), Vec::new()), Task::Ask(asked, BTreeMap::new()))
    }

    /// Gives the number of one way through a handler, as the device sees it.
    pub fn letter(&mut self, conditions: Conditions, assigns: Assigns) -> LetterId {
        self.probe((conditions, None, assigns.clone()), Task::Move(assigns, Vec::new()))
    }

    fn probe(&mut self, key: (Conditions, Option<ExpressionId>, Assigns), task: Task) -> usize {
        *self.known.entry(key).or_insert_with_key(|(conditions, ..)| {
            self.probes.push(Probe {
                conditions: conditions.clone(),
                task,
                done: 0,
                on_bits: None,
            });
            self.probes.len() - 1
        })
    }

    /// Each answer so far, with values of the variables that give it.
    pub fn answers(&self, question: usize) -> impl Iterator<Item = (&Value, &Box<[Value]>)> {
        let task = &self.probes[question].task;
        (if let Task::Ask(_, answers) = task { Some(answers) } else { None }).into_iter().flatten()
    }

    pub fn assigns(&self, letter: LetterId) -> &[(String, ExpressionId)] {
        if let Task::Move(assigns, _) = &self.probes[letter].task { assigns } else { &[] }
    }

    pub fn edges(&self, letter: LetterId) -> &[(StateId, StateId)] {
        if let Task::Move(_, edges) = &self.probes[letter].task { edges } else { &[] }
    }

    pub fn bit_moves(&self, letter: LetterId) -> &[BitMove] {
        self.probes[letter].on_bits.as_deref().unwrap_or_default()
    }

    /// The fewest of some letters that lead from a state to one that `is_goal` accepts.
    pub fn way(
        &self,
        letters: &[LetterId],
        start: StateId,
        is_goal: impl Fn(StateId) -> bool,
    ) -> Option<Vec<LetterId>> {
        let mut came_by = vec![None; self.count()];
        let mut waiting = VecDeque::from([start]);
        let mut state = loop {
            let state = waiting.pop_front()?;
            if is_goal(state) {
                break state;
            }
            for &letter in letters {
                // A letter's edges are in the order of the states that they leave.
                let edges = self.edges(letter);
                let Ok(place) = edges.binary_search_by_key(&state, |edge| edge.0) else { continue };
                let next = edges[place].1;
                if next != start && came_by[next as usize].is_none() {
                    came_by[next as usize] = Some((state, letter));
                    waiting.push_back(next);
                }
            }
        };
        let mut way = Vec::new();
        while let Some((before, letter)) = came_by[state as usize] {
            way.push(letter);
            state = before;
        }
        way.reverse();
        Some(way)
    }

    pub fn is_complete(&self) -> bool {
        let is_done = |probe: &Probe| match self.layout {
            Some(_) => probe.on_bits.is_some(),
            None => probe.done == self.count(),
        };
        self.probes.iter().all(is_done)
    }

    /// Whether more of its states must be looked at. Where it only picks remarks, it is enough that
    /// every test has come out every way.
    pub fn has_work(&self, expressions: &Table<Expression>) -> bool {
        let is_open = |probe: &Probe| match &probe.task {
            Task::Ask(asked, answers) => {
                expressions[*asked as usize].outcomes() != Some(answers.len())
            }
            Task::Move(..) => false,
        };
        !self.is_complete() && (self.is_needed || self.probes.iter().any(is_open))
    }

    /// Looks at some more states. True if a question has a new answer.
    pub fn explore(
        &mut self,
        expressions: &Table<Expression>,
        cores: Cores,
    ) -> Result<bool, Overflow> {
        if self.count() > STRIDE && std::mem::take(&mut self.may_be_bits) {
            self.layout = Layout::of(self.states.iter().map(|values| &values[0]));
        }
        if let Some(layout) = self.layout.take() {
            let mut waiting = self.probes.iter_mut().filter(|probe| probe.on_bits.is_none());
            let fits = waiting.all(|probe| probe.try_on_bits(&layout, expressions).is_some());
            self.layout = fits.then_some(layout);
            return Ok(true);
        }

        let first = self.probes.iter().map(|probe| probe.done).min().unwrap_or(self.count());
        let mut strides = Vec::from_iter((first..self.count()).step_by(STRIDE).take(STRIDES));
        // A count finds one new state at a time, so its step goes on to those.
        let (mut has_news, mut end) = (false, first);
        while !strides.is_empty() {
            end = self.count().min(end + STRIDE * STRIDES);
            for results in cores
                .map(&strides, |&start| self.look_at(start..end.min(start + STRIDE), expressions))
            {
                for (state, probe, result) in results? {
                    has_news |= self.note(state, probe, result)?;
                }
            }
            for probe in &mut self.probes {
                probe.done = probe.done.max(end);
            }
            strides = Vec::from_iter(
                (end < self.count() && self.count() < first + STRIDE).then_some(end),
            );
        }
        let most = if self.fold.is_some() { MOST_NUMBERS } else { MOST_STATES };
        if self.count() > most { Err(Overflow::States) } else { Ok(has_news) }
    }

    /// What each probe comes to in each of some states, where that is new.
    fn look_at(
        &self,
        states: Range<usize>,
        expressions: &Table<Expression>,
    ) -> Result<Vec<(StateId, usize, Sighting)>, Overflow> {
        let (mut known, mut results) = (vec![(usize::MAX, None); expressions.len()], Vec::new());
        for state in states {
            let mut view = StateView { device: self, expressions, state, known: &mut known };
            for (number, probe) in
                self.probes.iter().enumerate().filter(|(_, probe)| probe.done <= state)
            {
                results.extend(
                    view.try_probe(probe)?.map(|result| (state as StateId, number, result)),
                );
            }
        }
        Ok(results)
    }

    /// True if a question has a new answer.
    fn note(&mut self, state: StateId, probe: usize, result: Sighting) -> Result<bool, Overflow> {
        let next = match result {
            Sighting::Answer(answer) => {
                let Task::Ask(_, answers) = &mut self.probes[probe].task else { return Ok(false) };
                let count = answers.len();
                answers.entry(answer).or_insert_with(|| self.states[state as usize].clone());
                return if count > MOST_NUMBERS {
                    Err(Overflow::States)
                } else {
                    Ok(answers.len() > count)
                };
            }
            Sighting::Stay => state,
            Sighting::Next(values) => self.insert(values),
            Sighting::Sums(sums) => {
                Vec::from_iter(sums.into_iter().map(|sum| self.insert([Value::Int(sum)].into())))[0]
            }
        };
        if let Task::Move(_, edges) = &mut self.probes[probe].task {
            edges.push((state, next));
        }
        Ok(false)
    }
}

/// What a probe comes to in a state that meets its conditions.
enum Sighting {
    Answer(Value),
    Stay,
    Next(Box<[Value]>),
    /// The landings of an addition to a count.
    Sums(Vec<i64>),
}

impl Probe {
    /// None if it cannot be worked out for all rows at once.
    fn try_on_bits(&mut self, layout: &Layout, expressions: &Table<Expression>) -> Option<()> {
        let (mut cubes, mut moves) = (vec![Cube::default()], Vec::new());
        for (id, wanted) in &self.conditions {
            for cube in std::mem::take(&mut cubes) {
                let answers = layout.answers(&expressions[*id as usize], cube)?;
                cubes.extend(
                    answers
                        .into_iter()
                        .filter(|(_, answer)| answer == wanted)
                        .map(|(cube, _)| cube),
                );
            }
        }
        let unchanged = Expression::Variable(String::new());
        for cube in cubes {
            match &mut self.task {
                Task::Ask(asked, answers) => {
                    for (cube, answer) in layout.answers(&expressions[*asked as usize], cube)? {
                        answers.entry(answer).or_insert([layout.value(cube.bits)?].into());
                    }
                }
                Task::Move(assigns, _) => {
                    let value =
                        assigns.first().map_or(&unchanged, |(_, id)| &expressions[*id as usize]);
                    moves.extend(layout.moves(value, cube)?);
                }
            }
        }
        self.on_bits = Some(moves);
        Some(())
    }
}

/// One state, with the values of the expressions that have been worked out in it.
struct StateView<'a> {
    device: &'a Device,
    expressions: &'a Table<Expression>,
    state: usize,
    /// For each expression, the last state that it was worked out in, and its value there.
    known: &'a mut [(usize, Option<Value>)],
}

impl StateView<'_> {
    fn evaluate(&self, id: ExpressionId) -> Option<Value> {
        let place = |name: &str| self.device.variables.iter().position(|own| own == name);
        self.expressions[id as usize]
            .evaluate(&|name| self.device.states[self.state].get(place(name)?))
    }

    fn value(&mut self, id: ExpressionId) -> Result<&Value, Overflow> {
        if self.known[id as usize].0 != self.state {
            self.known[id as usize] = (self.state, self.evaluate(id));
        }
        self.known[id as usize].1.as_ref().ok_or(Overflow::Number)
    }

    fn try_probe(&mut self, probe: &Probe) -> Result<Option<Sighting>, Overflow> {
        for (id, wanted) in &probe.conditions {
            if self.value(*id)? != wanted {
                return Ok(None);
            }
        }
        let count = self.device.fold.zip(self.device.number(self.state as StateId));
        match &probe.task {
            Task::Ask(asked, answers) => {
                let is_outer = count.is_some_and(|(fold, number)| fold.is_outer(number));
                if is_outer && Fold::of(&self.expressions[*asked as usize]).is_none() {
                    return Err(Overflow::Count);
                }
                let answer = self.value(*asked)?;
                Ok((!answers.contains_key(answer)).then(|| Sighting::Answer(answer.clone())))
            }
            Task::Move(assigns, _) if assigns.is_empty() => Ok(Some(Sighting::Stay)),
            Task::Move(assigns, _) => self.after(assigns, count).map(Some),
        }
    }

    fn after(&self, assigns: &Assigns, count: Option<(Fold, i64)>) -> Result<Sighting, Overflow> {
        if let Some((fold, number)) = count
            && let Some((_, amount)) = self.expressions[assigns[0].1 as usize].as_addition()
        {
            let is_few = (amount / fold.period).unsigned_abs() <= MOST_NUMBERS as u64;
            return is_few
                .then(|| Sighting::Sums(fold.landings(number, amount)))
                .ok_or(Overflow::States);
        }

        let mut next = self.device.states[self.state].clone();
        for (name, id) in assigns {
            let value = self.evaluate(*id).ok_or(Overflow::Number)?;
            let length = match &value {
                Value::Text(text) => text.len(),
                Value::List(members) => members.len(),
                _ => 0,
            };
            if length > LONGEST_TEXT {
                return Err(Overflow::Text);
            }
            if let Some(place) = self.device.variables.iter().position(|own| own == name) {
                next[place] = value;
            }
        }
        Ok(Sighting::Next(next))
    }
}
