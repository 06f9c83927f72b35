//! Animates the player's own walks. What they mean for the story is in `story/plan.rs`.

use glam::Vec3;

use super::world::World;
use crate::story::places::{Destination, Place};
use crate::story::plan::{self, Arrival, Plan, WalkPlan};
use crate::story::registry::Trigger;
use crate::story::{Action, Event};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    Walk,
    Run,
}

/// There is no way to where the player was sent.
pub struct Unreachable;

#[derive(Default)]
pub struct PlayerControl {
    pub walk: Option<(WalkPlan, Gait)>,
}

impl PlayerControl {
    /// The action that the player is on the way to.
    pub fn pending_action(&self) -> Option<&Action> {
        self.walk.as_ref()?.0.action.as_ref()
    }

    /// Starts an action as a click would. If its target is out of reach, no handler runs.
    pub fn act(
        &mut self,
        world: &mut World,
        action: Action,
        gait: Gait,
    ) -> Result<(), Unreachable> {
        let player = world.story.player().to_owned();
        if self.pending_action().is_some() {
            self.stop(world, &player);
        }
        let content = &world.project.content;
        match plan::for_action(&world.project, &world.story, action).ok_or(Unreachable)? {
            Plan::Walk(walk) => self.start(world, walk, gait),
            Plan::AtOnce(action) => {
                // Under a walk this turn waits, and happens only if the handler stops the walk.
                if !world.story.current_shot(content).is_closeup {
                    world.stage.face(
                        content,
                        &world.story,
                        &player,
                        &Place::Target(action.target.clone()),
                    );
                }
                world.story.push_event(Event::Act(action));
                Ok(())
            }
        }
    }

    pub fn start(
        &mut self,
        world: &mut World,
        walk: WalkPlan,
        gait: Gait,
    ) -> Result<(), Unreachable> {
        let (content, story) = (&world.project.content, &world.story);
        let has_route =
            world.stage.walk(content, story, story.player(), walk.to.clone(), gait == Gait::Run);
        self.walk = has_route.then_some((walk, gait));
        if has_route { Ok(()) } else { Err(Unreachable) }
    }

    /// Stops the walk, and cancels what it was for. `walker` was the player when it began.
    pub fn stop(&mut self, world: &mut World, walker: &str) {
        if self.walk.take().is_some()
            && let Some(body) = world.stage.bodies.get_mut(walker)
        {
            body.walk = None;
        }
    }

    /// Ends the walk at once, unless a handler answers for one of the zones on the way.
    pub fn skip(&mut self, world: &mut World) {
        let (project, story) = (&world.project, &mut world.story);
        let Some(body) = world.stage.bodies.get_mut(story.player()) else { return };
        let (Some(_), Some(walk)) = (&self.walk, &body.walk) else { return };

        let is_answered = |zone: &&String| {
            let triggers = [Trigger::Step, Trigger::StepOff];
            triggers.iter().any(|&trigger| project.registry.named(story, trigger, zone).is_some())
        };
        let legs = &walk.route.legs;
        let answered = |leg: usize| legs[leg].zones.iter().filter(is_answered);
        if !(1..legs.len()).all(|leg| answered(leg).eq(answered(0))) {
            return;
        }
        // The other zones still cut to their shots.
        for leg in legs.iter().skip(1).filter(|leg| leg.foothold() < walk.length) {
            plan::move_player(project, story, body.area.along(&walk.route.path, leg.foothold()));
        }
        body.arrive();
    }

    /// Whether the player is shown in another region than the story has them in. That comes of a
    /// switch to an actor who was wandering or following, or of a scripted walk to one.
    pub fn is_astray(&self, World { project, story, stage, .. }: &World) -> bool {
        let Some(body) = stage.bodies.get(story.player()).filter(|_| self.walk.is_none()) else {
            return false;
        };
        let [shown, home] = [body.spot, story.spot_of(story.player())].map(|spot| spot.position);
        if shown == home {
            return false;
        }
        let navigation = plan::navigation(project, story).filter(|found| !found.zones.is_empty());
        navigation.is_some_and(|navigation| !navigation.is_in(&navigation.region(home), shown))
    }

    /// Within a region the story follows the stage. From another, the player walks back first, and
    /// sets off no zone on the way.
    fn catch_up(&self, world: &mut World, shown: Vec3) {
        let player = world.story.player().to_owned();
        let home = world.story.spot_of(&player);
        if !self.is_astray(world) {
            if home.position != shown {
                world.story.shift_actor(&player, shown, None);
            }
        } else if world.stage.bodies[&player].walk.is_none() {
            let to = Destination::point(home.position);
            world.stage.walk(&world.project.content, &world.story, &player, to, false);
            let Some(body) = world.stage.bodies.get_mut(&player) else { return };
            match &mut body.walk {
                // It must not stop short of whoever else stands there.
                Some(walk) => {
                    (walk.length, walk.end.position) = (walk.route.path.length(), home.position)
                }
                None => body.spot = home,
            }
        }
    }

    /// Tells the story where the player has got to: the zones crossed, and the arrival.
    pub fn follow(&mut self, world: &mut World) -> Result<(), Unreachable> {
        let player = world.story.player().to_owned();
        let Some(body) = world.stage.bodies.get(&player) else { return Ok(()) };
        let (spot, is_still) = (body.spot, body.is_still());
        world.story.turn_actor(&player, spot.heading);
        if self.walk.is_none() {
            self.catch_up(world, spot.position);
            return Ok(());
        }

        plan::move_player(&world.project, &mut world.story, spot.position);
        // An arrival waits for the zones' handlers, which may still call it off.
        if !world.story.queue().is_empty() {
            world.sync_stage();
            return Ok(());
        }
        let Some((walk, gait)) = self.walk.take_if(|_| is_still) else { return Ok(()) };
        match plan::arrive(&world.project, &mut world.story, walk) {
            Arrival::Done => Ok(()),
            Arrival::WalkOn(walk) => self.start(world, walk, gait),
            Arrival::Unreachable => Err(Unreachable),
        }
    }
}
