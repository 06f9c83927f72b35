//! Draws egui's output over the window. `egui-wgpu` 0.38 is built on wgpu 30, and cannot share this
//! device.

use std::collections::BTreeMap;

use egui::epaint::{ClippedPrimitive, ImageData, Primitive};
use glam::{UVec2, Vec2};

use super::gpu::{Gpu, GpuTexture, scissor};
use super::pipeline::{PipelineSpec, Targets, shader};
use crate::geometry::rect::Rect;

pub struct InspectorPass {
    pipeline: wgpu::RenderPipeline,
    textures: BTreeMap<egui::TextureId, GpuTexture>,
}

impl InspectorPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (module, groups) =
            (shader!(gpu, "inspector"), [&gpu.texture_layout, &gpu.uniform_layout]);
        let attributes =
            [&wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4][..]];
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let recipe = PipelineSpec {
            format: Some(format),
            blend,
            ..PipelineSpec::new(&module, &groups, &attributes)
        };
        Self { pipeline: recipe.build(gpu, "paint"), textures: BTreeMap::new() }
    }

    fn update_textures(&mut self, gpu: &Gpu, changes: &mut egui::TexturesDelta) {
        for (id, change) in changes
            .set
            .drain()
            .flat_map(|(id, changes)| changes.into_iter().map(move |change| (id, change)))
        {
            let ImageData::Color(image) = &change.image;
            let ([width, height], [x, y]) = (
                image.resolution().map(|side| side as u32),
                change.pos.unwrap_or_default().map(|at| at as u32),
            );
            if change.pos.is_none() {
                self.textures.insert(
                    id,
                    gpu.source(
                        "inspector",
                        UVec2::new(width, height),
                        wgpu::TextureFormat::Rgba8Unorm,
                        1,
                    ),
                );
            }
            let Some(texture) = self.textures.get(&id) else { continue };
            let place = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..texture.raw.as_image_copy()
            };
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(4 * width),
                rows_per_image: None,
            };
            gpu.queue.write_texture(
                place,
                image.as_raw(),
                layout,
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        target: &wgpu::TextureView,
        size: UVec2,
        shapes: &[ClippedPrimitive],
        output: &mut egui::FullOutput,
    ) {
        self.update_textures(gpu, &mut output.textures_delta);
        let (scale, mut encoder) = (output.pixels_per_point, gpu.encoder("inspector"));
        let mut pass = Targets::new(target, None).begin(&mut encoder, "inspector");
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &gpu.uniform("window", &[size.as_vec2() / scale; 2]), &[]);
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let [min, max] = [clip_rect.min, clip_rect.max]
                .map(|point| (Vec2::new(point.x, point.y) * scale).round());
            let (Primitive::Mesh(mesh), Some(clip)) =
                (primitive, Rect { min, max }.intersection(Rect::sized(size.as_vec2())))
            else {
                continue;
            };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            scissor(&mut pass, clip);
            pass.set_bind_group(0, &gpu.sampled(texture, &gpu.smooth), &[]);
            pass.set_vertex_buffer(
                0,
                gpu.buffer("inspector vertices", &mesh.vertices, wgpu::BufferUsages::VERTEX)
                    .slice(..),
            );
            pass.set_index_buffer(
                gpu.buffer("inspector indices", &mesh.indices, wgpu::BufferUsages::INDEX).slice(..),
                wgpu::IndexFormat::Uint32,
            );
            pass.draw_indexed(0..mesh.indices.len() as u32, 0, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        for id in output.textures_delta.free.drain() {
            drop(self.textures.remove(&id));
        }
    }
}
