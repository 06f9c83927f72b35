//! The story as plain data. Rules never see it like this: they go through `Story`'s accessors.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rpds::RedBlackTreeMapSync;

use super::conversation::Conversation;
use super::event::Event;
use super::fact::Fact;
use super::random::Random;
use crate::content::Value;
use crate::content::set::Spot;
use crate::frame::Sound;

/// It may hold names that the game no longer has, which came with a save and go back into the
/// next. `scene`, `shot` and `player` always name something.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoryState {
    /// A copy shares all that it does not change, since the solver makes several for each move.
    pub variables: RedBlackTreeMapSync<String, Value>,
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
    /// It lies over the menus and the screens.
    pub conversation: Option<Conversation>,
    /// The open modal screens, the topmost last.
    pub screens: Vec<String>,
    /// Whether they were opened after the dialog. It is false unless both are open.
    pub is_screen_over_dialog: bool,
    /// The other screens that are not shown or hidden as they are in a new game.
    pub switched_screens: BTreeSet<String>,
    /// The dialog options that have been chosen.
    pub chosen: BTreeSet<String>,
    /// The keys for which `first_time` has answered, and Yarn's marks.
    pub seen: BTreeSet<String>,
    /// Events that wait for the running handler to end.
    pub queue: VecDeque<Event>,
    pub music: Option<Sound>,
    pub ambience: Option<Sound>,
    /// The sRGB colour that multiplies the scene.
    pub tint: Option<[u8; 3]>,
    pub random: Random,
    pub ending: Option<Ending>,
}

impl StoryState {
    pub fn set_variable(&mut self, name: &str, value: Value) {
        if self.variables.get(name) != Some(&value) {
            self.variables.insert_mut(name.to_owned(), value);
        }
    }

    /// Whether a view that has read a fact would find the same in another story. A view cannot ask
    /// where in a scene anyone stands.
    pub fn looks_alike(&self, other: &Self, fact: &Fact) -> bool {
        fn alike<'a, T: PartialEq>(
            pair: [&'a StoryState; 2],
            part: impl Fn(&'a StoryState) -> T,
        ) -> bool {
            part(pair[0]) == part(pair[1])
        }
        let pair = [self, other];
        match fact {
            Fact::Place => alike(pair, |state| {
                (&state.scene, &state.shot, &state.menus, &state.conversation, &state.screens)
            }),
            Fact::Player => alike(pair, |state| &state.player),
            Fact::Party => alike(pair, |state| {
                Vec::from_iter(state.actors.values().map(|actor| &actor.follows))
            }),
            Fact::Chapter => alike(pair, |state| &state.chapter),
            Fact::Whereabouts(name) => {
                alike(pair, |state| state.actors.get(name).map(|actor| &actor.scene))
            }
            Fact::Costume(name) => {
                alike(pair, |state| state.actors.get(name).map(|actor| &actor.costume))
            }
            Fact::Variable(name) => alike(pair, |state| state.variables.get(name)),
            Fact::Seen(key) => alike(pair, |state| state.seen.contains(key)),
            Fact::Chosen(option) => alike(pair, |state| state.chosen.contains(option)),
            Fact::Screen(id) => alike(pair, |state| state.switched_screens.contains(id)),
            Fact::Timer(name) => alike(pair, |state| state.timers.contains_key(name)),
            Fact::Has(name, item) => alike(pair, |state| {
                state.actors.get(name).map(|actor| actor.inventory.contains(item))
            }),
            Fact::Order(name) => {
                alike(pair, |state| state.actors.get(name).map(|actor| &actor.inventory))
            }
            Fact::Hidden(scene, prop) | Fact::State(scene, prop) => {
                alike(pair, |state| state.props.get(scene).and_then(|props| props.get(prop)))
            }
            Fact::Tally(members) => {
                members.iter().all(|(member, _)| self.looks_alike(other, member))
            }
        }
    }

    pub fn actor_mut(&mut self, name: &str) -> &mut Actor {
        self.actors.entry(name.to_owned()).or_default()
    }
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
    /// The mark that they sit on, in front of which `spot` is.
    pub seat: Option<String>,
    pub costume: Option<String>,
    pub expression: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropChange {
    pub hidden: Option<bool>,
    pub state: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub name: String,
    /// A death or the like, which does not count as finishing the game.
    pub is_lost: bool,
}

/// One of the two sounds that loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Track {
    Music,
    Ambience,
}
