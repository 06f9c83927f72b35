//! Letterboxes the finished picture into a texture of any size.

use glam::UVec2;

use super::gpu::Gpu;
use super::pipeline::{Recipe, Targets, shader};
use super::sprites::Sheet;
use crate::geometry::rect::Rect;

pub struct PresentPass {
    enlarge: wgpu::RenderPipeline,
    shrink: wgpu::RenderPipeline,
}

impl PresentPass {
    /// `format` must not be an sRGB one: the picture's values are already encoded.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (module, groups) = (shader!(gpu, "cover", "present"), [&gpu.texture_layout]);
        let recipe = Recipe { format: Some(format), ..Recipe::new(&module, &groups, &[]) };
        Self { enlarge: recipe.build(gpu, "enlarge"), shrink: recipe.build(gpu, "shrink") }
    }

    pub fn draw(&self, gpu: &Gpu, canvas: &Sheet, target: &wgpu::TextureView, size: UVec2) {
        let place = Rect::sized(size.as_vec2()).letterbox(canvas.texture.size.as_vec2());
        let mut encoder = gpu.encoder("present");
        let mut pass = Targets::new(target, Some(wgpu::Color::BLACK)).begin(&mut encoder, "present");
        pass.set_viewport(place.min.x, place.min.y, place.size().x, place.size().y, 0.0, 1.0);
        // Down to two thirds, one filtered tap still takes in every texel.
        pass.set_pipeline(if place.size().x * 1.5 < canvas.texture.size.x as f32 {
            &self.shrink
        } else {
            &self.enlarge
        });
        pass.set_bind_group(0, canvas.group(place.corners()), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
