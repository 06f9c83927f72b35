//! Draws flat pictures: backgrounds, layers, patches of actors, films and the interface.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};
use wgpu::{BlendFactor, BlendOperation};

use super::gpu::{COLOR, Gpu, GpuTexture, swap_red_and_blue};
use super::pipeline::{PipelineSpec, Pipelines, blend, shader};
use crate::content::image::Image;
use crate::content::look::Blend;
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
#[derive(Clone)]
pub struct SpriteTexture {
    pub texture: GpuTexture,
    /// These have its first level alone.
    pub crisp: wgpu::BindGroup,
    pub smooth: wgpu::BindGroup,
    /// For where it is drawn smaller than it is, if it has more levels.
    shrunk: Option<wgpu::BindGroup>,
}

impl SpriteTexture {
    pub fn new(gpu: &Gpu, texture: GpuTexture) -> Self {
        let first = wgpu::TextureViewDescriptor { mip_level_count: Some(1), ..Default::default() };
        let first = GpuTexture { view: texture.raw.create_view(&first), ..texture.clone() };
        Self {
            crisp: gpu.sampled(&first, &gpu.crisp),
            smooth: gpu.sampled(&first, &gpu.smooth),
            shrunk: (texture.raw.mip_level_count() > 1).then(|| gpu.sampled(&texture, &gpu.smooth)),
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

/// Quads in the order that they are drawn. Their places are in the screen's pixels, which the target
/// may have more of.
pub struct Batch {
    screen: Vec2,
    /// The target's pixels to each of the screen's.
    scale: Vec2,
    vertices: Vec<[Vec4; 3]>,
    quads: Vec<Quad>,
}

struct Quad {
    paint: Paint,
    /// None for a plain colour.
    picture: Option<wgpu::BindGroup>,
    mask: Option<wgpu::BindGroup>,
    /// The part of the screen that it may change.
    place: Rect,
}

/// What a pipeline is made for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Paint {
    /// None covers what is there, whatever its alpha.
    blend: Option<Blend>,
    shader: Shader,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shader {
    Fill,
    Plain,
    Tinted,
    Soft,
}

/// How a patch of actors is laid on where it is out of focus or in a mirror.
#[derive(Clone)]
pub struct Softening {
    /// The radius of the blur, in the plate's pixels.
    pub blur: f32,
    pub opacity: f32,
    /// Stretched over the plate. With none it shows everywhere.
    pub mask: Option<SpriteTexture>,
}

impl Batch {
    pub fn new(screen: Vec2, target: Vec2) -> Self {
        Self { screen, scale: target / screen, vertices: Vec::new(), quads: Vec::new() }
    }

    pub fn screen(&self) -> Vec2 {
        self.screen
    }

    pub fn count(&self) -> usize {
        self.quads.len()
    }

    /// Where a sheet goes if it was made for this many of the target's pixels: exactly on them.
    fn snapped(&self, sheet: &SpriteTexture, corners: [Vec2; 4]) -> Option<Rect> {
        let (place, size) =
            (Rect { min: corners[0], max: corners[2] }, sheet.texture.size.as_vec2());
        let corner = (place.min * self.scale).round();
        let fits = if self.scale == Vec2::ONE {
            place == Rect::at(corner, size)
        } else {
            (place.size() * self.scale).abs_diff_eq(size, 1.0)
        };
        (fits && place.corners() == corners)
            .then(|| Rect::at(corner / self.scale, size / self.scale))
    }

    /// With no `blend` it covers what is there.
    pub fn add(
        &mut self,
        sheet: &SpriteTexture,
        corners: [Vec2; 4],
        tint: Vec4,
        blend: Option<Blend>,
    ) {
        self.add_clipped(Some(sheet), corners, None, tint, blend);
    }

    /// With no sheet it is a plain colour. With a `clip`, the corners must be upright.
    pub fn add_clipped(
        &mut self,
        sheet: Option<&SpriteTexture>,
        mut corners: [Vec2; 4],
        clip: Option<Rect>,
        tint: Vec4,
        blend: Option<Blend>,
    ) {
        let picture = sheet.map(|sheet| {
            if let Some(place) = self.snapped(sheet, corners) {
                corners = place.corners();
                return &sheet.crisp;
            }
            let sides = Vec2::from([1, 3].map(|next| corners[0].distance(corners[next])));
            let is_shrunk = (sides * self.scale).cmplt(sheet.texture.size.as_vec2()).any();
            sheet.shrunk.as_ref().filter(|_| is_shrunk).unwrap_or(&sheet.smooth)
        });
        let tint = (tint * tint.w).with_w(tint.w);
        let shader = match sheet {
            None => Shader::Fill,
            Some(_) if tint == Vec4::ONE => Shader::Plain,
            Some(_) => Shader::Tinted,
        };
        let whole = Rect { min: corners[0], max: corners[2] };
        let (corners, uv) = match clip.map(|clip| clip.intersection(whole)) {
            None => (corners, Rect::sized(Vec2::ONE)),
            Some(Some(part)) => (part.corners(), part.within(whole)),
            Some(None) => return,
        };
        self.push(Paint { blend, shader }, picture, corners, uv, |_| [tint, Vec4::ZERO]);
    }

    /// Draws only `part` of a sheet that covers `place`.
    pub fn add_part(&mut self, sheet: &SpriteTexture, place: Rect, part: Rect) {
        let corner = place.min * self.scale;
        let is_exact = corner.abs_diff_eq(corner.round(), 0.01)
            && (place.size() * self.scale).abs_diff_eq(sheet.texture.size.as_vec2(), 0.01);
        let paint = Paint { blend: Some(Blend::Normal), shader: Shader::Plain };
        let picture = Some(if is_exact { &sheet.crisp } else { &sheet.smooth });
        self.push(paint, picture, part.corners(), part.within(place), |_| [Vec4::ONE, Vec4::ZERO]);
    }

    /// The same with a blur of some radius, and through a mask that covers `plate`.
    pub fn add_softly(
        &mut self,
        sheet: &SpriteTexture,
        [place, part, plate]: [Rect; 3],
        (blur, opacity): (f32, f32),
        mask: &SpriteTexture,
    ) {
        let paint = Paint { blend: Some(Blend::Normal), shader: Shader::Soft };
        let (in_mask, look) =
            (part.within(plate).corners(), (blur / place.size()).extend(opacity).extend(0.0));
        self.push(paint, Some(&sheet.smooth), part.corners(), part.within(place), |corner| {
            [in_mask[corner].extend(0.0).extend(0.0), look]
        });
        if let Some(quad) = self.quads.last_mut() {
            quad.mask = Some(mask.smooth.clone());
        }
    }

    fn push(
        &mut self,
        paint: Paint,
        picture: Option<&wgpu::BindGroup>,
        corners: [Vec2; 4],
        uv: Rect,
        rest: impl Fn(usize) -> [Vec4; 2],
    ) {
        let uvs = uv.corners();
        for corner in [0, 1, 2, 0, 2, 3] {
            let (clip, [second, third]) = (corners[corner] / self.screen * 2.0 - 1.0, rest(corner));
            self.vertices.push([
                Vec4::new(clip.x, -clip.y, uvs[corner].x, uvs[corner].y),
                second,
                third,
            ]);
        }
        // A scissor is rounded to the target's pixels.
        let margin = if self.scale == Vec2::ONE { 0.0 } else { self.scale.min_element().recip() };
        let place = Rect::around(corners).unwrap_or_default().grown(margin);
        self.quads.push(Quad { paint, picture: picture.cloned(), mask: None, place });
    }

    pub fn upload(&self, gpu: &Gpu) -> wgpu::Buffer {
        gpu.buffer("sprites", &self.vertices, wgpu::BufferUsages::VERTEX)
    }
}

pub struct SpritePass {
    module: wgpu::ShaderModule,
    pipelines: Pipelines<(Paint, bool)>,
    /// As in `sprite.wgsl`.
    pub is_exact: bool,
    pub white: SpriteTexture,
}

impl SpritePass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            module: shader!(gpu, "sprite"),
            pipelines: Pipelines::default(),
            is_exact: true,
            white: SpriteTexture::upload(gpu, "white", &[Image::from_fn(UVec2::ONE, |_| [255; 4])]),
        }
    }

    fn build(&self, gpu: &Gpu, paint: Paint) -> wgpu::RenderPipeline {
        use BlendFactor::{Dst, One, OneMinusSrcAlpha};
        let (vertex, fragment, textures) = match paint.shader {
            Shader::Fill => ("place", "fill", 0),
            Shader::Plain | Shader::Tinted => ("place", "paint", 1),
            Shader::Soft => ("place_softly", "paint_softly", 2),
        };
        let groups = &[&gpu.texture_layout; 2][..textures];
        let attributes =
            [&wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4][..]];
        let recipe = PipelineSpec {
            blend: paint.blend.and_then(|kind| match kind {
                Blend::Normal => blend(One, BlendOperation::Add, OneMinusSrcAlpha),
                Blend::Add => blend(One, BlendOperation::Add, One),
                Blend::Multiply => blend(Dst, BlendOperation::Add, OneMinusSrcAlpha),
                Blend::Darken => blend(One, BlendOperation::Min, One),
            }),
            vertex: Some(vertex),
            constants: &[
                ("IS_TINTED", (paint.shader == Shader::Tinted).into()),
                ("IS_EXACT", self.is_exact.into()),
            ],
            ..PipelineSpec::new(&self.module, groups, &attributes)
        };
        recipe.build(gpu, fragment)
    }

    /// Draws some of a batch's quads, but for those that are not in `area`.
    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        batch: &Batch,
        vertices: &wgpu::Buffer,
        quads: Range<usize>,
        area: Rect,
    ) {
        pass.set_vertex_buffer(0, vertices.slice(..));
        let mut first = quads.start as u32 * 6;
        let are_alike =
            |a: &Quad, b: &Quad| (a.paint, &a.picture, &a.mask) == (b.paint, &b.picture, &b.mask);
        for run in batch.quads[quads].chunk_by(are_alike) {
            let (Quad { paint, picture, mask, .. }, end) = (&run[0], first + run.len() as u32 * 6);
            if run.iter().any(|quad| quad.place.intersection(area).is_some()) {
                pass.set_pipeline(
                    &self.pipelines.get((*paint, self.is_exact), || self.build(gpu, *paint)),
                );
                for (index, group) in (0..).zip(picture.iter().chain(mask)) {
                    pass.set_bind_group(index, group, &[]);
                }
                pass.draw(first..end, 0..1);
            }
            first = end;
        }
    }
}
