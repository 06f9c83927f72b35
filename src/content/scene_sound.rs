//! What a scene sounds like: its own sounds, its footsteps and its echo.

use std::collections::BTreeMap;

use glam::Vec3;

use super::set::{Piece, Set};
use super::switch::Switch;
use crate::geometry::floor::Floor;

/// Metres from the player at which a sound has faded away, unless it says otherwise.
pub const USUAL_RANGE: f32 = 20.0;
/// The footsteps of a floor that has none of its own.
pub const ANY_FLOOR: &str = "default";

#[derive(Debug, Default)]
pub struct SceneSound {
    pub sources: BTreeMap<String, SoundSource>,
    /// By a zone, a material or a floor. Each list is played in turn as feet land.
    pub footsteps: BTreeMap<String, Vec<String>>,
    pub reverb: Option<Reverb>,
}

/// A loop that comes from a place.
#[derive(Debug)]
pub struct SoundSource {
    pub path: String,
    /// A mark, an actor or a hotspot.
    pub place: String,
    pub volume: f32,
    pub range: f32,
    pub switch: Switch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reverb {
    /// In which it dies away by 60 dB.
    pub seconds: f32,
    /// How loud it is beside the sound itself.
    pub level: f32,
}

impl SceneSound {
    #[cfg(feature = "tools")]
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.footsteps.values().flatten().chain(self.sources.values().map(|source| &source.path))
    }

    /// `is_there` is asked of zones and floors.
    pub fn footsteps_at(
        &self,
        set: &Set,
        feet: Vec3,
        is_there: impl Fn(&Piece<Floor>) -> bool,
    ) -> &[String] {
        let [zones, floors] =
            [&set.zones, &set.floors].map(|all| all.iter().filter(|it| is_there(it)));
        let mut named = zones.chain(&set.surfaces).chain(floors);
        let own =
            named.find_map(|it| self.footsteps.get(&it.prop).filter(|_| set.covers(it, feet)));
        own.or(self.footsteps.get(ANY_FLOOR)).map_or(&[], Vec::as_slice)
    }
}
