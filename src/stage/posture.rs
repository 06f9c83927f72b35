//! Bends a clip's pose to the place: feet on the ground, hips on a seat, and a hand on a thing.

use std::ops::Range;

use glam::{Mat4, Quat, Vec3};

use super::animator::ease;
use super::feet::{Feet, Foot};
use crate::content::Role;
use crate::content::set::Spot;
use crate::geometry::limbs::Pose;
use crate::geometry::rig::Limb;

/// Seconds: for sitting down or getting up, and for a hand to go out, stay and come back.
const SITTING: f32 = 0.75;
pub const REACHING: f32 = 0.5;
const TOUCHING: f32 = 0.45;
const WITHDRAWING: f32 = 0.45;
/// The radians that a back bends by, at the most: to get up, to reach, and to give or take.
const STOOP: f32 = 0.45;
const LEAN: f32 = 0.9;
const NOD: f32 = 0.12;
/// Metres. A seat's mark that is no higher than this lies on the floor, and the seat is knee high.
const ON_THE_FLOOR: f32 = 0.08;
/// Half a foot's length in metres, and the steepest slope that a sole lies along.
const SOLE: f32 = 0.08;
const STEEPEST: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Seat {
    pub mark: Spot,
    /// From 0, standing, to 1, and which of the two it is going to.
    pub depth: f32,
    pub is_taken: bool,
}

impl Seat {
    /// None once they stand.
    pub fn after(self, seconds: f32) -> Option<Self> {
        let depth = self.depth + seconds / SITTING * if self.is_taken { 1.0 } else { -1.0 };
        (depth > 0.0).then_some(Self { depth: depth.min(1.0), ..self })
    }
}

#[derive(Clone)]
pub struct Reach {
    pub point: Vec3,
    pub seconds: f32,
    /// An item, and the seconds for which it is in the hand.
    pub item: Option<(String, Range<f32>)>,
}

impl Reach {
    pub const LETTING_GO: f32 = REACHING + TOUCHING;

    /// None once the hand is back.
    pub fn after(self, seconds: f32) -> Option<Self> {
        let seconds = self.seconds + seconds;
        (seconds < Self::LETTING_GO + WITHDRAWING).then_some(Self { seconds, ..self })
    }

    fn extent(&self) -> f32 {
        ease(self.seconds / REACHING) - ease((self.seconds - Self::LETTING_GO) / WITHDRAWING)
    }
}

/// All that bends one body.
pub struct Posture<'a> {
    pub role: &'a Role,
    pub spot: Spot,
    pub feet: Option<Feet>,
    pub seat: Option<Seat>,
    /// Whether the hips stay at their height, though a foot then falls short of the ground.
    pub keeps_height: bool,
    /// Whether the clip has them sitting already.
    pub has_seated_clip: bool,
    /// From 0 to 1, how far another clip has their arms.
    pub arms_in_use: f32,
    pub reach: Option<&'a Reach>,
    /// The height of the ground at a point.
    pub ground: &'a dyn Fn(Vec3) -> f32,
}

/// The hand that holds and reaches, which is the right if there is one: its arm and its palm's
/// matrix.
pub fn hand(role: &Role, pose: &Pose) -> Option<(Limb, Mat4)> {
    let rig = &role.summary.rig;
    let side = usize::from(rig.arms[1].is_some());
    let arm @ [_, elbow, wrist] = rig.arms[side]?;
    let palm =
        Mat4::from_translation((pose.at(wrist) - pose.at(elbow)) * 0.3) * pose.matrices[wrist];
    Some((arm, rig.grips[side].map_or(palm, |grip| pose.matrices[grip])))
}

impl Posture<'_> {
    pub fn apply(&self, pose: &mut Pose) {
        let rig = &self.role.summary.rig;
        let before = rig
            .legs
            .map(|legs| legs.map(|[_, knee, ankle]| (pose.matrices[knee], pose.matrices[ankle])));
        let mut feet = before.map(|before| before.map(|(_, foot)| foot));
        if let Some((feet, placed)) = feet.as_mut().zip(self.feet.as_ref()) {
            *feet = [0, 1].map(|side| self.planted(feet[side], &placed.each[side]));
        }
        let is_as_clip = feet == before.map(|before| before.map(|(_, foot)| foot));
        if is_as_clip && self.seat.is_none() && self.reach.is_none() {
            return;
        }

        match (self.seat, rig.legs.zip(feet)) {
            (Some(seat), _) => self.sit(pose, seat, &mut feet),
            (None, Some((legs, feet))) if !self.keeps_height => {
                let drop =
                    [0, 1].map(|side| shortfall(pose, legs[side], feet[side].w_axis.truncate()));
                let drop = drop[0].max(drop[1]).min(0.5 * rig.leg_length * self.role.scale);
                pose.change(rig.hips, Mat4::from_translation(Vec3::NEG_Y * drop));
            }
            _ => {}
        }
        if let Some((seat, legs)) = self.seat.zip(rig.legs).filter(|_| !self.has_seated_clip) {
            self.rest_hands(pose, seat, legs);
        }
        if let Some(reach) = self.reach {
            self.reach(pose, reach);
        }
        if let Some(((legs, feet), before)) = rig.legs.zip(feet).zip(before) {
            for side in 0..2 {
                let (shin, foot) = before[side];
                let ankle =
                    (pose.matrices[legs[side][1]] * shin.inverse() * foot).w_axis.truncate();
                pose.set_foot(legs[side], ankle, feet[side], self.spot.facing());
            }
        }
    }

    /// The height of the ground under a foot, and the slope along it. A stair's edge is no slope.
    fn under(&self, point: Vec3) -> (f32, f32) {
        let [heel, middle, toe] =
            [-SOLE, 0.0, SOLE].map(|along| (self.ground)(point + self.spot.facing() * along));
        let slope = (toe - heel) / (2.0 * SOLE);
        let is_even = (heel.midpoint(toe) - middle).abs() < 0.01 && slope.abs() < STEEPEST;
        if is_even { (middle, slope) } else { (middle.max(toe).max(heel), 0.0) }
    }

    /// Where a foot goes that the clip has at `matrix`.
    fn planted(&self, matrix: Mat4, foot: &Foot) -> Mat4 {
        let clips = matrix.w_axis.truncate();
        let (from, to) = (self.under(foot.from), self.under(foot.to));
        // A foot rises early, and comes down late, so that it clears a stair.
        let share =
            ease(if to.0 > from.0 { 1.7 * foot.progress } else { 1.7 * foot.progress - 0.7 });
        let rise = from.0 + (to.0 - from.0) * share - self.spot.position.y + foot.lift * foot.hold;
        let slope = from.1 + (to.1 - from.1) * share;
        let held = if foot.progress < 1.0 && foot.hold == 0.0 { 1.0 } else { foot.hold };
        let twist = (foot.heading - self.spot.heading + std::f32::consts::PI)
            .rem_euclid(std::f32::consts::TAU)
            - std::f32::consts::PI;
        if foot.hold == 0.0 && foot.offset == Vec3::ZERO && rise.abs() < 1e-4 && slope == 0.0 {
            return matrix;
        }
        let place = (clips + foot.offset).lerp(foot.at, foot.hold).with_y(clips.y + rise);
        let turn = Quat::from_axis_angle(self.spot.facing().cross(Vec3::Y), libm::atanf(slope))
            * Quat::from_rotation_y(twist * held);
        Mat4::from_rotation_translation(turn, place) * Mat4::from_translation(-clips) * matrix
    }

    fn sit(&self, pose: &mut Pose, Seat { mark, depth, .. }: Seat, feet: &mut Option<[Mat4; 2]>) {
        let (rig, scale, floor) = (&self.role.summary.rig, self.role.scale, self.spot.position.y);
        let (share, front) = (ease(depth), mark.facing());
        let Some((legs, feet)) = rig.legs.zip(feet.as_mut()) else {
            let way = (mark.position - self.spot.position).with_y(0.0);
            return pose.change(None, Mat4::from_translation(way * share));
        };
        let (thigh, ankle_height) = (rig.thigh_length * scale, rig.stance[0].y * scale);
        let knee_height = rig.leg_length * scale - thigh + ankle_height;
        let height = if mark.position.y - floor > ON_THE_FLOOR {
            mark.position.y + 0.18 * thigh
        } else {
            floor + knee_height
        };
        let middle = pose.at(legs[0][0]).midpoint(pose.at(legs[1][0]));
        // The hips go back before they go down.
        let way = (mark.position.with_y(height) - middle)
            * Vec3::new(ease(1.3 * depth), share, ease(1.3 * depth));
        pose.change(rig.hips, Mat4::from_translation(way));
        if let Some(spine) = rig.spine {
            pose.turn(
                spine,
                Quat::from_axis_angle(Vec3::Y.cross(front), STOOP * 4.0 * share * (1.0 - share)),
            );
        }
        for (leg, foot) in legs.iter().zip(feet) {
            let (at, hip) = (foot.w_axis.truncate(), pose.at(leg[0]));
            let hanging = (hip + front * thigh).with_y(hip.y - (knee_height - ankle_height));
            let seated = if self.has_seated_clip { at + way } else { hanging };
            foot.w_axis = at
                .lerp(seated.with_y(seated.y.max(floor + ankle_height)), share * share)
                .extend(1.0);
        }
    }

    /// On the thighs, and not through the seat.
    fn rest_hands(&self, pose: &mut Pose, seat: Seat, legs: [Limb; 2]) {
        let (rig, front) = (&self.role.summary.rig, seat.mark.facing());
        for (arm, [hip, ..]) in
            rig.arms.iter().zip(legs).filter_map(|(arm, leg)| Some(((*arm)?, leg)))
        {
            let lap =
                pose.at(hip) + (front * 0.55 + Vec3::Y * 0.3) * rig.thigh_length * self.role.scale;
            let wrist = pose.at(arm[2]);
            pose.bend(
                arm,
                wrist,
                wrist.lerp(lap, ease(seat.depth) * (1.0 - self.arms_in_use)),
                -front,
            );
        }
    }

    /// What the arm cannot do, the back does, and then the hips.
    fn reach(&self, pose: &mut Pose, reach: &Reach) {
        let (rig, extent) = (&self.role.summary.rig, reach.extent());
        let Some((arm, palm)) = hand(self.role, pose) else { return };
        let span = 0.97 * pose.span(arm, palm.w_axis.truncate());
        if let Some(spine) = rig.spine {
            let (pivot, shoulder) = (pose.at(spine), pose.at(arm[0]));
            let towards = (reach.point - pivot).with_y(0.0).normalize_or(self.spot.facing());
            let lean = |angle: f32| Quat::from_axis_angle(Vec3::Y.cross(towards), angle);
            let gap = |angle: &f32| {
                ((pivot + lean(*angle) * (shoulder - pivot)).distance(reach.point) - span).max(0.0)
            };
            let most = if reach.item.is_some() && self.seat.is_none() { NOD } else { LEAN };
            let best = (0..=60)
                .map(|step| most * step as f32 / 60.0)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)));
            pose.turn(spine, lean(best.unwrap_or(0.0) * extent));
        }
        if self.seat.is_none() && rig.legs.is_some() {
            let line = reach.point - pose.at(arm[0]);
            let way = line.normalize_or_zero()
                * (line.length() - span).clamp(0.0, 0.8 * rig.leg_length * self.role.scale);
            pose.change(rig.hips, Mat4::from_translation(way.with_y(way.y.min(0.04)) * extent));
        }
        let Some((_, palm)) = hand(self.role, pose) else { return };
        let tip = palm.w_axis.truncate();
        pose.bend(arm, tip, tip.lerp(reach.point, extent), Vec3::NEG_Y - self.spot.facing());
    }
}

/// How far a hip has to come down for its leg to reach a point.
fn shortfall(pose: &Pose, leg: Limb, goal: Vec3) -> f32 {
    let (hip, ankle) = (pose.at(leg[0]), pose.at(leg[2]));
    let length = (0.995 * pose.span(leg, ankle)).max(hip.distance(ankle));
    let across = (goal - hip).with_y(0.0).length_squared();
    (hip.y - goal.y - (length * length - across).max(0.0).sqrt()).max(0.0)
}
