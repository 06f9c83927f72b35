//! The record of all that one move has read, written and asked, in order. The solver learns from it
//! what the move depends on.

use std::collections::{BTreeMap, BTreeSet};

use super::expression::Expression;
use super::fact::Fact;
use super::registry::FunctionId;
use super::state::StoryState;
use crate::content::Value;

/// A handler that has rolled or asked this many times may go on for ever.
pub const MOST_PICKS: usize = 48;
/// By this many, a count may be all that keeps it from coming round.
const MANY_PICKS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum TraceEntry {
    /// Only the first reading of each fact is listed.
    Read(Fact),
    /// Given a value that does not depend on its old one, unless that has been read.
    Set(Fact),
    /// Raised or lowered, with no look at its value.
    Add(Fact),
    /// A variable was handed out as a symbol.
    Symbol(String),
    /// An expression had this value, and the script was told so.
    Test(Expression, Value),
    /// A symbolic variable was given the value of an expression.
    Assign(String, Expression),
    /// A plain variable may have no end of values: it was given a symbol's, or is a number that is
    /// changed in a long run of rolls and choices.
    Unbounded(String),
    /// The script may have done something with a symbol that it would not have with its value.
    Refusal,
    /// A loop that only speaks was given every item of the game, held or not.
    AllItems,
    /// An exception was raised, whether or not the script caught it.
    Exception,
    /// Chance picks one of these. There are none if they are too many to try.
    Roll(Vec<i64>),
    /// The player picks one of so many.
    Choice(usize),
    /// A roll or a choice has come round again with nothing changed, so nothing new can follow.
    /// The number says how many of them back it was first made, from 0. Symbolic variables that
    /// had not been looked at by then may have changed: it is as if the move had begun with these
    /// values.
    Circle(usize, Vec<(String, Expression)>),
    /// `game.target` or `game.item` was looked at.
    Subject,
    Handler(FunctionId),
    /// `game.requires` was not met.
    Guess,
    Hint(Vec<String>),
    /// Something that a proof does not cover, at a script's file and line.
    Remark(Remark, String, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    /// A text that the player is free to type has been tested.
    TypedText,
    /// This variable of the profile has been read where it could change the story.
    ProfileRead(String),
}

/// What the solver wants treated as a whole in a move, rather than value by value.
#[derive(Debug, Default)]
pub struct Abstraction {
    /// The symbolic variables, with their values as the move begins. Writes to the numbers and
    /// texts among them go to the trace alone.
    pub values: BTreeMap<String, Value>,
    /// Sums to give in place of the true ones.
    pub tallies: BTreeMap<Fact, i64>,
    /// Whether the number of an actor's items is a tally.
    pub counts_items: bool,
    /// Whether a loop that only speaks is given every item of the game.
    pub speaks_of_all_items: bool,
    /// Whether Yarn that only speaks is passed over, with all that it reads.
    pub skips_talk: bool,
    /// Whether some script depends on the order of an inventory, so that every loop must keep it.
    pub keeps_order: bool,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub entries: Vec<TraceEntry>,
    pub abstraction: Abstraction,
    read: BTreeSet<Fact>,
    /// The facts that hold what the move has given them, so that to read one asks nothing new.
    written: BTreeSet<Fact>,
    /// One for each roll and choice so far.
    picks: Vec<PickState>,
    has_circled: bool,
}

/// All that decides what follows a roll or a choice.
#[derive(Debug)]
struct PickState {
    /// Where the script is and what its variables hold, as `_moments.py` words it.
    script: String,
    story: StoryState,
    /// The facts written unread, each with whether it was set rather than added to. Such a write
    /// may change nothing in this story, and still do in another.
    blind_writes: BTreeSet<(Fact, bool)>,
    assigned: BTreeMap<String, Expression>,
    /// The symbolic variables that have been handed out.
    looked_at: BTreeSet<String>,
}

impl PickState {
    /// If `later` differs only in symbolic variables that nothing depends on yet, the values that
    /// they would have had to begin with for it to be this one.
    fn comes_round_as(&self, later: &Self) -> Option<Vec<(String, Expression)>> {
        if (&self.script, &self.story, &self.blind_writes)
            != (&later.script, &later.story, &later.blind_writes)
        {
            return None;
        }
        let mut starts = Vec::new();
        for (name, value) in &later.assigned {
            let earlier = self.assigned.get(name);
            if earlier == Some(value) {
                continue;
            } else if self.looked_at.contains(name) {
                return None;
            }
            let added = earlier.map_or(Some(0), |earlier| Some(earlier.as_addition()?.1))?;
            starts.push((name.clone(), value.clone().plus(added.checked_neg()?)?));
        }
        self.assigned.keys().all(|name| later.assigned.contains_key(name)).then_some(starts)
    }
}

impl Trace {
    pub fn new(abstraction: Abstraction) -> Self {
        Self { abstraction, ..Self::default() }
    }

    pub fn read(&mut self, fact: Fact) {
        if !self.read.contains(&fact) && !self.written.contains(&fact) {
            self.read.insert(fact.clone());
            self.entries.push(TraceEntry::Read(fact));
        }
    }

    pub fn set(&mut self, fact: Fact) {
        self.written.insert(fact.clone());
        self.entries.push(TraceEntry::Set(fact));
    }

    pub fn has_read(&self, fact: &Fact) -> bool {
        self.read.contains(fact)
    }

    /// Whether nothing yet depends on a fact, and it is as it was when the move began.
    pub fn is_untouched(&self, fact: &Fact) -> bool {
        !self.read.contains(fact) && !self.written.contains(fact)
    }

    /// What a symbolic number or text holds now.
    pub fn expression(&self, name: &str) -> Option<Expression> {
        if matches!(self.abstraction.values.get(name)?, Value::Bool(_)) {
            return None;
        }
        let last = self.entries.iter().rev().find_map(|entry| match entry {
            TraceEntry::Assign(assigned, value) if assigned == name => Some(value.clone()),
            _ => None,
        });
        Some(last.unwrap_or_else(|| Expression::Variable(name.to_owned())))
    }

    pub fn evaluate(&self, expression: &Expression) -> Option<Value> {
        expression.evaluate(&|name| self.abstraction.values.get(name))
    }

    /// The same, and the move depends on it.
    pub fn observe(&mut self, expression: Expression) -> Option<Value> {
        let value = self.evaluate(&expression)?;
        if !expression.variables().is_empty() {
            let test = TraceEntry::Test(expression, value.clone());
            if !self.entries.contains(&test) {
                self.entries.push(test);
            }
        }
        Some(value)
    }

    /// The sum of the weights of those flags that were true when the move began. The move depends
    /// on the sum alone.
    pub fn tally(&mut self, members: Vec<(Fact, i64)>, true_sum: i64) -> i64 {
        let tally = Fact::Tally(members);
        let sum = self.abstraction.tallies.get(&tally).copied().unwrap_or(true_sum);
        self.read(tally);
        sum
    }

    /// Records a roll or a choice, or a circle if the script has been here before.
    pub fn pick(&mut self, story: &StoryState, script: String, pick: TraceEntry) {
        let mut state = PickState {
            script,
            story: StoryState { random: Default::default(), ..story.clone() },
            blind_writes: BTreeSet::new(),
            assigned: BTreeMap::new(),
            looked_at: BTreeSet::new(),
        };
        let mut read = BTreeSet::new();
        for entry in &self.entries {
            match entry {
                TraceEntry::Read(fact) => _ = read.insert(fact),
                TraceEntry::Set(fact) | TraceEntry::Add(fact) if !read.contains(fact) => {
                    state.blind_writes.insert((fact.clone(), matches!(entry, TraceEntry::Set(_))));
                }
                TraceEntry::Symbol(name) => _ = state.looked_at.insert(name.clone()),
                TraceEntry::Assign(name, value) => {
                    state.assigned.insert(name.clone(), value.clone());
                }
                _ => {}
            }
        }
        if self.picks.len() == MANY_PICKS {
            let before = &self.picks[0].story.variables;
            let counts = story.variables.iter().filter(|(name, value)| {
                matches!(value, Value::Int(_)) && before.get(*name) != Some(value)
            });
            self.entries.extend(counts.map(|(name, _)| TraceEntry::Unbounded(name.clone())));
        }
        let circle = self.picks.iter().rev().enumerate().find_map(|(back, earlier)| {
            Some(TraceEntry::Circle(back, earlier.comes_round_as(&state)?))
        });
        self.has_circled |= circle.is_some();
        self.entries.push(circle.unwrap_or(pick));
        self.picks.push(state);
    }

    /// Whether there is no point in letting the handler go on.
    pub fn is_spent(&self) -> bool {
        self.has_circled || self.picks.len() > MOST_PICKS
    }

    /// Takes back the writes among the entries from `first` on, which a rollback has undone.
    pub fn discard_writes(&mut self, first: usize) {
        let mut later = self.entries.split_off(first);
        later.retain(|entry| {
            !matches!(entry, TraceEntry::Set(_) | TraceEntry::Add(_) | TraceEntry::Assign(..))
        });
        self.entries.append(&mut later);
        let entries = &self.entries;
        self.written.retain(|fact| entries.contains(&TraceEntry::Set(fact.clone())));
    }
}
