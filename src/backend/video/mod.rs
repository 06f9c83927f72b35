//! Decodes video with GStreamer.

mod chain;
mod colors;
#[cfg(feature = "tools")]
pub mod facts;
mod link;
mod pipeline;
mod planes;
mod track;
#[cfg(feature = "tools")]
pub mod transcode;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::Sender;

use gstreamer as gst;

use self::chain::LinkSource;
use self::link::Link;
use crate::frame::{Track, VideoPlanes};

const POLL: gst::ClockTime = gst::ClockTime::from_mseconds(10);

/// A file, which plays each of its links in turn. All but a chained Ogg file have one.
pub struct Video {
    link: Link,
    later: VecDeque<LinkSource>,
    wants_sound: bool,
    is_patient: bool,
    /// Takes each link's sound to the mixer, until the last link.
    tracks: Option<Sender<Track>>,
    /// The length of the links before this one, and their frames.
    earlier_seconds: f64,
    earlier_frames: u64,
}

fn broken(cause: impl std::fmt::Display) -> String {
    format!(
        "this video cannot be played ({}); encode it again, for instance as Theora and Vorbis in an .ogv file",
        cause.to_string().trim_end_matches('.')
    )
}

/// A sample's time from the start of its link.
fn running_seconds(sample: &gst::Sample) -> Option<f64> {
    let segment = sample.segment()?.downcast_ref::<gst::ClockTime>()?;
    Some(segment.to_running_time(sample.buffer()?.pts()?)?.seconds_f64())
}

impl Video {
    /// Returns once the first frame is decoded. The track, if there is one, must be played. A
    /// patient video waits for its decoder rather than fall behind, as a playtest must.
    pub fn open(
        path: &Path,
        wants_sound: bool,
        is_patient: bool,
    ) -> Result<(Self, Option<Track>), String> {
        if !path.is_file() {
            return Err("this file is missing; check its name and folder".into());
        }
        let (first, later) = chain::links(path);
        let (link, mut track) = Link::open(&first, wants_sound, is_patient)?;
        let mut tracks = None;
        if wants_sound && !later.is_empty() {
            let (sender, joined) = track::joined(track);
            (tracks, track) = (Some(sender), Some(joined));
        }
        let video = Self {
            link,
            later,
            wants_sound,
            is_patient,
            tracks,
            earlier_seconds: 0.0,
            earlier_frames: 0,
        };
        Ok((video, track))
    }

    /// Moves on by about `seconds`, or to where the sound has got. Frames that are already late are
    /// passed over. Returns whether another frame is now shown.
    pub fn advance(&mut self, seconds: f64) -> Result<bool, String> {
        let mut is_new = self.link.advance(seconds)?;
        while self.link.is_over()
            && let Some(source) = self.later.pop_front()
        {
            let (next, track) = Link::open(&source, self.wants_sound, self.is_patient)?;
            let ended = std::mem::replace(&mut self.link, next);
            // The ended link's sound may have gone on after its picture.
            let overrun = (ended.clock - ended.shown_until()).min(seconds);
            self.earlier_seconds += ended.shown_until().max(ended.clock - seconds);
            self.earlier_frames += ended.decoded;
            if let Some((tracks, track)) = self.tracks.as_ref().zip(track) {
                tracks.send(track).ok();
            }
            self.tracks.take_if(|_| self.later.is_empty());
            self.link.advance(overrun)?;
            is_new = true;
        }
        Ok(is_new)
    }

    /// Has no more than so many frames decoded ahead, where memory matters more than a stall.
    pub fn keep_ahead(&self, frames: u32) {
        self.link.pictures.set_max_buffers(frames);
    }

    /// Why it is mute, if it has sound that nothing here decodes.
    pub fn lost_sound(&self) -> Option<String> {
        let codec = self.link.found.lost_sound().filter(|_| self.wants_sound)?;
        Some(format!(
            "this video's sound is {codec}, which cannot be decoded here; encode it again with Vorbis or Opus sound, for instance in a .webm file"
        ))
    }

    /// When the frame now shown ends, in seconds.
    #[cfg(feature = "tools")]
    pub fn shown_until(&self) -> f64 {
        self.earlier_seconds + self.link.shown_until()
    }

    /// Holds up the decoder's thread once, at its next frame.
    #[cfg(feature = "bench")]
    pub fn stall(&self, length: std::time::Duration) {
        use gstreamer::prelude::*;
        if let Some(pad) = self.link.pictures.static_pad("sink") {
            pad.add_probe(gst::PadProbeType::BUFFER, move |_, _| {
                std::thread::sleep(length);
                gst::PadProbeReturn::Remove
            });
        }
    }

    pub fn seconds(&self) -> f64 {
        self.earlier_seconds + self.link.clock
    }

    #[cfg(feature = "tools")]
    pub fn frames_decoded(&self) -> u64 {
        self.earlier_frames + self.link.decoded
    }

    #[cfg(feature = "tools")]
    pub fn frame_rate(&self) -> f64 {
        self.link.shown.as_ref().map_or(1.0, |shown| planes::frame_rate(&shown.sample))
    }

    pub fn is_over(&self) -> bool {
        self.later.is_empty() && self.link.is_over()
    }

    pub fn with_planes<T>(&self, take: impl FnOnce(&VideoPlanes) -> T) -> Result<T, String> {
        let (shown, turn) = (self.link.shown.as_ref(), planes::turn(&self.link.pictures));
        let planes = shown.and_then(|shown| planes::read(&shown.sample, turn, take));
        planes.ok_or_else(|| broken("a frame is unreadable"))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_video_can_be_dropped_as_soon_as_it_opens() {
        let (done, finished) = std::sync::mpsc::channel();
        // More threads than cores, so that some pipelines are held up as they start.
        for done in vec![done; 8] {
            std::thread::spawn(move || {
                let film = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/tour/film.ogv");
                for round in 0..40 {
                    drop(Video::open(&film, round % 2 == 0, true).unwrap());
                }
                done.send(())
            });
        }
        for _ in 0..8 {
            finished.recv_timeout(Duration::from_secs(300)).unwrap();
        }
    }
}
