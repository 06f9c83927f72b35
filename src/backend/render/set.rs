//! Draws the hidden geometry into a backdrop's textures.

use wgpu::{CompareFunction, StencilOperation};

use super::areas::clusters;
use super::backdrop::Backdrop;
use super::gpu::{CODES, COLOR, Gpu, GpuTexture, MASK};
use super::pipeline::{
    PipelineSpec, Pipelines, Targets, depth_fail_count, depth_pass, depth_test, shader,
    stencil_test,
};
use super::room::ROOM;
use super::surfaces::{SURFACES, Surfaces};
use super::volumes::VolumeMesh;
use crate::content::depth::NOTHING;
use crate::geometry::Triangle;
use crate::geometry::rect::Rect;

const BLOCKOUT_SKY: wgpu::Color = wgpu::Color { r: 0.22, g: 0.24, b: 0.28, a: 1.0 };
pub const POSITIONS: [&[wgpu::VertexAttribute]; 1] = [&wgpu::vertex_attr_array![0 => Float32x3]];

/// A way to draw the set where it is the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Paint {
    fragment: &'static str,
    /// Whether it is only outside the set's shadow volume, or only inside; none for both.
    is_lit: Option<bool>,
    has_depth: bool,
    has_film: bool,
}

pub struct SetPass {
    module: wgpu::ShaderModule,
    /// The layouts of the room, of nothing, and of the surfaces.
    pub room_layout: wgpu::BindGroupLayout,
    no_layout: wgpu::BindGroupLayout,
    pub surfaces_layout: wgpu::BindGroupLayout,
    /// By whether the depth image has the last word.
    depths: Pipelines<bool>,
    paints: Pipelines<Paint>,
    pub volume: wgpu::RenderPipeline,
    wipe_stencil: wgpu::RenderPipeline,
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
        let module = shader!(gpu, "world", "depth", "room", "surfaces", "set");
        let volume = PipelineSpec {
            depth: Some(depth_fail_count()),
            format: None,
            ..PipelineSpec::new(&module, &[&gpu.uniform_layout], &POSITIONS)
        }
        .build(gpu, "volume");
        let wipe_stencil = PipelineSpec {
            depth: Some(stencil_test(
                CompareFunction::Always,
                CompareFunction::Always,
                StencilOperation::Zero,
            )),
            format: None,
            ..PipelineSpec::new(&shader!(gpu, "cover"), &[], &[])
        }
        .build(gpu, "wipe the stencil");
        Self {
            module,
            room_layout: gpu.layout("room", &ROOM),
            no_layout: gpu.layout("nothing", &[]),
            surfaces_layout: gpu.layout("surfaces", &SURFACES),
            depths: Pipelines::default(),
            paints: Pipelines::default(),
            volume,
            wipe_stencil,
        }
    }

    /// For hidden geometry in a patch of actors, which has so many samples.
    pub fn occluder(&self, gpu: &Gpu, samples: u32) -> wgpu::RenderPipeline {
        PipelineSpec {
            depth: Some(depth_test(CompareFunction::Greater, true)),
            writes_color: false,
            samples,
            ..PipelineSpec::new(&self.module, &[&gpu.uniform_layout], &POSITIONS)
        }
        .build(gpu, "nothing")
    }

    fn draw_depth(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, backdrop: &Backdrop, area: Rect) {
        pass.set_bind_group(1, &backdrop.room.group, &[]);
        for (run, is_pictured) in backdrop.runs(area) {
            let build = || {
                PipelineSpec {
                    depth: Some(depth_test(CompareFunction::Greater, true)),
                    format: None,
                    discards: is_pictured,
                    ..PipelineSpec::new(
                        &self.module,
                        &[&gpu.uniform_layout, &self.room_layout],
                        &POSITIONS,
                    )
                }
                .build(gpu, "pictured")
            };
            pass.set_pipeline(&self.depths.get(is_pictured, build));
            draw_triangles(gpu, pass, &run);
        }
    }

    /// Makes ready to draw the set, as it is seen, into a texture of the plate's size.
    fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
        target: &GpuTexture,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'e> {
        let targets = Targets { depth: Some(&backdrop.depth), ..Targets::new(&target.view, clear) };
        let mut pass = targets.begin(encoder, "set");
        pass.set_bind_group(0, &backdrop.world, &[]);
        pass.set_bind_group(1, &backdrop.room.group, &[]);
        pass
    }

    fn use_paint(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        paint: Paint,
        surfaces: Option<&Surfaces>,
    ) {
        let build = || {
            let compare = match paint.is_lit {
                Some(true) => CompareFunction::Equal,
                Some(false) => CompareFunction::NotEqual,
                None => CompareFunction::Always,
            };
            let groups =
                [&gpu.uniform_layout, &self.room_layout, &self.no_layout, &self.surfaces_layout];
            PipelineSpec {
                // What the depth image has dropped is nearer than what is kept.
                depth: Some(stencil_test(CompareFunction::Equal, compare, StencilOperation::Keep)),
                format: Some(match paint.fragment {
                    "mirror" => MASK,
                    "distances" => CODES,
                    _ => COLOR,
                }),
                constants: &[
                    ("HAS_DEPTH", paint.has_depth.into()),
                    ("HAS_FILM", paint.has_film.into()),
                ],
                ..PipelineSpec::new(
                    &self.module,
                    &groups[..if surfaces.is_some() { 4 } else { 2 }],
                    &POSITIONS,
                )
            }
            .build(gpu, paint.fragment)
        };
        pass.set_pipeline(&self.paints.get(paint, build));
        if let Some(surfaces) = surfaces {
            pass.set_bind_group(2, &gpu.group("nothing", &self.no_layout, &[]), &[]);
            pass.set_bind_group(3, &surfaces.with_picture, &[]);
        }
    }

    fn paint(backdrop: &Backdrop, fragment: &'static str, is_lit: Option<bool>) -> Paint {
        Paint {
            fragment,
            is_lit,
            has_depth: backdrop.room.depth.is_some(),
            has_film: backdrop.view.look.film.is_some(),
        }
    }

    /// Draws what is not yet drawn of some parts of the plate. A blockout's first must be the
    /// whole. A view that has soft shadows must have its surfaces.
    pub fn prepare(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &mut Backdrop,
        surfaces: Option<&Surfaces>,
        areas: impl Iterator<Item = Rect>,
    ) {
        let fresh: Vec<_> = areas.filter_map(|area| backdrop.claim_tiles(area)).collect();
        let measured = surfaces.filter(|_| backdrop.view.look.has_soft_shadows);
        let needs_volume = measured.is_none() || backdrop.blockout.is_some();
        for (area, _) in clusters(&fresh) {
            let mut pass = depth_pass(encoder, "set depth", &backdrop.depth, false);
            pass.set_bind_group(0, &backdrop.world, &[]);
            backdrop.scissor(&mut pass, area);
            self.draw_depth(gpu, &mut pass, backdrop, area);
            if needs_volume {
                pass.set_pipeline(&self.volume);
                let counted =
                    backdrop.relief.counting(&backdrop.volume, area.grown(backdrop.grain()));
                VolumeMesh::new(gpu, &backdrop.volume.vertices, &[], &counted).draw(&mut pass);
            }
            drop(pass);

            let triangles = backdrop.triangles_in(area);
            let mut pass = self.begin(encoder, backdrop, &backdrop.shade.texture, None);
            backdrop.scissor(&mut pass, area);
            let paints: &[_] = match measured {
                Some(_) => &[("measured_shade", None)],
                None => &[("shade_lit", Some(true)), ("shade_shaded", Some(false))],
            };
            for &(fragment, is_lit) in paints {
                self.use_paint(gpu, &mut pass, Self::paint(backdrop, fragment, is_lit), measured);
                draw_triangles(gpu, &mut pass, &triangles);
            }
            drop(pass);

            if let Some(blockout) = &backdrop.blockout {
                let mut pass = self.begin(encoder, backdrop, &blockout.texture, Some(BLOCKOUT_SKY));
                for (fragment, is_lit) in [("blockout_lit", true), ("blockout_shaded", false)] {
                    self.use_paint(
                        gpu,
                        &mut pass,
                        Self::paint(backdrop, fragment, Some(is_lit)),
                        None,
                    );
                    draw_triangles(gpu, &mut pass, &triangles);
                }
            }
            if needs_volume {
                let mut pass = depth_pass(encoder, "wipe the stencil", &backdrop.depth, false);
                backdrop.scissor(&mut pass, area);
                pass.set_pipeline(&self.wipe_stencil);
                pass.draw(0..3, 0..1);
            }
        }
    }

    /// The hidden geometry, made visible for F3. Like the next two, it needs the whole plate
    /// prepared.
    pub fn reveal(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
    ) -> GpuTexture {
        let texture = gpu.target("revealed geometry", backdrop.depth.size, COLOR, 1);
        let mut pass = self.begin(encoder, backdrop, &texture, Some(wgpu::Color::TRANSPARENT));
        self.use_paint(gpu, &mut pass, Self::paint(backdrop, "reveal", None), None);
        draw_triangles(gpu, &mut pass, &backdrop.triangles);
        texture
    }

    /// The hidden geometry's depth, as a depth image would have it.
    pub fn distances(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
    ) -> GpuTexture {
        let texture = gpu.target("set distances", backdrop.depth.size, CODES, 1);
        let nothing = wgpu::Color { r: NOTHING.into(), ..wgpu::Color::TRANSPARENT };
        let mut pass = self.begin(encoder, backdrop, &texture, Some(nothing));
        self.use_paint(gpu, &mut pass, Self::paint(backdrop, "distances", None), None);
        draw_triangles(gpu, &mut pass, &backdrop.triangles);
        texture
    }

    /// Where some of its triangles are seen.
    pub fn mask_of(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
        triangles: &[Triangle],
    ) -> GpuTexture {
        let texture = gpu.target("mirror", backdrop.depth.size, MASK, 1);
        let mut pass = self.begin(encoder, backdrop, &texture, Some(wgpu::Color::BLACK));
        self.use_paint(gpu, &mut pass, Self::paint(backdrop, "mirror", None), None);
        draw_triangles(gpu, &mut pass, triangles);
        texture
    }
}
