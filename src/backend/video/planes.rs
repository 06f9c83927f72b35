//! A decoded frame's planes, and the matrices that make an upright RGB picture of them.

use glam::{Mat2, UVec2};
use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_app::AppSink;
use gstreamer_video::prelude::*;
use gstreamer_video::{VideoColorRange, VideoFrameRef, VideoInfo};

use crate::frame::{VideoPlane, VideoPlanes};

/// The weights of red and blue in luma.
const BT_601: (f64, f64) = (0.299, 0.114);

/// GStreamer's tag for it, the matrix of `VideoPlanes::stored_from_shown`, and `videoflip`'s name.
pub type Turn = (&'static str, [f32; 4], &'static str);

pub const UPRIGHT: Turn = ("rotate-0", [1.0, 0.0, 0.0, 1.0], "identity");
const TURNS: [Turn; 7] = [
    ("rotate-90", [0.0, -1.0, 1.0, 0.0], "90r"),
    ("rotate-180", [-1.0, 0.0, 0.0, -1.0], "180"),
    ("rotate-270", [0.0, 1.0, -1.0, 0.0], "90l"),
    ("flip-rotate-0", [-1.0, 0.0, 0.0, 1.0], "horiz"),
    ("flip-rotate-90", [0.0, 1.0, 1.0, 0.0], "ul-lr"),
    ("flip-rotate-180", [1.0, 0.0, 0.0, -1.0], "vert"),
    ("flip-rotate-270", [0.0, -1.0, -1.0, 0.0], "ur-ll"),
];

/// How the frames that reach a sink are to be turned.
pub fn turn(sink: &AppSink) -> Turn {
    let pad = sink.static_pad("sink");
    let mut tags = (0..).map_while(|number| pad.as_ref()?.sticky_event::<gst::event::Tag>(number));
    let tagged = tags.find_map(|event| {
        let name = event.tag().get::<gst::tags::ImageOrientation>()?;
        TURNS.into_iter().find(|turn| turn.0 == name.get())
    });
    tagged.unwrap_or(UPRIGHT)
}

pub fn frame_rate(sample: &gst::Sample) -> f64 {
    let rate = sample
        .caps()
        .and_then(|caps| VideoInfo::from_caps(caps).ok())
        .map(|info| info.fps())
        .filter(|rate| rate.numer() > 0);
    rate.map_or(30.0, |rate| f64::from(rate.numer()) / f64::from(rate.denom()))
}

#[cfg(feature = "tools")]
pub fn is_full_range(sample: &gst::Sample) -> bool {
    let info = sample.caps().and_then(|caps| VideoInfo::from_caps(caps).ok());
    info.is_some_and(|info| info.colorimetry().range() == VideoColorRange::Range0_255)
}

pub fn read<T>(
    sample: &gst::Sample,
    turn: Turn,
    take: impl FnOnce(&VideoPlanes) -> T,
) -> Option<T> {
    let info = VideoInfo::from_caps(sample.caps()?).ok()?;
    let frame = VideoFrameRef::from_buffer_ref_readable(sample.buffer()?, &info).ok()?;
    let plane = |index: u32| {
        let size = UVec2::new(frame.comp_width(index), frame.comp_height(index));
        Some(VideoPlane {
            bytes: frame.plane_data(index).ok()?,
            size,
            bytes_per_row: frame.plane_stride()[index as usize] as u32,
        })
    };
    let colors = info.colorimetry();
    let (red, blue) = colors.matrix().kr_kb().unwrap_or(BT_601);
    let pixel_aspect = (info.par().numer() as f32 / info.par().denom() as f32).clamp(0.1, 10.0);
    Some(take(&VideoPlanes {
        planes: [plane(0)?, plane(1)?, plane(2)?],
        weights: [red as f32, blue as f32],
        is_full_range: colors.range() == VideoColorRange::Range0_255,
        pixel_aspect,
        stored_from_shown: Mat2::from_cols_array(&turn.1),
    }))
}
