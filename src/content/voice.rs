//! Spoken lines: their ids, their recordings and translations, and how long they last.

use std::collections::BTreeMap;

use super::ticks;

/// The chosen language's texts: by line id where the catalogue gives one, else by source text.
#[derive(Debug, Default)]
pub struct Translations {
    pub by_id: BTreeMap<String, String>,
    pub by_text: BTreeMap<String, String>,
}

impl Translations {
    /// With no translation, it is the source.
    pub fn of(&self, id: Option<&str>, source: &str) -> String {
        id.and_then(|id| self.by_id.get(id)).or(self.by_text.get(source)).map_or(source, String::as_str).to_owned()
    }
}

#[derive(Debug)]
pub struct Voice {
    pub path: String,
    /// For each tick, from 0 to 255 at the recording's own loudest.
    pub loudness: Vec<u8>,
}

/// A line's id where its script gives none: the 64-bit FNV-1a hash of speaker, a zero byte and text.
pub fn line_id(actor: &str, text: &str) -> String {
    let bytes = actor.bytes().chain([0]).chain(text.bytes());
    format!(
        "{:016x}",
        bytes.fold(0xcbf2_9ce4_8422_2325u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    )
}

/// Whether a line comes over the radio.
pub fn is_radio(id: &str) -> bool {
    id.split('_').skip(1).any(|word| word == "TW")
}

pub const SECONDS_PER_LETTER: f32 = 0.055;

/// The longer of the time to read a line and the time to hear it, with a breath after.
pub fn line_ticks(text: &str, voice: Option<&Voice>) -> u32 {
    let reading = ticks((0.9 + SECONDS_PER_LETTER * text.chars().count() as f32).max(1.5));
    voice.map_or(reading, |voice| reading.max(voice.loudness.len() as u32 + ticks(0.2)))
}
