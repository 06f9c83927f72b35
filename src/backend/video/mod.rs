//! Decodes video with GStreamer. Its streaming thread fills a short queue of frames ahead of time,
//! and the game takes from it by a clock that follows the sound.

#[cfg(feature = "tools")]
pub mod facts;
mod planes;
mod track;
#[cfg(feature = "tools")]
pub mod transcode;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_app::AppSink;

use self::track::SoundClock;
use crate::frame::{SAMPLE_RATE, Track, VideoPlanes};

/// Frames decoded ahead: at 30 a second, enough to ride out a stall of a third of a second.
const QUEUE_FRAMES: u32 = 10;
const POLL: gst::ClockTime = gst::ClockTime::from_mseconds(10);
/// How long a decoder may give nothing before the file is given up on.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Video {
    pipeline: gst::Pipeline,
    pictures: AppSink,
    sounds: AppSink,
    found: Arc<StreamInfo>,
    sound: Option<SoundClock>,
    /// Whether to wait for the decoder rather than fall behind, as a playtest must.
    is_patient: bool,
    shown: Option<VideoFrame>,
    upcoming: Option<VideoFrame>,
    is_drained: bool,
    /// How many frames have been decoded.
    decoded: u64,
    /// Seconds played.
    clock: f64,
}

/// What the streaming thread has learnt of the file.
#[derive(Default)]
struct StreamInfo {
    picture: AtomicBool,
    sound: AtomicBool,
    theora: AtomicBool,
    everything: AtomicBool,
}

struct VideoFrame {
    sample: gst::Sample,
    start: f64,
    end: f64,
}

fn broken(cause: impl std::fmt::Display) -> String {
    format!(
        "this video cannot be played ({}); encode it again, for instance as Theora and Vorbis in an .ogv file",
        cause.to_string().trim_end_matches('.')
    )
}

impl Video {
    /// Returns once the first frame is decoded. The track, if it is wanted and there is one, must
    /// be played.
    pub fn open(
        path: &Path,
        wants_sound: bool,
        is_patient: bool,
    ) -> Result<(Self, Option<Track>), String> {
        if !path.is_file() {
            return Err("this file is missing; check its name and folder".into());
        }
        let (pipeline, pictures, sounds, found) = build(path, wants_sound).map_err(|cause| {
            format!("GStreamer could not start ({cause}); install its base plug-ins (gstreamer1.0-plugins-base)")
        })?;
        let mut video = Self {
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
        let started = video.pipeline.set_state(gst::State::Playing);
        video.check().and(started.map_err(broken))?;
        video.fetch(true)?;
        video.shown = Some(video.upcoming.take().ok_or_else(|| broken("it holds no picture"))?);
        let (sound, track) =
            video.found.sound.load(Relaxed).then(|| track::open(sounds, is_patient)).unzip();
        video.sound = sound;
        Ok((video, track))
    }

    fn check(&self) -> Result<(), String> {
        let message =
            self.pipeline.bus().and_then(|bus| bus.pop_filtered(&[gst::MessageType::Error]));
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

    /// Holds up the decoder's thread once, at its next frame.
    #[cfg(feature = "bench")]
    pub fn stall(&self, length: Duration) {
        if let Some(pad) = self.pictures.static_pad("sink") {
            pad.add_probe(gst::PadProbeType::BUFFER, move |_, _| {
                std::thread::sleep(length);
                gst::PadProbeReturn::Remove
            });
        }
    }

    pub fn seconds(&self) -> f64 {
        self.clock
    }

    #[cfg(feature = "tools")]
    pub fn frames_decoded(&self) -> u64 {
        self.decoded
    }

    #[cfg(feature = "tools")]
    pub fn frame_rate(&self) -> f64 {
        self.shown.as_ref().map_or(1.0, |shown| planes::frame_rate(&shown.sample))
    }

    pub fn is_over(&self) -> bool {
        self.is_drained
            && self.upcoming.is_none()
            && self.clock >= self.shown_until()
            && self.sound.as_ref().is_none_or(SoundClock::is_over)
    }

    pub fn with_planes<T>(&self, take: impl FnOnce(&VideoPlanes) -> T) -> Result<T, String> {
        let planes = self
            .shown
            .as_ref()
            .and_then(|shown| planes::read(&shown.sample, self.found.theora.load(Relaxed), take));
        planes.ok_or_else(|| broken("a frame is unreadable"))
    }
}

impl Drop for Video {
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

/// A sample's time from the start of playback, which keeps rising across chained streams.
fn running_seconds(sample: &gst::Sample) -> Option<f64> {
    let segment = sample.segment()?.downcast_ref::<gst::ClockTime>()?;
    Some(segment.to_running_time(sample.buffer()?.pts()?)?.seconds_f64())
}

/// A pipeline, its sinks for pictures and for sound, and what it will find.
type PipelineParts = (gst::Pipeline, AppSink, AppSink, Arc<StreamInfo>);

fn build(path: &Path, wants_sound: bool) -> Result<PipelineParts, Box<dyn std::error::Error>> {
    gst::init()?;
    let make = |name| gst::ElementFactory::make(name).build();
    let sink = |caps: &str, queue| {
        Ok::<_, gst::glib::BoolError>(
            AppSink::builder()
                .caps(&caps.parse()?)
                .max_buffers(queue)
                .wait_on_eos(false)
                .sync(false)
                .async_(false)
                .build(),
        )
    };
    let (source, decoder) = (
        gst::ElementFactory::make("filesrc").property("location", path).build()?,
        make("decodebin")?,
    );
    // The converter passes planar 8-bit video through untouched, and is there for everything else.
    let pictures = sink("video/x-raw,format={I420,Y42B,Y444}", QUEUE_FRAMES)?;
    let sounds = sink(
        &format!("audio/x-raw,format=F32LE,layout=interleaved,channels=2,rate={SAMPLE_RATE}"),
        256,
    )?;
    let picture_chain = [make("videoconvert")?, pictures.clone().upcast()];
    let sound_chain = [make("audioconvert")?, make("audioresample")?, sounds.clone().upcast()];
    let pipeline = gst::Pipeline::new();
    for chain in [&[source, decoder.clone()][..], &picture_chain, &sound_chain] {
        pipeline.add_many(chain)?;
        gst::Element::link_many(chain)?;
    }

    let found = Arc::new(StreamInfo::default());
    let [on_pad, on_last, on_element] = [found.clone(), found.clone(), found.clone()];
    let inputs = [picture_chain[0].static_pad("sink"), sound_chain[0].static_pad("sink")];
    decoder.connect_pad_added(move |_, pad| {
        let caps = pad.current_caps().unwrap_or_else(|| pad.query_caps(None));
        let (input, flag) = match caps.structure(0).map(|kind| kind.name().as_str()) {
            Some("video/x-raw") => (&inputs[0], &on_pad.picture),
            Some("audio/x-raw") if wants_sound => (&inputs[1], &on_pad.sound),
            _ => return,
        };
        flag.fetch_or(input.as_ref().is_some_and(|input| pad.link(input).is_ok()), Relaxed);
    });
    decoder.connect_no_more_pads(move |_| on_last.everything.store(true, Relaxed));
    pipeline.connect_deep_element_added(move |_, _, element| {
        on_element.theora.fetch_or(
            element.factory().is_some_and(|factory| factory.name() == "theoradec"),
            Relaxed,
        );
    });
    Ok((pipeline, pictures, sounds, found))
}

#[cfg(test)]
mod tests {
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
