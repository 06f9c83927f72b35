//! Plays one clip at a time, and cross-fades from those before it.

use crate::content::model::Model;
use crate::geometry::skeleton::{Clip, Transform};

pub const CROSS_FADE_SECONDS: f32 = 0.18;

/// From 0 to 1, and slowly at both ends.
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// What an actor should be doing.
#[derive(Clone, Copy, PartialEq)]
pub struct Cue {
    /// None is the model's rest pose.
    pub clip: Option<usize>,
    pub loops: bool,
    pub rate: f32,
}

#[derive(Clone)]
struct ClipLayer {
    cue: Cue,
    seconds: f32,
    /// How far it has faded in over the layers below.
    weight: f32,
}

impl ClipLayer {
    fn moment<'a>(&self, model: &'a Model) -> (Option<&'a Clip>, f32) {
        let clip = self.cue.clip.map(|clip| &model.clips[clip]);
        let length = clip.map_or(0.0, |clip| clip.seconds);
        (clip, if self.cue.loops && length > 0.0 { self.seconds % length } else { self.seconds })
    }
}

#[derive(Clone)]
pub struct Animator {
    /// Oldest first, and never empty.
    layers: Vec<ClipLayer>,
}

impl Animator {
    pub fn new(cue: Cue) -> Self {
        Self { layers: vec![ClipLayer { cue, seconds: 0.0, weight: 1.0 }] }
    }

    /// Fades to a clip from its start, even if it is the one playing.
    pub fn restart(&mut self, cue: Cue) {
        self.layers.push(ClipLayer { cue, seconds: 0.0, weight: 0.0 });
    }

    /// Has the newest clip go on from some seconds into it.
    pub fn seek(&mut self, seconds: f32) {
        if let Some(top) = self.layers.last_mut() {
            top.seconds = seconds;
        }
    }

    /// Whether the newest clip is a cue's, at whatever rate.
    pub fn is_playing(&self, cue: Cue) -> bool {
        self.layers.last().is_some_and(|top| (top.cue.clip, top.cue.loops) == (cue.clip, cue.loops))
    }

    /// How far into the newest clip it is.
    pub fn seconds(&self) -> f32 {
        self.layers.last().map_or(0.0, |top| top.seconds)
    }

    pub fn tick(&mut self, cue: Cue, seconds: f32) {
        if !self.is_playing(cue) {
            self.restart(cue);
        }
        if let Some(top) = self.layers.last_mut() {
            top.cue = cue;
        }
        for layer in &mut self.layers {
            layer.seconds += seconds * layer.cue.rate;
            layer.weight = (layer.weight + seconds / CROSS_FADE_SECONDS).min(1.0);
        }
        let covered = self.layers.iter().rposition(|layer| layer.weight == 1.0).unwrap_or(0);
        self.layers.drain(..covered);
    }

    /// The weights of the morph targets.
    pub fn weights(&self, model: &Model) -> Vec<f32> {
        self.layers.iter().fold(model.weights.clone(), |below, layer| {
            let (mut own, (clip, seconds)) = (model.weights.clone(), layer.moment(model));
            clip.inspect(|clip| clip.morph(&mut own, seconds));
            below.iter().zip(own).map(|(from, to)| from + (to - from) * layer.weight).collect()
        })
    }

    pub fn pose(&self, model: &Model) -> Vec<Transform> {
        let sample = |layer: &ClipLayer| {
            let (clip, seconds) = layer.moment(model);
            model.skeleton.pose(clip, seconds)
        };
        self.layers[1..].iter().fold(sample(&self.layers[0]), |below, layer| {
            let eased = ease(layer.weight);
            below.iter().zip(sample(layer)).map(|(from, to)| from.blend(&to, eased)).collect()
        })
    }
}
