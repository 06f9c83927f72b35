//! Playing by name, as a playtest does.

use super::director::Director;
use super::player::{Gait, Unreachable};
use super::transcript::Showing;
use super::{Game, PlayerMove, picking};
use crate::story::context::Effect;
use crate::story::plan::WalkPlan;
use crate::story::{Story, Target};

impl Game {
    pub fn story_mut(&mut self) -> &mut Story {
        &mut self.director.world.story
    }

    pub fn target_named(&self, name: &str) -> Result<Target, String> {
        picking::target_named(&self.director.world, name)
    }

    /// Makes a move, or says why it leads nowhere.
    pub fn attempt(&mut self, player_move: PlayerMove) -> Result<(), String> {
        let goal = match &player_move {
            PlayerMove::Act(action, _) => format!("`{}`", action.target.name()),
            PlayerMove::Walk(..) => self.check_walking().map(|()| "that point".to_owned())?,
            _ => "that".to_owned(),
        };
        self.make(player_move).map_err(|Unreachable| format!("{goal} cannot be reached from here"))
    }

    /// Walks to a mark, actor or hotspot as the player's own action.
    pub fn walk_to(&mut self, name: &str, gait: Gait) -> Result<(), String> {
        let (content, story) = (&self.project().content, self.story());
        let place = story.place_named(content, story.player(), name)?;
        let to = story.destination(content, story.player(), &place);
        self.check_walking()?;
        self.set_off();
        let Director { world, player, .. } = &mut self.director;
        let started = to
            .ok_or(Unreachable)
            .and_then(|to| player.start(world, WalkPlan { to, action: None }, gait));
        started.map_err(|Unreachable| format!("`{name}` cannot be reached from here"))
    }

    fn check_walking(&self) -> Result<(), String> {
        if self.story().current_shot(&self.project().content).is_closeup {
            return Err("there is no walking in a close-up".into());
        }
        Ok(())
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

    /// Those that the question on screen would take.
    #[cfg(feature = "tools")]
    pub fn answers(&self) -> Vec<String> {
        let options = self.handlers.transaction().and_then(|running| running.question()?.1);
        options.into_iter().flatten().map(|option| option.id.clone()).collect()
    }

    #[cfg(feature = "tools")]
    pub fn skip(&mut self) {
        self.handlers.skip(&mut self.director);
    }
}
