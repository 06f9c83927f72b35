//! Playing by name, as a playtest does.

use glam::DVec2;

use super::director::Director;
use super::player::{Gait, Unreachable};
use super::transcript::Showing;
use super::{Game, picking};
use crate::story::context::Effect;
use crate::story::plan::{self, WalkPlan};
use crate::story::{Action, Story, Target};

impl Game {
    pub fn story_mut(&mut self) -> &mut Story {
        &mut self.director.world.story
    }

    pub fn target_named(&self, name: &str) -> Result<Target, String> {
        picking::target_named(&self.director.world, name)
    }

    /// Starts an action as a click would. It fails, and no handler runs, if it is out of reach.
    pub fn act(&mut self, action: Action) -> Result<(), String> {
        let unreachable = format!("`{}` cannot be reached from here", action.target.name());
        self.director.act(action, Gait::Walk).map_err(|Unreachable| unreachable)
    }

    /// Walks to a mark, actor or hotspot as the player's own action.
    pub fn walk_to(&mut self, name: &str) -> Result<(), String> {
        let (content, story) = (&self.project().content, self.story());
        let place = story.place_named(content, story.player(), name)?;
        let to = story.destination(content, story.player(), &place);
        self.start_walk(to.map(|to| WalkPlan { to, action: None }), &format!("`{name}`"))
    }

    /// Walks to a point of the ground, or to the nearest that can be stood on.
    pub fn walk_to_point(&mut self, point: DVec2) -> Result<(), String> {
        self.start_walk(plan::for_point(self.project(), self.story(), point), "that point")
    }

    fn start_walk(&mut self, walk: Option<WalkPlan>, goal: &str) -> Result<(), String> {
        let Director { world, player, .. } = &mut self.director;
        if world.story.current_shot(&world.project.content).is_closeup {
            return Err("there is no walking in a close-up".into());
        }
        let started =
            walk.ok_or(Unreachable).and_then(|walk| player.start(world, walk, Gait::Walk));
        started.map_err(|Unreachable| format!("{goal} cannot be reached from here"))
    }

    /// Moves an actor to a mark of this scene at once.
    pub fn place(&mut self, actor: &str, mark: &str) -> Result<(), String> {
        let Director { world, player, .. } = &mut self.director;
        let (content, scene) = (&world.project.content, world.story.scene().to_owned());
        content.role(actor)?;
        content.check_entry(&scene, Some(mark))?;
        world.story.place(content, actor, &scene, Some(mark));
        if actor == world.story.player() {
            world.story.take_zone_shot(content);
            player.stop(world, actor);
        }
        self.director.show_effects(vec![Effect::Placed(actor.to_owned())], Showing::Watched);
        Ok(())
    }

    pub fn choose(&mut self, index: usize) {
        self.handlers.choose(&mut self.director, index);
    }

    pub fn skip(&mut self) {
        self.handlers.skip(&mut self.director);
    }
}
