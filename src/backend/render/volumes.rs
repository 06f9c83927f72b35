//! Shadow volumes that fit a view, and their meshes on the GPU.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::gpu::Gpu;
use crate::geometry::Triangle;
use crate::geometry::silhouette::{Caster, Extrusion, Volume, weld_by};

/// Metres. It keeps a volume within what an orthographic camera sees.
const LONGEST_VOLUME: f32 = 1500.0;
/// Metres behind a surface at which its own shadow starts, so that it does not shade itself.
const SELF_SHADOW_GAP: f32 = 0.03;

#[derive(Clone, Copy)]
pub struct ShadowBounds {
    /// Metres behind a caster at which its volume starts.
    pub gap: f32,
    /// The height of the lowest thing that it may shade.
    pub floor: f32,
    pub tolerance: f32,
}

/// The volumes of some casters, for a light's `source`. Each ends just under the floor, which keeps it small on screen;
/// where the light does not shine downwards, it ends well beyond the set, whose bounds are given.
pub fn extrude<'a>(
    light: Vec4,
    [low, high]: [Vec3; 2],
    casters: impl IntoIterator<Item = (&'a Caster, &'a [Vec3])>,
    ShadowBounds { gap, floor, tolerance }: ShadowBounds,
) -> Volume {
    let mut volume = Volume::default();
    for (caster, positions) in casters {
        let falls = positions.iter().all(|&point| {
            let towards = light.truncate() - point * light.w;
            towards.y > 0.05 * towards.length()
        });
        let span = |point: Vec3, travel: Vec3| {
            let beyond = || 4.0 * (low.distance(high) + point.distance(low));
            [
                gap,
                if falls { ((floor - 0.05 - point.y) / travel.y).max(gap) } else { beyond() }
                    .min(LONGEST_VOLUME),
            ]
        };
        caster.extrude(
            positions,
            &Extrusion { light, span, ends_flat: falls, tolerance },
            &mut volume,
        );
    }
    volume
}

/// A set, ready to be drawn out from a light.
pub struct SetCaster {
    caster: Caster,
    positions: Vec<Vec3>,
}

impl SetCaster {
    pub fn new(triangles: &[Triangle]) -> Self {
        let corners = triangles.iter().flatten().copied();
        let (positions, indices) = weld_by(corners, |point| point.to_array().map(f32::to_bits));
        Self { caster: Caster::new(indices.as_chunks().0.iter().copied()), positions }
    }

    /// `bounds` are those of all that it may shade.
    pub fn volume(&self, light: Vec4, bounds: [Vec3; 2]) -> Volume {
        let reach = ShadowBounds { gap: SELF_SHADOW_GAP, floor: bounds[0].y, tolerance: 1e-5 };
        extrude(light, bounds, [(&self.caster, &self.positions[..])], reach)
    }
}

pub struct VolumeMesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// The indices of the near cap, and of all that may count.
    near_cap: Range<u32>,
    counted: Range<u32>,
}

impl VolumeMesh {
    pub fn new(gpu: &Gpu, vertices: &[Vec3], near_cap: &[[u32; 3]], counted: &[[u32; 3]]) -> Self {
        let (triangles, first) = ([near_cap, counted].concat(), 3 * near_cap.len() as u32);
        Self {
            vertices: gpu.buffer("volume vertices", vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer("volume indices", &triangles, wgpu::BufferUsages::INDEX),
            near_cap: 0..first,
            counted: first..3 * triangles.len() as u32,
        }
    }

    fn draw_part(&self, pass: &mut wgpu::RenderPass, indices: &Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices.clone(), 0, 0..1);
    }

    pub fn draw_near_cap(&self, pass: &mut wgpu::RenderPass) {
        self.draw_part(pass, &self.near_cap);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.draw_part(pass, &self.counted);
    }
}
