//! Draws the notebook. Only the pages in view have a texture, and only those that are being written
//! have a picture and a mask for each layer.

use glam::{UVec2, Vec4Swizzles};

use super::gpu::{COLOR, Gpu, scissor};
use super::pipeline::{PipelineSpec, Targets, shader};
use super::sheets::TextureCache;
use super::sprites::{Batch, SpritePass, SpriteTexture};
use crate::content::cutscene::PAGE_SIZE;
use crate::frame::{Leaf, PageView, Sprite};
use crate::geometry::book::LeafVertex;
use crate::geometry::rect::Rect;

struct PageTextures {
    /// What `sheet` shows.
    view: PageView,
    /// Those with something on them, while it is half written.
    layers: Vec<LayerTextures>,
    sheet: SpriteTexture,
}

struct LayerTextures {
    /// Its place among the page's.
    number: usize,
    /// The pixels of the page that its picture covers.
    place: Rect,
    picture: wgpu::BindGroup,
    mask: wgpu::BindGroup,
}

impl PageTextures {
    /// Its sheet has yet to be drawn. A blank page needs no layers, and one pixel.
    fn new(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        sprites: &SpritePass,
        sheets: &mut TextureCache,
        view: &PageView,
    ) -> Self {
        let mut art = view.art.layers.iter().zip(view.revealed);
        let is_begun = art.any(|([picture, _], revealed)| revealed > 0.0 && !picture.is_empty());
        let sheet = |size| SpriteTexture::new(gpu, gpu.target("page", size, COLOR, 1));
        if !is_begun {
            return Self { view: view.clone(), layers: Vec::new(), sheet: sheet(UVec2::ONE) };
        }
        let layer = |(number, [picture, mask]): (usize, &[Vec<Sprite>; 2])| {
            let place = picture.iter().map(Sprite::bounds).reduce(Rect::union)?;
            let place = place.grown(0.0).intersection(Rect::sized(PAGE_SIZE))?;
            let lists = [(picture, wgpu::Color::TRANSPARENT), (mask, wgpu::Color::WHITE)];
            let [picture, mask] = lists
                .map(|(list, clear)| flatten(gpu, encoder, sprites, sheets, (list, place), clear));
            Some(LayerTextures { number, place, picture, mask })
        };
        let layers = view.art.layers.iter().enumerate().filter_map(layer).collect();
        // Their pictures are in the layers now.
        sheets.forget(view.art.layers.iter().flatten().flatten());
        Self { view: view.clone(), layers, sheet: sheet(PAGE_SIZE.as_uvec2()) }
    }
}

pub struct BookPass {
    reveal: wgpu::RenderPipeline,
    paint: wgpu::RenderPipeline,
    pages: Vec<PageTextures>,
}

impl BookPass {
    pub fn new(gpu: &Gpu) -> Self {
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let groups = [&gpu.texture_layout, &gpu.texture_layout, &gpu.uniform_layout];
        let attributes = [&wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4][..]];
        Self {
            reveal: PipelineSpec {
                blend,
                ..PipelineSpec::new(&shader!(gpu, "cover", "page"), &groups, &[])
            }
            .build(gpu, "reveal"),
            paint: PipelineSpec {
                blend,
                ..PipelineSpec::new(&shader!(gpu, "book"), &groups[..1], &attributes)
            }
            .build(gpu, "paint"),
            pages: Vec::new(),
        }
    }

    /// How many pages have textures.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// Brings the textures of the pages on these leaves up to date, and drops all others.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        sprites: &SpritePass,
        sheets: &mut TextureCache,
        leaves: &[Leaf],
    ) {
        let mut before = std::mem::take(&mut self.pages);
        for view in leaves.iter().flat_map(|leaf| leaf.sides.iter().flatten()) {
            if self.pages.iter().any(|page| page.view == *view) {
                continue;
            }
            let known = before
                .iter()
                .position(|page| (&page.view.art, page.view.paper) == (&view.art, view.paper))
                .map(|index| before.swap_remove(index));
            let page = match known {
                Some(page) if page.view == *view => page,
                known => {
                    let mut page = match known.filter(|page| !page.layers.is_empty()) {
                        Some(begun) => PageTextures { view: view.clone(), ..begun },
                        None => PageTextures::new(gpu, encoder, sprites, sheets, view),
                    };
                    self.write(gpu, encoder, &page);
                    if page.layers.iter().all(|layer| view.revealed[layer.number] >= 1.0) {
                        page.layers.clear();
                    }
                    page
                }
            };
            self.pages.push(page);
        }
    }

    fn write(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, page: &PageTextures) {
        let [r, g, b, a] = page.view.paper.as_dvec4().to_array();
        let mut pass = Targets::new(&page.sheet.texture.view, Some(wgpu::Color { r, g, b, a }))
            .begin(encoder, "page");
        pass.set_pipeline(&self.reveal);
        for LayerTextures { number, place, picture, mask } in &page.layers {
            let revealed = page.view.revealed[*number];
            if revealed > 0.0 {
                scissor(&mut pass, *place);
                let uniform = [revealed, place.min.x, place.min.y, 0.0];
                pass.set_bind_group(0, picture, &[]);
                pass.set_bind_group(1, mask, &[]);
                pass.set_bind_group(2, &gpu.uniform("revealed", &uniform), &[]);
                pass.draw(0..3, 0..1);
            }
        }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, leaves: &[Leaf]) {
        pass.set_pipeline(&self.paint);
        for leaf in leaves {
            // The triangles keep their order, in which a turning leaf covers itself rightly.
            let triangles = leaf.corners.as_chunks().0;
            for run in triangles.chunk_by(|a, b| side_shown(a) == side_shown(b)) {
                let side = side_shown(&run[0]);
                let view = leaf.sides[side].as_ref();
                let Some(page) = self.pages.iter().find(|page| Some(&page.view) == view) else {
                    continue;
                };
                let corners = run.as_flattened().iter().map(|&[clip, leaf]| {
                    [clip, leaf.with_w(if side == 0 { leaf.x } else { 1.0 - leaf.x })]
                });
                let buffer =
                    gpu.buffer("leaf", &Vec::from_iter(corners), wgpu::BufferUsages::VERTEX);
                pass.set_bind_group(0, &page.sheet.smooth, &[]);
                pass.set_vertex_buffer(0, buffer.slice(..));
                pass.draw(0..3 * run.len() as u32, 0..1);
            }
        }
    }
}

/// Its place in a leaf's `sides`. The first is wound anticlockwise.
fn side_shown(triangle: &[LeafVertex; 3]) -> usize {
    let [a, b, c] = triangle.map(|[clip, _]| clip.xy() / clip.w);
    usize::from((b - a).perp_dot(c - a) < 0.0)
}

/// Draws sprites into a new texture, which stands for a part of the page.
fn flatten(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    sprites: &SpritePass,
    sheets: &mut TextureCache,
    (list, place): (&[Sprite], Rect),
    clear: wgpu::Color,
) -> wgpu::BindGroup {
    let (texture, mut batch) = (
        gpu.target("page layer", place.size().as_uvec2(), COLOR, 1),
        Batch::new(place.size(), place.size()),
    );
    for sprite in list {
        if let Some((sheet, corners)) = sheets.resolve(gpu, sprite) {
            batch.add(
                sheet,
                corners.map(|corner| corner - place.min),
                sprite.tint,
                Some(sprite.blend),
            );
        }
    }
    let mut pass = Targets::new(&texture.view, Some(clear)).begin(encoder, "page layer");
    sprites.draw(
        gpu,
        &mut pass,
        &batch,
        &batch.upload(gpu),
        0..batch.count(),
        Rect::sized(place.size()),
    );
    gpu.sampled(&texture, &gpu.crisp)
}
