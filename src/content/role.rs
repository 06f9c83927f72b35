//! A member of the cast.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::asset::Asset;
use super::model::{Model, ModelSummary};
use super::problem::unknown;
use super::{image, light};
use crate::geometry::stride::Stride;

/// An actor's entry in the cast.
#[derive(Clone, Debug, Default)]
pub struct Role {
    pub name: String,
    /// None for a voice with no body, such as a narrator.
    pub model: Option<Arc<Asset<Model>>>,
    /// Empty with no model.
    pub summary: Arc<ModelSummary>,
    /// It has a model that could not be read. Only `check` goes on past that.
    pub is_unreadable: bool,
    pub scale: f32,
    /// Metres a second.
    pub speed: f32,
    pub run_speed: f32,
    pub radius: f32,
    /// Aliases such as `idle` and `walk`, as indices of the model's clips.
    pub clips: BTreeMap<String, usize>,
    /// For each part of the model, whether it is drawn.
    pub shown: Arc<[bool]>,
    /// The box round the idle pose, in metres, in the actor's own space.
    pub bounds: [Vec3; 2],
    pub color: [u8; 3],
    /// How the id of a cutscene's line names them.
    pub code: Option<String>,
    pub portrait: Option<image::ImageFile>,
    /// The nodes that turn to look and to speak, and the radians that the jaw opens by.
    pub head: Option<usize>,
    pub jaw: Option<usize>,
    pub jaw_angle: f32,
    /// Shines wherever the model stands or is carried.
    pub light: Option<light::CarriedLight>,
    /// Whether it leaves the set as bright as it was.
    pub is_shadowless: bool,
    /// Whether the pointer passes through it.
    pub is_unclickable: bool,
    /// By clip, the seconds into it at which each of its events comes.
    pub events: BTreeMap<usize, BTreeMap<String, Vec<f32>>>,
    /// The weight of each morph target that an expression moves, by that target's name.
    pub expressions: BTreeMap<String, BTreeMap<String, f32>>,
    /// The same actor in other clothes. Each has the same clips, in the same order.
    pub costumes: BTreeMap<String, Role>,
}

impl Role {
    /// Nothing can be said of the clips of a model that could not be read.
    pub fn check_clip(&self, name: &str) -> Result<(), String> {
        if self.is_unreadable { Ok(()) } else { self.clip(name).map(drop) }
    }

    /// Finds a clip by its alias or its own name.
    pub fn clip(&self, name: &str) -> Result<usize, String> {
        let clips = &self.summary.clips;
        let found = self.clips.get(name).copied().or_else(|| self.summary.find_clip(name));
        found.ok_or_else(|| {
            unknown("clip", name, self.clips.keys().chain(clips.iter().map(|clip| &clip.name)))
        })
    }

    /// The seconds into a clip at which an event first comes.
    pub fn event(&self, clip: usize, name: &str) -> Result<f32, String> {
        let events = self.events.get(&clip);
        let kind =
            format!("event of the clip `{}` in cast.toml called", self.summary.clips[clip].name);
        let first = events.and_then(|events| events.get(name)?.first().copied());
        first.ok_or_else(|| unknown(&kind, name, events.into_iter().flat_map(BTreeMap::keys)))
    }

    /// An expression is one of `cast.toml`, or else a single morph target.
    pub fn check_expression(&self, name: &str) -> Result<(), String> {
        let known = self.expressions.keys().chain(&self.summary.targets);
        let is_known = self.is_unreadable || known.clone().any(|other| other == name);
        if is_known { Ok(()) } else { Err(unknown("expression", name, known)) }
    }

    pub fn costume(&self, name: &str) -> Result<&Self, String> {
        self.costumes.get(name).ok_or_else(|| unknown("costume", name, self.costumes.keys()))
    }

    pub fn stride(&self, clip: usize) -> Option<&Stride> {
        self.summary.clips[clip].stride.as_ref()
    }

    /// None for a voice with no body, and until it is loaded.
    pub fn loaded_model(&self) -> Option<Arc<Model>> {
        self.model.as_ref()?.get()
    }

    pub fn clip_seconds(&self, clip: usize) -> f32 {
        self.summary.clips[clip].seconds
    }
}
