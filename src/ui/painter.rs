//! Makes the interface's pictures in the game's theme, and keeps each for as long as every frame
//! asks for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use super::art;
use super::options::Options;
use super::text::{self, TextStyle, Typesetter};
use super::turntable;
use crate::content::image::{Image, ImageFile};
use crate::content::language::Translations;
use crate::content::language_tag::is_right_to_left;
use crate::content::style::{FontRole, Paint, PaintBase};
use crate::content::theme::{Cursor, Theme};
use crate::content::widget::Icon;
use crate::content::{Content, Role};
use crate::frame::{Picture, Shared, Sprite, tint_of};
use crate::geometry::rect::Rect;

/// In the layout's pixels. The menus have no room for larger buttons.
const WIDEST_FINGER: f32 = 132.0;

/// In screen pixels.
const SMALLEST_TEXT: u32 = 7;
/// How many sizes of texts are remembered.
const MOST_MEASURED: usize = 4096;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ArtKey {
    Text(String, TextStyle),
    /// Its size, and the bits of its corners' radius, of its border's width and of its softness.
    Shape([u32; 2], u32, Option<u32>, u32),
    /// With its side, and whether it has a dark edge.
    Icon(Icon, u32, bool),
    Tail,
    Scrim(bool, bool),
    /// An actor, its picture's side, and the bits of the angles that it is turned by.
    Model(String, u32, [u32; 2]),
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
    /// How much larger than that the player has text.
    pub text_scale: f32,
    /// The size that a button should have for a finger; 0 for a mouse.
    pub finger: f32,
    /// The pixels of its pictures to each of the screen's, along a side. No place depends on it.
    pub density: f32,
    pub colors: Colors,
    pub has_high_contrast: bool,
    pub is_right_to_left: bool,
    pub words: Arc<Translations>,
    pub typesetter: Typesetter,
    pub theme: Theme,
    measured: BTreeMap<(String, TextStyle), UVec2>,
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
}

/// How a text is set. `size` is in screen pixels.
#[derive(Clone, Copy)]
pub struct TextSpec {
    pub face: FontRole,
    pub size: f32,
    pub is_centered: bool,
    pub is_rich: bool,
    pub is_balanced: bool,
}

impl TextSpec {
    pub fn new(face: FontRole, size: f32) -> Self {
        Self { face, size, is_centered: false, is_rich: false, is_balanced: false }
    }

    pub fn centered(self) -> Self {
        Self { is_centered: true, ..self }
    }

    /// For a picture that is at most so wide.
    pub fn style(self, width: f32) -> TextStyle {
        self.shrunk((self.size.round() as u32).max(9), width)
    }

    fn shrunk(self, size: u32, width: f32) -> TextStyle {
        let Self { face, is_centered, is_rich, is_balanced, .. } = self;
        let style = TextStyle { size, wrap_at: 0, is_centered, is_rich, is_balanced, face };
        TextStyle { wrap_at: (width as u32).saturating_sub(2 * style.margin() + 1), ..style }
    }
}

/// The outline of a box, in screen pixels.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub corner: f32,
    /// With a width, only the edge is drawn.
    pub border: Option<f32>,
    pub soft: f32,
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
            text_scale: text_size,
            finger,
            density: 1.0,
            colors,
            has_high_contrast: options.high_contrast,
            is_right_to_left: is_right_to_left(&content.locale.translations.language),
            words: content.locale.translations.clone(),
            typesetter: Typesetter::new(content),
            theme,
            measured: BTreeMap::new(),
            made: BTreeMap::new(),
        }
    }

    /// `size` is in the layout's pixels.
    pub fn spec(&self, face: FontRole, size: f32) -> TextSpec {
        TextSpec::new(face, size * self.unit * self.text_scale)
    }

    pub fn color(&self, Paint { base, opacity }: Paint) -> Vec4 {
        let color = match base {
            PaintBase::Text => self.colors.text,
            PaintBase::Faint => self.colors.faint,
            PaintBase::Accent => self.colors.accent,
            PaintBase::Panel => self.colors.panel,
            PaintBase::Own(color) => tint_of(color),
        };
        color.with_w(opacity.unwrap_or(color.w))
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
    pub fn text_of(&self, sprite: &Sprite) -> Option<String> {
        self.made.iter().find_map(|(wanted, (Label(image, _), _))| {
            match (wanted, &sprite.picture) {
                (ArtKey::Text(text, style), Picture::Made(shown))
                    if Arc::ptr_eq(image, &shown.0) =>
                {
                    Some(plain_text(text, style.is_rich))
                }
                _ => None,
            }
        })
    }

    /// `make` gives the picture at some density, and its size on the screen.
    fn picture(
        &mut self,
        key: ArtKey,
        make: impl FnOnce(&mut Typesetter, f32) -> (Image, UVec2),
    ) -> Label {
        let (label, is_used) = self.made.entry(key).or_insert_with(|| {
            let (image, size) = make(&mut self.typesetter, self.density);
            (Label(Arc::new(image), size), true)
        });
        *is_used = true;
        label.clone()
    }

    pub fn measure(&mut self, text: &str, style: TextStyle) -> Vec2 {
        if self.measured.len() > MOST_MEASURED {
            self.measured.clear();
        }
        let known = self.measured.entry((text.to_owned(), style));
        known.or_insert_with(|| self.typesetter.measure(text, style)).as_vec2()
    }

    pub fn text(&mut self, text: &str, style: TextStyle) -> Label {
        self.picture(ArtKey::Text(text.to_owned(), style), |setter, density| {
            setter.draw_dense(text, style, density)
        })
    }

    /// Wraps a text to the width of `room`, in screen pixels, and shrinks it until it is no taller.
    pub fn fit(&mut self, text: &str, spec: TextSpec, room: Vec2) -> Label {
        let mut style = spec.style(room.x);
        // No texture is larger than this.
        let height = room.y.min(8192.0 / self.density);
        while self.measure(text, style).y > height && style.size > SMALLEST_TEXT {
            style = spec.shrunk((style.size * 9 / 10).max(SMALLEST_TEXT), room.x);
        }
        self.text(text, style)
    }

    pub fn shape(&mut self, place: Rect, shape: Shape, color: Vec4) -> Sprite {
        let place =
            Rect { min: place.min.round(), max: place.max.round().max(place.min.round() + 1.0) };
        let Shape { corner, border, soft } = shape;
        if corner == 0.0 && border.is_none() && soft == 0.0 {
            return Sprite::fill(place, color);
        }
        let size = place.size().as_uvec2().min(2 * self.screen.size().as_uvec2());
        let key =
            ArtKey::Shape(size.into(), corner.to_bits(), border.map(f32::to_bits), soft.to_bits());
        let label = self.picture(key, |_, density| {
            let border = border.map(|width| (width * density).max(1.0));
            (art::panel(dense(size, density), corner * density, border, soft * density), size)
        });
        Sprite { corners: place.corners(), ..label.at(place.min, color) }
    }

    /// With the theme's corners.
    pub fn fill(&mut self, place: Rect, color: Vec4) -> Sprite {
        self.shape(
            place,
            Shape { corner: self.theme.corner * self.unit, ..Shape::default() },
            color,
        )
    }

    pub fn disc(&mut self, center: Vec2, side: f32, color: Vec4) -> Sprite {
        self.shape(
            Rect::centered(center.round(), Vec2::splat(side)),
            Shape { corner: side, ..Shape::default() },
            color,
        )
    }

    /// `side` is in screen pixels. One that has an edge stands out from any background.
    pub fn icon(&mut self, icon: Icon, side: f32, has_edge: bool) -> Label {
        let side = ((side / 2.0) as u32).max(8) * 2;
        self.picture(ArtKey::Icon(icon, side, has_edge), |_, density| {
            (art::icon(icon, dense(UVec2::splat(side), density).x, has_edge), UVec2::splat(side))
        })
    }

    pub fn cursor(&mut self, cursor: Cursor, at: Vec2, color: Vec4) -> Sprite {
        match self.theme.cursors.get(&cursor) {
            Some((file, point)) => Sprite::new(
                Picture::File(file.path.clone()),
                Rect::at((at - *point).round(), file.size.as_vec2()),
            ),
            None => {
                self.icon(icon_of(cursor), (80.0 * self.unit).max(32.0), true).centered(at, color)
            }
        }
    }

    /// The point of a speech bubble, hanging from `top`.
    pub fn tail(&mut self, top: Vec2, color: Vec4) -> Sprite {
        let size = UVec2::splat((30.0 * self.unit).ceil() as u32);
        let tail =
            self.picture(ArtKey::Tail, |_, density| (art::tail(dense(size, density).x), size));
        tail.at(top - Vec2::X * tail.size().x / 2.0, color)
    }

    /// Is solid at the left or the top of `place`, or if flipped at the other side, and fades away.
    pub fn scrim(
        &mut self,
        place: Rect,
        is_upright: bool,
        is_flipped: bool,
        color: Vec4,
    ) -> Sprite {
        let key = ArtKey::Scrim(is_upright, is_flipped);
        let label = self.picture(key, |_, _| (art::scrim(is_upright, is_flipped), UVec2::ONE));
        Sprite { corners: place.corners(), ..label.at(place.min, color) }
    }

    /// None until the model is loaded.
    pub fn model(
        &mut self,
        (name, role): (&str, &Role),
        place: Rect,
        angles: Vec2,
    ) -> Option<Sprite> {
        let side = place.size().min_element().clamp(1.0, self.screen.size().max_element()) as u32;
        let (model, size) = (role.loaded_model()?, UVec2::splat(side));
        let key = ArtKey::Model(name.to_owned(), side, angles.to_array().map(f32::to_bits));
        let label = self.picture(key, |_, density| {
            (turntable::draw(&model, role, angles, dense(size, density).x), size)
        });
        Some(label.centered(place.center(), Vec4::ONE))
    }
}

fn dense(size: UVec2, density: f32) -> UVec2 {
    (size.as_vec2() * density).round().as_uvec2()
}

pub fn plain_text(text: &str, is_rich: bool) -> String {
    if is_rich {
        text::spans(text).into_iter().map(|(run, _)| run).collect()
    } else {
        text.to_owned()
    }
}

pub fn icon_of(cursor: Cursor) -> Icon {
    match cursor {
        Cursor::Walk => Icon::Walk,
        Cursor::Use => Icon::Use,
        Cursor::Look => Icon::Look,
        Cursor::Talk => Icon::Talk,
        Cursor::Exit => Icon::Exit,
        Cursor::Wait => Icon::Wait,
    }
}

/// The part of a picture that lies at `part`, in shares of the whole, drawn over a place.
pub fn part_of(file: &ImageFile, part: Rect, place: Rect) -> Option<Sprite> {
    let size = place.size() / part.size();
    let whole = Rect::at(place.min - part.min * size, size);
    size.is_finite().then(|| Sprite::new(Picture::File(file.path.clone()), whole).clipped(place))?
}

/// A picture that is stretched in its middle. The `inset` pixels at each edge are only scaled by
/// `unit`.
pub fn stretched(file: &ImageFile, inset: f32, place: Rect, unit: f32) -> Vec<Sprite> {
    let (size, place) =
        (file.size.as_vec2(), Rect { min: place.min.round(), max: place.max.round() });
    let share = (inset / size).min(Vec2::splat(0.49));
    let edge = (share * size * unit).min(place.size() / 2.0).floor();
    let parts = [Vec2::ZERO, share, 1.0 - share, Vec2::ONE];
    let places = [place.min, place.min + edge, place.max - edge, place.max];
    let cell = |lines: &[Vec2; 4], x: usize, y: usize| Rect {
        min: Vec2::new(lines[x].x, lines[y].y),
        max: Vec2::new(lines[x + 1].x, lines[y + 1].y),
    };
    (0..9)
        .filter_map(|n| part_of(file, cell(&parts, n % 3, n / 3), cell(&places, n % 3, n / 3)))
        .collect()
}
