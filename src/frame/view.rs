//! A shot and what stands in it, as the renderer is told of them.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::Shared;
use crate::content::bake::Bake;
use crate::content::depth::DepthMap;
use crate::content::film::FilmTable;
use crate::content::image::ImageFile;
use crate::content::light::Light;
use crate::content::look::{Focus, Fog, Mirror};
use crate::content::model::Model;
use crate::geometry::Triangle;
use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;

/// How much work goes into the picture. `docs/look.md` says what each has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Low,
    #[default]
    Medium,
    High,
}

impl Quality {
    /// The one of three values that is for it, from low to high.
    pub fn pick<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }
}

/// All that the cost of a picture can be changed by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    pub quality: Quality,
    /// The most rows that a picture is drawn with on a screen that is larger than the game.
    pub most_rows: f32,
    /// Whether actors go without anti-aliasing.
    pub is_rough: bool,
    /// The pixels that actors are drawn with, to each of the picture's along a side.
    pub resolution: f32,
}

impl Effort {
    pub const fn of(quality: Quality) -> Self {
        let most_rows = [0.0, 2160.0, 4320.0][quality as usize];
        Self { quality, most_rows, is_rough: false, resolution: 1.0 }
    }
}

/// All of a shot that stays the same while actors move in it. Places are in plate pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct ShotView {
    pub camera: Camera,
    /// None draws the solids in grey.
    pub background: Option<ImageFile>,
    pub solids: Vec<SolidView>,
    /// Those that are on, the strongest first.
    pub lights: Vec<Light>,
    /// Where actors go: a few points that show which lights matter.
    pub stations: Vec<Vec3>,
    pub look: LookView,
    pub quality: Quality,
    /// The background's.
    pub depth: Option<Shared<DepthMap>>,
    /// Those of the props that are there.
    pub prop_depths: Vec<PlacedDepth>,
    /// For each switched light that is on, a part of the background as it is with that alone.
    pub lamps: Vec<(ImageFile, Rect)>,
    pub relit: Vec<RelitLayer>,
}

impl ShotView {
    /// One that has only what any glTF file can give.
    pub fn plain(camera: Camera, background: Option<ImageFile>) -> Self {
        Self {
            camera,
            background,
            solids: Vec::new(),
            lights: Vec::new(),
            stations: Vec::new(),
            look: LookView::PLAIN,
            quality: Quality::default(),
            depth: None,
            prop_depths: Vec::new(),
            lamps: Vec::new(),
            relit: Vec::new(),
        }
    }

    /// Every picture that it is made of, the background first.
    pub fn files(&self) -> impl Iterator<Item = &Arc<str>> {
        let lamps = self.lamps.iter().map(|(image, _)| image);
        let layers = self
            .relit
            .iter()
            .flat_map(|layer| layer.lamps.iter().map(|it| &it.1).chain([&layer.image]));
        self.background.iter().chain(lamps).chain(layers).map(|image| &image.path)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SolidView {
    pub shape: Shared<Vec<Triangle>>,
    /// Whether it is in the picture, and so takes shadows.
    pub is_seen: bool,
    pub casts_shadows: bool,
    /// False where a depth image does that for it.
    pub hides_actors: bool,
    pub mirror: Option<Mirror>,
}

#[cfg(feature = "tools")]
impl SolidView {
    pub fn plain(triangles: Vec<Triangle>) -> Self {
        let shape = Shared(Arc::new(triangles));
        Self { shape, is_seen: true, casts_shadows: true, hides_actors: true, mirror: None }
    }
}

/// A scene's `Look` with its assets loaded, and what the shot adds to it.
#[derive(Clone, Debug, PartialEq)]
pub struct LookView {
    pub film: Option<Shared<FilmTable>>,
    pub gain: f32,
    pub bake: Option<Shared<Bake>>,
    /// For each of the bake's lamps.
    pub are_lamps_on: Vec<bool>,
    pub has_soft_shadows: bool,
    /// Whether the first light must stay the key light.
    pub has_chosen_key: bool,
    pub fog: Option<Fog>,
    pub focus: Option<Focus>,
}

impl LookView {
    pub const PLAIN: Self = Self {
        film: None,
        gain: 1.0,
        bake: None,
        are_lamps_on: Vec::new(),
        has_soft_shadows: false,
        has_chosen_key: false,
        fog: None,
        focus: None,
    };
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedDepth {
    pub map: Shared<DepthMap>,
    pub place: Rect,
}

/// A layer whose picture depends on the lamps, or on the background under it.
#[derive(Clone, Debug, PartialEq)]
pub struct RelitLayer {
    pub image: ImageFile,
    /// Its picture with one lamp on, by that lamp's place in the shot's.
    pub lamps: Vec<(usize, ImageFile)>,
    /// Its place in `prop_depths`, if it is drawn as a shadow and a body.
    pub depth: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RelitPart {
    Whole,
    /// Where it is darker than the background, and white elsewhere.
    Shadow,
    /// What is solid of it, and the light that it adds elsewhere.
    Body,
}

/// The actors of a shot, with their shadows.
#[derive(Clone, Debug, PartialEq)]
pub struct ActorsView {
    pub figures: Vec<PosedModel>,
    /// The lights that they carry.
    pub glows: Vec<Glow>,
    /// As in `Effort`.
    pub is_rough: bool,
    pub resolution: f32,
}

impl Default for ActorsView {
    fn default() -> Self {
        Self { figures: Vec::new(), glows: Vec::new(), is_rough: false, resolution: 1.0 }
    }
}

/// A point light that is in no background.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    pub position: Vec3,
    pub color: Vec3,
    /// Metres at which it has faded away.
    pub range: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PosedModel {
    pub model: Shared<Model>,
    pub shown: Arc<[bool]>,
    /// From each of the model's bindings to the world.
    pub palette: Vec<Mat4>,
    /// Of the model's morph targets.
    pub weights: Vec<f32>,
    /// The level of each flickering prop whose light reaches it.
    pub flickers: Vec<(String, f32)>,
    /// On the set. It always shades itself.
    pub casts_shadow: bool,
}

impl PosedModel {
    pub fn new(
        model: Arc<Model>,
        shown: Arc<[bool]>,
        palette: Vec<Mat4>,
        weights: Vec<f32>,
    ) -> Self {
        Self {
            model: Shared(model),
            shown,
            palette,
            weights,
            flickers: Vec::new(),
            casts_shadow: true,
        }
    }
}

/// A soft streak or spot, in screen pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// It keeps this for its life, and no other has it.
    pub serial: u64,
    pub ends: [Vec2; 2],
    pub radius: f32,
    /// Metres along the camera's axis, and how far before the set it starts to fade.
    pub depth: f32,
    pub softness: f32,
    /// From 0, a round spot, upwards: a number that gives a puff its own outline.
    pub shape: f32,
    /// In sRGB, premultiplied. With no alpha it only adds.
    pub color: Vec4,
}

impl Particle {
    pub fn bounds(&self) -> Rect {
        let [a, b] = self.ends;
        // The corners of a slanted streak stand out.
        Rect { min: a.min(b), max: a.max(b) }.grown(1.5 * self.radius)
    }
}
