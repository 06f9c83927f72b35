//! Rain, snow, smoke, sparks and dust, as a scene declares them.

use glam::Vec3;

use super::switch::Switch;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParticleKind {
    Rain,
    Snow,
    Smoke,
    Sparks,
    Dust,
}

#[derive(Clone, Debug)]
pub struct Emitter {
    pub switch: Switch,
    pub kind: ParticleKind,
    /// The box that rain and snow fall through, and that the others start in.
    pub bounds: [Vec3; 2],
    /// How many there are at a time.
    pub count: u32,
    /// In sRGB, from 0 to 1.
    pub color: Vec3,
    pub opacity: f32,
    /// Of one, in metres.
    pub radius: f32,
    /// Metres a second.
    pub velocity: Vec3,
    /// Seconds that one lasts.
    pub life: f32,
}
