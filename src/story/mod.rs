//! Every lasting fact of a playthrough, and the rules by which scripts change them. Nothing here knows
//! how long anything takes to show.

pub mod access;
mod actions;
mod changes;
pub mod dialog;
mod history;
pub mod host;
pub mod names;
pub mod package;
pub mod places;
pub mod random;
pub mod registry;
pub mod step;
pub mod trace;
pub mod transaction;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::Serialize;

use self::history::History;
use self::random::Random;
use self::registry::Registry;
use self::trace::Fact;
use crate::content::problem::unknown;
use crate::content::scene::{Scene, Shot};
use crate::content::set::Spot;
use crate::content::{Chapter, Content, Value};
use crate::frame::Sound;

/// All that stays the same while a game is played: its files, and what its scripts declare.
#[derive(Debug)]
pub struct Project {
    pub content: Content,
    pub registry: Registry,
}

/// It may hold names that the game no longer has, which came with a save and go back into the next.
/// `scene`, `shot` and `player` always name something.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Story {
    pub variables: BTreeMap<String, Value>,
    pub chapter: Option<String>,
    pub player: String,
    pub actors: BTreeMap<String, Actor>,
    pub scene: String,
    pub shot: String,
    /// During a close-up, the shot to go back to.
    pub shot_behind: Option<String>,
    /// By scene, then prop: only what differs from the scene's files.
    pub props: BTreeMap<String, BTreeMap<String, PropChange>>,
    /// Ticks left.
    pub timers: BTreeMap<String, u32>,
    /// The open dialog menus, outermost first.
    pub menus: Vec<String>,
    /// The once-only dialog options that have been chosen.
    pub chosen: BTreeSet<String>,
    /// The keys for which `first_time` has answered.
    pub seen: BTreeSet<String>,
    /// Events that wait for the running handler to end.
    pub queue: VecDeque<Event>,
    pub music: Option<Sound>,
    pub ambience: Option<Sound>,
    pub random: Random,
    pub ending: Option<String>,
    pub history: History,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actor {
    /// None while off stage.
    pub scene: Option<String>,
    /// A point that stands for the actor's region. Scripts learn only what can be reached from it.
    pub spot: Spot,
    /// The mark that `spot` is, if it is one, so that a save follows a mark that has moved.
    pub mark: Option<String>,
    /// In the order picked up.
    pub inventory: Vec<String>,
    pub follows: Option<String>,
    /// The actor whose model is on each joint.
    pub carries: BTreeMap<String, String>,
    /// The clip that loops in place of `idle`.
    pub pose: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropChange {
    pub hidden: Option<bool>,
    pub state: Option<String>,
}

/// What a handler answers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A new game opens.
    Begin,
    Act(Action),
    Step {
        zone: String,
    },
    StepOff {
        zone: String,
    },
    Timer {
        name: String,
    },
    /// A dialog option is picked, by its key.
    Choose {
        option: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Action {
    pub verb: Verb,
    pub target: Target,
    /// The inventory item that is used on the target.
    pub item: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Look,
    Use,
    Talk,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Target {
    Hotspot(String),
    Actor(String),
    Item(String),
}

impl Target {
    /// What players see it called, in their language. None if the game has no such thing in that scene.
    pub fn shown<'a>(&self, content: &'a Content, scene: &str) -> Option<&'a str> {
        let written = match self {
            Self::Hotspot(name) => &content.scenes.get(scene)?.hotspots.get(name)?.name,
            Self::Actor(name) => &content.cast.get(name)?.name,
            Self::Item(name) => &content.items.get(name)?.name,
        };
        Some(content.translations.name(written))
    }

    pub fn name(&self) -> &str {
        let (Self::Hotspot(name) | Self::Actor(name) | Self::Item(name)) = self;
        name
    }
}

impl Story {
    /// What the game's files give once these chapters have begun, before any handler has touched it. A save
    /// need not hold any of that. The player has yet to enter a scene.
    pub fn untouched(project: &Project, chapters: &[String]) -> Self {
        let content = &project.content;
        let actors = content.cast.keys().map(|name| (name.clone(), Actor::default())).collect();
        let variables = project.registry.variables.clone();
        let mut story =
            Self { variables, actors, player: content.player.clone(), ..Self::default() };
        for (name, scene) in &content.scenes {
            for (actor, mark) in &scene.actors {
                story.place(content, actor, name, Some(mark));
            }
        }
        for chapter in chapters.iter().filter_map(|name| content.chapter(name).ok()) {
            story.open_chapter(chapter);
        }
        story.history.touched.clear();
        story
    }

    /// Sets what a chapter starts with, short of moving the player.
    pub fn open_chapter(&mut self, chapter: &Chapter) {
        self.chapter = Some(chapter.name.clone());
        self.history.chapters.retain(|begun| *begun != chapter.name);
        self.history.chapters.push(chapter.name.clone());
        if let Some(player) = &chapter.player {
            self.player = player.clone();
        }
        for (name, value, _) in &chapter.variables {
            self.set_variable(name, value.clone());
        }
        if let Some(inventory) = &chapter.inventory {
            let player = self.player.clone();
            for item in self.actor_mut(&player).inventory.clone() {
                self.take_item(&player, &item);
            }
            for item in inventory {
                self.give_item(&player, item);
            }
        }
    }

    pub fn set_variable(&mut self, name: &str, value: Value) {
        self.history.touch(Fact::Variable(name.to_owned()));
        self.variables.insert(name.to_owned(), value);
    }

    pub fn give_item(&mut self, actor: &str, item: &str) {
        self.history.touch(Fact::Has(actor.to_owned(), item.to_owned()));
        let inventory = &mut self.actor_mut(actor).inventory;
        if !inventory.iter().any(|held| held == item) {
            inventory.push(item.to_owned());
        }
    }

    pub fn take_item(&mut self, actor: &str, item: &str) {
        self.history.touch(Fact::Has(actor.to_owned(), item.to_owned()));
        self.actor_mut(actor).inventory.retain(|held| held != item);
    }

    /// An actor whose place is about to be set.
    pub fn move_actor(&mut self, name: &str) -> &mut Actor {
        self.history.touch(Fact::Whereabouts(name.to_owned()));
        self.actor_mut(name)
    }

    pub fn remove_actor(&mut self, name: &str) {
        self.move_actor(name).scene = None;
    }

    pub fn actor_mut(&mut self, name: &str) -> &mut Actor {
        self.actors.entry(name.to_owned()).or_default()
    }

    /// The player's items, less any that the game no longer has.
    pub fn inventory<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a String> {
        self.actors[&self.player].inventory.iter().filter(|item| content.items.contains_key(*item))
    }

    pub fn current_scene<'a>(&self, content: &'a Content) -> &'a Scene {
        &content.scenes[&self.scene]
    }

    pub fn current_shot<'a>(&self, content: &'a Content) -> &'a Shot {
        let scene = self.current_scene(content);
        scene.shots.iter().find(|shot| shot.name == self.shot).unwrap_or(&scene.shots[0])
    }

    pub fn is_here(&self, actor: &str) -> bool {
        self.actors.get(actor).is_some_and(|actor| actor.scene.as_ref() == Some(&self.scene))
    }

    fn change_of(&self, scene: &str, prop: &str) -> Option<&PropChange> {
        self.props.get(scene)?.get(prop)
    }

    pub fn is_shown(&self, content: &Content, scene: &str, prop: &str) -> bool {
        let at_first = || {
            content
                .scenes
                .get(scene)
                .and_then(|scene| scene.props.get(prop))
                .is_some_and(|p| p.starts_hidden)
        };
        !self.change_of(scene, prop).and_then(|change| change.hidden).unwrap_or_else(at_first)
    }

    pub fn prop_state<'a>(
        &'a self,
        content: &'a Content,
        scene: &str,
        prop: &str,
    ) -> Option<&'a String> {
        let states = &content.scenes.get(scene)?.props.get(prop)?.states;
        self.change_of(scene, prop)
            .and_then(|change| change.state.as_ref())
            .filter(|s| states.contains(s))
            .or(states.first())
    }

    /// Shows or hides a prop, or sets its state; what is left as none stays as it is.
    pub fn change_prop(
        &mut self,
        content: &Content,
        scene: &str,
        name: &str,
        wanted: PropChange,
    ) -> Result<(), String> {
        let prop = content.scene(scene)?.prop(name)?;
        if let Some(state) = wanted.state.as_ref().filter(|state| !prop.states.contains(state)) {
            return Err(format!("`{name}`: {}", unknown("state", state, &prop.states)));
        }
        self.history.touch_prop(scene, name, &wanted);
        let changes = self.props.entry(scene.to_owned()).or_default();
        let old = changes.remove(name).unwrap_or_default();
        let change = PropChange {
            hidden: wanted.hidden.or(old.hidden).filter(|&hidden| hidden != prop.starts_hidden),
            state: wanted.state.or(old.state).filter(|state| Some(state) != prop.states.first()),
        };
        if change != PropChange::default() {
            changes.insert(name.to_owned(), change);
        }
        self.props.retain(|_, changes| !changes.is_empty());
        Ok(())
    }

    /// Cuts to a shot of the current scene, remembering the way back from a close-up.
    pub fn cut_to(&mut self, content: &Content, name: &str) -> Result<(), String> {
        let shot = self.current_scene(content).shot(name)?;
        if !shot.is_closeup {
            self.shot_behind = None;
        } else if !self.current_shot(content).is_closeup {
            self.shot_behind = Some(self.shot.clone());
        }
        self.shot = shot.name.clone();
        Ok(())
    }

    /// Returns whether there was a close-up to leave.
    pub fn leave_closeup(&mut self) -> bool {
        self.shot_behind.take().map(|shot| self.shot = shot).is_some()
    }

    /// Runs the timers for one tick, and queues those that run out.
    pub fn count_down(&mut self) {
        self.timers.retain(|name, ticks| {
            *ticks = ticks.saturating_sub(1);
            if *ticks == 0 {
                self.queue.push_back(Event::Timer { name: name.clone() });
            }
            *ticks > 0
        });
    }
}

/// A new game, with its opening queued. `chapter` and `scene` start it somewhere else, for authors.
pub fn begin(
    project: &Project,
    chapter: Option<&str>,
    scene: Option<&str>,
) -> Result<Story, String> {
    let content = &project.content;
    let mut story = Story::untouched(project, &[]);
    let last = chapter.map(|name| content.chapter(name)).transpose()?.map(|chapter| &chapter.name);
    // A later chapter starts from what the earlier ones declare.
    let earlier =
        content.chapters.iter().position(|chapter| Some(&chapter.name) == last).unwrap_or(0);
    let mut start = &content.start;
    for (index, chapter) in content.chapters.iter().take(earlier + 1).enumerate() {
        story.open_chapter(chapter);
        start = chapter.start.as_ref().unwrap_or(start);
        if index == 0 {
            // The first player stands at the game's start, even if a later chapter has another.
            story.enter(content, &content.start.scene, content.start.mark.as_deref());
        }
    }
    story.enter(content, &start.scene, start.mark.as_deref());
    if let Some(scene) = scene.filter(|scene| *scene != story.scene) {
        content.scene(scene)?;
        story.enter(content, scene, None);
    }
    story.queue.push_back(Event::Begin);
    Ok(story)
}
