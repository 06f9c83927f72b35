//! The ambient light that a background implies, for a scene that has no bake.

use glam::{UVec2, Vec3};

use crate::content::image::Image;

/// Linear colours.
#[derive(Clone, Copy)]
pub struct Ambient {
    pub sky: Vec3,
    pub ground: Vec3,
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
