//! Makes a voice sound as if it came over a walkie-talkie: band-passed, overdriven, and with a
//! burst of squelch as the key goes down and comes up.

use std::f32::consts::TAU;

use crate::frame::{SAMPLE_RATE, Track};

/// Hertz.
const BAND: [f32; 2] = [420.0, 2700.0];
const DRIVE: f32 = 5.0;
const LEVEL: f32 = 0.3;
/// Samples of one channel.
const SQUELCH: u32 = SAMPLE_RATE / 9;

/// A second-order Butterworth section.
struct Filter {
    feed: [f32; 3],
    back: [f32; 2],
    state: [f32; 2],
}

impl Filter {
    fn new(hertz: f32, passes_high: bool) -> Self {
        let (sine, cosine) = (TAU * hertz / SAMPLE_RATE as f32).sin_cos();
        let damping = sine / 2f32.sqrt();
        let (outer, middle) = if passes_high {
            ((1.0 + cosine) / 2.0, -1.0 - cosine)
        } else {
            ((1.0 - cosine) / 2.0, 1.0 - cosine)
        };
        let scale = |value: f32| value / (1.0 + damping);
        Self {
            feed: [outer, middle, outer].map(scale),
            back: [-2.0 * cosine, 1.0 - damping].map(scale),
            state: [0.0; 2],
        }
    }

    fn pass(&mut self, input: f32) -> f32 {
        let output = self.feed[0] * input + self.state[0];
        self.state = [
            self.feed[1] * input - self.back[0] * output + self.state[1],
            self.feed[2] * input - self.back[1] * output,
        ];
        output
    }
}

fn band_pass(sections: usize) -> impl FnMut(f32) -> f32 {
    let mut filters: Vec<_> = (0..sections)
        .flat_map(|_| [Filter::new(BAND[0], true), Filter::new(BAND[1], false)])
        .collect();
    move |sample| filters.iter_mut().fold(sample, |sample, filter| filter.pass(sample))
}

fn squelch() -> impl Iterator<Item = f32> {
    let noise = std::iter::successors(Some(1u32), |state| {
        Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
    });
    (0..SQUELCH).zip(noise).map(|(index, noise)| {
        (noise as i32 as f32 / i32::MAX as f32) * 0.12 * (1.0 - index as f32 / SQUELCH as f32)
    })
}

pub fn transmit(mut voice: Track) -> Track {
    let mono = std::iter::from_fn(move || Some((voice.next()? + voice.next()?) / 2.0));
    let keyed = mono
        .zip(squelch().chain(std::iter::repeat(0.0)))
        .map(|(voice, noise)| voice + noise)
        .chain(squelch());
    // Overdrive makes new overtones, so the steeper filter comes after it.
    let (mut before, mut after) = (band_pass(1), band_pass(4));
    Box::new(keyed.flat_map(move |sample| [after((before(sample) * DRIVE).tanh()) * LEVEL; 2]))
}
