//! The record of all that one move has read, written and asked, in order. The solver learns from it
//! what the move depends on.

use std::collections::BTreeSet;

use super::fact::Fact;
use super::registry::FunctionId;
use super::state::StoryState;

/// A handler that has rolled or asked this many times may go on for ever.
pub const MOST_PICKS: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub enum TraceEntry {
    /// Only the first reading of each fact is listed.
    Read(Fact),
    /// Given a value that does not depend on its old one, unless that has been read.
    Set(Fact),
    /// Raised or lowered, with no look at its value.
    Add(Fact),
    /// Chance picks one of these. There are none if they are too many to try.
    Roll(Vec<i64>),
    /// The player picks one of so many.
    Choice(usize),
    /// A roll or a choice has come round again with nothing changed, so nothing new can follow.
    /// The number says how many of them back it was first made, from 0.
    Circle(usize),
    /// `game.target` or `game.item` was looked at.
    Subject,
    Handler(FunctionId),
    /// `game.requires` was not met.
    Guess,
    Hint(Vec<String>),
}

#[derive(Debug, Default)]
pub struct Trace {
    pub entries: Vec<TraceEntry>,
    read: BTreeSet<Fact>,
    /// One for each roll and choice so far.
    picks: Vec<PickState>,
    has_circled: bool,
}

/// All that decides what follows a roll or a choice.
#[derive(Debug, PartialEq)]
struct PickState {
    /// Where the script is and what its variables hold, as `_moments.py` words it.
    script: String,
    story: StoryState,
    /// The facts written unread, each with whether it was set rather than added to. Such a write
    /// may change nothing in this story, and still do in another.
    blind_writes: BTreeSet<(Fact, bool)>,
}

impl Trace {
    pub fn read(&mut self, fact: Fact) {
        if !self.read.contains(&fact) {
            self.read.insert(fact.clone());
            self.entries.push(TraceEntry::Read(fact));
        }
    }

    pub fn has_read(&self, fact: &Fact) -> bool {
        self.read.contains(fact)
    }

    /// Records a roll or a choice, or a circle if the script has been here before.
    pub fn pick(&mut self, story: &StoryState, script: String, pick: TraceEntry) {
        let (mut read, mut blind_writes) = (BTreeSet::new(), BTreeSet::new());
        for entry in &self.entries {
            match entry {
                TraceEntry::Read(fact) => _ = read.insert(fact),
                TraceEntry::Set(fact) | TraceEntry::Add(fact) if !read.contains(fact) => {
                    blind_writes.insert((fact.clone(), matches!(entry, TraceEntry::Set(_))));
                }
                _ => {}
            }
        }
        let story = StoryState { random: Default::default(), ..story.clone() };
        let state = PickState { script, story, blind_writes };
        let circle = self.picks.iter().rev().position(|earlier| *earlier == state);
        self.has_circled |= circle.is_some();
        self.entries.push(circle.map_or(pick, TraceEntry::Circle));
        self.picks.push(state);
    }

    /// Whether there is no point in letting the handler go on.
    pub fn is_spent(&self) -> bool {
        self.has_circled || self.picks.len() > MOST_PICKS
    }

    /// Takes back the writes among the entries from `first` on, which a rollback has undone.
    pub fn discard_writes(&mut self, first: usize) {
        let mut later = self.entries.split_off(first);
        later.retain(|entry| !matches!(entry, TraceEntry::Set(_) | TraceEntry::Add(_)));
        self.entries.append(&mut later);
    }
}
