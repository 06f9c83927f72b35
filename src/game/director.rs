//! Keeps those who share the stage out of each other's way: the player, the routines, the cutscene,
//! and the handler whose steps it is given.

use super::acting::Conversation;
use super::cutscenes::{CutscenePlayer, HandlerActivity};
use super::performing::{begin_steps, show_effect};
use super::player::{Gait, PlayerControl, Unreachable};
use super::routines::Routines;
use super::transcript::Showing;
use super::world::World;
use crate::stage::RunningSteps;
use crate::story::context::Effect;
use crate::story::host::Scripts;
use crate::story::step::Step;
use crate::story::{Action, Story};

pub struct Director {
    pub world: World,
    pub player: PlayerControl,
    pub routines: Routines,
    pub cutscenes: CutscenePlayer,
    pub conversation: Conversation,
}

impl Director {
    pub fn new(scripts: Scripts) -> Self {
        Self {
            world: World::new(scripts),
            player: PlayerControl::default(),
            routines: Routines::default(),
            cutscenes: CutscenePlayer::default(),
            conversation: Conversation::default(),
        }
    }

    /// Drops all that is playing, and sets the stage for another story.
    pub fn start_over(&mut self, story: Story) {
        let world = &mut self.world;
        self.cutscenes.stop(world);
        self.routines.reset(world);
        self.conversation = Conversation::default();
        self.player.walk = None;
        (world.story, world.dissolve) = (story, None);
        world.profile.write_into(&world.project, &mut world.story);
        world.stage.reset(&world.project.content, &world.story);
        world.sounds.effects.clear();
    }

    pub fn holds_player(&self) -> bool {
        self.cutscenes.holds_player(&self.world)
    }

    /// Moves everyone on the stage by one tick.
    pub fn tick_stage(&mut self, handler: HandlerActivity) {
        // While an event waits, so does the player's walk: its handler has to see the story that
        // the event happened in.
        let must_wait = self.holds_player() || !self.world.story.queue().is_empty();
        let world = &mut self.world;
        self.conversation.direct(world, &mut self.cutscenes);
        if let Some(direction) = world.stage.directions.get_mut(world.story.player()) {
            direction.is_held = must_wait && self.player.walk.is_some();
        }
        world.stage.tick(&world.project.content, &world.story);
        world.dissolve.take_if(|dissolve| {
            dissolve.countdown.tick();
            dissolve.countdown.share_left() == 0.0
        });
        self.cutscenes.tick(world, handler);
    }

    pub fn tick_routines(&mut self) {
        let approached = self.player.pending_action().map(|action| action.target.name());
        let is_needed =
            |actor: &str| self.conversation.is_engaged(actor) || approached == Some(actor);
        self.routines.tick(&mut self.world, &mut self.cutscenes, is_needed);
    }

    /// Starts one of the player's actions. Whoever they walk up to stops and waits.
    pub fn act(&mut self, action: Action, gait: Gait) -> Result<(), Unreachable> {
        self.player.act(&mut self.world, action, gait)?;
        if let Some(other) = self.player.walk.as_ref().and_then(|(walk, _)| walk.to.beside.as_ref())
        {
            self.routines.pause(&mut self.world, other);
        }
        Ok(())
    }

    /// Shows what a handler has done at once, and has the stage catch up with its story.
    pub fn show_effects(&mut self, effects: Vec<Effect>, showing: Showing) {
        for effect in effects {
            match &effect {
                Effect::Placed(actor) => self.routines.pause(&mut self.world, actor),
                Effect::Entered => self.routines.reset(&mut self.world),
                _ => {}
            }
            show_effect(&mut self.world, &mut self.cutscenes, effect, showing);
        }
        self.world.sync_stage();
    }

    /// Begins a handler's steps. Their actors leave their routines until the conversation ends.
    pub fn begin_steps(&mut self, steps: Vec<Step>, showing: Showing) -> RunningSteps {
        for step in &steps {
            for actor in step.actor().into_iter().chain(step.partner()) {
                self.routines.pause(&mut self.world, actor);
                self.conversation.engage(actor);
            }
            self.conversation.follow_step(step);
        }
        begin_steps(&mut self.world, &mut self.cutscenes, steps, showing)
    }
}
