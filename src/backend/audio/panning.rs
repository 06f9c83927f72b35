//! Places a sound between the speakers, wherever the game has it now.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::formats::sound::StereoFrame;

/// The share of the way to its goal that a volume moves in a frame. A cut takes 20 ms, and no click.
const EASE: f32 = 1e-3;

/// The bits of the left and right volumes. The game sets them, and the mixing thread follows.
#[derive(Clone, Default)]
pub struct Panner(Arc<[AtomicU32; 2]>);

impl Panner {
    pub fn set(&self, gains: [f32; 2]) {
        for (side, gain) in self.0.iter().zip(gains) {
            side.store(gain.to_bits(), Relaxed);
        }
    }

    fn gains(&self) -> [f32; 2] {
        self.0.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)))
    }

    /// What comes from one place has one channel.
    pub fn place(
        self,
        frames: impl Iterator<Item = StereoFrame>,
    ) -> impl Iterator<Item = StereoFrame> {
        let mut now = self.gains();
        frames.map(move |[left, right]| {
            let goal = self.gains();
            now = [0, 1].map(|side| now[side] + (goal[side] - now[side]) * EASE);
            now.map(|gain| gain * left.midpoint(right))
        })
    }
}
