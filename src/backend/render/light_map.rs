//! What keeps the first light off an actor: the set, and the actor's own hat or arm.
//!
//! Volumes would do this badly, since on a smooth-shaded figure their edges follow the facets. So each
//! actor gets a small map of depth as the light sees it, which `actor.wgsl` filters.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::Posed;
use super::gpu::{Gpu, Texture};
use super::lighting::world_uniform;
use super::pipeline::{Recipe, depth_test, shader};
use super::set::{Backdrop, POSITIONS};
use crate::geometry::bounds;
use crate::geometry::camera::{Camera, Lens, looking_at};

/// About a centimetre a texel on a person, which is as sharp as a background's own shadows.
const SIDE: u32 = 192;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct LightMapPass {
    pipeline: wgpu::RenderPipeline,
    /// For the `Pose` of `actor.wgsl`, and the map with it.
    pub layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// One for each figure of a frame.
    maps: Vec<Texture>,
}

/// A camera at the light that just takes in a ball. None if the light is inside the ball.
fn light_camera(backdrop: &Backdrop, center: Vec3, radius: f32) -> Option<Camera> {
    let source = backdrop.view.lights.first()?.source();
    let (eye, lens) = if source.w == 0.0 {
        let reach = backdrop.bounds.iter().map(|corner| corner.distance(center)).sum::<f32>() + radius;
        (center + source.truncate() * reach.min(1000.0), Lens::Orthographic { half_height: radius, near: 0.0 })
    } else {
        let sine = Some(radius / center.distance(source.truncate())).filter(|&sine| sine < 0.95)?;
        (source.truncate(), Lens::Perspective { vertical_fov: 2.0 * sine.asin(), near: 0.0 })
    };
    Some(Camera::new(looking_at(eye, center), lens, Vec2::ONE))
}

impl LightMapPass {
    pub fn new(gpu: &Gpu) -> Self {
        let depth =
            Some(wgpu::DepthStencilState { format: FORMAT, ..depth_test(wgpu::CompareFunction::Greater, true) });
        let (module, groups) = (shader!(gpu, "world", "set"), [&gpu.uniform_layout]);
        let types = [
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: true },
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
            pipeline: Recipe { depth, format: None, ..Recipe::new(&module, &groups, &POSITIONS) }
                .build(gpu, "light map"),
            layout: super::gpu::layout(&gpu.device, "pose", &types),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("light map"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            maps: Vec::new(),
        }
    }

    /// Draws the map of a frame's figure number `index`, and binds it with that figure's pose.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
        index: usize,
        posed: &Posed,
    ) -> wgpu::BindGroup {
        while self.maps.len() <= index {
            self.maps.push(gpu.target("light map", UVec2::splat(SIDE), FORMAT, 1));
        }
        let [low, high] = bounds(posed.points()).unwrap_or_default();
        let (center, radius) = (low.midpoint(high), (low.distance(high) / 2.0).max(0.01));
        let camera = light_camera(backdrop, center, radius);

        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
        let map = wgpu::RenderPassDepthStencilAttachment { view: &self.maps[index].view, depth_ops, stencil_ops: None };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("light map"),
            depth_stencil_attachment: Some(map),
            ..Default::default()
        });
        if let Some(camera) = &camera {
            pass.set_bind_group(
                0,
                &gpu.uniform("light", &world_uniform(&backdrop.view, backdrop.ambient, camera.clip_from_world)),
                &[],
            );
            if backdrop.casts_shade {
                backdrop.draw_solids(&mut pass, &self.pipeline);
            }
            let (mut vertices, mut indices) = (Vec::<Vec3>::new(), Vec::new());
            for (caster, positions) in &posed.parts {
                indices.extend(caster.triangles.as_flattened().iter().map(|index| index + vertices.len() as u32));
                vertices.extend(positions);
            }
            pass.set_pipeline(&self.pipeline);
            super::shadows::IndexedMesh::new(gpu, &vertices, &indices).draw(&mut pass);
        }

        // With no camera, every point falls in the middle of an empty map, and is lit.
        let clip_from_world = camera.map_or(Mat4::from_diagonal(Vec4::W), |camera| camera.clip_from_world);
        let mut words = vec![Vec4::new(2.0 * radius / SIDE as f32, 1.0 / SIDE as f32, 0.0, 0.0)];
        words.extend_from_slice(bytemuck::cast_slice(&[clip_from_world]));
        words.extend_from_slice(bytemuck::cast_slice(&posed.figure.palette));
        let buffer = gpu.buffer("pose", &words, wgpu::BufferUsages::STORAGE);
        let (map, sampler) =
            (wgpu::BindingResource::TextureView(&self.maps[index].view), wgpu::BindingResource::Sampler(&self.sampler));
        gpu.group("pose", &self.layout, &[buffer.as_entire_binding(), map, sampler])
    }
}
