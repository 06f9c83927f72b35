//! Draws the notebook. Only the pages in view have textures: a picture and a mask for each layer,
//! and the page that they make together.

use super::gpu::{COLOR, Gpu};
use super::pipeline::{PipelineSpec, Targets, shader};
use super::sheets::TextureCache;
use super::sprites::{Batch, SpritePass, SpriteTexture};
use crate::content::cutscene::PAGE_SIZE;
use crate::frame::{Leaf, PageView, Sprite};
use crate::geometry::rect::Rect;

struct PageTextures {
    /// What `sheet` shows.
    view: PageView,
    /// None for one with nothing on it.
    layers: Vec<Option<[wgpu::BindGroup; 2]>>,
    sheet: SpriteTexture,
}

pub struct BookPass {
    reveal: wgpu::RenderPipeline,
    paint: wgpu::RenderPipeline,
    pages: Vec<PageTextures>,
    nothing: wgpu::BindGroup,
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
                ..PipelineSpec::new(&shader!(gpu, "book"), &groups[..2], &attributes)
            }
            .build(gpu, "paint"),
            pages: Vec::new(),
            nothing: gpu.sampled(&gpu.source("no page", glam::UVec2::ONE, COLOR, 1), &gpu.smooth),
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
            let is_fresh = known.as_ref().is_some_and(|page| page.view == *view);
            let page = known.unwrap_or_else(|| {
                let mut layer = |[picture, mask]: &[Vec<Sprite>; 2]| {
                    let lists = [(picture, wgpu::Color::TRANSPARENT), (mask, wgpu::Color::WHITE)];
                    let flat = |(list, clear): (&Vec<Sprite>, _)| {
                        flatten(gpu, encoder, sprites, sheets, list, clear)
                    };
                    (!picture.is_empty()).then(|| lists.map(flat))
                };
                let layers = view.art.layers.iter().map(&mut layer).collect();
                PageTextures {
                    view: view.clone(),
                    layers,
                    sheet: SpriteTexture::new(
                        gpu,
                        gpu.target("page", PAGE_SIZE.as_uvec2(), COLOR, 1),
                    ),
                }
            });
            if !is_fresh {
                let [r, g, b, a] = view.paper.as_dvec4().to_array();
                let mut pass =
                    Targets::new(&page.sheet.texture.view, Some(wgpu::Color { r, g, b, a }))
                        .begin(encoder, "page");
                pass.set_pipeline(&self.reveal);
                for (layer, revealed) in page.layers.iter().zip(view.revealed) {
                    let Some([picture, mask]) = layer else { continue };
                    pass.set_bind_group(0, picture, &[]);
                    pass.set_bind_group(1, mask, &[]);
                    pass.set_bind_group(2, &gpu.uniform("revealed", &[revealed; 4]), &[]);
                    pass.draw(0..3, 0..1);
                }
            }
            self.pages.push(PageTextures { view: view.clone(), ..page });
        }
        // Their pictures are in the layers now.
        sheets.forget(
            self.pages.iter().flat_map(|page| page.view.art.layers.iter().flatten().flatten()),
        );
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, leaves: &[Leaf]) {
        pass.set_pipeline(&self.paint);
        for leaf in leaves {
            for (index, side) in (0..).zip(&leaf.sides) {
                let page = self.pages.iter().find(|page| Some(&page.view) == side.as_ref());
                pass.set_bind_group(
                    index,
                    page.map_or(&self.nothing, |page| &page.sheet.smooth),
                    &[],
                );
            }
            pass.set_vertex_buffer(
                0,
                gpu.buffer("leaf", &leaf.corners, wgpu::BufferUsages::VERTEX).slice(..),
            );
            pass.draw(0..leaf.corners.len() as u32, 0..1);
        }
    }
}

/// Draws sprites into a new texture of a page's size.
fn flatten(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    sprites: &SpritePass,
    sheets: &mut TextureCache,
    list: &[Sprite],
    clear: wgpu::Color,
) -> wgpu::BindGroup {
    let (texture, mut batch) = (
        gpu.target("page layer", PAGE_SIZE.as_uvec2(), COLOR, 1),
        Batch::new(PAGE_SIZE, PAGE_SIZE),
    );
    for sprite in list {
        if let Some((sheet, corners)) = sheets.resolve(gpu, sprite) {
            batch.add(sheet, corners, sprite.tint, Some(sprite.blend));
        }
    }
    let mut pass = Targets::new(&texture.view, Some(clear)).begin(encoder, "page layer");
    sprites.draw(
        gpu,
        &mut pass,
        &batch,
        &batch.upload(gpu),
        0..batch.count(),
        Rect::sized(PAGE_SIZE),
    );
    gpu.sampled(&texture, &gpu.crisp)
}
