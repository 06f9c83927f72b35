//! Plays one clip at a time, and cross-fades from those before it.

use crate::content::model::Model;
use crate::geometry::skeleton::{Clip, Transform};

const CROSS_FADE_SECONDS: f32 = 0.18;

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

    /// How far into the newest clip it is.
    pub fn seconds(&self) -> f32 {
        self.layers.last().map_or(0.0, |top| top.seconds)
    }

    pub fn tick(&mut self, cue: Cue, seconds: f32) {
        if self.layers.last().is_none_or(|top| top.cue != cue) {
            self.restart(cue);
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
            let eased = layer.weight * layer.weight * (3.0 - 2.0 * layer.weight);
            below.iter().zip(sample(layer)).map(|(from, to)| from.blend(&to, eased)).collect()
        })
    }
}
