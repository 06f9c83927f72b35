//! What `check` and `pack` have to know of a video: the plug-ins that it needs, and its measures.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;
use gstreamer as gst;
use gstreamer::prelude::*;

use super::link::Link;
use super::{Video, planes};

pub struct VideoFacts {
    /// The names of the plug-ins that take it apart and decode it without the help of hardware,
    /// which a player may not have.
    pub plugins: BTreeSet<String>,
    /// Of its first link: upright, and in square pixels.
    pub shown_size: Vec2,
    pub frame_rate: f64,
    pub has_sound: bool,
    /// Why it is mute, in whole or in part.
    pub lost_sound: Option<String>,
    pub is_chained: bool,
    /// Whether any player that has its codecs would show it as the engine does.
    pub is_plain: bool,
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
    let (mut video, _track) = Video::open(path, true, true)?;
    let (shown_size, has_square_pixels) =
        video.with_planes(|frame| (frame.shown_size(), frame.pixel_aspect == 1.0))?;
    let is_chained = !video.later.is_empty();
    let mut facts = VideoFacts {
        plugins: BTreeSet::new(),
        shown_size,
        frame_rate: video.frame_rate(),
        has_sound: false,
        lost_sound: None,
        is_chained,
        is_plain: has_square_pixels
            && !is_chained
            && !video.link.found.is_recolored.load(Relaxed)
            && planes::turn(&video.link.pictures) == planes::UPRIGHT,
    };
    loop {
        facts.plugins.extend(plugins_in(&video.link.pipeline));
        facts.has_sound |= video.link.found.sound.load(Relaxed);
        facts.lost_sound = facts.lost_sound.or(video.lost_sound());
        let Some(next) = video.later.pop_front() else { return Ok(facts) };
        video.link = Link::open(&next, true, true)?.0;
    }
}

fn plugins_in(pipeline: &gst::Pipeline) -> impl Iterator<Item = String> {
    let is_needed = |factory: &gst::ElementFactory| {
        factory.name() != "decodebin"
            && ["Demux", "Decoder"].iter().any(|job| factory.klass().contains(job))
    };
    let elements = pipeline.iterate_recurse().into_iter().flatten();
    let factories = elements.filter_map(|element| element.factory()).filter(is_needed);
    factories.filter_map(|factory| Some(factory.plugin_name()?.to_string()))
}

/// The seconds after which a playtest counts it as over.
pub fn length(path: &Path) -> Result<f64, String> {
    let (mut video, _) = Video::open(path, false, true)?;
    video.advance(f64::MAX)?;
    Ok(video.shown_until())
}
