//! GStreamer's elements for one link, from its bytes to a queue of frames and one of sound.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use gstreamer as gst;
use gstreamer::prelude::*;
use gstreamer_app::AppSink;

use super::chain::LinkSource;
use super::colors;
use crate::frame::SAMPLE_RATE;

/// Frames decoded ahead: at 30 a second, enough to ride out a stall of a third of a second.
const QUEUE_FRAMES: u32 = 10;

/// What the streaming thread has learnt of the file.
#[derive(Default)]
pub struct StreamInfo {
    pub picture: AtomicBool,
    pub sound: AtomicBool,
    pub everything: AtomicBool,
    /// Whether its colours are other than a player would guess.
    pub is_recolored: Arc<AtomicBool>,
    /// The codecs of the first picture and the first sound that have no decoder.
    pub unknown_picture: OnceLock<String>,
    unknown_sound: OnceLock<String>,
}

impl StreamInfo {
    /// The codec of its sound, if it has some and none can be heard.
    pub fn lost_sound(&self) -> Option<&String> {
        self.unknown_sound.get().filter(|_| !self.sound.load(Relaxed))
    }

    fn note_unknown(&self, kind: &gst::StructureRef) {
        let Some((medium, name)) = kind.name().split_once('/') else { return };
        let codec = match (medium, name, kind.get::<i32>("mpegversion")) {
            ("audio", "mpeg", Ok(1)) => "MP3".to_owned(),
            ("audio", "mpeg", _) => "AAC".to_owned(),
            _ => name.trim_start_matches("x-").to_uppercase(),
        };
        match medium {
            "audio" => self.unknown_sound.set(codec).ok(),
            "video" => self.unknown_picture.set(codec).ok(),
            _ => None,
        };
    }
}

pub fn sound_caps() -> String {
    format!("audio/x-raw,format=F32LE,layout=interleaved,channels=2,rate={SAMPLE_RATE}")
}

/// A pipeline, its sinks for pictures and for sound, and what it will find.
type PipelineParts = (gst::Pipeline, AppSink, AppSink, Arc<StreamInfo>);

pub fn build(
    source: &LinkSource,
    wants_sound: bool,
) -> Result<PipelineParts, Box<dyn std::error::Error>> {
    gst::init()?;
    let make = |name| gst::ElementFactory::make(name).build();
    let sink = |caps: &str, queue| {
        let caps = caps.parse()?;
        let sink = AppSink::builder().caps(&caps).max_buffers(queue);
        Ok::<_, gst::glib::BoolError>(sink.wait_on_eos(false).sync(false).async_(false).build())
    };
    let (source, decoder) = (source.element()?, make("decodebin")?);
    // The converter passes planar 8-bit video through untouched, and is there for everything else.
    let pictures = sink("video/x-raw,format={I420,Y42B,Y444}", QUEUE_FRAMES)?;
    let sounds = sink(&sound_caps(), 256)?;
    let picture_chain = [make("videoconvert")?, pictures.clone().upcast()];
    let sound_chain = [make("audioconvert")?, make("audioresample")?, sounds.clone().upcast()];
    let pipeline = gst::Pipeline::new();
    for chain in [&[source, decoder.clone()][..], &picture_chain, &sound_chain] {
        pipeline.add_many(chain)?;
        gst::Element::link_many(chain)?;
    }

    let found = Arc::new(StreamInfo::default());
    let [on_pad, on_last, on_unknown] = [found.clone(), found.clone(), found.clone()];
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
    decoder.connect("unknown-type", false, move |values| {
        on_unknown.note_unknown(values.get(2)?.get::<gst::Caps>().ok()?.structure(0)?);
        None
    });
    let is_recolored = found.is_recolored.clone();
    pipeline.connect_deep_element_added(move |_, _, element| {
        if element.factory().is_some_and(|factory| factory.klass().contains("Decoder/Video")) {
            colors::correct(element, is_recolored.clone());
        }
    });
    Ok((pipeline, pictures, sounds, found))
}
