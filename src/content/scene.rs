//! A place: its shots, hotspots and props, and who stands in it at the start.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};

use super::Role;
use super::asset::Asset;
use super::depth::{DepthLevels, DepthMap};
use super::image::ImageFile;
use super::light::Flicker;
use super::look::{Blend, Focus, Fog, Look};
use super::particles::Emitter;
use super::perspective::Perspective;
use super::problem::{Problem, unknown};
use super::scene_sound::SceneSound;
use super::set::{Set, Solids, Spot};
use super::switch::Switch;
use crate::geometry::camera::Camera;
use crate::geometry::quadtree::QuadTree;

/// The value in a hotspot map of a pixel that is more transparent than not. Others hold 0xRRGGBB.
pub const TRANSPARENT: u32 = 1 << 24;

/// In a file's name, marks it as a level designer's stand-in for the file of the same name without
/// it.
pub const BLOCKOUT: &str = ".blockout.";

#[derive(Debug)]
pub struct Scene {
    /// As hints call it.
    pub name: String,
    pub set: Set,
    pub solids: Arc<Asset<Solids>>,
    pub look: Look,
    pub emitters: Vec<Emitter>,
    /// Never empty. The scene opens on the first.
    pub shots: Vec<Shot>,
    pub hotspots: BTreeMap<String, Hotspot>,
    /// Every name that can be shown or hidden.
    pub props: BTreeMap<String, Prop>,
    /// The shot that each zone switches to.
    pub zone_shots: BTreeMap<String, String>,
    /// The mark of each actor who starts here.
    pub actors: BTreeMap<String, String>,
    /// The mark from which to talk to an actor, while they are still on their own.
    pub actor_stands: BTreeMap<String, String>,
    /// Each hotspot or actor that is used from a mark, that mark, and where the files say so.
    pub stands: Vec<(String, String, Problem)>,
    /// What starts to play on entering. With none, whatever plays goes on.
    pub music: Option<String>,
    pub ambience: Option<String>,
    pub sound: SceneSound,
}

impl Scene {
    pub fn shot(&self, name: &str) -> Result<&Shot, String> {
        let found = self.shots.iter().find(|shot| shot.name == name);
        found.ok_or_else(|| unknown("shot", name, self.shots.iter().map(|shot| &shot.name)))
    }

    pub fn mark(&self, name: &str) -> Result<Spot, String> {
        self.set
            .marks
            .get(name)
            .copied()
            .ok_or_else(|| unknown("mark", name, self.set.marks.keys()))
    }

    /// Whether a name is that of a mark, a hotspot or one of some actors.
    pub fn check_place<'a>(
        &'a self,
        name: &str,
        actors: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<(), String> {
        let known = self.set.marks.keys().chain(actors).chain(self.hotspots.keys());
        let is_known = known.clone().any(|other| other == name);
        if is_known { Ok(()) } else { Err(unknown("mark, actor or hotspot", name, known)) }
    }

    pub fn prop(&self, name: &str) -> Result<&Prop, String> {
        self.props.get(name).ok_or_else(|| unknown("prop", name, self.props.keys()))
    }
}

#[derive(Debug)]
pub struct Shot {
    pub name: String,
    /// Its plate is at least the game's size, and scrolls if it is larger.
    pub camera: Camera,
    /// For a painting, what its camera is made from.
    pub perspective: Option<Perspective>,
    /// None draws the blockout.
    pub background: Option<ImageFile>,
    /// Stretched over the plate. With none, the hidden geometry hides actors.
    pub depth: Option<DepthLevels>,
    pub fog: Option<Fog>,
    pub focus: Option<Focus>,
    /// By its key, each has the background as it is with one switched light on.
    pub lamps: Vec<(String, Layer)>,
    /// Stretched over the plate.
    pub hotspot_map: Option<Arc<Asset<QuadTree>>>,
    /// For each hotspot painted in this shot, a plate pixel near its middle that belongs to it.
    pub hotspot_pixels: BTreeMap<String, Vec2>,
    /// For each of the same, a pixel well inside it, where its marker goes.
    pub marker_pixels: BTreeMap<String, Vec2>,
    /// Back to front.
    pub underlays: Vec<Layer>,
    pub overlays: Vec<Layer>,
    pub is_closeup: bool,
}

impl Shot {
    /// Its lamps, underlays and overlays.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.lamps.iter().map(|(_, lamp)| lamp).chain(&self.underlays).chain(&self.overlays)
    }

    /// The colour painted at a plate pixel of its hotspot map.
    pub fn color_at(&self, map: &QuadTree, pixel: Vec2) -> Option<u32> {
        if pixel.min_element() < 0.0 {
            return None;
        }
        map.get((pixel * (map.size.as_vec2() / self.camera.plate)).as_uvec2())
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub switch: Switch,
    pub art: Art,
    pub blend: Blend,
    /// Of what it shows that is solid, stretched over its picture.
    pub depth: Option<Arc<Asset<DepthMap>>>,
    /// By the key of one of its shot's lamps, its picture as it is with that on.
    pub lamps: Vec<(String, ImageFile)>,
    /// The top left corner, in plate pixels.
    pub at: Vec2,
    /// Plate pixels to each of its picture's.
    pub scale: f32,
    /// How fast it scrolls compared with the background.
    pub parallax: f32,
    /// For an overlay of a painting, the plate row that it stands on.
    pub baseline: Option<f32>,
}

#[derive(Clone, Debug)]
pub enum Art {
    /// Never empty; a still picture is one frame. Those that play once stay at the last.
    Frames { frames: Vec<ImageFile>, per_second: f32, is_once: bool },
    /// Loops without sound, at its own size.
    Video(LoopingVideo),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LoopingVideo {
    pub path: String,
    /// Whether the lower half of each frame is the alpha of the upper.
    pub has_matte: bool,
}

impl Layer {
    /// That its frames take to play, if it has several.
    pub fn seconds(&self) -> Option<f32> {
        match &self.art {
            Art::Frames { frames, per_second, .. } if frames.len() > 1 => {
                Some(frames.len() as f32 / per_second)
            }
            _ => None,
        }
    }

    /// Its picture, if it has just one.
    pub fn still(&self) -> Option<&ImageFile> {
        match &self.art {
            Art::Frames { frames, .. } if frames.len() == 1 => frames.first(),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Hotspot {
    pub name: String,
    pub color: u32,
    /// The mark to use it from; with none, the walkable point nearest to `position`.
    pub stand: Option<String>,
    /// Whether the player walks up to it first.
    pub needs_walk: bool,
    /// None leaves it to whether its `use` handler calls `game.go`.
    pub is_exit: Option<bool>,
    /// What it is painted on, in the world. None if it shows only in close-ups.
    pub position: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub struct Prop {
    pub starts_hidden: bool,
    /// It starts in the first.
    pub states: Vec<String>,
    /// Of its lights, its lamps and its layers that add.
    pub flicker: Flicker,
    pub model: Option<PropModel>,
}

/// What is drawn of a prop that moves in the shot.
#[derive(Clone, Debug)]
pub struct PropModel {
    pub figure: Role,
    /// By the state that each leads to.
    pub clips: BTreeMap<String, PropClip>,
}

#[derive(Clone, Debug)]
pub struct PropClip {
    pub number: usize,
    pub ticks: u32,
    /// For each tick, the last too, how far the prop's floors and blocks are from where the set has
    /// them. It is empty if the prop has none.
    pub moves: Vec<Mat4>,
}

impl Prop {
    /// How far a state has its floors and blocks from where the set has them.
    pub fn displacement(&self, state: Option<&String>) -> Mat4 {
        let clip = self.model.as_ref().zip(state).and_then(|(model, state)| model.clips.get(state));
        clip.and_then(|clip| clip.moves.last().copied()).unwrap_or_default()
    }
}
