//! Acting on top of whatever clip is playing: the head turns, and the mouth opens.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3};

use crate::content::Role;
use crate::content::set::Spot;
use crate::geometry::skeleton::{Skeleton, Transform};

/// Radians that a head turns to either side, and up or down.
const LIMITS: Vec2 = Vec2::new(1.05, 0.45);
/// The share of the way to its goal that a head or a mouth moves in a tick.
const HEAD_EASE: f32 = 0.12;
const MOUTH_EASE: f32 = 0.45;
/// Radians. Once a body has had to turn, it goes on until the head is this near to straight ahead.
const AT_EASE: f32 = 0.3;
/// The share of an actor's height at which the eyes are.
pub const EYE_LEVEL: f32 = 0.85;

#[derive(Clone, Default)]
pub struct Face {
    /// Radians to the actor's left, and upwards.
    gaze: Vec2,
    pub mouth: f32,
    is_speaking: bool,
    is_turning: bool,
}

fn approach(value: f32, goal: f32, share: f32) -> f32 {
    if (goal - value).abs() < 2e-3 { goal } else { value + (goal - value) * share }
}

impl Face {
    /// Returns the heading that the body should turn towards, if the head cannot manage alone.
    pub fn tick(
        &mut self,
        role: &Role,
        spot: Spot,
        target: Option<Vec3>,
        mouth: Option<f32>,
    ) -> Option<f32> {
        (self.mouth, self.is_speaking) =
            (approach(self.mouth, mouth.unwrap_or(0.0), MOUTH_EASE), mouth.is_some());
        let wanted = target.map_or(Vec2::ZERO, |target| {
            let line = target - spot.position - Vec3::Y * role.bounds[1].y * EYE_LEVEL;
            Vec2::new(
                (spot.heading_to(target) - spot.heading + PI).rem_euclid(TAU) - PI,
                libm::atan2f(line.y, libm::hypotf(line.x, line.z)),
            )
        });
        let goal = wanted.clamp(-LIMITS, LIMITS);
        self.gaze = Vec2::new(
            approach(self.gaze.x, goal.x, HEAD_EASE),
            approach(self.gaze.y, goal.y, HEAD_EASE),
        );
        self.is_turning = wanted.x.abs()
            > if self.is_turning || role.head.is_none() { AT_EASE } else { LIMITS.x };
        self.is_turning.then_some(spot.heading + wanted.x)
    }

    /// Each node's matrix, with the head and the jaw turned about their own joints. `root` leads to
    /// the world.
    pub fn matrices(
        &self,
        role: &Role,
        skeleton: &Skeleton,
        mut pose: Vec<Transform>,
        heading: f32,
        root: Mat4,
    ) -> Vec<Mat4> {
        if let Some(jaw) = role.jaw.filter(|_| self.is_speaking) {
            pose[jaw] = skeleton.nodes[jaw].rest;
        }
        // Rigs disagree about a joint's own axes, so turns are about the actor's.
        let gaze = if role.head.is_some() { self.gaze } else { Vec2::ZERO };
        let left = Quat::from_rotation_y(heading + gaze.x) * Vec3::X;
        let head = Quat::from_axis_angle(left, -gaze.y) * Quat::from_rotation_y(gaze.x);
        let jaw = Quat::from_axis_angle(left, self.mouth * role.jaw_angle);
        skeleton.adjusted_matrices(&pose, root, |node, matrix| {
            let turn = if Some(node) == role.head {
                head
            } else if Some(node) == role.jaw {
                jaw
            } else {
                return matrix;
            };
            let joint = matrix.w_axis.truncate();
            Mat4::from_rotation_translation(turn, joint - turn * joint) * matrix
        })
    }
}
