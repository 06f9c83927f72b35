//! Which of GStreamer's plug-ins a video needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gstreamer as gst;
use gstreamer::prelude::*;

use super::Video;

/// The files of the plug-ins that play this video without the help of hardware, which a player may
/// not have.
pub fn plugins_for(path: &Path) -> Result<BTreeSet<PathBuf>, String> {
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
    let elements = video.pipeline.iterate_recurse().into_iter().flatten();
    let used = elements.filter_map(|element| element.factory()?.plugin());
    let always = ["app", "typefindfunctions"]
        .into_iter()
        .filter_map(|name| gst::Registry::get().find_plugin(name));
    Ok(used.chain(always).filter_map(|plugin| plugin.filename()).collect())
}
