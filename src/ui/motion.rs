//! The short transitions of the interface. They are looks alone: nothing waits for one.

use std::collections::BTreeMap;

use crate::content::ticks;

/// For so many ticks a control that a key has pressed looks pressed.
const PRESS_TICKS: u64 = 7;

#[derive(Default)]
pub struct Motion {
    /// Off, each is over at once.
    pub is_on: bool,
    /// It counts in pauses too.
    pub clock: u64,
    /// The keys of the control that has the pointer or the focus, of the one before it, and of the
    /// last that was pressed, each with when that came about.
    lit: Option<(String, u64)>,
    unlit: Option<(String, u64)>,
    pressed: Option<(String, u64)>,
    /// When each pane came up.
    opened: BTreeMap<String, u64>,
}

impl Motion {
    /// Says whether it is another than before.
    pub fn light(&mut self, key: Option<&String>) -> bool {
        let is_new = self.lit.as_ref().map(|(lit, _)| lit) != key;
        if is_new {
            let old = std::mem::replace(&mut self.lit, key.map(|key| (key.clone(), self.clock)));
            self.unlit = old.map(|(key, _)| (key, self.clock));
        }
        is_new
    }

    pub fn press(&mut self, key: &str) {
        self.pressed = Some((key.to_owned(), self.clock));
    }

    pub fn follow_panes<'a>(&mut self, keys: impl Iterator<Item = &'a String>) {
        let since =
            |key: &String| (key.clone(), self.opened.get(key).copied().unwrap_or(self.clock));
        self.opened = keys.map(since).collect();
    }

    fn progress(&self, since: u64, seconds: f32) -> f32 {
        let length = if self.is_on { ticks(seconds) } else { 0 };
        (((self.clock - since) as f32 + 1.0) / (length as f32 + 1.0)).min(1.0)
    }

    /// How far a control has taken its look for the pointer, from 0 to 1.
    pub fn heat(&self, key: &str, seconds: f32) -> f32 {
        match (&self.lit, &self.unlit) {
            (Some((lit, since)), _) if lit == key => self.progress(*since, seconds),
            (_, Some((unlit, since))) if unlit == key => 1.0 - self.progress(*since, seconds),
            _ => 0.0,
        }
    }

    pub fn is_pressed(&self, key: &str) -> bool {
        let is_recent =
            |(pressed, since): &(String, u64)| pressed == key && self.clock < since + PRESS_TICKS;
        self.is_on && self.pressed.as_ref().is_some_and(is_recent)
    }

    pub fn opacity(&self, pane: &str, seconds: f32) -> f32 {
        self.opened.get(pane).map_or(1.0, |since| self.progress(*since, seconds))
    }
}

#[test]
fn a_look_fades_in_and_out_and_then_rests() {
    let (mut motion, key) = (Motion { is_on: true, ..Motion::default() }, "a".to_owned());
    let heats = |motion: &mut Motion| {
        [0, 1, 2, 9].map(|ticks| {
            motion.clock += ticks;
            motion.heat("a", 0.05)
        })
    };
    motion.light(Some(&key));
    assert_eq!(heats(&mut motion), [0.25, 0.5, 1.0, 1.0]);
    motion.light(None);
    assert_eq!(heats(&mut motion), [0.75, 0.5, 0.0, 0.0]);
    motion.is_on = false;
    motion.light(Some(&key));
    assert_eq!(heats(&mut motion), [1.0; 4]);
}
