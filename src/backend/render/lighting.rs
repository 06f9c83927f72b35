//! How a view is lit: the ambient light that its background implies, and the lights as shaders take
//! them.

use glam::{Mat4, UVec2, Vec3, Vec4};

use crate::content::image::Image;
use crate::content::set::{Light, LightKind};
use crate::frame::ShotView;
use crate::geometry::Triangle;
use crate::geometry::ray::Ray;

/// The length of the array in `world.wgsl`. Weaker lights than these are left out.
const MAX_LIGHTS: usize = 8;

/// Linear colours.
#[derive(Clone, Copy)]
pub struct Ambient {
    sky: Vec3,
    ground: Vec3,
}

impl Ambient {
    pub const PLAIN: Self = Self { sky: Vec3::splat(0.34), ground: Vec3::splat(0.16) };

    /// An actor is surrounded by more of what the picture shows: the upper half stands for the
    /// light from above and the lower for what the ground throws back. Both are paled, since much
    /// of the real surround is sky that the camera does not see.
    pub fn of(background: &Image) -> Self {
        const STEPS: u32 = 32;
        let mean = |first_row: u32| {
            let cells = (0..STEPS * STEPS)
                .map(|cell| UVec2::new(cell % STEPS * 2, cell / STEPS + first_row));
            let linear = |cell: UVec2| {
                Vec3::from_slice(
                    &background
                        .pixel(cell * background.size / (2 * STEPS))
                        .map(|v| (f32::from(v) / 255.0).powf(2.2)),
                )
            };
            cells.map(linear).sum::<Vec3>() / (STEPS * STEPS) as f32
        };
        let pale = |color: Vec3, share: f32| {
            color.lerp(Vec3::splat(color.element_sum() / 3.0), share).max(Vec3::splat(0.015))
        };
        let (upper, lower) = (mean(0), mean(STEPS));
        Self { sky: pale(upper.midpoint(lower), 0.7) * 1.15, ground: pale(lower, 0.2) * 0.9 }
    }
}

/// The `World` of `world.wgsl`.
pub fn world_uniform(view: &ShotView, ambient: Ambient, clip_from_world: Mat4) -> Vec<Vec4> {
    let count = view.lights.len().min(MAX_LIGHTS);
    let mut words: Vec<_> = (0..4).map(|column| clip_from_world.col(column)).collect();
    words.extend([view.camera.eye(), ambient.sky.extend(count as f32), ambient.ground.extend(0.0)]);
    for light in &view.lights[..count] {
        let (inner, outer) = if let LightKind::Spot { inner, outer } = light.kind {
            (inner, outer)
        } else {
            (-2.0, -3.0)
        };
        words.extend([light.source(), light.color.extend(inner), light.direction.extend(outer)]);
    }
    // The rest are suns with no colour.
    words.extend([Vec4::Y, Vec4::ZERO, Vec4::ZERO].repeat(MAX_LIGHTS - count));
    words
}

/// The share of some points that a light reaches past the triangles.
pub fn exposure(light: &Light, points: &[Vec3], triangles: &[Triangle]) -> f32 {
    let source = light.source();
    let is_lit = |&&origin: &&Vec3| {
        let ray = Ray { origin, direction: source.truncate() - origin * source.w };
        ray.first_hit(triangles).is_none_or(|distance| distance * source.w >= 1.0)
    };
    points.iter().filter(is_lit).count() as f32 / points.len().max(1) as f32
}
