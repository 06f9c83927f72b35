//! All of a shot that is drawn once and kept: the set's depth, where its light falls, and its blockout.

use glam::Vec3;
use wgpu::{CompareFunction, StencilOperation};

use super::gpu::{COLOR, DEPTH, Gpu, Texture};
use super::lighting::{Ambient, exposure, world_uniform};
use super::pipeline::{Recipe, Targets, depth_fail_count, depth_test, shader, stencil_test};
use super::shadows::{IndexedMesh, MASK, extrude};
use super::sprites::Sheet;
use crate::frame::View;
use crate::geometry::silhouette::{Caster, weld_by};
use crate::geometry::{Triangle, bounds};

/// Metres behind a surface at which its own shadow starts, so that it does not shade itself.
const SELF_SHADOW_GAP: f32 = 0.03;
/// Where the set lets the light reach less than this share of the places to stand, the light must be
/// boxed in, as a bulb is by its lantern, and the set is taken to shade nothing.
const LEAST_EXPOSURE: f32 = 0.05;
const BLOCKOUT_SKY: wgpu::Color = wgpu::Color { r: 0.22, g: 0.24, b: 0.28, a: 1.0 };
pub const POSITIONS: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x3];

pub struct SetPass {
    depth: wgpu::RenderPipeline,
    volume: wgpu::RenderPipeline,
    shade: wgpu::RenderPipeline,
    blockout: [wgpu::RenderPipeline; 2],
    reveal: wgpu::RenderPipeline,
    /// For the other passes, whose targets are of other kinds.
    pub occluder: wgpu::RenderPipeline,
    pub mask_volume: wgpu::RenderPipeline,
}

/// Its textures have the size of the plate.
pub struct Backdrop {
    pub view: View,
    pub ambient: Ambient,
    pub world: wgpu::BindGroup,
    /// False if the first light is boxed in, and the set is taken to shade nothing.
    pub casts_shade: bool,
    pub bounds: [Vec3; 2],
    vertices: wgpu::Buffer,
    vertex_count: u32,
    /// The hidden geometry's depth. Its stencil is zero between passes.
    pub depth: Texture,
    /// What a shadow multiplies each pixel by: white where the set already shades it, or where there is no set.
    pub shade: wgpu::BindGroup,
    pub mask: Texture,
    pub mask_group: wgpu::BindGroup,
    pub blockout: Option<Sheet>,
}

impl Backdrop {
    pub fn draw_solids(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..self.vertex_count, 0..1);
    }
}

impl SetPass {
    pub fn new(gpu: &Gpu) -> Self {
        let (module, groups) = (shader!(gpu, "world", "set"), [&gpu.uniform_layout]);
        let plain = Recipe::new(&module, &groups, &POSITIONS);
        let unseen = |depth| Recipe { depth: Some(depth), writes_color: false, ..plain.clone() };
        let where_count = |compare| Recipe {
            depth: Some(stencil_test(CompareFunction::GreaterEqual, compare, StencilOperation::Keep)),
            ..plain.clone()
        };
        let nearest = depth_test(CompareFunction::Greater, true);
        Self {
            depth: unseen(nearest.clone()).build(gpu, "nothing"),
            volume: unseen(depth_fail_count()).build(gpu, "nothing"),
            shade: where_count(CompareFunction::Equal).build(gpu, "shade"),
            blockout: [
                where_count(CompareFunction::Equal).build(gpu, "blockout_lit"),
                where_count(CompareFunction::NotEqual).build(gpu, "blockout_shaded"),
            ],
            reveal: where_count(CompareFunction::Always).build(gpu, "reveal"),
            occluder: Recipe { samples: super::actors::SAMPLES, ..unseen(nearest) }.build(gpu, "nothing"),
            mask_volume: Recipe { format: Some(MASK), ..unseen(depth_fail_count()) }.build(gpu, "nothing"),
        }
    }

    pub fn prepare(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, view: &View, ambient: Ambient) -> Backdrop {
        let triangles: Vec<Triangle> = view.solids.iter().flat_map(|solid| solid.iter().copied()).collect();
        let size = view.camera.plate.as_uvec2();
        let (shade, mask) = (gpu.target("shade", size, COLOR, 1), gpu.target("shadow mask", size, MASK, 1));
        let casts_shade =
            view.lights.first().is_some_and(|light| exposure(light, &view.probes, &triangles) >= LEAST_EXPOSURE);
        let backdrop = Backdrop {
            view: view.clone(),
            ambient,
            world: gpu.uniform("world", &world_uniform(view, ambient, view.camera.clip_from_world)),
            bounds: bounds(triangles.iter().flatten().copied()).unwrap_or_default(),
            vertices: gpu.buffer("hidden geometry", &triangles, wgpu::BufferUsages::VERTEX),
            vertex_count: triangles.len() as u32 * 3,
            casts_shade,
            depth: gpu.target("set depth", size, DEPTH, 1),
            shade: gpu.sampled(&shade, &gpu.crisp),
            mask_group: gpu.sampled(&mask, &gpu.smooth),
            mask,
            blockout: view.background.is_none().then(|| Sheet::new(gpu, gpu.target("blockout", size, COLOR, 1))),
        };

        let (positions, indices) =
            weld_by(triangles.iter().filter(|_| casts_shade).flatten().copied(), |p| p.to_array().map(f32::to_bits));
        let caster = Caster::new(indices.as_chunks().0.iter().copied());
        let volume = extrude(&backdrop, &[(&caster, positions)], SELF_SHADOW_GAP);
        let volume = IndexedMesh::new(gpu, &volume.vertices, &volume.indices);
        let with_depth = |color, clear| Targets { depth: Some(&backdrop.depth), ..Targets::new(color, clear) };

        let mut pass =
            Targets { clears_depth: true, clears_stencil: true, ..with_depth(&shade.view, Some(wgpu::Color::WHITE)) }
                .begin(encoder, "set");
        pass.set_bind_group(0, &backdrop.world, &[]);
        backdrop.draw_solids(&mut pass, &self.depth);
        pass.set_pipeline(&self.volume);
        volume.draw(&mut pass);
        backdrop.draw_solids(&mut pass, &self.shade);
        drop(pass);
        if let Some(blockout) = &backdrop.blockout {
            let mut pass = with_depth(&blockout.texture.view, Some(BLOCKOUT_SKY)).begin(encoder, "blockout");
            pass.set_bind_group(0, &backdrop.world, &[]);
            self.blockout.iter().for_each(|pipeline| backdrop.draw_solids(&mut pass, pipeline));
        }
        Targets { clears_stencil: true, ..with_depth(&backdrop.mask.view, Some(wgpu::Color::BLACK)) }
            .begin(encoder, "clear the stencil");
        backdrop
    }

    /// The hidden geometry, made visible for F3.
    pub fn reveal(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, backdrop: &Backdrop) -> Texture {
        let texture = gpu.target("revealed geometry", backdrop.depth.size, COLOR, 1);
        let mut pass =
            Targets { depth: Some(&backdrop.depth), ..Targets::new(&texture.view, Some(wgpu::Color::TRANSPARENT)) }
                .begin(encoder, "reveal");
        pass.set_bind_group(0, &backdrop.world, &[]);
        backdrop.draw_solids(&mut pass, &self.reveal);
        texture
    }
}
