//! The moments that the player can step back to. Each is a save, so it has the same rolls ahead.

use std::collections::VecDeque;

use crate::save::Save;

const DEPTH: usize = 128;

pub struct Moment {
    /// With no log of its own.
    pub save: Save,
    /// How long the log was.
    pub logged: usize,
}

#[derive(Default)]
pub struct Past {
    moments: VecDeque<Moment>,
    /// From before the player set off. It counts once the walk has led to a handler.
    departure: Option<Moment>,
}

impl Past {
    pub fn push(&mut self, moment: Moment) {
        if self.moments.len() == DEPTH {
            self.moments.pop_front();
        }
        self.moments.push_back(moment);
        self.departure = None;
    }

    pub fn set_off(&mut self, moment: Moment) {
        self.departure = Some(moment);
    }

    pub fn arrive(&mut self) {
        if let Some(moment) = self.departure.take() {
            self.push(moment);
        }
    }

    pub fn pop(&mut self) -> Option<Moment> {
        self.departure = None;
        self.moments.pop_back()
    }

    pub fn is_empty(&self) -> bool {
        self.moments.is_empty()
    }
}
