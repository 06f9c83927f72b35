//! All of a shot that is drawn once and kept: the set's depth, where its light falls, and its
//! blockout.
//!
//! Only shadows need the first two, so each tile of the plate is drawn when a shadow first comes to
//! it.

use std::collections::BTreeSet;

use glam::{UVec2, Vec2, Vec3};
use wgpu::{CompareFunction, StencilOperation};

use super::areas::clusters;
use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture, MASK};
use super::lighting::{Ambient, exposure, world_uniform};
use super::pipeline::{
    PipelineSpec, Targets, depth_fail_count, depth_pass, depth_test, shader, stencil_test,
};
use super::sprites::SpriteTexture;
use super::volumes::{ShadowBounds, VolumeMesh, extrude};
use crate::frame::ShotView;
use crate::geometry::rect::Rect;
use crate::geometry::relief::Relief;
use crate::geometry::silhouette::{Caster, weld_by};
use crate::geometry::{Triangle, bounds};

/// Metres behind a surface at which its own shadow starts, so that it does not shade itself.
const SELF_SHADOW_GAP: f32 = 0.03;
/// Where the set lets the light reach less than this share of the places to stand, the light must
/// be boxed in, as a bulb is by its lantern, and the set is taken to shade nothing.
const LEAST_EXPOSURE: f32 = 0.05;
/// Pixels.
const TILE: f32 = 128.0;
const BLOCKOUT_SKY: wgpu::Color = wgpu::Color { r: 0.22, g: 0.24, b: 0.28, a: 1.0 };
pub const POSITIONS: [&[wgpu::VertexAttribute]; 1] = [&wgpu::vertex_attr_array![0 => Float32x3]];

pub struct SetPass {
    depth: wgpu::RenderPipeline,
    pub volume: wgpu::RenderPipeline,
    shade: wgpu::RenderPipeline,
    blockout: [wgpu::RenderPipeline; 2],
    reveal: wgpu::RenderPipeline,
    wipe_stencil: wgpu::RenderPipeline,
}

/// Its textures have the size of the plate, as far as the adapter allows.
pub struct Backdrop {
    pub view: ShotView,
    pub ambient: Ambient,
    pub world: wgpu::BindGroup,
    /// False if the first light is boxed in, and the set is taken to shade nothing.
    pub casts_shade: bool,
    pub bounds: [Vec3; 2],
    /// The set's own shadow volume.
    volume: VolumeMesh,
    pub relief: Relief,
    /// The column and row of each tile that is drawn.
    tiles: BTreeSet<[u32; 2]>,
    pub triangles: Vec<Triangle>,
    vertices: wgpu::Buffer,
    /// The hidden geometry's depth. Its stencil is zero between passes.
    pub depth: GpuTexture,
    /// What a shadow multiplies each pixel by: white where the set already shades it, or where
    /// there is no set.
    pub shade: SpriteTexture,
    pub mask: SpriteTexture,
    pub blockout: Option<SpriteTexture>,
}

impl Backdrop {
    /// It takes over the textures of the one before, if they fit.
    pub fn new(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        view: &ShotView,
        ambient: Ambient,
        before: Option<Self>,
    ) -> Self {
        let triangles: Vec<Triangle> =
            view.solids.iter().flat_map(|solid| solid.iter().copied()).collect();
        let (size, bounds) = (
            gpu.fit(view.camera.plate.as_uvec2()),
            bounds(triangles.iter().flatten().copied()).unwrap_or_default(),
        );
        let casts_shade = view
            .lights
            .first()
            .is_some_and(|light| exposure(light, &view.probes, &triangles) >= LEAST_EXPOSURE);
        let corners = triangles.iter().filter(|_| casts_shade).flatten().copied();
        let (positions, indices) = weld_by(corners, |point| point.to_array().map(f32::to_bits));
        let caster = Caster::new(indices.as_chunks().0.iter().copied());
        let reach = ShadowBounds { gap: SELF_SHADOW_GAP, floor: bounds[0].y, tolerance: 1e-5 };
        let volume = extrude(view, bounds, [(&caster, &positions[..])], reach);

        let sheet = |label, format| SpriteTexture::new(gpu, gpu.target(label, size, format, 1));
        let (depth, shade, mask) = match before.filter(|before| before.depth.size == size) {
            Some(before) => (before.depth, before.shade, before.mask),
            None => (
                gpu.target("set depth", size, DEPTH, 1),
                sheet("shade", COLOR),
                sheet("shadow mask", MASK),
            ),
        };
        let blockout = view.background.is_none().then(|| sheet("blockout", COLOR));
        depth_pass(encoder, "clear the set", &depth, true);
        Targets::new(&shade.texture.view, Some(wgpu::Color::WHITE))
            .begin(encoder, "clear the shade");
        Self {
            view: view.clone(),
            ambient,
            world: gpu.uniform("world", &world_uniform(view, ambient, view.camera.clip_from_world)),
            casts_shade,
            bounds,
            volume: VolumeMesh::new(gpu, &volume.vertices, &[], &volume.triangles()),
            relief: Relief::new(&view.camera, &triangles),
            tiles: BTreeSet::new(),
            vertices: gpu.buffer("hidden geometry", &triangles, wgpu::BufferUsages::VERTEX),
            triangles,
            depth,
            shade,
            mask,
            blockout,
        }
    }

    /// A rectangle round the tiles under an area that are not drawn. They count as drawn from now
    /// on.
    fn claim_tiles(&mut self, area: Rect) -> Option<Rect> {
        let (first, end) = ((area.min / TILE).as_uvec2(), (area.max / TILE).ceil().as_uvec2());
        let tiles =
            (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| [column, row]));
        let fresh = tiles.filter(|&tile| self.tiles.insert(tile));
        let places =
            fresh.map(|tile| Rect::at(UVec2::from(tile).as_vec2() * TILE, Vec2::splat(TILE)));
        places.reduce(Rect::union)?.intersection(Rect::sized(self.view.camera.plate))
    }

    /// Keeps a pass on its textures to a part of the plate.
    pub fn scissor(&self, pass: &mut wgpu::RenderPass, area: Rect) {
        self.depth.scissor(pass, area, self.view.camera.plate);
    }

    fn draw_solids(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..3 * self.triangles.len() as u32, 0..1);
    }
}

/// With whatever pipeline is set.
pub fn draw_triangles(gpu: &Gpu, pass: &mut wgpu::RenderPass, triangles: &[Triangle]) {
    if !triangles.is_empty() {
        pass.set_vertex_buffer(
            0,
            gpu.buffer("hidden geometry", triangles, wgpu::BufferUsages::VERTEX).slice(..),
        );
        pass.draw(0..3 * triangles.len() as u32, 0..1);
    }
}

impl SetPass {
    pub fn new(gpu: &Gpu) -> Self {
        let (module, groups) = (shader!(gpu, "world", "set"), [&gpu.uniform_layout]);
        let plain = PipelineSpec::new(&module, &groups, &POSITIONS);
        let unseen = |depth| PipelineSpec { depth: Some(depth), format: None, ..plain.clone() };
        let where_count = |compare| PipelineSpec {
            depth: Some(stencil_test(
                CompareFunction::GreaterEqual,
                compare,
                StencilOperation::Keep,
            )),
            ..plain.clone()
        };
        Self {
            depth: unseen(depth_test(CompareFunction::Greater, true)).build(gpu, "set depth"),
            volume: unseen(depth_fail_count()).build(gpu, "volume"),
            shade: where_count(CompareFunction::Equal).build(gpu, "shade"),
            blockout: [
                where_count(CompareFunction::Equal).build(gpu, "blockout_lit"),
                where_count(CompareFunction::NotEqual).build(gpu, "blockout_shaded"),
            ],
            reveal: where_count(CompareFunction::Always).build(gpu, "reveal"),
            wipe_stencil: PipelineSpec {
                depth: Some(stencil_test(
                    CompareFunction::Always,
                    CompareFunction::Always,
                    StencilOperation::Zero,
                )),
                format: None,
                ..PipelineSpec::new(&shader!(gpu, "cover"), &[], &[])
            }
            .build(gpu, "wipe the stencil"),
        }
    }

    /// Draws what is not yet drawn of some parts of the plate. A blockout's first must be the
    /// whole.
    pub fn prepare(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &mut Backdrop,
        areas: impl Iterator<Item = Rect>,
    ) {
        let fresh: Vec<_> = areas.filter_map(|area| backdrop.claim_tiles(area)).collect();
        let with_depth =
            |color, clear| Targets { depth: Some(&backdrop.depth), ..Targets::new(color, clear) };
        for (area, _) in clusters(&fresh) {
            let aimed = |mut pass: wgpu::RenderPass<'_>, draw: &dyn Fn(&mut wgpu::RenderPass)| {
                pass.set_bind_group(0, &backdrop.world, &[]);
                backdrop.scissor(&mut pass, area);
                draw(&mut pass);
            };
            aimed(depth_pass(encoder, "set", &backdrop.depth, false), &|pass| {
                backdrop.draw_solids(pass, &self.depth);
                pass.set_pipeline(&self.volume);
                backdrop.volume.draw(pass);
            });
            let shade = with_depth(&backdrop.shade.texture.view, None).begin(encoder, "shade");
            aimed(shade, &|pass| backdrop.draw_solids(pass, &self.shade));
            if let Some(blockout) = &backdrop.blockout {
                let grey = with_depth(&blockout.texture.view, Some(BLOCKOUT_SKY))
                    .begin(encoder, "blockout");
                aimed(grey, &|pass| {
                    for pipeline in &self.blockout {
                        backdrop.draw_solids(pass, pipeline);
                    }
                });
            }
            aimed(depth_pass(encoder, "wipe the stencil", &backdrop.depth, false), &|pass| {
                pass.set_pipeline(&self.wipe_stencil);
                pass.draw(0..3, 0..1);
            });
        }
    }

    /// The hidden geometry, made visible for F3.
    pub fn reveal(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
    ) -> GpuTexture {
        let texture = gpu.target("revealed geometry", backdrop.depth.size, COLOR, 1);
        let mut pass = Targets {
            depth: Some(&backdrop.depth),
            ..Targets::new(&texture.view, Some(wgpu::Color::TRANSPARENT))
        }
        .begin(encoder, "reveal");
        pass.set_bind_group(0, &backdrop.world, &[]);
        backdrop.draw_solids(&mut pass, &self.reveal);
        texture
    }
}
