//! The story behind accessors that note each read and write as it happens.
//!
//! Every rule goes through these, so none has to say what it depends on. The solver's footprints,
//! what a save counts as touched, and when followers must catch up all come from the one record.

mod facts;
mod scene;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use super::event::Event;
use super::fact::Fact;
use super::history::History;
use super::random::Random;
use super::state::{Ending, StoryState, Track};
use super::trace::{Abstraction, Trace, TraceEntry};
use crate::content::Content;
use crate::content::switch::Switch;
use crate::frame::Sound;

#[derive(Clone, Debug, Default)]
pub struct Story {
    state: StoryState,
    history: History,
    /// Set while the solver plays a move. Copies share it, so a look at a checkpoint counts too.
    trace: Option<Arc<Mutex<Trace>>>,
    /// Counts every write, to whichever fact.
    revision: u64,
    /// Whether anything that decides where followers stand has been written since they caught up.
    has_stale_followers: bool,
}

impl PartialEq for Story {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && self.history == other.history
    }
}

/// The record.
impl Story {
    pub fn new(state: StoryState) -> Self {
        Self { state, ..Self::default() }
    }

    /// The whole of it, for saves, the picture and authors' tools. No rule may look here.
    pub fn state(&self) -> &StoryState {
        assert!(self.trace.is_none(), "a traced story is read through its accessors");
        &self.state
    }

    /// For building a story from a save, or from the solver's values. No rule may write here.
    pub fn state_mut(&mut self) -> &mut StoryState {
        assert!(self.trace.is_none(), "a traced story is written through its accessors");
        &mut self.state
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// Stays the same for as long as nothing is written.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn start_trace(&mut self, abstraction: Abstraction) {
        self.trace = Some(Arc::new(Mutex::new(Trace::new(abstraction))));
    }

    pub fn end_trace(&mut self) -> Vec<TraceEntry> {
        let entries = self.with_trace(|trace| std::mem::take(&mut trace.entries));
        self.trace = None;
        entries.unwrap_or_default()
    }

    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// Does nothing unless the story is being traced.
    pub fn with_trace<T>(&self, work: impl FnOnce(&mut Trace) -> T) -> Option<T> {
        let mut trace = self.trace.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        Some(work(&mut trace))
    }

    /// Tells the solver something that is no fact of the story.
    pub fn note(&self, entry: TraceEntry) {
        self.with_trace(|trace| trace.entries.push(entry));
    }

    /// Tells the solver of a roll or a choice. `script` says where in its run the script is.
    pub fn note_pick(&self, script: String, pick: TraceEntry) {
        self.with_trace(|trace| trace.pick(&self.state, script, pick));
    }

    /// Whether followers may have fallen behind since this was last asked.
    pub fn take_stale_followers(&mut self) -> bool {
        std::mem::take(&mut self.has_stale_followers)
    }

    /// Takes a closure, so that a story which nobody traces builds no fact.
    fn read(&self, fact: impl FnOnce() -> Fact) {
        self.with_trace(|trace| trace.read(fact()));
    }

    fn write(&mut self, fact: Fact) {
        self.with_trace(|trace| trace.set(fact.clone()));
        self.revision += 1;
        if fact.has_default() {
            self.history.touch(fact);
        }
    }

    /// Writes one part of a fact, whose new value therefore depends on the old.
    fn write_part(&mut self, fact: Fact) {
        self.read(|| fact.clone());
        self.note(TraceEntry::Set(fact));
        self.revision += 1;
    }
}

/// What no script can ask about, and so is no fact to the solver.
impl Story {
    pub fn turn_actor(&mut self, actor: &str, heading: f32) {
        self.state.actor_mut(actor).spot.heading = heading;
    }

    pub fn pose_of(&self, actor: &str) -> Option<&str> {
        self.state.actors[actor].pose.as_deref()
    }

    pub fn set_pose(&mut self, actor: &str, clip: Option<String>) {
        self.revision += 1;
        self.state.actor_mut(actor).pose = clip;
    }

    pub fn seat_of(&self, actor: &str) -> Option<&str> {
        self.state.actors[actor].seat.as_deref()
    }

    pub fn set_seat(&mut self, actor: &str, mark: Option<String>) {
        self.revision += 1;
        self.state.actor_mut(actor).seat = mark;
    }

    pub fn expression_of(&self, actor: &str) -> Option<&str> {
        self.state.actors[actor].expression.as_deref()
    }

    pub fn set_expression(&mut self, actor: &str, expression: Option<String>) {
        self.revision += 1;
        self.state.actor_mut(actor).expression = expression;
    }

    /// The actor whose model is on each of an actor's joints.
    pub fn loads_of(&self, actor: &str) -> &BTreeMap<String, String> {
        &self.state.actors[actor].carries
    }

    pub fn set_load(&mut self, actor: &str, joint: String, load: Option<String>) {
        self.revision += 1;
        let carries = &mut self.state.actor_mut(actor).carries;
        match load {
            Some(load) => carries.insert(joint, load),
            None => carries.remove(&joint),
        };
    }

    pub fn track(&self, track: Track) -> Option<&Sound> {
        match track {
            Track::Music => self.state.music.as_ref(),
            Track::Ambience => self.state.ambience.as_ref(),
        }
    }

    pub fn set_track(&mut self, track: Track, sound: Option<Sound>) {
        self.revision += 1;
        match track {
            Track::Music => self.state.music = sound,
            Track::Ambience => self.state.ambience = sound,
        }
    }

    pub fn tint(&self) -> Option<[u8; 3]> {
        self.state.tint
    }

    pub fn set_tint(&mut self, tint: Option<[u8; 3]>) {
        self.revision += 1;
        self.state.tint = tint;
    }

    /// Whether a prop of the current scene is there, and in the state that is asked for.
    pub fn is_on(&self, content: &Content, Switch { prop, state }: &Switch) -> bool {
        let scene = self.scene();
        self.is_shown(content, scene, prop)
            && (state.is_none() || state.as_ref() == self.prop_state(content, scene, prop))
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.state.ending.as_ref()
    }

    pub fn set_ending(&mut self, ending: Ending) {
        self.revision += 1;
        self.state.ending = Some(ending);
    }

    pub fn random_mut(&mut self) -> &mut Random {
        &mut self.state.random
    }

    /// The events that wait for the running handler to end.
    pub fn queue(&self) -> &VecDeque<Event> {
        &self.state.queue
    }

    pub fn queue_mut(&mut self) -> &mut VecDeque<Event> {
        &mut self.state.queue
    }

    pub fn push_event(&mut self, event: Event) {
        self.state.queue.push_back(event);
    }
}
