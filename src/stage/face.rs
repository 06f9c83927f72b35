//! Acting on top of whatever clip is playing: the head turns, the lips move, the eyes blink, and
//! an expression comes and goes.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3};

use crate::content::Role;
use crate::content::lips::{LipShape, SHAPES};
use crate::content::model::Model;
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
const EXPRESSION_EASE: f32 = 0.12;
/// The ticks from one blink to the next, in turn, and how far shut the eyes are on each tick of one.
const BETWEEN_BLINKS: [u32; 5] = [230, 170, 310, 40, 260];
const BLINK: [f32; 9] = [0.35, 0.8, 1.0, 1.0, 0.85, 0.6, 0.4, 0.2, 0.1];

/// What a speaker's mouth is doing on one tick.
#[derive(Clone, Copy, Default)]
pub struct Mouth {
    /// From 0 to 1.
    pub opening: f32,
    /// With how fully it is made.
    pub shape: Option<(LipShape, f32)>,
}

#[derive(Clone, Default)]
pub struct Face {
    /// Radians to the actor's left, and upwards.
    gaze: Vec2,
    mouth: f32,
    lips: [f32; SHAPES],
    /// How far each has come in.
    expressions: BTreeMap<String, f32>,
    /// It starts at another tick for each actor, so that no two blink together.
    clock: u32,
    is_speaking: bool,
    is_turning: bool,
}

fn approach(value: f32, goal: f32, share: f32) -> f32 {
    if (goal - value).abs() < 2e-3 { goal } else { value + (goal - value) * share }
}

impl Face {
    pub fn new(actor: &str, expression: Option<&str>) -> Self {
        let clock = actor.bytes().fold(0, |sum: u32, byte| (31 * sum + u32::from(byte)) % 150);
        Self {
            clock,
            expressions: expression.map(|name| (name.to_owned(), 1.0)).into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn express(&mut self, wanted: Option<&str>) {
        if let Some(name) = wanted.filter(|name| !self.expressions.contains_key(*name)) {
            self.expressions.insert(name.to_owned(), 0.0);
        }
        self.expressions.retain(|name, share| {
            *share = approach(*share, f32::from(wanted == Some(name)), EXPRESSION_EASE);
            *share > 0.0
        });
    }

    /// Puts the face on the weights that the clips give to a model's morph targets.
    pub fn morph(&self, role: &Role, model: &Model, weights: &mut [f32]) {
        for (name, share) in &self.expressions {
            let expression = role.expressions.get(name);
            for (target, weight) in model.targets.iter().zip(&mut *weights) {
                let wanted = expression
                    .map_or((target == name).then_some(1.0), |moved| moved.get(target).copied());
                *weight += wanted.map_or(0.0, |wanted| (wanted - *weight) * share);
            }
        }
        if let Some(shapes) = &model.lips {
            for (blend, share) in shapes.iter().zip(self.lips) {
                for &(target, weight) in blend {
                    weights[target] = (weights[target] + weight * share).min(1.0);
                }
            }
        } else if self.mouth > 0.0 {
            for &target in &model.mouth {
                weights[target] = self.mouth;
            }
        }
        let mut since = self.clock % BETWEEN_BLINKS.iter().sum::<u32>();
        for gap in BETWEEN_BLINKS {
            let shut = (since + BLINK.len() as u32)
                .checked_sub(gap)
                .and_then(|tick| BLINK.get(tick as usize));
            for &(target, weight) in model.blink.iter().filter(|_| since < gap) {
                weights[target] = weights[target].max(shut.map_or(0.0, |shut| weight * shut));
            }
            let Some(rest) = since.checked_sub(gap) else { break };
            since = rest;
        }
    }

    /// Returns the heading that the body should turn towards, if the head cannot manage alone.
    pub fn tick(
        &mut self,
        role: &Role,
        spot: Spot,
        target: Option<Vec3>,
        mouth: Option<Mouth>,
    ) -> Option<f32> {
        let Mouth { opening, shape } = mouth.unwrap_or_default();
        (self.mouth, self.is_speaking) =
            (approach(self.mouth, opening, MOUTH_EASE), mouth.is_some());
        for (own, share) in LipShape::ALL.into_iter().zip(&mut self.lips) {
            let wanted =
                shape.filter(|(shape, _)| *shape == own).map_or(0.0, |(_, fullness)| fullness);
            *share = approach(*share, wanted, MOUTH_EASE);
        }
        self.clock = self.clock.wrapping_add(1);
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
