//! What keeps the first light off an actor: the set, and the actor's own hat or arm.
//!
//! Volumes would do this badly, since on a smooth-shaded figure their edges follow the facets. So
//! each actor gets a small map of depth as the light sees it, which `actor.wgsl` filters. The maps
//! share a texture, since every pass has a cost of its own.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::gpu::{Gpu, GpuTexture};
use super::lighting::world_uniform;
use super::pipeline::{PipelineSpec, depth_pass, depth_test, shader};
use super::posing::Posed;
use super::set::{Backdrop, POSITIONS, draw_triangles};
use super::shadows::Shadow;
use crate::geometry::camera::{Camera, Lens, looking_at};

/// About a centimetre a texel on a person, which is as sharp as a background's own shadows.
const SIDE: u32 = 192;
/// Texels round a figure that the shader may look at.
const MARGIN: f32 = 4.0;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct LightMapPass {
    pipeline: wgpu::RenderPipeline,
    /// For the `LightMap` of `actor.wgsl`, and the map with it.
    pub layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    atlas: Option<GpuTexture>,
}

/// A camera at the light that just takes in a ball. None if the light is inside the ball.
fn light_camera(backdrop: &Backdrop, center: Vec3, radius: f32) -> Option<Camera> {
    let source = backdrop.view.lights.first()?.source();
    let (eye, lens) = if source.w == 0.0 {
        let reach =
            backdrop.bounds.iter().map(|corner| corner.distance(center)).sum::<f32>() + radius;
        (
            center + source.truncate() * reach.min(1000.0),
            Lens::Orthographic { half_height: radius, near: 0.0 },
        )
    } else {
        let sine = Some(radius / center.distance(source.truncate())).filter(|&sine| sine < 0.95)?;
        (source.truncate(), Lens::Perspective { vertical_fov: 2.0 * sine.asin(), near: 0.0 })
    };
    Some(Camera::new(looking_at(eye, center), lens, Vec2::ONE))
}

impl LightMapPass {
    pub fn new(gpu: &Gpu) -> Self {
        let depth = Some(wgpu::DepthStencilState {
            format: FORMAT,
            ..depth_test(wgpu::CompareFunction::Greater, true)
        });
        let (module, groups) = (shader!(gpu, "world", "set"), [&gpu.uniform_layout]);
        let types = [
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        Self {
            pipeline: PipelineSpec {
                depth,
                format: None,
                ..PipelineSpec::new(&module, &groups, &POSITIONS)
            }
            .build(gpu, "light map"),
            layout: super::gpu::layout(&gpu.device, "light map", &types),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("light map"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            atlas: None,
        }
    }

    /// Draws the map of each figure, and gives what binds it.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
        figures: &[&(Posed, Shadow)],
    ) -> Vec<wgpu::BindGroup> {
        if figures.is_empty() {
            return Vec::new();
        }
        let (count, most) = (figures.len() as u32, gpu.device.limits().max_texture_dimension_2d);
        let columns = (count - 1).isqrt() + 1;
        let (cells, side) =
            (UVec2::new(columns, count.div_ceil(columns)), SIDE.min(most / columns));
        self.atlas.take_if(|atlas| atlas.size != cells * side);
        let atlas =
            &*self.atlas.get_or_insert_with(|| gpu.target("light maps", cells * side, FORMAT, 1));
        let mut pass = depth_pass(encoder, "light maps", atlas, true);
        pass.set_pipeline(&self.pipeline);
        let draw = |(index, (posed, shadow)): (u32, &&(Posed, Shadow))| {
            let (cell, side) =
                (UVec2::new(index % columns, index / columns).as_vec2(), side as f32);
            let texel = 2.0 * posed.radius / (side - 2.0 * MARGIN);
            let camera = light_camera(backdrop, posed.center, texel * side / 2.0);
            if let Some(camera) = &camera {
                pass.set_viewport(cell.x * side, cell.y * side, side, side, 0.0, 1.0);
                let world = world_uniform(&backdrop.view, backdrop.ambient, camera.clip_from_world);
                pass.set_bind_group(0, &gpu.uniform("light", &world), &[]);
                if backdrop.casts_shade {
                    draw_triangles(
                        gpu,
                        &mut pass,
                        &shadow.beam.blockers(&backdrop.triangles, MARGIN * texel),
                    );
                }
                shadow.mesh.draw_near_cap(&mut pass);
            }
            // With no camera, every point falls in the middle of an empty map, and is lit.
            let clip_from_world =
                camera.map_or(Mat4::from_diagonal(Vec4::W), |camera| camera.clip_from_world);
            let map_from_clip = Mat4::from_scale(cells.as_vec2().recip().extend(1.0))
                * Mat4::from_translation((cell + 0.5).extend(0.0))
                * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
            let mut words = vec![atlas.size.as_vec2().recip().extend(texel).extend(0.0)];
            words.extend_from_slice(bytemuck::cast_slice(&[map_from_clip * clip_from_world]));
            let buffer = gpu.buffer("light map", &words, wgpu::BufferUsages::UNIFORM);
            let (map, sampler) = (
                wgpu::BindingResource::TextureView(&atlas.view),
                wgpu::BindingResource::Sampler(&self.sampler),
            );
            gpu.group("light map", &self.layout, &[buffer.as_entire_binding(), map, sampler])
        };
        (0..).zip(figures).map(draw).collect()
    }
}
