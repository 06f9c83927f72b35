//! Draws flat pictures: backgrounds, layers, patches of actors, films and the interface.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};

use super::gpu::{COLOR, Gpu, Texture};
use super::pipeline::{Recipe, shader};
use crate::content::image::Image;
use crate::geometry::rect::Rect;

/// Pictures up to this size, such as icons, may be drawn much smaller than they are.
const LARGEST_MIPMAPPED: u32 = 1024;

/// A texture of premultiplied pixels, ready to draw.
pub struct Sheet {
    pub texture: Texture,
    crisp: wgpu::BindGroup,
    pub smooth: wgpu::BindGroup,
}

impl Sheet {
    pub fn new(gpu: &Gpu, texture: Texture) -> Self {
        Self { crisp: gpu.sampled(&texture, &gpu.crisp), smooth: gpu.sampled(&texture, &gpu.smooth), texture }
    }

    pub fn upload(gpu: &Gpu, label: &str, mut image: Image) -> Self {
        for pixel in image.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
            let alpha = u32::from(pixel[3]);
            pixel[..3].iter_mut().for_each(|value| *value = ((u32::from(*value) * alpha + 127) / 255) as u8);
        }
        Self::new(gpu, gpu.upload(label, &image, COLOR, image.size.max_element() <= LARGEST_MIPMAPPED))
    }

    /// Pixel for pixel it is not filtered, which is both exact and quicker.
    pub fn group(&self, corners: [Vec2; 4]) -> &wgpu::BindGroup {
        if corners == Rect::at(corners[0].round(), self.texture.size.as_vec2()).corners() {
            &self.crisp
        } else {
            &self.smooth
        }
    }
}

/// Quads in the order that they are drawn.
pub struct Batch {
    screen: Vec2,
    vertices: Vec<[Vec4; 2]>,
    groups: Vec<wgpu::BindGroup>,
}

impl Batch {
    pub fn new(screen: UVec2) -> Self {
        Self { screen: screen.as_vec2(), vertices: Vec::new(), groups: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.groups.len()
    }

    pub fn add(&mut self, sheet: &Sheet, corners: [Vec2; 4], tint: Vec4) {
        let (uvs, tint) = (Rect::sized(Vec2::ONE).corners(), (tint * tint.w).with_w(tint.w));
        for corner in [0, 1, 2, 0, 2, 3] {
            let clip = corners[corner] / self.screen * 2.0 - 1.0;
            self.vertices.push([Vec4::new(clip.x, -clip.y, uvs[corner].x, uvs[corner].y), tint]);
        }
        self.groups.push(sheet.group(corners).clone());
    }

    pub fn upload(&self, gpu: &Gpu) -> wgpu::Buffer {
        gpu.buffer("sprites", &self.vertices, wgpu::BufferUsages::VERTEX)
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        vertices: &wgpu::Buffer,
        quads: Range<usize>,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, vertices.slice(..));
        let mut first = quads.start as u32 * 6;
        for run in self.groups[quads].chunk_by(|a, b| a == b) {
            let end = first + run.len() as u32 * 6;
            pass.set_bind_group(0, &run[0], &[]);
            pass.draw(first..end, 0..1);
            first = end;
        }
    }
}

pub struct SpritePass {
    pub opaque: wgpu::RenderPipeline,
    pub blended: wgpu::RenderPipeline,
    pub white: Sheet,
}

impl SpritePass {
    pub fn new(gpu: &Gpu) -> Self {
        let (module, groups) = (shader!(gpu, "sprite"), [&gpu.texture_layout]);
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];
        let opaque = Recipe::new(&module, &groups, &attributes);
        Self {
            blended: Recipe { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..opaque.clone() }
                .build(gpu, "paint"),
            opaque: opaque.build(gpu, "paint"),
            white: Sheet::upload(gpu, "white", Image::from_fn(UVec2::ONE, |_| [255; 4])),
        }
    }
}
