//! Encodes a video as VP8 and Vorbis in WebM, which every browser and every template plays. The
//! frames and the sound come from playing it, so the copy shows just what the engine would.

use std::error::Error;
use std::path::Path;

use glam::UVec2;
use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_app::AppSrc;

use super::facts::VideoFacts;
use super::{POLL, Video, pipeline, planes};
use crate::frame::SAMPLE_RATE;

/// This file, so that a cache of its results can tell another encoder's.
pub const SOURCE: &str = include_str!("transcode.rs");
/// Those that play the result.
pub const WEBM_PLUGINS: [&str; 3] = ["matroska", "vpx", "vorbis"];
/// Studio range and BT.601's matrix, as VP8 and Theora have them. The rest is sRGB's, so that a
/// browser leaves the colours as they are.
const COLORIMETRY: &str = "2:4:7:1";
/// The most that is spent on a pixel of a frame. A calm picture takes far less.
const BITS_PER_PIXEL: f64 = 0.15;
/// The video is played in this many steps a second, and so no more frames than that are kept.
const STEPS_PER_SECOND: u32 = 240;
/// Of frames that wait for the encoder.
const MOST_BYTES_WAITING: u64 = 32 << 20;

struct Encoder<'a> {
    pipeline: gst::Pipeline,
    is_called_off: &'a dyn Fn() -> bool,
}

/// `size` is upright, and in square pixels. `is_called_off` is asked from time to time.
pub fn to_webm(
    from: &Path,
    to: &Path,
    facts: &VideoFacts,
    size: UVec2,
    is_called_off: &dyn Fn() -> bool,
) -> Result<(), String> {
    let (video, track) = Video::open(from, facts.has_sound, true)?;
    let pipeline = build(to, facts, size, &video).map_err(|cause| {
        format!("GStreamer cannot encode WebM ({cause}); install its good plug-ins (gstreamer1.0-plugins-good)")
    })?;
    let encoder = Encoder { pipeline, is_called_off };
    let outcome = encoder.run(video, track.into_iter().flatten());
    encoder.pipeline.set_state(gst::State::Null).ok();
    outcome.map_err(|cause| format!("this video could not be encoded as WebM ({cause})"))
}

fn time(seconds: f64) -> gst::ClockTime {
    gst::ClockTime::from_nseconds((seconds * 1e9).round() as u64)
}

impl Encoder<'_> {
    fn run(
        &self,
        mut video: Video,
        mut track: impl Iterator<Item = f32>,
    ) -> Result<(), Box<dyn Error>> {
        let source = |name| self.pipeline.by_name(name).and_downcast::<AppSrc>();
        let (pictures, sounds) = (source("pictures").ok_or("it has no input")?, source("sounds"));
        self.pipeline.set_state(gst::State::Playing)?;
        // The muxer takes no change of rate, and goes by the frames' times anyway.
        let rate = gst::Fraction::approximate_f64(video.frame_rate()).ok_or("it has no rate")?;
        let (step, mut is_new, mut steps) = (1.0 / f64::from(STEPS_PER_SECOND), true, 0);
        while !video.is_over() {
            if is_new {
                pictures.push_sample(&shown_frame(&video, rate).ok_or("a frame is unreadable")?)?;
            }
            if let Some(sounds) = &sounds {
                let samples = track.by_ref().chain(std::iter::repeat(0.0));
                let samples = samples.take((2 * SAMPLE_RATE / STEPS_PER_SECOND) as usize);
                let mut buffer =
                    gst::Buffer::from_slice(samples.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
                buffer.make_mut().set_pts(time(f64::from(steps) * step));
                sounds.push_buffer(buffer)?;
            }
            while pictures.current_level_bytes() > MOST_BYTES_WAITING {
                self.wait()?;
            }
            (is_new, steps) = (video.advance(step)?, steps + 1);
        }
        for source in sounds.iter().chain([&pictures]) {
            source.end_of_stream()?;
        }
        while !self.wait()? {}
        Ok(())
    }

    /// Waits a moment, and gives whether the file is complete.
    fn wait(&self) -> Result<bool, Box<dyn Error>> {
        let bus = self.pipeline.bus().ok_or("it has no bus")?;
        let message =
            bus.timed_pop_filtered(POLL, &[gst::MessageType::Error, gst::MessageType::Eos]);
        match message.as_ref().map(|message| message.view()) {
            _ if (self.is_called_off)() => Err("it was called off".into()),
            Some(gst::MessageView::Error(error)) => Err(error.error().into()),
            end => Ok(end.is_some()),
        }
    }
}

/// With its time in the whole video.
fn shown_frame(video: &Video, rate: gst::Fraction) -> Option<gst::Sample> {
    let shown = video.link.shown.as_ref()?;
    let (mut buffer, mut caps) = (shown.sample.buffer_owned()?, shown.sample.caps_owned()?);
    let frame = buffer.make_mut();
    frame.set_pts(time(video.earlier_seconds + shown.start));
    frame.set_dts(None);
    frame.set_duration(time(shown.end - shown.start));
    caps.make_mut().set("framerate", rate);
    Some(gst::Sample::builder().buffer(&buffer).caps(&caps).build())
}

fn build(
    to: &Path,
    facts: &VideoFacts,
    size: UVec2,
    video: &Video,
) -> Result<gst::Pipeline, Box<dyn Error>> {
    // An encoder holds frames back, and the muxer waits for both, so its queues have no limit.
    let to_muxer = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0 ! muxer.";
    let bitrate = (f64::from(size.element_product()) * facts.frame_rate * BITS_PER_PIXEL) as i32;
    let threads = std::thread::available_parallelism().map_or(1, |count| count.get().min(8));
    // Between two kinds of YUV with one matrix, `videoconvert` copies the samples and only tags
    // them with the new range.
    let is_full_range =
        video.link.shown.as_ref().is_some_and(|shown| planes::is_full_range(&shown.sample));
    let to_rgb = if is_full_range { "! videoconvert ! video/x-raw,format=RGBx" } else { "" };
    let turn = planes::turn(&video.link.pictures);
    // GStreamer 1.22 forgets a `method` that is given as the element is made.
    let flip = if turn == planes::UPRIGHT {
        String::new()
    } else {
        format!("! videoconvert ! videoflip video-direction={}", turn.2)
    };
    let mut description = format!(
        "webmmux name=muxer ! filesink name=sink \
         appsrc name=pictures format=time {to_rgb} {flip} ! videoconvert ! videoscale add-borders={} \
         ! video/x-raw,format=I420,colorimetry=(string){COLORIMETRY},chroma-site=jpeg,pixel-aspect-ratio=1/1,width={},height={} \
         ! vp8enc end-usage=cq cq-level=6 target-bitrate={} deadline=1000000 cpu-used=4 threads={threads} \
         ! {to_muxer}",
        facts.is_chained,
        size.x,
        size.y,
        bitrate.max(500_000),
    );
    if facts.has_sound {
        description += &format!(
            " appsrc name=sounds format=time caps={} ! audioconvert ! vorbisenc quality=0.5 ! {to_muxer}",
            pipeline::sound_caps()
        );
    }
    let pipeline = gst::parse::launch(&description)?.downcast::<gst::Pipeline>();
    let pipeline = pipeline.map_err(|_| "it is no pipeline")?;
    pipeline.by_name("sink").ok_or("it has no output")?.set_property("location", to);
    Ok(pipeline)
}
