//! Encodes a video as VP8 and Vorbis in WebM, which every browser and every template plays.

use std::error::Error;
use std::path::Path;

use glam::UVec2;
use gstreamer as gst;
use gstreamer::prelude::*;

use super::facts::VideoFacts;

/// Those that play the result.
pub const WEBM_PLUGINS: [&str; 3] = ["matroska", "vpx", "vorbis"];
/// Studio range and BT.601's matrix, as VP8 and Theora have them. The rest is sRGB's, so that a
/// browser leaves the colours as they are.
const COLORIMETRY: &str = "2:4:7:1";
/// The most that is spent on a pixel of a frame. A calm picture takes far less.
const BITS_PER_PIXEL: f64 = 0.15;

/// `is_called_off` is asked from time to time.
pub fn to_webm(
    from: &Path,
    to: &Path,
    facts: &VideoFacts,
    size: UVec2,
    is_called_off: &dyn Fn() -> bool,
) -> Result<(), String> {
    let pipeline = build(from, to, facts, size).map_err(|cause| format!("GStreamer cannot encode WebM ({cause}); install its good plug-ins (gstreamer1.0-plugins-good)"))?;
    let outcome = run(&pipeline, is_called_off);
    pipeline.set_state(gst::State::Null).ok();
    outcome.map_err(|cause| format!("this video could not be encoded as WebM ({cause})"))
}

fn run(pipeline: &gst::Pipeline, is_called_off: &dyn Fn() -> bool) -> Result<(), Box<dyn Error>> {
    pipeline.set_state(gst::State::Playing)?;
    let bus = pipeline.bus().ok_or("it has no bus")?;
    while !is_called_off() {
        let message =
            bus.timed_pop_filtered(super::POLL, &[gst::MessageType::Error, gst::MessageType::Eos]);
        match message.as_ref().map(|message| message.view()) {
            Some(gst::MessageView::Error(error)) => return Err(error.error().into()),
            Some(_) => return Ok(()),
            None => {}
        }
    }
    Err("it was called off".into())
}

fn build(
    from: &Path,
    to: &Path,
    facts: &VideoFacts,
    size: UVec2,
) -> Result<gst::Pipeline, Box<dyn Error>> {
    // An encoder holds frames back, and the muxer waits for both, so its queues have no limit.
    let to_muxer = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0 ! muxer.";
    let bitrate = (f64::from(size.element_product()) * facts.frame_rate * BITS_PER_PIXEL) as i32;
    let threads = std::thread::available_parallelism().map_or(1, |count| count.get().min(8));
    let mut description = format!(
        "filesrc name=source ! decodebin name=decoder webmmux name=muxer ! filesink name=sink \
         decoder. ! video/x-raw ! queue name=pictures ! videoconvert ! videoscale add-borders=false \
         ! video/x-raw,format=I420,colorimetry=(string){COLORIMETRY},width={},height={} \
         ! vp8enc end-usage=cq cq-level=6 target-bitrate={} deadline=1000000 cpu-used=4 threads={threads} \
         ! {to_muxer}",
        size.x,
        size.y,
        bitrate.max(500_000),
    );
    if facts.has_sound {
        description += &format!(
            " decoder. ! audio/x-raw ! queue ! audioconvert ! audioresample ! audio/x-raw,channels=2 ! vorbisenc quality=0.5 ! {to_muxer}"
        );
    }
    let pipeline = gst::parse::launch(&description)?
        .downcast::<gst::Pipeline>()
        .map_err(|_| "it is no pipeline")?;
    let element = |name| pipeline.by_name(name).ok_or("an element is missing");
    element("source")?.set_property("location", from);
    element("sink")?.set_property("location", to);

    // GStreamer guesses BT.709 for a large Theora video, and would convert it from that.
    if facts.plugins.contains("theora")
        && let Some(pad) = element("pictures")?.static_pad("src")
    {
        pad.add_probe(gst::PadProbeType::EVENT_DOWNSTREAM, |_, probed| {
            if let Some(gst::EventView::Caps(event)) = probed.event().map(|event| event.view()) {
                let mut caps = event.caps_owned();
                caps.make_mut().set("colorimetry", COLORIMETRY);
                probed.data = Some(gst::PadProbeData::Event(gst::event::Caps::new(&caps)));
            }
            gst::PadProbeReturn::Ok
        });
    }
    Ok(pipeline)
}
