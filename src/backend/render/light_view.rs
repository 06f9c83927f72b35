//! How a light sees a figure, for its light map.
//!
//! A point's place in a map is where its ray from the light crosses the plane through the figure's
//! middle. Its depth is, for a sun, its distance from that plane. For a lamp at distance D it is
//! D (1 - D / z), which is nearly the same by the figure. With that measure a penumbra's radius is
//! simply the light's size over D, times the difference of two depths.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::backdrop::Backdrop;
use super::lighting::ShotLight;
use super::posing::Posed;
use crate::frame::Quality;
use crate::geometry::Triangle;
use crate::geometry::beam::Beam;
use crate::geometry::camera::looking_at;

/// About a centimetre a texel on a person, which is as sharp as a background's own shadows.
pub const SIDES: [u32; 3] = [128, 192, 256];
/// Texels round a figure that the shader may look at.
const MARGIN: f32 = 4.0;
/// Metres behind a figure at which its penumbra stops growing, and the most that its radius may be.
const PENUMBRA_REACH: f32 = 2.5;
const WIDEST_PENUMBRA: f32 = 0.6;

/// The metres by which a figure may stray in its maps: under a texel, and so less than the shader
/// lifts a surface by.
pub fn map_tolerance(posed: &Posed, quality: Quality) -> f32 {
    posed.radius / quality.pick(SIDES) as f32
}

/// One light's view of one figure.
pub struct LightView {
    pub clip_from_world: Mat4,
    /// Metres from its middle to its edge, and from its nearest depth to its farthest.
    half_side: f32,
    depth_range: f32,
    /// The light's size over its distance.
    slope: f32,
    /// Metres: the figure's radius, and the most of its penumbra.
    radius: f32,
    widest: f32,
    /// The rays that meet the figure or its penumbra.
    pub beam: Beam,
    /// The parts of the set that may shade it.
    pub blockers: Vec<Triangle>,
}

impl LightView {
    /// None if the light casts no shadows, or is inside the figure's ball.
    pub fn new(backdrop: &Backdrop, light: &ShotLight, posed: &Posed, beam: &Beam) -> Option<Self> {
        let (source, radius) = (light.light.source(), posed.radius);
        let line = light.light.line_from(posed.center);
        // One over the distance to the light.
        let nearness = source.w / line.length();
        if !light.light.casts_shadows || radius * nearness > 0.95 {
            return None;
        }
        let slope = if light.is_large { light.light.size / line.length() } else { 0.0 };
        let widest = (slope * PENUMBRA_REACH).min(WIDEST_PENUMBRA);
        let side = backdrop.view.quality.pick(SIDES) as f32;
        let extent =
            radius / (1.0 - (radius * nearness).powi(2)).sqrt() + (widest / 2.0).min(radius / 4.0);
        let half_side = extent * side / (side - 2.0 * MARGIN);

        let to_set =
            backdrop.bounds.iter().map(|corner| corner.distance(posed.center)).sum::<f32>();
        let before = if source.w == 0.0 { to_set.min(1000.0) + radius } else { 50.0 / nearness };
        let depth_range = before + radius;
        // Its rows give x and y, the distance beyond the middle, and w.
        let [x, y, z, _] = [0, 1, 2, 3]
            .map(|row| looking_at(posed.center, posed.center - line).inverse().row(row));
        let w = Vec4::W - z * nearness;
        let rows = [x / half_side, y / half_side, (w * radius + z) / depth_range, w];

        let [low, high] = [posed.bounds[0] - widest, posed.bounds[1] + widest];
        let corners = (0..8).map(|corner| {
            Vec3::select(
                glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
                high,
                low,
            )
        });
        let margin = MARGIN * 2.0 * half_side / side + widest / 2.0;
        let mut blockers = beam.blockers(&light.blockers, margin);
        // The floor is nearly always in the beam, and nearly never in the way.
        blockers.retain(|&[a, b, c]| {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let normal = normal * normal.dot(light.light.line_from(a)).signum();
            let lowest = Vec3::select(normal.cmpgt(Vec3::ZERO), posed.bounds[0], posed.bounds[1]);
            normal.dot(lowest - a) < -0.05
        });
        Some(Self {
            clip_from_world: Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
            half_side,
            depth_range,
            slope,
            radius,
            widest,
            beam: if widest > 0.0 {
                Beam::new(source, posed.center, corners)
            } else {
                beam.clone()
            },
            blockers,
        })
    }

    /// For a cell of a square texture of so many cells a side, each of `side` texels.
    pub fn uniform(&self, cell: UVec2, cells: u32, side: u32) -> MapUniform {
        let (corner, width, texel) =
            (cell.as_vec2() / cells as f32, 1.0 / cells as f32, 1.0 / (cells * side) as f32);
        let map_from_clip = Mat4::from_translation((corner + width / 2.0).extend(0.0))
            * Mat4::from_scale(Vec3::new(width / 2.0, -width / 2.0, 1.0));
        let per_metre = width / (2.0 * self.half_side);
        let [low, high] = [corner + texel, corner + width - texel];
        MapUniform {
            from_world: map_from_clip * self.clip_from_world,
            cell: Vec4::new(low.x, low.y, high.x, high.y),
            metres: texel / per_metre,
            texel,
            spread: self.slope.max(1e-4) * per_metre * self.depth_range,
            widest: self.widest * per_metre,
            slope: 1.0 / (self.depth_range * per_metre),
            top: 2.0 * self.radius / self.depth_range,
            padding: Vec2::ZERO,
        }
    }
}

/// The `LightMap` of `light_map.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MapUniform {
    from_world: Mat4,
    cell: Vec4,
    metres: f32,
    texel: f32,
    spread: f32,
    widest: f32,
    slope: f32,
    top: f32,
    padding: Vec2,
}

impl MapUniform {
    /// Every point is nearer the light than anything in it, and so is lit.
    pub const EMPTY: Self = Self {
        from_world: Mat4::from_cols(
            Vec4::ZERO,
            Vec4::ZERO,
            Vec4::ZERO,
            Vec4::new(0.0, 0.0, 2.0, 1.0),
        ),
        cell: Vec4::ZERO,
        metres: 1.0,
        texel: 1.0,
        spread: 1.0,
        widest: 0.0,
        slope: 0.0,
        top: 0.0,
        padding: Vec2::ZERO,
    };
}
