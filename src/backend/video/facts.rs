//! What `pack` has to know of a video: which of GStreamer's plug-ins it needs, and its measures.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use glam::{UVec2, Vec2};
use gstreamer as gst;
use gstreamer::prelude::*;

use super::Video;

pub struct VideoFacts {
    /// The names of the plug-ins that take it apart and decode it without the help of hardware,
    /// which a player may not have.
    pub plugins: BTreeSet<String>,
    pub size: UVec2,
    /// In square pixels.
    pub shown_size: Vec2,
    pub frame_rate: f64,
    pub has_sound: bool,
}

pub fn examine(path: &Path) -> Result<VideoFacts, String> {
    gst::init().map_err(|cause| format!("GStreamer could not start ({cause})"))?;
    for factory in gst::ElementFactory::factories_with_type(
        gst::ElementFactoryType::HARDWARE,
        gst::Rank::MARGINAL,
    )
    .iter()
    .filter(|factory| factory.klass().contains("Hardware"))
    {
        factory.set_rank(gst::Rank::NONE);
    }
    let (video, _track) = Video::open(path, true, true)?;
    let factories = video
        .pipeline
        .iterate_recurse()
        .into_iter()
        .flatten()
        .filter_map(|element| element.factory());
    let is_needed = |factory: &gst::ElementFactory| {
        factory.name() != "decodebin"
            && ["Demux", "Decoder"].iter().any(|job| factory.klass().contains(job))
    };
    let plugins = factories
        .filter(is_needed)
        .filter_map(|factory| Some(factory.plugin_name()?.to_string()))
        .collect();
    let (size, pixel_aspect) =
        video.with_planes(|frame| (frame.planes[0].size, frame.pixel_aspect))?;
    Ok(VideoFacts {
        plugins,
        size,
        shown_size: (size.as_vec2() * Vec2::new(pixel_aspect, 1.0)).round(),
        frame_rate: video.frame_rate(),
        has_sound: video.found.sound.load(Relaxed),
    })
}

/// The seconds after which a playtest counts it as over.
pub fn length(path: &Path) -> Result<f64, String> {
    let (mut video, _) = Video::open(path, false, true)?;
    video.advance(f64::MAX)?;
    Ok(video.shown_until())
}
