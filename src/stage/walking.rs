//! Plans walks, and keeps them right as other actors move and the walk area changes.

use std::sync::Arc;

use glam::DVec2;

use super::Stage;
use super::body::Walk;
use crate::content::Content;
use crate::content::set::Spot;
use crate::geometry::route::Obstacle;
use crate::geometry::terrain::Terrain;
use crate::geometry::{Footing, ground};
use crate::story::Story;
use crate::story::navigation::Navigation;
use crate::story::places::{Destination, talking_distance};

/// How often, in ticks, walkers look out for each other and followers for their leader.
const STEERING_PERIOD: u64 = 10;
/// Metres of the path ahead that must be clear of other actors.
const CLEAR_AHEAD: f64 = 1.5;
/// Metres that going round another actor may add to a walk.
const LONGEST_DETOUR: f64 = 4.0;
/// Metres beyond talking distance that a leader may go before a follower sets off.
const FOLLOWING_SLACK: f32 = 0.7;
/// Metres of air that two actors keep between them, and the ways in which one may step aside.
const ELBOW_ROOM: f32 = 0.1;
const SIDES: u32 = 16;

/// Whether someone is in the way of a straight leg, on a storey that it passes.
fn stands_in(area: &Terrain, (other, level): &(Obstacle, f32), [from, to]: [Footing; 2]) -> bool {
    let nearest = level.clamp(from.level.min(to.level), from.level.max(to.level));
    other.blocks(from.at, to.at) && area.boundary.is_one_storey(*level, nearest)
}

impl Stage {
    /// Sets an actor walking. Returns false, and leaves them standing, if there is no way.
    pub fn walk(
        &mut self,
        content: &Content,
        story: &Story,
        actor: &str,
        to: Destination,
        is_run: bool,
    ) -> bool {
        let walk = self.plan(content, story, actor, to, is_run);
        let Some(body) = self.bodies.get_mut(actor) else { return false };
        let was_under_way = body.walk.as_ref().is_some_and(|old| {
            old.is_under_way && walk.as_ref().is_some_and(|new| new.to == old.to)
        });
        (body.walk, body.turn) = (
            walk.map(|walk| Walk { is_under_way: was_under_way || walk.length < 0.01, ..walk }),
            None,
        );
        body.has_walked |= body.walk.is_some();
        body.follow_seat(content, story, actor);
        body.walk.is_some()
    }

    fn plan(
        &self,
        content: &Content,
        story: &Story,
        actor: &str,
        to: Destination,
        is_run: bool,
    ) -> Option<Walk> {
        let body = self.bodies.get(actor)?;
        let area = &body.area;
        // The story's destination holds as long as the other actor is where the story has them.
        // A giver may have been led away by a routine, and still comes straight.
        let is_giving = to.gap.is_some() && actor != story.player();
        let astray = to.beside.as_ref().and_then(|name| self.bodies.get_key_value(name)).filter(
            |(name, other)| {
                other.spot.position != story.spot_of(name).position
                    || to.heading.is_none()
                    || is_giving
            },
        );
        let gap = |name| to.gap.unwrap_or_else(|| talking_distance(content, actor, name));
        let partner = astray.map(|(name, other)| (other.spot.position, gap(name)));
        let start = area.nearest(body.spot.position)?;
        let goal = area.nearest(partner.map_or(to.position, |(position, _)| position))?;
        // Zones mean nothing to anyone but the player.
        let zones = story.navigation(content, actor, |_| actor == story.player())?.zones;
        let navigation = Navigation { area: area.clone(), zones };
        let mut route = navigation.route(start, goal, &[])?;

        // Going round others is only a courtesy: it never costs the way there, nor changes the
        // zones crossed.
        let mut obstacles = self.obstacles(content, actor, &to);
        let is_on_goal = |other: &(Obstacle, f32)| stands_in(area, other, [Footing::of(goal); 2]);
        let on_goal = obstacles.iter().find(|other| to.mark.is_none() && is_on_goal(other));
        let on_goal = on_goal.map(|(obstacle, _)| *obstacle);
        obstacles.retain(|other| !is_on_goal(other));
        for (obstacle, level) in &mut obstacles {
            if area.boundary.is_one_storey(*level, start.y) {
                obstacle.radius = obstacle.radius.min(obstacle.center.distance(ground(start)));
            }
        }
        let is_blocked = |leg: &[Footing]| {
            obstacles.iter().any(|other| stands_in(area, other, [leg[0], leg[1]]))
        };
        if route.corners.windows(2).any(is_blocked)
            && let Some(detour) = navigation.route(start, goal, &obstacles)
            && detour.path.length() < route.path.length() + LONGEST_DETOUR
            && detour.crosses_the_same_zones_as(&route)
        {
            route = detour;
        }

        let path = &route.path;
        let keep_off = partner
            .map(|(position, gap)| Obstacle { center: ground(position), radius: gap.into() })
            .or(on_goal);
        let length = keep_off.map_or(path.length(), |other| path.length_short_of(other));
        let position = if length == path.length() && partner.is_none() {
            to.position
        } else {
            area.along(path, length)
        };
        let coming = Spot { position: area.along(path, (length - 0.1).max(0.0)), ..body.spot }
            .heading_to(position);
        let facing_partner =
            partner.map(|(other, _)| Spot { position, heading: coming }.heading_to(other));
        let end = Spot { position, heading: facing_partner.or(to.heading).unwrap_or(coming) };
        Some(Walk {
            route,
            to,
            is_run,
            travelled: 0.0,
            length,
            end,
            is_under_way: false,
            speed: None,
        })
    }

    /// Each with the height of its floor.
    fn obstacles(&self, content: &Content, actor: &str, to: &Destination) -> Vec<(Obstacle, f32)> {
        let others = self.bodies.iter().filter(|(name, _)| {
            *name != actor
                && (to.mark.is_some() || Some(*name) != to.beside.as_ref())
                && content.cast[*name].model.is_some()
        });
        let reach =
            |name: &str| f64::from(content.cast[name].radius + content.cast[actor].radius) + 0.05;
        others
            .map(|(name, body)| {
                let feet = body.spot.position;
                (Obstacle { center: ground(feet), radius: reach(name) }, feet.y)
            })
            .collect()
    }

    /// Takes up a new walk area. A walk that it cuts off ends where the actor stands.
    pub(super) fn change_area(
        &mut self,
        content: &Content,
        story: &Story,
        actor: &str,
        area: Arc<Terrain>,
    ) {
        let Some(body) = self.bodies.get_mut(actor).filter(|body| !Arc::ptr_eq(&body.area, &area))
        else {
            return;
        };
        let (point, home) = (body.spot.position, story.spot_of(actor));
        if point != home.position
            && !(area.height(point).is_some() && area.connects(point, home.position))
        {
            body.spot = home;
        }
        body.area = area;
        self.replan(content, story, actor);
    }

    fn replan(&mut self, content: &Content, story: &Story, actor: &str) {
        if let Some(walk) = self
            .bodies
            .get(actor)
            .and_then(|body| body.walk.as_ref())
            .filter(|walk| walk.speed.is_none())
        {
            self.walk(content, story, actor, walk.to.clone(), walk.is_run);
        }
    }

    /// Has an actor step aside from where another's walk ends. The story keeps them where they were.
    fn make_room(&mut self, content: &Content, story: &Story, actor: &str) {
        let may_move = |name: &str| {
            let body = &self.bodies[name];
            name != story.player()
                && body.is_still()
                && body.seat.is_none()
                && body.gesture().is_none()
                && body.reach.is_none()
                && story.pose_of(name).is_none()
        };
        let (body, has_body) =
            (&self.bodies[actor], |name: &str| content.cast[name].model.is_some());
        let crowding = self.bodies.iter().find_map(|(name, other)| {
            let is_near =
                other.walk.as_ref().is_none_or(|walk| walk.length - walk.travelled < CLEAR_AHEAD);
            let end = other.walk.as_ref().map_or(other.spot, |walk| walk.end);
            let is_inside = end.position.distance(body.spot.position)
                < content.cast[actor].radius + content.cast[name].radius + ELBOW_ROOM;
            let is_to_yield = other.has_walked || (body.has_walked && !may_move(name));
            (name != actor && has_body(name) && is_near && is_inside && is_to_yield)
                .then_some((name, end))
        });
        let Some((other, end)) = crowding.filter(|_| has_body(actor) && may_move(actor)) else {
            return;
        };

        let (middle, here, distance) = (
            ground(end.position),
            ground(body.spot.position),
            f64::from(talking_distance(content, actor, other)),
        );
        let around = (0..SIDES).map(|side| {
            middle
                + DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES))
                    * distance
        });
        let place = |point: DVec2| body.area.straight_to(body.spot.position, point);
        let is_free = |point: &DVec2| {
            place(*point).is_some_and(|place| {
                self.bodies.iter().all(|(name, other)| {
                    name == actor || f64::from(other.spot.position.distance(place)) > 0.8 * distance
                })
            })
        };
        // To one side of them, and so neither in their way nor in front of what they have come for.
        let cost = |point: &DVec2| {
            point.distance(here) + (*point - middle).dot(ground(end.facing())).abs()
        };
        let best = around.filter(is_free).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let Some(point) = best.and_then(place) else { return };
        let mut to = Destination::point(point);
        to.heading = Some(Spot { position: to.position, heading: 0.0 }.heading_to(end.position));
        self.walk(content, story, actor, to, false);
    }

    pub(super) fn steer(&mut self, content: &Content, story: &Story) {
        if !self.clock.is_multiple_of(STEERING_PERIOD) || self.bodies.len() < 2 {
            return;
        }
        for name in self.bodies.keys().cloned().collect::<Vec<_>>() {
            self.make_room(content, story, &name);
            let body = &self.bodies[&name];
            if let Some(walk) = &body.walk {
                let ahead = |step: u8| {
                    walk.route.path.footing(
                        (walk.travelled + CLEAR_AHEAD * f64::from(step) / 5.0).min(walk.length),
                    )
                };
                let is_in_the_way = |other: &(Obstacle, f32)| {
                    let core = (Obstacle { radius: other.0.radius * 0.85, ..other.0 }, other.1);
                    let end = walk.route.path.footing(f64::MAX);
                    !stands_in(&body.area, other, [end; 2])
                        && (0..5).any(|step| {
                            stands_in(&body.area, &core, [ahead(step), ahead(step + 1)])
                        })
                };
                let partner = walk.to.beside.as_ref().and_then(|partner| self.bodies.get(partner));
                // A follower keeps after a moving leader; anyone else goes to where the other was.
                let is_chasing = partner.is_some_and(|partner| partner.walk.is_some())
                    && story.state().actors[&name].follows == walk.to.beside;
                if is_chasing || self.obstacles(content, &name, &walk.to).iter().any(is_in_the_way)
                {
                    self.replan(content, story, &name);
                }
            } else if let Some((leader, ahead)) = story.state().actors[&name]
                .follows
                .as_ref()
                .and_then(|leader| self.bodies.get_key_value(leader))
            {
                let is_behind = body.spot.position.distance(ahead.spot.position)
                    > talking_distance(content, &name, leader) + FOLLOWING_SLACK;
                if is_behind
                    && name != story.player()
                    && body.gesture().is_none()
                    && body.seat.is_none()
                    && body.turn.is_none()
                {
                    let to = Destination {
                        beside: Some(leader.clone()),
                        ..Destination::point(ahead.spot.position)
                    };
                    self.walk(
                        content,
                        story,
                        &name,
                        to,
                        ahead.walk.as_ref().is_some_and(|walk| walk.is_run),
                    );
                }
            }
        }
    }
}
