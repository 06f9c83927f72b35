//! One actor on the stage: walking, turning and choosing a clip.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::animator::{Animator, Cue};
use super::face::Face;
use crate::content::model::Model;
use crate::content::set::Spot;
use crate::content::{Content, Role};
use crate::geometry::ground;
use crate::geometry::walkable::Walkable;
use crate::story::Story;
use crate::story::navigation::Route;
use crate::story::places::{Destination, talking_distance};

/// Radians a second, at the most.
const TURN_SPEED: f32 = 9.0;
/// An actor turns on the spot until they are this near, in radians, to facing the way that they
/// will go.
const SETTING_OFF_ANGLE: f32 = 0.9;
/// Metres down the path that a walker faces, which rounds off the turns.
const LOOK_AHEAD: f64 = 0.2;
/// The share of the usual speed at which a body turns to look at someone.
const LOOKING_ROUND: f32 = 0.35;
/// Even a still pose is held long enough to be seen.
const SHORTEST_GESTURE: f32 = 0.3;

#[derive(Clone)]
pub struct Body {
    pub spot: Spot,
    pub area: Arc<Walkable>,
    pub walk: Option<Walk>,
    /// The heading being turned to while standing.
    pub turn: Option<f32>,
    /// A clip that plays once, and the seconds that it has left.
    pub gesture: Option<(usize, f32)>,
    pub face: Face,
    /// On a tick on which a foot lands, how many have before.
    pub footfall: Option<usize>,
    footfalls: usize,
    animator: Animator,
}

/// What is asked of an actor from one tick to the next.
#[derive(Clone, Default)]
pub struct Direction {
    /// The point to look at.
    pub gaze: Option<Vec3>,
    /// How far open the mouth is; none while not speaking.
    pub mouth: Option<f32>,
    /// A clip to loop while standing.
    pub clip: Option<String>,
    /// Whether the body may turn when the head cannot.
    pub may_turn: bool,
    /// Their walk waits where it is.
    pub is_held: bool,
}

#[derive(Clone)]
pub struct Walk {
    pub route: Route,
    pub to: Destination,
    pub is_run: bool,
    /// Metres along the path, now and at the end; it ends early to stop short of another actor.
    pub travelled: f64,
    pub length: f64,
    pub end: Spot,
    pub is_under_way: bool,
    /// Metres a second, where a timeline sets them.
    pub speed: Option<f32>,
}

fn resting(role: &Role, pose: Option<&str>) -> Cue {
    let clip = pose.and_then(|pose| role.clip(pose).ok()).or(role.clips.get("idle").copied());
    Cue { clip, loops: true, rate: 1.0 }
}

impl Body {
    pub fn entering(content: &Content, story: &Story, name: &str, area: Arc<Walkable>) -> Self {
        let actor = &story.state().actors[name];
        let mut spot = actor.spot;
        // The story has a follower on their leader's very spot.
        let leader = actor
            .follows
            .as_ref()
            .filter(|leader| content.cast.contains_key(*leader) && name != story.player());
        if let Some(leader) =
            leader.filter(|leader| story.spot_of(leader).position == spot.position)
        {
            let behind = spot.position
                - Quat::from_rotation_y(0.9)
                    * spot.facing()
                    * talking_distance(content, name, leader);
            spot.position = area
                .nearest_reachable(ground(spot.position), ground(behind))
                .map_or(spot.position, |at| area.boundary.lift(at));
        }
        let animator = Animator::new(resting(&content.cast[name], actor.pose.as_deref()));
        Self {
            spot,
            area,
            walk: None,
            turn: None,
            gesture: None,
            face: Face::default(),
            footfall: None,
            footfalls: 0,
            animator,
        }
    }

    pub fn is_still(&self) -> bool {
        self.walk.is_none() && self.turn.is_none()
    }

    pub fn play(&mut self, clip: usize, seconds: f32) {
        self.gesture = Some((clip, seconds.max(SHORTEST_GESTURE)));
        self.animator.restart(Cue { clip: Some(clip), loops: false, rate: 1.0 });
    }

    /// Sets the pace of the walk so that it ends in some seconds, or ends it now. The clip keeps
    /// step.
    pub fn arrive_in(&mut self, role: &Role, seconds: f32) {
        match &mut self.walk {
            Some(walk) if seconds > 0.0 => {
                let speed = (walk.length - walk.travelled) as f32 / seconds;
                (walk.speed, walk.is_run, walk.is_under_way) =
                    (Some(speed), speed > role.speed.midpoint(role.run_speed), true);
            }
            Some(walk) => {
                (self.spot.position, self.turn, self.walk) =
                    (walk.end.position, Some(walk.end.heading), None)
            }
            None => {}
        }
    }

    /// Jumps to the end of the walk, turn and gesture.
    pub fn arrive(&mut self) {
        self.spot = self.walk.take().map_or(self.spot, |walk| walk.end);
        self.spot.heading = self.turn.take().unwrap_or(self.spot.heading);
        self.gesture = None;
    }

    pub fn tick(&mut self, role: &Role, pose: Option<&str>, direction: &Direction, seconds: f32) {
        let turn_to_look = self.face.tick(role, self.spot, direction.gaze, direction.mouth);
        if let Some(heading) = turn_to_look.filter(|_| {
            direction.may_turn && pose.is_none() && self.is_still() && self.gesture.is_none()
        }) {
            self.turn_towards(heading, seconds * LOOKING_ROUND);
        }
        let (pose, is_speaking) = (direction.clip.as_deref().or(pose), direction.mouth.is_some());
        if let Some(mut walk) = self.walk.take_if(|_| !direction.is_held) {
            let ahead = walk.route.path.at(walk.travelled + LOOK_AHEAD);
            let left_to_turn = self.turn_towards(
                self.spot.heading_to(Vec3::new(ahead.x as f32, 0.0, ahead.y as f32)),
                seconds,
            );
            walk.is_under_way |= left_to_turn < SETTING_OFF_ANGLE;
            if walk.is_under_way {
                let usual = if walk.is_run { role.run_speed } else { role.speed };
                let stride = f64::from(walk.speed.unwrap_or(usual) * seconds);
                let reached = (walk.travelled + stride).min(walk.length);
                walk.travelled = walk.route.limit_stride(walk.travelled, reached);
                self.spot.position = self.area.boundary.lift(walk.route.path.at(walk.travelled));
            }
            if walk.travelled < walk.length {
                self.walk = Some(walk);
            } else {
                (self.spot.position, self.turn) = (walk.end.position, Some(walk.end.heading));
            }
        } else if self.walk.is_none()
            && self.turn.is_some_and(|heading| self.turn_towards(heading, seconds) == 0.0)
        {
            self.turn = None;
        }
        self.gesture =
            self.gesture.map(|(clip, left)| (clip, left - seconds)).filter(|(_, left)| *left > 0.0);

        let looping = |alias: &str, rate| {
            role.clips.get(alias).map(|&clip| Cue { clip: Some(clip), loops: true, rate })
        };
        let cue = match (self.gesture, self.walk.as_ref().filter(|_| !direction.is_held)) {
            (Some((clip, _)), _) => Some(Cue { clip: Some(clip), loops: false, rate: 1.0 }),
            (_, Some(Walk { speed: Some(speed), is_run, .. })) => {
                looping("run", speed / role.run_speed)
                    .filter(|_| *is_run)
                    .or(looping("walk", speed / role.speed))
            }
            (_, Some(walk)) if walk.is_run => {
                looping("run", 1.0).or(looping("walk", role.run_speed / role.speed))
            }
            (_, Some(_)) => looping("walk", 1.0),
            _ => looping("talk", 1.0).filter(|_| is_speaking && pose.is_none()),
        };
        // A clip of walking is two paces long.
        let paces = |animator: &Animator| {
            cue.and_then(|cue| cue.clip)
                .map(|clip| (2.0 * animator.seconds() / role.clip_seconds(clip).max(0.2)) as u32)
        };
        let before = paces(&self.animator);
        self.animator.tick(cue.unwrap_or_else(|| resting(role, pose)), seconds);
        let has_landed =
            self.walk.is_some() && self.gesture.is_none() && paces(&self.animator) > before;
        self.footfall = has_landed.then_some(self.footfalls);
        self.footfalls += usize::from(has_landed);
    }

    /// Turns for one tick, easing off near the end. Returns the radians still to go.
    fn turn_towards(&mut self, heading: f32, seconds: f32) -> f32 {
        let gap = (heading - self.spot.heading + PI).rem_euclid(TAU) - PI;
        let step = (gap.abs() * 14.0).clamp(0.6, TURN_SPEED) * seconds;
        if gap.abs() <= step {
            self.spot.heading = heading;
            return 0.0;
        }
        self.spot.heading += step.copysign(gap);
        gap.abs() - step
    }

    /// From the actor's own space, in metres, to the world.
    pub fn placement(&self) -> Mat4 {
        Mat4::from_rotation_translation(
            Quat::from_rotation_y(self.spot.heading),
            self.spot.position,
        )
    }

    /// The weights of the model's morph targets, with the mouth as open as speech has it.
    pub fn weights(&self, model: &Model) -> Vec<f32> {
        let mut weights = self.animator.weights(model);
        if self.face.mouth > 0.0 {
            for &target in model.mouth.iter() {
                weights[target] = self.face.mouth;
            }
        }
        weights
    }

    /// The world matrix of each node of the actor's model.
    pub fn nodes(&self, role: &Role, model: &Model) -> Vec<Mat4> {
        let root = self.placement() * Mat4::from_scale(Vec3::splat(role.scale));
        self.face.matrices(
            role,
            &model.skeleton,
            self.animator.pose(model),
            self.spot.heading,
            root,
        )
    }
}
