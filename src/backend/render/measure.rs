//! Measures the set for soft shadows: its depth, normal and ambient light, and how much of each
//! light it lets through, on a grid that is coarser than the plate.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};
use wgpu::{BlendFactor, BlendOperation, CompareFunction, TextureFormat};

use super::backdrop::Backdrop;
use super::bindings::{FLOATS, UNIFORM};
use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture};
use super::lighting::ShotLight;
use super::pipeline::{
    PipelineSpec, Pipelines, Targets, blend, depth_fail_count, depth_test, outside_volumes, shader,
};
use super::set::{POSITIONS, SetPass, draw_triangles};
use super::sprites::SpriteTexture;
use super::surfaces::Surfaces;
use super::volumes::{SetCaster, VolumeMesh};
use crate::geometry::rect::Rect;

const FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
/// About how many rows the grid has, for each quality.
const ROWS: [f32; 3] = [200.0, 270.0, 380.0];
/// The points of a large light that the set's own shadows are cast from.
const LIGHT_POINTS: [u32; 3] = [1, 4, 8];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GridUniform {
    origin: Vec4,
    per_metre: Vec4,
    counts: UVec4,
}

pub struct MeasurePass {
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    /// By whether the depth image has the last word, and whether there is a film.
    measures: Pipelines<(bool, bool)>,
    volume: wgpu::RenderPipeline,
    expose: wgpu::RenderPipeline,
}

impl MeasurePass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "world", "depth", "room", "surfaces", "set", "curve", "measure");
        let volume = PipelineSpec {
            depth: Some(depth_fail_count()),
            writes_color: false,
            ..PipelineSpec::new(&module, &[&gpu.uniform_layout], &POSITIONS)
        }
        .build(gpu, "nothing");
        let expose = PipelineSpec {
            depth: Some(outside_volumes()),
            blend: blend(BlendFactor::Constant, BlendOperation::Add, BlendFactor::One),
            vertex: Some("cover"),
            ..PipelineSpec::new(&shader!(gpu, "cover", "shadow"), &[], &[])
        }
        .build(gpu, "mark");
        let layout = gpu.layout("probes", &[FLOATS, UNIFORM, FLOATS, FLOATS]);
        Self { module, layout, measures: Pipelines::default(), volume, expose }
    }

    /// `picture` is the background with its lamps on, and must stay as it is.
    pub fn measure(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        set: &SetPass,
        backdrop: &Backdrop,
        picture: &GpuTexture,
    ) -> Surfaces {
        let (plate, has_film) = (backdrop.view.camera.plate, backdrop.view.look.film.is_some());
        let step = (plate.min_element() / backdrop.view.quality.pick(ROWS)).round().max(1.0);
        let size = gpu.fit((plate / step).ceil().as_uvec2());
        let world =
            gpu.uniform("world", &backdrop.uniform.aimed(Rect::sized(Vec2::ONE), size.as_vec2()));
        let [surfaces, exposures, depth] =
            [FORMAT, COLOR, DEPTH].map(|format| gpu.target("surfaces", size, format, 1));

        let clear = Some(wgpu::Color::TRANSPARENT);
        let targets = Targets {
            depth: Some(&depth),
            clears_depth: true,
            clears_stencil: true,
            ..Targets::new(&surfaces.view, clear)
        };
        let mut pass = targets.begin(encoder, "surfaces");
        pass.set_bind_group(0, &world, &[]);
        pass.set_bind_group(1, &backdrop.room.group, &[]);
        pass.set_bind_group(2, &self.probes(gpu, backdrop, picture), &[]);
        for (run, is_pictured) in backdrop.runs(backdrop.plate()) {
            let build = || {
                PipelineSpec {
                    format: Some(FORMAT),
                    depth: Some(depth_test(CompareFunction::Greater, true)),
                    constants: &[
                        ("IS_PICTURED", is_pictured.into()),
                        ("HAS_FILM", has_film.into()),
                    ],
                    ..PipelineSpec::new(
                        &self.module,
                        &[&gpu.uniform_layout, &set.room_layout, &self.layout],
                        &POSITIONS,
                    )
                }
                .build(gpu, "measure")
            };
            pass.set_pipeline(&self.measures.get((is_pictured, has_film), build));
            draw_triangles(gpu, &mut pass, &run);
        }
        drop(pass);

        let mut pass = Targets { depth: Some(&depth), ..Targets::new(&exposures.view, clear) }
            .begin(encoder, "exposures");
        pass.set_bind_group(0, &world, &[]);
        for (channel, light) in
            backdrop.lighting.lights[..backdrop.lighting.mapped].iter().enumerate()
        {
            self.expose(gpu, &mut pass, backdrop, light, channel);
        }
        drop(pass);

        let [with_picture, with_shade] = [picture, &backdrop.shade.texture].map(|plate| {
            let sampler = wgpu::BindingResource::Sampler(&gpu.smooth);
            gpu.group(
                "surfaces",
                &set.surfaces_layout,
                &[surfaces.binding(), exposures.binding(), sampler, plate.binding()],
            )
        });
        let [taken, added, unsoftened] = ["taken light", "added light", "unsoftened light"]
            .map(|label| SpriteTexture::new(gpu, gpu.target(label, size, COLOR, 1)));
        Surfaces { with_picture, with_shade, world, taken, added, unsoftened }
    }

    /// Adds up, in one channel, where some points of a light get past the set.
    fn expose(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        backdrop: &Backdrop,
        light: &ShotLight,
        channel: usize,
    ) {
        let is_shared = Arc::ptr_eq(&light.blockers, &backdrop.lighting.key().blockers);
        let own = (!is_shared).then(|| SetCaster::new(&light.blockers));
        let count = if light.is_large { backdrop.view.quality.pick(LIGHT_POINTS) } else { 1 };
        let [r, g, b, a] = (Vec4::AXES[channel] / count as f32).as_dvec4().into();
        pass.set_blend_constant(wgpu::Color { r, g, b, a });

        let towards = light.light.line_from(backdrop.lighting.middle).normalize_or(Vec3::Y);
        let (across, up) = towards.any_orthonormal_pair();
        for point in 0..count {
            // A ring of this radius spreads as widely as the whole disc.
            let radius = if count == 1 { 0.0 } else { 0.71 * light.light.size };
            let offset =
                Vec2::from_angle((point as f32 + 0.3) / count as f32 * std::f32::consts::TAU)
                    * radius;
            let source = light.light.source() + (across * offset.x + up * offset.y).extend(0.0);
            pass.set_pipeline(&self.volume);
            let volume = own.as_ref().unwrap_or(&backdrop.caster).volume(source, backdrop.bounds);
            VolumeMesh::new(gpu, &volume.vertices, &[], &volume.triangles()).draw(pass);
            pass.set_pipeline(&self.expose);
            pass.draw(0..3, 0..1);
        }
    }

    /// The bindings of `measure.wgsl`.
    fn probes(&self, gpu: &Gpu, backdrop: &Backdrop, picture: &GpuTexture) -> wgpu::BindGroup {
        let (grid, probes) = (backdrop.lighting.grid, &backdrop.lighting.probes);
        let normals = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        let mut faces: Vec<_> = probes
            .iter()
            .flat_map(|probe| normals.map(|it| probe.facing(it).extend(0.0)))
            .collect();
        let row = faces.len().isqrt() + 1;
        faces.resize(faces.len().next_multiple_of(row), Vec4::ZERO);
        let size = UVec2::new(row as u32, (faces.len() / row) as u32);
        let probes = gpu.filled("probes", size, TextureFormat::Rgba32Float, &faces);
        let grid = GridUniform {
            origin: grid.origin.extend(0.0),
            per_metre: grid.step.recip().extend(0.0),
            counts: grid.counts.extend(0),
        };
        let grid = gpu.constants("probe grid", &grid);
        let resources = [
            backdrop.room.curve.binding(),
            grid.as_entire_binding(),
            probes.binding(),
            picture.binding(),
        ];
        gpu.group("probes", &self.layout, &resources)
    }
}
