//! The player's own actions: what is under the pointer, walking, and walking up to things to use them.

use glam::Vec2;

use super::Game;
use crate::content::problem::unknown;
use crate::geometry::ground;
use crate::geometry::ray::Ray;
use crate::story::places::{Destination, Place};
use crate::story::registry::Trigger;
use crate::story::{Action, Event, Target, Verb};
use crate::ui::Intent;
use crate::ui::input::Button;

const UNREACHABLE: &str = "There is no way to get there.";

pub struct PlayerWalk {
    pub to: Destination,
    pub is_run: bool,
    /// What is done on arrival.
    pub then: Option<Action>,
}

impl Game {
    pub(super) fn execute(&mut self, intent: Intent) {
        let outcome = match intent {
            _ if !self.accepts_actions() => Ok(()),
            Intent::Click { at, button, item } => self.click(at, button, item),
            Intent::Look(target) => {
                self.act(Action { verb: Verb::Look, target, item: None }, false)
            }
            Intent::Use { target, item } => {
                let verb = if item.is_some() {
                    Verb::Use
                } else {
                    self.story.verb_for(&self.project, &target)
                };
                self.act(Action { verb, target, item }, false)
            }
            Intent::Step(way) => return self.step(way),
            Intent::LeaveCloseup => {
                self.story.leave_closeup();
                self.stage.follow(&self.project.content, &self.story);
                Ok(())
            }
            _ => Ok(()),
        };
        if outcome.is_err() {
            self.ui.notify(self.project.content.translations.menu(UNREACHABLE).into());
        }
    }

    fn click(&mut self, at: Vec2, button: Button, item: Option<String>) -> Result<(), String> {
        let (content, is_run) = (&self.project.content, button == Button::Double);
        if let Some(target) = self.target_at(at) {
            let verb = match (button, &item) {
                (Button::Right, _) => Verb::Look,
                (_, Some(_)) => Verb::Use,
                (_, None) => self.story.verb_for(&self.project, &target),
            };
            let leaves = is_run && item.is_none() && verb == Verb::Use && self.is_exit(&target);
            return self
                .act(Action { verb, target, item }, is_run)
                .map(|()| self.skip_walk(leaves));
        }
        let shot = self.story.current_shot(content);
        let Some(body) = self
            .stage
            .bodies
            .get(&self.story.player)
            .filter(|_| button != Button::Right && !shot.is_closeup)
        else {
            return Ok(());
        };
        let is_shown = |prop: &str| self.story.is_shown(content, &self.story.scene, prop);
        let point = self.story.current_scene(content).set.point_under(
            self.ray(at),
            is_shown,
            body.spot.position.y,
            true,
        );
        if let Some(goal) = body.area.nearest_reachable(ground(body.spot.position), ground(point)) {
            let to = Destination {
                position: body.area.boundary.lift(goal),
                heading: None,
                mark: None,
                beside: None,
            };
            self.start_walk(PlayerWalk { to, is_run, then: None });
        }
        Ok(())
    }

    /// Whether using a target takes the player to another scene.
    pub(super) fn is_exit(&self, target: &Target) -> bool {
        let (content, Target::Hotspot(name)) = (&self.project.content, target) else {
            return false;
        };
        let own = || {
            self.project.registry.own(
                content,
                &self.story,
                &Action { verb: Verb::Use, target: target.clone(), item: None },
            )
        };
        self.story.current_scene(content).hotspots[name]
            .is_exit
            .unwrap_or_else(|| own().is_some_and(|binding| binding.goes))
    }

    /// Ends the player's walk at once, unless that would jump over a zone that has something to say.
    fn skip_walk(&mut self, is_wanted: bool) {
        let (content, story) = (&self.project.content, &self.story);
        let Some(body) = self
            .stage
            .bodies
            .get_mut(&story.player)
            .filter(|_| is_wanted && self.player_walk.is_some())
        else {
            return;
        };
        let is_answered = |zone: &&String| {
            [Trigger::Step, Trigger::StepOff]
                .iter()
                .any(|&trigger| self.project.registry.named(story, trigger, zone).is_some())
        };
        let zones = |point| {
            story.zones_at(content, point).into_iter().filter(is_answered).collect::<Vec<_>>()
        };
        let here = zones(ground(body.spot.position));
        if body.walk.as_ref().is_some_and(|walk| {
            walk.path.samples().all(|distance| zones(walk.path.at(distance)) == here)
        }) {
            body.arrive();
        }
    }

    fn ray(&self, at: Vec2) -> Ray {
        self.story.current_shot(&self.project.content).camera.ray(at + self.stage.scroll.round())
    }

    /// The nearest actor at a screen pixel who is not behind the set, else the hotspot painted there.
    pub(super) fn target_at(&self, at: Vec2) -> Option<Target> {
        let (content, story) = (&self.project.content, &self.story);
        let (scene, shot, ray) =
            (story.current_scene(content), story.current_shot(content), self.ray(at));
        let is_shown = |prop: &str| story.is_shown(content, &story.scene, prop);
        let hits = self
            .stage
            .bodies
            .iter()
            .filter(|(name, _)| story.is_clickable(&self.project, name))
            .filter_map(|(name, body)| {
                let local = body.placement().inverse();
                let ray = Ray {
                    origin: local.transform_point3(ray.origin),
                    direction: local.transform_vector3(ray.direction),
                };
                Some((ray.hit_box(content.cast[name].bounds)?, name))
            });
        let in_view = |(distance, _): &(f32, _)| {
            scene.set.first_solid(ray, is_shown).is_none_or(|solid| solid > *distance)
        };
        if let Some((_, name)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)).filter(in_view) {
            return Some(Target::Actor(name.clone()));
        }
        let color = shot.color_at(at + self.stage.scroll.round())?;
        scene
            .hotspots
            .iter()
            .find(|(name, hotspot)| hotspot.color == color && is_shown(name))
            .map(|(name, _)| Target::Hotspot(name.clone()))
    }

    pub fn targets(&self) -> Vec<Target> {
        self.story.targets(&self.project)
    }

    /// Finds a target by name, perhaps after its kind as in `item:key`, or says why the player could not click on it.
    pub fn target_named(&self, name: &str) -> Result<Target, String> {
        let (content, targets) = (&self.project.content, self.targets());
        let is_hotspot = self.story.current_scene(content).hotspots.contains_key(name);
        let is_meant = |target: &&Target| {
            let kind = match target {
                Target::Hotspot(_) => "hotspot:",
                Target::Actor(_) => "actor:",
                Target::Item(_) => "item:",
            };
            name.strip_prefix(kind).unwrap_or(name) == target.name()
        };
        targets.iter().find(is_meant).cloned().ok_or_else(|| {
            if is_hotspot && !self.story.is_shown(content, &self.story.scene, name) {
                format!("`{name}` is hidden")
            } else if is_hotspot {
                format!("`{name}` is not painted in the shot `{}`", self.story.shot)
            } else if content.items.contains_key(name) {
                format!("the player does not have `{name}`")
            } else if content.cast.contains_key(name) {
                format!("`{name}` cannot be clicked here")
            } else {
                unknown("target", name, targets.iter().map(Target::name))
            }
        })
    }

    /// Starts an action as a click would. It fails, and no handler runs, if the target is out of reach.
    pub fn act(&mut self, action: Action, is_run: bool) -> Result<(), String> {
        let project = self.project.clone();
        let (content, player) = (&project.content, self.story.player.clone());
        if self.player_walk.as_ref().is_some_and(|walk| walk.then.is_some()) {
            self.hold_player(&player);
        }
        let place = Place::Target(action.target.clone());
        let is_closeup = self.story.current_shot(content).is_closeup;
        if !self.story.needs_walk(&project, &action) {
            // Under a walk this turn waits, and happens only if the handler stops the walk.
            if !is_closeup {
                self.stage.face(content, &self.story, &player, &place);
            }
            self.story.queue.push_back(Event::Act(action));
            return Ok(());
        }
        let unreachable = format!("`{}` cannot be reached from here", action.target.name());
        let to = self.story.destination(content, &player, &place).ok_or(&unreachable)?;
        if let Some(other) = &to.beside {
            self.pause_routines(other);
        }
        self.start_walk(PlayerWalk { to, is_run, then: Some(action) })
            .then_some(())
            .ok_or(unreachable)
    }

    /// Walks to a mark, actor or hotspot as the player's own action.
    pub fn walk_to(&mut self, name: &str) -> Result<(), String> {
        let (content, player) = (&self.project.content, &self.story.player);
        if self.story.current_shot(content).is_closeup {
            return Err("there is no walking in a close-up".into());
        }
        let to = self.story.destination(
            content,
            player,
            &self.story.place_named(content, player, name)?,
        );
        to.is_some_and(|to| self.start_walk(PlayerWalk { to, is_run: false, then: None }))
            .then_some(())
            .ok_or(format!("`{name}` cannot be reached from here"))
    }

    /// Walks to a point of the ground, or the nearest that can be stood on, as the player's own action.
    pub fn walk_to_point(&mut self, point: glam::DVec2) -> Result<(), String> {
        let area = self.story.walkable(&self.project.content, &self.story.player);
        let to = area.and_then(|area| {
            Some(Destination {
                position: area.boundary.lift(area.nearest(point)?),
                heading: None,
                mark: None,
                beside: None,
            })
        });
        to.is_some_and(|to| self.start_walk(PlayerWalk { to, is_run: false, then: None }))
            .then_some(())
            .ok_or("that point cannot be reached from here".into())
    }

    /// Moves an actor to a mark of this scene at once.
    pub fn place(&mut self, actor: &str, mark: &str) -> Result<(), String> {
        let project = self.project.clone();
        project.content.role(actor).and(self.story.current_scene(&project.content).mark(mark))?;
        self.story.place(&project.content, actor, &self.story.scene.clone(), Some(mark));
        if actor == self.story.player {
            self.story.take_zone_shot(&project.content);
        }
        self.lift(actor);
        self.stage.follow(&project.content, &self.story);
        Ok(())
    }

    pub(super) fn start_walk(&mut self, walk: PlayerWalk) -> bool {
        let has_route = self.stage.walk(
            &self.project.content,
            &self.story,
            &self.story.player,
            walk.to.clone(),
            walk.is_run,
        );
        self.player_walk = has_route.then_some(walk);
        has_route
    }

    pub fn is_player_on_the_way(&self) -> bool {
        self.player_walk.is_some()
    }

    /// Stops the player's own walk, and cancels what it was for.
    pub(super) fn hold_player(&mut self, player: &str) {
        if let Some(body) = self.player_walk.take().and_then(|_| self.stage.bodies.get_mut(player))
        {
            body.walk = None;
        }
    }

    /// Tells the story where the player has got to: the zones crossed, and the arrival.
    pub(super) fn follow_player(&mut self) {
        let project = self.project.clone();
        let (content, player) = (&project.content, self.story.player.clone());
        let Some(body) = self.stage.bodies.get(&player) else { return };
        let (spot, is_still) = (body.spot, body.is_still());
        let actor = self.story.actor_mut(&player);
        let before = std::mem::replace(&mut actor.spot, spot).position;
        if before != spot.position {
            actor.mark = None;
        }
        let Some(walk) = self.player_walk.take() else { return };

        let [left, entered] =
            [before, spot.position].map(|position| self.story.zones_at(content, ground(position)));
        if left != entered {
            self.story.cross_zones(content, &left, &entered);
            self.stage.follow(content, &self.story);
        }
        // An arrival waits for the zones' handlers, which may still call it off.
        if !is_still || !self.story.queue.is_empty() {
            self.player_walk = Some(walk);
            return;
        }
        if spot.position == walk.to.position {
            self.story.actor_mut(&player).mark = walk.to.mark.clone();
        }
        let Some(action) = walk.then else { return };

        // A timer's handler may have changed things on the way.
        let has_item = action
            .item
            .as_ref()
            .is_none_or(|item| self.story.inventory(content).any(|held| held == item));
        let is_there = match &action.target {
            Target::Actor(name) => self.story.is_here(name),
            target => self.story.is_shown(content, &self.story.scene, target.name()),
        };
        match self.story.destination(content, &player, &Place::Target(action.target.clone())) {
            _ if !has_item || !is_there => {}
            None => self.ui.notify(self.project.content.translations.menu(UNREACHABLE).into()),
            Some(to) if to.beside.is_none() && to.position != walk.to.position => {
                _ = self.start_walk(PlayerWalk { to, is_run: walk.is_run, then: Some(action) })
            }
            Some(_) => self.story.queue.push_back(Event::Act(action)),
        }
    }
}
