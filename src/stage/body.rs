//! One actor on the stage: walking, turning, sitting and reaching.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::face::{Face, Mouth};
use super::flight::Flight;
use super::performance::{Activity, Gesture, Performance};
use super::posture::{self, Posture, Reach, Seat};
use crate::content::model::Model;
use crate::content::set::{Link, Spot};
use crate::content::{Content, Role};
use crate::geometry::limbs::Pose;
use crate::geometry::terrain::Terrain;
use crate::story::Story;
use crate::story::navigation::Route;
use crate::story::places::{Destination, talking_distance};

/// Radians a second, at the most: for a model with no legs to take steps with, and for one with.
const TURN_SPEEDS: [f32; 2] = [9.0, 5.5];
/// The seconds in which a walker gets up to speed or stops, and the share of it that they begin with.
const GATHERING: f32 = 0.3;
const SLOWEST: f32 = 0.35;
/// An actor turns on the spot until they are this near, in radians, to facing the way that they
/// will go.
const SETTING_OFF_ANGLE: f32 = 0.9;
/// Metres down the path that a walker faces, which rounds off the turns.
const LOOK_AHEAD: f64 = 0.2;
/// The share of the usual speed at which a body turns to look at someone.
const LOOKING_ROUND: f32 = 0.35;

#[derive(Clone)]
pub struct Body {
    pub spot: Spot,
    pub area: Arc<Terrain>,
    pub walk: Option<Walk>,
    /// The heading being turned to while standing.
    pub turn: Option<f32>,
    pub seat: Option<Seat>,
    pub reach: Option<Reach>,
    pub flight: Option<Flight>,
    /// From where they are to where they are shown, while a prop that moves carries them.
    pub carried: Mat4,
    pub face: Face,
    pub performance: Performance,
    /// Whether a walk has brought them here, and not a script's `place`.
    pub has_walked: bool,
    /// Whether they came on stage at a mark. Until they walk, it says how high they stand.
    began_on_mark: bool,
    /// The share of their speed that they have got up to.
    pace: f32,
}

/// What is asked of an actor from one tick to the next.
#[derive(Clone, Default)]
pub struct Direction {
    /// The point to look at.
    pub gaze: Option<Vec3>,
    /// None while not speaking.
    pub mouth: Option<Mouth>,
    /// The item that is being used.
    pub item: Option<String>,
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

impl Body {
    pub fn entering(content: &Content, story: &Story, name: &str, area: Arc<Terrain>) -> Self {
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
            spot.position = area.nearest_reachable(spot.position, behind).unwrap_or(spot.position);
        }
        let role = story.role(content, name);
        let seat =
            seat_of(content, story, name).map(|mark| Seat { mark, depth: 1.0, is_taken: true });
        let activity = Activity {
            pose: story.pose_of(name),
            is_seated: seat.is_some(),
            ..Activity::default()
        };
        Self {
            spot,
            area,
            walk: None,
            turn: None,
            seat,
            reach: None,
            flight: None,
            carried: Mat4::IDENTITY,
            face: Face::new(name, story.expression_of(name)),
            performance: Performance::new(role, &activity),
            has_walked: false,
            began_on_mark: actor.mark.is_some(),
            pace: 0.0,
        }
    }

    pub fn is_still(&self) -> bool {
        self.walk.is_none()
            && self.turn.is_none()
            && self.flight.is_none()
            && self.seat.is_none_or(|seat| seat.is_taken && seat.depth == 1.0)
    }

    pub fn gesture(&self) -> Option<&Gesture> {
        self.performance.gesture.as_ref()
    }

    /// Has them sit down or get up, as the story says. A walk of their own also gets them up.
    pub fn follow_seat(&mut self, content: &Content, story: &Story, name: &str) {
        let is_there = self.walk.is_none() && self.spot.position == story.spot_of(name).position;
        let wanted = seat_of(content, story, name).filter(|_| is_there);
        match (&mut self.seat, wanted) {
            (Some(seat), _) => seat.is_taken = wanted == Some(seat.mark),
            (None, Some(mark)) => self.seat = Some(Seat { mark, depth: 0.0, is_taken: true }),
            (None, None) => {}
        }
    }

    /// Sets the pace of the walk so that it ends in some seconds, or ends it now. The clip keeps
    /// step.
    pub fn arrive_in(&mut self, role: &Role, seconds: f32) {
        match &mut self.walk {
            Some(walk) if seconds > 0.0 => {
                let along = |distance: f64| self.area.along(&walk.route.path, distance);
                let jumps = walk.route.path.jumps.iter().filter(|jump| jump.0 > walk.travelled);
                let links: f32 =
                    jumps.map(|&(at, _)| along(at.next_down()).distance(along(at))).sum();
                let speed = ((walk.length - walk.travelled) as f32 + links) / seconds;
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
        self.seat = self.seat.and_then(|seat| seat.after(f32::MAX));
        (self.performance.gesture, self.reach, self.flight) = (None, None, None);
    }

    pub fn tick(&mut self, role: &Role, pose: Option<&str>, direction: &Direction, links: &[Link]) {
        let seconds = crate::content::TICK;
        let before = self.spot;
        let turn_to_look = self.face.tick(role, self.spot, direction.gaze, direction.mouth);
        let is_free = pose.is_none()
            && self.is_still()
            && self.seat.is_none()
            && self.gesture().is_none()
            && self.reach.is_none();
        if let Some(heading) = turn_to_look.filter(|_| direction.may_turn && is_free) {
            self.turn_towards(role, heading, seconds * LOOKING_ROUND);
        }
        self.seat = self.seat.and_then(|seat| seat.after(seconds));
        self.reach = self.reach.take().and_then(|reach| reach.after(seconds));

        let is_held = direction.is_held || self.seat.is_some() || self.carried != Mat4::IDENTITY;
        let mut speed = None;
        self.flight = self.flight.take().and_then(|flight| flight.after(seconds));
        if let Some(flight) = &self.flight {
            self.pace = 0.0;
            self.turn_towards(role, flight.spot(self.spot.heading).heading, seconds);
        } else if let Some(walk) = self.walk.take_if(|_| !is_held) {
            speed = self.walk_on(role, walk, links, seconds);
        } else if self.walk.is_none() {
            self.pace = 0.0;
            if self.turn.is_some_and(|heading| {
                self.seat.is_some() || self.turn_towards(role, heading, seconds) == 0.0
            }) {
                self.turn = None;
            }
        }
        let flying = self.flight.as_ref().map(|flight| flight.clip.as_deref().unwrap_or("idle"));
        let activity = Activity {
            pose: flying.or(direction.clip.as_deref()).or(pose),
            is_seated: self.seat.is_some_and(|seat| seat.is_taken),
            is_on_seat: self.seat.is_some(),
            is_speaking: direction.mouth.is_some() && self.reach.is_none(),
            speed: speed.filter(|_| self.walk.is_some()),
            is_run: self.walk.as_ref().is_some_and(|walk| walk.is_run),
        };
        self.performance.tick(role, &activity, [before, self.spot], seconds);
    }

    /// Gives the speed that they go at, and the one that they would at full pace.
    fn walk_on(
        &mut self,
        role: &Role,
        mut walk: Walk,
        links: &[Link],
        seconds: f32,
    ) -> Option<[f32; 2]> {
        if let Some(reach) = &mut self.reach {
            reach.seconds = reach.seconds.max(Reach::LETTING_GO) + seconds;
        }
        let jump = walk.route.path.jumps.iter().copied().find(|&(at, _)| at > walk.travelled);
        let before_jump = jump.map_or(f64::MAX, |(at, _)| at.next_down());
        let ahead = walk.route.path.at((walk.travelled + LOOK_AHEAD).min(before_jump));
        let heading = self.spot.heading_to(Vec3::new(ahead.x as f32, 0.0, ahead.y as f32));
        walk.is_under_way |= self.turn_towards(role, heading, seconds) < SETTING_OFF_ANGLE;
        let full = walk.speed.unwrap_or(if walk.is_run { role.run_speed } else { role.speed });
        let has_legs = role.summary.rig.legs.is_some();
        let mut speed = Some(full).filter(|_| walk.is_under_way || !has_legs);
        if walk.is_under_way {
            if has_legs && walk.speed.is_none() {
                let braking =
                    (2.0 * (walk.length - walk.travelled) as f32 / (full * GATHERING)).sqrt();
                self.pace = (self.pace + seconds / GATHERING).min(braking).clamp(SLOWEST, 1.0);
                speed = Some(full * self.pace);
            }
            let reached =
                (walk.travelled + f64::from(speed.unwrap_or(full) * seconds)).min(walk.length);
            walk.travelled = walk.route.limit_stride(walk.travelled, reached);
            let along = |distance: f64| self.area.along(&walk.route.path, distance);
            if let Some((at, link)) = jump.filter(|&(at, _)| at <= walk.travelled) {
                // A little past the jump, so that they are surely in the zones of its far end.
                walk.travelled = (at + 1e-3).min(walk.length);
                let from = Spot { position: along(before_jump), ..self.spot };
                self.flight =
                    links.get(link).map(|link| Flight::through(link, from, along(at), walk.speed));
            }
            self.spot.position = along(walk.travelled);
        }
        if walk.travelled < walk.length {
            self.walk = Some(walk);
        } else {
            (self.spot.position, self.turn) = (walk.end.position, Some(walk.end.heading));
        }
        Some([speed?, full])
    }

    /// Turns for one tick, easing off near the end. Returns the radians still to go.
    fn turn_towards(&mut self, role: &Role, heading: f32, seconds: f32) -> f32 {
        let gap = (heading - self.spot.heading + PI).rem_euclid(TAU) - PI;
        let most = TURN_SPEEDS[usize::from(role.summary.rig.legs.is_some() && self.pace == 0.0)];
        let step = (gap.abs() * 14.0).clamp(0.6, most) * seconds;
        if gap.abs() <= step {
            self.spot.heading = heading;
            return 0.0;
        }
        self.spot.heading += step.copysign(gap);
        gap.abs() - step
    }

    /// The item in their hand, given the one that they are told to use.
    pub fn held<'a>(&'a self, direction: Option<&'a Direction>) -> Option<&'a String> {
        match self.reach.as_ref().and_then(|reach| Some((reach.item.as_ref()?, reach.seconds))) {
            Some(((item, span), seconds)) => span.contains(&seconds).then_some(item),
            None => direction?.item.as_ref(),
        }
    }

    /// From where they are to where they are shown.
    pub fn displacement(&self) -> Mat4 {
        let shown = self.flight.as_ref().map(|flight| flight.spot(0.0).position);
        self.carried
            * Mat4::from_translation(shown.map_or(Vec3::ZERO, |at| at - self.spot.position))
    }

    /// Where they are shown to stand.
    pub fn shown_at(&self) -> Vec3 {
        self.displacement().transform_point3(self.spot.position)
    }

    /// Where the feet would be if the body above the hips were standing. Only sitting moves it.
    pub fn base(&self, role: &Role) -> Vec3 {
        let Some(Seat { mark, depth, .. }) = self.seat else { return self.shown_at() };
        let (rig, floor) = (&role.summary.rig, self.spot.position.y);
        let lowest = floor - rig.thigh_length * role.scale;
        self.spot.position.lerp(
            mark.position.with_y(lowest.max(mark.position.y - rig.leg_length * role.scale)),
            depth,
        )
    }

    /// From the actor's own space, in metres, to the world.
    pub fn placement(&self) -> Mat4 {
        Mat4::from_rotation_translation(
            Quat::from_rotation_y(self.spot.heading),
            self.spot.position,
        )
    }

    /// The weights of the model's morph targets.
    pub fn weights(&self, role: &Role, model: &Model) -> Vec<f32> {
        let mut weights = self.performance.weights(model);
        self.face.morph(role, model, &mut weights);
        weights
    }

    /// The world matrix of each node of the actor's model. `ground` gives the height at a point.
    pub fn pose<'a>(
        &self,
        role: &Role,
        model: &'a Model,
        ground: &dyn Fn(Vec3) -> f32,
    ) -> Pose<'a> {
        let root = self.placement() * Mat4::from_scale(Vec3::splat(role.scale));
        let clips = self.performance.pose(role, model);
        let matrices = self.face.matrices(role, &model.skeleton, clips, self.spot.heading, root);
        let mut pose = Pose { skeleton: &model.skeleton, matrices };
        let posture = Posture {
            role,
            spot: self.spot,
            feet: (self.seat.is_none() && self.flight.is_none())
                .then(|| self.performance.feet.under(role, self.spot)),
            seat: self.seat,
            keeps_height: self.began_on_mark && !self.has_walked,
            has_seated_clip: role.clips.contains_key("seated"),
            arms_in_use: self.performance.upper_share(),
            reach: self.reach.as_ref(),
            ground,
        };
        posture.apply(&mut pose);
        let displacement = self.displacement();
        if displacement != Mat4::IDENTITY {
            pose.matrices.iter_mut().for_each(|matrix| *matrix = displacement * *matrix);
        }
        pose
    }

    /// The matrix of the palm that holds things.
    pub fn palm(role: &Role, pose: &Pose) -> Option<Mat4> {
        Some(posture::hand(role, pose)?.1)
    }
}

fn seat_of(content: &Content, story: &Story, name: &str) -> Option<Spot> {
    story.mark_near(content, name, story.seat_of(name)?).ok()
}
