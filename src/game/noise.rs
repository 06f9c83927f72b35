//! Chance that follows from a name and a time alone, so that flicker and weather need no state and
//! look the same whenever a tick is drawn.

use glam::Vec4;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::content::TICKS_PER_SECOND;
use crate::content::light::Flicker;

pub fn seed(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// Four numbers from 0 to 1.
pub fn four(seed: u64, index: u64) -> Vec4 {
    let bits = xxh3_64_with_seed(&index.to_le_bytes(), seed);
    Vec4::from([0, 16, 32, 48].map(|shift| f32::from((bits >> shift) as u16) / 65536.0))
}

pub fn seconds(clock: u64) -> f64 {
    clock as f64 / f64::from(TICKS_PER_SECOND)
}

/// Moves smoothly between 0 and 1, to a new goal `rate` times a second.
pub fn wander(name: &str, clock: u64, rate: f32) -> f32 {
    let time = seconds(clock) * f64::from(rate);
    let [from, to] = [0, 1].map(|step| four(seed(name), time as u64 + step).x);
    let share = time.fract() as f32;
    from + (to - from) * share * share * (3.0 - 2.0 * share)
}

/// The share of its light that something has.
pub fn level(flicker: Flicker, name: &str, clock: u64) -> f32 {
    let dip =
        0.7 * wander(name, clock, flicker.rate) + 0.3 * wander(name, clock, 2.3 * flicker.rate);
    1.0 - flicker.depth * dip
}
