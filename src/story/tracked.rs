//! The story behind accessors that note each read and write as it happens.
//!
//! Every rule goes through these, so none has to say what it depends on. The solver's footprints,
//! what a save counts as touched, and when followers must catch up all come from the one record.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

use super::conversation::Conversation;
use super::event::Event;
use super::expression::Expression;
use super::fact::Fact;
use super::history::History;
use super::random::Random;
use super::state::{Actor, Ending, PropChange, StoryState, Track};
use super::trace::{Abstraction, Trace, TraceEntry};
use crate::content::problem::unknown;
use crate::content::set::Spot;
use crate::content::switch::Switch;
use crate::content::{Content, Value};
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

/// Variables, items, timers and other plain facts.
impl Story {
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.read(|| Fact::Variable(name.to_owned()));
        self.state.variables.get(name)
    }

    /// What a variable holds, if the solver is treating it as a symbolic number or text.
    pub fn expression(&self, name: &str) -> Option<Expression> {
        self.with_trace(|trace| trace.expression(name))?
    }

    pub fn set_variable(&mut self, name: &str, value: Value) {
        if self.expression(name).is_some() {
            return self.note(TraceEntry::Assign(name.to_owned(), Expression::Constant(value)));
        }
        self.write(Fact::Variable(name.to_owned()));
        self.state.set_variable(name, value);
    }

    /// Unlike reading and then setting, this lets the solver see that a score decides nothing.
    pub fn add_to_variable(&mut self, name: &str, amount: i64) -> Result<(), String> {
        let too_large = || format!("`{name}` holds whole numbers of up to 18 digits");
        if let Some(held) = self.expression(name) {
            let sum = held.plus(amount).ok_or_else(too_large)?;
            self.note(TraceEntry::Assign(name.to_owned(), sum));
            return Ok(());
        }
        let Some(Value::Int(number)) = self.state.variables.get(name) else {
            return Err(format!("`{name}` is no whole number"));
        };
        let sum = number.checked_add(amount).ok_or_else(too_large)?;
        self.state.set_variable(name, Value::Int(sum));
        self.note(TraceEntry::Add(Fact::Variable(name.to_owned())));
        self.history.touch(Fact::Variable(name.to_owned()));
        self.revision += 1;
        Ok(())
    }

    pub fn chapter(&self) -> Option<&str> {
        self.read(|| Fact::Chapter);
        self.state.chapter.as_deref()
    }

    pub fn set_chapter(&mut self, name: &str) {
        self.write(Fact::Chapter);
        self.state.chapter = Some(name.to_owned());
        self.history.chapters.retain(|begun| begun != name);
        self.history.chapters.push(name.to_owned());
    }

    /// True only the first time that it is asked with a key.
    pub fn is_first_time(&mut self, key: &str) -> bool {
        self.write_part(Fact::Seen(key.to_owned()));
        self.state.seen.insert(key.to_owned())
    }

    pub fn has_seen(&self, key: &str) -> bool {
        self.read(|| Fact::Seen(key.to_owned()));
        self.state.seen.contains(key)
    }

    pub fn set_seen(&mut self, key: &str, is_seen: bool) {
        self.write(Fact::Seen(key.to_owned()));
        if is_seen {
            self.state.seen.insert(key.to_owned());
        } else {
            self.state.seen.remove(key);
        }
    }

    pub fn was_chosen(&self, option: &str) -> bool {
        self.read(|| Fact::Chosen(option.to_owned()));
        self.state.chosen.contains(option)
    }

    pub fn mark_chosen(&mut self, option: &str) {
        self.write(Fact::Chosen(option.to_owned()));
        self.state.chosen.insert(option.to_owned());
    }

    pub fn has_item(&self, actor: &str, item: &str) -> bool {
        self.read(|| Fact::Has(actor.to_owned(), item.to_owned()));
        self.state.actors[actor].inventory.iter().any(|held| held == item)
    }

    pub fn count_items(&self, content: &Content, actor: &str) -> i64 {
        let fact = |item: &String| Fact::Has(actor.to_owned(), item.clone());
        let is_tallied = |item: &&String| {
            let is_so = |trace: &mut Trace| {
                trace.abstraction.counts_items && trace.is_untouched(&fact(item))
            };
            self.with_trace(is_so) == Some(true)
        };
        let (tallied, others): (Vec<_>, Vec<_>) = content.items.keys().partition(is_tallied);
        let mut count = others.into_iter().filter(|item| self.has_item(actor, item)).count() as i64;
        if !tallied.is_empty() {
            let held = &self.state.actors[actor].inventory;
            let sum = tallied.iter().filter(|item| held.contains(item)).count() as i64;
            let members = tallied.into_iter().map(|item| (fact(item), 1)).collect();
            count += self.with_trace(|trace| trace.tally(members, sum)).unwrap_or(sum);
        }
        count
    }

    /// In the order picked up, less any that the game no longer has.
    pub fn items<'a>(&'a self, content: &'a Content, actor: &str) -> Vec<&'a String> {
        self.read(|| Fact::Order(actor.to_owned()));
        let held = self.state.actors[actor].inventory.iter();
        held.filter(|item| content.items.contains_key(*item)).collect()
    }

    pub fn give_item(&mut self, actor: &str, item: &str) {
        self.write(Fact::Has(actor.to_owned(), item.to_owned()));
        let inventory = &mut self.state.actor_mut(actor).inventory;
        if !inventory.iter().any(|held| held == item) {
            inventory.push(item.to_owned());
        }
    }

    pub fn take_item(&mut self, actor: &str, item: &str) {
        self.write(Fact::Has(actor.to_owned(), item.to_owned()));
        self.state.actor_mut(actor).inventory.retain(|held| held != item);
    }

    /// To the solver this sets every item. A save counts as touched only those that were held.
    pub fn take_all_items(&mut self, content: &Content, actor: &str) {
        for item in content.items.keys() {
            self.with_trace(|trace| trace.set(Fact::Has(actor.to_owned(), item.clone())));
        }
        for item in std::mem::take(&mut self.state.actor_mut(actor).inventory) {
            self.history.touch(Fact::Has(actor.to_owned(), item));
        }
        self.revision += 1;
    }

    pub fn is_timer_running(&self, name: &str) -> bool {
        self.read(|| Fact::Timer(name.to_owned()));
        self.state.timers.contains_key(name)
    }

    /// Starts a timer anew, or with none stops it.
    pub fn set_timer(&mut self, name: &str, ticks: Option<u32>) {
        self.write(Fact::Timer(name.to_owned()));
        self.state
            .queue
            .retain(|event| !matches!(event, Event::Timer { name: due } if due == name));
        match ticks {
            Some(ticks) => self.state.timers.insert(name.to_owned(), ticks.max(1)),
            None => self.state.timers.remove(name),
        };
    }

    /// Has a timer run out now. False if it is not running, or waits for a conversation.
    pub fn fire_timer(&mut self, name: &str) -> bool {
        let is_running = self.is_timer_running(name) && self.conversation().is_none();
        if is_running {
            self.set_timer(name, None);
            self.push_event(Event::Timer { name: name.to_owned() });
        }
        is_running
    }

    /// Runs the timers for one tick. One that is due runs out only when no other event waits, so
    /// to every handler a timer is either running or has been answered.
    pub fn count_down(&mut self) {
        if self.state.conversation.is_some() {
            return;
        }
        let mut due = None;
        for (name, ticks) in &mut self.state.timers {
            if *ticks > 1 {
                *ticks -= 1;
            } else if due.is_none() {
                due = Some(name.clone());
            }
        }
        if let Some(name) = due
            && self.state.queue.is_empty()
        {
            self.fire_timer(&name);
        }
    }
}

/// The scene, its props, and who is where.
impl Story {
    pub fn scene(&self) -> &str {
        self.read(|| Fact::Place);
        &self.state.scene
    }

    pub fn shot(&self) -> &str {
        self.read(|| Fact::Place);
        &self.state.shot
    }

    /// During a close-up, the shot to go back to.
    pub fn shot_behind(&self) -> Option<&str> {
        self.read(|| Fact::Place);
        self.state.shot_behind.as_deref()
    }

    pub fn set_scene(&mut self, name: &str) {
        self.write_part(Fact::Place);
        self.state.scene = name.to_owned();
    }

    pub fn set_shot(&mut self, shot: String, behind: Option<String>) {
        self.write_part(Fact::Place);
        (self.state.shot, self.state.shot_behind) = (shot, behind);
    }

    /// The open dialog menus, outermost first.
    pub fn menus(&self) -> &[String] {
        self.read(|| Fact::Place);
        &self.state.menus
    }

    pub fn set_menus(&mut self, menus: Vec<String>) {
        self.write_part(Fact::Place);
        self.state.is_screen_over_dialog &= !menus.is_empty();
        self.state.menus = menus;
    }

    pub fn conversation(&self) -> Option<&Conversation> {
        self.read(|| Fact::Place);
        self.state.conversation.as_ref()
    }

    pub fn set_conversation(&mut self, conversation: Option<Conversation>) {
        self.write_part(Fact::Place);
        self.state.conversation = conversation;
    }

    /// The modal ones, the topmost last.
    pub fn open_screens(&self) -> &[String] {
        self.read(|| Fact::Place);
        &self.state.screens
    }

    pub fn is_screen_over_dialog(&self) -> bool {
        self.read(|| Fact::Place);
        self.state.is_screen_over_dialog
    }

    pub fn set_open_screens(&mut self, screens: Vec<String>, is_over_dialog: bool) {
        self.write_part(Fact::Place);
        self.state.is_screen_over_dialog =
            is_over_dialog && !screens.is_empty() && !self.state.menus.is_empty();
        self.state.screens = screens;
    }

    /// Whether a screen that is not modal is shown or hidden otherwise than in a new game.
    pub fn is_screen_switched(&self, id: &str) -> bool {
        self.read(|| Fact::Screen(id.to_owned()));
        self.state.switched_screens.contains(id)
    }

    pub fn switch_screen(&mut self, id: &str, is_switched: bool) {
        self.write(Fact::Screen(id.to_owned()));
        self.state.switched_screens.retain(|other| other != id);
        self.state.switched_screens.extend(is_switched.then(|| id.to_owned()));
    }

    fn change_of(&self, scene: &str, prop: &str) -> Option<&PropChange> {
        self.state.props.get(scene)?.get(prop)
    }

    pub fn is_shown(&self, content: &Content, scene: &str, prop: &str) -> bool {
        self.read(|| Fact::Hidden(scene.to_owned(), prop.to_owned()));
        if let Some(hidden) = self.change_of(scene, prop).and_then(|change| change.hidden) {
            return !hidden;
        }
        let declared = content.scenes.get(scene).and_then(|scene| scene.props.get(prop));
        declared.is_none_or(|prop| !prop.starts_hidden)
    }

    pub fn prop_state<'a>(
        &'a self,
        content: &'a Content,
        scene: &str,
        prop: &str,
    ) -> Option<&'a String> {
        self.read(|| Fact::State(scene.to_owned(), prop.to_owned()));
        let states = &content.scenes.get(scene)?.props.get(prop)?.states;
        let changed = self.change_of(scene, prop).and_then(|change| change.state.as_ref());
        changed.filter(|state| states.contains(state)).or(states.first())
    }

    /// Shows or hides a prop, or sets its state; what is left as none stays as it is. It moves
    /// nobody off a floor that goes, as `set_hidden` in `places.rs` does.
    pub fn change_prop(
        &mut self,
        content: &Content,
        scene: &str,
        name: &str,
        wanted: PropChange,
    ) -> Result<(), String> {
        let prop = content.scene(scene)?.prop(name)?;
        if let Some(state) = &wanted.state {
            if !prop.states.contains(state) {
                return Err(format!("`{name}`: {}", unknown("state", state, &prop.states)));
            }
            self.write(Fact::State(scene.to_owned(), name.to_owned()));
        }
        if wanted.hidden.is_some() {
            self.write(Fact::Hidden(scene.to_owned(), name.to_owned()));
        }
        let moves = wanted.hidden.is_some() || prop.model.is_some();
        self.has_stale_followers |= moves && content.scenes[scene].set.is_ground(name);

        let changes = self.state.props.entry(scene.to_owned()).or_default();
        let old = changes.remove(name).unwrap_or_default();
        let change = PropChange {
            hidden: wanted.hidden.or(old.hidden).filter(|&hidden| hidden != prop.starts_hidden),
            state: wanted.state.or(old.state).filter(|state| Some(state) != prop.states.first()),
        };
        if change != PropChange::default() {
            changes.insert(name.to_owned(), change);
        }
        self.state.props.retain(|_, changes| !changes.is_empty());
        Ok(())
    }

    pub fn player(&self) -> &str {
        self.read(|| Fact::Player);
        &self.state.player
    }

    pub fn set_player(&mut self, actor: &str) {
        // The solver keeps the places of the player and of their followers relative to who the
        // player is, so each of those changes with it.
        self.read(|| Fact::Party);
        for (name, other) in &self.state.actors {
            if other.follows.is_some() || name == actor || *name == self.state.player {
                self.read_whereabouts(name);
                self.read(|| Fact::Whereabouts(name.clone()));
            }
        }
        self.write(Fact::Player);
        self.has_stale_followers = true;
        self.state.player = actor.to_owned();
    }

    fn read_whereabouts(&self, actor: &str) -> &Actor {
        self.read(|| Fact::Place);
        if actor != self.player() {
            self.read(|| Fact::Whereabouts(actor.to_owned()));
        }
        &self.state.actors[actor]
    }

    fn write_whereabouts(&mut self, actor: &str) -> &mut Actor {
        self.state.actor_mut(actor);
        self.read_whereabouts(actor);
        let is_player = actor == self.state.player;
        self.write_part(if is_player { Fact::Place } else { Fact::Whereabouts(actor.to_owned()) });
        self.has_stale_followers = true;
        self.state.actor_mut(actor)
    }

    /// None while the actor is off stage.
    pub fn scene_of(&self, actor: &str) -> Option<&str> {
        self.read_whereabouts(actor).scene.as_deref()
    }

    pub fn spot_of(&self, actor: &str) -> Spot {
        self.read_whereabouts(actor).spot
    }

    /// The mark that an actor stands on, in whichever scene they are in.
    pub fn mark_of(&self, actor: &str) -> Option<&str> {
        self.read_whereabouts(actor).mark.as_deref()
    }

    /// Puts an actor somewhere on purpose, so that a save keeps them there whatever the update.
    pub fn put_actor(
        &mut self,
        actor: &str,
        scene: Option<&str>,
        spot: Spot,
        mark: Option<String>,
    ) {
        self.history.touch(Fact::Whereabouts(actor.to_owned()));
        let state = self.write_whereabouts(actor);
        state
            .seat
            .take_if(|_| (state.scene.as_deref(), state.spot.position) != (scene, spot.position));
        (state.scene, state.spot, state.mark) = (scene.map(str::to_owned), spot, mark);
    }

    /// Moves an actor within their scene, as they follow someone or lose their floor.
    pub fn shift_actor(&mut self, actor: &str, position: Vec3, mark: Option<String>) {
        let state = self.write_whereabouts(actor);
        state.seat.take_if(|_| state.spot.position != position);
        (state.spot.position, state.mark) = (position, mark);
    }

    pub fn costume_of(&self, actor: &str) -> Option<&str> {
        self.read(|| Fact::Costume(actor.to_owned()));
        self.state.actors.get(actor)?.costume.as_deref()
    }

    pub fn set_costume(&mut self, actor: &str, costume: Option<String>) {
        self.write(Fact::Costume(actor.to_owned()));
        self.state.actor_mut(actor).costume = costume;
    }

    pub fn leader_of(&self, actor: &str) -> Option<&str> {
        self.read(|| Fact::Party);
        self.state.actors[actor].follows.as_deref()
    }

    pub fn set_leader(&mut self, actor: &str, leader: Option<String>) {
        self.write_part(Fact::Party);
        self.write_whereabouts(actor).follows = leader;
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
