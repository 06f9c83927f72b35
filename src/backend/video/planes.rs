//! A decoded frame's planes, and the matrix that makes RGB of them.

use glam::{Mat4, UVec2, Vec3, Vec4};
use gstreamer as gst;
use gstreamer_video::prelude::*;
use gstreamer_video::{VideoColorRange, VideoFrameRef, VideoInfo};

use crate::frame::{VideoPlane, VideoPlanes};

/// The weights of red and blue in luma.
const BT_601: (f64, f64) = (0.299, 0.114);

pub fn frame_rate(sample: &gst::Sample) -> f64 {
    let rate = sample
        .caps()
        .and_then(|caps| VideoInfo::from_caps(caps).ok())
        .map(|info| info.fps())
        .filter(|rate| rate.numer() > 0);
    rate.map_or(30.0, |rate| f64::from(rate.numer()) / f64::from(rate.denom()))
}

pub fn read<T>(
    sample: &gst::Sample,
    is_theora: bool,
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
    // Theora is always BT.601 with studio range, but GStreamer guesses BT.709 for a large one.
    let colors = info.colorimetry();
    let weights = colors.matrix().kr_kb().ok().filter(|_| !is_theora).unwrap_or(BT_601);
    let rgb_from_yuv =
        conversion(weights, colors.range() == VideoColorRange::Range0_255 && !is_theora);
    let pixel_aspect = (info.par().numer() as f32 / info.par().denom() as f32).clamp(0.1, 10.0);
    Some(take(&VideoPlanes {
        planes: [plane(0)?, plane(1)?, plane(2)?],
        rgb_from_yuv,
        pixel_aspect,
    }))
}

fn conversion((red, blue): (f64, f64), is_full_range: bool) -> Mat4 {
    let (red, blue) = (red as f32, blue as f32);
    let green = 1.0 - red - blue;
    let from_u = Vec4::new(0.0, -blue / green, 1.0, 0.0) * 2.0 * (1.0 - blue);
    let from_v = Vec4::new(1.0, -red / green, 0.0, 0.0) * 2.0 * (1.0 - red);
    let (black, spans) = if is_full_range {
        (0.0, Vec3::splat(255.0))
    } else {
        (16.0, Vec3::new(219.0, 224.0, 224.0))
    };
    let centered = Mat4::from_scale(255.0 / spans)
        * Mat4::from_translation(-Vec3::new(black, 128.0, 128.0) / 255.0);
    Mat4::from_cols(Vec3::ONE.extend(0.0), from_u, from_v, Vec4::W) * centered
}
