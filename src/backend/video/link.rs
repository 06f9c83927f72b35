//! Plays one unbroken stream: a whole file, or a link of a chained one. GStreamer's streaming thread
//! fills a short queue of frames ahead of time, and the game takes from it by a clock that follows
//! the sound.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_app::AppSink;

use super::chain::LinkSource;
use super::pipeline::{self, StreamInfo};
use super::track::{self, SoundClock};
use super::{POLL, broken, planes, running_seconds};
use crate::frame::Track;

/// How long a decoder may give nothing before the file is given up on.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Link {
    pub pipeline: gst::Pipeline,
    pub pictures: AppSink,
    sounds: AppSink,
    pub found: Arc<StreamInfo>,
    sound: Option<SoundClock>,
    /// Whether to wait for the decoder rather than fall behind, as a playtest must.
    is_patient: bool,
    pub shown: Option<VideoFrame>,
    upcoming: Option<VideoFrame>,
    is_drained: bool,
    /// How many frames have been decoded.
    pub decoded: u64,
    /// Seconds played.
    pub clock: f64,
}

pub struct VideoFrame {
    pub sample: gst::Sample,
    pub start: f64,
    pub end: f64,
}

impl Link {
    /// Returns once the first frame is decoded. The track, if it is wanted and there is one, must
    /// be played.
    pub fn open(
        source: &LinkSource,
        wants_sound: bool,
        is_patient: bool,
    ) -> Result<(Self, Option<Track>), String> {
        let (pipeline, pictures, sounds, found) = pipeline::build(source, wants_sound).map_err(|cause| {
            format!("GStreamer could not start ({cause}); install its base plug-ins (gstreamer1.0-plugins-base)")
        })?;
        let mut link = Self {
            pipeline,
            pictures,
            sounds: sounds.clone(),
            found,
            sound: None,
            is_patient,
            shown: None,
            upcoming: None,
            is_drained: false,
            decoded: 0,
            clock: 0.0,
        };
        let started = link.pipeline.set_state(gst::State::Playing);
        link.check().and(started.map_err(broken))?;
        link.fetch(true)?;
        link.shown = Some(link.upcoming.take().ok_or_else(|| broken("it holds no picture"))?);
        let (sound, track) =
            link.found.sound.load(Relaxed).then(|| track::open(sounds, is_patient)).unzip();
        link.sound = sound;
        Ok((link, track))
    }

    fn check(&self) -> Result<(), String> {
        let message =
            self.pipeline.bus().and_then(|bus| bus.pop_filtered(&[gst::MessageType::Error]));
        let has_looked = message.is_some() || self.found.everything.load(Relaxed);
        if let Some(codec) = self.found.unknown_picture.get()
            && has_looked
            && !self.found.picture.load(Relaxed)
        {
            return Err(broken(format!("it is {codec}, which cannot be decoded here")));
        }
        match message.as_ref().map(|message| message.view()) {
            Some(gst::MessageView::Error(error)) => Err(broken(error.error())),
            _ if self.found.everything.load(Relaxed) && !self.found.picture.load(Relaxed) => {
                Err(broken("it holds no picture that GStreamer can decode"))
            }
            _ => Ok(()),
        }
    }

    /// Tries to fill `upcoming`.
    fn fetch(&mut self, waits: bool) -> Result<(), String> {
        let began = Instant::now();
        while self.upcoming.is_none() && !self.is_drained {
            if let Some(sample) =
                self.pictures.try_pull_sample(if waits { POLL } else { gst::ClockTime::ZERO })
            {
                self.decoded += 1;
                let before = self.shown.as_ref().map_or(0.0, |shown| shown.end);
                let start = running_seconds(&sample).unwrap_or(before);
                let length = sample
                    .buffer()
                    .and_then(|buffer| buffer.duration())
                    .map(|length| length.seconds_f64());
                self.upcoming = Some(VideoFrame {
                    start,
                    end: start + length.unwrap_or(1.0 / planes::frame_rate(&sample)),
                    sample,
                });
                break;
            }
            self.check()?;
            self.is_drained = self.pictures.is_eos();
            if !waits {
                break;
            } else if began.elapsed() > PATIENCE {
                return Err(broken("the decoder has stopped"));
            }
        }
        Ok(())
    }

    /// Moves on by about `seconds`, or to where the sound has got. Frames that are already late are
    /// passed over. Returns whether another frame is now shown.
    pub fn advance(&mut self, seconds: f64) -> Result<bool, String> {
        self.clock = self
            .sound
            .as_mut()
            .map_or(self.clock + seconds, |sound| sound.correct(self.clock + seconds, seconds));
        let mut is_new = false;
        loop {
            self.fetch(self.is_patient)?;
            let Some(due) = self.upcoming.take_if(|upcoming| upcoming.start <= self.clock + 1e-6)
            else {
                return Ok(is_new);
            };
            (self.shown, is_new) = (Some(due), true);
        }
    }

    /// When the frame now shown ends, in seconds.
    pub fn shown_until(&self) -> f64 {
        self.shown.as_ref().map_or(0.0, |shown| shown.end)
    }

    pub fn is_over(&self) -> bool {
        self.is_drained
            && self.upcoming.is_none()
            && self.clock >= self.shown_until()
            && self.sound.as_ref().is_none_or(SoundClock::is_over)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // A thread that waits in a sink for its queue to be read holds a lock. If the pipeline is
        // still starting, it needs that lock before it can stop. So no sink waits at the end of its
        // stream, nor from now on for room.
        self.pictures.set_drop(true);
        self.sounds.set_drop(true);
        // There is nothing left to do for a pipeline that will not stop.
        self.pipeline.set_state(gst::State::Null).ok();
    }
}
