//! The pieces that every screen is built from. One layout serves both drawing and clicking.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::pause::Page;
use super::text::{Style, Typesetter};
use super::{Cursor, Intent, art};
use crate::content::image::Image;
use crate::frame::{Picture, Shared, Sprite};
use crate::geometry::rect::Rect;

pub const PAPER: Vec4 = Vec4::new(0.98, 0.95, 0.88, 1.0);
pub const FAINT: Vec4 = Vec4::new(0.98, 0.95, 0.88, 0.6);
pub const BRASS: Vec4 = Vec4::new(0.96, 0.76, 0.38, 1.0);
pub const NIGHT: Vec4 = Vec4::new(0.07, 0.06, 0.10, 0.86);

#[derive(Clone, Debug)]
pub enum Press {
    Item(String),
    FirstItem(usize),
    FirstOption(usize),
    /// Turns to a page of the pause menu, or closes it.
    Page(Option<Page>),
    Intent(Intent),
    /// Keeps a click from reaching the scene.
    Nothing,
}

#[derive(Default)]
pub struct Widget {
    pub place: Rect,
    pub sprites: Vec<Sprite>,
    /// Drawn under the sprites while the pointer is over it.
    pub glow: Option<Sprite>,
    pub press: Option<Press>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    Text(String, Style),
    Panel([u32; 2], bool),
    Cursor(Cursor),
    Tail,
}

/// Makes the interface's pictures, and keeps each for as long as every frame asks for it.
pub struct Painter {
    pub screen: Rect,
    /// Screen pixels to one pixel of the layout, which is designed at 1920x1080.
    pub unit: f32,
    typesetter: Option<Typesetter>,
    made: BTreeMap<Wanted, (Arc<Image>, bool)>,
}

/// A piece of text that has yet to be placed.
pub struct Label(Arc<Image>);

impl Label {
    pub fn size(&self) -> Vec2 {
        self.0.size.as_vec2()
    }

    pub fn at(&self, corner: Vec2, color: Vec4) -> Sprite {
        Sprite::new(Picture::Made(Shared(self.0.clone())), Rect::at(corner.round(), self.size())).tinted(color)
    }

    pub fn centered(&self, center: Vec2, color: Vec4) -> Sprite {
        self.at(center - self.size() / 2.0, color)
    }
}

impl Painter {
    pub fn new(size: Vec2) -> Self {
        Self {
            screen: Rect::sized(size),
            unit: (size / Vec2::new(1920.0, 1080.0)).min_element(),
            typesetter: None,
            made: BTreeMap::new(),
        }
    }

    pub fn end_frame(&mut self) {
        self.made.retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    fn picture(&mut self, wanted: Wanted) -> Arc<Image> {
        let unit = self.unit;
        let mut make = |wanted: &Wanted| match wanted {
            Wanted::Text(text, style) => self.typesetter.get_or_insert_with(Typesetter::new).draw(text, *style),
            Wanted::Panel(size, is_border) => {
                art::panel((*size).into(), 14.0 * unit, is_border.then_some((2.0 * unit).max(1.0)))
            }
            Wanted::Tail => art::tail((30.0 * unit).ceil() as u32),
            Wanted::Cursor(cursor) => art::cursor(*cursor, ((40.0 * unit) as u32).max(16) * 2),
        };
        let (image, is_used) = self.made.entry(wanted).or_insert_with_key(|wanted| (Arc::new(make(wanted)), true));
        *is_used = true;
        image.clone()
    }

    /// `size` is in the layout's pixels and `wrap_at` in the screen's.
    pub fn text(&mut self, text: &str, size: f32, wrap_at: f32, is_centered: bool) -> Label {
        let style =
            Style { size: self.text_size(size), wrap_at: wrap_at as u32, is_centered, outline: 0, is_italic: false };
        Label(self.picture(Wanted::Text(text.to_owned(), style)))
    }

    /// Text to stand on the scene itself.
    pub fn outlined(&mut self, text: &str, size: f32, wrap_at: f32) -> Label {
        let size = self.text_size(size);
        Label(self.picture(Wanted::Text(
            text.to_owned(),
            Style { size, wrap_at: wrap_at as u32, is_centered: true, outline: (size / 9).max(1), is_italic: false },
        )))
    }

    fn text_size(&self, size: f32) -> u32 {
        (size * self.unit).round().max(9.0) as u32
    }

    fn shape(&mut self, place: Rect, color: Vec4, is_border: bool) -> Sprite {
        let size = place.size().round().max(Vec2::ONE);
        Label(self.picture(Wanted::Panel(size.as_uvec2().into(), is_border))).at(place.min, color)
    }

    pub fn fill(&mut self, place: Rect, color: Vec4) -> Sprite {
        self.shape(place, color, false)
    }

    pub fn border(&mut self, place: Rect, color: Vec4) -> Sprite {
        self.shape(place, color, true)
    }

    pub fn cursor(&mut self, cursor: Cursor, at: Vec2, color: Vec4) -> Sprite {
        Label(self.picture(Wanted::Cursor(cursor))).centered(at, color)
    }

    /// The point of a speech bubble, hanging from `top`.
    pub fn tail(&mut self, top: Vec2, color: Vec4) -> Sprite {
        let tail = Label(self.picture(Wanted::Tail));
        tail.at(top - Vec2::X * tail.size().x / 2.0, color)
    }

    /// A dark plate for other widgets to stand on.
    pub fn panel(&mut self, place: Rect) -> Widget {
        let sprites = vec![self.fill(place, NIGHT), self.border(place, BRASS.with_w(0.45))];
        Widget { place, sprites, glow: None, press: Some(Press::Nothing) }
    }

    pub fn pressable(&mut self, place: Rect, sprites: Vec<Sprite>, press: Press) -> Widget {
        Widget { place, sprites, glow: Some(self.fill(place, BRASS.with_w(0.26))), press: Some(press) }
    }

    pub fn button(&mut self, place: Rect, text: &str, press: Press) -> Widget {
        let label = self.text(text, 34.0, place.size().x, true).centered(place.center(), PAPER);
        self.pressable(place, vec![label], press)
    }
}
