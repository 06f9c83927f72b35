//! A film's sound, and the clock that it keeps for the picture.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Sender, TryRecvError, channel};

use gstreamer as gst;
use gstreamer_app::AppSink;

use crate::frame::{SAMPLE_RATE, Track};

/// Seconds by which the picture may differ from the sound. A device takes sound in lumps, and
/// following each would make the picture stutter.
const DRIFT: f64 = 0.06;
/// Seconds of sound standing still after which the picture goes on alone, as when a headset is
/// unplugged.
const STALL: f64 = 1.0;

#[derive(Default)]
struct TrackPosition {
    /// Samples of both channels, from the start of the film.
    taken: AtomicU64,
    is_over: AtomicBool,
}

pub struct SoundClock {
    sink: AppSink,
    progress: Arc<TrackPosition>,
    last_taken: u64,
    stalled_for: f64,
}

impl SoundClock {
    /// The time to show, given what it would be without the sound and how long it is since the last
    /// call.
    pub fn correct(&mut self, clock: f64, elapsed: f64) -> f64 {
        let taken = self.progress.taken.load(Relaxed);
        self.stalled_for = if std::mem::replace(&mut self.last_taken, taken) == taken {
            self.stalled_for + elapsed
        } else {
            0.0
        };
        if self.stalled_for > STALL && !self.progress.is_over.swap(true, Relaxed) {
            // Nobody will take the rest, and a full queue would stop the picture's decoder too.
            self.sink.set_drop(true);
        }
        let heard = taken as f64 / f64::from(2 * SAMPLE_RATE);
        if self.is_over() { clock } else { clock.clamp(heard - DRIFT, heard + DRIFT) }
    }

    pub fn is_over(&self) -> bool {
        self.progress.is_over.load(Relaxed)
    }
}

impl Drop for SoundClock {
    fn drop(&mut self) {
        self.progress.is_over.store(true, Relaxed);
    }
}

struct TrackSamples {
    sink: AppSink,
    progress: Arc<TrackPosition>,
    patience: gst::ClockTime,
    samples: std::vec::IntoIter<f32>,
    /// Samples of silence owed: for a gap in the track, which count as played, or for a decoder
    /// that is behind.
    gap: u64,
    filler: u32,
}

impl Iterator for TrackSamples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        while !self.progress.is_over.load(Relaxed) {
            if self.filler > 0 {
                self.filler -= 1;
                return Some(0.0);
            }
            let silence = self.gap.checked_sub(1).inspect(|left| self.gap = *left).map(|_| 0.0);
            if let Some(sample) = silence.or_else(|| self.samples.next()) {
                self.progress.taken.fetch_add(1, Relaxed);
                return Some(sample);
            }
            self.refill();
        }
        None
    }
}

impl TrackSamples {
    fn refill(&mut self) {
        let Some(sample) = self.sink.try_pull_sample(self.patience) else {
            self.progress.is_over.fetch_or(self.sink.is_eos(), Relaxed);
            self.filler = 2 * SAMPLE_RATE / 50;
            return;
        };
        let due = super::running_seconds(&sample)
            .map_or(0, |seconds| 2 * (seconds * f64::from(SAMPLE_RATE)) as u64);
        self.gap = Some(due.saturating_sub(self.progress.taken.load(Relaxed)))
            .filter(|&gap| gap > u64::from(SAMPLE_RATE) / 25)
            .unwrap_or(0)
            & !1;
        if let Some(bytes) = sample.buffer().and_then(|buffer| buffer.map_readable().ok()) {
            self.samples = bytes
                .as_chunks()
                .0
                .iter()
                .map(|&sample| f32::from_le_bytes(sample))
                .collect::<Vec<_>>()
                .into_iter();
        }
    }
}

pub fn open(sink: AppSink, is_patient: bool) -> (SoundClock, Track) {
    let progress = Arc::new(TrackPosition::default());
    let patience = gst::ClockTime::from_mseconds(if is_patient { 1000 } else { 0 });
    let feed = TrackSamples {
        sink: sink.clone(),
        progress: progress.clone(),
        patience,
        samples: Vec::new().into_iter(),
        gap: 0,
        filler: 0,
    };
    (SoundClock { sink, progress, last_taken: 0, stalled_for: 0.0 }, Box::new(feed))
}

/// One track of those that are sent in turn, with silence between. It ends when no more can come.
pub fn joined(mut playing: Option<Track>) -> (Sender<Track>, Track) {
    let (sender, tracks) = channel();
    let frames = std::iter::from_fn(move || {
        loop {
            if let Some(frame) =
                playing.as_mut().and_then(|track| Some([track.next()?, track.next()?]))
            {
                return Some(frame);
            }
            match tracks.try_recv() {
                Ok(next) => playing = Some(next),
                Err(TryRecvError::Empty) => return Some([0.0; 2]),
                Err(TryRecvError::Disconnected) => return None,
            }
        }
    });
    (sender, Box::new(frames.flatten()))
}
