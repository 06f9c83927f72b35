//! Plain values that say what to draw and what to sound. The backends see nothing else of a game.

mod between;
mod list;
mod view;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use glam::{Vec2, Vec4};

pub use self::list::{Drawing, Frame, FrameLayer};
pub use self::view::{
    ActorsView, Effort, Glow, LookView, Particle, PlacedDepth, PosedModel, Quality, RelitLayer,
    RelitPart, ShotView, SolidView,
};
use crate::content::image::Image;
use crate::content::look::Blend;
use crate::content::scene::LoopingVideo;
use crate::content::scene_sound::Reverb;
use crate::geometry::rect::Rect;

/// Large data that is equal only to itself, so that frames are cheap to compare.
#[derive(Debug)]
pub struct Shared<T>(pub Arc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The part of a shot's plate that fills the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The plate pixel at the top left.
    pub scroll: Vec2,
    /// Screen pixels to a plate pixel.
    pub zoom: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { scroll: Vec2::ZERO, zoom: 1.0 }
    }
}

impl Framing {
    /// From the plate to the screen.
    pub fn point(self, point: Vec2) -> Vec2 {
        (point - self.scroll) * self.zoom
    }

    /// From the screen to the plate.
    pub fn inverse(self) -> Self {
        Self { scroll: -self.scroll * self.zoom, zoom: self.zoom.recip() }
    }

    pub fn rect(self, rect: Rect) -> Rect {
        Rect { min: self.point(rect.min), max: self.point(rect.max) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    pub corners: Vec<crate::geometry::book::LeafVertex>,
    /// What shows when it lies to the right of the spine, and when to the left.
    pub sides: [Option<PageView>; 2],
}

impl Leaf {
    pub fn bounds(&self, screen: Vec2) -> Option<Rect> {
        let pixel = |clip: Vec4| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * screen;
        Rect::around(self.corners.iter().map(|&[clip, _]| pixel(clip)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PageView {
    pub art: Shared<PageArt>,
    pub paper: Vec4,
    /// For each layer, from 0 to 1.
    pub revealed: [f32; 4],
}

#[derive(Debug)]
pub struct PageArt {
    /// For each layer its picture and its mask, in the page's pixels.
    pub layers: Vec<[Vec<Sprite>; 2]>,
}

pub fn tint_of(color: [u8; 3]) -> Vec4 {
    (glam::U8Vec3::from(color).as_vec3() / 255.0).extend(1.0)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    pub picture: Picture,
    /// Screen pixels, clockwise from the picture's top left.
    pub corners: [Vec2; 4],
    /// Multiplies the picture: sRGB with straight alpha.
    pub tint: Vec4,
    pub blend: Blend,
    /// The part of the screen that it is cut to. It must then be upright.
    pub clip: Option<Rect>,
}

impl Sprite {
    pub fn new(picture: Picture, place: Rect) -> Self {
        Self {
            picture,
            corners: place.corners(),
            tint: Vec4::ONE,
            blend: Blend::Normal,
            clip: None,
        }
    }

    pub fn fill(place: Rect, color: Vec4) -> Self {
        Self::new(Picture::White, place).tinted(color)
    }

    pub fn line(from: Vec2, to: Vec2, width: f32, color: Vec4) -> Self {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        Self {
            picture: Picture::White,
            corners: [from - side, to - side, to + side, from + side],
            tint: color,
            blend: Blend::Normal,
            clip: None,
        }
    }

    pub fn tinted(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }

    pub fn file(&self) -> Option<&Arc<str>> {
        if let Picture::File(path) = &self.picture { Some(path) } else { None }
    }

    pub fn bounds(&self) -> Rect {
        self.clip.or_else(|| Rect::around(self.corners)).unwrap_or_default()
    }

    /// None if nothing of it is left.
    pub fn clipped(self, to: Rect) -> Option<Self> {
        let rest = self.bounds().intersection(to)?;
        Some(if rest == self.bounds() { self } else { Self { clip: Some(rest), ..self } })
    }

    pub fn moved(self, by: Vec2) -> Self {
        self.framed(Framing { scroll: -by, zoom: 1.0 })
    }

    /// From the plate to the screen.
    pub fn framed(self, framing: Framing) -> Self {
        let corners = self.corners.map(|corner| framing.point(corner));
        Self { corners, clip: self.clip.map(|clip| framing.rect(clip)), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    White,
    File(Arc<str>),
    Made(Shared<Image>),
    /// A looping video, each of whose pixels has the size of the sprite, from the sprite's corner
    /// on.
    Loop(LoopingVideo),
    /// A part of the layer that has this place among its shot's `relit`.
    Relit(usize, RelitPart),
    /// The film that is playing, letterboxed in the sprite.
    Film,
}

/// One frame of video as the decoder left it.
#[cfg(not(web))]
pub struct VideoPlanes<'a> {
    /// Y, U and V.
    pub planes: [VideoPlane<'a>; 3],
    /// The weights of red and of blue in luma.
    pub weights: [f32; 2],
    /// Whether its values run from 0 to 255, and not from 16.
    pub is_full_range: bool,
    /// A pixel's width over its height.
    pub pixel_aspect: f32,
    /// A quarter turn or a mirroring, about the picture's middle and with Y down.
    pub stored_from_shown: glam::Mat2,
}

#[cfg(not(web))]
impl VideoPlanes<'_> {
    /// From (Y, U, V, 1), each 0 to 1, to RGB.
    pub fn rgb_from_yuv(&self) -> glam::Mat4 {
        use glam::{Mat4, Vec3};
        let [red, blue] = self.weights;
        let green = 1.0 - red - blue;
        let from_u = Vec4::new(0.0, -blue / green, 1.0, 0.0) * 2.0 * (1.0 - blue);
        let from_v = Vec4::new(1.0, -red / green, 0.0, 0.0) * 2.0 * (1.0 - red);
        let (black, spans) = if self.is_full_range {
            (0.0, Vec3::splat(255.0))
        } else {
            (16.0, Vec3::new(219.0, 224.0, 224.0))
        };
        let centered = Mat4::from_scale(255.0 / spans)
            * Mat4::from_translation(-Vec3::new(black, 128.0, 128.0) / 255.0);
        Mat4::from_cols(Vec3::ONE.extend(0.0), from_u, from_v, Vec4::W) * centered
    }

    /// A size of the stored picture, once that is turned.
    pub fn turned(&self, size: Vec2) -> Vec2 {
        (self.stored_from_shown * size).abs()
    }

    #[cfg(feature = "tools")]
    pub fn upright_size(&self) -> glam::UVec2 {
        self.turned(self.planes[0].size.as_vec2()).as_uvec2()
    }

    /// Upright, and in square pixels.
    pub fn shown_size(&self) -> Vec2 {
        self.turned(self.planes[0].size.as_vec2() * Vec2::new(self.pixel_aspect, 1.0)).round()
    }
}

#[derive(Clone, Copy)]
#[cfg(not(web))]
pub struct VideoPlane<'a> {
    pub bytes: &'a [u8],
    pub size: glam::UVec2,
    pub bytes_per_row: u32,
}

/// Samples a second of all sound, which is stereo.
pub const SAMPLE_RATE: u32 = 48_000;

/// A film's sound: left and right samples in turn. The film's clock moves as they are taken.
pub type Track = Box<dyn Iterator<Item = f32> + Send>;

/// What should be heard. Loops and the voice are states, so one that came and went between two
/// ticks is never heard at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soundscape {
    pub music: Loop,
    pub ambience: Loop,
    pub voices: Vec<Speech>,
    /// Whether music makes room for speech.
    pub is_ducked: bool,
    /// The scene's own loops, by name, each with the volume of its left and right.
    pub sources: BTreeMap<String, (Loop, [f32; 2])>,
    /// Effects that start on this tick, each perhaps from a place.
    pub effects: Vec<(Sound, Option<String>)>,
    /// The volume, left and right, of what comes from each place.
    pub places: BTreeMap<String, [f32; 2]>,
    /// Of the effects and voices that start now.
    pub reverb: Option<Reverb>,
    /// The same from the interface. They are heard while the game is paused too.
    pub clicks: Vec<Sound>,
    /// A film's music, voices and effects are one track, so it is as loud as the loudest of the
    /// three.
    pub film_volume: f32,
    pub is_paused: bool,
}

impl Soundscape {
    /// Every file that sounding it reads.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let sources = self.sources.values().flat_map(|(source, _)| &source.sound);
        let loops = self.music.sound.iter().chain(&self.ambience.sound).chain(sources);
        let effects = self.effects.iter().map(|(sound, _)| sound);
        let voices = self.voices.iter().map(|speech| &speech.sound);
        loops.chain(voices).chain(effects).chain(&self.clicks).map(|sound| &sound.path[..])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loop {
    pub sound: Option<Sound>,
    /// Seconds that the change takes, if the sound differs from the last tick's.
    pub fade: f32,
    /// The seconds between which it repeats, if not its ends.
    pub points: Option<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub path: String,
    pub volume: f32,
}

/// The recording of a line that is being spoken.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// No other line has the same.
    pub serial: u64,
    pub sound: Sound,
    pub is_radio: bool,
}
