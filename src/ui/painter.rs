//! Makes the interface's pictures in the game's theme, and keeps each for as long as every frame
//! asks for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use super::art::{self, Icon};
use super::options::Options;
use super::text::{FontRole, TextStyle, Typesetter};
use super::widget::{Press, Widget};
use crate::content::Content;
use crate::content::image::Image;
use crate::content::language::Translations;
use crate::content::language_tag::is_right_to_left;
use crate::content::theme::{Cursor, Theme};
use crate::frame::{Picture, Shared, Sprite, tint_of};
use crate::geometry::rect::Rect;

/// In the layout's pixels. The menus have no room for larger buttons.
const WIDEST_FINGER: f32 = 132.0;

/// In screen pixels.
const SMALLEST_TEXT: u32 = 7;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ArtKey {
    Text(String, TextStyle),
    Shape([u32; 2], bool),
    PanelPicture([u32; 2]),
    Icon(Icon, u32),
    Tail,
    Scrim(bool),
}

#[derive(Clone, Copy)]
pub struct Colors {
    pub text: Vec4,
    pub faint: Vec4,
    pub accent: Vec4,
    pub panel: Vec4,
}

pub struct Painter {
    pub screen: Rect,
    /// Screen pixels to one pixel of the layout, which is designed at 1920x1080.
    pub unit: f32,
    /// The same, for what grows with the size of text.
    pub text_unit: f32,
    /// The size that a button should have for a finger; 0 for a mouse.
    pub finger: f32,
    /// The pixels of its pictures to each of the screen's, along a side. No place depends on it.
    pub density: f32,
    pub colors: Colors,
    pub has_high_contrast: bool,
    pub is_right_to_left: bool,
    pub words: Arc<Translations>,
    pub typesetter: Typesetter,
    theme: Theme,
    made: BTreeMap<ArtKey, (Label, bool)>,
}

/// A piece of text that has yet to be placed.
#[derive(Clone)]
pub struct Label(Arc<Image>, UVec2);

impl Label {
    pub fn size(&self) -> Vec2 {
        self.1.as_vec2()
    }

    pub fn at(&self, corner: Vec2, color: Vec4) -> Sprite {
        Sprite::new(Picture::Made(Shared(self.0.clone())), Rect::at(corner.round(), self.size()))
            .tinted(color)
    }

    pub fn centered(&self, center: Vec2, color: Vec4) -> Sprite {
        self.at(center - self.size() / 2.0, color)
    }

    /// At the left of a place, half way up.
    pub fn leading(&self, place: Rect, color: Vec4) -> Sprite {
        self.at(Vec2::new(place.min.x, place.center().y - self.size().y / 2.0), color)
    }
}

/// How a text is set. `size` is in the layout's pixels.
#[derive(Clone, Copy)]
pub struct TextSpec {
    face: FontRole,
    size: f32,
    is_centered: bool,
}

impl TextSpec {
    pub fn text(size: f32) -> Self {
        Self { face: FontRole::Text, size, is_centered: false }
    }

    pub fn title(size: f32) -> Self {
        Self { face: FontRole::Title, ..Self::text(size) }
    }

    /// With a dark edge, to stand on the scene itself.
    pub fn speech(size: f32) -> Self {
        Self { face: FontRole::Speech, size, is_centered: true }
    }

    pub fn centered(self) -> Self {
        Self { is_centered: true, ..self }
    }
}

impl Painter {
    pub fn new(content: &Content, options: &Options, finger: u32) -> Self {
        let (size, theme) = (content.size.as_vec2(), content.theme.clone());
        let (unit, text) = ((size / Vec2::new(1920.0, 1080.0)).min_element(), tint_of(theme.text));
        let finger = (finger as f32).min(WIDEST_FINGER * unit);
        // A screen on which a finger covers much is small, so its text grows too, as far as the
        // options could take it.
        let text_size = options.text_size as f32 / 100.0;
        let text_size = (text_size * finger / (96.0 * unit)).min(1.5).max(text_size);
        let colors = if options.high_contrast {
            Colors {
                text: Vec4::ONE,
                faint: Vec4::ONE,
                accent: Vec4::new(1.0, 0.92, 0.0, 1.0),
                panel: Vec4::W,
            }
        } else {
            Colors {
                text,
                faint: text.with_w(0.66),
                accent: tint_of(theme.accent),
                panel: tint_of(theme.panel).with_w(theme.panel_opacity),
            }
        };
        Self {
            screen: Rect::sized(size),
            unit,
            text_unit: unit * text_size,
            finger,
            density: 1.0,
            colors,
            has_high_contrast: options.high_contrast,
            is_right_to_left: is_right_to_left(&content.locale.translations.language),
            words: content.locale.translations.clone(),
            typesetter: Typesetter::new(content),
            theme,
            made: BTreeMap::new(),
        }
    }

    /// One of the engine's own texts, in the player's language.
    pub fn word(&self, source: &str) -> String {
        self.words.menu(source).to_owned()
    }

    pub fn safe_area(&self) -> Rect {
        self.screen.grown(-20.0 * self.unit)
    }

    pub fn set_density(&mut self, density: f32) {
        if std::mem::replace(&mut self.density, density) != density {
            self.made.clear();
        }
    }

    pub fn end_frame(&mut self) {
        self.made.retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    /// The text that a sprite shows, if it shows one.
    pub fn text_of(&self, sprite: &Sprite) -> Option<&str> {
        self.made.iter().find_map(|(wanted, (Label(image, _), _))| {
            match (wanted, &sprite.picture) {
                (ArtKey::Text(text, _), Picture::Made(shown)) if Arc::ptr_eq(image, &shown.0) => {
                    Some(text.as_str())
                }
                _ => None,
            }
        })
    }

    fn picture(&mut self, wanted: ArtKey) -> Label {
        let (density, theme) = (self.density, &self.theme);
        let unit = self.unit * density;
        let dense = |size: UVec2| (size.as_vec2() * density).round().as_uvec2();
        let border = if self.has_high_contrast { 3.0 } else { theme.border } * unit;
        let mut make = |wanted: &ArtKey| match *wanted {
            ArtKey::Text(ref text, style) => self.typesetter.draw_dense(text, style, density),
            ArtKey::Shape(size, is_border) => {
                let border = is_border.then_some(if border > 0.0 { border.max(1.0) } else { 0.0 });
                (art::panel(dense(size.into()), theme.corner * unit, border), size.into())
            }
            ArtKey::PanelPicture(size) => (
                art::stretched(theme.panel_picture.as_ref(), dense(size.into()), unit),
                size.into(),
            ),
            ArtKey::Icon(icon, side) => {
                (art::icon(icon, dense(UVec2::splat(side)).x), UVec2::splat(side))
            }
            ArtKey::Tail => {
                let size = UVec2::splat((30.0 * self.unit).ceil() as u32);
                (art::tail(dense(size).x), size)
            }
            ArtKey::Scrim(is_flipped) => (art::scrim(is_flipped), UVec2::ONE),
        };
        let (label, is_used) = self.made.entry(wanted).or_insert_with_key(|wanted| {
            let (image, size) = make(wanted);
            (Label(Arc::new(image), size), true)
        });
        *is_used = true;
        label.clone()
    }

    /// Wraps a text to the width of `room`, in screen pixels, and shrinks it until it is no taller.
    pub fn fit(&mut self, text: &str, kind: TextSpec, room: Vec2) -> Label {
        let mut size = ((kind.size * self.text_unit).round() as u32).max(9);
        loop {
            let outline = if kind.face == FontRole::Speech { (size / 9).max(1) } else { 0 };
            let wrap_at = (room.x as u32).saturating_sub(2 * outline + 5);
            let style = TextStyle {
                size,
                wrap_at,
                is_centered: kind.is_centered,
                outline,
                face: kind.face,
            };
            let label = self.picture(ArtKey::Text(text.to_owned(), style));
            if label.size().y <= room.y || size <= SMALLEST_TEXT {
                return label;
            }
            size = (size * 9 / 10).max(SMALLEST_TEXT);
        }
    }

    pub fn centered(&mut self, text: &str, kind: TextSpec, place: Rect, color: Vec4) -> Sprite {
        self.fit(text, kind.centered(), place.size()).centered(place.center(), color)
    }

    pub fn leading(&mut self, text: &str, kind: TextSpec, place: Rect, color: Vec4) -> Sprite {
        self.fit(text, kind, place.size()).leading(place, color)
    }

    fn pixels(place: Rect) -> [u32; 2] {
        place.size().round().max(Vec2::ONE).as_uvec2().into()
    }

    pub fn fill(&mut self, place: Rect, color: Vec4) -> Sprite {
        self.picture(ArtKey::Shape(Self::pixels(place), false)).at(place.min, color)
    }

    pub fn border(&mut self, place: Rect, color: Vec4) -> Sprite {
        self.picture(ArtKey::Shape(Self::pixels(place), true)).at(place.min, color)
    }

    /// `side` is in the layout's pixels.
    pub fn icon(&mut self, icon: Icon, side: f32, center: Vec2, color: Vec4) -> Sprite {
        self.picture(ArtKey::Icon(icon, ((side / 2.0 * self.unit) as u32).max(8) * 2))
            .centered(center, color)
    }

    pub fn cursor(&mut self, cursor: Cursor, at: Vec2, color: Vec4) -> Sprite {
        match self.theme.cursors.get(&cursor) {
            Some((file, point)) => Sprite::new(
                Picture::File(file.path.clone()),
                Rect::at((at - *point).round(), file.size.as_vec2()),
            ),
            None => self.icon(Icon::Cursor(cursor), 80.0f32.max(32.0 / self.unit), at, color),
        }
    }

    /// The point of a speech bubble, hanging from `top`.
    pub fn tail(&mut self, top: Vec2, color: Vec4) -> Sprite {
        let tail = self.picture(ArtKey::Tail);
        tail.at(top - Vec2::X * tail.size().x / 2.0, color)
    }

    /// Darkens one side of the screen, and fades away across `place`.
    pub fn scrim(&mut self, place: Rect, is_flipped: bool) -> Sprite {
        Sprite {
            corners: place.corners(),
            ..self.picture(ArtKey::Scrim(is_flipped)).at(place.min, self.colors.panel)
        }
    }

    /// A dark plate for other widgets to stand on.
    pub fn panel(&mut self, place: Rect) -> Widget {
        let edge = self.colors.accent.with_w(if self.has_high_contrast { 1.0 } else { 0.45 });
        let sprites = if self.theme.panel_picture.is_some() && !self.has_high_contrast {
            vec![self.picture(ArtKey::PanelPicture(Self::pixels(place))).at(place.min, Vec4::ONE)]
        } else {
            vec![self.fill(place, self.colors.panel), self.border(place, edge)]
        };
        Widget { place, sprites, press: Some(Press::Nothing), ..Widget::default() }
    }

    pub fn pressable(&mut self, place: Rect, sprites: Vec<Sprite>, press: Press) -> Widget {
        let accent = self.colors.accent;
        let glow = vec![
            self.fill(place, accent.with_w(0.22)),
            self.border(place, accent.with_w(if self.has_high_contrast { 1.0 } else { 0.7 })),
        ];
        Widget { place, sprites, glow, press: Some(press), name: None }
    }

    pub fn button(&mut self, place: Rect, text: &str, press: Press) -> Widget {
        let inner = Rect::centered(place.center(), place.size() - Vec2::X * 24.0 * self.unit);
        let label = self.centered(text, TextSpec::text(34.0), inner, self.colors.text);
        self.pressable(place, vec![label], press).named(text)
    }

    /// For the mouse: it never takes the focus.
    pub fn icon_button(&mut self, place: Rect, icon: Icon, press: Press) -> Widget {
        let icon = self.icon(icon, 56.0, place.center(), self.colors.text);
        self.pressable(place, vec![icon], press)
    }
}
