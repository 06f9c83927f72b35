//! Draws particles on the canvas, hidden by the set's depth.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::bindings::{INTEGERS, UNIFORM};
use super::gpu::{Gpu, GpuTexture};
use super::patches::Patch;
use super::pipeline::{PipelineSpec, Pipelines, shader};
use super::world::mapping;
use crate::frame::{Frame, Particle, Quality};
use crate::geometry::rect::Rect;

pub struct ParticlePass {
    layout: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    /// By the switches of `particle.wgsl`.
    pipelines: Pipelines<[bool; 2]>,
}

/// A frame's particles, ready to draw.
pub struct ParticleBatch {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    instances: wgpu::Buffer,
    /// Those that are behind an actor, and the rest.
    pub behind: Range<u32>,
    pub before: Range<u32>,
}

impl ParticlePass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = gpu.layout("particles", &[UNIFORM, INTEGERS]);
        Self { layout, module: shader!(gpu, "depth", "particle"), pipelines: Pipelines::default() }
    }

    fn build(&self, gpu: &Gpu, [has_puffs, is_rough]: [bool; 2]) -> wgpu::RenderPipeline {
        let attributes =
            [&wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4][..]];
        PipelineSpec {
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            is_instanced: true,
            constants: &[("HAS_PUFFS", has_puffs.into()), ("IS_ROUGH", is_rough.into())],
            ..PipelineSpec::new(&self.module, &[&self.layout], &attributes)
        }
        .build(gpu, "paint")
    }

    /// `depth` covers the plate. None for a frame with no shot.
    pub fn batch(
        &self,
        gpu: &Gpu,
        frame: &Frame,
        depth: &GpuTexture,
        patches: &[Patch],
    ) -> Option<ParticleBatch> {
        let (view, framing) = frame.shot()?;
        let is_behind = |particle: &&Particle| {
            let mut actors =
                patches.iter().map(|patch| &patch.plan).filter(|plan| plan.mirror.is_none());
            actors.any(|plan| {
                particle.depth > plan.depth
                    && framing.rect(plan.area).intersection(particle.bounds()).is_some()
            })
        };
        let (behind, before): (Vec<_>, Vec<_>) = frame.particles().partition(is_behind);
        let instance =
            |&&Particle { ends: [a, b], radius, depth, softness, shape, color, .. }: &&Particle| {
                [Vec4::new(a.x, a.y, b.x, b.y), Vec4::new(radius, depth, softness, shape), color]
            };
        let instances: Vec<_> = behind.iter().chain(&before).map(instance).collect();

        let on_plate =
            mapping(Rect::sized(Vec2::ONE).within(framing.rect(Rect::sized(view.camera.plate))));
        let uniform =
            gpu.constants("particles", &[on_plate, frame.size.as_vec2().extend(0.0).extend(0.0)]);
        let switches = [frame.particles().any(|it| it.shape > 0.0), view.quality == Quality::Low];
        Some(ParticleBatch {
            pipeline: self.pipelines.get(switches, || self.build(gpu, switches)),
            group: gpu.group(
                "particles",
                &self.layout,
                &[uniform.as_entire_binding(), depth.binding()],
            ),
            instances: gpu.buffer("particles", &instances, wgpu::BufferUsages::VERTEX),
            behind: 0..behind.len() as u32,
            before: behind.len() as u32..instances.len() as u32,
        })
    }
}

impl ParticleBatch {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, which: Range<u32>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        // WebGL cannot start at any instance but the first.
        let first = u64::from(which.start) * size_of::<[Vec4; 3]>() as u64;
        pass.set_vertex_buffer(0, self.instances.slice(first..));
        pass.draw(0..6, 0..which.len() as u32);
    }
}
