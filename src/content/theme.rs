//! How the interface looks, and the fonts that it is set in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;

use super::image::ImageFile;
use super::style::{Style, usual_styles};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cursor {
    #[default]
    Walk,
    Use,
    Look,
    Talk,
    Exit,
    Wait,
}

/// Sizes are pixels of a 1920x1080 layout, and colours sRGB.
#[derive(Clone, Debug)]
pub struct Theme {
    pub text: [u8; 3],
    pub accent: [u8; 3],
    pub panel: [u8; 3],
    pub panel_opacity: f32,
    pub corner: f32,
    pub border: f32,
    /// Drawn in place of a plain panel, with the pixels at each edge that are not stretched.
    pub panel_picture: Option<(ImageFile, f32)>,
    /// Each with the pixel of its own that points.
    pub cursors: BTreeMap<Cursor, (ImageFile, Vec2)>,
    pub title_background: Option<ImageFile>,
    pub title_logo: Option<ImageFile>,
    pub title_music: Option<String>,
    pub fonts: Fonts,
    pub styles: BTreeMap<String, Style>,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            text: [250, 242, 224],
            accent: [245, 194, 97],
            panel: [18, 15, 26],
            panel_opacity: 0.88,
            corner: 14.0,
            border: 2.0,
            panel_picture: None,
            cursors: BTreeMap::new(),
            title_background: None,
            title_logo: None,
            title_music: None,
            fonts: Fonts::default(),
            styles: usual_styles(),
        }
    }
}

#[derive(Clone)]
pub struct Font {
    pub bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// Which face of a collection.
    pub index: u32,
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Font({} bytes)", (*self.bytes).as_ref().len())
    }
}

#[derive(Clone, Debug)]
pub struct Fonts {
    pub text: Font,
    /// For lines and names that stand on the scene itself.
    pub speech: Font,
    pub title: Font,
    pub notebook: Font,
    /// Tried in turn for a letter that the wanted font lacks. Each is a regular face and a bold
    /// one.
    pub fallbacks: Vec<[Font; 2]>,
}

impl Default for Fonts {
    fn default() -> Self {
        let font = |bytes: &'static [u8]| Font { bytes: Arc::new(bytes), index: 0 };
        let (text, speech) = (font(notosans::REGULAR_TTF), font(notosans::BOLD_TTF));
        // DejaVu Sans adds Arabic, Hebrew, Armenian, Georgian and many symbols.
        let fallbacks = vec![
            [text.clone(), speech.clone()],
            [font(dejavu::sans::regular()), font(dejavu::sans::bold())],
        ];
        Self {
            text,
            speech,
            title: font(dejavu::serif_condensed::regular()),
            notebook: font(notosans::ITALIC_TTF),
            fallbacks,
        }
    }
}

/// What the system has added to the theme's fonts for the chosen language.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub borrowed: Vec<Font>,
    /// The letters that no font has.
    pub missing: BTreeSet<char>,
}

/// A part of the credits.
#[derive(Clone, Debug)]
pub struct Credit {
    pub heading: String,
    pub lines: Vec<String>,
}
