//! Actors' shadows, as stencil volumes against the depth of the hidden geometry.
//!
//! A pixel is in shadow when the surface that it shows lies inside a volume. Counting the volumes' faces
//! *behind* that surface, back faces up and front faces down, leaves a number other than zero exactly
//! then, and does so even with the camera inside a volume, where counting the faces in front would not.
//! All volumes are counted before any pixel is marked, so overlapping shadows darken once. The marks go
//! into a mask, which is softened and multiplies the picture by the backdrop's shade.

use glam::{Vec2, Vec3};
use wgpu::{BlendComponent, BlendFactor, CompareFunction, StencilOperation};

use super::gpu::{Gpu, scissor};
use super::pipeline::{Recipe, Targets, depth_test, shader, stencil_test};
use super::set::{Backdrop, SetPass};
use super::{Posed, clusters, screen_bounds};
use crate::frame::Framing;
use crate::geometry::rect::Rect;
use crate::geometry::silhouette::{Caster, Volume};

pub const MASK: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
/// Pixels that the softening in `shadow.wgsl` reaches.
const BLUR: f32 = 2.0;
/// Metres. It keeps a volume within what an orthographic camera sees.
const LONGEST_VOLUME: f32 = 1500.0;

/// The volumes of some casters. Each ends just under the lowest point of the set, which keeps it small on
/// screen; where the light does not shine downwards, it ends well beyond the set.
pub fn extrude(backdrop: &Backdrop, casters: &[(&Caster, Vec<Vec3>)], gap: f32) -> Volume {
    let mut volume = Volume::default();
    let Some(light) = backdrop.view.lights.first().map(|light| light.source()) else { return volume };
    let [low, high] = backdrop.bounds;
    for (caster, positions) in casters {
        let falls = positions.iter().all(|&point| (light.truncate() - point * light.w).normalize_or_zero().y > 0.05);
        let span = |point: Vec3, travel: Vec3| {
            let beyond = 4.0 * (low.distance(high) + point.distance(low));
            [gap, if falls { ((low.y - 0.05 - point.y) / travel.y).max(gap) } else { beyond }.min(LONGEST_VOLUME)]
        };
        caster.extrude(positions, light, span, &mut volume);
    }
    volume
}

pub struct IndexedMesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
}

impl IndexedMesh {
    pub fn new(gpu: &Gpu, vertices: &[Vec3], indices: &[u32]) -> Self {
        Self {
            vertices: gpu.buffer("caster vertices", vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer("caster indices", indices, wgpu::BufferUsages::INDEX),
            count: indices.len() as u32,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.count, 0, 0..1);
    }
}

pub struct ShadowPass {
    wipe: wgpu::RenderPipeline,
    mark: wgpu::RenderPipeline,
    darken: wgpu::RenderPipeline,
    /// The parts of the plate that the mask holds shadows for. They do not overlap.
    pub areas: Vec<Rect>,
    pub volumes: Vec<Volume>,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "cover", "shadow");
        let on_mask = |depth| Recipe { format: Some(MASK), depth: Some(depth), ..Recipe::new(&module, &[], &[]) };
        let color = BlendComponent {
            src_factor: BlendFactor::Zero,
            dst_factor: BlendFactor::Src,
            operation: wgpu::BlendOperation::Add,
        };
        let groups = [&gpu.texture_layout, &gpu.texture_layout, &gpu.uniform_layout];
        Self {
            wipe: on_mask(depth_test(CompareFunction::Always, false)).build(gpu, "wipe"),
            mark: on_mask(stencil_test(CompareFunction::Always, CompareFunction::NotEqual, StencilOperation::Zero))
                .build(gpu, "mark"),
            darken: Recipe {
                blend: Some(wgpu::BlendState { color, alpha: color }),
                ..Recipe::new(&module, &groups, &[])
            }
            .build(gpu, "darken"),
            areas: Vec::new(),
            volumes: Vec::new(),
        }
    }

    /// Fills the backdrop's mask.
    pub fn cast(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        set: &SetPass,
        backdrop: &Backdrop,
        figures: &[Posed],
    ) {
        let camera = &backdrop.view.camera;
        self.volumes = figures.iter().map(|figure| extrude(backdrop, &figure.parts, 0.0)).collect();
        let place = |volume: &'_ Volume| {
            Some((
                screen_bounds(camera, volume.vertices.iter().copied(), BLUR)?,
                IndexedMesh::new(gpu, &volume.vertices, &volume.indices),
            ))
        };
        let (places, meshes): (Vec<_>, Vec<_>) = self.volumes.iter().filter_map(place).unzip();
        self.areas = clusters(&places).into_iter().map(|(area, _)| area).collect();
        if meshes.is_empty() {
            return;
        }
        let mut pass = Targets { depth: Some(&backdrop.depth), ..Targets::new(&backdrop.mask.view, None) }
            .begin(encoder, "shadow mask");
        pass.set_pipeline(&set.mask_volume);
        pass.set_bind_group(0, &backdrop.world, &[]);
        for (&place, mesh) in places.iter().zip(&meshes) {
            scissor(&mut pass, place);
            mesh.draw(&mut pass);
        }
        for (pipeline, margin) in [(&self.wipe, BLUR), (&self.mark, 0.0)] {
            pass.set_pipeline(pipeline);
            for area in self.areas.iter().filter_map(|area| area.grown(margin).intersection(Rect::sized(camera.plate)))
            {
                scissor(&mut pass, area);
                pass.draw(0..3, 0..1);
            }
        }
    }

    /// Darkens the screen within `damage`, and leaves the scissor at that.
    pub fn darken(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, backdrop: &Backdrop, framing: Framing, damage: Rect) {
        pass.set_pipeline(&self.darken);
        pass.set_bind_group(0, &backdrop.mask_group, &[]);
        pass.set_bind_group(1, &backdrop.shade, &[]);
        pass.set_bind_group(2, &gpu.uniform("scroll", &[framing.scroll, Vec2::splat(framing.zoom.recip())]), &[]);
        for area in self.areas.iter().filter_map(|area| framing.rect(*area).grown(0.0).intersection(damage)) {
            scissor(pass, area);
            pass.draw(0..3, 0..1);
        }
        scissor(pass, damage);
    }
}
