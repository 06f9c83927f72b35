//! A light that shines straight on actors. What bounces on the way is in the scene's bake.

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::switch::Switch;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    pub position: Vec3,
    /// The way the light travels, for a sun or a spot.
    pub direction: Vec3,
    /// The linear colour of a white surface that faces the light; for a point or spot, from 1 m
    /// away.
    pub color: Vec3,
    /// Its radius in metres or, for a sun, the tangent of half the angle that it fills.
    pub size: f32,
    pub casts_shadows: bool,
    /// None for one that is always on.
    pub switch: Option<Switch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LightKind {
    Sun,
    Point,
    /// With the cosines of the angles at which the light starts to fade and is gone.
    Spot {
        inner: f32,
        outer: f32,
        falloff: Falloff,
    },
}

/// How a spot fades from its inner cone to its outer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Falloff {
    /// As glTF recommends.
    #[default]
    Square,
    /// As a spot does in Cycles.
    Smooth,
    /// As an area light does.
    Linear,
}

impl Falloff {
    /// The factors of t, its square and its cube, where t runs from 0 outside to 1 inside.
    pub fn polynomial(self) -> Vec3 {
        match self {
            Self::Square => Vec3::Y,
            Self::Smooth => Vec3::new(0.0, 3.0, -2.0),
            Self::Linear => Vec3::X,
        }
    }
}

/// The light of a lantern or a torch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarriedLight {
    /// Metres from the model's origin, along its axes.
    pub offset: Vec3,
    /// As a point light's.
    pub color: Vec3,
    /// Metres at which it has faded away.
    pub range: f32,
    pub flicker: Flicker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flicker {
    /// The share of its light that it may lose.
    pub depth: f32,
    /// Changes a second.
    pub rate: f32,
}

impl Light {
    pub fn sun(direction: Vec3, color: Vec3) -> Self {
        Self { kind: LightKind::Sun, direction, ..Self::point(Vec3::ZERO, color) }
    }

    pub fn point(position: Vec3, color: Vec3) -> Self {
        Self {
            name: String::new(),
            kind: LightKind::Point,
            position,
            direction: Vec3::NEG_Y,
            color,
            size: 0.0,
            casts_shadows: true,
            switch: None,
        }
    }

    /// The position with w = 1 or, for a sun, the direction towards it with w = 0.
    pub fn source(&self) -> Vec4 {
        if self.kind == LightKind::Sun {
            (-self.direction).extend(0.0)
        } else {
            self.position.extend(1.0)
        }
    }

    /// From a point to the light, or for a sun one metre of the way.
    pub fn line_from(&self, point: Vec3) -> Vec3 {
        self.source().truncate() - point * self.source().w
    }

    /// The colour of a white surface at `point` when it faces the light. `world.wgsl` has the same
    /// sum.
    pub fn color_at(&self, point: Vec3) -> Vec3 {
        let line = point - self.position;
        let share = match self.kind {
            LightKind::Sun => return self.color,
            LightKind::Point => 1.0,
            LightKind::Spot { inner, outer, falloff } => {
                let cosine = line.normalize_or_zero().dot(self.direction);
                let t = ((cosine - outer) / (inner - outer).max(1e-4)).clamp(0.0, 1.0);
                falloff.polynomial().dot(Vec3::new(t, t * t, t * t * t))
            }
        };
        self.color * share / (line.length_squared() + self.size * self.size).max(0.01)
    }

    pub fn strength_at(&self, point: Vec3) -> f32 {
        self.color_at(point).element_sum() / 3.0
    }
}
