//! Lays out notebook pages as sprites, and makes the masks by which text writes itself and pictures
//! bloom.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use super::text::{TextStyle, Typesetter};
use crate::content::cutscene::{Element, NotebookPage, PAGE_SIZE};
use crate::content::image::Image;
use crate::content::language_tag::has_right_to_left;
use crate::content::style::FontRole;
use crate::frame::{PageArt, Picture, Shared, Sprite, tint_of};
use crate::geometry::rect::Rect;

/// In pixels of a page.
const SMALLEST_TEXT: u32 = 12;

/// Keeps each page's layout for as long as every frame asks for it.
#[derive(Default)]
pub struct Pages {
    made: Vec<(Arc<NotebookPage>, Arc<PageArt>, bool)>,
}

fn made(image: Image, place: Rect) -> Sprite {
    Sprite::new(Picture::Made(Shared(Arc::new(image))), place)
}

impl Pages {
    pub fn art(
        &mut self,
        page: &Arc<NotebookPage>,
        typesetter: &mut Typesetter,
    ) -> Shared<PageArt> {
        let index =
            self.made.iter().position(|(other, ..)| Arc::ptr_eq(other, page)).unwrap_or_else(
                || {
                    let art = lay_out(page, typesetter);
                    self.made.push((page.clone(), Arc::new(art), true));
                    self.made.len() - 1
                },
            );
        self.made[index].2 = true;
        Shared(self.made[index].1.clone())
    }

    pub fn end_frame(&mut self) {
        self.made.retain_mut(|(.., is_used)| std::mem::take(is_used));
    }
}

fn lay_out(page: &NotebookPage, typesetter: &mut Typesetter) -> PageArt {
    let layer = |layer: &crate::content::cutscene::PageLayer| {
        let picture: Vec<_> =
            layer.picture.iter().map(|element| sprite(element, typesetter)).collect();
        let has_own_mask = !layer.mask.is_empty();
        let elements = if has_own_mask { &layer.mask } else { &layer.picture };
        let mask = |(index, element): (usize, &Element)| match element {
            Element::Image { .. } if has_own_mask => sprite(element, typesetter),
            _ if has_own_mask => {
                order(element, sprite(element, typesetter).bounds(), index, elements.len())
            }
            _ => order(element, picture[index].bounds(), index, elements.len()),
        };
        let mask = elements.iter().enumerate().map(mask).collect();
        [picture, mask]
    };
    PageArt { layers: page.layers.iter().map(layer).collect() }
}

/// A text that would run off the sheet is set smaller. With its style comes whether it had to be.
fn fitted(
    text: &str,
    top: f32,
    mut style: TextStyle,
    typesetter: &mut Typesetter,
) -> (TextStyle, bool) {
    let mut overflows = |style: TextStyle| {
        let ink = typesetter.measure(text, style).y.saturating_sub(style.margin());
        top + ink as f32 > PAGE_SIZE.y
    };
    let is_squeezed = overflows(style);
    while style.size > SMALLEST_TEXT && overflows(style) {
        style.size = (style.size * 19 / 20).max(SMALLEST_TEXT);
    }
    (style, is_squeezed)
}

fn style_of(size: f32, width: f32, is_centered: bool) -> TextStyle {
    TextStyle {
        size: size as u32,
        wrap_at: width as u32,
        is_centered,
        is_rich: false,
        is_balanced: false,
        face: FontRole::Notebook,
    }
}

#[cfg(feature = "tools")]
pub fn squeezed(page: &NotebookPage, typesetter: &mut Typesetter) -> Vec<String> {
    let mut texts = Vec::new();
    for element in page.layers.iter().flat_map(|layer| &layer.picture) {
        if let Element::Text { text, at, size, width, .. } = element
            && fitted(text, at.y, style_of(*size, *width, false), typesetter).1
        {
            texts.push(text.clone());
        }
    }
    texts
}

fn sprite(element: &Element, typesetter: &mut Typesetter) -> Sprite {
    match element {
        Element::Text { text, at, size, width, color, is_centered } => {
            let (style, _) = fitted(text, at.y, style_of(*size, *width, *is_centered), typesetter);
            let image = typesetter.draw(text, style);
            let size = image.size.as_vec2();
            let indent = if *is_centered { (width - size.x) / 2.0 } else { 0.0 };
            made(image, Rect::at((*at + Vec2::X * indent).round(), size)).tinted(tint_of(*color))
        }
        Element::Image { file, at, size } => {
            Sprite::new(Picture::File(file.path.clone()), Rect::at(*at, *size))
        }
    }
}

/// A mask for the element `index` of `count`: text row by row, and a picture from its middle
/// outwards.
fn order(element: &Element, place: Rect, index: usize, count: usize) -> Sprite {
    let grey = |share: f32| {
        (Vec4::splat((index as f32 + share.clamp(0.0, 1.0)) / count as f32).with_w(1.0) * 255.0)
            .to_array()
            .map(|value| value as u8)
    };
    let image = match element {
        Element::Text { size, text, .. } => {
            let is_backwards = has_right_to_left(text);
            let rows = (place.size().y / (size * TextStyle::LEADING)).round().max(1.0);
            let size = place.size().as_uvec2();
            Image::from_fn(size, |at| {
                let along = if is_backwards { size.x - at.x } else { at.x } as f32 / size.x as f32;
                grey(((at.y as f32 / size.y as f32 * rows).floor() + along) / rows)
            })
        }
        Element::Image { .. } => Image::from_fn(UVec2::splat(96), |at| {
            let line = at.as_vec2() / 47.5 - 1.0;
            let angle = line.to_angle();
            grey(
                line.length()
                    * (0.64
                        + 0.04 * libm::sinf(5.0 * angle)
                        + 0.025 * libm::sinf(11.0 * angle + 1.0)),
            )
        }),
    };
    made(image, place)
}
