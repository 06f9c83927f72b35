//! Has a decoder say rightly which matrix and range its frames have.
//!
//! Where a file leaves either out, GStreamer drops the other too and guesses both from the size.
//! Here each comes from the stream, else from the container, else from the codec's specification.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_video::{
    VideoColorMatrix as Matrix, VideoColorRange as Range, VideoColorimetry, VideoInfo,
};

/// What the start of a VP9 key frame says. Section 6.2 of its specification has the layout.
fn of_vp9(frame: &[u8]) -> Option<(Matrix, Range)> {
    let mut bits = u64::from_be_bytes(*frame.first_chunk()?);
    let mut take = |count: u32| {
        bits = bits.rotate_left(count);
        bits & ((1 << count) - 1)
    };
    let (marker, profile) = (take(2), take(1) + 2 * take(1));
    take((profile == 3).into());
    let (is_other_frame, _flags, sync) = (take(2) != 0, take(2), take(24));
    if marker != 2 || is_other_frame || sync != 0x49_83_42 {
        return None;
    }
    take((profile >= 2).into());
    let matrix = match take(3) {
        1 | 3 => Matrix::Bt601,
        2 => Matrix::Bt709,
        4 => Matrix::Smpte240m,
        5 => Matrix::Bt2020,
        _ => Matrix::Unknown,
    };
    Some((matrix, if take(1) == 1 { Range::Range0_255 } else { Range::Unknown }))
}

/// `encoded` are the caps that go into the decoder, and `guess` is what it has made of them.
fn right_colors(
    encoded: &gst::StructureRef,
    stream: Option<(Matrix, Range)>,
    guess: VideoColorimetry,
) -> VideoColorimetry {
    let tagged = encoded.get::<&str>("colorimetry").ok();
    let tagged = tagged.and_then(|text| text.parse::<VideoColorimetry>().ok());
    let tagged = tagged.map(|colors| (colors.matrix(), colors.range()));
    let usual = match encoded.name().as_str() {
        "video/x-theora" | "video/x-vp8" | "video/x-vp9" => (Matrix::Bt601, Range::Range16_235),
        "image/jpeg" => (Matrix::Bt601, Range::Range0_255),
        _ => (guess.matrix(), guess.range()),
    };
    let stated = || stream.iter().chain(&tagged);
    let matrix =
        stated().map(|said| said.0).find(|said| ![Matrix::Unknown, Matrix::Rgb].contains(said));
    let range = stated().map(|said| said.1).find(|said| *said != Range::Unknown);
    let (matrix, range) = (matrix.unwrap_or(usual.0), range.unwrap_or(usual.1));
    VideoColorimetry::new(range, matrix, guess.transfer(), guess.primaries())
}

/// `is_recolored` is set if the decoder turns out to be wrong.
pub fn correct(decoder: &gst::Element, is_recolored: Arc<AtomicBool>) -> Option<()> {
    let (input, output) = (decoder.static_pad("sink")?, decoder.static_pad("src")?);
    let stream = Arc::new(OnceLock::new());
    let found = stream.clone();
    input.add_probe(gst::PadProbeType::BUFFER, move |pad, probed| {
        let is_vp9 = pad
            .current_caps()
            .is_some_and(|caps| caps.iter().any(|kind| kind.has_name("video/x-vp9")));
        let frame = probed.buffer().filter(|_| is_vp9).and_then(|frame| frame.map_readable().ok());
        match frame.map(|frame| of_vp9(&frame)) {
            Some(None) => return gst::PadProbeReturn::Ok,
            Some(Some(colors)) => _ = found.set(colors),
            None => {}
        }
        gst::PadProbeReturn::Remove
    });

    let input = input.downgrade();
    let corrected = move |event: &gst::Event| {
        let gst::EventView::Caps(event) = event.view() else { return None };
        let guess =
            VideoInfo::from_caps(event.caps()).ok().filter(VideoInfo::is_yuv)?.colorimetry();
        let encoded = input.upgrade()?.current_caps()?;
        let right = right_colors(encoded.structure(0)?, stream.get().copied(), guess);
        is_recolored.fetch_or(right != guess, Relaxed);
        let mut caps = event.caps_owned();
        caps.make_mut().set("colorimetry", right.to_string());
        Some(gst::event::Caps::new(&caps))
    };
    output.add_probe(gst::PadProbeType::EVENT_DOWNSTREAM, move |_, probed| {
        if let Some(event) = probed.event().and_then(&corrected) {
            probed.data = Some(gst::PadProbeData::Event(event));
        }
        gst::PadProbeReturn::Ok
    });
    Some(())
}
