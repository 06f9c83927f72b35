//! Draws flat pictures: backgrounds, layers, patches of actors, films and the interface.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};

use super::gpu::{COLOR, Gpu, GpuTexture, swap_red_and_blue};
use super::pipeline::{PipelineSpec, shader};
use crate::content::image::Image;
use crate::geometry::rect::Rect;

/// Pictures up to this size, such as icons, may be drawn much smaller than they are.
const LARGEST_MIPMAPPED: u32 = 1024;

/// A picture as its sheet holds it.
pub fn levels_of(mut image: Image) -> Vec<Image> {
    for pixel in image.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
        let alpha = u32::from(pixel[3]);
        for value in pixel[..3].iter_mut() {
            *value = ((u32::from(*value) * alpha + 127) / 255) as u8;
        }
    }
    swap_red_and_blue(&mut image.rgba);
    if image.size.max_element() <= LARGEST_MIPMAPPED { image.mipmaps() } else { vec![image] }
}

/// A texture of premultiplied pixels, ready to draw.
pub struct SpriteTexture {
    pub texture: GpuTexture,
    pub crisp: wgpu::BindGroup,
    pub smooth: wgpu::BindGroup,
}

impl SpriteTexture {
    pub fn new(gpu: &Gpu, texture: GpuTexture) -> Self {
        Self {
            crisp: gpu.sampled(&texture, &gpu.crisp),
            smooth: gpu.sampled(&texture, &gpu.smooth),
            texture,
        }
    }

    /// `levels` are from `levels_of`.
    pub fn upload(gpu: &Gpu, label: &str, levels: &[Image]) -> Self {
        Self::new(gpu, gpu.upload(label, levels, COLOR))
    }

    /// Whether, drawn at a place, it covers a screen pixel for pixel.
    pub fn fills_exactly(&self, place: Rect, screen: UVec2) -> bool {
        let screen = Rect::sized(screen.as_vec2());
        *self.group(place.corners()) == self.crisp && place.intersection(screen) == Some(screen)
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
    quads: Vec<Quad>,
}

struct Quad {
    group: wgpu::BindGroup,
    is_tinted: bool,
    /// The part of the screen that it may change.
    place: Rect,
}

/// For plain quads, and for tinted ones.
type Pipelines = [wgpu::RenderPipeline; 2];

impl Batch {
    pub fn new(screen: UVec2) -> Self {
        Self { screen: screen.as_vec2(), vertices: Vec::new(), quads: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.quads.len()
    }

    pub fn add(&mut self, sheet: &SpriteTexture, corners: [Vec2; 4], tint: Vec4) {
        self.push(sheet.group(corners), corners, Rect::sized(Vec2::ONE), tint);
    }

    /// Draws only `part` of a sheet that covers `place`.
    pub fn add_part(&mut self, sheet: &SpriteTexture, place: Rect, part: Rect) {
        let uv = Rect {
            min: (part.min - place.min) / place.size(),
            max: (part.max - place.min) / place.size(),
        };
        self.push(sheet.group(place.corners()), part.corners(), uv, Vec4::ONE);
    }

    fn push(&mut self, group: &wgpu::BindGroup, corners: [Vec2; 4], uv: Rect, tint: Vec4) {
        let (uvs, tint) = (uv.corners(), (tint * tint.w).with_w(tint.w));
        for corner in [0, 1, 2, 0, 2, 3] {
            let clip = corners[corner] / self.screen * 2.0 - 1.0;
            self.vertices.push([Vec4::new(clip.x, -clip.y, uvs[corner].x, uvs[corner].y), tint]);
        }
        let place = Rect::around(corners).unwrap_or_default();
        self.quads.push(Quad { group: group.clone(), is_tinted: tint != Vec4::ONE, place });
    }

    pub fn upload(&self, gpu: &Gpu) -> wgpu::Buffer {
        gpu.buffer("sprites", &self.vertices, wgpu::BufferUsages::VERTEX)
    }

    /// Leaves out what is not in `area`.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &Pipelines,
        vertices: &wgpu::Buffer,
        quads: Range<usize>,
        area: Rect,
    ) {
        pass.set_vertex_buffer(0, vertices.slice(..));
        let mut first = quads.start as u32 * 6;
        for run in
            self.quads[quads].chunk_by(|a, b| (&a.group, a.is_tinted) == (&b.group, b.is_tinted))
        {
            let end = first + run.len() as u32 * 6;
            if run.iter().any(|quad| quad.place.intersection(area).is_some()) {
                pass.set_pipeline(&pipelines[usize::from(run[0].is_tinted)]);
                pass.set_bind_group(0, &run[0].group, &[]);
                pass.draw(first..end, 0..1);
            }
            first = end;
        }
    }
}

pub struct SpritePass {
    pub opaque: Pipelines,
    pub blended: Pipelines,
    pub white: SpriteTexture,
}

impl SpritePass {
    pub fn new(gpu: &Gpu) -> Self {
        let (module, groups) = (shader!(gpu, "sprite"), [&gpu.texture_layout]);
        let attributes = [&wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4][..]];
        let build = |blend| {
            [0.0, 1.0].map(|is_tinted| {
                let constants = &[("IS_TINTED", is_tinted)];
                PipelineSpec {
                    blend,
                    constants,
                    ..PipelineSpec::new(&module, &groups, &attributes)
                }
                .build(gpu, "paint")
            })
        };
        Self {
            blended: build(Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            opaque: build(None),
            white: SpriteTexture::upload(gpu, "white", &[Image::from_fn(UVec2::ONE, |_| [255; 4])]),
        }
    }
}
