//! Our side of each benchmark: one file apiece, each giving one JSON object. The drivers in
//! `benches/` run them beside the peers. Only the `bench` feature builds this, and it is no part of
//! the public interface.

pub mod frame;
pub mod hotspots;
mod live;
mod process;
pub mod routes;
pub mod scenes;
pub mod video;
pub mod walkthrough;

use std::collections::BTreeMap;
use std::time::Instant;

/// What some work gives, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (std::hint::black_box(work()), began.elapsed().as_secs_f64())
}

/// Each kind of pass's milliseconds in one of the frames that have been profiled since last time.
fn passes(frames: usize) -> BTreeMap<String, f64> {
    let each = |(label, seconds): (String, f64)| (label, 1e3 * seconds / frames as f64);
    crate::backend::render::profile::take().into_iter().map(each).collect()
}

/// There must be a sample.
fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Numbers from 0 to 1 that are the same in every run, by xorshift.
fn chances() -> impl FnMut() -> f64 {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 11) as f64 / (1u64 << 53) as f64
    }
}
