//! Shapes and draws a piece of text into a picture. White letters, so that a sprite's tint colours
//! them.

use std::collections::BTreeSet;

use cosmic_text::{
    Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, fontdb,
};
use glam::{IVec2, UVec2, Vec2};

use crate::content::Content;
use crate::content::image::Image;
use crate::content::language_tag::{has_right_to_left, is_right_to_left};
use crate::content::theme::Font;

/// More than fits on any screen. It bounds the picture that a runaway string can ask for.
const MAX_CHARACTERS: usize = 1200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FontRole {
    Text,
    Speech,
    Title,
    Notebook,
}

impl FontRole {
    fn family(self) -> &'static str {
        ["text", "speech", "title", "notebook"][self as usize]
    }

    fn weight(self) -> Weight {
        if self == Self::Speech { Weight::BOLD } else { Weight::NORMAL }
    }
}

/// In pixels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextStyle {
    pub size: u32,
    pub wrap_at: u32,
    pub is_centered: bool,
    /// The width of a dark edge, which makes text readable on any background.
    pub outline: u32,
    pub face: FontRole,
}

impl TextStyle {
    /// From one row to the next, in sizes.
    pub const LEADING: f32 = 1.32;
}

pub struct Typesetter {
    fonts: FontSystem,
    glyphs: SwashCache,
    is_right_to_left: bool,
    missing: BTreeSet<char>,
    /// Letters that no font has, and that loading did not report.
    pub newly_missing: Vec<char>,
}

impl Typesetter {
    pub fn new(content: &Content) -> Self {
        let (fonts, language, mut faces) =
            (&content.theme.fonts, &content.locale.translations.language, fontdb::Database::new());
        // Each face is entered under the name of its job, so that neither its own name nor its
        // weight decides where it is used. Among fallbacks of one weight, the first entered is the
        // first tried.
        let mut add = |font: &Font, family: &str, weight: Weight| {
            faces.push_face_info(fontdb::FaceInfo {
                id: fontdb::ID::dummy(),
                source: fontdb::Source::Binary(font.bytes.clone()),
                index: font.index,
                families: vec![(family.to_owned(), fontdb::Language::English_UnitedStates)],
                post_script_name: family.to_owned(),
                style: fontdb::Style::Normal,
                weight,
                stretch: fontdb::Stretch::Normal,
                monospaced: false,
            });
        };
        let borrowed = content.locale.coverage.borrowed.iter().map(|font| [font, font]);
        for [regular, bold] in fonts.fallbacks.iter().map(<[Font; 2]>::each_ref).chain(borrowed) {
            add(regular, "fallback", Weight::NORMAL);
            add(bold, "fallback", Weight::BOLD);
        }
        for (font, face) in [
            (&fonts.text, FontRole::Text),
            (&fonts.speech, FontRole::Speech),
            (&fonts.title, FontRole::Title),
            (&fonts.notebook, FontRole::Notebook),
        ] {
            add(font, face.family(), face.weight());
        }
        Self {
            fonts: FontSystem::new_with_locale_and_db(language.clone(), faces),
            glyphs: SwashCache::new(),
            is_right_to_left: is_right_to_left(language),
            missing: content.locale.coverage.missing.clone(),
            newly_missing: Vec::new(),
        }
    }

    /// The shaper takes a paragraph's direction from its first letter, which may be of a foreign
    /// name. It also expects every break between paragraphs to be a line feed.
    fn prepared(&self, text: &str) -> String {
        let text: String = text.chars().take(MAX_CHARACTERS).collect();
        let is_break = |letter| {
            matches!(letter, '\n' | '\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
        };
        let paragraph = |row: &str| {
            let is_turned = self.is_right_to_left && has_right_to_left(row);
            is_turned
                .then_some('\u{200f}')
                .into_iter()
                .chain(row.chars().map(|letter| if letter.is_control() { ' ' } else { letter }))
                .collect::<String>()
        };
        text.replace("\r\n", "\n").split(is_break).map(paragraph).collect::<Vec<_>>().join("\n")
    }

    pub fn draw(&mut self, text: &str, style: TextStyle) -> Image {
        self.draw_dense(text, style, 1.0).0
    }

    /// With `density` pixels to each of the style's along a side. It also gives the size in the
    /// style's pixels, which like the breaks between rows does not depend on the density.
    pub fn draw_dense(&mut self, text: &str, style: TextStyle, density: f32) -> (Image, UVec2) {
        let text = self.prepared(text);
        let size = style.size.max(1) as f32;
        let mut buffer =
            Buffer::new(&mut self.fonts, Metrics::new(size, (size * TextStyle::LEADING).ceil()));
        let attributes =
            Attrs::new().family(Family::Name(style.face.family())).weight(style.face.weight());
        buffer.set_size(Some(style.wrap_at.max(1) as f32), Some(size * 100.0));
        buffer.set_text(
            &text,
            &attributes,
            Shaping::Advanced,
            style.is_centered.then_some(Align::Center),
        );
        buffer.shape_until_scroll(&mut self.fonts, false);

        for run in buffer.layout_runs() {
            let boxes = run
                .glyphs
                .iter()
                .filter(|glyph| glyph.glyph_id == 0)
                .filter_map(|glyph| run.text.get(glyph.start..)?.chars().next());
            self.newly_missing.extend(boxes.filter(|&letter| self.missing.insert(letter)));
        }

        let glyphs = || buffer.layout_runs().flat_map(|run| run.glyphs);
        let left = glyphs().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0).floor();
        let right = glyphs().map(|glyph| glyph.x + glyph.w).fold(left, f32::max);
        let height =
            buffer.layout_runs().map(|run| run.line_top + run.line_height).fold(size, f32::max);
        // Slanted letters lean out of their boxes.
        let margin =
            style.outline + 2 + if style.face == FontRole::Notebook { style.size / 8 } else { 0 };
        let own_size = UVec2::new((right - left).ceil() as u32, height as u32) + 2 * margin;
        let size = (own_size.as_vec2() * density).round().as_uvec2();

        let (mut ink, mut edge) = (
            vec![0.0f32; size.element_product() as usize],
            vec![0.0f32; size.element_product() as usize],
        );
        let index = |at: IVec2| {
            (at.cmpge(IVec2::ZERO).all() && at.cmplt(size.as_ivec2()).all())
                .then(|| (at.y * size.x as i32 + at.x) as usize)
        };
        let reach = (style.outline as f32 * density).round() as i32;
        let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
        let pen: Vec<_> = around
            .map(|offset| {
                (offset, (reach as f32 + 0.5 - offset.as_vec2().length()).clamp(0.0, 1.0))
            })
            .filter(|_| reach > 0)
            .collect();
        let corner = (Vec2::new(margin as f32 - left, margin as f32) * density).round().as_ivec2();
        let mut paint = |at: IVec2, cover: f32| {
            let Some(own) = index(at).filter(|_| cover > 0.0) else { return };
            ink[own] = ink[own].max(cover);
            for &(offset, strength) in &pen {
                if let Some(near) = index(at + offset) {
                    edge[near] = edge[near].max(cover * strength);
                }
            }
        };
        let white = cosmic_text::Color::rgb(255, 255, 255);
        for run in buffer.layout_runs() {
            for glyph in run.glyphs {
                let glyph = glyph.physical((0.0, run.line_y * density), density);
                let origin = corner + IVec2::new(glyph.x, glyph.y);
                self.glyphs.with_pixels(&mut self.fonts, glyph.cache_key, white, |x, y, color| {
                    paint(origin + IVec2::new(x, y), f32::from(color.a()) / 255.0);
                });
            }
        }
        let pixels =
            ink.into_iter().zip(edge).flat_map(|(ink, edge)| super::art::inked(ink, edge * 0.92));
        (Image { size, rgba: pixels.collect() }, own_size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats;

    #[test]
    fn denser_text_is_sharper_and_takes_the_same_room() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/tour");
        let content = formats::game(&crate::platform::files::folder(&folder), &Default::default());
        let mut typesetter = Typesetter::new(&content.unwrap());
        let style = TextStyle {
            size: 14,
            wrap_at: 90,
            is_centered: true,
            outline: 0,
            face: FontRole::Text,
        };
        let [(plain, own), (dense, room)] = [1.0, 3.0]
            .map(|density| typesetter.draw_dense("Who left the lamp burning?", style, density));
        assert_eq!([room, dense.size], [own, 3 * plain.size]);

        let solid_share = |image: &Image| {
            let inked = image.rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] > 0);
            inked.clone().filter(|pixel| pixel[3] == 255).count() as f32 / inked.count() as f32
        };
        assert!(solid_share(&dense) > 2.0 * solid_share(&plain));
    }
}
