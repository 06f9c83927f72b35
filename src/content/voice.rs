//! Spoken lines: their ids, their recordings, and how long they last.

use super::lips::LipShape;
use super::ticks;

#[derive(Debug)]
pub struct Voice {
    pub path: String,
    /// For each tick, from 0 to 255 at the recording's own loudest.
    pub loudness: Vec<u8>,
    /// From a file of Rhubarb's: the tick on which each shape begins. None is a mouth at rest.
    pub lips: Option<Vec<(u32, Option<LipShape>)>>,
}

/// A line's id where its script gives none: the 64-bit FNV-1a hash of speaker, a zero byte and
/// text.
pub fn line_id(actor: &str, text: &str) -> String {
    let bytes = actor.bytes().chain([0]).chain(text.bytes());
    format!(
        "{:016x}",
        bytes.fold(0xcbf2_9ce4_8422_2325u64, |hash, byte| (hash ^ u64::from(byte))
            .wrapping_mul(0x100_0000_01b3))
    )
}

/// The name of the recording of one of a line's plural forms, which count from 0.
pub fn take_id(line: &str, form: usize) -> String {
    if form == 0 { line.to_owned() } else { format!("{line}.form{}", form + 1) }
}

/// Whether a line comes over the radio.
pub fn is_radio(id: &str) -> bool {
    id.split('_').skip(1).any(|word| word == "TW")
}

pub const SECONDS_PER_LETTER: f32 = 0.055;

/// The longer of the time to read a line and the time to hear it, with a breath after.
pub fn line_ticks(text: &str, voice: Option<&Voice>, pace: f32) -> u32 {
    // One character of Chinese, Japanese or Korean is a syllable or a word.
    let letters: f32 = text
        .chars()
        .map(|letter| if matches!(letter, '\u{3040}'..='\u{d7af}') { 2.5 } else { 1.0 })
        .sum();
    let reading = ticks((0.9 + SECONDS_PER_LETTER * letters).max(1.5) * pace);
    voice.map_or(reading, |voice| reading.max(voice.loudness.len() as u32 + ticks(0.2)))
}
