//! Shapes and draws a piece of text into a picture. White letters, so that a sprite's tint colours
//! them.

use std::collections::BTreeSet;

use cosmic_text::{
    Align, Attrs, Buffer, CacheKeyFlags, Family, FontSystem, Metrics, Shaping, SwashCache, Weight,
    fontdb,
};
use glam::{IVec2, UVec2, Vec2};

use crate::content::Content;
use crate::content::image::Image;
use crate::content::language::LONGEST_TEXT;
use crate::content::language_tag::{has_right_to_left, is_right_to_left};
use crate::content::style::FontRole;
use crate::content::theme::Font;

/// The metadata of a glyph that is drawn twice, a little apart, which makes any font bold.
const STRONG: usize = 1;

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
    /// Whether stars mark emphasis.
    pub is_rich: bool,
    /// Whether it is wrapped as narrowly as it can be without taking another row.
    pub is_balanced: bool,
    pub face: FontRole,
}

impl TextStyle {
    /// From one row to the next, in sizes.
    pub const LEADING: f32 = 1.32;

    /// The width of a dark edge, which makes speech readable on any background.
    fn outline(self) -> u32 {
        if self.face == FontRole::Speech { (self.size / 12).max(1) } else { 0 }
    }

    /// The blank pixels on each side of its picture. Slanted letters lean out of their boxes.
    pub fn margin(self) -> u32 {
        self.outline()
            + 2
            + if self.face == FontRole::Notebook || self.is_rich { self.size / 8 } else { 0 }
    }
}

/// The runs of a text with `*emphasis*` and `**strong emphasis**`, each with whether it has those.
/// A star that has a backslash before it, or spaces on both sides, is a star.
pub fn spans(text: &str) -> Vec<(String, [bool; 2])> {
    let (mut spans, mut letters) = (vec![(String::new(), [false; 2])], text.chars().peekable());
    let mut before = ' ';
    while let Some(mut letter) = letters.next() {
        let is_alone =
            before.is_whitespace() && letters.peek().is_none_or(|next| next.is_whitespace());
        let last = spans.len() - 1;
        if letter == '*' && !is_alone {
            let mut marks = spans[last].1;
            marks[usize::from(letters.next_if_eq(&'*').is_some())] ^= true;
            spans.push((String::new(), marks));
        } else {
            if letter == '\\' {
                letter = letters.next_if(|next| "*\\".contains(*next)).unwrap_or(letter);
            }
            spans[last].0.push(letter);
        }
        before = letter;
    }
    spans
}

/// The left and right of its glyphs, and its height.
fn extent(buffer: &Buffer) -> [f32; 3] {
    let glyphs = || buffer.layout_runs().flat_map(|run| run.glyphs);
    let left = glyphs().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0).floor();
    let right = glyphs().map(|glyph| glyph.x + glyph.w).fold(left, f32::max);
    let rows = buffer.layout_runs().map(|run| run.line_top + run.line_height);
    [left, right, rows.fold(buffer.metrics().line_height, f32::max)]
}

fn size_of(buffer: &Buffer, style: TextStyle) -> UVec2 {
    let [left, right, height] = extent(buffer);
    UVec2::new((right - left).ceil() as u32, height as u32) + 2 * style.margin()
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
        let text: String = text.chars().take(LONGEST_TEXT).collect();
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

    fn shape(&mut self, text: &str, style: TextStyle) -> Buffer {
        let (text, size) = (self.prepared(text), style.size.max(1) as f32);
        let mut buffer =
            Buffer::new(&mut self.fonts, Metrics::new(size, (size * TextStyle::LEADING).ceil()));
        let plain =
            Attrs::new().family(Family::Name(style.face.family())).weight(style.face.weight());
        let align = style.is_centered.then_some(Align::Center);
        if style.is_rich {
            let attributes = |[is_slanted, is_strong]: [bool; 2]| {
                let flags =
                    if is_slanted { CacheKeyFlags::FAKE_ITALIC } else { CacheKeyFlags::empty() };
                let marked = plain.clone().cache_key_flags(flags);
                if is_strong { marked.metadata(STRONG).letter_spacing(0.04) } else { marked }
            };
            let spans = spans(&text);
            let spans = spans.iter().map(|(text, marks)| (&text[..], attributes(*marks)));
            buffer.set_rich_text(spans, &plain, Shaping::Advanced, align);
        } else {
            buffer.set_text(&text, &plain, Shaping::Advanced, align);
        }

        let mut rows_at = |width: u32| {
            buffer.set_size(Some(width as f32), Some(size * 400.0));
            buffer.shape_until_scroll(&mut self.fonts, false);
            buffer.layout_runs().count()
        };
        let mut wide = style.wrap_at.max(1);
        let rows = rows_at(wide);
        if style.is_balanced && rows > text.lines().count() {
            // Narrower than this, a long word would be broken.
            let mut narrow = wide / 2;
            while wide - narrow > 1 {
                let middle = narrow.midpoint(wide);
                *(if rows_at(middle) > rows { &mut narrow } else { &mut wide }) = middle;
            }
            rows_at(wide);
        }
        buffer
    }

    /// The size of the picture that `draw` would give.
    pub fn measure(&mut self, text: &str, style: TextStyle) -> UVec2 {
        size_of(&self.shape(text, style), style)
    }

    /// From the left of one row's picture, where the letter that starts at a byte begins.
    pub fn caret(&mut self, text: &str, style: TextStyle, byte: usize) -> f32 {
        let buffer = self.shape(text, style);
        let byte = self
            .prepared(text)
            .len()
            .saturating_sub(self.prepared(&text[byte..]).trim_start_matches('\u{200f}').len());
        let before =
            buffer.layout_runs().flat_map(|run| run.glyphs).filter(|glyph| glyph.start < byte);
        let [left, right, _] = extent(&buffer);
        let x = match before.max_by_key(|glyph| glyph.start) {
            Some(glyph) if glyph.level.is_rtl() => glyph.x,
            Some(glyph) => glyph.x + glyph.w,
            None if has_right_to_left(text) => right,
            None => left,
        };
        x - left + style.margin() as f32
    }

    /// With `density` pixels to each of the style's along a side. It also gives the size in the
    /// style's pixels, which like the breaks between rows does not depend on the density.
    pub fn draw_dense(&mut self, text: &str, style: TextStyle, density: f32) -> (Image, UVec2) {
        let buffer = self.shape(text, style);
        for run in buffer.layout_runs() {
            let boxes = run
                .glyphs
                .iter()
                .filter(|glyph| glyph.glyph_id == 0)
                .filter_map(|glyph| run.text.get(glyph.start..)?.chars().next());
            self.newly_missing.extend(boxes.filter(|&letter| self.missing.insert(letter)));
        }

        let ([left, ..], margin, own_size) =
            (extent(&buffer), style.margin(), size_of(&buffer, style));
        let size = (own_size.as_vec2() * density).round().as_uvec2();

        let (mut ink, mut edge) = (
            vec![0.0f32; size.element_product() as usize],
            vec![0.0f32; size.element_product() as usize],
        );
        let index = |at: IVec2| {
            (at.cmpge(IVec2::ZERO).all() && at.cmplt(size.as_ivec2()).all())
                .then(|| (at.y * size.x as i32 + at.x) as usize)
        };
        let reach = (style.outline() as f32 * density).round() as i32;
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
                let thickening = (style.size as f32 * density / 22.0).ceil() as i32;
                let strokes = if glyph.metadata == STRONG { thickening } else { 0 };
                let glyph = glyph.physical((0.0, run.line_y * density), density);
                let origin = corner + IVec2::new(glyph.x, glyph.y);
                self.glyphs.with_pixels(&mut self.fonts, glyph.cache_key, white, |x, y, color| {
                    for shift in 0..=strokes {
                        paint(origin + IVec2::new(x + shift, y), f32::from(color.a()) / 255.0);
                    }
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
    fn stars_mark_emphasis_unless_they_stand_alone() {
        let found = spans(r"a *b* **c** 2 * 3 \*d\*");
        let found: Vec<_> =
            found.iter().map(|(text, marks)| (&text[..], marks.map(u8::from))).collect();
        let plain = [0, 0];
        assert_eq!(
            found,
            [("a ", plain), ("b", [1, 0]), (" ", plain), ("c", [0, 1]), (" 2 * 3 *d*", plain)]
        );
    }

    #[test]
    fn denser_text_is_sharper_and_takes_the_same_room() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/tour");
        let content = formats::game(&crate::platform::files::folder(&folder), &Default::default());
        let mut typesetter = Typesetter::new(&content.unwrap());
        let style = TextStyle {
            size: 14,
            wrap_at: 90,
            is_centered: true,
            is_rich: false,
            is_balanced: false,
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
