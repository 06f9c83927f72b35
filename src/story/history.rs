//! What a playthrough has done to the story. No script can read it: it is there so that a save goes
//! on meaning the same when an update changes what a new game starts with.

use std::collections::{BTreeMap, BTreeSet};

use super::fact::Fact;
use super::state::PropChange;
use crate::content::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Every fact that has been given a value, even the one that it had.
    pub touched: BTreeSet<Fact>,
    /// The chapters that have been begun, the latest last.
    pub chapters: Vec<String>,
    /// Saved values whose variables are now of another type.
    pub set_aside: BTreeMap<String, Value>,
}

impl History {
    pub fn touch(&mut self, fact: Fact) {
        self.touched.insert(fact);
    }

    pub fn touch_prop(&mut self, scene: &str, prop: &str, change: &PropChange) {
        if change.hidden.is_some() {
            self.touch(Fact::Hidden(scene.to_owned(), prop.to_owned()));
        }
        if change.state.is_some() {
            self.touch(Fact::State(scene.to_owned(), prop.to_owned()));
        }
    }

    pub fn has_touched(&self, fact: Fact) -> bool {
        self.touched.contains(&fact)
    }
}
