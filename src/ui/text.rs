//! Shapes and draws a piece of text into a picture. White letters, so that a sprite's tint colours them.

use std::sync::Arc;

use cosmic_text::{Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, fontdb};
use glam::{IVec2, UVec2};

use crate::content::image::Image;

/// More than fits on any screen. It bounds the picture that a runaway string can ask for.
const MAX_CHARACTERS: usize = 1200;

/// In pixels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    pub size: u32,
    pub wrap_at: u32,
    pub is_centered: bool,
    /// The width of a dark edge, which makes text readable on any background. Outlined text is bold.
    pub outline: u32,
    pub is_italic: bool,
}

impl Style {
    /// From one row to the next, in sizes.
    pub const LEADING: f32 = 1.32;
}

pub struct Typesetter {
    fonts: FontSystem,
    glyphs: SwashCache,
}

impl Typesetter {
    pub fn new() -> Self {
        let mut faces = fontdb::Database::new();
        for font in [notosans::REGULAR_TTF, notosans::BOLD_TTF, notosans::ITALIC_TTF] {
            faces.load_font_source(fontdb::Source::Binary(Arc::new(font)));
        }
        Self { fonts: FontSystem::new_with_locale_and_db("en".into(), faces), glyphs: SwashCache::new() }
    }

    pub fn draw(&mut self, text: &str, style: Style) -> Image {
        let text: String = text.chars().take(MAX_CHARACTERS).collect();
        let size = style.size.max(1) as f32;
        let mut buffer = Buffer::new(&mut self.fonts, Metrics::new(size, (size * Style::LEADING).ceil()));
        let attributes = Attrs::new()
            .style(if style.is_italic { cosmic_text::Style::Italic } else { cosmic_text::Style::Normal })
            .family(Family::Name("Noto Sans"))
            .weight(if style.outline > 0 { Weight::BOLD } else { Weight::NORMAL });
        buffer.set_size(Some(style.wrap_at.max(1) as f32), Some(size * 40.0));
        buffer.set_text(&text, &attributes, Shaping::Advanced, style.is_centered.then_some(Align::Center));
        buffer.shape_until_scroll(&mut self.fonts, false);

        let glyphs = || buffer.layout_runs().flat_map(|run| run.glyphs);
        let left = glyphs().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0).floor();
        let right = glyphs().map(|glyph| glyph.x + glyph.w).fold(left, f32::max);
        let height = buffer.layout_runs().map(|run| run.line_top + run.line_height).fold(size, f32::max);
        // Slanted letters lean out of their boxes.
        let margin = style.outline + 2 + if style.is_italic { style.size / 8 } else { 0 };
        let size = UVec2::new((right - left).ceil() as u32, height as u32) + 2 * margin;

        let (mut ink, mut edge) =
            (vec![0.0f32; size.element_product() as usize], vec![0.0f32; size.element_product() as usize]);
        let index = |at: IVec2| {
            (at.cmpge(IVec2::ZERO).all() && at.cmplt(size.as_ivec2()).all())
                .then(|| (at.y * size.x as i32 + at.x) as usize)
        };
        let reach = style.outline as i32;
        let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
        let pen: Vec<_> = around
            .map(|offset| (offset, (reach as f32 + 0.5 - offset.as_vec2().length()).clamp(0.0, 1.0)))
            .filter(|_| reach > 0)
            .collect();
        buffer.draw(&mut self.fonts, &mut self.glyphs, cosmic_text::Color::rgb(255, 255, 255), |x, y, _, _, color| {
            let (at, cover) = (IVec2::new(x - left as i32, y) + margin as i32, f32::from(color.a()) / 255.0);
            let Some(own) = index(at).filter(|_| cover > 0.0) else { return };
            ink[own] = ink[own].max(cover);
            for (near, strength) in pen.iter().filter_map(|&(offset, strength)| Some((index(at + offset)?, strength))) {
                edge[near] = edge[near].max(cover * strength);
            }
        });
        Image {
            size,
            rgba: ink.into_iter().zip(edge).flat_map(|(ink, edge)| super::art::inked(ink, edge * 0.92)).collect(),
        }
    }
}
