//! The scene, its props, and who is where.

use glam::Vec3;

use crate::content::Content;
use crate::content::problem::unknown;
use crate::content::set::Spot;
use crate::story::conversation::Conversation;
use crate::story::fact::Fact;
use crate::story::state::{Actor, PropChange};

use super::Story;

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
